"""A method's agreed targets: whether each is met, and whether it was amended."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

from workbench.base.formatting import Labelled, percent
from workbench.methods.common.informational import marked_in_time, results_of
from workbench.model.facts import Facts
from workbench.model.history import Snapshot
from workbench.model.project.method_settings import MethodTerms
from workbench.rules.amendments import Amendment, Stricter, Term, baselines, find_amendments, switch
from workbench.rules.finding import Rule, Severity
from workbench.rules.metric import Metric, State

_ROUNDING = 1e-12


@dataclass(frozen=True)
class Target(Term):
    """A term that a metric must meet."""

    unit: str = ""
    """Empty for a share."""
    metric: str = ""
    """Without the method's prefix."""

    @property
    def direction(self) -> str:
        return "at most" if self.stricter is Stricter.LOWER else "at least"

    def bound(self, value: float) -> str:
        return f"{self.direction} {self.show(value)}"

    def meets(self, value: float, goal: float) -> bool:
        return (goal - value if self.stricter is Stricter.LOWER else value - goal) >= -_ROUNDING


def _show(value: float | None, unit: str = "") -> str:
    if value is None:
        return "none"
    return f"{round(value, 1):,.10g} {unit}" if unit else percent(value)


def share_term(key: str, label: str) -> Term:
    """Make a term that is a share, and binds no metric."""
    return Term(key, label, _show, binds_once_given=True)


def target(name: str, label: str, unit: str = "", *, at_most: bool = False) -> Target:
    return Target(
        f"targets.{name}",
        label,
        partial(_show, unit=unit),
        Stricter.LOWER if at_most else Stricter.HIGHER,
        binds_once_given=True,
        unit=unit,
        metric=name.replace("accuracy_", "accuracy."),
    )


OPERATIONAL_FAILURES = target("operational_failures", "Operational failures", at_most=True)
_IN_USE = switch("enabled", "In use", "yes", "no")
_INFORMATIONAL = switch("informational", "Informational", "yes", "no", Stricter.LOWER)


class TargetStatus(Labelled):
    MET = "met"
    MISSED = "missed"
    OPEN = "open", "Cannot be judged"
    NOT_APPLICABLE = "not-applicable"


@dataclass(frozen=True)
class TargetResult:
    term: Target
    goal: float
    metric: Metric
    standing: TargetStatus

    @property
    def result(self) -> str:
        value = self.metric.value
        return self.metric.state.label if value is None else self.term.show(value)

    @property
    def result_and_interval(self) -> str:
        interval = self.metric.as_interval()
        return f"{self.result} ({interval})" if interval else self.result

    @property
    def is_by_estimate_only(self) -> bool:
        """Whether it is met, with the target inside its interval."""
        ends = (end for end in (self.metric.low, self.metric.high) if end is not None)
        is_sure = all(self.term.meets(end, self.goal) for end in ends)
        return self.standing is TargetStatus.MET and not is_sure


@dataclass(frozen=True)
class Agreed:
    """The terms of a method whose results are sets of rows."""

    facts: Facts
    section: type[MethodTerms]
    terms: Sequence[Term]
    kinds: Collection[str]
    """The tables that are results."""

    @property
    def now(self) -> MethodTerms:
        return self.section.of(self.facts.project)

    @cached_property
    def results(self) -> list[Snapshot]:
        return results_of(self.facts.history, self.kinds)

    @cached_property
    def is_informational(self) -> bool:
        return marked_in_time(self.facts, self.section, self.kinds, self.results)

    def judge(
        self, metrics: Mapping[str, Metric], at_best: Mapping[str, float]
    ) -> list[TargetResult]:
        """Hold each target against its metric. `at_best` is that metric if its blanks passed."""
        return [
            TargetResult(term, goal, metrics[term.metric], _standing(term, goal, metrics, at_best))
            for term in self.terms
            if isinstance(term, Target) and (goal := term.value(self.now)) is not None
        ]

    @cached_property
    def amendments(self) -> list[Amendment]:
        return self._amendments_of(self.terms)

    def listed(self, name: str) -> list[Amendment]:
        """The amendments as the sprint lists them, under the method's name."""
        return [
            replace(each, label=f"{name}: {each.label}")
            for each in (*self._withdrawals(), *self.amendments)
        ]

    def _withdrawals(self) -> list[Amendment]:
        """The amendments that switched a frozen method off, or made it informational."""
        frozen, blank = self.facts.history.frozen, self.section()
        then = self.section.of(frozen.terms) if frozen else blank
        if then.informational or then == blank:
            return []
        # A table keeps the method on whatever its switch says, and a late mark has no effect.
        prefix = f"{self.section.SECTION}-"
        is_kept_on = any(table.kind.startswith(prefix) for table in self.facts.evidence.tables)
        switches = [] if is_kept_on else [_IN_USE]
        if self.is_informational:
            switches.append(_INFORMATIONAL)
        return [each for each in self._amendments_of(switches) if each.relaxed]

    def _amendments_of(self, terms: Sequence[Term]) -> list[Amendment]:
        binding = baselines(self.facts.history, self.results)
        return find_amendments(self.facts, terms, binding, self.section.of)


class Card:
    """A method's metrics, held against its agreed terms."""

    agreed: Agreed
    metrics: dict[str, Metric]
    judged: list[TargetResult]

    @property
    def named_metrics(self) -> dict[str, Metric]:
        return {
            f"{self.agreed.section.SECTION}.{name}": metric for name, metric in self.metrics.items()
        }

    def target_of(self, metric: str) -> TargetResult | None:
        return next((each for each in self.judged if each.term.metric == metric), None)

    def if_targeted(self, rule: Rule, *metrics: str) -> Rule:
        """Keep the rule's severity if a target rests on one of the metrics. Else make it a note."""
        return rule if any(map(self.target_of, metrics)) else replace(rule, severity=Severity.NOTE)


def _standing(
    term: Target, goal: float, metrics: Mapping[str, Metric], at_best: Mapping[str, float]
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
