"""Targets and other terms of the harness and of BEIS: whether they are met, and when they moved."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property, partial, reduce
from typing import Any

from workbench.base.formatting import Labelled, percent
from workbench.methods.common.informational import marked_in_time, results_of
from workbench.model.facts import Facts
from workbench.model.history import Snapshot, Terms
from workbench.rules.amended import first_given, held_since
from workbench.rules.metric import Metric, State

_ROUNDING = 1e-12


@dataclass(frozen=True)
class Term:
    key: str
    """Within the method's section of the project, such as targets.ece."""
    label: str
    at_most: bool = False
    """A lower value is the stricter one."""
    unit: str = ""
    """Empty for a share."""
    metric: str = ""
    """For a target: the metric that it binds, without the method's prefix."""

    def show(self, value: float | None) -> str:
        if value is None or isinstance(value, bool):
            return {None: "none", True: "yes", False: "no"}[value]
        return f"{round(value, 1):,.10g} {self.unit}" if self.unit else percent(value)

    def bound(self, value: float) -> str:
        return f"{'at most' if self.at_most else 'at least'} {self.show(value)}"

    def meets(self, value: float, goal: float) -> bool:
        return (goal - value if self.at_most else value - goal) >= -_ROUNDING


def target(name: str, label: str, unit: str = "", *, at_most: bool = False) -> Term:
    return Term(f"targets.{name}", label, at_most, unit, name.replace("accuracy_", "accuracy."))


OPERATIONAL_FAILURES = target("operational_failures", "Operational failures", at_most=True)
_IN_USE = Term("enabled", "In use")
_INFORMATIONAL = Term("informational", "Informational", at_most=True)


class TargetStatus(Labelled):
    MET = "met"
    MISSED = "missed"
    OPEN = "open", "Cannot be judged"
    NOT_APPLICABLE = "not-applicable"


@dataclass(frozen=True)
class TargetResult:
    term: Term
    goal: float
    metric: Metric
    standing: TargetStatus

    @property
    def result(self) -> str:
        value = self.metric.value
        return self.metric.state.label if value is None else self.term.show(value)


@dataclass(frozen=True)
class Amendment:
    term: Term
    old: float | None
    new: float | None
    at: datetime
    by: str
    after_results: bool

    @property
    def is_relaxed(self) -> bool:
        if self.old is None:
            return False
        return self.new is None or not self.term.meets(self.new, self.old)


@dataclass(frozen=True)
class Agreed:
    facts: Facts
    section: str
    terms: Sequence[Term]
    kinds: Collection[str]
    """The tables that are results."""

    def value(self, term: Term, terms: Terms | None = None) -> Any:
        return reduce(getattr, (self.section, *term.key.split(".")), terms or self.facts.project)

    @cached_property
    def results(self) -> list[Snapshot]:
        return results_of(self.facts.history, self.kinds, lambda _: False)

    @property
    def is_marked_informational(self) -> bool:
        return bool(getattr(self.facts.project, self.section).informational)

    @cached_property
    def is_informational(self) -> bool:
        def marked(terms: Terms) -> bool:
            return bool(getattr(terms, self.section).informational)

        return marked_in_time(self.facts, self.kinds, self.results, marked)

    def judge(
        self, metrics: Mapping[str, Metric], at_best: Mapping[str, float]
    ) -> list[TargetResult]:
        """`at_best` is what a metric would be if its blanks passed."""
        return [
            TargetResult(term, goal, metrics[term.metric], _standing(term, goal, metrics, at_best))
            for term in self.terms
            if term.metric and (goal := self.value(term)) is not None
        ]

    @cached_property
    def amendments(self) -> list[Amendment]:
        return [found for term in self.terms if (found := self._amendment(term))]

    @property
    def withdrawals(self) -> list[Amendment]:
        """The method was frozen as one that decides, and is now off or informational."""
        frozen = self.facts.history.frozen
        if frozen is None:
            return []
        then, tables = getattr(frozen.terms, self.section), self.facts.evidence.tables
        if then.informational or then == type(then)():
            return []
        # A table keeps the method on whatever its switch says, and a late mark has no effect.
        is_kept_on = any(table.kind.startswith(f"{self.section}-") for table in tables)
        switches = [_IN_USE] * (not is_kept_on) + [_INFORMATIONAL] * self.is_informational
        return [found for term in switches if (found := self._amendment(term)) and found.is_relaxed]

    def _amendment(self, term: Term) -> Amendment | None:
        """The gravest way in which the term differs from what it was at a moment that binds."""
        now, changes = self.value(term), self.facts.history.changes
        since = held_since(changes, lambda change: self.value(term, change.terms), now)
        found = [
            Amendment(term, old, now, last.at, last.by, after_results)
            for snapshot, old, after_results in self._bindings(term)
            if old != now
            for last in [next((c for c in since if c.at >= snapshot.at), snapshot)]
        ]
        return max(
            found, key=lambda a: (a.is_relaxed and a.after_results, a.after_results), default=None
        )

    def _bindings(self, term: Term) -> Iterator[tuple[Snapshot, Any, bool]]:
        history = self.facts.history
        if frozen := history.frozen:
            late = bool(self.results) and frozen.at > self.results[0].at
            yield frozen, self.value(term, frozen.terms), late
        for snapshot in self.results:
            yield snapshot, self.value(term, snapshot.terms), True
        if self.results and self.value(term, self.results[0].terms) is None:
            first = first_given(history, self.results[0].at, partial(self.value, term))
            if first:
                yield first, self.value(term, first.terms), True


class Card:
    """A method's metrics, held against its agreed terms."""

    agreed: Agreed
    metrics: dict[str, Metric]
    judged: list[TargetResult]

    @property
    def named_metrics(self) -> dict[str, Metric]:
        return {f"{self.agreed.section}.{name}": metric for name, metric in self.metrics.items()}

    def target_of(self, metric: str) -> TargetResult | None:
        return next((each for each in self.judged if each.term.metric == metric), None)

    def has_target(self, *metrics: str) -> bool:
        return any(map(self.target_of, metrics))


def _standing(
    term: Term, goal: float, metrics: Mapping[str, Metric], at_best: Mapping[str, float]
) -> TargetStatus:
    metric = metrics[term.metric]
    if metric.value is None:
        by_state = {
            State.NOT_APPLICABLE: TargetStatus.NOT_APPLICABLE,
            State.NOT_IMPLEMENTED: TargetStatus.MISSED,
        }
        return by_state.get(metric.state, TargetStatus.OPEN)
    if term.meets(metric.value, goal):
        return TargetStatus.MET
    could_be_met = term.meets(at_best.get(term.metric, metric.value), goal)
    return TargetStatus.OPEN if could_be_met else TargetStatus.MISSED
