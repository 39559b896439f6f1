"""The command line in a child process, under a cap on its memory and its processor time.

The child is forked, since starting Python again for each case would cost more than the cases.
Only Linux has these caps. Elsewhere the command runs in the test's own process, without them.
"""

import multiprocessing
import sys
import traceback
from contextlib import nullcontext

import psutil
import pytest
from support.disk import fingerprint
from support.oversized import lowered_size_limit
from support.packs import Ran, command_line
from support.tables import give

from workbench.actions.session import Session
from workbench.cli import app  # noqa: F401  Loaded once, and not again in each child.
from workbench.cli.main import run

MEBIBYTES = 256
"""More than the child has when it starts."""
SECONDS = 20


def _child(arguments, folder, mebibytes):
    import resource

    memory = psutil.Process().memory_info().data + mebibytes * 2**20
    resource.setrlimit(resource.RLIMIT_DATA, (memory, memory))
    resource.setrlimit(resource.RLIMIT_CPU, (SECONDS, SECONDS))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with (folder / "out").open("w") as sys.stdout, (folder / "err").open("w") as sys.stderr:
        try:
            code = run(arguments)
        except Exception:
            traceback.print_exc()
            code = 70
    sys.stdout = sys.stderr = None
    sys.exit(code)


@pytest.fixture
def capped(tmp_path_factory, capsys):
    def workbench(*arguments, mebibytes=MEBIBYTES, lowered=False):
        with lowered_size_limit() if lowered else nullcontext():
            if sys.platform != "linux":
                return command_line(capsys)(*arguments)
            return in_a_child(arguments, mebibytes)

    def in_a_child(arguments, mebibytes):
        folder = tmp_path_factory.mktemp("printed")
        given = (list(map(str, arguments)), folder, mebibytes)
        child = multiprocessing.get_context("fork").Process(target=_child, args=given)
        child.start()
        child.join(15 * SECONDS)
        child.kill()
        child.join()
        return Ran(child.exitcode, (folder / "out").read_text(), (folder / "err").read_text())

    return workbench


@pytest.fixture
def project(tmp_path):
    """It holds one trial, which a refused command must leave as it is."""
    with Session.create(tmp_path / "work/project") as session:
        give(session, "case_id,outcome\nearlier,halt")
    return session.folder.path


@pytest.fixture
def refused(capped, project):
    """Run a command that must be refused, and must change nothing. Gives the message."""

    def workbench(*arguments, **cap):
        before = fingerprint(project)
        ran = capped(*arguments, **cap)
        assert ran.code == 2, ran
        assert fingerprint(project) == before
        return " ".join(ran.err.split())

    return workbench
