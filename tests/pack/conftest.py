import pytest
from support.disk import copy_of
from support.packs import command_line, empty_specimen, go_specimen


@pytest.fixture
def go(tmp_path_factory):
    return go_specimen(tmp_path_factory.getbasetemp())


@pytest.fixture
def empty(tmp_path_factory):
    return empty_specimen(tmp_path_factory.getbasetemp())


@pytest.fixture
def pack(go, tmp_path):
    """A copy of the go's pack, free to be changed."""
    return copy_of(go.pack, tmp_path / "pack")


@pytest.fixture
def workbench(capsys):
    return command_line(capsys)


@pytest.fixture
def failure(workbench):
    """Verify something that must fail. Gives the JSON, with the problems as one text."""

    def verify(*arguments):
        ran = workbench("verify", *arguments, "--json")
        assert ran.code == 1, ran
        assert ran.json["recommendation"] is None
        return ran.json | {"problems": "\n".join(ran.json["problems"])}

    return verify
