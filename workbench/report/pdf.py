"""Rendering the report as PDF/A-3b in a child process, which alone loads WeasyPrint."""

import gc
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any, TypeVar

from workbench.base.cross_platform import ascii_temp
from workbench.base.errors import Refusal
from workbench.base.files import Closable
from workbench.base.process.memory import without_collecting
from workbench.base.progress import Progress
from workbench.base.staging import staging
from workbench.base.system_packages import expose_report_libraries
from workbench.document.charts import Chart
from workbench.document.report import Document
from workbench.jobs.child import JobFailed
from workbench.jobs.runner import Worker
from workbench.report.colours import Colours

T = TypeVar("T")
LAYING_OUT = "Laying out the report"
_SPELL_S = 0.1


@dataclass(frozen=True)
class PdfJob:
    report: Document
    attachments: dict[str, bytes]
    templates: str = ""
    """A folder whose templates replace the shipped ones of the same name."""


class Typesetter(Closable):
    """One child that lays out documents in turn, while the caller gets on with other work."""

    def __init__(self) -> None:
        # The layout never looks whether it is cancelled, so it is not waited for.
        self._worker = Worker(grace_s=0)
        self._waiting = ThreadPoolExecutor(1, "workbench layout")
        self._held = ExitStack()
        self._scratch: Path | None = None
        self._turns: list[Progress] = []
        self._released = threading.Event()

    def hold(self) -> None:
        """Start no work until `release`, while the caller needs the memory."""
        self._waiting.submit(self._released.wait)

    def release(self) -> None:
        self._released.set()

    def warm_up(self, *, charts: bool) -> None:
        """Start the child, and have it load its libraries. The first layout reports any failure."""
        self._submit(partial(_warm_up, charts), Progress())

    def start_afresh(self, *, charts: bool) -> None:
        """Change to a new child once this one is idle. It keeps the memory that a layout took."""
        self._waiting.submit(self._worker.close)
        self.warm_up(charts=charts)

    def draw_ahead(self, charts: Sequence[Chart], colours: Colours) -> None:
        """Have the child draw charts that the report is likely to hold, while it waits for it."""
        self._submit(partial(_draw, charts, colours), Progress())

    def render(self, job: PdfJob, progress: Progress) -> Future[bytes]:
        return self._submit(partial(_lay_out, job), progress)

    def close(self) -> None:
        for turn in self._turns:
            turn.cancel()
        self.release()
        self._waiting.shutdown()
        self._worker.close()
        self._held.close()

    def _submit(self, work: Callable[[Path], Any], progress: Progress) -> Future[Any]:
        self._turns.append(_Turn(progress))
        return self._waiting.submit(self._run, work, self._turns[-1])

    def _run(self, work: Callable[[Path], Any], turn: Progress) -> Any:
        try:
            if self._scratch is None:
                # On Windows, Fontconfig misreads any other letter in a path, even a relative one.
                fonts = ascii_temp() / "workbench-fonts"
                scratch = self._held.enter_context(staging(fonts))
                scratch.mkdir(mode=0o700)
                self._scratch = scratch
            return self._worker.run(partial(_in_child, work, self._scratch), turn)
        except (JobFailed, OSError) as failure:
            raise Refusal(
                f"The report could not be laid out. {failure}\n"
                "`workbench doctor` checks the libraries that this needs."
            ) from failure


class _Turn(Progress):
    """Is cancelled with the caller's progress, or by itself."""

    def __init__(self, outer: Progress) -> None:
        super().__init__()
        self._outer = outer

    @property
    def is_cancelled(self) -> bool:
        return super().is_cancelled or self._outer.is_cancelled


def warmed_up(*, charts: bool = True, held: bool = False) -> Typesetter:
    """Start a typesetter ahead of its first document, unless it is to be `held`."""
    typesetter = Typesetter()
    if held:
        typesetter.hold()
    else:
        typesetter.warm_up(charts=charts)
    return typesetter


def awaited(future: Future[T]) -> T:
    """Wait in short spells, since on Windows Ctrl-C does not end a wait."""
    while not future.done():
        wait([future], _SPELL_S)
    return future.result()


def render_pdf(job: PdfJob, progress: Progress) -> bytes:
    progress.report(LAYING_OUT)
    with Typesetter() as typesetter:
        return awaited(typesetter.render(job, progress))


def _in_child(work: Callable[[Path], Any], scratch: Path, progress: Progress) -> Any:
    expose_report_libraries()
    return work(scratch)


def _warm_up(charts: bool, scratch: Path) -> None:
    from workbench.report.html import compile_shipped_templates

    with without_collecting():
        import_module("workbench.report.layout")
        import_module("workbench.report.font_loading")
        if charts:
            import_module("workbench.report.charts")
        compile_shipped_templates()
        gc.freeze()  # The libraries stay for good, so no collection need walk them.


def _draw(charts: Sequence[Chart], colours: Colours, scratch: Path) -> None:
    from workbench.report.html import chart_svg

    for chart in charts:
        chart_svg(chart, colours)


def _lay_out(job: PdfJob, scratch: Path) -> bytes:
    from workbench.report.layout import lay_out

    return lay_out(job.report, job.attachments, job.templates, font_folder=scratch)
