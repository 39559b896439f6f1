"""The signing identity, kept through a real Secret Service and used from the command line."""

import io
import os
import stat
from datetime import timedelta

import pytest
from cryptography import x509
from cryptography.hazmat.primitives.asymmetric import rsa
from cryptography.hazmat.primitives.serialization import pkcs12
from support.disk import files_in
from support.packs import command_line, empty_specimen, issue, pages_of, write_pem, write_pkcs12
from support.secret_service import running_secret_service

from workbench.base import clock
from workbench.vault import signer
from workbench.vault.certificates import fingerprint

PASSPHRASE = "the firm's passphrase ß"
ENCRYPTING_ONLY = x509.KeyUsage(False, False, False, False, True, False, False, False, False)


@pytest.fixture
def service(monkeypatch):
    with running_secret_service() as running:
        running.use(monkeypatch)
        yield running


@pytest.fixture
def workbench(capsys):
    return command_line(capsys)


@pytest.fixture
def take(workbench, monkeypatch, tmp_path):
    def import_signer(identity, typed=PASSPHRASE):
        monkeypatch.setattr("sys.stdin", io.StringIO(typed + "\n"))
        file = write_pkcs12(tmp_path / "firm.p12", identity, PASSPHRASE)
        return workbench("signer", "import", file)

    return import_signer


def days_later(monkeypatch, days):
    later = clock.now() + timedelta(days=days)
    monkeypatch.setattr(clock, "now", lambda: later)


def test_create_export_and_verify_under_trust(
    service, workbench, tmp_path, private_home, monkeypatch
):
    project, pack = tmp_path / "project", tmp_path / "pack"
    assert workbench("signer", "create", "--name", "Żaneta Przykład").code == 0
    shown = workbench("signer", "show", "--json").json
    workbench("new", project)
    days_later(monkeypatch, 5 * 365 - 30)
    exported = workbench("export", project, "--out", pack, "--raw")
    assert exported.code == 0
    assert "Warning: The certificate of Żaneta Przykład expires in" in exported.err

    ran = workbench("verify", pack, "--trust", shown["certificate"], "--json")
    assert (ran.code, ran.json["trusted"]) == (0, True)
    assert ran.json["signer"] == {"name": "Żaneta Przykład", "fingerprint": shown["fingerprint"]}
    assert "self-made certificate of Żaneta Przykład" in pages_of(pack / "report.pdf")[0]
    (passphrase,) = service.secrets().values()
    for path in files_in(tmp_path) + files_in(private_home):
        assert passphrase.encode() not in path.read_bytes()
        assert b"PRIVATE KEY" not in path.read_bytes()


def test_the_key_on_disk_is_private_and_opens_only_with_the_keyrings_entry(service, private_home):
    signer.create_signer("First Person")
    (key,) = private_home.rglob("*.p12")
    (passphrase,) = service.secrets().values()
    assert os.name == "nt" or stat.S_IMODE(key.stat().st_mode) == 0o600  # Windows has no modes.
    assert pkcs12.load_key_and_certificates(key.read_bytes(), passphrase.encode())[0]
    with pytest.raises(ValueError, match="Invalid password"):
        pkcs12.load_key_and_certificates(key.read_bytes(), None)


def test_an_imported_rsa_key_signs_under_its_authority(
    service, take, workbench, tmp_path, tmp_path_factory
):
    root = issue("Root", ca=True)
    key = rsa.generate_private_key(65537, 2048)
    firm = issue("First Person", issue("Issuing", root, ca=True), key=key)
    ran = take(firm)
    assert ran.code == 0
    assert "CN=Issuing" in ran.out
    assert PASSPHRASE not in service.secrets().values()

    empty = empty_specimen(tmp_path_factory.getbasetemp())
    pack = empty.write(tmp_path / "pack", empty.signed_by(signer.load_signer()))
    trusted = write_pem(tmp_path / "root.pem", root.certificate)
    ran = workbench("verify", pack, "--trust", trusted, "--json")
    assert (ran.code, ran.json["trusted"]) == (0, True)
    assert ran.json["signer"]["fingerprint"] == fingerprint(firm.certificate)


@pytest.mark.parametrize(
    ("made_with", "typed", "cause"),
    [
        ({}, "a wrong guess", "the passphrase is wrong"),
        ({}, "\udcff", "the passphrase is wrong"),
        ({"days": (-30, -1)}, PASSPHRASE, "cannot sign today"),
        ({"days": (2, 30)}, PASSPHRASE, "cannot sign today"),
        ({"key": rsa.generate_private_key(65537, 1024)}, PASSPHRASE, "at least 2048 bits"),
        ({"extensions": [ENCRYPTING_ONLY]}, PASSPHRASE, "not issued for signing"),
    ],
    ids=["wrong passphrase", "not text", "expired", "not yet valid", "weak", "not for signing"],
)
def test_an_unfit_key_is_not_imported(made_with, typed, cause, service, take, private_home):
    ran = take(issue("First Person", **made_with), typed)
    assert ran.code == 2
    assert cause in ran.err
    assert (service.secrets(), files_in(private_home)) == ({}, [])


@pytest.mark.parametrize("name", [" ", "x" * 65, "ż" * 33, "\udcff", "First\nFingerprint: 00"])
def test_a_name_that_no_certificate_should_hold(name, workbench):
    ran = workbench("signer", "create", "--name", name)
    assert ran.code == 2
    assert "A signer's name" in ran.err


def test_a_signer_is_replaced_only_on_request(service, workbench):
    workbench("signer", "create", "--name", "First Person")
    refused = workbench("signer", "create", "--name", "Second Person")
    assert refused.code == 2
    assert "--replace" in refused.err
    assert workbench("signer", "show", "--json").json["name"] == "First Person"
    workbench("signer", "create", "--name", "Second Person", "--replace")
    assert workbench("signer", "show", "--json").json["name"] == "Second Person"


def test_expiry_is_announced_and_then_stops_signing(
    service, take, workbench, monkeypatch, tmp_path
):
    assert take(issue("First Person", days=(-1, 62))).err == ""
    days_later(monkeypatch, 3)
    assert "expires in 5" in workbench("signer", "show").err
    assert "Limited  Signer: The certificate of First Person expires" in workbench("doctor").out
    days_later(monkeypatch, 60)
    workbench("new", tmp_path / "project")
    ran = workbench("export", tmp_path / "project", "--out", tmp_path / "pack", "--raw")
    assert ran.code == 2
    assert "cannot sign today" in ran.err
    assert not (tmp_path / "pack").exists()
    assert workbench("doctor").code == 1


def test_a_locked_keyring_offers_the_one_time_key(service, workbench, tmp_path):
    workbench("signer", "create", "--name", "First Person")
    workbench("new", tmp_path / "project")
    service.lock()
    ran = workbench("export", tmp_path / "project", "--out", tmp_path / "pack", "--raw")
    assert ran.code == 2
    assert "locked" in ran.err
    assert "--one-time-key" in ran.err


def test_a_signer_moved_to_a_machine_with_another_keyring(service, workbench, monkeypatch):
    workbench("signer", "create", "--name", "First Person")
    with running_secret_service() as other:
        other.use(monkeypatch)
        ran = workbench("doctor")
        assert other.secrets() == {}
    assert ran.code == 1
    assert "no passphrase for the signer First Person" in ran.out
