"""The few figures on page one, with labels that need no glossary."""

from dataclasses import replace

from workbench.base.formatting import count, joined
from workbench.decision.assessment import Assessment
from workbench.document.blocks import Tile
from workbench.document.tone import Tone
from workbench.report import figures
from workbench.rules.sprint.sprint import Sprint
from workbench.rules.trials.fault_matrix import FaultStatus

_USUAL, _MOST = 4, 5
_LABELS = {
    "Silent incorrect successes": "Wrong, yet reported as done",
    "Verified": "Ordinary work done right",
    "Over-halts": "Needless stops",
    "Fault trials accepted": "Staged faults handled",
    "Fully guarded": "Risky steps safeguarded",
    "Consequential steps": "Risky steps",
    "Effects checked": "Risky steps that check their result",
    "Trials": "Test runs",
    "Payback, conservative": "To pay back, cautiously",
    "Payback, expected": "To pay back",
}
_DETAILS = {
    "consequential steps": "that save, submit or pay",
    "95% interval": "likely range",
    ": met by the estimate only": "",
    " trials": " runs",
    ", cap ": ", limit ",
}
"""The sentence on how much the tests prove says what is met by the estimate only."""


def _plain(tile: Tile, sprint: Sprint) -> Tile:
    detail = tile.detail
    if tile.term in ("verified", "over-halt", "guarded"):
        for ours, theirs in _DETAILS.items():
            detail = detail.replace(ours, theirs)
    elif tile.term == "silent" and detail.startswith("checked"):
        unchecked = sprint.tally.unchecked_successes
        detail = joined("checked in your records", f"{unchecked:,} more not" if unchecked else "")
    elif tile.term == "fault":
        kinds = count(sum(row.is_exercised for row in sprint.faults), "kind")
        waived = sum(row.status is FaultStatus.WAIVED for row in sprint.faults)
        detail = joined(
            f"{kinds} of fault, caused on purpose", f"{waived} untested" if waived else "", by="; "
        )
    return replace(tile, label=_LABELS.get(tile.label, tile.label), detail=detail)


def customer_tiles(assessment: Assessment) -> list[Tile]:
    """Choose four figures, or five where several are adverse."""
    sprint, tiles = assessment.sprint, figures.deciding_tiles(assessment)
    # The payback matters more to the reader than that the safeguards are in order.
    tiles.sort(key=lambda tile: tile.term == "guarded" or tile.label == "Consequential steps")
    adverse = sum(tile.tone in (Tone.BAD, Tone.WARN) for tile in tiles)
    most = _MOST if adverse >= _USUAL - 1 or not sprint.is_workflow else _USUAL
    return [_plain(tile, sprint) for tile in figures.keep_adverse_tiles(tiles, most)]
