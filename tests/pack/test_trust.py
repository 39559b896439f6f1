"""Who signed, when, and what a reader is told first."""

from contextlib import contextmanager
from dataclasses import replace
from datetime import timedelta

import pytest
from asn1crypto import tsp
from cryptography import x509
from cryptography.hazmat.primitives.serialization import (
    Encoding,
    pkcs7,
)
from support.countersigning import timestamp_authority
from support.loopback import ELSEWHERE, serving, use_proxy
from support.outside import tool
from support.packs import issue, write_pem

from workbench.base import clock
from workbench.base.errors import Refusal
from workbench.pack.verify import verify
from workbench.vault import trust
from workbench.vault.signer import self_made


def test_a_signer_is_unchecked_until_remembered(go, workbench):
    def trusted():
        return workbench("verify", go.pack, "--json").json["trusted"]

    assert trusted() is None
    trust.remember(go.identity.certificate)
    assert trusted() is True
    trust._path(go.identity.certificate).unlink(missing_ok=True)
    assert trusted() is None


def test_trust_in_an_authority_reaches_those_that_it_issued(go, workbench, failure, tmp_path):
    root = issue("Root", ca=True)
    signer = issue("First Person", issue("Issuing", root, ca=True))
    pack = go.write(tmp_path / "pack", go.signed_by(signer))
    ours = write_pem(tmp_path / "root.pem", root.certificate)
    namesake = write_pem(tmp_path / "namesake.pem", issue("Root", ca=True).certificate)
    for path in (pack, pack / "report.pdf"):
        assert workbench("verify", path, "--trust", ours, "--json").json["trusted"] is True
        assert failure(path, "--trust", namesake)["trusted"] is False


def test_a_trusted_signer_cannot_vouch_for_another(go, failure, tmp_path):
    known = self_made("First Person")
    pack = go.write(tmp_path / "pack", go.signed_by(issue("Second Person", known)))
    trusted = write_pem(tmp_path / "known.pem", known.certificate)
    assert failure(pack, "--trust", trusted)["trusted"] is False


def test_trusting_a_signers_file_does_not_trust_the_authority_in_it(go, failure, tmp_path):
    """A public authority issues to anyone, and signer.pem holds the whole chain."""
    public = issue("Public authority", ca=True)
    known = write_pem(tmp_path / "signer.pem", *issue("First Person", public).certificates)
    pack = go.write(tmp_path / "pack", go.signed_by(issue("Second Person", public)))
    assert failure(pack, "--trust", known)["trusted"] is False


@pytest.mark.parametrize(
    ("purpose", "trusted"),
    [("SERVER_AUTH", False), ("CODE_SIGNING", False), ("EMAIL_PROTECTION", True)],
)
def test_only_a_certificate_for_signing_is_trusted(purpose, trusted, go, workbench, tmp_path):
    root = issue("Root", ca=True)
    usage = x509.ExtendedKeyUsage([getattr(x509.ExtendedKeyUsageOID, purpose)])
    pack = go.write(
        tmp_path / "pack", go.signed_by(issue("First Person", root, extensions=[usage]))
    )
    for given in (write_pem(tmp_path / "root.pem", root.certificate), pack / "signer.pem"):
        found = workbench("verify", pack, "--trust", given, "--json").json
        assert found["trusted"] is trusted
        assert ("not issued for signing" in str(found["problems"])) is not trusted


@pytest.mark.parametrize("encoding", [Encoding.DER, Encoding.PEM])
def test_a_p7b_chain_is_read_as_a_pem_chain_is(encoding, go, workbench, tmp_path):
    issuing = issue("Issuing", issue("Root", ca=True), ca=True)
    signer = issue("First Person", issuing)
    pack = go.write(tmp_path / "pack", go.signed_by(signer))

    def trusted_by(identity):
        chain = tmp_path / "chain.p7b"
        chain.write_bytes(pkcs7.serialize_certificates([*identity.certificates[::-1]], encoding))
        return workbench("verify", pack, "--trust", chain, "--json").json["trusted"]

    assert trusted_by(issuing) is True
    assert trusted_by(signer) is True
    assert trusted_by(issue("Second Person", issuing)) is False


