"""Section 2: the recommendation, its basis and its limits."""

from collections.abc import Iterator

from workbench.base.formatting import count, day, joined, moment, percent
from workbench.decision.assessment import Assessment
from workbench.decision.conditions import conditions_of
from workbench.document.blocks import (
    Block,
    Bullets,
    Callout,
    Cell,
    Column,
    Fields,
    Heading,
    Paragraph,
    Table,
)
from workbench.document.tone import Tone
from workbench.model.project.decision import GoLiveStage, Recommendation
from workbench.report import disclosures, figures
from workbench.report.sections.common import bullets_or, dated, stated
from workbench.report.words import RECOMMENDATION_TONES, severity_cell
from workbench.rules.amendments import Amendment
from workbench.rules.finding import Severity

_RULE = (
    "Any blocker gives no-go. Otherwise any gap leaves the sprint incomplete, and any condition "
    "gives go with conditions. Notes change nothing. A signer may be stricter than this, never "
    "more lenient. These rules are the workbench's own reading of the Qualification Sprint's "
    "report outline and acceptance matrix."
)


def verdict(assessment: Assessment) -> Callout:
    signed = assessment.sign_off
    if signed is None:
        text = "Nobody has signed off on these results, so this report recommends nothing."
        return Callout(Tone.MUTED, "Draft: no recommendation", text)
    tone = RECOMMENDATION_TONES[signed.recommendation]
    return Callout(tone, signed.recommendation.label, _meaning(assessment))


def _meaning(assessment: Assessment) -> str:
    recommendation, stated_decision = assessment.recommendation, assessment.project.decision
    subject = "The workflow" if assessment.sprint.is_workflow else "The assistant"
    if recommendation in (Recommendation.GO, Recommendation.GO_WITH_CONDITIONS):
        is_pilot = stated_decision.stage is GoLiveStage.PILOT
        stage = "to a pilot" if is_pilot else "into production"
        conditions = len(conditions_of(assessment))
        allowed = joined(
            f"{subject} may go {stage} within the stated boundary",
            f"until {day(stated_decision.expires)}" if stated_decision.expires else "",
            f"subject to {count(conditions, 'condition')}" if conditions else "",
        )
        return f"{allowed}. This does not allow production." if is_pilot else f"{allowed}."
    may_not = f"{subject} should not go to a pilot or into production"
    if assessment.computed is Recommendation.INCOMPLETE:
        return f"{may_not}: the evidence is not enough to decide."
    if assessment.computed is not Recommendation.NO_GO:
        return f"{may_not}. The signer is stricter than the rules."
    return f"{may_not} as it stands."


def limitations(assessment: Assessment) -> list[str]:
    """List the limitations: the consultant's own, then those that the evidence carries."""
    project, tally = assessment.project, assessment.sprint.tally
    found = [text for text in project.decision.limitations if text.strip()]
    if project.synthetic:
        found.append("This is a synthetic sample. No real system, person or customer is behind it.")
    if tally.unchecked_successes:
        unchecked = count(tally.unchecked_successes, "reported success", "reported successes")
        found.append(f"{unchecked} had no check from outside the run.")
    return [*found, *filter(None, [tally.bound_line(project.decision.independent_sample)])]


def decision(assessment: Assessment) -> Iterator[Block]:
    stated_decision, signed = assessment.project.decision, assessment.sign_off
    yield verdict(assessment)
    if signed and stated_decision.summary.strip():
        yield Paragraph(stated_decision.summary)
    if signed and signed.reason:
        yield Fields([("The signer's reason", signed.reason)])

    yield Heading("Basis")
    yield from _basis(assessment)
    if rulings := disclosures.ruling_lines(assessment):
        yield Heading("Rulings made after results came in")
        yield Bullets(rulings)
    yield Heading("Boundary")
    yield Paragraph(stated(stated_decision.boundary).text)
    yield Heading("Conditions")
    yield from _conditions(assessment)
    yield Heading("Requalification triggers")
    yield Paragraph("Any of these voids the qualification:")
    expiry = [f"The date passes {day(stated_decision.expires)}."] if stated_decision.expires else []
    yield bullets_or([*stated_decision.triggers, *expiry], "None stated.")
    yield Heading("Limitations")
    yield bullets_or(limitations(assessment), "None stated.")
    yield Heading("Agreed targets" if assessment.facts.history.frozen else "Targets")
    yield from _targets(assessment)
    if signed:
        yield Heading("Sign-off")
        who = joined(signed.name, signed.role)
        yield Fields([("Signed off by", who), ("When", moment(signed.at))])


def _basis(assessment: Assessment) -> Iterator[Block]:
    rows = [(severity_cell(f), Cell(f.title, detail=f.message)) for f in assessment.findings]
    results = [
        (t.label, Cell(t.value, t.tone), t.detail) for t in figures.deciding_tiles(assessment)
    ]
    yield Table(
        [Column("Result", 3), Column("Figure", 2), Column("Out of, or against", 4)], results
    )
    if lines := disclosures.disclosure_lines(assessment):
        yield Bullets(lines)
    if all(finding.severity is Severity.NOTE for finding in assessment.findings):
        yield Paragraph("The evidence gives no blocker, gap or condition.")
    if rows:
        yield Table([Column("Severity", 1.2), Column("Finding", 8)], rows)
    yield Paragraph(_RULE, small=True)


def _conditions(assessment: Assessment) -> Iterator[Block]:
    conditions = conditions_of(assessment)
    if not conditions:
        yield Paragraph("None.")
        return
    if assessment.sign_off and assessment.recommendation is Recommendation.NO_GO:
        yield Paragraph("Meeting these does not lift the no-go. They would bear on a later go.")
    rows = [
        (str(place), Cell(c.action, detail=c.title), stated(c.owner), dated(c.due))
        for place, c in enumerate(conditions, start=1)
    ]
    columns = [Column("No.", 0.6), Column("What must change or be accepted", 6.4)]
    yield Table([*columns, Column("Owner", 2.4), Column("By", 1.5)], rows)


def _targets(assessment: Assessment) -> Iterator[Block]:
    project = assessment.project
    targets = project.plan.targets
    for_trials: list[tuple[str, Cell | str]] = [
        ("Valid trials a case", f"At least {targets.trials_per_case}"),
        ("Distinct inputs", f"At least {targets.distinct_inputs}"),
        ("Verified rate", f"At least {percent(targets.verified_rate)}"),
        ("Over-halts", f"At most {percent(targets.over_halt_rate)}"),
        ("Silent incorrect successes", "None"),
        ("Model calls on healthy runs", "Agreed" if targets.model_calls_agreed else "None"),
    ]
    if not assessment.sprint.is_workflow and not assessment.sprint.cases:
        in_annexes = "Each added method's are in its annex"
        for_trials = [("Targets", in_annexes if assessment.annexes else stated(""))]
    yield Fields([*for_trials, ("Frozen", disclosures.frozen_cell(assessment))])
    amendments = assessment.sprint.amendments
    if amendments:
        yield Heading("Amendments")
        yield amendments_table(amendments)
    if project.decision.amendment_reason.strip():
        yield Fields([("Reason for the changes", project.decision.amendment_reason)])


def amendments_table(amendments: list[Amendment]) -> Table:
    rows = []
    for each in amendments:
        new = Cell(each.new, Tone.WARN, "Relaxed") if each.relaxed else Cell(each.new)
        rows.append((each.label, each.old, new, Cell(each.by, detail=moment(each.at))))
    columns = [Column("Term", 4), Column("Agreed", 2), Column("Now", 2), Column("By", 2.8)]
    return Table(columns, rows)
