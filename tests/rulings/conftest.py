import pytest
from golden.driver import driving
from support import honest


@pytest.fixture
def project(tmp_path):
    with driving(tmp_path) as driver:
        yield driver


@pytest.fixture
def sprint(session):
    """An honest sprint that lacks only its representative trials."""
    honest.give_trials(honest.plan(session), honest.faults(), "faults.csv")
    return session
