"""Starting the window."""

import sys
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from workbench.gui.mishaps import report_mishaps
from workbench.gui.window import MainWindow


def run_window(path: Path | None = None, sample: str = "") -> int:
    app = QApplication(sys.argv[:1])
    app.setApplicationName("Qualification Workbench")
    app.setDesktopFileName("qualification-workbench")
    window = MainWindow()
    report_mishaps(window)
    window.show()
    if sample:
        QTimer.singleShot(0, window, lambda: window.open_sample(sample))
    elif path:
        QTimer.singleShot(0, window, lambda: window.open_path(path))
    return app.exec()
