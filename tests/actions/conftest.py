import pytest
from support import engine
from support.status import STATEMENTS, take


@pytest.fixture
def bundle(tmp_path):
    return engine.write_campaign(tmp_path / "campaign", cases=engine.COMPLETE)


@pytest.fixture
def ready(session, bundle):
    """A session whose evidence and statements give a go."""
    take(session, bundle.folder.parent)
    session.edit("Fill in", STATEMENTS)
    assert session.assessment.computed == "go"
    return session
