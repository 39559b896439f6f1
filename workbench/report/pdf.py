"""Rendering the report as PDF/A-3b in a child process, which alone loads WeasyPrint."""

import gc
from contextlib import closing
from dataclasses import dataclass
from functools import partial

from workbench.base.errors import Refusal
from workbench.base.progress import Progress
from workbench.base.system_packages import expose_homebrew_libraries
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
        with closing(Worker(grace_s=0)) as worker:
            return worker.run(partial(_lay_out, job), progress)
    except (JobFailed, OSError) as failure:
        raise Refusal(
            f"The report could not be laid out. {failure}\n"
            "`workbench doctor` checks the libraries that this needs."
        ) from failure


def _lay_out(job: PdfJob, progress: Progress) -> bytes:
    from workbench.report.layout import lay_out

    expose_homebrew_libraries()
    pdf = lay_out(job.report, job.attachments, job.templates)
    gc.collect()  # WeasyPrint deletes its temporary fonts only when they are collected.
    return pdf
