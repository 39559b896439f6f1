"""Checking that this machine has what the workbench needs, and saying how to mend what it lacks."""

import importlib.metadata
import re
import shutil
import sys
from collections.abc import Iterator
from dataclasses import dataclass

from workbench.base import clock, system_packages
from workbench.base.errors import Refusal
from workbench.base.formatting import Labelled, day, listing
from workbench.base.progress import Progress
from workbench.base.shell import command_line
from workbench.document.blocks import Paragraph, Section
from workbench.document.report import Look, PlanDocument
from workbench.report.pdf import PdfJob, render_pdf
from workbench.vault import secret_store, signer
from workbench.vault.certificates import holder

_DISTRIBUTION = "qualification-workbench"
_IS_BUILT = getattr(sys, "frozen", False)
_REINSTALL = (
    "Install the application again."
    if _IS_BUILT
    else "python3 packaging/bootstrap.py install  # in a clone of the workbench"
)
_PROBE = "doctor-probe"
_KEYRING = system_packages.Need("gnome-keyring-daemon", "gnome-keyring")


class Health(Labelled):
    OK = "ok", "OK"
    LIMITED = "limited"
    BROKEN = "broken"


@dataclass(frozen=True)
class Diagnosis:
    subject: str
    health: Health
    detail: str
    remedy: str = ""


def diagnose() -> Iterator[Diagnosis]:
    yield _python_packages()
    yield _window()
    yield _report()
    yield _keyring()
    yield _signer()


def _python_packages() -> Diagnosis:
    subject = "Python packages"
    if _IS_BUILT:
        return Diagnosis(subject, Health.OK, "Built into this application")
    try:
        needs = [
            need for need in importlib.metadata.requires(_DISTRIBUTION) or () if ";" not in need
        ]
    except importlib.metadata.PackageNotFoundError:
        return Diagnosis(subject, Health.BROKEN, "The workbench is not installed", _REINSTALL)
    absent = [need for need in needs if not _is_installed(re.split(r"[^\w.-]", need)[0])]
    if absent:
        remedy = command_line([sys.executable, "-m", "pip", "install", *absent])
        return Diagnosis(subject, Health.BROKEN, f"Missing: {listing(absent, 10)}", remedy)
    return Diagnosis(subject, Health.OK, f"All {len(needs)} are installed")


def _is_installed(name: str) -> bool:
    try:
        importlib.metadata.version(name)
    except importlib.metadata.PackageNotFoundError:
        return False
    return True


def _window() -> Diagnosis:
    absent = system_packages.missing(set(system_packages.product_purposes()) - {"report"})
    if absent:
        detail = f"Missing: {listing((need.name for need in absent), 10)}"
        return Diagnosis("Window", Health.BROKEN, detail, system_packages.install_command(absent))
    return Diagnosis("Window", Health.OK, "No system library that Qt needs is missing")


def _report() -> Diagnosis:
    try:
        render_pdf(PdfJob(_test_page(), {}), Progress())
    except Refusal as refusal:
        absent = [] if _IS_BUILT else system_packages.missing(["report"])
        remedy = system_packages.install_command(absent) if absent else _REINSTALL
        # Its second line would advise running this command.
        return Diagnosis("Report", Health.BROKEN, str(refusal).splitlines()[0], remedy)
    return Diagnosis("Report", Health.OK, "A test page was laid out in the report's fonts")


def _test_page() -> PlanDocument:
    return PlanDocument(
        title="Test page",
        author="",
        created=clock.now(),
        marks=(),
        look=Look(firm="", colour="#000000", paper="A4"),
        workflow="Test page",
        subtitle="",
        sections=[Section("1", "Fonts", [Paragraph("Zoë Ωμέγα Жук 請求")])],
        parties=(),
        annexes=(),
    )


def _keyring() -> Diagnosis:
    try:
        secret_store.put(_PROBE, "kept")
        secret_store.remove(_PROBE)
    except Refusal as refusal:
        detail = f"{refusal} Without one, exports need --one-time-key."
        return Diagnosis("Keyring", Health.LIMITED, detail, _keyring_remedy())
    return Diagnosis("Keyring", Health.OK, f"{secret_store.backend().name} keeps what is stored")


def _keyring_remedy() -> str:
    if sys.platform != "linux":
        return ""
    if shutil.which(_KEYRING.name):
        return f"{_KEYRING.name} --start --components=secrets"
    return system_packages.install_command([_KEYRING])


def _signer() -> Diagnosis:
    create = 'workbench signer create --name "YOUR NAME"'
    try:
        if signer.current_certificate() is None:
            return Diagnosis("Signer", Health.LIMITED, "There is no signing identity yet", create)
        certificate = signer.load_signer().certificate
    except secret_store.NoKeyring:
        return Diagnosis("Signer", Health.LIMITED, "Its passphrase needs the keyring")
    except Refusal as refusal:
        return Diagnosis("Signer", Health.BROKEN, str(refusal), create + " --replace")
    if warning := signer.expiry_warning(certificate):
        return Diagnosis("Signer", Health.LIMITED, warning, create + " --replace")
    until = day(certificate.not_valid_after_utc)
    return Diagnosis("Signer", Health.OK, f"{holder(certificate)}, valid until {until}")
