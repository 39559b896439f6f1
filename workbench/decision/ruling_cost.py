"""What a change costs as a ruling, from the assessments before and after it."""

from dataclasses import dataclass, replace

from workbench.base.formatting import count, listing
from workbench.decision.as_found import describe_as_found
from workbench.decision.assessment import Assessment
from workbench.decision.step_names import with_step_names
from workbench.model.evidence.vocabulary import Presence, Strength
from workbench.model.project.decision import Recommendation
from workbench.rules.as_found.ruling import RulingSummary
from workbench.rules.finding import SPRINT_RULES, Finding, Severity, refs
from workbench.rules.sprint.coverage import StepCoverage
from workbench.rules.trials.trial import RunStatus

_CONDITIONS_FOR_RULINGS = frozenset(
    SPRINT_RULES[name].code
    for name in (
        "adverse-trial-excluded",
        "adverse-trial-mapped-away",
        "adverse-trial-replaced",
        "check-corrected",
        "difference-explained",
        "evidence-set-aside",
        "fault-class-waived",
        "planned-after-results",
        "reconciliation-stands-in",
        "risk-lowered",
        "rulings-improved-result",
        "terms-relaxed",
        "unknown-bundle-explained",
    )
)
_BINDING_BY_STATEMENT = SPRINT_RULES["runs-may-predate-bundle"].code


@dataclass(frozen=True)
class RulingCost:
    """The conditions that a ruling adds, and what it does to the recommendation."""

    conditions: tuple[Finding, ...]
    gaps: tuple[Finding, ...]
    """What must be supplied because of it, such as the reason for an amendment."""
    before: Recommendation
    after: Recommendation
    as_found: str
    """What page one says of the result without the rulings. Empty where they improve nothing."""
    can_be_undone: bool

    @property
    def headline(self) -> str:
        return f"This ruling adds {count(len(self.conditions), 'condition')}"

    def describe(self) -> list[str]:
        """Say it in paragraphs: the recommendation, each condition, page one, and the way back."""
        before, after = self.before.label.lower(), self.after.label.lower()
        change = f"stays {after}" if before == after else f"changes from {before} to {after}"
        lines = [f"The recommendation {change}."]
        for condition in self.conditions:
            message = condition.message.removesuffix(self.as_found).strip()
            lines.append(f"{condition.title}. {message}")
        lines += [f"It leaves a gap to close. {gap.title}. {gap.message}" for gap in self.gaps]
        if self.as_found:
            lines.append(f"The report will say: “{self.as_found}”")
        undoing = "Taking the ruling back removes its condition."
        return [*lines, undoing if self.can_be_undone else "This cannot be undone."]


def ruling_cost(before: Assessment, after: Assessment) -> RulingCost | None:
    """Give None for an ordinary edit, for supplying what was missing, and for a ruling undone."""
    before, after = before.today, after.today
    earlier = before.of_severity(Severity.CONDITION)
    changed = [each for each in after.of_severity(Severity.CONDITION) if each not in earlier]
    if not changed:
        return None
    codes = _CONDITIONS_FOR_RULINGS
    if before.project.runs != after.project.runs:
        codes |= {_BINDING_BY_STATEMENT}
    for_rulings = [each for each in changed if each.code in codes]
    if _has_new_ruling(before.as_found.rulings, after.as_found.rulings):
        # An added method reports its rulings under codes of its own.
        added = for_rulings or [each for each in changed if _is_wider(each, earlier)]
    else:
        added = [each for each in for_rulings if _is_wider(each, earlier)]
    if not added:
        return None
    return RulingCost(
        conditions=tuple(
            replace(each, message=with_step_names(each.message, each.evidence, after.sprint))
            for each in added
        ),
        gaps=tuple(
            gap for gap in after.of_severity(Severity.GAP) if _is_wider(gap, before.findings)
        ),
        before=before.computed,
        after=after.computed,
        as_found=describe_as_found(after.as_found) if after.as_found.was_improved else "",
        can_be_undone=before.facts.evidence is after.facts.evidence,
    )


def may_have_cost(after: Assessment) -> bool:
    """Whether any change that led to this assessment could have a `ruling_cost`."""
    codes = {finding.code for finding in after.today.of_severity(Severity.CONDITION)}
    for_rulings = codes & {*_CONDITIONS_FOR_RULINGS, _BINDING_BY_STATEMENT}
    return bool(for_rulings or (codes and after.today.as_found.rulings))


def _is_wider(finding: Finding, earlier: list[Finding]) -> bool:
    """Whether the finding is new, or names something that it did not."""
    same = [each for each in earlier if each.code == finding.code]
    named = {ref for each in same for ref in each.evidence}
    return not same or not named.issuperset(finding.evidence)


def _has_new_ruling(before: list[RulingSummary], after: list[RulingSummary]) -> bool:
    """What is left of a ruling that was taken back in part is not new."""
    gone = [set(ruling.evidence) for ruling in before if ruling not in after]
    new = (set(ruling.evidence) for ruling in after if ruling not in before)
    return any(not (named and any(named < old for old in gone)) for named in new)


def binding_answers(before: Assessment, after: Assessment) -> list[str]:
    """Name the first answers in a change that cost nothing, and that only a ruling can alter."""
    was, now, notices = before.sprint, after.sprint, []
    loose = (t.id for t in was.tally.by_status[RunStatus.UNASSIGNED])
    placed = [run for run in loose if (trial := now.trial_by_id.get(run)) and trial.case_id]
    if placed:
        notices.append(
            f"The first case given to {count(len(placed), 'run')} is on record. "
            "Another case, or another expectation of this one, would be a ruling."
        )
    if now.trials and before.project != after.project:
        weak = [
            step.id
            for step in now.steps
            if step.id in was.step_by_id and _lacks(step) - _lacks(was.step_by_id[step.id])
        ]
        if weak:
            named = with_step_names(listing(weak), refs("step", weak), now)
            notices.append(
                f"What {named} lacks is on record, as results are in. "
                "Stating a better guard later would be a ruling."
            )
    return notices


def _lacks(step: StepCoverage) -> set[str]:
    lacks = {
        "identity": step.identity is Presence.ABSENT,
        "effect": step.effect is Presence.ABSENT,
        "idempotency": step.classed.step.idempotency is Presence.ABSENT,
        "strength": step.strength is Strength.SCREEN_ONLY,
    }
    return {guard for guard, is_lacking in lacks.items() if is_lacking}
