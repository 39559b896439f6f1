import keyring
import pytest
from support.memory_keyring import MemoryKeyring
from support.scrubbing import import_clinic


@pytest.fixture
def clinic(session, tmp_path):
    import_clinic(session, tmp_path / "clinic")
    return session


@pytest.fixture
def memory_keyring(monkeypatch):
    backend = MemoryKeyring()
    monkeypatch.setattr(keyring.core, "_keyring_backend", backend)
    return backend
