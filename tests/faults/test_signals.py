"""The program as a user starts it, ended from outside."""

import ctypes
import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import psutil
import pytest

from workbench.actions.session import Session
from workbench.base.paths import shipped

# Windows has only the kill, which Python calls SIGTERM there.
ENDINGS = (
    [(signal.SIGTERM, 1)] if os.name == "nt" else [(signal.SIGKILL, -9), (signal.SIGTERM, 130)]
)
ENDLESS = "{% for a in range(99999) %}{% for b in range(99999) %}{% endfor %}{% endfor %}"
WM_QUERYENDSESSION = 0x11
TYPING = """
import sys
from PySide6.QtWidgets import QLineEdit
from workbench.cli.main import main
from workbench.gui.widgets import fields
from workbench.gui.window import MainWindow
from workbench.rules.finding import Topic

def open_and_type(window, session, opened=MainWindow.open_session):
    opened(window, session)
    window.workspace.go_to(Topic.IDENTIFICATION)
    window.findChild(QLineEdit, "identification.customer").insert("Half typed")
    print(int(window.winId()), flush=True)

fields._SAVE_AFTER_MS = 10**6
MainWindow.open_session = open_and_type
main()
"""
STOPPED = """
import atexit, signal, time
from workbench.cli import main

def ctrl_c(*_):
    signal.raise_signal(signal.SIGINT)

def run(arguments):
    {work}
    for _ in range(600):
        time.sleep(0.05)

signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job inherits it ignored.
main.run = run
main.main()
"""
AWKWARD_MOMENTS = {
    "while a dataclass is built": "exec('ctrl_c()')",
    "where Python makes it another error": (
        "type('A', (), {'a': type('B', (), {'__set_name__': ctrl_c})()})"
    ),
    "in a finaliser": "type('A', (), {'__del__': ctrl_c})()",
    "again as the process ends": "atexit.register(ctrl_c); ctrl_c()",
}


@contextmanager
def running(*arguments):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([sys.executable, *arguments], **pipes) as process:
        try:
            yield process
        finally:
            process.kill()


def eventually(find):
    for _ in range(1200):
        if found := find():
            return found
        time.sleep(0.05)
    raise AssertionError("it never happened")


def laying_out(parent):
    """The child, once it has its job and has loaded Pango."""
    for child in psutil.Process(parent.pid).children():
        with suppress(psutil.Error):
            if any("pango" in part.path for part in child.memory_maps()):
                return child
    assert parent.poll() is None, parent.stderr.read()
    return None


def has_ended(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


@pytest.mark.parametrize(("by", "code"), ENDINGS)
def test_the_layout_does_not_outlive_its_export(by, code, session, tmp_path):
    (templates := tmp_path / "templates").mkdir()
    for template in shipped("report_templates").glob("*.html*"):
        (templates / template.name).write_text(ENDLESS)
    session.edit("Edit", {"branding.templates": str(templates)})
    session.close()
    export = ("export", session.folder.path, "--out", tmp_path / "pack", "--raw", "--one-time-key")
    with running("-m", "workbench", *export) as parent:
        child = eventually(lambda: laying_out(parent))
        try:
            parent.send_signal(by)
            assert (parent.wait(60), parent.stderr.read()) == (code, b"")
            eventually(lambda: has_ended(child))
        finally:
            with suppress(psutil.NoSuchProcess):
                child.kill()
    assert {path.name for path in tmp_path.iterdir()} == {"project", "templates"}


@pytest.mark.parametrize("moment", AWKWARD_MOMENTS)
def test_ctrl_c_ends_a_command_quietly_at_any_moment(moment, tmp_path, monkeypatch):
    (tmp_path / "stopped.py").write_text(STOPPED.format(work=AWKWARD_MOMENTS[moment]))
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join([str(tmp_path), *sys.path]))
    with running("-m", "stopped") as command:
        assert (command.wait(60), command.stderr.read()) == (130, b"")


def test_a_window_that_is_told_to_end_saves_what_is_being_typed(session, monkeypatch):
    session.close()
    if os.name == "nt":
        monkeypatch.setenv("QT_QPA_PLATFORM", "windows")
    with running("-c", TYPING, session.folder.path) as window:
        assert (handle := window.stdout.readline()), window.stderr.read()
        if os.name == "nt":  # As when the user signs out.
            assert ctypes.windll.user32.SendMessageW(int(handle), WM_QUERYENDSESSION, 0, 0)
        window.terminate()
        assert window.wait(60) == (1 if os.name == "nt" else 0)
    with Session.open(session.folder.path) as again:
        assert (again.project.identification.customer, again.read_only) == ("Half typed", "")
