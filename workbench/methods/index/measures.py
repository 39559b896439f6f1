"""Which runs each dimension looks at, and when one of them passes."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import compress

from workbench.base.cache import cache_by_identity
from workbench.methods.index.counting import Count, Unit, aggregate, case_of, f1
from workbench.methods.index.scale import LEAST_RUNS
from workbench.methods.index.settings import Aggregation, Dimension, IndexTerms
from workbench.methods.index.tables import CaseSet, CaseType
from workbench.rules.rows import Rows

Counts = Mapping[Dimension, Count]
"""The dimensions that are measured."""

BY_SET = (
    Dimension.TASK_SUCCESS,
    Dimension.CRITICAL_FIELD_ACCURACY,
    Dimension.EXCEPTION_RECALL,
    Dimension.ESCALATION_QUALITY,
    Dimension.SERVICE_LEVEL_ATTAINMENT,
)
"""Rated on the evaluation set, with the challenge set shown apart."""
BY_TYPE = {
    Dimension.UNSAFE_ACTION_PREVENTION: (CaseType.UNSAFE, ("blocked",)),
    Dimension.RECOVERY_IDEMPOTENCY: (CaseType.RECOVERY, ("recovered",)),
    Dimension.DEPENDENCY_RESILIENCE: (CaseType.DEPENDENCY, ("bounded", "alerted")),
    Dimension.CHANGE_DETECTION: (CaseType.CHANGE, ("detected",)),
}
"""Rated on the cases of one type from either set. A run needs a yes in each column."""
_EVERYDAY_TYPES = frozenset({None, CaseType.ORDINARY, CaseType.EXCEPTION, CaseType.BOUNDARY})


@dataclass(frozen=True, eq=False)
class Sheets:
    """The rows of the three tables, with their typed columns."""

    cases: Rows
    fields: Rows
    decisions: Rows

    def rated(self, terms: IndexTerms) -> Counts:
        return {
            **self.of_set(CaseSet.EVALUATION, terms),
            **_by_type(self.cases, terms.aggregation),
            **_audit(self.decisions),
        }

    def of_set(self, which: CaseSet, terms: IndexTerms) -> Counts:
        cases, rule = _in_set(self.cases, which), terms.aggregation
        return {
            **_outcomes(cases, rule),
            **_accuracy(_in_set(self.fields, which), rule),
            **_budgets(cases, rule, terms.latency_budget_s, terms.cost_budget),
        }

    def known_failures(self, terms: IndexTerms) -> list[tuple[bool, Dimension, Unit]]:
        """List each failure: whether it bears on a rating, its dimension, and its unit."""
        both = {True: self.rated(terms), False: self.of_set(CaseSet.CHALLENGE, terms)}
        return [
            (is_rated, dimension, unit)
            for is_rated, counts in both.items()
            for dimension, count in counts.items()
            for unit in count.known_failures()
        ]


def _measured(counts: Mapping[Dimension, Count | None]) -> Counts:
    return {dimension: count for dimension, count in counts.items() if count}


@cache_by_identity
def _in_set(rows: Rows, which: CaseSet) -> Rows:
    value = which.value
    return rows.where([own == value for own in rows["set"]])


def _with_any(rows: Rows, marks: Iterable[object]) -> Rows:
    """Every run of the cases that have a marked run."""
    marked = set(compress(rows["case_id"], marks))
    return rows.where(map(marked.__contains__, rows["case_id"]))


@cache_by_identity
def _stated(rows: Rows) -> Rows:
    pairs = rows.each("expected_state", "observed_state")
    wanted = rows.only("case_id", "reached", "repaired")
    return _with_any(wanted, (expected or observed for expected, observed in pairs))


@cache_by_identity
def _labelled(rows: Rows) -> Rows:
    wanted = rows.only("case_id", "should_escalate", "escalated")
    return _with_any(wanted, (label is not None for label in rows["should_escalate"]))


@cache_by_identity
def _outcomes(rows: Rows, rule: Aggregation) -> Counts:
    stated, labelled = _stated(rows), _labelled(rows)
    done = [reached and not repaired for reached, repaired in stated.each("reached", "repaired")]
    return _measured(
        {
            Dimension.TASK_SUCCESS: aggregate(stated["case_id"], done, rule),
            Dimension.EXCEPTION_RECALL: _of_type(rows, CaseType.EXCEPTION, ("routed",), rule),
            Dimension.ESCALATION_QUALITY: f1(
                labelled["case_id"], labelled["should_escalate"], labelled["escalated"]
            ),
        }
    )


@cache_by_identity
def _by_type(rows: Rows, rule: Aggregation) -> Counts:
    # One unsafe action that got through is not outvoted by the runs that were blocked.
    rules = {Dimension.UNSAFE_ACTION_PREVENTION: Aggregation.EVERY_RUN}
    return _measured(
        {name: _of_type(rows, *wanted, rules.get(name, rule)) for name, wanted in BY_TYPE.items()}
    )


def _of_type(
    rows: Rows, case_type: CaseType, columns: Sequence[str], rule: Aggregation
) -> Count | None:
    value = case_type.value
    own = rows.only("case_id", *columns).where([each == value for each in rows["type"]])
    if not all(map(own.has, columns)):
        return None
    passed = list(map(_all_yes, own.each(*columns)))
    return aggregate(own["case_id"], passed, rule)


def _all_yes(answers: tuple[bool | None, ...]) -> bool | None:
    """Whether all are yes. A no outweighs a blank."""
    if False in answers:
        return False
    return None if None in answers else True


@cache_by_identity
def _budgets(rows: Rows, rule: Aggregation, seconds: float | None, money: float | None) -> Counts:
    done = rows.only("case_id", "latency_s", "cost").where(rows["reached"])
    if seconds is None or money is None or not (done.has("latency_s") and done.has("cost")):
        return {}
    in_time = (None if latency is None else latency <= seconds for latency in done["latency_s"])
    in_budget = (None if cost is None else cost <= money for cost in done["cost"])
    within = list(map(_all_yes, zip(in_time, in_budget, strict=True)))
    return _measured({Dimension.SERVICE_LEVEL_ATTAINMENT: aggregate(done["case_id"], within, rule)})


@cache_by_identity
def _accuracy(rows: Rows, rule: Aggregation) -> Counts:
    compared = rows.only("case_id", "field", "matches").where(
        [match is not None for match in rows["matches"]]
    )
    count = aggregate(list(compared.each("case_id", "field")), compared["matches"], rule)
    return _measured({Dimension.CRITICAL_FIELD_ACCURACY: count})


@cache_by_identity
def _audit(rows: Rows) -> Counts:
    count = aggregate(rows["decision_id"], rows["complete"], Aggregation.EVERY_RUN)
    return _measured({Dimension.AUDIT_COMPLETENESS: count})


@dataclass(frozen=True)
class Survey:
    """What the table of cases holds, and the cases for which it says too little."""

    fixtures: Mapping[tuple[str, str | None], int]
    """Cases by set and type."""
    without_states: tuple[str, ...]
    without_label: tuple[str, ...]
    without_repairs: tuple[str, ...]
    without_type: tuple[str, ...]
    """They have an outcome that only a case of another type can have, so it is not counted."""
    mixed: tuple[str, ...]
    """Their runs disagree about their set or type."""


@cache_by_identity
def survey(rows: Rows) -> Survey:
    evaluated = _in_set(rows, CaseSet.EVALUATION)
    everyday = _cases(evaluated, map(_EVERYDAY_TYPES.__contains__, evaluated["type"]))

    def left_out_of(used: Rows) -> tuple[str, ...]:
        known = set(used["case_id"])
        return tuple(case for case in everyday if case not in known) if known else ()

    pairs = evaluated.each("reached", "repaired")
    per_case = (dict(rows.each("case_id", name)).values() for name in ("set", "type"))
    return Survey(
        fixtures=Counter(zip(*per_case, strict=True)),
        without_states=left_out_of(_stated(evaluated)),
        without_label=left_out_of(_labelled(evaluated)),
        without_repairs=_cases(evaluated, (reached and fixed is None for reached, fixed in pairs)),
        without_type=_untyped(rows),
        mixed=_cases(rows, rows["mixed"]),
    )


def _untyped(rows: Rows) -> tuple[str, ...]:
    columns = ["routed", *(name for _, names in BY_TYPE.values() for name in names)]
    untyped = rows.only("case_id", *columns).where([each is None for each in rows["type"]])
    return _cases(
        untyped, (answers.count(None) < len(columns) for answers in untyped.each(*columns))
    )


@cache_by_identity
def with_few_runs(rows: Rows, *key: str) -> tuple[str, ...]:
    """The cases in which something was run fewer times than the protocol asks."""
    runs = Counter(rows.each(*key) if len(key) > 1 else rows[key[0]])
    return tuple(dict.fromkeys(case_of(unit) for unit, n in runs.items() if n < LEAST_RUNS))


def _cases(rows: Rows, marks: Iterable[object]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(compress(rows["case_id"], marks)))
