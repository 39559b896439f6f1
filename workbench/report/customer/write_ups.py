"""The write-up of each blocker and condition: drafted from the evidence, unless it was edited."""

from collections.abc import Iterator, Mapping

from workbench.base.formatting import count, joined, percent, sentence
from workbench.decision.assessment import Assessment
from workbench.decision.conditions import WRITTEN_CODES
from workbench.document.blocks import Block, Callout, Paragraph
from workbench.document.prose import Line, Prose, bullets, from_markdown, paragraphs
from workbench.model.project.decision import WriteUp
from workbench.report.customer import affected, costs
from workbench.report.customer.next_steps import steps_for
from workbench.report.customer.wording import gravest_first, with_names, wording_of
from workbench.report.edition import Edition
from workbench.report.exhibits import see_for
from workbench.report.words import SEVERITY_TONES, ruling_text
from workbench.rules.finding import Finding, Severity
from workbench.rules.sprint.sprint import Sprint
from workbench.rules.trials.fault_matrix import FaultRow, FaultStatus

PARTS = {
    "happened": "What happened",
    "affected": "Items affected",
    "stake": "Money at stake",
    "cause": "Cause",
    "remedy": "Remedy",
    "retest": "How to retest",
}
"""The label of each field of a `WriteUp`."""
_MOST_ITEMS, _MOST_REASONS = 8, 4
_OF_THE_SET_UP = (
    "checked-by-sample",
    "earlier-evidence-reused",
    "engine-does-not-verify",
    "model-calls",
    "profile-not-for-production",
    "runs-may-predate-bundle",
)
"""These name runs, but how each of those ended is beside their point."""


def written_up(assessment: Assessment) -> list[Finding]:
    deciding = (Severity.BLOCKER, Severity.CONDITION)
    return gravest_first(each for each in assessment.findings if each.severity in deciding)


def draft(
    finding: Finding,
    assessment: Assessment,
    *,
    raw: bool = True,
    names: Mapping[str, str] | None = None,
) -> dict[str, list[Line]]:
    """Draft each part. One is empty where the evidence says nothing."""
    sprint = assessment.sprint
    found = affected.affected_by(finding, sprint)
    items = affected.Affected([], [], []) if finding.code in _OF_THE_SET_UP else found
    # Conditions that a person wrote are printed as they are, with their owners.
    remedies = [] if finding.code in WRITTEN_CODES else steps_for(finding, assessment)
    return {
        "happened": _happened(finding, found, assessment),
        "affected": _listed(affected.item_lines(items, _MOST_ITEMS, names or {}, raw=raw)),
        "stake": paragraphs(_stake(finding, items, sprint, raw=raw)),
        "cause": _cause(finding, items, assessment),
        "remedy": paragraphs(*(step.text for step in remedies)),
        "retest": paragraphs(wording_of(finding).retest),
    }


def _happened(finding: Finding, found: affected.Affected, assessment: Assessment) -> list[Line]:
    sprint, project = assessment.sprint, assessment.project
    if finding.code in WRITTEN_CODES:
        return []
    if finding.code == "consultant-ground":
        return _listed([text for text in project.decision.grounds if text.strip()])
    if finding.code == "fault-class-waived" and (waived := _waived(assessment)):
        faults = (joined(row.fault.label, row.fault.description, by=": ") for row in waived)
        return [*paragraphs("These faults were not staged:"), *bullets(*map(sentence, faults))]
    if 0 < len(found.steps) <= _MOST_ITEMS:
        return _listed([affected.step_line(step, sprint) for step in found.steps])
    if account := wording_of(finding).account:
        return paragraphs(with_names(account, finding))
    lead, targets = finding.message, project.plan.targets
    # A result that was signed under earlier rules keeps its own figures.
    if found.trials and not assessment.rule_changes:
        told = wording_of(finding).happened.format(
            runs=count(len(found.trials), "run"),
            ordinary=f"{len(sprint.tally.should_verify):,}",
            target=percent(targets.verified_rate),
            limit=percent(targets.over_halt_rate),
        )
        lead = told or lead
    trials = [] if finding.code in _OF_THE_SET_UP else found.trials
    return [*paragraphs(lead), *bullets(*affected.situation_lines(trials, sprint, _MOST_REASONS))]


