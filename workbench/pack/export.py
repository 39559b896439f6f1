"""Making a pack in two moves: everything up to the unsigned PDF, then writing and signing it."""

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from shutil import copyfileobj

from workbench import __version__
from workbench.base import clock
from workbench.base.files import sha256_bytes
from workbench.base.paths import shipped
from workbench.base.progress import Progress
from workbench.document.blocks import Exhibit
from workbench.document.report import Report
from workbench.document.summary import Summary
from workbench.jobs.copier import FileJob
from workbench.model.evidence.batch import StoredFile
from workbench.pack import bag
from workbench.pack import format as names
from workbench.pack.format import PACK_VERSION, PackInfo
from workbench.pack.guards import Guard
from workbench.pack.payload import Payload, PayloadFile
from workbench.pack.summary import naming
from workbench.report.build import build_report
from workbench.report.edition import Edition, Signatory
from workbench.report.fonts import describe_unprintable, unprintable_in, with_code_points
from workbench.report.index_page import index_page
from workbench.report.pdf import LAYING_OUT, PdfJob, Typesetter, awaited
from workbench.report.summary import build_summary, with_report_hash
from workbench.storage.content_store import ContentStore
from workbench.vault.certificates import fingerprint, holder, is_self_made, to_pem
from workbench.vault.signer import Identity

# bagit.txt goes last: until it is there, nothing takes the folder for a pack.
_TOP_LEVEL = (
    names.TAG_MANIFEST,
    names.SIGNATURE,
    names.MANIFEST,
    names.BAG_INFO,
    names.INSTRUCTIONS,
    names.INDEX,
    names.SIGNER,
    names.REPORT,
    names.SUMMARY,
    names.DECLARATION,
)


@dataclass(frozen=True)
class UnsignedPack:
    """A pack but for its signatures. `pdf` holds the very pages that will be signed."""

    about: PackInfo
    identity: Identity
    files: list[PayloadFile]
    manifest: bytes
    report: Report
    pdf: bytes
    index: bytes
    warnings: list[str]
    guard: Guard
    summarise: Callable[[str], PdfJob]
    """Composes the summary, which has to wait for the hash of the signed report."""

    def check_pages(self, progress: Progress) -> None:
        """Scan the PDF. `write` always does; an earlier call brings its refusal forward."""
        self.guard.check_files([PayloadFile.of(names.REPORT, self.pdf)], progress)


@dataclass(frozen=True)
class ComposedPack:
    """A pack whose report is being laid out. It no longer needs its assessment, which is large."""

    about: PackInfo
    identity: Identity
    files: list[PayloadFile]
    manifest: bytes
    report: Report
    pages: Future[bytes]
    index: bytes
    warnings: list[str]
    summary: Summary
    attachments: dict[str, bytes]
    templates: str


def compose(
    payload: Payload,
    identity: Identity,
    typesetter: Typesetter,
    progress: Progress,
    *,
    raw: bool,
    logo: bytes,
    exhibits: Sequence[Exhibit],
    items: Mapping[str, str],
    templates: str,
) -> ComposedPack:
    progress.report("Listing the pack")
    assessment, certificate = payload.assessment, identity.certificate
    about = PackInfo(
        format_version=PACK_VERSION,
        rules_version=assessment.rules_version,
        made_with=f"Qualification Workbench {__version__}",
        created=clock.now(),
        raw=raw,
        synthetic=assessment.project.synthetic,
        one_time_key=identity.one_time,
        draft=assessment.is_draft,
        recommendation=None if assessment.is_draft else assessment.recommendation,
        expires=assessment.project.decision.expires,
        without_economics=assessment.facts.withheld_economics is not None,
    )
    files = payload.complete(about)
    manifest = bag.manifest_of({file.path: file.sha256 for file in files})
    edition = Edition(
        created=about.created,
        raw=raw,
        signatory=Signatory(
            holder(certificate),
            fingerprint(certificate),
            identity.one_time,
            is_self_made(certificate),
        ),
        manifest_sha256=sha256_bytes(manifest),
        files=files,
        left_out=payload.left_out,
        logo=logo,
        exhibits=exhibits,
        items=items,
    )
    report = build_report(assessment, edition)
    packed_about = next(file.content or b"" for file in files if file.path == names.ABOUT)
    attachments = {names.MANIFEST: manifest, names.ATTACHED_ABOUT: packed_about}
    unprintable = unprintable_in(report)
    printable = with_code_points(report, unprintable)
    pages = typesetter.render(PdfJob(printable, attachments, templates), progress)
    return ComposedPack(
        about,
        identity,
        files,
        manifest,
        report,
        pages,
        index_page(report, assessment, edition),
        [describe_unprintable(unprintable)] if unprintable else [],
        build_summary(report, assessment, edition),
        attachments,
        templates,
    )


