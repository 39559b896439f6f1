"""Rendering the report as PDF/A-3b in a child process, which keeps the window responsive."""

import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass

from workbench.base.errors import Refusal
from workbench.base.lifetime import child_environment
from workbench.base.progress import Progress
from workbench.document.report import Report

CHILD_FLAG = "--render-report"
REFUSED = 2
_POLL_SECONDS = 0.1


@dataclass(frozen=True)
class Job:
    report: Report
    attachments: dict[str, bytes]
    templates: str = ""
    """A folder whose templates replace the shipped ones of the same name."""


def render_pdf(job: Job, progress: Progress) -> bytes:
    progress.report("Laying out the report")
    # -P keeps the current folder, which may be anyone's, off the child's import path.
    python = [] if getattr(sys, "frozen", False) else ["-P", "-m", "workbench"]
    with (
        subprocess.Popen(
            [sys.executable, *python, CHILD_FLAG],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env=child_environment(),
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        ) as child,
        ThreadPoolExecutor(1) as talker,
    ):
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
