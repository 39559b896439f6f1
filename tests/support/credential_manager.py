"""Windows' real Credential Manager, under names that none of the user's own entries has."""

import os
import tempfile
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import pytest
from keyring.backends.Windows import WinVaultKeyring

from support.secret_service import choose_backend

_HOME = "TEST_CREDENTIALS"


class PrefixedKeyring(WinVaultKeyring):
    """Its folder gives the prefix, and lists the names that were written."""

    viable = False  # It is only ever chosen by name.

    def __init__(self, home=None):
        super().__init__()
        self.home = home or Path(os.environ[_HOME])

    def _read_credential(self, target):
        return super()._read_credential(f"{self.home.name} {target}")

    def _delete_password(self, target):
        super()._delete_password(f"{self.home.name} {target}")

    def _set_password(self, target, username, password):
        with (self.home / "names").open("a", encoding="utf-8") as names:
            print(target, file=names)
        super()._set_password(f"{self.home.name} {target}", username, password)

    def entries(self):
        names = (self.home / "names").read_text("utf-8").splitlines()
        return {name: entry for name in names if (entry := self._read_credential(name))}


@dataclass(frozen=True)
class CredentialManager:
    home: Path

    def use(self, monkeypatch):
        monkeypatch.setenv(_HOME, str(self.home))
        choose_backend(monkeypatch, f"{__name__}.PrefixedKeyring")

    def secrets(self):
        entries = PrefixedKeyring(self.home).entries().values()
        return {entry["UserName"]: entry.value for entry in entries}

    def lock(self):
        pytest.skip("Windows' Credential Manager cannot be locked")


@contextmanager
def private_credentials():
    with tempfile.TemporaryDirectory(prefix="workbench-test-") as home:
        Path(home, "names").touch()
        try:
            yield CredentialManager(Path(home))
        finally:
            store = PrefixedKeyring(Path(home))
            for name in store.entries():
                store._delete_password(name)
