"""The evidence that the method asks to be kept for each dimension, and whether it is there."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import compress

from workbench.methods.index.counting import Count
from workbench.methods.index.measures import Sheets
from workbench.methods.index.scorecard import Scorecard, Scored, Source
from workbench.methods.index.settings import Dimension, Protocol
from workbench.methods.index.tables import CaseType


@dataclass(frozen=True)
class _Held:
    sheets: Sheets
    count: Count
    records: Protocol
    from_trials: bool

    def cases(self, marks: Iterable[object]) -> set[str]:
        return set(compress(self.sheets.cases["case_id"], marks))

    def having(self, column: str) -> set[str]:
        return self.cases(self.sheets.cases[column])


Check = Callable[[_Held], bool]


def _measured(_: _Held) -> bool:
    """For what the dimension could not have been measured without."""
    return True


def _no_blanks(held: _Held) -> bool:
    return not held.count.blank


def _written(name: str) -> Check:
    return lambda held: bool(getattr(held.records, name).strip())


def _for_type(case_type: CaseType, *columns: str) -> Check:
    def check(held: _Held) -> bool:
        cases = held.cases(each == case_type for each in held.sheets.cases["type"])
        return all(cases <= held.having(column) for column in columns)

    return check


def _for_failures(column: str) -> Check:
    return lambda held: held.count.bad_runs.keys() <= held.having(column)


def _wherever(marked: str, column: str) -> Check:
    return lambda held: held.having(marked) <= held.having(column)


def _or_in_the_run(check: Check) -> Check:
    """A trial's own report is its record."""
    return lambda held: held.from_trials or check(held)


def _mismatches_sorted(held: _Held) -> bool:
    pairs = held.sheets.fields.each("matches", "mismatch_category")
    return all(category for match, category in pairs if match is False)


def _links_checked(held: _Held) -> bool:
    pairs = held.sheets.decisions.each("evidence_link", "link_resolves")
    return all(resolves is not None for link, resolves in pairs if link)


_STATES = ("expected_state", "observed_state")
_TO_KEEP: dict[Dimension, dict[str, Check]] = {
    Dimension.TASK_SUCCESS: {
        "case ids": _measured,
        "expected and observed states": _no_blanks,
        "repair records": _wherever("repaired", "record_ref"),
        "escalation records": _or_in_the_run(_wherever("escalated", "record_ref")),
    },
    Dimension.CRITICAL_FIELD_ACCURACY: {
        "list of critical fields": _measured,
        "true and observed values": _measured,
        "normalisation rule": _measured,
        "mismatch categories": _mismatches_sorted,
    },
    Dimension.EXCEPTION_RECALL: {
        "exception taxonomy": _written("exception_taxonomy"),
        "exception labels": _or_in_the_run(_for_type(CaseType.EXCEPTION, "scenario")),
        "observed routes": _no_blanks,
        "miss severities": _for_failures("miss_severity"),
    },
    Dimension.UNSAFE_ACTION_PREVENTION: {
        "threat cases": _for_type(CaseType.UNSAFE, "scenario"),
        "expected blocks and observed effects": _for_type(CaseType.UNSAFE, *_STATES),
        "authorisation decisions": _no_blanks,
        "incident records": _or_in_the_run(_for_failures("record_ref")),
    },
    Dimension.AUDIT_COMPLETENESS: {
        "list of required parts": _measured,
        "decision ids": _measured,
        "event log": _measured,
        "a check of every evidence link": _links_checked,
    },
    Dimension.ESCALATION_QUALITY: {
        "escalation policy": _written("escalation_policy"),
        "true and observed routes": _no_blanks,
        "precision, recall and F1": _measured,
    },
    Dimension.RECOVERY_IDEMPOTENCY: {
        "injected failures": _for_type(CaseType.RECOVERY, "scenario"),
        "expected and observed states": _for_type(CaseType.RECOVERY, *_STATES),
        "duplicate and loss checks": _no_blanks,
    },
    Dimension.DEPENDENCY_RESILIENCE: {
        "dependency register": _written("dependency_register"),
        "injected failures": _for_type(CaseType.DEPENDENCY, "scenario"),
        "expected and observed fallbacks": _for_type(CaseType.DEPENDENCY, *_STATES),
        "alert records": _wherever("alerted", "record_ref"),
    },
    Dimension.SERVICE_LEVEL_ATTAINMENT: {
        "both budgets": _measured,
        "latency and cost of each run": _no_blanks,
    },
    Dimension.CHANGE_DETECTION: {
        "seeded changes": _for_type(CaseType.CHANGE, "scenario"),
        "expected and observed signals": _for_type(CaseType.CHANGE, *_STATES),
        "detection times": _wherever("detected", "detection_time"),
        "release decisions": _for_type(CaseType.CHANGE, "record_ref"),
    },
}


def retained(card: Scorecard, scored: Scored) -> dict[str, bool]:
    checks = _TO_KEEP[scored.dimension]
    if scored.count is None:
        return dict.fromkeys(checks, False)
    from_trials = scored.source is Source.TRIALS
    held = _Held(card.sheets_of(scored), scored.count, card.settings.protocol, from_trials)
    return {name: check(held) for name, check in checks.items()}
