"""The part of a sprint that looks at every run. Most edits leave it as it was."""

from collections.abc import Mapping
from dataclasses import dataclass

from workbench.base.cache import cache_by_identity
from workbench.model.evidence.batch import Evidence
from workbench.model.evidence.bundle import Setting
from workbench.model.facts import Facts
from workbench.model.history import CheckSample
from workbench.model.project.plan import FaultPlan, Targets
from workbench.model.project.project import Project
from workbench.model.project.trials import CaseStatement, RunStatement
from workbench.model.timeline import TimelineEntry
from workbench.rules.finding import Finding
from workbench.rules.sprint.binding import Binding
from workbench.rules.sprint.coverage import Achieved, achieved_strengths
from workbench.rules.sprint.identification import setting_in_runs
from workbench.rules.sprint.reconciliation import Reconciled, reconciled
from workbench.rules.trials import findings
from workbench.rules.trials.bundle_findings import binding_findings
from workbench.rules.trials.cases import Case, gather_cases
from workbench.rules.trials.engine_findings import engine_findings
from workbench.rules.trials.exceptions import ExceptionTerms, exception_findings
from workbench.rules.trials.sample_checks import sample_findings
from workbench.rules.trials.splits import apply_splits, joined_parts
from workbench.rules.trials.tally import Tally, tally
from workbench.rules.trials.targets import joined_findings, target_findings
from workbench.rules.trials.trial import RunStatus, Trial, classify, without_status


@dataclass(frozen=True)
class JudgingInputs:
    """All that the runs are judged by, apart from the evidence."""

    bundle: frozenset[str] | None
    writing_steps: frozenset[str]
    runs: Mapping[str, RunStatement]
    cases: tuple[tuple[str, CaseStatement], ...]
    faults: Mapping[str, FaultPlan]
    timeline: tuple[TimelineEntry, ...]
    samples: tuple[CheckSample, ...]
    splits: Mapping[str, str]
    exceptions: ExceptionTerms


@dataclass(frozen=True)
class RunResults:
    evidence: Evidence
    inputs: JudgingInputs
    trials: list[Trial]
    trial_by_id: dict[str, Trial]
    cases: list[Case]
    tally: Tally
    in_runs: Setting
    achieved: Achieved
    harm_findings: list[Finding]
    case_findings: list[Finding]
    counting_findings: list[Finding]
    reconciled: Reconciled


@dataclass(frozen=True)
class TargetFindings:
    """What follows from comparing the runs' results with the targets."""

    targets: Targets
    waived: frozenset[str]
    missing_trial_findings: list[Finding]
    target_findings: list[Finding]

    @property
    def awaits_checks(self) -> bool:
        """Whether only unchecked successes stand between the verified rate and its target."""
        return findings.awaits_checks(self.target_findings)


def judge_runs(
    facts: Facts, binding: Binding, writing_steps: frozenset[str], earlier: RunResults | None = None
) -> RunResults:
    """Judge every run. `earlier` is given back if it had the same evidence and inputs."""
    project, evidence = facts.project, facts.evidence
    bundle = binding.chosen.contracts if binding.chosen else None
    stated_cases = tuple(project.cases.items())
    inputs = JudgingInputs(
        bundle,
        writing_steps,
        project.runs,
        stated_cases,
        project.plan.faults,
        _on_runs(facts.history.timeline),
        facts.history.samples,
        project.splits,
        ExceptionTerms.of(facts),
    )
    if earlier and earlier.evidence is evidence and earlier.inputs == inputs:
        return earlier

    trials = classify(evidence, inputs.runs, binding, writing_steps)
    apply_splits(trials, evidence.splits, project.splits)
    cases = gather_cases(project.cases, project.plan, binding, trials, inputs.exceptions)
    if earlier:
        trials = _shared_with(earlier, trials, cases)
    trial_by_id = {trial.id: trial for trial in trials}
    counts = tally(facts, trial_by_id, cases)
    if counts.by_status[RunStatus.REPLACED]:
        trials = without_status(trials, RunStatus.REPLACED)
        trial_by_id = {trial.id: trial for trial in trials}
    our_runs = [trial.run for trial in without_status(trials, RunStatus.VOID)]
    return RunResults(
        evidence=evidence,
        inputs=inputs,
        trials=trials,
        trial_by_id=trial_by_id,
        reconciled=reconciled(evidence, binding, trial_by_id),
        cases=cases,
        tally=counts,
        in_runs=setting_in_runs(our_runs),
        achieved=achieved_strengths(our_runs),
        harm_findings=list(findings.harm_findings(counts)),
        case_findings=list(findings.case_findings(cases)),
        counting_findings=[
            *findings.counting_findings(counts),
            *binding_findings(facts, binding, counts),
            *exception_findings(counts.exceptions),
            *sample_findings(counts.samples),
            *engine_findings(counts),
        ],
    )


def _shared_with(earlier: RunResults, trials: list[Trial], cases: list[Case]) -> list[Trial]:
    """Put the earlier trials in the place of their equals. A ruling changes few of very many."""
    pairs = zip(earlier.trials, trials, strict=False)
    same = {old.id: old for old, new in pairs if old.run is new.run and old == new}
    for case in cases:
        case.trials = [same.get(trial.id, trial) for trial in case.trials]
    return [same.get(trial.id, trial) for trial in trials]


def _on_runs(timeline: tuple[TimelineEntry, ...]) -> tuple[TimelineEntry, ...]:
    return tuple(
        entry for entry in timeline if entry.cases or entry.runs or entry.bundle is not None
    )


def check_targets(
    project: Project, results: RunResults, earlier: TargetFindings | None = None
) -> TargetFindings:
    """Compare the results with the targets. `earlier` must be of these same results."""
    targets, waived = project.plan.targets, frozenset(project.waivers)
    if earlier and (earlier.targets, earlier.waived) == (targets, waived):
        return earlier
    joined = joined_parts(results.tally.should_verify, results.evidence.splits, project.splits)
    on_targets = [*target_findings(targets, results.tally), *joined_findings(targets, joined)]
    return TargetFindings(
        targets,
        waived,
        list(findings.missing_trial_findings(targets, waived, results.cases)),
        [*_unverified_findings(results, findings.awaits_checks(on_targets)), *on_targets],
    )


@cache_by_identity
def _unverified_findings(results: RunResults, has_gap: bool) -> list[Finding]:
    return list(findings.unverified_findings(results.cases, results.tally, has_gap))
