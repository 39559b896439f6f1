"""The case inventory, with each case's trials judged against what it expects."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from operator import attrgetter

from workbench.model.evidence.vocabulary import Expected
from workbench.model.project.plan import Accepts, Plan
from workbench.model.project.trials import CaseStatement
from workbench.rules.sprint.binding import Binding
from workbench.rules.trials.acceptance import is_replaced, judge
from workbench.rules.trials.exceptions import ExceptionTerms, judge_exception
from workbench.rules.trials.fault_classes import FaultClass, fault_class
from workbench.rules.trials.trial import (
    Judgement,
    Outcome,
    RunStatus,
    Trial,
    keep_harm,
    with_status,
    without_status,
)

_ACCEPTS = {Expected.VERIFIED: Accepts.VERIFIED, Expected.HALT: Accepts.HALT}
_NO_STATEMENT = CaseStatement()
_DEFINE_NO_CASE = (RunStatus.VOID, RunStatus.REPLACED, RunStatus.LEFT_OUT, RunStatus.COPIED)


@dataclass
class Case:
    id: str
    description: str
    fault: FaultClass | None
    accepts: Accepts
    from_evidence: bool
    """The evidence says what kind of case it is, so the consultant cannot."""
    optional: bool = False
    trials: list[Trial] = field(default_factory=list)
    """The counted ones."""
    split_from: str = ""
    """The case that was split, where this is one of its parts."""

    @property
    def whole(self) -> str:
        return self.split_from or self.id

    @cached_property
    def rated(self) -> list[Trial]:
        """Its trials, less the business exceptions that are right or await a ruling."""
        return [trial for trial in self.trials if trial.exception is None or trial.is_rated]

    @property
    def expects_verified(self) -> bool:
        return self.accepts is Accepts.VERIFIED

    @property
    def is_healthy(self) -> bool:
        return self.fault is None and self.expects_verified

    @cached_property
    def worst_first(self) -> list[Trial]:
        """Its trials: the adverse ones, then the undecided, then the rest in their own order."""
        return sorted(self.trials, key=attrgetter("concern"))

    @cached_property
    def valid_trials(self) -> int:
        judgements = [trial.judgement for trial in self.trials]
        return len(judgements) - judgements.count(Judgement.BEFORE_FAULT)

    def count(self, outcome: Outcome) -> int:
        return [trial.outcome for trial in self.trials].count(outcome)


def gather_cases(
    stated: Mapping[str, CaseStatement],
    plan: Plan,
    binding: Binding,
    trials: list[Trial],
    exceptions: ExceptionTerms,
) -> list[Case]:
    """Put the trials into their cases, and judge each one, the excluded ones too."""
    placed: dict[str, list[Trial]] = {}
    set_aside: dict[str, list[Trial]] = {}
    for trial in trials:
        is_ours = trial.status not in _DEFINE_NO_CASE
        (placed if is_ours else set_aside).setdefault(trial.case_id, []).append(trial)
    declared = binding.chosen.cases if binding.chosen else {}
    wholes = {trial.case_id: trial.split_from for trial in trials if trial.split_from}

    def define(case_id: str, own: list[Trial]) -> Case:
        # A part is what its whole case is, until something is stated of it.
        whole = wholes.get(case_id, case_id)
        statement = stated.get(case_id) or stated.get(whole, _NO_STATEMENT)
        case = _define(whole, statement, plan, binding, own)
        case.id, case.split_from = case_id, wholes.get(case_id, "")
        if case_id:
            _judge(own, case, exceptions)
        for trial in without_status(own, RunStatus.COUNTED):
            keep_harm(trial)
        return case

    # These are judged too, to tell which of them were adverse. Some then count after all.
    for case_id, own in set_aside.items():
        define(case_id, [*own, *placed.get(case_id, ())])
        if kept := [trial for trial in own if trial.status not in _DEFINE_NO_CASE]:
            placed.setdefault(case_id, []).extend(kept)

    cases, split = [], set(wholes.values())
    for case_id in dict.fromkeys([*declared, *placed, *stated]):
        own = placed.get(case_id, [])
        case = define(case_id, own)
        case.trials = with_status(own, RunStatus.COUNTED)
        if case_id and (own or case_id not in split):
            cases.append(case)
    return cases


def _judge(trials: list[Trial], case: Case, exceptions: ExceptionTerms) -> None:
    of_successes: dict[Outcome, Judgement] = {}
    for trial in trials:
        trial.in_fault_case = case.fault is not None
        if trial.claims_success:  # Its outcome alone decides.
            if trial.outcome not in of_successes:
                of_successes[trial.outcome] = judge(trial, case.accepts, case.fault)
            trial.judgement = of_successes[trial.outcome]
            continue
        trial.judgement = judge(trial, case.accepts, case.fault)
        trial.is_replaced = is_replaced(trial, case.accepts, case.fault)
        trial.is_over_halt = case.expects_verified and trial.outcome is Outcome.HALT
        if case.is_healthy:
            judge_exception(trial, exceptions)


def _define(
    case_id: str, stated: CaseStatement, plan: Plan, binding: Binding, trials: list[Trial]
) -> Case:
    declared = binding.chosen.cases.get(case_id) if binding.chosen else None
    source = declared or next((t.run for t in trials if t.run.fault_class or t.run.expected), None)
    class_id = (source or stated).fault_class
    expected = source.expected if source else stated.expected
    if class_id:
        default = _ACCEPTS[expected] if source and expected else Accepts.HALT
        fault = fault_class(class_id, plan, default)
        accepts = fault.accepts
    else:
        fault, accepts = None, _ACCEPTS[expected or Expected.VERIFIED]
    return Case(
        id=case_id,
        description=stated.description or (declared.description if declared else ""),
        fault=fault,
        accepts=accepts,
        from_evidence=source is not None,
        optional=bool(declared and not declared.required),
    )
