"""Fixtures for every test: a private home, no real keyring, and the optional outside evidence."""

import os
from pathlib import Path

import pytest

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

_SHARED = Path(__file__).resolve().parents[2] / "shared"


@pytest.fixture(autouse=True)
def private_home(tmp_path_factory, monkeypatch):
    """No test may read or write the real user's signer, settings or keyring."""
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("WORKBENCH_HOME", str(home))
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.fail.Keyring")
    return home


@pytest.fixture(scope="session")
def shared():
    if not _SHARED.is_dir():
        pytest.skip("the outside evidence is not beside this checkout")
    return _SHARED


@pytest.fixture
def session(tmp_path):
    from workbench.actions.session import Session

    with Session.create(tmp_path / "project") as opened:
        yield opened