def _stake(finding: Finding, items: affected.Affected, sprint: Sprint, *, raw: bool) -> str:
    """Price a wrong record under one finding only, so that a reader who adds up is not misled."""
    is_explained = finding.code == "difference-explained"
    if not (finding.code in affected.ABOUT_WRONG_RECORDS or is_explained):
        return costs.stops_line(items, sprint)
    in_records = costs.stake_line(items, sprint) if raw else ""
    errors = 0 if is_explained else items.wrong_records
    return joined(in_records, costs.errors_line(errors, sprint), by=" ")


def _waived(assessment: Assessment) -> list[FaultRow]:
    return [row for row in assessment.sprint.faults if row.status is FaultStatus.WAIVED]


def _listed(texts: list[str]) -> list[Line]:
    return bullets(*texts) if len(texts) > 1 else paragraphs(*texts)


def _cause(finding: Finding, items: affected.Affected, assessment: Assessment) -> list[Line]:
    """Give the reasons that the tool or a person recorded. No cause is ever guessed."""
    explained = assessment.project.explanations
    rulings = [
        *(trial.statement.exclusion for trial in items.trials),
        *(explained.get(each.reference) for each in items.differences),
    ]
    given = [ruling_text(ruling) for ruling in rulings if ruling]
    if finding.code == "fault-class-waived":
        waived = _waived(assessment)
        given = [f"{r.fault.label}: {ruling_text(r.waiver)}" for r in waived if r.waiver]
    stops = affected.stop_lines(items.trials, assessment.sprint, _MOST_REASONS)
    if len(stops) > 1:
        reported = [*paragraphs("The workflow reported:"), *bullets(*stops)]
    else:
        reported = paragraphs(*(f"The workflow reported: {stop}" for stop in stops))
    return [*reported, *_listed(list(dict.fromkeys(given))[:_MOST_ITEMS])]


def blocks_of(
    finding: Finding, assessment: Assessment, *, raw: bool, names: Mapping[str, str] | None = None
) -> Iterator[Block]:
    drafted = draft(finding, assessment, raw=raw, names=names)
    edited = assessment.project.decision.write_ups.get(finding.code, WriteUp())
    wording = wording_of(finding)
    title = f"{finding.severity.label}: {wording.says}"
    yield Callout(SEVERITY_TONES[finding.severity], title, wording.risk)
    for name, label in PARTS.items():
        if lines := from_markdown(getattr(edited, name)) or drafted[name]:
            yield Prose(lines, label)
    steps = steps_for(finding, assessment)
    if finding.code in WRITTEN_CODES:
        owned = [f"{s.text} ({s.who_and_when})" if s.who_and_when else s.text for s in steps]
        yield Prose(_listed(owned), "To do")
    elif who := steps[0].who_and_when:
        yield Prose(paragraphs(who), "Who, by when")


def write_up_blocks(
    assessment: Assessment, edition: Edition, severity: Severity
) -> Iterator[Block]:
    edited = assessment.project.decision.write_ups
    for finding in written_up(assessment):
        if finding.severity is severity:
            yield from blocks_of(finding, assessment, raw=edition.raw, names=edition.items)
            # No edit takes what the rules found out of the report.
            own = edited.get(finding.code, WriteUp())
            is_retold = own.happened.strip() or own.affected.strip() or wording_of(finding).account
            found = finding.message if is_retold else ""
            exhibits = see_for(finding, assessment, edition)
            record = joined(f"On record as: {sentence(finding.title)}", found, exhibits, by=" ")
            yield Paragraph(record, small=True)
