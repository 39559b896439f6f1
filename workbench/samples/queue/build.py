"""Making the sample of a queue robot: plan, import, reconcile, sign off."""

from datetime import date
from pathlib import Path

from workbench.actions.importing.import_plan import LooseRuns, import_paths
from workbench.actions.reconciling.reconcile import describe_files, preview, record
from workbench.actions.session import Session
from workbench.base.progress import Progress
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
    progress.report("Signing off")
    conclude(session, story)
