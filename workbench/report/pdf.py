"""Rendering the report as PDF/A-3b in a child process, which alone loads WeasyPrint."""

import tempfile
from contextlib import chdir, closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from workbench.base.errors import Refusal
from workbench.base.progress import Progress
from workbench.base.staging import staging
from workbench.base.system_packages import expose_report_libraries
from workbench.document.report import Document
from workbench.jobs.child import JobFailed
from workbench.jobs.runner import Worker


@dataclass(frozen=True)
class PdfJob:
    report: Document
    attachments: dict[str, bytes]
    templates: str = ""
    """A folder whose templates replace the shipped ones of the same name."""


def render_pdf(job: PdfJob, progress: Progress) -> bytes:
    progress.report("Laying out the report")
    try:
        # The layout never looks whether it is cancelled, so it is not waited for.
        with (
            staging(Path(tempfile.gettempdir(), "workbench-fonts")) as scratch,
            closing(Worker(grace_s=0)) as worker,
        ):
            scratch.mkdir(mode=0o700)
            return worker.run(partial(_lay_out, job, scratch), progress)
    except (JobFailed, OSError) as failure:
        raise Refusal(
            f"The report could not be laid out. {failure}\n"
            "`workbench doctor` checks the libraries that this needs."
        ) from failure


def _lay_out(job: PdfJob, scratch: Path, progress: Progress) -> bytes:
    from workbench.report.layout import lay_out

    expose_report_libraries()
    templates = job.templates and str(Path(job.templates).absolute())
    # On Windows, Fontconfig misreads an accent in a path, and %TEMP% holds the user's name.
    # A relative path has none.
    with chdir(scratch):
        return lay_out(job.report, job.attachments, templates, font_folder=Path())
