"""Starting the window."""

import sys
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtWidgets import QApplication

from workbench.gui.mishaps import report_mishaps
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
    window = MainWindow()
    report_mishaps(window)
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
