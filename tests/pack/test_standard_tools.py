"""A reviewer can check a pack without this product."""

import hashlib
import os
import re
import shlex
import sys
import sysconfig
import zipfile

import bagit
import pytest
from cryptography.hazmat.primitives.asymmetric import rsa
from support.outside import tool
from support.packs import flipped, issue, list_payload_again, list_tags_again, pages_of

from workbench.vault.certificates import fingerprint

PLAIN_OPENSSL = shlex.split(
    "openssl cms -verify -binary -inform DER -in signature.p7s "
    "-content tagmanifest-sha256.txt -CAfile signer.pem"
)


@pytest.fixture(params=["folder", "zip", "issued RSA key"])
def delivered(request, go, tmp_path):
    if request.param == "folder":
        return go.pack
    if request.param == "zip":
        with zipfile.ZipFile(go.write(tmp_path / "pack.zip")) as archive:
            archive.extractall(tmp_path / "unpacked")
        return tmp_path / "unpacked"
    key = rsa.generate_private_key(65537, 2048)
    signer = issue("First Person", issue("Issuing", issue("Root", ca=True), ca=True), key=key)
    return go.write(tmp_path / "issued", go.signed_by(signer))


def printed_commands(pack):
    text = (pack / "VERIFY.txt").read_text().replace("\\\n", "")
    return [shlex.split(line) for line in re.findall(r"^    (?!workbench)(\S.*)$", text, re.M)]


@pytest.fixture(autouse=True)
def bagit_on_the_path(monkeypatch):
    monkeypatch.setenv("PATH", os.environ["PATH"] + os.pathsep + sysconfig.get_path("scripts"))


def test_every_command_in_the_instructions_passes_as_printed(delivered):
    commands = printed_commands(delivered)
    assert {command[0] for command in commands} == {"sha256sum", "bagit.py", "openssl", "pdfsig"}
    said = ""
    for command in [*commands, PLAIN_OPENSSL]:
        is_script = command[0] == "bagit.py" and os.name == "nt"  # Windows cannot start one.
        words = [sys.executable, "-m", "bagit", *command[1:]] if is_script else command
        ran = tool(*words, cwd=delivered)
        assert ran.returncode == 0, ran
        said += ran.stdout
    assert "Signature is Valid" in said
    assert "Total document signed" in said


def test_the_powershell_steps_pass_as_printed_and_notice_a_change(go, pack):
    text = (pack / "VERIFY.txt").read_text()
    script = re.search(r"^  & \{$.*?^  \}$", text, re.M | re.S)[0]

    def run():
        return tool("pwsh", "-NoProfile", "-Command", script, cwd=pack)

    assert fingerprint(go.identity.certificate) in run().stdout.lower()
    (pack / "data/facts.json").write_text("{}")
    assert "Changed: data/facts.json" in run().stderr
    list_payload_again(pack)
    list_tags_again(pack)
    forged = run()
    assert forged.returncode != 0 and "Fingerprint" not in forged.stdout


def test_the_bag_is_valid_to_the_bagit_library(delivered):
    bag = bagit.Bag(str(delivered))
    assert bag.validate()
    assert bag.version_info == (1, 0)


def test_the_products_own_check_passes(delivered, workbench):
    ran = workbench("verify", delivered, "--trust", delivered / "signer.pem", "--json")
    answers = [ran.json[key] for key in ("intact", "signed", "trusted", "reproduced", "problems")]
    assert (ran.code, answers) == (0, [True, True, True, True, []])
    assert ran.json["recommendation"] == "go"


@pytest.mark.parametrize(
    ("name", "objector"),
    [
        ("data/facts.json", "sha256sum"),
        ("report.pdf", "sha256sum"),
        ("tagmanifest-sha256.txt", "openssl"),
    ],
)
def test_the_printed_commands_do_notice_a_change(name, objector, pack):
    (pack / name).write_bytes(flipped((pack / name).read_bytes(), 40))
    commands = [command for command in printed_commands(pack) if command[0] == objector]
    assert any(tool(*command, cwd=pack).returncode for command in commands)


def test_pdfsig_tells_a_changed_report_by_its_text(pack):
    report = pack / "report.pdf"
    report.write_bytes(flipped(report.read_bytes(), 2000))
    assert "Digest Mismatch" in tool("pdfsig", report).stdout


def test_page_one_prints_the_manifests_hash_and_the_manifest_is_attached(go, tmp_path):
    manifest = (go.pack / "manifest-sha256.txt").read_bytes()
    page_one = pages_of(go.pack / "report.pdf")[0]
    assert hashlib.sha256(manifest).hexdigest() in page_one
    assert fingerprint(go.identity.certificate) in page_one
    assert "one-time key" in page_one
    tool("pdfdetach", "-saveall", "-o", tmp_path, go.pack / "report.pdf", check=True)
    assert (tmp_path / "manifest-sha256.txt").read_bytes() == manifest


def test_signed_reports_are_pdf_a_3b(go, empty, monkeypatch):
    # Java would spend longer optimising veraPDF than running it.
    monkeypatch.setenv("JAVA_OPTS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC")
    reports = [specimen.pack / "report.pdf" for specimen in (go, empty)]
    reports.append(go.pack / "summary.pdf")
    ran = tool("verapdf", "--flavour", "3b", "--format", "text", *reports)
    assert [line.split()[0] for line in ran.stdout.splitlines()] == ["PASS"] * 3, ran
