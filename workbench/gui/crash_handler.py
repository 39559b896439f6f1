"""An error that nobody foresaw: save the work, log where it happened, and say so."""

import signal
import socket
import sys
import threading
from typing import cast

from PySide6.QtCore import QObject, QSocketNotifier, QTimer, Signal
from PySide6.QtWidgets import QApplication

from workbench.base.errors import Refusal
from workbench.base.process.error_log import describe_code, log_error, report_unexpected
from workbench.gui.dialogs.form import tell, tell_refusal
from workbench.gui.widgets.basic import unsaved_in
from workbench.gui.window import MainWindow
from workbench.jobs.lifetime import STOP_SIGNALS

_TITLE = "Something unexpected went wrong"
_SAVED = "Your work is saved."
_NOT_SAVED = "What you typed last is not saved: copy it before you close the project."
_WHAT_NEXT = (
    "What you were doing may not have finished. If it happens again, close the project and open "
    "it again."
)


class _Reporter(QObject):
    """Lives on the GUI thread, where `raised` brings an error from any other."""

    raised = Signal(object)

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window = window
        self._told: set[str] = set()
        self._is_saving = False
        self._saving_failed = False
        self.raised.connect(self._report)

    def _report(self, error: BaseException) -> None:
        if isinstance(error, Refusal):
            tell_refusal(self._window, error)
            return
        if self._is_saving:
            self._saving_failed = True
            log_error(error)
            return
        saved, fault = _SAVED if self._save() else _NOT_SAVED, describe_code(error)
        if fault not in self._told:
            self._told.add(fault)
            tell(self._window, _TITLE, f"{saved} {_WHAT_NEXT}\n\n{report_unexpected(error)}")
        elif self._window.workspace:  # An error in painting would come back with every dialog.
            self._window.workspace.status.setText(f"The same error happened again. {saved}")

    def _save(self) -> bool:
        """An error in saving does not reach us as an exception: Qt hands it to the hook."""
        self._is_saving, self._saving_failed = True, False
        try:
            all_saved = self._window.context is None or self._window.context.flush()
            return all_saved and not (self._saving_failed or unsaved_in(self._window))
        finally:
            self._is_saving = False


def install_crash_handler(window: MainWindow) -> None:
    reporter = _Reporter(window)

    def report(error: BaseException) -> None:
        try:
            reporter.raised.emit(error)
        except RuntimeError:  # The window is gone already.
            log_error(error)

    sys.excepthook = lambda _kind, error, _trace: report(error)
    threading.excepthook = lambda raised: report(raised.exc_value or raised.exc_type())


def close_when_stopped(window: MainWindow) -> None:
    """Ctrl-C, `kill` and logging out save what is being typed, and close the project."""

    def close() -> None:
        window.show_context(None)
        window.close()
        QApplication.exit()

    # Windows sends no signal. It asks each program to save, and may then end it at any moment.
    application = cast(QApplication, QApplication.instance())
    application.commitDataRequest.connect(lambda _: window.context and window.context.flush())
    # Python handles a signal only when it next runs, so Qt is woken to let it.
    waking, woken = socket.socketpair()
    waking.setblocking(False)
    signal.set_wakeup_fd(waking.detach())
    notifier = QSocketNotifier(woken.fileno(), QSocketNotifier.Type.Read, window)
    notifier.activated.connect(lambda: woken.recv(1))
    for number in STOP_SIGNALS:
        if signal.getsignal(number) is not signal.SIG_IGN:
            signal.signal(number, lambda *_: QTimer.singleShot(0, window, close))
