"""Both editions of every sample, and a report with photographs, pass other people's verifiers."""

import shlex

import bagit
import pytest
from support.countersigning import countersign_with_poppler
from support.outside import tool
from support.packs import RAW, pages_of
from support.pdf import rendering
from support.pictures import AS_SAVED, is_upright

from workbench.actions.exporting.export import ExportOptions, prepare_export, write_export
from workbench.actions.exporting.logo import set_logo
from workbench.actions.importing.import_plan import attach_paths
from workbench.actions.session import Session
from workbench.base.progress import Progress
from workbench.pack.verify import verify
from workbench.samples.catalog import samples

CHECKS = (
    "sha256sum --quiet -c manifest-sha256.txt tagmanifest-sha256.txt",
    "openssl cms -verify -binary -inform DER -in signature.p7s -content tagmanifest-sha256.txt "
    "-CAfile signer.pem",
)
WITH_EXHIBITS = ("refund-desk", "supplier-invoices")
WITH_PHOTOS = "invoice-posting"
"""It has no exhibits of its own, and is given photographs and a logo."""
PHOTOS = ("large.jpg", "cmyk.jpg", "alpha.png")


def attach_photos(session, folder):
    for name in PHOTOS:
        (folder / name).write_bytes(AS_SAVED[name]())
    files = attach_paths(session, [folder / name for name in PHOTOS], "", "", Progress())
    session.edit("Print them", {("exhibits", file.id): True for file in files})
    set_logo(session, folder / "alpha.png")


def checked_and_countersigned(pack):
    assert bagit.Bag(str(pack)).validate()
    for check in CHECKS:
        tool(*shlex.split(check), cwd=pack, check=True)
    report, returned = pack / "report.pdf", pack.with_suffix(".pdf")
    countersign_with_poppler(report, returned, "Second Person", "-sign", "Customer")
    for pdf, signatures in ((report, 1), (returned, 2)):
        said = tool("pdfsig", pdf).stdout
        assert said.count("Signature is Valid") == signatures and "Total document signed" in said
    assert verify(returned).passed
    return [report, returned]


def export_report(session, out, options, with_summary=False):
    """The summary is laid out while the pack is written. A blank one saves that time."""
    prepared = prepare_export(session, options, Progress())
    with rendering(real=with_summary):
        write_export(session.folder, prepared, out, Progress())


def both_editions(project, folder):
    own, scrubbed = folder / "customer", folder / "reviewer"
    with Session.open(project) as session:
        export_report(session, scrubbed, ExportOptions(one_time_key=True))
        if folder.name == WITH_PHOTOS:
            attach_photos(session, folder)
        export_report(session, own, RAW, with_summary=folder.name == WITH_PHOTOS)
    for pack, line in ((own, "Keep it within"), (scrubbed, "Reviewer's edition.")):
        pages = pages_of(pack / "report.pdf")
        assert all(line in page and "RAW" not in page for page in pages)
        assert folder.name not in WITH_EXHIBITS or "See Exhibit" in " ".join(pages)
    return own, scrubbed


@pytest.mark.parametrize("name", [sample.name for sample in samples()])
def test_both_editions_pass_signed_and_countersigned(name, copy_sample, tmp_path, monkeypatch):
    folder = tmp_path / name
    own, scrubbed = both_editions(copy_sample(name, folder / "project"), folder)
    reports = [*checked_and_countersigned(own), *checked_and_countersigned(scrubbed)]
    if name == WITH_PHOTOS:
        reports.append(own / "summary.pdf")
        tool("pdfimages", "-all", "-f", 2, own / "report.pdf", tmp_path / "printed", check=True)
        printed = [is_upright(path.read_bytes()) for path in tmp_path.glob("printed-*")]
        assert printed == [True] * len(PHOTOS)

    # Java would spend longer optimising veraPDF than running it.
    monkeypatch.setenv("JAVA_OPTS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC")
    ran = tool("verapdf", "--flavour", "3b", "--format", "text", *reports)
    assert [line.split()[0] for line in ran.stdout.splitlines()] == ["PASS"] * len(reports), ran
