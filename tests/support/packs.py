"""Signed packs to check, and ways to change them as a forger would.

Each specimen is prepared once a process for the tests of the PDF, and once with a blank page for
the others. Writing and signing it again is quick.
"""

import hashlib
import json
from dataclasses import dataclass, replace
from datetime import timedelta
from functools import cache
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import pkcs12

from support.disk import files_in
from support.engine import COMPLETE, write_campaign
from support.outside import tool
from support.pdf import is_rendering
from support.scene import NOON
from support.status import STATEMENTS
from workbench.actions.exporting.export import (
    ExportOptions,
    PreparedExport,
    prepare_export,
    write_export,
)
from workbench.actions.importing.import_plan import import_paths
from workbench.actions.session import Session
from workbench.actions.sign_off import sign_off
from workbench.base import clock
from workbench.base.progress import Progress
from workbench.cli.main import run
from workbench.pack.signatures import sign_detached, sign_pdf
from workbench.report.build import build_report
from workbench.report.edition import Edition
from workbench.vault.signer import Identity

RAW = ExportOptions(raw=True, one_time_key=True)
NAMES = {
    "identification.customer": "Zakłady Żółć i Gęś",
    "identification.environment": "Δοκιμαστικό περιβάλλον",
    "identification.application": "Бухгалтерия",
    "identification.workflow_name": "請求書の登録",
}
MARKUP = "<b>bold</b> &amp; {{ 7 * 7 }} **stars** $x^2$"


@dataclass(frozen=True)
class Specimen:
    """A project and its pack. Tests change only copies of them."""

    project: Path
    prepared: PreparedExport
    pack: Path

    @property
    def identity(self):
        return self.prepared.unsigned.identity

    def signed_by(self, identity):
        """The same pages, for another key to sign."""
        unsigned = replace(self.prepared.unsigned, identity=identity)
        return replace(self.prepared, unsigned=unsigned)

    def write(self, out, prepared=None, progress=None):
        with Session.open(self.project, write=False) as session:
            write_export(session.folder, prepared or self.prepared, out, progress or Progress())
        return out


def _specimen(session, root):
    specimen = Specimen(root / "project", prepare_export(session, RAW, Progress()), root / "pack")
    specimen.write(specimen.pack)
    return specimen


def _root(base, name):
    return base / f"{name}-specimen-{'laid-out' if is_rendering() else 'blank'}"


def go_specimen(base):
    """`base` is pytest's own temporary folder."""
    return _go_specimen(_root(base, "go"))


def empty_specimen(base):
    return _empty_specimen(_root(base, "empty"))


@cache
def _go_specimen(root):
    write_campaign(root / "evidence", cases=COMPLETE)
    with Session.create(root / "project") as session:
        import_paths(session, [root / "evidence"])
        expires = clock.today() + timedelta(days=365)
        decision = {"decision.summary": MARKUP, "decision.expires": expires}
        session.edit("Fill in", STATEMENTS | NAMES | decision)
        sign_off(session, "First Person", "Lead")
        return _specimen(session, root)


@cache
def _empty_specimen(root):
    with Session.create(root / "project") as session:
        return _specimen(session, root)


@dataclass(frozen=True)
class Ran:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


def command_line(capsys):
    """`workbench ...` in this process. An exception that escapes would be a user's traceback."""

    def workbench(*arguments):
        capsys.readouterr()
        code = run([str(argument) for argument in arguments])
        return Ran(code, *capsys.readouterr())

    return workbench


def pages_of(pdf):
    """Each page's text as poppler reads it, with runs of white space as one space."""
    text = tool("pdftotext", "-raw", pdf, "-", check=True).stdout
    assert text.strip(), "a blank page stood in for the report: see support/tiers.py"
    return [" ".join(page.split()) for page in text.split("\f")[:-1]]


def flipped(content, place):
    return content[:place] + bytes([content[place] ^ 1]) + content[place + 1 :]


def _listing(pack, paths):
    hashed = ((hashlib.sha256(p.read_bytes()).hexdigest(), p.relative_to(pack)) for p in paths)
    return "".join(f"{sha256}  {path.as_posix()}\n" for sha256, path in hashed).encode()


