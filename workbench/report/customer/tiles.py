"""The few figures on page one, with labels that need no glossary."""

import re
import tomllib
from dataclasses import replace
from functools import cache
from typing import Any

from workbench.base.formatting import count, joined
from workbench.base.paths import shipped
from workbench.decision.assessment import Assessment
from workbench.document.blocks import Tile
from workbench.document.tone import Tone
from workbench.report import figures
from workbench.rules.sprint.sprint import Sprint
from workbench.rules.trials.fault_matrix import FaultStatus

_USUAL, _MOST = 4, 5
_MONTHS = re.compile(r"\d+\.\d\d(?= months)")


@cache
def _words() -> dict[str, Any]:
    return tomllib.loads(shipped("resources", "wording", "tiles.toml").read_text("utf-8"))


def _in_tenths(text: str) -> str:
    """A forecast is not good to the hundredth of a month."""
    return _MONTHS.sub(lambda months: f"{max(float(months[0]), 0.1):.1f}", text)


def _value(tile: Tile) -> str:
    if tile.term == "guarded" and tile.tone is Tone.INFO:
        return "Not known"  # "0 of 1" would say that a safeguard is absent.
    return _in_tenths(_words()["values"].get(tile.value, tile.value))


def _wrong_after_faults(sprint: Sprint) -> int:
    return sum(trial.left_wrong_record for row in sprint.faults for trial in row.trials)


def _detail(tile: Tile, sprint: Sprint) -> str:
    if tile.term == "silent" and tile.detail.startswith("checked"):
        unchecked = sprint.tally.unchecked_successes
        more = f"{unchecked:,} more unchecked" if unchecked else ""
        return joined("of the successes that we checked in your records", more, by="; ")
    if tile.term == "fault":
        kinds = count(sum(row.is_exercised for row in sprint.faults), "kind")
        waived = sum(row.status is FaultStatus.WAIVED for row in sprint.faults)
        wrong = _wrong_after_faults(sprint)
        return joined(
            f"{kinds}, caused on purpose",
            f"{count(waived, 'kind')} untested" if waived else "",
            f"{count(wrong, 'run')} still left a wrong record" if wrong else "",
            by="; ",
        )
    detail = tile.detail
    for ours, theirs in _words()["details"].items():
        detail = re.sub(ours, theirs, detail)
    return _in_tenths(detail)


def _tone(tile: Tile, sprint: Sprint) -> Tone:
    """A stop that the rules accept may still leave a wrong record, which is nothing green."""
    is_marred = tile.term == "fault" and tile.tone is Tone.GOOD and _wrong_after_faults(sprint)
    return Tone.WARN if is_marred else tile.tone


def customer_tiles(assessment: Assessment) -> list[Tile]:
    """Choose four figures, or five where so many are adverse."""
    sprint, labels = assessment.sprint, _words()["labels"]
    tiles = [replace(each, tone=_tone(each, sprint)) for each in figures.deciding_tiles(assessment)]
    tiles.sort(key=lambda tile: tile.label in _words()["least_telling"])
    adverse = sum(tile.tone in (Tone.BAD, Tone.WARN) for tile in tiles)
    return [
        replace(
            tile,
            label=labels.get(tile.label, tile.label),
            value=_value(tile),
            detail=_detail(tile, sprint),
        )
        for tile in figures.keep_adverse_tiles(tiles, _MOST if adverse > _USUAL else _USUAL)
    ]
