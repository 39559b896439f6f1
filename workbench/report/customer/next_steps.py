"""Who does what by when."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date

from workbench.base.formatting import day, joined
from workbench.decision.assessment import Assessment
from workbench.document.blocks import Block, Cell, Column, Paragraph, Table
from workbench.document.tone import Tone
from workbench.model.project.decision import GoLiveStage, Recommendation
from workbench.model.project.deployment import Commitment
from workbench.report.customer.wording import gravest_first, usual_action, wording_of
from workbench.report.sections.common import dated, stated
from workbench.rules.finding import Finding, Severity

TITLE = "Next steps"
_READER = "You"


@dataclass(frozen=True)
class NextStep:
    text: str
    owner: str = ""
    due: date | None = None
    finding: Finding | None = None
    """What it puts right."""

    @property
    def context(self) -> str:
        """What was found, which a usual action refers to. An agreed one speaks for itself."""
        is_usual = self.finding is not None and self.text == usual_action(self.finding)
        return wording_of(self.finding).says if self.finding and is_usual else ""

    @property
    def who_and_when(self) -> str:
        return joined(self.owner.strip(), f"by {day(self.due)}" if self.due else "")


def steps_for(finding: Finding, assessment: Assessment) -> list[NextStep]:
    """List what a finding asks for: what was agreed, or else its usual remedy."""
    project = assessment.project
    written: dict[str, list[Commitment]] = {
        "open-item": [item for item in project.deployment.open_items if item.is_open],
        "consultant-condition": [c for c in project.decision.conditions if c.text.strip()],
    }
    agreed = written.get(finding.code) or [project.decision.owners.get(finding.code, Commitment())]
    usual = usual_action(finding)
    return [NextStep(each.text.strip() or usual, each.owner, each.due, finding) for each in agreed]


def _for_severity(assessment: Assessment, severity: Severity) -> list[NextStep]:
    findings = gravest_first(assessment.of_severity(severity))
    steps = (step for finding in findings for step in steps_for(finding, assessment))
    distinct: dict[tuple[str, str], NextStep] = {}
    for step in steps:
        distinct.setdefault((step.text, step.who_and_when), step)
    return list(distinct.values())


def next_steps(assessment: Assessment, *, expired: bool = False) -> list[NextStep]:
    """List what must happen next, the most pressing first. A no-go's conditions can wait."""
    decision = assessment.project.decision
    open_points = [
        *_for_severity(assessment, Severity.BLOCKER),
        *_for_severity(assessment, Severity.GAP),
    ]
    conditions = _for_severity(assessment, Severity.CONDITION)
    if assessment.is_draft:
        return open_points or conditions
    own = [NextStep(s.text.strip(), s.owner, s.due) for s in decision.next_steps if s.text.strip()]
    if assessment.recommendation is Recommendation.NO_GO:
        again = NextStep("Have it assessed again before any use.", _READER)
        return [*open_points, *(own or [again])]
    if expired:
        return [NextStep("Have it assessed again before any further use.", _READER)]
    stage = "the pilot" if decision.stage is GoLiveStage.PILOT else "live use"
    start = NextStep(f"Decide whether to start {stage}.", _READER)
    return [*conditions, *(own or [start])]


def _table(steps: list[NextStep]) -> Table:
    def kind(step: NextStep) -> Cell:
        return Cell(step.finding.severity.label if step.finding else "Follow-up", Tone.MUTED)

    rows = [(Cell(s.text, detail=s.context), kind(s), stated(s.owner), dated(s.due)) for s in steps]
    columns = [Column("What", 6.2), Column("Kind", 1.2), Column("Who", 2.6), Column("By", 1.5)]
    return Table(columns, rows)


def next_step_blocks(assessment: Assessment, *, expired: bool) -> Iterator[Block]:
    steps, expires = next_steps(assessment, expired=expired), assessment.project.decision.expires
    is_go = not assessment.is_draft and assessment.recommendation is not Recommendation.NO_GO
    if is_go and not expired:
        again = "Have it assessed again" + (" by this date, or sooner" if expires else "")
        changes = f"{again} if a requalification trigger in section 2 occurs."
        steps.append(NextStep(changes, _READER, expires))
    if assessment.is_draft:
        yield Paragraph("This is a draft. Nothing may start until a decision has been signed off.")
    if steps:
        yield _table(steps)
    later = [step for step in _for_severity(assessment, Severity.CONDITION) if step not in steps]
    if later and not is_go:
        yield Paragraph("These would also have to be settled for a later go:")
        yield _table(later)