def list_payload_again(pack):
    (pack / "manifest-sha256.txt").write_bytes(_listing(pack, files_in(pack / "data")))


def list_tags_again(pack, *also):
    unlisted = ("data", "tagmanifest-sha256.txt", "signature.p7s")
    tags = sorted(path for path in pack.iterdir() if path.name not in unlisted)
    (pack / "tagmanifest-sha256.txt").write_bytes(_listing(pack, [*tags, *also]))


def sign_tags_again(pack, identity, *also):
    list_tags_again(pack, *also)
    listed = (pack / "tagmanifest-sha256.txt").read_bytes()
    (pack / "signature.p7s").write_bytes(sign_detached(listed, identity))


def seal_again(pack, identity):
    """What the key's holder can do: make every hash and both signatures fit changed data."""
    import weasyprint

    list_payload_again(pack)
    attachments = [
        weasyprint.Attachment(string=path.read_bytes(), name=path.name)
        for path in (pack / "manifest-sha256.txt", pack / "data/pack.json")
    ]
    pdf = weasyprint.HTML(string="<html></html>").write_pdf(attachments=attachments)
    (pack / "report.pdf").write_bytes(sign_pdf(pdf, identity))
    (pack / "summary.pdf").unlink(missing_ok=True)
    sign_tags_again(pack, identity)


def issue(name, issuer=None, *, key=None, ca=False, days=(-1, 365), extensions=()):
    """An identity as a firm's authority would make it. `days` counts from now."""
    key = key or ec.generate_private_key(ec.SECP256R1())
    subject = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, name)])
    start, end = (clock.now() + timedelta(days=offset) for offset in days)
    builder = x509.CertificateBuilder(
        issuer.certificate.subject if issuer else subject,
        subject,
        key.public_key(),
        x509.random_serial_number(),
        start,
        end,
    )
    for extension in (x509.BasicConstraints(ca, None), *extensions):
        builder = builder.add_extension(extension, critical=True)
    certificate = builder.sign(issuer.key if issuer else key, hashes.SHA256())
    return Identity(key, (certificate, *(issuer.certificates if issuer else ())))


def write_pkcs12(path, identity, passphrase):
    own, *chain = identity.certificates
    encryption = serialization.BestAvailableEncryption(passphrase.encode())
    path.write_bytes(
        pkcs12.serialize_key_and_certificates(None, identity.key, own, chain, encryption)
    )
    return path


def write_pem(path, *certificates):
    path.write_bytes(b"".join(c.public_bytes(serialization.Encoding.PEM) for c in certificates))
    return path


def signed_off(scene, recommendation=None):
    """The scene's assessment, once someone has signed off on it."""
    assessment = scene.assess()
    signed = {
        "name": "First Person",
        "role": "Lead",
        "at": NOON,
        "covers": assessment.inputs_digest,
    }
    chosen = {"recommendation": recommendation or assessment.computed}
    return scene.set({"sign_off": signed | chosen}).assess()


def report_of(assessment, *, raw=True, **edition):
    return build_report(assessment, Edition(created=NOON, raw=raw, **edition))


def long_note(key):
    return f"{key} " + "A sentence of eight words, more or less. " * 250 + f"End of {key}."


def with_long_notes(scene):
    """Two thousand words in each field that takes free text."""
    named = "customer consultant workflow_name workflow_version application application_version"
    named += " release_channel client transport environment engine_versions"
    texts = [f"identification.{name}" for name in named.split()]
    texts += [f"deployment.{name}" for name in ("scheduling", "halt_routing", "report_review")]
    texts += [f"decision.{name}" for name in ("summary", "boundary", "amendment_reason")]
    texts += ["branding.firm", "economics.hourly_rate.source", "cases.healthy.description"]
    scene.set({key: long_note(key) for key in texts})
    lists = ("decision.limitations", "decision.triggers", "workflow.exclusions")
    scene.set({key: [long_note(key)] * 7 for key in lists})
    owned = ("decision.conditions", "deployment.open_items")
    promise = {"owner": long_note("owner"), "due": NOON.date()}
    return scene.set({key: [promise | {"text": long_note(key)}] * 7 for key in owned})