def check(pack: ComposedPack, guard: Guard, progress: Progress) -> UnsignedPack:
    """Scan all that needs no pages while the child lays them out, and then wait for them."""
    guard.check_files(pack.files, progress)
    guard.check_report(pack.report)
    guard.check_page(names.INDEX, pack.index)
    progress.report(LAYING_OUT)
    for needed_next in ("workbench.pack.signatures", "pypdf"):
        import_module(needed_next)

    def summarise(report_sha256: str) -> PdfJob:
        summary = with_report_hash(pack.summary, report_sha256)
        guard.check_report(summary)
        printable = with_code_points(summary, unprintable_in(summary))
        return PdfJob(printable, pack.attachments | naming(report_sha256), pack.templates)

    return UnsignedPack(
        pack.about,
        pack.identity,
        pack.files,
        pack.manifest,
        pack.report,
        awaited(pack.pages),
        pack.index,
        pack.warnings,
        guard,
        summarise,
    )


def write(
    unsigned: UnsignedPack,
    out: Path,
    store: ContentStore,
    originals: Sequence[StoredFile],
    typesetter: Typesetter,
    progress: Progress,
    timestamp_url: str = "",
) -> bytes:
    """Write and sign the pack, and return the signed PDF. Every stored file is hashed first."""
    from workbench.pack.signatures import sign_detached, sign_pdf

    copied = [file for file in unsigned.files if file.held is None]
    in_pack = {file.sha256 for file in copied}
    store.refuse_if_changed([f for f in originals if f.sha256 not in in_pack], progress)

    with bag.writing(out, [*(file.path for file in unsigned.files), *_TOP_LEVEL]) as writer:
        jobs = [FileJob(store.place(file.sha256), file.size, file.path) for file in copied]
        for file, sha256 in zip(copied, writer.copy(jobs, progress), strict=True):
            if sha256 != file.sha256:
                raise store.changed(next(f for f in originals if f.sha256 == file.sha256))

        progress.report("Signing")
        report = sign_pdf(unsigned.pdf, unsigned.identity, timestamp_url)
        pages = typesetter.render(unsigned.summarise(sha256_bytes(report)), progress)
        # These two are done while the child lays out the summary.
        unsigned.check_pages(progress)
        derived = [(file.path, file.held) for file in unsigned.files if file.held]
        for path, held in progress.track("Writing the pack", derived):
            with writer.open(path, held.size) as target:
                copyfileobj(held.open(), target)
        summary = awaited(pages)
        unsigned.guard.check_files([PayloadFile.of(names.SUMMARY, summary)], progress)
        tags = {
            names.MANIFEST: unsigned.manifest,
            names.BAG_INFO: bag.bag_info(unsigned.about, unsigned.files),
            names.INSTRUCTIONS: shipped("resources", names.INSTRUCTIONS).read_bytes(),
            names.INDEX: unsigned.index,
            names.SIGNER: to_pem(unsigned.identity.certificates),
            names.REPORT: report,
            names.SUMMARY: sign_pdf(summary, unsigned.identity, timestamp_url),
            names.DECLARATION: bag.DECLARATION,
        }
        listed = bag.tag_manifest_of(tags)
        signature = sign_detached(listed, unsigned.identity)
        top_level = tags | {names.TAG_MANIFEST: listed, names.SIGNATURE: signature}
        for name in _TOP_LEVEL:
            with writer.open(name, len(top_level[name])) as target:
                target.write(top_level[name])
        progress.check()
    return report
