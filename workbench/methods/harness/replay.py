"""Scoring a decision again from its log, and comparing two sets of results."""

from dataclasses import dataclass
from statistics import fmean

from workbench.base.cache import cache_by_identity
from workbench.base.formatting import Labelled
from workbench.methods.common.result_sets import ResultSet
from workbench.methods.harness.decisions import Decision, Outcome

LOG_COLUMNS = ("input", "sources", "output", "justification")


def missing_parts(each: Decision) -> list[str]:
    """What the log lacks. A refusal may have retrieved nothing."""
    present = {
        "input": each.input,
        "sources": each.sources or each.claims_listed or each.declined,
        "output": each.output,
        "evaluation": each.outcome is not Outcome.UNKNOWN,
        "decision": each.decision or each.declined,
        "justification": each.justification,
    }
    return [part for part, is_there in present.items() if not is_there]


def disagreements(each: Decision) -> list[str]:
    """Where what was logged at the time is not what its log scores now."""
    found = []
    is_scored = each.outcome not in (Outcome.UNKNOWN, Outcome.FAILED)
    if is_scored and each.logged_correct not in (None, each.is_good):
        logged = "correct" if each.logged_correct else "incorrect"
        found.append(f"logged as {logged}, but scores as {each.outcome.label.lower()}")
    all_dated = each.claims_dated and each.claims_dated == each.claims_listed
    if all_dated and each.claims_stale not in (None, each.claims_outside):
        found.append(
            f"{each.claims_stale} stale logged, but the windows give {each.claims_outside}"
        )
    if each.provenance_complete and each.chain_intact is False:
        found.append("provenance logged as complete, but the chain is broken")
    return found


class Shift(Labelled):
    WORSE = "worse", "Got worse"
    BETTER = "better", "Got better"
    CHANGED = "changed", "Changed"


@dataclass(frozen=True)
class Move:
    before: Decision
    after: Decision
    shift: Shift


@dataclass(frozen=True)
class Drift:
    """What changed between two sets of results, over the vectors that both hold."""

    shared: int
    good_before: int
    good_after: int
    confidence_shift: float | None
    """The mean, over vectors with a confidence in both."""
    sources_changed: int
    moves: list[Move]
    """The worse ones first."""

    def ids(self, shift: Shift) -> list[str]:
        return [move.after.id for move in self.moves if move.shift is shift]


def _worst_by_id(results: ResultSet[Decision]) -> dict[str, Decision]:
    found: dict[str, Decision] = {}
    for each in results.results:
        if each.id not in found or not each.is_good:
            found[each.id] = each
    return found


def _shift(before: Decision, after: Decision) -> Shift | None:
    if before.is_good and after.is_adverse:
        return Shift.WORSE
    if before.is_adverse and after.is_good:
        return Shift.BETTER
    same = (before.outcome, before.decision_number) == (after.outcome, after.decision_number)
    return None if same or (before.declined and after.declined) else Shift.CHANGED


@cache_by_identity
def drift(sets: tuple[ResultSet[Decision], ResultSet[Decision]]) -> Drift:
    earlier, later = map(_worst_by_id, sets)
    pairs = [(earlier[vector], each) for vector, each in later.items() if vector in earlier]
    moves = [Move(old, new, shift) for old, new in pairs if (shift := _shift(old, new))]
    rises = [
        new.confidence - old.confidence
        for old, new in pairs
        if old.confidence is not None and new.confidence is not None
    ]
    return Drift(
        shared=len(pairs),
        good_before=sum(old.is_good for old, _ in pairs),
        good_after=sum(new.is_good for _, new in pairs),
        confidence_shift=fmean(rises) if rises else None,
        sources_changed=sum(
            old.sources != new.sources for old, new in pairs if old.sources and new.sources
        ),
        moves=sorted(moves, key=lambda move: list(Shift).index(move.shift)),
    )
