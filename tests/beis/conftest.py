import pytest
from support.results import Bench


@pytest.fixture
def bench(session, tmp_path):
    return Bench(session, tmp_path, "beis")
