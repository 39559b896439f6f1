"""What was registered, whether that came before the test results, and what has changed since."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from workbench.base.cache import cache_by_identity
from workbench.base.formatting import Labelled, percent, shorten
from workbench.methods.common.definitions import definition
from workbench.methods.pilot.settings import ErrorKind, LaneTerms, Pilot, PilotTerms
from workbench.methods.pilot.tables import DEVELOPMENT, ITEMS, REVIEWS
from workbench.model.evidence.table import StoredTable
from workbench.model.facts import Facts
from workbench.model.history import Snapshot
from workbench.rules.amendments import (
    Amendment,
    Baseline,
    Stricter,
    Term,
    baselines,
    find_amendments,
)

_LABELS: dict[str, dict[str, str]] = definition("pilot")["labels"]
REGISTRATION_LABELS = _LABELS["registration"]
VERSION_LABELS = _LABELS["versions"]
LANE_LABELS = _LABELS["lane"]
SETTING_LABELS = _LABELS["settings"]
ASSUMPTION_LABELS = _LABELS["assumptions"]
# Any change to a term that is not named here may be a relaxation.
_STRICTER = {
    **dict.fromkeys(("error_limit", "shift_limit", "informational"), Stricter.LOWER),
    **dict.fromkeys(ASSUMPTION_LABELS, Stricter.LOWER),
    **dict.fromkeys(("least_accuracy", "least_coverage", "least_alpha"), Stricter.HIGHER),
    "limit_on_upper_end": Stricter.HIGHER,
    **dict.fromkeys(("smallest_cell", "confidence_is_probability", "threshold"), Stricter.NEITHER),
}
_LIMITS = ("error_limit", "least_accuracy", "least_coverage", "shift_limit")
_LONGEST_LISTED = 60
_BLANK_LANE = LaneTerms()


class RegistrationStatus(Labelled):
    OPEN = "open", "Not frozen yet"
    REGISTERED = "registered", "Frozen before the test results"
    ATTACHED = "attached", "Registered earlier, in an attached document"
    EXPLORATORY = "exploratory"


@dataclass(frozen=True)
class Registered:
    standing: RegistrationStatus
    why: str
    """Why the results are exploratory, where they are."""
    opened: Snapshot | None
    """The import of the first test results."""
    amendments: list[Amendment]
    informational: bool
    late_lanes: frozenset[str]
    """Those that had no limit when the test results came in."""


def _show(name: str, value: Any) -> str:
    if isinstance(value, bool):
        return "Yes" if value else "No"
    if isinstance(value, float):
        return f"{value:g}" if name == "least_alpha" else percent(value)
    return value.label if isinstance(value, Labelled) else str(value or "").strip()


def _term(place: str, name: str, label: str) -> Term:
    stricter = _STRICTER.get(name, Stricter.UNORDERED)
    return Term(
        place + name, label, partial(_show, name), stricter, binds_once_given=name in _LIMITS
    )


def _lane_term(lane: str, name: str, label: str) -> Term:
    return replace(
        _term(f"lanes.{lane}.", name, f"{label} ({lane})"),
        read=lambda terms: getattr(terms.lanes.get(lane, _BLANK_LANE), name),
        is_stated=lambda terms: lane in terms.lanes,
        path=("lanes", lane, name),
    )


def _lane_terms(lane: str) -> list[Term]:
    return [_lane_term(lane, name, label) for name, label in LANE_LABELS.items()]


def registration_terms(lanes: Iterable[str]) -> Iterator[Term]:
    for place, labels in (
        ("registration.", REGISTRATION_LABELS),
        ("versions.", VERSION_LABELS),
        ("", SETTING_LABELS),
        ("assumptions.", ASSUMPTION_LABELS),
    ):
        yield from (_term(place, name, label) for name, label in labels.items())
    for lane in lanes:
        yield from _lane_terms(lane)


def unwritten(terms: PilotTerms, lanes: list[str]) -> list[Term]:
    """The items that the protocol lists, and that are still empty."""
    return [
        term
        for term in registration_terms(lanes)
        if (term.key.startswith(("registration.", "versions.")) or term.key.endswith(".unit"))
        and not term.show(term.value(terms))
    ]


def lacking_term(terms: LaneTerms) -> str:
    """What a lane still needs before it has a limit."""
    if terms.error_kind is not ErrorKind.WRONG and not terms.error_class.strip():
        return "error_class"
    return "error_limit" if terms.error_limit is None else ""


@cache_by_identity
def has_test_results(table: StoredTable) -> bool:
    if table.kind == REVIEWS.name:
        return any(table.column("decision"))
    return any(
        answer and split != DEVELOPMENT for answer, split in table.rows("predicted", "split")
    )


def _first_results(facts: Facts) -> tuple[bool, Snapshot | None]:
    """Whether there are test results, and the earliest import that can have brought them."""
    imports, found = facts.history.table_imports, []
    for kind in (ITEMS.name, REVIEWS.name):
        tables = [table for table in facts.evidence.tables if table.kind == kind]
        first = next((n for n, table in enumerate(tables) if has_test_results(table)), None)
        if first is not None:
            own = [place for place, snapshot in enumerate(imports) if kind in snapshot.tables]
            if not own:
                return True, None
            # One import may bring several tables. In doubt, the results came early.
            found.append(own[max(0, first - max(0, len(tables) - len(own)))])
    return bool(found), imports[min(found)] if found else None


def registered(facts: Facts, lanes: list[str]) -> Registered:
    settings, frozen = Pilot.of(facts.project), facts.history.frozen
    has_results, opened = _first_results(facts)
    then = PilotTerms() if has_results else settings.terms
    if opened:
        then = PilotTerms.of(opened.terms)
    why = ""
    if has_results and not (opened and opened.after_freeze):
        why = "Test results were imported before the registration was frozen."
    elif has_results and unwritten(then, []):
        why = "The registration was not complete when the first test results were imported."
    standing = RegistrationStatus.REGISTERED if frozen else RegistrationStatus.OPEN
    if why:
        standing = RegistrationStatus.EXPLORATORY
    earlier = settings.earlier_registration
    if why and earlier and earlier.registered <= earlier.opened:
        imported = opened.at.date() if opened else facts.project.as_of
        if earlier.opened <= imported:
            standing, why = RegistrationStatus.ATTACHED, ""
    late = [lane for lane in lanes if lacking_term(then.lanes.get(lane, LaneTerms()))]
    return Registered(
        standing,
        why,
        opened,
        _amendments(facts, opened, lanes),
        informational=settings.informational and then.informational,
        late_lanes=frozenset(
            late if has_results and standing is RegistrationStatus.REGISTERED else ()
        ),
    )


def _amendments(facts: Facts, opened: Snapshot | None, lanes: Iterable[str]) -> list[Amendment]:
    """Each term that differs now from the freeze, or from what the results were first held to."""
    binding = baselines(facts.history, [opened] if opened else [])
    agreed = [PilotTerms.of(baseline.snapshot.terms) for baseline in binding]
    is_registered = any(terms != PilotTerms() for terms in agreed)
    later = [change for change in facts.history.changes if opened and change.at >= opened.at]
    since = (PilotTerms.of(change.terms) for change in later)
    lanes = dict.fromkeys([*lanes, *(lane for terms in (*agreed, *since) for lane in terms.lanes)])
    found = find_amendments(facts, registration_terms(()), binding, PilotTerms.of)
    for lane in lanes:
        own = binding
        if opened and not _has_limit(opened, lane):
            # What the limit is about binds from when the lane was first given one.
            given = [Baseline(change, True) for change in later if _has_limit(change, lane)]
            own = [*binding, *given[:1]]
        found += find_amendments(facts, _lane_terms(lane), own, PilotTerms.of)
    return [
        # The protocol allows any amendment before the test results.
        replace(each, relaxed=each.relaxed_after_results)
        for each in found
        if is_registered or each.relaxed_after_results
    ]


def _has_limit(snapshot: Snapshot, lane: str) -> bool:
    return not lacking_term(PilotTerms.of(snapshot.terms).lanes.get(lane, _BLANK_LANE))


def listed_amendments(facts: Facts) -> list[Amendment]:
    """The amendments as the sprint lists them."""
    return [
        replace(
            each,
            label=f"Pilot: {each.label}",
            old=shorten(each.old, _LONGEST_LISTED) or "none",
            new=shorten(each.new, _LONGEST_LISTED) or "none",
            has_own_finding=True,
            has_own_reason=True,
        )
        for each in _amendments(facts, _first_results(facts)[1], Pilot.of(facts.project).lanes)
    ]
