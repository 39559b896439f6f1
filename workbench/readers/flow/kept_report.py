"""A run's report that is kept as a mere file or left out, and so is not counted."""

from workbench.model.evidence.batch import FileRole, Recognised, UnreadEvidence
from workbench.model.evidence.vocabulary import CLAIMS_SUCCESS
from workbench.readers.flow import raw
from workbench.readers.flow.report import to_run
from workbench.readers.source import Source
from workbench.storage.file_tree import UnreadableFile


def unread_report(source: Source, path: str, role: FileRole | None) -> list[UnreadEvidence]:
    """Make the record of a report of the engine that shows no success. Other files have none."""
    if not path.lower().endswith(".json"):
        return []
    try:
        report = raw.read_as(raw.Report, source.json(path), path)
        run = to_run(report, path, source.tree.sha256(path), lambda _image: "")
    except UnreadableFile:
        return []
    if run.reported in CLAIMS_SUCCESS:
        return []
    unread = UnreadEvidence(
        what=Recognised.RUNS,
        path=source.shown(path),
        sha256=run.report_sha256,
        runs=1,
        unsuccessful=1,
        kept_as=role,
    )
    return [unread]
