"""Starting the window."""

import locale
import sys
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtWidgets import QApplication

from workbench.gui.crash_handler import close_when_stopped, report_mishaps
from workbench.gui.menus import Menus
from workbench.gui.tasks import stop_all_tasks
from workbench.gui.window import MainWindow


class _OncePainted(QObject):
    def __init__(self, window: MainWindow, act: Callable[[], None]) -> None:
        super().__init__(window)
        self._act = act
        window.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Paint:
            watched.removeEventFilter(self)
            QTimer.singleShot(0, self, self._act)
        return False


def run_window(path: Path | None = None, sample: str = "") -> int:
    app = QApplication(sys.argv[:1])
    app.setApplicationName("Qualification Workbench")
    app.setDesktopFileName("qualification-workbench")
    # Qt has just taken the desktop's locale, which would put its month names into the report.
    locale.setlocale(locale.LC_TIME, "C")
    window = MainWindow()
    Menus(window)
    report_mishaps(window)
    close_when_stopped(window)
    window.show()

    def begin() -> None:
        window.preload.start()
        if sample:
            window.open_sample(sample)
        elif path:
            window.open_path(path)

    _OncePainted(window, begin)
    status = app.exec()
    stop_all_tasks(wait_for_readers=True)
    return status
