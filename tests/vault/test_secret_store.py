"""Secrets go into a real keyring or nowhere."""

import os

import pytest
from keyring.backends.chainer import ChainerBackend
from support.disk import files_in
from support.memory_keyring import MemoryKeyring
from support.secret_service import choose_backend, running_secret_service

from workbench.base.errors import Refusal
from workbench.vault import secret_store, secrets, signer
from workbench.vault.secret_store import NoKeyring

SECRET = "correct horse żółć 電池"


class PlaintextKeyring(MemoryKeyring):
    pass


class Forgetful(MemoryKeyring):
    def set_password(self, service, username, password):
        pass


class Indiscreet(MemoryKeyring):
    def set_password(self, service, username, password):
        raise RuntimeError(f"cannot store {password}")


def test_a_secret_is_kept_by_the_real_service_and_in_no_readable_file(monkeypatch, private_home):
    with running_secret_service() as service:
        service.use(monkeypatch)
        assert secret_store.get("password") is None
        secret_store.put("password", SECRET)
        assert secret_store.get("password") == SECRET
        assert service.secrets() == {"password": SECRET}
        on_disk = files_in(service.home) + files_in(private_home)
        assert os.name == "nt" or any(path.suffix == ".keyring" for path in on_disk)
        assert not any(SECRET.encode() in path.read_bytes() for path in on_disk)
        secret_store.remove("password")
        secret_store.remove("password")
        assert service.secrets() == {}


def test_a_long_secret_is_kept_in_pieces_that_windows_can_hold(monkeypatch):
    long = "".join(f"{number}𝒳" for number in range(2000))
    with running_secret_service() as service:
        service.use(monkeypatch)
        for value in (long[:-1], long):
            secrets.set_secret("token", value)
            assert secrets.read_secret("token") == value
        kept = service.secrets()
        assert max(len(piece.encode("utf-16-le")) for piece in kept.values()) <= 2560
        assert len(long) < sum(map(len, kept.values())) < len(long) + 100
        secrets.set_secret("token", kept["secret:token"])  # What looks like the mark of pieces.
        assert secrets.read_secret("token") == kept["secret:token"]
        secrets.delete_secret("token")
        assert service.secrets() == {}


def test_names_that_differ_only_in_case_are_refused(monkeypatch):
    with running_secret_service() as service:
        service.use(monkeypatch)
        secrets.set_secret("token", "first")
        with pytest.raises(Refusal, match="There is a secret token"):
            secrets.set_secret("TOKEN", "second")
        assert secrets.all_values() == {"token": "first"}


def test_a_locked_keyring_is_named_as_locked(monkeypatch):
    with running_secret_service() as service:
        service.use(monkeypatch)
        signer.create_signer("First Person")
        service.lock()
        with pytest.raises(NoKeyring, match="is locked"):
            signer.load_signer()
        with pytest.raises(NoKeyring, match="is locked"):
            secret_store.put("password", SECRET)


@pytest.mark.parametrize(
    ("backend", "cause"),
    [
        ("keyring.backends.fail.Keyring", "has no keyring"),
        ("keyring.backends.null.Keyring", "drops whatever is stored"),
        ("no_such_package.Keyring", "cannot start"),
    ],
)
def test_without_a_keyring_no_signer_is_made(backend, cause, monkeypatch, private_home):
    choose_backend(monkeypatch, backend)
    with pytest.raises(NoKeyring, match=cause):
        signer.create_signer("First Person")
    assert files_in(private_home) == []


def test_a_plain_file_backend_is_never_given_a_secret(monkeypatch):
    plain = PlaintextKeyring()
    monkeypatch.setattr("keyring.core._keyring_backend", plain)
    with pytest.raises(NoKeyring, match="plain or weakly protected file"):
        secret_store.put("password", SECRET)
    assert plain.kept == {}


def test_in_a_chain_of_backends_the_plain_one_is_passed_over(monkeypatch):
    plain, safe = PlaintextKeyring(), MemoryKeyring()
    monkeypatch.setattr(ChainerBackend, "backends", [plain, safe])
    monkeypatch.setattr("keyring.core._keyring_backend", ChainerBackend())
    secret_store.put("password", SECRET)
    assert (plain.kept, safe.kept) == ({}, {"password": SECRET})


def test_a_backend_that_drops_the_value_is_found_out(monkeypatch):
    monkeypatch.setattr("keyring.core._keyring_backend", Forgetful())
    with pytest.raises(NoKeyring, match="did not keep it"):
        secret_store.put("password", SECRET)


def test_a_backends_error_does_not_repeat_the_secret(monkeypatch):
    monkeypatch.setattr("keyring.core._keyring_backend", Indiscreet())
    with pytest.raises(NoKeyring, match="RuntimeError") as refused:
        secret_store.put("password", SECRET)
    assert SECRET not in str(refused.value)
    assert refused.value.__suppress_context__
