import pytest
from support import engine, status
from support.window import User

from workbench.actions.importing.import_plan import import_paths
from workbench.actions.session import Session


@pytest.fixture
def user(qtbot):
    with User(qtbot) as person:
        yield person


@pytest.fixture
def fresh(user, tmp_path):
    """A user with a new, empty project open at Identification."""
    user.folder = user.new_project(tmp_path)
    user.step("Identification")
    return user


@pytest.fixture
def blank(user, tmp_path):
    """As `fresh`, without the time that its dialog takes."""
    user.folder = tmp_path / "blank"
    user.window.open_session(Session.create(user.folder))
    user.settle()
    user.step("Identification")
    return user


@pytest.fixture
def campaign(tmp_path):
    engine.write_campaign(tmp_path / "campaign")
    return tmp_path / "campaign"


@pytest.fixture
def complete(user, tmp_path):
    """A user with a project open that computes to go, and is not signed off."""
    engine.write_campaign(tmp_path / "campaign", cases=engine.COMPLETE)
    user.folder = tmp_path / "complete"
    with Session.create(user.folder) as session:
        import_paths(session, [tmp_path / "campaign"])
        session.edit("Fill in", status.STATEMENTS)
    user.open(user.folder)
    assert user.assessment.recommendation == "go"
    return user
