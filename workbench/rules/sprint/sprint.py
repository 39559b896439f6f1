"""The whole sprint, computed from the facts."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from workbench.model.evidence.vocabulary import Risk
from workbench.model.facts import Facts
from workbench.model.project.project import Kind
from workbench.rules.amendments import Amendment
from workbench.rules.finding import SPRINT_RULES, Finding
from workbench.rules.metric import NOT_APPLICABLE, Metric, State
from workbench.rules.sprint.amendments import amendment_findings, plan_amendments
from workbench.rules.sprint.assistant import MethodInputs, assistant_findings, assistant_metrics
from workbench.rules.sprint.attested import attested_findings
from workbench.rules.sprint.binding import Binding, bind
from workbench.rules.sprint.coverage import (
    StepCoverage,
    cover,
    coverage_findings,
    coverage_metrics,
    strength_findings,
)
from workbench.rules.sprint.decision_findings import stated_findings
from workbench.rules.sprint.deployment import LanePlan, deployment_findings, plan_lane
from workbench.rules.sprint.economics import EconomicModel, build_model
from workbench.rules.sprint.economics_findings import economics_findings, economics_metrics
from workbench.rules.sprint.identification import (
    ResolvedIdentification,
    identification_findings,
    identify,
)
from workbench.rules.sprint.integrity import bundle_findings, integrity_findings
from workbench.rules.sprint.reconciliation import reconciliation_findings
from workbench.rules.sprint.risk import StepRisk, class_steps, risk_findings, steps_of
from workbench.rules.sprint.table_corrections import correction_findings
from workbench.rules.sprint.unused_evidence import unused_evidence_findings
from workbench.rules.trials.cases import Case
from workbench.rules.trials.fault_matrix import FaultRow, fault_findings, fault_matrix
from workbench.rules.trials.run_results import (
    RunResults,
    TargetFindings,
    check_targets,
    judge_runs,
)
from workbench.rules.trials.tally import Tally
from workbench.rules.trials.trial import Trial

NOT_CHECKED_YET = Metric(State.NOT_MEASURED, note="Not checked yet")


@dataclass(frozen=True)
class Sprint:
    facts: Facts
    binding: Binding
    identified: ResolvedIdentification
    steps: list[StepCoverage]
    run_results: RunResults
    against_targets: TargetFindings
    faults: list[FaultRow]
    lane: LanePlan
    economics: EconomicModel | None
    methods: MethodInputs
    amendments: list[Amendment]
    """The sprint's own, then the methods'."""

    @property
    def is_workflow(self) -> bool:
        return self.facts.project.kind is Kind.WORKFLOW

    @property
    def trials(self) -> list[Trial]:
        """Every run, whether or not it counts."""
        return self.run_results.trials

    @property
    def trial_by_id(self) -> dict[str, Trial]:
        return self.run_results.trial_by_id

    @property
    def cases(self) -> list[Case]:
        return self.run_results.cases

    @property
    def tally(self) -> Tally:
        return self.run_results.tally

    @cached_property
    def case_by_id(self) -> dict[str, Case]:
        return {case.id: case for case in self.cases}

    @cached_property
    def step_by_id(self) -> dict[str, StepCoverage]:
        return {step.id: step for step in self.steps}

    def metrics(self) -> dict[str, Metric]:
        coverage, counts = coverage_metrics(self.steps), self.tally.metrics
        if self.against_targets.awaits_checks:
            counts = counts | {"verified_rate": NOT_CHECKED_YET}
        if not self.is_workflow:
            coverage = dict.fromkeys(coverage, NOT_APPLICABLE)
            has_trials = bool(self.tally.counted)
            counts = counts | assistant_metrics(len(self.cases) + self.methods.cases, has_trials)
        groups = {
            "sprint": coverage | counts,
            "economics": economics_metrics(self.economics),
        }
        return {f"{group}.{n}": m for group, named in groups.items() for n, m in named.items()}

    def findings(self) -> Iterator[Finding]:
        project = self.facts.project
        yield from self.run_results.harm_findings
        yield from reconciliation_findings(self.run_results.reconciled, project)
        yield from unused_evidence_findings(self.facts.evidence, self.run_results.reconciled)
        yield from integrity_findings(self.facts, self.binding)
        yield from bundle_findings(self.binding)
        yield from identification_findings(project, self.identified)
        if self.is_workflow and not self.steps:
            yield SPRINT_RULES["no-steps"].found("The workflow's steps are not known.")
        yield from risk_findings([step.classed for step in self.steps])
        yield from coverage_findings(self.steps)
        yield from strength_findings(self.steps, self.run_results.achieved)
        if self.is_workflow or self.cases:
            yield from self.against_targets.missing_trial_findings
            yield from self.run_results.case_findings
        else:
            yield from assistant_findings(self.methods, project.plan.targets.distinct_inputs)
        yield from self.against_targets.target_findings
        yield from self.run_results.counting_findings
        yield from correction_findings(self.facts.evidence, self.binding)
        yield from fault_findings(self.faults)
        yield from deployment_findings(project.deployment, self.lane)
        if self.facts.withheld_economics:
            yield from attested_findings(self.facts.withheld_economics)
        else:
            ruled = {"intervention_rate": self.tally.ruled_intervention_rate}
            measured = self.tally.metrics | ruled
            yield from economics_findings(project.economics, self.economics, measured)
        used = {row.fault.id for row in self.faults if row.trials}
        yield from amendment_findings(self.facts, self.amendments, used)
        yield from stated_findings(project.decision)


def assess_sprint(
    facts: Facts,
    methods: MethodInputs,
    earlier: Sprint | None = None,
    steps: list[StepRisk] | None = None,
) -> Sprint:
    """Compute the sprint. `earlier` only saves work. `steps` take the place of the facts' own."""
    project = facts.project
    binding = bind(facts)
    classed = steps or class_steps(project, steps_of(facts, binding))
    writing = frozenset(step.id for step in classed if step.risk is not Risk.READ_ONLY)
    run_results = judge_runs(facts, binding, writing, earlier.run_results if earlier else None)
    checked = earlier.against_targets if earlier and earlier.run_results is run_results else None
    identified = identify(project, binding, run_results.in_runs)
    substrate = identified.substrate
    faults = fault_matrix(project, substrate, run_results.cases)
    if project.kind is Kind.ASSISTANT:
        faults = [row for row in faults if row.cases]
    # Only the engine's bundles hold their steps.
    is_engine = bool(binding.chosen and binding.chosen.steps)
    return Sprint(
        facts=facts,
        binding=binding,
        identified=identified,
        steps=cover(classed, project.plan.policy, run_results.achieved),
        run_results=run_results,
        against_targets=check_targets(project, run_results, checked),
        faults=faults,
        lane=plan_lane(project.deployment, substrate, project.kind, is_engine=is_engine),
        economics=build_model(project.economics),
        methods=methods,
        amendments=[*plan_amendments(facts, substrate), *methods.amendments],
    )
