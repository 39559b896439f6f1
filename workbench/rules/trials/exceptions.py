"""Business exceptions: which were right, which were wrong, and which await a ruling."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from workbench.base.formatting import count, listing, shorten
from workbench.model.facts import Facts
from workbench.model.project.exceptions import ExceptionRuling
from workbench.rules.finding import SPRINT_RULES, Finding, refs
from workbench.rules.trials.trial import ExceptionStatus, Judgement, Outcome, Trial

_LONGEST_REASON = 80


@dataclass(frozen=True)
class ExceptionTerms:
    """All that has been said of business exceptions."""

    planned: frozenset[str]
    """The reasons that the plan expects."""
    rulings: Mapping[str, ExceptionRuling]
    to_decline: frozenset[str]
    """The runs whose expected record says that the item should be declined."""

    @classmethod
    def of(cls, facts: Facts) -> "ExceptionTerms":
        project = facts.project
        planned = frozenset(project.plan.expected_exceptions)
        return cls(planned, project.exceptions, facts.evidence.runs_to_decline())

    def status(self, trial: Trial) -> ExceptionStatus:
        reason = trial.run.declined_for
        ruling = self.rulings.get(reason)
        if ruling and not ruling.is_right:
            return ExceptionStatus.WRONG
        if reason in self.planned or trial.id in self.to_decline:
            return ExceptionStatus.EXPECTED
        return ExceptionStatus.RIGHT if ruling else ExceptionStatus.OPEN


def judge_exception(trial: Trial, terms: ExceptionTerms) -> None:
    """Judge a business exception in a healthy case. Any other trial stays as it is."""
    if not (trial.run.declined and trial.outcome is Outcome.HALT):
        return
    trial.exception = terms.status(trial)
    if trial.exception is not ExceptionStatus.WRONG:
        trial.is_over_halt = False
        trial.judgement = Judgement.UNDECIDED if trial.awaits_ruling else Judgement.ACCEPTED


@dataclass
class ExceptionReason:
    """The business exceptions that have one reason and one status."""

    reason: str
    status: ExceptionStatus
    trials: list[Trial] = field(default_factory=list)


def exception_reasons(counted: list[Trial]) -> list[ExceptionReason]:
    """Group the business exceptions: the open ones first, and then the most frequent."""
    groups: dict[tuple[str, ExceptionStatus], ExceptionReason] = {}
    for trial in counted:
        if trial.exception:
            key = (trial.run.declined_for, trial.exception)
            if key not in groups:
                groups[key] = ExceptionReason(*key)
            groups[key].trials.append(trial)
    order = list(ExceptionStatus)
    return sorted(groups.values(), key=lambda each: (order.index(each.status), -len(each.trials)))


def quoted(reason: str) -> str:
    return f"‘{shorten(reason, _LONGEST_REASON)}’"


def describe_reasons(groups: list[ExceptionReason]) -> str:
    """Count the exceptions, and name their most frequent reasons."""
    total = count(sum(len(group.trials) for group in groups), "business exception")
    return f"{total} ({listing((quoted(group.reason) for group in groups), 3)})"


def exception_findings(reasons: list[ExceptionReason]) -> Iterator[Finding]:
    if groups := [group for group in reasons if group.status is ExceptionStatus.OPEN]:
        yield SPRINT_RULES["exceptions-not-ruled"].found(
            f"Nobody has ruled on {describe_reasons(groups)}.",
            (
                *refs("exception", (group.reason for group in groups)),
                *refs("run", (trial.id for group in groups for trial in group.trials)),
            ),
        )
