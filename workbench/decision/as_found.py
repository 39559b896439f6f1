"""Judging a sprint twice, as found and as ruled, so that no ruling improves it unseen.

Every ruling is taken back, and the same rules assess those facts. Whatever blocker, gap,
condition or adverse trial is there as found and gone as ruled makes a condition.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field

from workbench.base.formatting import count, lower_first, sentence
from workbench.methods.registry import METHODS, method_inputs
from workbench.model.facts import Facts
from workbench.model.history import Terms
from workbench.model.journal import Event
from workbench.model.project.decision import Recommendation
from workbench.model.project.plan import Plan
from workbench.rules.as_found.copies import without_lookalikes
from workbench.rules.as_found.economics import restore_economics
from workbench.rules.as_found.exceptions import restore_exceptions
from workbench.rules.as_found.first_result import first_result
from workbench.rules.as_found.plan import (
    restore_cases,
    restore_exposure,
    restore_substrate,
    restore_terms,
    restore_waivers,
)
from workbench.rules.as_found.reconciliations import restore_explanations, restore_reconciliations
from workbench.rules.as_found.ruling import RulingSummary
from workbench.rules.as_found.runs import RunsAsFound, runs_as_found
from workbench.rules.as_found.steps import steps_as_found
from workbench.rules.finding import SPRINT_RULES, Finding, Rule, Severity, refs
from workbench.rules.sprint.risk import StepRisk
from workbench.rules.sprint.sprint import Sprint, assess_sprint


@dataclass(frozen=True)
class Reverted:
    """The facts with every ruling taken back."""

    facts: Facts
    steps: list[StepRisk] | None
    runs: RunsAsFound
    rulings: list[RulingSummary]
    terms_are_exact: bool


@dataclass(frozen=True)
class AsFound:
    """What the rulings changed."""

    reverted: Reverted
    recommendation: Recommendation | None = None
    """The result without the rulings. None where there are none."""
    removed: list[Finding] = field(default_factory=list)
    """The blockers, gaps and conditions that only the sprint as found has."""
    cleared: list[str] = field(default_factory=list)
    """The runs that were adverse trials as found, and are not as ruled."""
    sprint: Sprint | None = None
    is_same_result: bool = False
    """The rulings did not change the recommendation, whatever else they removed."""

    @property
    def rulings(self) -> list[RulingSummary]:
        return self.reverted.rulings

    @property
    def was_improved(self) -> bool:
        return bool(self.removed or self.cleared)


def revert_rulings(sprint: Sprint, runs: RunsAsFound | None = None) -> Reverted:
    """Take back the sprint's rulings, then each method's. `runs` saves work, where it is known."""
    facts, runs = sprint.facts, runs or restore_reconciliations(runs_as_found(sprint), sprint)
    project, rulings, terms_are_exact = restore_terms(facts.project, sprint.amendments)
    rulings += runs.rulings
    if set_aside := list(project.problems):
        text = f"{count(len(set_aside), 'problem')} in the evidence set aside"
        rulings.append(RulingSummary(text, refs("problem", set_aside), has_own_condition=True))
    project = project.model_copy(update={"runs": runs.statements, "problems": {}})

    project, on_exposure = restore_exposure(project, sprint)
    project, on_economics = restore_economics(project, facts)
    rulings += [*on_exposure, *on_economics]

    project, on_differences = restore_explanations(project, sprint)
    rulings += on_differences

    project, on_exceptions = restore_exceptions(project, sprint)
    rulings += on_exceptions

    steps = None
    if first := first_result(sprint):
        project, on_waivers = restore_waivers(project, first)
        project, on_cases = restore_cases(project, sprint, first)
        project, on_substrate = restore_substrate(project, sprint, first)
        steps, on_steps = steps_as_found(sprint, first)
        rulings += [*on_waivers, *on_cases, *on_substrate, *on_steps]

    facts = facts.model_copy(update={"project": project, "evidence": runs.evidence})
    facts, on_copies = _restore_copies(facts, sprint, steps)
    rulings += on_copies
    for method in METHODS:
        facts, of_method = method.take_back_rulings(facts, sprint)
        rulings += of_method
    return Reverted(facts, steps, runs, rulings, terms_are_exact)


def _restore_copies(
    facts: Facts, ruled: Sprint, steps: list[StepRisk] | None
) -> tuple[Facts, list[RulingSummary]]:
    """Count once the runs that may be copies, where that gives a blocker or a condition.

    Honest repeats look alike too, so an answer that only makes up the numbers is no ruling.
    """
    if (found := without_lookalikes(facts.evidence)) is None:
        return facts, []
    evidence, ruling = found
    without = facts.model_copy(update={"evidence": evidence})
    sprint = assess_sprint(without, method_inputs(without), ruled, steps)
    removed = removed_findings(list(sprint.findings()), list(ruled.findings()))
    if any(finding.severity is not Severity.GAP for finding in removed):
        return without, [ruling]
    return facts, []


def removed_findings(as_found: list[Finding], as_ruled: list[Finding]) -> list[Finding]:
    remaining = {(finding.code, finding.severity) for finding in as_ruled}
    deciding = (finding for finding in as_found if finding.severity is not Severity.NOTE)
    return [finding for finding in deciding if (finding.code, finding.severity) not in remaining]


def cleared_trials(as_found: Sprint, as_ruled: Sprint) -> list[str]:
    if as_found.run_results is as_ruled.run_results:
        return []
    remaining = {trial.id for trial in as_ruled.tally.adverse}
    return [trial.id for trial in as_found.tally.adverse if trial.id not in remaining]


def with_ruling_conditions(facts: Facts, findings: list[Finding], found: AsFound) -> list[Finding]:
    """Add the condition that the rulings call for. A relaxed term that changed nothing is none."""
    relaxed = SPRINT_RULES["terms-relaxed"].code
    others = [finding for finding in findings if finding.code != relaxed]
    if not found.was_improved:
        return others if found.reverted.terms_are_exact else findings

    unreported = [ruling for ruling in found.rulings if not ruling.has_own_condition]
    of_plan = [ruling for ruling in found.rulings if ruling.is_plan]
    is_relaxed = len(others) < len(findings)
    if _is_first_plan(facts) and (is_relaxed or any(ruling.is_plan for ruling in unreported)):
        findings = [*others, *_condition(SPRINT_RULES["planned-after-results"], of_plan, found)]
        unreported = [ruling for ruling in unreported if not ruling.is_plan]
    # Whatever else explains it, an improvement never goes without a condition.
    if not (unreported or any(finding.severity is not Severity.NOTE for finding in findings)):
        unreported = found.rulings
    return [*findings, *_condition(SPRINT_RULES["rulings-improved-result"], unreported, found)]


def _condition(rule: Rule, rulings: list[RulingSummary], found: AsFound) -> Iterator[Finding]:
    if rulings:
        made = sentence(f"After results were in: {'; '.join(ruling.text for ruling in rulings)}")
        evidence = tuple(dict.fromkeys(ref for ruling in rulings for ref in ruling.evidence))
        yield rule.found(f"{made} {describe_as_found(found)}", evidence)


def describe_as_found(found: AsFound) -> str:
    """Say in a sentence what the result would be without the rulings."""
    if found.recommendation is None:
        return ""
    reasons = list(dict.fromkeys(lower_first(finding.title) for finding in found.removed))
    if found.cleared and not reasons:
        reasons = [count(len(found.cleared), "more adverse trial")]
    why = f" ({'; '.join(reasons[:3])})" if reasons else ""
    result = found.recommendation.label.lower()
    if found.is_same_result:
        more = f", with more against it{why}" if why else ""
        return f"Without the rulings, the result would still be {result}{more}."
    return f"Without the rulings, the result would be {result}{why}."


def _is_first_plan(facts: Facts) -> bool:
    """Whether the results came before any plan, and the plan has not changed since its freeze."""
    history = facts.history
    if not history.results or history.frozen_before_results or history.earlier:
        return False
    then = history.results[0].terms
    had_method = any(getattr(then, m.name) != getattr(Terms(), m.name) for m in METHODS)
    if had_method or then.plan != Plan():
        return False
    if history.frozen is None:
        return True
    events = [entry.event for entry in history.timeline]
    after_freeze = history.timeline[events.index(Event.FREEZE) :] if Event.FREEZE in events else ()
    is_relabelled = any(entry.cases or entry.waivers for entry in after_freeze)
    return history.frozen.terms == Terms.of(facts.project) and not is_relabelled
