"""Rendering the report as PDF/A-3b in a child process, which keeps the window responsive."""

import pickle
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass

from workbench.base.errors import Refusal
from workbench.base.progress import Progress
from workbench.document.report import Report
from workbench.jobs.children import RENDER_REPORT, start_child

REFUSED = 2
_POLL_SECONDS = 0.1


@dataclass(frozen=True)
class PdfJob:
    report: Report
    attachments: dict[str, bytes]
    templates: str = ""
    """A folder whose templates replace the shipped ones of the same name."""


def render_pdf(job: PdfJob, progress: Progress) -> bytes:
    progress.report("Laying out the report")
    with start_child(RENDER_REPORT, hear_errors=True) as child, ThreadPoolExecutor(1) as talker:
        reply = talker.submit(child.communicate, pickle.dumps(job))
        try:
            while not wait([reply], _POLL_SECONDS).done:
                progress.check()
        except BaseException:
            child.kill()
            raise
        pdf, complaints = reply.result()
    if child.returncode == 0:
        return pdf
    if child.returncode == REFUSED:
        raise Refusal(pdf.decode(errors="replace"))
    cause = complaints.decode(errors="replace").strip().rpartition("\n")[2]
    raise Refusal(
        f"The report could not be laid out ({cause or f'exit status {child.returncode}'}). "
        "`workbench doctor` checks the libraries that this needs."
    )
