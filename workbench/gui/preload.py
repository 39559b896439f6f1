"""Loading the rules and their libraries behind the start page, which needs none of them."""

from collections.abc import Callable
from importlib import import_module

from PySide6.QtWidgets import QWidget

from workbench.base.progress import Progress
from workbench.gui.tasks import Task, run_task

# None of these imports Qt, whose classes are best made on the GUI thread.
_MODULES = (
    "actions.session",
    "actions.importing.import_plan",
    "actions.rounds.new_round",
    "actions.rounds.compare",
    "actions.exporting.export",
    "actions.review.pack_review",
    "actions.exporting.retention",
    "actions.rulings",
    "actions.sign_off",
    "actions.exporting.working_files",
    "actions.review.screenshot_review",
    "actions.running.campaign",
    "actions.running.collect",
    "actions.running.work",
    "actions.exporting.close_out",
    "report.figures",
)


def _load(progress: Progress) -> None:
    for name in progress.track("Loading", _MODULES):
        import_module(f"workbench.{name}")


class Preload:
    def __init__(self, window: QWidget) -> None:
        self._window = window
        self._task: Task | None = None

    def start(self) -> None:
        self._task = Task(_load, only_reads=True)
        self._task.ended.connect(self._forget)
        self._task.start()

    def _forget(self) -> None:
        self._task = None

    def then(self, act: Callable[[], object]) -> None:
        """Act once it has ended. An import on the GUI thread would wait for it, frozen."""
        if task := self._task:

            def wait(progress: Progress) -> None:
                task.wait()
                progress.check()

            run_task(self._window, "Starting", wait, lambda _: act())
        else:
            act()
