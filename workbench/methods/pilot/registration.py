"""What was registered, whether that came before the test results, and what has changed since."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from workbench.base.cache import cache_by_identity
from workbench.base.formatting import Labelled, percent
from workbench.methods.pilot.settings import ErrorKind, LaneTerms, PilotTerms
from workbench.methods.pilot.tables import DEVELOPMENT, ITEMS, REVIEWS
from workbench.model.evidence.table import StoredTable
from workbench.model.facts import Facts
from workbench.model.history import Snapshot
from workbench.rules.amended import held_since

REGISTRATION_LABELS = {
    "project": "Project",
    "owner": "Accountable owner",
    "decision": "Decision to be informed",
    "admitted_evidence": "Admitted evidence",
    "retrieval_sources": "Retrieval sources",
    "outcome_contract": "Outcome contract",
    "ambiguity_process": "Ambiguity process",
    "primary_outcome": "Primary outcome",
    "secondary_outcomes": "Secondary outcomes",
    "representative_sampling": "Representative sampling",
    "rare_case_sampling": "Rare-case sampling",
    "challenge_sampling": "Challenge sampling",
    "temporal_sampling": "Sampling over time",
    "exclusion_rules": "Exclusion rules",
    "missing_data_rules": "Missing-data rules",
    "stopping_rules": "Stopping rules",
    "analysis": "Planned analysis",
    "retention_rule": "Retention rule",
}
VERSION_LABELS = {
    "instruction": "Instruction version",
    "data_schema": "Schema version",
    "model": "Model version",
    "prompt": "Prompt version",
    "parser": "Parser version",
    "tool": "Tool version",
    "index": "Index version",
    "post_processing": "Post-processing version",
}
LANE_LABELS = {
    "unit": "Unit of analysis",
    "error_kind": "Consequential error",
    "error_class": "Class that it concerns",
    "error_limit": "Limit on that error",
    "limit_on_upper_end": "The limit applies to the interval's upper end",
    "least_accuracy": "Least accuracy",
    "least_coverage": "Least coverage",
    "threshold": "Abstention threshold",
    "confidence_is_probability": "Confidence is a probability",
}
SETTING_LABELS = {
    "adjudication_rule": "Adjudication rule",
    "least_alpha": "Least agreement (alpha)",
    "shift_limit": "Largest shift in the class mix",
    "smallest_cell": "Smallest stratum printed",
    "informational": "Informational: its scores decide nothing",
}
ASSUMPTION_LABELS = {
    "representative": "The sample is representative",
    "independent": "Its items are independent",
    "prevalence_known": "Prevalence is known",
}
# Which way a term is stricter. Any change to a term without a direction may be a relaxation.
_STRICTER = {
    **dict.fromkeys(("error_limit", "shift_limit", "informational"), -1),
    **dict.fromkeys(("least_accuracy", "least_coverage", "least_alpha", "limit_on_upper_end"), 1),
    **dict.fromkeys(ASSUMPTION_LABELS, -1),
}
_DECIDES_NOTHING = ("smallest_cell", "confidence_is_probability", "threshold")


class RegistrationStatus(Labelled):
    OPEN = "open", "Not frozen yet"
    REGISTERED = "registered", "Frozen before the test results"
    ATTACHED = "attached", "Registered earlier, in an attached document"
    EXPLORATORY = "exploratory"


@dataclass(frozen=True)
class Entry:
    key: tuple[str, ...]
    label: str
    value: Any

    @property
    def shown(self) -> str:
        value = self.value
        if isinstance(value, bool):
            return "Yes" if value else "No"
        if isinstance(value, float):
            return f"{value:g}" if self.key[-1] == "least_alpha" else percent(value)
        return value.label if isinstance(value, Labelled) else str(value or "").strip()

    def was_stated(self, terms: PilotTerms) -> bool:
        """The defaults of a lane that nobody had registered bind nothing."""
        return self.key[0] != "lanes" or self.key[1] in terms.lanes

    def relaxes(self, earlier: "Entry") -> bool:
        name = self.key[-1]
        if earlier.value in (None, "") or name in _DECIDES_NOTHING:
            return False
        if name not in _STRICTER or self.value is None:
            return True
        return bool((self.value - earlier.value) * _STRICTER[name] < 0)


@dataclass(frozen=True)
class Amendment:
    old: Entry
    new: Entry
    after_results: bool
    relaxed: bool
    by: str
    at: datetime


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


def entries(terms: PilotTerms, lanes: list[str]) -> Iterator[Entry]:
    groups = (
        (("registration",), terms.registration, REGISTRATION_LABELS),
        (("versions",), terms.versions, VERSION_LABELS),
        ((), terms, SETTING_LABELS),
        (("assumptions",), terms.assumptions, ASSUMPTION_LABELS),
    )
    for place, record, labels in groups:
        yield from (Entry((*place, n), label, getattr(record, n)) for n, label in labels.items())
    for lane in lanes:
        own = terms.lanes.get(lane, LaneTerms())
        for name, label in LANE_LABELS.items():
            yield Entry(("lanes", lane, name), f"{label} ({lane})", getattr(own, name))


def unwritten(terms: PilotTerms, lanes: list[str]) -> list[Entry]:
    """The items that the protocol lists, and that are still empty."""
    return [
        entry
        for entry in entries(terms, lanes)
        if (entry.key[0] in ("registration", "versions") or entry.key[-1] == "unit")
        and not entry.shown
    ]


def lacking_term(terms: LaneTerms) -> str:
    """What a lane still needs before it has a limit."""
    if terms.error_kind is not ErrorKind.WRONG and not terms.error_class.strip():
        return "error_class"
    return "error_limit" if terms.error_limit is None else ""


@cache_by_identity
def _has_test_results(table: StoredTable) -> bool:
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
        first = next((n for n, table in enumerate(tables) if _has_test_results(table)), None)
        if first is not None:
            own = [place for place, snapshot in enumerate(imports) if kind in snapshot.tables]
            if not own:
                return True, None
            # One import may bring several tables. In doubt, the results came early.
            found.append(own[max(0, first - max(0, len(tables) - len(own)))])
    return bool(found), imports[min(found)] if found else None


def registered(facts: Facts, lanes: list[str]) -> Registered:
    settings, frozen = facts.project.pilot, facts.history.frozen
    has_results, opened = _first_results(facts)
    then = opened.terms.pilot if opened else PilotTerms() if has_results else settings.terms
    why = ""
    if has_results and not (opened and opened.after_freeze):
        why = "Test results were imported before the registration was frozen."
    elif has_results and unwritten(then, []):
        why = "The registration was not complete when the first test results were imported."
    standing = (
        RegistrationStatus.EXPLORATORY
        if why
        else RegistrationStatus.REGISTERED
        if frozen
        else RegistrationStatus.OPEN
    )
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


def _amendments(facts: Facts, opened: Snapshot | None, lanes: list[str]) -> list[Amendment]:
    """Each entry that differs now from the freeze, or from what the results were first held to."""
    history, now = facts.history, facts.project.pilot.terms
    frozen = history.frozen
    agreed = [snapshot for snapshot in (frozen, opened) if snapshot]
    is_registered = any(snapshot.terms.pilot != PilotTerms() for snapshot in agreed)
    if not (is_registered or opened):
        return []
    lanes = list(dict.fromkeys([*lanes, *(n for s in agreed for n in s.terms.pilot.lanes)]))
    changes = [(s, list(entries(s.terms.pilot, lanes))) for s in _pilot_changes(history.changes)]
    bases = [(s, list(entries(s.terms.pilot, lanes))) for s in agreed]
    amendments = []
    for place, new in enumerate(entries(now, lanes)):
        differing = [(s, old[place]) for s, old in bases if old[place].value != new.value]
        if not differing:
            continue
        # A freeze that came after the results binds as well.
        late = [
            (s, old) for s, old in differing if opened and (s is opened or not opened.after_freeze)
        ]
        change = _last_change(changes, place, new) or differing[0][0]
        relaxed = [old for s, old in late if new.relaxes(old) and old.was_stated(s.terms.pilot)]
        if not (is_registered or relaxed):
            continue
        old = relaxed[0] if relaxed else differing[0][1]
        amendments.append(Amendment(old, new, bool(late), bool(relaxed), change.by, change.at))
    return amendments


def _pilot_changes(changes: tuple[Snapshot, ...]) -> Iterator[Snapshot]:
    previous = None
    for snapshot in changes:
        if snapshot.terms.pilot != previous:
            previous = snapshot.terms.pilot
            yield snapshot


def _last_change(
    changes: list[tuple[Snapshot, list[Entry]]], place: int, new: Entry
) -> Snapshot | None:
    since = held_since(changes, lambda change: change[1][place].value, new.value)
    return since[0][0] if since else None