def test_a_signers_name_cannot_print_a_line_of_its_own(go, workbench, tmp_path):
    forger = issue("First Person\nSigner trusted:     yes")
    said = workbench("verify", go.write(tmp_path / "pack", go.signed_by(forger))).out
    answers = [line for line in said.splitlines() if line.startswith("Signer trusted:")]
    assert answers == ["Signer trusted:     not checked"]


def test_a_signature_made_with_an_expired_certificate_fails(go, failure, tmp_path):
    pack = go.write(tmp_path / "pack", go.signed_by(issue("First Person", days=(-30, -1))))
    found = failure(pack, "--trust", pack / "signer.pem")
    assert "when its certificate was not valid" in found["problems"]


def test_later_expiry_is_said_first_and_fails_nothing(go, workbench, tmp_path, monkeypatch):
    root = issue("Root", ca=True)
    pack = go.write(tmp_path / "pack", go.signed_by(issue("First Person", root)))
    trusted = write_pem(tmp_path / "root.pem", root.certificate)
    assert "expired" not in workbench("verify", pack, "--trust", trusted).out.lower()
    later = clock.now() + timedelta(days=400)
    monkeypatch.setattr(clock, "now", lambda: later)
    ran = workbench("verify", pack, "--trust", trusted)
    assert ran.code == 0
    assert ran.out.startswith("EXPIRED: the qualification ended")
    assert "The signer's certificate expired" in ran.out


def test_a_draft_says_so_first_and_recommends_nothing(empty, workbench):
    ran = workbench("verify", empty.pack)
    assert (ran.code, ran.out[:5]) == (0, "DRAFT")
    assert "Recommendation:" not in ran.out


@contextmanager
def authority(answer):
    """A loopback server. `answer` turns a request's bytes into a status and a body."""

    with serving(lambda asked: answer(asked.body)) as port:
        yield f"http://127.0.0.1:{port}/"


@pytest.fixture(scope="module")
def stamper():
    return timestamp_authority()


def stamped(specimen, url, out):
    options = replace(specimen.prepared.options, timestamp_url=url)
    return specimen.write(out, replace(specimen.prepared, options=options))


def test_a_timestamp_is_embedded_and_reported(empty, stamper, workbench, tmp_path):
    def answer(request):
        return 200, stamper.request_tsa_response(tsp.TimeStampReq.load(request)).dump()

    with authority(answer) as url:
        pack = stamped(empty, url, tmp_path / "pack")
    for path in (pack, pack / "report.pdf"):
        ran = workbench("verify", path, "--json")
        assert (ran.code, ran.json["timestamped_by"]) == (0, "Test clock")
    assert "Total document signed" in tool("pdfsig", pack / "report.pdf").stdout


def test_a_timestamp_is_asked_for_through_the_proxy(empty, stamper, monkeypatch, tmp_path):
    def answer(asked):
        return 200, stamper.request_tsa_response(tsp.TimeStampReq.load(asked.body)).dump()

    with serving(answer) as proxy, serving(lambda _: (503, b"")) as direct:
        use_proxy(monkeypatch, proxy)
        pack = stamped(empty, f"http://{ELSEWHERE}:{direct}/", tmp_path / "pack")
    assert verify(pack).timestamp == "Test clock"


def test_a_timestamp_of_something_else_is_refused(empty, stamper, tmp_path):
    def answer(content):
        request = tsp.TimeStampReq.load(content)
        request["message_imprint"]["hashed_message"] = bytes(32)
        return 200, stamper.request_tsa_response(request).dump()

    with authority(answer) as url, pytest.raises(Refusal, match="gave no timestamp"):
        stamped(empty, url, tmp_path / "pack")
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    "reply",
    [(503, b""), (200, b""), (200, b"<html>Log in</html>"), (200, b"\x30\x05\x30\x03\x02\x01\x02")],
    ids=["unavailable", "empty", "a web page", "rejected"],
)
def test_without_the_timestamp_that_was_asked_for_nothing_is_written(reply, empty, tmp_path):
    with authority(lambda _: reply) as url, pytest.raises(Refusal, match="gave no timestamp"):
        stamped(empty, url, tmp_path / "pack")
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("url", ["no address", "http://"])
def test_a_timestamp_address_that_is_none(url, empty, tmp_path):
    with pytest.raises(Refusal, match="gave no timestamp"):
        stamped(empty, url, tmp_path / "pack")
