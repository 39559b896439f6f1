import pytest
from support.packs import command_line
from support.rounds import qualify


@pytest.fixture
def signed(session, tmp_path):
    """An open project with a signed-off go."""
    return qualify(session, tmp_path)


@pytest.fixture
def workbench(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return command_line(capsys)
