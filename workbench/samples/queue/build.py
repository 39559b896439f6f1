"""Making the sample of a queue robot: plan, import, reconcile, sign off."""

from datetime import date
from pathlib import Path

from workbench.actions.importing.import_plan import LooseRuns, attach_paths, import_paths
from workbench.actions.reconciling.reconcile import describe_files, preview, record
from workbench.actions.review.screenshot_review import set_boxes
from workbench.actions.session import Session
from workbench.base.formatting import listing
from workbench.base.progress import Progress
from workbench.rules.trials.trial import Outcome
from workbench.samples.queue.ledger_screen import ledger_search, names_in
from workbench.samples.queue.package import write_package
from workbench.samples.queue.simulation import Day
from workbench.samples.statements import agree_plan, conclude
from workbench.samples.story import QueueStory
from workbench.samples.tables import write_table


def build_queue(
    session: Session, story: QueueStory, scratch: Path, today: date, progress: Progress
) -> None:
    progress.report("Making trials")
    day = Day(story.robot, today)
    import_paths(session, [write_package(story.robot, scratch)], progress)
    agree_plan(session, story)
    for batch, rows in day.exports:
        export = write_table(scratch / f"queue-{batch.case}-synthetic.csv", rows)
        import_paths(session, [export], progress, loose=LooseRuns(batch.case, batch.fault))

    work_list = write_table(scratch / "work-list-synthetic.csv", day.work_list)
    ledger = write_table(scratch / "ledger-synthetic.csv", day.ledger)
    rules = describe_files(session, ledger, work_list, progress=progress).proposed
    record(session, preview(session, rules, ledger, work_list, progress))
    _attach_ledger_screens(session, day, scratch, progress)
    progress.report("Signing off")
    conclude(session, story)


def _attach_ledger_screens(session: Session, day: Day, scratch: Path, progress: Progress) -> None:
    """Attach to each false success what a search of the ledger shows for its invoice."""
    asked = {row["Invoice"]: row["Amount"] for row in day.work_list}
    for trial in session.assessment.sprint.trials:
        if trial.outcome is Outcome.SILENT_INCORRECT_SUCCESS:
            reference = trial.run.reference
            postings = [row for row in day.ledger if row["Reference"] == reference]
            picture = scratch / f"ledger-{trial.id}-synthetic.png"
            picture.write_bytes(ledger_search(reference, postings))
            held = listing(str(row["Gross amount"]) for row in postings) or "nothing"
            caption = f"The work list asks for {asked[reference]}, once. The ledger holds {held}."
            (kept,) = attach_paths(session, [picture], f"run:{trial.id}", caption, progress)
            set_boxes(session, kept.sha256, names_in(postings))
