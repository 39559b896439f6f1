"""Making a pack in two moves: everything up to the unsigned PDF, then writing and signing it."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from workbench import __version__
from workbench.base import clock
from workbench.base.errors import Refusal
from workbench.base.files import sha256_bytes, sha256_stream
from workbench.base.places import shipped
from workbench.base.progress import Progress
from workbench.document.report import Report
from workbench.evidence.batch import StoredFile
from workbench.evidence.store import Store
from workbench.pack import bag
from workbench.pack import format as names
from workbench.pack.format import PACK_VERSION, About
from workbench.pack.guards import Guard
from workbench.pack.payload import Payload, PayloadFile
from workbench.report.build import build_report
from workbench.report.edition import Edition, Listed, Signatory
from workbench.report.fonts import describe_unprintable, unprintable_in, with_stand_ins
from workbench.report.pdf import Job, render_pdf
from workbench.vault.certificates import fingerprint, holder, is_self_made, to_pem
from workbench.vault.signer import Identity


@dataclass(frozen=True)
class Unsigned:
    """A pack but for its signatures. `pdf` holds the very pages that will be signed."""

    about: About
    identity: Identity
    files: list[PayloadFile]
    manifest: bytes
    report: Report
    pdf: bytes
    warnings: list[str]


def prepare(
    payload: Payload,
    identity: Identity,
    guard: Guard,
    progress: Progress,
    *,
    raw: bool,
    logo: bytes,
    templates: str,
) -> Unsigned:
    progress.report("Listing the pack")
    assessment, certificate = payload.assessment, identity.certificate
    about = About(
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
    guard.check_files(files, progress)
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
        files=[Listed(file.path, file.sha256, file.size) for file in files],
        left_out=payload.left_out,
        logo=logo,
    )
    report = build_report(assessment, edition)
    guard.check_report(report)
    unprintable = unprintable_in(report)
    packed_about = next(file.content or b"" for file in files if file.path == names.ABOUT)
    attachments = {names.MANIFEST: manifest, names.ATTACHED_ABOUT: packed_about}
    pdf = render_pdf(Job(with_stand_ins(report, unprintable), attachments, templates), progress)
    guard.check_files([PayloadFile.of(names.REPORT, pdf)], progress)
    warnings = [describe_unprintable(unprintable)] if unprintable else []
    return Unsigned(about, identity, files, manifest, report, pdf, warnings)


def write(
    unsigned: Unsigned,
    out: Path,
    store: Store,
    originals: Sequence[StoredFile],
    progress: Progress,
    timestamp_url: str = "",
) -> bytes:
    """Returns the signed PDF. Nothing is signed until every stored file has been hashed again."""
    from workbench.pack.signatures import sign_detached, sign_pdf

    paths = {file.sha256: file.path for file in originals}
    copied = {file.sha256 for file in unsigned.files if file.content is None}
    for sha256 in progress.track("Checking the evidence", paths.keys() - copied):
        if not store.holds(sha256):
            raise _changed(paths[sha256], store.path(sha256))

    with bag.writing(out) as writer:
        for file in progress.track("Writing the pack", unsigned.files):
            with writer.open(file.path) as target:
                if file.content is not None:
                    target.write(file.content)
                    continue
                stored = store.path(file.sha256)
                if not stored.is_file():
                    raise _changed(paths[file.sha256], stored)
                with stored.open("rb", buffering=0) as source:
                    if sha256_stream(source, target) != file.sha256:
                        raise _changed(paths[file.sha256], stored)

        progress.report("Signing")
        tags = {
            names.MANIFEST: unsigned.manifest,
            names.BAG_INFO: bag.bag_info(unsigned.about, unsigned.files),
            names.INSTRUCTIONS: shipped("resources", names.INSTRUCTIONS).read_bytes(),
            names.SIGNER: to_pem(unsigned.identity.certificates),
            names.REPORT: sign_pdf(unsigned.pdf, unsigned.identity, timestamp_url),
            names.DECLARATION: bag.DECLARATION,
        }
        listed = bag.tag_manifest_of(tags)
        signature = sign_detached(listed, unsigned.identity)
        # bagit.txt goes last: until it is there, nothing takes the folder for a pack.
        for name, content in (
            {names.TAG_MANIFEST: listed, names.SIGNATURE: signature} | tags
        ).items():
            with writer.open(name) as target:
                target.write(content)
        progress.check()
    return tags[names.REPORT]


def _changed(original: str, stored: Path) -> Refusal:
    return Refusal(
        f"The project's copy of {original} ({stored}) is gone or has changed since it was "
        "imported. Nothing was signed. Import the original again to restore it."
    )
