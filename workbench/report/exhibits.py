"""The exhibits' captions, and the part of the report that prints them."""

from collections.abc import Iterator, Sequence

from workbench.base.formatting import count, joined, lower_first, sentence, shorten
from workbench.decision.assessment import Assessment
from workbench.decision.exhibits import Candidate
from workbench.document.blocks import Block, Cell, Column, Exhibit, Heading, Paragraph, Picture
from workbench.document.capping import capped_table
from workbench.model.attachments import Attachment, attachments_of, target_label
from workbench.report import words
from workbench.report.edition import Edition, name_exhibits
from workbench.rules.finding import Finding
from workbench.rules.sprint.sprint import Sprint
from workbench.rules.trials.trial import Outcome, Trial

TITLE = "Exhibits"
_MOST_LISTED = 25
_LONGEST_CAPTION = 600


def exhibit_of(
    number: int, chosen: Candidate, pictures: Sequence[Picture], assessment: Assessment
) -> Exhibit:
    """Caption an exhibit. All its text comes from `assessment`, which may be the scrubbed one."""
    if chosen.step is None:
        each = next(a for a in attachments_of(assessment.facts) if a.file.id == chosen.id)
        trial = assessment.sprint.trial_by_id.get(each.run)
        caption = each.caption or (what_happened(trial, assessment.sprint) if trial else "")
        source = f"Attached to {lower_first(belongs_to(each, assessment))}."
        if not caption:
            caption, source = source, ""
        refs = (f"file:{each.file.id}", each.target)
        return Exhibit(number, shorten(caption, _LONGEST_CAPTION), source, pictures, refs)
    trial = assessment.sprint.trial_by_id[chosen.run_id]
    step_id = trial.run.steps[chosen.step].step_id
    case = f"Case: {shorten(trial.case_id, 120)}." if trial.case_id else ""
    at = f"The screen at {shorten(words.step_name(step_id, assessment.sprint), 90)}."
    caption = what_happened(trial, assessment.sprint)
    return Exhibit(number, caption, joined(at, case, by=" "), pictures, (f"run:{trial.id}",))


def _run_name(trial: Trial) -> str:
    return f"Run {shorten(joined(trial.id, words.reference_of(trial), by=' for '), 120)}"


def what_happened(trial: Trial, sprint: Sprint) -> str:
    run = _run_name(trial)
    if trial.outcome is Outcome.SILENT_INCORRECT_SUCCESS:
        return f"{run} reported success, but its record was wrong or missing."
    if trial.claims_success:
        unexpected = " where it should have stopped" if trial.cannot_be_set_aside else ""
        return f"{run} reported success{unexpected}."
    ended = "failed" if trial.outcome is Outcome.FAILURE else "stopped"
    if trial.left_wrong_record:
        ended += " and left a wrong record"
    elif trial.is_over_halt:
        ended += " where it should have finished"
    return joined(f"{run} {ended}.", sentence(words.stop_text(trial, sprint)), by=" ")


def belongs_to(attachment: Attachment, assessment: Assessment) -> str:
    if trial := assessment.sprint.trial_by_id.get(attachment.run):
        return _run_name(trial)
    for finding in assessment.findings:
        if attachment.target == f"finding:{finding.code}":
            return f"The finding ‘{finding.title}’"
    return shorten(target_label(attachment.target), 120)


def see_for(finding: Finding, assessment: Assessment, edition: Edition) -> str:
    """Cite a finding's exhibits. Those of its runs show it only if it is about how they ended."""
    refs = [f"finding:{finding.code}", *finding.evidence]
    if edition.exhibits:
        trials = assessment.sprint.trial_by_id
        runs = (trials.get(ref.removeprefix("run:")) for ref in finding.evidence)
        if not all(trial.may_be_adverse for trial in runs if trial):
            refs = [ref for ref in refs if not ref.startswith("run:")]
    return edition.see(refs)


def exhibits(assessment: Assessment, edition: Edition) -> Iterator[Block]:
    """Give the exhibits and a list of the other attached files. Nothing where there is neither."""
    yield from (exhibit for exhibit in edition.exhibits if exhibit.pictures)
    if missing := [exhibit for exhibit in edition.exhibits if not exhibit.pictures]:
        are = "is" if len(missing) == 1 else "are"
        why = (
            "not printed: the picture could not be read"
            if edition.raw
            else "in the customer's edition only. A picture is shown here once it is approved"
        )
        yield Paragraph(f"{name_exhibits(missing)} {are} {why}.")
    shown = {ref for exhibit in edition.exhibits if exhibit.pictures for ref in exhibit.refs}
    every = attachments_of(assessment.facts)
    if attachments := [each for each in every if f"file:{each.file.id}" not in shown]:
        yield Heading("Attached, and not printed")
        yield _attached(attachments, assessment, raw=edition.raw)


def _attached(attachments: Sequence[Attachment], assessment: Assessment, *, raw: bool) -> Block:
    def row(each: Attachment) -> tuple[Cell, str, str]:
        kind = "Picture" if each.file.is_picture else "Document"
        file = Cell(shorten(each.file.name, 120) if raw else kind, detail=each.file.id)
        caption = shorten(each.caption, _LONGEST_CAPTION) or words.NONE
        return file, belongs_to(each, assessment), caption

    files = count(len(attachments), "file")
    note = f"The customer's edition holds the {files} as attached, under data/attachments/."
    columns = [Column("File", 3), Column("Belongs to", 3), Column("Caption", 4.5)]
    return capped_table(columns, list(map(row, attachments)), _MOST_LISTED, "facts.json", note)
