"""Section 2: the recommendation, its basis and its limits."""

from collections.abc import Iterator

from workbench.base.formatting import count, day, listing, moment, percent, sentence
from workbench.decision.assessment import Assessment
from workbench.document.blocks import (
    Block,
    Bullets,
    Cell,
    Column,
    Fields,
    Heading,
    Paragraph,
    Table,
)
from workbench.document.prose import Prose, from_markdown
from workbench.document.tone import Tone
from workbench.model.project.decision import Recommendation
from workbench.report import disclosures, figures
from workbench.report.customer.verdict import limitations, verdict
from workbench.report.customer.wording import wording_of
from workbench.report.customer.write_ups import write_up_blocks
from workbench.report.edition import Edition
from workbench.report.sections.common import bullets_or, stated
from workbench.report.words import severity_cell
from workbench.rules.amendments import Amendment
from workbench.rules.finding import Finding, Severity

_RULE = (
    "Any blocker gives no-go. Otherwise any gap leaves the sprint incomplete, and any condition "
    "gives go with conditions. Notes change nothing. A signer may be stricter than this, never "
    "more lenient. These rules are the workbench's own reading of the Qualification Sprint's "
    "report outline and acceptance matrix."
)


def decision(assessment: Assessment, edition: Edition) -> Iterator[Block]:
    stated_decision, signed = assessment.project.decision, assessment.sign_off
    yield verdict(assessment, edition.created)
    if signed and stated_decision.summary.strip():
        yield Paragraph(stated_decision.summary)
    if signed and signed.reason:
        yield Fields([("The signer's reason", signed.reason)])
    if process := from_markdown(stated_decision.process):
        yield Heading("The process")
        yield Prose(process)

    yield Heading("Basis")
    yield from _basis(assessment, edition)
    yield Heading("Conditions")
    yield from _conditions(assessment, edition)
    if rulings := disclosures.ruling_lines(assessment):
        yield Heading("Rulings made after results came in")
        yield Bullets(rulings)
        yield Paragraph(disclosures.as_found_line(assessment))
    yield Heading("Boundary")
    yield Paragraph(stated(stated_decision.boundary).text)
    yield Heading("Requalification triggers")
    yield Paragraph("Any of these voids the qualification:")
    expiry = [f"The date passes {day(stated_decision.expires)}."] if stated_decision.expires else []
    yield bullets_or([*stated_decision.triggers, *expiry], "None stated.")
    yield Heading("Limitations")
    bound = assessment.sprint.tally.bound_line(stated_decision.independent_sample)
    yield bullets_or([*limitations(assessment), bound], "None stated.")
    yield Heading("Agreed targets" if assessment.facts.history.frozen else "Targets")
    yield from _targets(assessment)


def _basis(assessment: Assessment, edition: Edition) -> Iterator[Block]:
    tiles = figures.deciding_tiles(assessment)
    yield Paragraph(" ".join(f"{tile.label}: {tile.value.lower()}." for tile in tiles))
    if risk := assessment.project.decision.main_risk.strip():
        yield Paragraph(f"The main risk: {risk}")
    if all(finding.severity is Severity.NOTE for finding in assessment.findings):
        yield Paragraph("The evidence gives no blocker, gap or condition.")
    yield from write_up_blocks(assessment, edition, Severity.BLOCKER)
    rows = [
        (severity_cell(finding), Cell(wording_of(finding).says, detail=_found(finding)))
        for finding in assessment.findings
        if finding.severity in (Severity.GAP, Severity.NOTE)
    ]
    if rows:
        yield Table([Column("Severity", 0.9), Column("Finding", 8)], rows)
    yield Paragraph(_RULE, small=True)


def _found(finding: Finding) -> str:
    return f"{finding.title}. {finding.message}"


def _conditions(assessment: Assessment, edition: Edition) -> Iterator[Block]:
    if not assessment.of_severity(Severity.CONDITION):
        yield Paragraph("None.")
        return
    if assessment.sign_off and assessment.recommendation is Recommendation.NO_GO:
        yield Paragraph("Meeting these does not lift the no-go. They would bear on a later go.")
    yield from write_up_blocks(assessment, edition, Severity.CONDITION)


def _targets(assessment: Assessment) -> Iterator[Block]:
    project = assessment.project
    targets = project.plan.targets
    terms = (
        f"at least {percent(targets.verified_rate)} verified",
        f"at most {percent(targets.over_halt_rate)} over-halts",
        "no silent incorrect success",
        f"{'agreed' if targets.model_calls_agreed else 'no'} model calls on healthy runs",
    )
    least = f"{count(targets.trials_per_case, 'valid trial')} a case"
    for_trials: list[tuple[str, Cell | str]] = [
        ("Results", sentence(listing(terms))),
        ("Trials", f"At least {least}, and {count(targets.distinct_inputs, 'distinct input')}."),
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
