import pytest
from support.disk import copy_of
from support.faults.disks import Disk
from support.packs import command_line, go_specimen
from support.window import User


@pytest.fixture
def base(tmp_path_factory):
    return tmp_path_factory.getbasetemp()


@pytest.fixture
def go(base):
    return go_specimen(base)


@pytest.fixture
def project(go, tmp_path):
    """A signed-off go, free to be changed."""
    return copy_of(go.project, tmp_path / "project")


@pytest.fixture
def disk(tmp_path):
    small = Disk(tmp_path / "disk")
    yield small
    small.remove()


@pytest.fixture
def workbench(capsys):
    return command_line(capsys)


@pytest.fixture
def user(qtbot):
    with User(qtbot) as person:
        yield person
