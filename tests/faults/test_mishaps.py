"""Errors that nobody foresaw, raised where Qt and Python really catch them."""

import sys
import threading

import jinja2
import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QLineEdit, QWidget

from workbench.actions import session as session_module
from workbench.actions.session import Session
from workbench.base.process.error_log import log_error
from workbench.cli import main
from workbench.gui.crash_handler import install_crash_handler
from workbench.gui.tasks import run_task

PRIVATE = "Quillfeather"

pytestmark = pytest.mark.qt_no_exception_capture


def fail(*_):
    patient = PRIVATE
    try:
        raise FileNotFoundError(2, "No such file", f"/customers/{patient}")
    except OSError as error:
        raise KeyError(patient) from error


class BadlyPainted(QWidget):
    failures = 0

    def paintEvent(self, event):
        if self.failures < 3:
            self.failures += 1
            QTimer.singleShot(0, self, self.update)
            fail()


def paint(user):
    widget = BadlyPainted(user.window)
    widget.show()
    user.qtbot.waitUntil(lambda: widget.failures == 3)


def in_a_thread(_):
    thread = threading.Thread(target=fail)
    thread.start()
    thread.join()


PLACES = {
    "slot": lambda user: QTimer.singleShot(0, user.window, fail),
    "task": lambda user: run_task(user.window, "Working", fail, print),
    "thread": in_a_thread,
    "painting": paint,
}


@pytest.fixture
def typist(user, tmp_path, monkeypatch):
    """Still typing: the text has not been saved yet."""
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    monkeypatch.setattr(threading, "excepthook", threading.excepthook)
    install_crash_handler(user.window)
    user.window.open_session(Session.create(tmp_path / PRIVATE))
    user.step("Identification")
    user.settle()
    user.find("Customer", QLineEdit).insert("Half typed")
    return user


def saved_customer(tmp_path):
    with Session.open(tmp_path / PRIVATE, write=False) as session:
        return session.project.identification.customer


@pytest.mark.parametrize("place", PLACES)
def test_the_window_saves_tells_and_logs_only_code(place, typist, tmp_path, private_home):
    PLACES[place](typist)
    typist.wait_for(lambda: "Your work is saved" in typist.text())
    assert saved_customer(tmp_path) == "Half typed"
    log = (private_home / "errors.log").read_text()
    assert log.count("KeyError") == 1 and "after FileNotFoundError" in log and " in fail" in log
    assert PRIVATE not in log + typist.text() and "/" not in log
    typist.click("Close")
    assert typist.dialog is None


def test_an_edit_that_cannot_be_assessed_is_not_called_saved_and_the_project_opens(
    typist, tmp_path, monkeypatch
):
    with monkeypatch.context() as patch:
        patch.setattr(session_module, "assess", fail)
        typist.wait_for(lambda: typist.dialog)
        assert "What you typed last is not saved" in typist.text()
    assert saved_customer(tmp_path) == ""
    typist.click("Close")
    typist.press("Ctrl+W")
    assert saved_customer(tmp_path) == "Half typed"


def test_a_command_says_one_line_and_logs_only_code(session, monkeypatch, capsys, private_home):
    monkeypatch.setattr(session_module, "assess", fail)
    monkeypatch.setattr(main, "stop_as_on_ctrl_c", lambda: None)
    monkeypatch.setattr(main, "ignore_stop_signals", lambda: None)
    monkeypatch.setattr(sys, "argv", ["workbench", "status", str(session.folder.path), "--json"])
    with pytest.raises(SystemExit) as ended:
        main.main()
    out, err = capsys.readouterr()
    assert (ended.value.code, out, err.count("\n")) == (1, "", 1)
    log = private_home / "errors.log"
    assert str(log) in err and PRIVATE not in err + log.read_text()


def test_the_log_does_not_name_a_template(tmp_path, private_home):
    (tmp_path / f"{PRIVATE}.html").write_text("{{ 1 // 0 }}")
    templates = jinja2.Environment(loader=jinja2.FileSystemLoader(tmp_path))
    with pytest.raises(ZeroDivisionError) as raised:
        templates.get_template(f"{PRIVATE}.html").render()
    log_error(raised.value)
    assert PRIVATE not in (private_home / "errors.log").read_text()


def test_a_log_that_cannot_be_written_is_not_promised(private_home):
    (private_home / "errors.log").mkdir()
    assert log_error(KeyError()).startswith("No log could be written")
