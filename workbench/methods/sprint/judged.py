"""The part of a sprint that looks at every run. Most edits leave it as it was."""

from collections.abc import Mapping
from dataclasses import dataclass

from workbench.evidence.batch import Evidence
from workbench.evidence.bundle import Setting
from workbench.methods.finding import Finding
from workbench.methods.sprint import trial_findings
from workbench.methods.sprint.binding import Binding
from workbench.methods.sprint.cases import Case, gather_cases
from workbench.methods.sprint.coverage import Achieved, achieved_strengths
from workbench.methods.sprint.identification import setting_in_runs
from workbench.methods.sprint.tally import Tally, tally
from workbench.methods.sprint.trials import Standing, Trial, classify
from workbench.project.facts import Facts
from workbench.project.plan import Plan
from workbench.project.trials import CaseStatement, RunStatement


@dataclass(frozen=True)
class Given:
    """All that the runs are judged by, apart from the evidence."""

    bundle: frozenset[str] | None
    writing_steps: frozenset[str]
    runs: Mapping[str, RunStatement]
    cases: tuple[tuple[str, CaseStatement], ...]
    plan: Plan
    waived: frozenset[str]


@dataclass(frozen=True)
class Judged:
    evidence: Evidence
    given: Given
    trials: list[Trial]
    trial_by_id: dict[str, Trial]
    cases: list[Case]
    tally: Tally
    in_runs: Setting
    achieved: Achieved
    harm_findings: list[Finding]
    case_findings: list[Finding]
    trial_findings: list[Finding]


def judge_runs(
    facts: Facts, binding: Binding, writing_steps: frozenset[str], earlier: Judged | None = None
) -> Judged:
    """Gives `earlier` back if it was worked out from the same."""
    project = facts.project
    bundle = binding.chosen.contracts if binding.chosen else None
    cases, waived = tuple(project.cases.items()), frozenset(project.waivers)
    given = Given(bundle, writing_steps, project.runs, cases, project.plan, waived)
    if earlier and earlier.evidence is facts.evidence and earlier.given == given:
        return earlier
    return _judge(facts.evidence, binding, given)


def _judge(evidence: Evidence, binding: Binding, given: Given) -> Judged:
    trials = classify(evidence, given.runs, binding, given.writing_steps)
    cases = gather_cases(dict(given.cases), given.plan, binding, trials)
    counts = tally(trials, cases)
    our_runs = [trial.run for trial in trials if trial.standing is not Standing.VOID]
    return Judged(
        evidence=evidence,
        given=given,
        trials=trials,
        trial_by_id={trial.id: trial for trial in trials},
        cases=cases,
        tally=counts,
        in_runs=setting_in_runs(our_runs),
        achieved=achieved_strengths(our_runs),
        harm_findings=list(trial_findings.harm_findings(counts)),
        case_findings=list(trial_findings.case_findings(given.plan.targets, given.waived, cases)),
        trial_findings=[
            *trial_findings.target_findings(given.plan.targets, counts),
            *trial_findings.standing_findings(binding, counts),
        ],
    )
