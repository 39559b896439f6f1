import pytest
from support.packs import command_line


@pytest.fixture
def workbench(capsys, tmp_path, monkeypatch):
    """The command line, run in an empty folder of its own with no display."""
    monkeypatch.chdir(tmp_path)
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(name, raising=False)
    return command_line(capsys)
