import pytest
from support import honest


@pytest.fixture
def planned(session):
    """An honest sprint that lacks only its representative trials. Its plan is not frozen."""
    honest.plan(session, freeze=False)
    return session
