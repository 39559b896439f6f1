"""The write-up of each blocker and condition: drafted from the evidence, unless it was edited."""

from collections.abc import Iterator

from workbench.base.formatting import count, joined, sentence
from workbench.decision.assessment import Assessment
from workbench.decision.conditions import WRITTEN_CODES
from workbench.document.blocks import Block, Callout, Paragraph
from workbench.document.prose import Line, Prose, bullets, from_markdown, paragraphs
from workbench.model.project.decision import WriteUp
from workbench.report.customer import affected, costs
from workbench.report.customer.next_steps import steps_for
from workbench.report.customer.wording import gravest_first, wording_of
from workbench.report.edition import Edition
from workbench.report.words import SEVERITY_TONES, ruling_text
from workbench.rules.finding import Finding, Severity
from workbench.rules.trials.fault_matrix import FaultStatus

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


def draft(finding: Finding, assessment: Assessment, *, raw: bool = True) -> dict[str, list[Line]]:
    """Draft each part. One is empty where the evidence says nothing."""
    sprint, wording = assessment.sprint, wording_of(finding)
    found = affected.affected_by(finding, sprint)
    items = affected.Affected([], [], []) if finding.code in _OF_THE_SET_UP else found

    happened = finding.message
    if wording.happened and found.trials:
        runs = count(len(found.trials), "run")
        happened = wording.happened.format(runs=runs, message=finding.message)
    told = paragraphs(*map(affected.step_line, found.steps[:_MOST_ITEMS]))
    if not told or len(found.steps) > _MOST_ITEMS:
        told = paragraphs(happened) + bullets(
            *affected.situation_lines(items.trials, sprint, _MOST_REASONS)
        )

    stake = joined(
        costs.stake_line(items, sprint) if raw else "",
        costs.errors_line(items.wrong_records, sprint) or costs.stops_line(items, sprint),
        by=" ",
    )
    remedies = [sentence(step.text) for step in steps_for(finding, assessment)]
    if finding.code == "consultant-ground":
        told = _listed([text for text in assessment.project.decision.grounds if text.strip()])
    if finding.code in WRITTEN_CODES:
        told, remedies = [], []  # Their own words are printed with their owners.
    return {
        "happened": told,
        "affected": _listed(affected.item_lines(items, _MOST_ITEMS, raw=raw)),
        "stake": paragraphs(stake),
        "cause": _cause(finding, items, assessment),
        "remedy": paragraphs(*remedies),
        "retest": paragraphs(wording.retest),
    }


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
        waived = (row for row in assessment.sprint.faults if row.status is FaultStatus.WAIVED)
        given = [f"{r.fault.label}: {ruling_text(r.waiver)}" for r in waived if r.waiver]
    stops = affected.stop_lines(items.trials, _MOST_REASONS)
    lead = paragraphs("The workflow gave these reasons for stopping:") if len(stops) > 1 else []
    if len(stops) == 1:
        stops = [f"The workflow's own reason for stopping, in {stops[0]}"]
    return [*lead, *_listed(stops), *_listed(list(dict.fromkeys(given))[:_MOST_ITEMS])]


def blocks_of(finding: Finding, assessment: Assessment, *, raw: bool) -> Iterator[Block]:
    drafted = draft(finding, assessment, raw=raw)
    edited = assessment.project.decision.write_ups.get(finding.code, WriteUp())
    wording = wording_of(finding)
    title = f"{finding.severity.label}: {wording.says}"
    yield Callout(SEVERITY_TONES[finding.severity], title, wording.risk)
    for name, label in PARTS.items():
        if lines := from_markdown(getattr(edited, name)) or drafted[name]:
            yield Prose(lines, label)
    steps = steps_for(finding, assessment)
    if finding.code in WRITTEN_CODES:
        owned = [joined(sentence(s.text), sentence(s.who_and_when), by=" ") for s in steps]
        yield Prose(_listed(owned), "To do")
    elif who := steps[0].who_and_when:
        yield Prose(paragraphs(sentence(who)), "Who, by when")


def write_up_blocks(
    assessment: Assessment, edition: Edition, severity: Severity
) -> Iterator[Block]:
    edited = assessment.project.decision.write_ups
    for finding in written_up(assessment):
        if finding.severity is severity:
            yield from blocks_of(finding, assessment, raw=edition.raw)
            # No edit takes what the rules found out of the report.
            own = edited.get(finding.code, WriteUp())
            found = finding.message if own.happened.strip() or own.affected.strip() else ""
            exhibits = edition.see([*finding.evidence, f"finding:{finding.code}"])
            record = joined(f"On record as: {sentence(finding.title)}", found, exhibits, by=" ")
            yield Paragraph(record, small=True)
