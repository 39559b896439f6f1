import keyring
import pytest
from keyring.backend import KeyringBackend
from support.scrubbing import import_clinic


@pytest.fixture
def clinic(session, tmp_path):
    import_clinic(session, tmp_path / "clinic")
    return session


class MemoryKeyring(KeyringBackend):
    priority = 0

    def __init__(self):
        super().__init__()
        self.entries = {}

    def get_password(self, service, username):
        return self.entries.get(username)

    def set_password(self, service, username, password):
        self.entries[username] = password

    def delete_password(self, service, username):
        self.entries.pop(username, None)


@pytest.fixture
def memory_keyring(monkeypatch):
    backend = MemoryKeyring()
    monkeypatch.setattr(keyring.core, "_keyring_backend", backend)
    return backend
