import pytest
from support.packs import command_line


@pytest.fixture
def workbench(capsys):
    return command_line(capsys)
