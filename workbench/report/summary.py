"""The summary's second page: what was tested, what went wrong, the money, and the limits."""

from collections.abc import Iterator
from dataclasses import fields, replace

from workbench.base.formatting import count, day, joined, listing, lower_first, moment
from workbench.decision.assessment import Assessment
from workbench.document.blocks import Block, Cell, Fields, Paragraph, Section, Table, Tiles
from workbench.document.capping import gravity
from workbench.document.report import Report
from workbench.document.summary import Summary
from workbench.model.project.decision import Recommendation
from workbench.report import figures, reconciliation_words, words
from workbench.report.customer.affected import step_line
from workbench.report.customer.glossary import glossary
from workbench.report.edition import Edition
from workbench.report.sections import methods, operations
from workbench.report.sections.common import stated
from workbench.report.sections.reconciliation import differences_table
from workbench.report.sections.trial_groups import adverse_table
from workbench.rules.sprint import deployment
from workbench.rules.sprint.sprint import Sprint
from workbench.rules.trials.fault_matrix import FaultStatus

_MOST_NAMED = 20
Rows = Iterator[tuple[str, Cell | str]]


def build_summary(report: Report, assessment: Assessment, edition: Edition) -> Summary:
    """Summarise a report. `with_report_hash` completes it, once that is signed."""
    sprint = assessment.sprint
    page_two: dict[str, list[Block]] = {
        "What was tested": [Fields(list(_tested(sprint)))],
        "What went wrong": list(_went_wrong(sprint, edition)),
        methods.TITLE: [methods.overview(assessment)] if assessment.annexes else [],
        "What it would save": [Tiles(figures.economics_tiles(sprint))] if sprint.economics else [],
        "How it would be run": [Fields(list(_running(assessment)))],
        "The full report": [_full_report(edition)],
    }
    # The last part has no term that needs explaining.
    terms = glossary(list(page_two.values())[:-1])
    own = {field.name: getattr(report, field.name) for field in fields(report)}
    return replace(
        Summary(**own),
        title=f"Summary of the {lower_first(report.title)}",
        sections=[Section("", title, blocks) for title, blocks in page_two.items() if blocks],
        terms=Section("", "Terms", [terms]) if terms.lines else None,
        can_be_countersigned=False,
    )


def _tested(sprint: Sprint) -> Rows:
    yield "Where", stated(sprint.identified["environment"])
    cases = [case for case in sprint.cases if not case.fault]
    if trials := [trial for case in cases for trial in case.trials]:
        size = f"{count(len(trials), 'trial')} in {count(len(cases), 'case')}"
        harmless = sum(trial.in_fault_case for trial in sprint.tally.should_verify)
        also = f"Page one's rate adds {count(harmless, 'trial')} with a harmless fault."
        observed = f"{size}: {words.observed_cell(trials).text}"
        yield "Ordinary work", Cell(observed, detail=also if harmless else "")
    elif sprint.methods.cases:
        yield "Test cases", f"{sprint.methods.cases:,}"
    for result in sprint.run_results.reconciled.standing:
        yield "Against the system of record", reconciliation_words.summary(result)
    by_status: dict[str, list[str]] = {}
    for row in sorted(sprint.faults, key=lambda row: gravity(words.fault_status_cell(row).tone)):
        if row.status not in (FaultStatus.OFFERED, FaultStatus.OTHER_DRIFT):
            by_status.setdefault(row.status.label, []).append(row.fault.label.lower())
    if by_status:
        lines = (f"{status}: {listing(own, 12)}." for status, own in by_status.items())
        yield "Faults caused on purpose", "\n".join(lines)
    if lacking := [step_line(step, sprint) for step in sprint.steps if step.gaps]:
        yield "Steps that lack a safeguard", "\n".join(lacking)
    in_bundle = sprint.binding.chosen.bundle.exclusions if sprint.binding.chosen else ()
    if excluded := joined(*in_bundle, *sprint.facts.project.workflow.exclusions, by=" "):
        yield "Outside the scope", excluded


def _went_wrong(sprint: Sprint, edition: Edition) -> Iterator[Table]:
    """The wrong records with their values, and then the adverse trials that those do not show."""
    shown: set[str] = set()
    for result in sprint.run_results.reconciled.standing:
        if result.differences:
            shown.update(run for difference in result.differences for run in difference.runs)
            yield differences_table(result, sprint.facts.project.explanations)
    others = (trial for trial in sprint.tally.counted if trial.id not in shown)
    if table := adverse_table(others, sprint, edition, _MOST_NAMED):
        yield table


def _running(assessment: Assessment) -> Rows:
    sprint, project = assessment.sprint, assessment.project
    yield "Where it runs", stated(sprint.lane.lane.label if sprint.lane.lane else "")
    yield "When it stops", stated(project.deployment.halt_routing)
    yield deployment.LABELS["report_review"], stated(project.deployment.report_review)
    yield "How often a person steps in", operations.intervention_text(sprint)
    expires = project.decision.expires
    expiry = f"The date passes {day(expires)}." if expires else ""
    if assessment.recommendation is not Recommendation.NO_GO:
        yield "What voids the decision", stated(joined(*project.decision.triggers, expiry, by=" "))


def _full_report(edition: Edition) -> Paragraph:
    return Paragraph(
        f"These two pages summarise the report written on {moment(edition.created)}, and no other. "
        "Section, annex and exhibit numbers refer to it. It has every finding, and it is the "
        "document to countersign.",
        small=True,
    )


def with_report_hash(summary: Summary, report_sha256: str) -> Summary:
    *others, last = summary.sections
    named = Fields([("SHA-256 of report.pdf", Cell(report_sha256, mono=True))])
    return replace(summary, sections=[*others, replace(last, blocks=[*last.blocks, named])])
