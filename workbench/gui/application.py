"""Starting the window."""

import locale
import sys
from pathlib import Path

from PySide6.QtWidgets import QApplication

from workbench.gui.collector import keep_pauses_short
from workbench.gui.crash_handler import close_when_stopped, install_crash_handler
from workbench.gui.menus import Menus
from workbench.gui.tasks import stop_all_tasks
from workbench.gui.window import MainWindow


def run_window(path: Path | None = None, sample: str = "") -> int:
    app = QApplication(sys.argv[:1])
    app.setApplicationName("Qualification Workbench")
    app.setDesktopFileName("qualification-workbench")
    # Qt has just taken the desktop's locale, which would put its month names into the report.
    locale.setlocale(locale.LC_TIME, "C")
    window = MainWindow()
    keep_pauses_short(window)
    Menus(window)
    install_crash_handler(window)
    close_when_stopped(window)
    window.show_on_screen()
    window.work_ahead()
    if sample:
        window.open_sample(sample)
    elif path:
        window.open_path(path)
    status = app.exec()
    stop_all_tasks(wait_for_readers=True)
    return status
