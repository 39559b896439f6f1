"""The few figures on page one, with labels that need no glossary."""

import tomllib
from dataclasses import replace
from functools import cache

from workbench.base.formatting import count, joined
from workbench.base.paths import shipped
from workbench.decision.assessment import Assessment
from workbench.document.blocks import Tile
from workbench.document.tone import Tone
from workbench.report import figures
from workbench.rules.sprint.sprint import Sprint
from workbench.rules.trials.fault_matrix import FaultStatus

_USUAL, _MOST = 4, 5


@cache
def _words() -> dict[str, dict[str, str]]:
    return tomllib.loads(shipped("resources", "wording", "tiles.toml").read_text("utf-8"))


def _value(tile: Tile) -> str:
    if tile.term == "guarded" and tile.tone is Tone.INFO:
        return "Not known"  # "0 of 1" would say that a safeguard is absent.
    return _words()["values"].get(tile.value, tile.value)


def _detail(tile: Tile, sprint: Sprint) -> str:
    if tile.term == "silent" and tile.detail.startswith("checked"):
        unchecked = sprint.tally.unchecked_successes
        more = f"{unchecked:,} more unchecked" if unchecked else ""
        return joined("results checked in your records", more, by="; ")
    if tile.term == "fault":
        kinds = count(sum(row.is_exercised for row in sprint.faults), "kind")
        waived = sum(row.status is FaultStatus.WAIVED for row in sprint.faults)
        untested = f"{waived} untested" if waived else ""
        return joined(f"{kinds} of fault, caused on purpose", untested, by="; ")
    detail = tile.detail
    for ours, theirs in _words()["details"].items():
        detail = detail.replace(ours, theirs)
    return detail


def customer_tiles(assessment: Assessment) -> list[Tile]:
    """Choose four figures, or five for an assistant or where so many are adverse."""
    sprint, tiles, words = assessment.sprint, figures.deciding_tiles(assessment), _words()
    # The payback matters more to the reader than that the safeguards are in order.
    tiles.sort(key=lambda tile: tile == figures.guarded_tile(sprint))
    adverse = sum(tile.tone in (Tone.BAD, Tone.WARN) for tile in tiles)
    most = _MOST if adverse > _USUAL or not sprint.is_workflow else _USUAL
    return [
        replace(
            tile,
            label=words["labels"].get(tile.label, tile.label),
            value=_value(tile),
            detail=_detail(tile, sprint),
        )
        for tile in figures.keep_adverse_tiles(tiles, most)
    ]
