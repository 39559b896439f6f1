"""Exporting a project as a signed pack.

`prepare_export` and `write_export` take time and only read the project. The window runs them
through `export_jobs`. `record_export` changes the session.
"""

from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from itertools import chain
from operator import attrgetter
from pathlib import Path
from typing import Any

from workbench.actions.exporting.exhibits import make_exhibits
from workbench.actions.exporting.item_names import item_names
from workbench.actions.exporting.naming import stem_of
from workbench.actions.exporting.placeholder_key import stored_key
from workbench.actions.exporting.scrubbed_copy import (
    logo_of,
    masking_warnings,
    refuse_if_closed,
    scrubbed_copy,
)
from workbench.actions.running.pending_results import refuse_if_held_back
from workbench.actions.session import Session
from workbench.actions.signed_results import refuse_if_rules_changed
from workbench.actions.snapshot import ProjectSnapshot
from workbench.base.compressed import Compressed
from workbench.base.errors import Refusal, refusing_os_errors
from workbench.base.file_names import InFolder
from workbench.base.files import sha256_bytes, valid_text
from workbench.base.formatting import listing
from workbench.base.process.memory import give_back_garbage
from workbench.base.progress import Progress
from workbench.decision.assessment import Assessment
from workbench.document.blocks import Figure
from workbench.document.text import all_text
from workbench.model.evidence.batch import StoredFile
from workbench.model.journal import Entry, Event
from workbench.model.project.project import Project
from workbench.pack import bag, export
from workbench.pack import format as names
from workbench.pack.export import UnsignedPack
from workbench.pack.format import PackInfo
from workbench.pack.guards import Guard, RawGuard, ScrubbedGuard
from workbench.pack.payload import Payload, raw_payload
from workbench.pack.scrubbed import approved_pictures, scrubbed_payload
from workbench.report import pdf
from workbench.report.colours import print_colours
from workbench.report.customer.verdict import expiry_notice
from workbench.report.pdf import Typesetter
from workbench.report.sections.operations import economics
from workbench.scrub.allow_list.unlisted import PLACEHOLDER
from workbench.scrub.keyring_values import KeyringValues
from workbench.scrub.scan import Scanner
from workbench.storage.content_store import ContentStore
from workbench.storage.project_folder import ProjectFolder
from workbench.vault import secrets
from workbench.vault.certificates import fingerprint, holder
from workbench.vault.secret_store import NoKeyring
from workbench.vault.signer import Identity, expiry_warning, load_signer, one_time_identity

_RUNS_THAT_NEED_THE_MEMORY = 50_000


@dataclass(frozen=True)
class ExportOptions:
    raw: bool = False
    """True for the customer's edition."""
    one_time_key: bool = False
    timestamp_url: str = ""
    without_economics: bool = False


@dataclass(frozen=True)
class Order:
    """An edition to export, and where it goes."""

    options: ExportOptions
    out: Path | InFolder


@dataclass(frozen=True)
class Source:
    """The revision of a project that an export was made from. Its journal names its evidence."""

    project: Project
    journal: list[Entry]
    secrets_revision: str
    inputs_digest: str
    table_rows: list[str]
    """The hashes of its tables' stored rows."""
    user: str


@dataclass(frozen=True)
class PreparedExport:
    options: ExportOptions
    source: Source
    originals: list[StoredFile]
    unsigned: UnsignedPack
    warnings: list[str]
    key: Compressed | None = None
    """What each placeholder stands for. It never goes into the pack."""
    stem: str = ""
    """The pack's name, unless it is given one."""

    def warnings_for(self, out: Path | InFolder) -> list[str]:
        """Add a warning if the name that was given to it shows what its contents hide."""
        if isinstance(out, Path) and self.unsigned.guard.hides_part_of(out.name):
            shows = f"The name {out.name} shows something that this edition hides. Rename it."
            return [*self.warnings, shows]
        return self.warnings

    @property
    def placeholders_on_page_one(self) -> list[str]:
        cover = "\n".join(all_text(self.unsigned.report.cover))
        return [] if self.options.raw else list(dict.fromkeys(PLACEHOLDER.findall(cover)))

    def is_current(self, snapshot: ProjectSnapshot, options: ExportOptions) -> bool:
        return (
            options == self.options
            and self.source.project == snapshot.project
            and self.source.journal == snapshot.journal.entries
            and self.source.secrets_revision == secrets.revision()
        )


@dataclass(frozen=True)
class ExportResult:
    """A pack that was written. It holds no signing key, so it can leave a job."""

    path: Path
    about: PackInfo
    report_sha256: str
    warnings: list[str]
    journal_detail: dict[str, Any]
    stored_key: Compressed | None
    """The key to its placeholders, for the project to keep. The customer's edition has none."""

    @property
    def report(self) -> str:
        """Where the PDF is."""
        return self._place_of(names.REPORT)

    @property
    def summary(self) -> str:
        return self._place_of(names.SUMMARY)

    def _place_of(self, name: str) -> str:
        return f"{name} in {self.path}" if bag.is_zip(self.path) else str(self.path / name)


def signing_identity(one_time_key: bool) -> Identity:
    if one_time_key:
        return one_time_identity()
    try:
        return load_signer()
    except NoKeyring as refusal:
        raise Refusal(
            f"{refusal} Or sign with a key that is never stored: --one-time-key, or under "
            "‘Pack and key’ in the window."
        ) from None


@dataclass(frozen=True)
class Contents:
    """What a pack will hold, before its report is laid out."""

    payload: Payload
    guard: Guard
    warnings: list[str]
    key: Compressed | None = None


def gather_contents(
    assessment: Assessment,
    journal: list[Entry],
    originals: list[StoredFile],
    store: ContentStore,
    options: ExportOptions,
    progress: Progress,
    signer: str = "",
) -> Contents:
    if options.raw and options.without_economics:
        raise Refusal("Only the reviewer's edition can leave the economics out.")
    values = secrets.all_values()
    if options.raw:
        payload = raw_payload(assessment, originals, journal)
        return Contents(payload, RawGuard(KeyringValues(values), store), [])
    pictures = approved_pictures(assessment.project.scrub, originals, store, progress)
    scrubbed = scrubbed_copy(
        assessment,
        journal,
        originals,
        store,
        values,
        progress,
        picture=lambda sha256: pictures[sha256].sha256 if sha256 in pictures else "",
        economics=not options.without_economics,
    )
    payload = scrubbed_payload(scrubbed.assessment, originals, journal, pictures, progress)
    scanner = Scanner(scrubbed.rules, [signer, *(entry.at.isoformat() for entry in journal)])
    key = Compressed.of(stored_key(scrubbed.rules.originals_by_kind()))
    warnings = masking_warnings(scrubbed)
    scrubbed.rules.forget_texts()
    return Contents(payload, ScrubbedGuard(scanner), warnings, key)


def _is_large(session: Session) -> bool:
    return len(session.evidence.runs) > _RUNS_THAT_NEED_THE_MEMORY


def prepare_export(session: Session, options: ExportOptions, progress: Progress) -> PreparedExport:
    """A session that the caller does not keep is freed before the pages are laid out."""
    with pdf.warmed_up(held=_is_large(session)) as typesetter:
        finish = _compose(session, options, typesetter, progress)
        del session
        give_back_garbage()
        typesetter.release()
        prepared = finish()
    prepared.unsigned.check_pages(progress)
    return prepared


def _compose(
    session: Session, options: ExportOptions, typesetter: Typesetter, progress: Progress
) -> Callable[[], PreparedExport]:
    """Do all that needs the runs, and start the layout. Return the rest, which holds no run."""
    assessment, journal = session.assessment, list(session.folder.journal.entries)
    refuse_if_closed(session)
    refuse_if_held_back(session)
    refuse_if_rules_changed(assessment)
    identity, revision = signing_identity(options.one_time_key), secrets.revision()
    originals, store = session.folder.files(), session.folder.store
    if not options.without_economics:  # These charts name nobody, so scrubbing leaves them alone.
        charts = [each.chart for each in economics(assessment.sprint) if isinstance(each, Figure)]
        typesetter.draw_ahead(charts, print_colours(assessment.project.branding.colour))
    contents = gather_contents(
        assessment, journal, originals, store, options, progress, holder(identity.certificate)
    )
    shown = contents.payload.assessment
    exhibits, unreadable = make_exhibits(
        assessment, None if options.raw else shown, store, progress
    )
    source = Source(
        assessment.project,
        journal,
        revision,
        assessment.inputs_digest,
        [table.rows_sha256 for table in session.evidence.tables],
        session.user,
    )
    composed = export.compose(
        contents.payload,
        identity,
        typesetter,
        progress,
        raw=options.raw,
        logo=logo_of(assessment, store, raw=options.raw),
        exhibits=exhibits,
        items=item_names(assessment, store) if options.raw else {},
        templates=assessment.project.branding.templates,
    )
    stem, guard, key = stem_of(shown, raw=options.raw), contents.guard, contents.key
    warnings = [*contents.warnings, *unreadable, *composed.warnings]
    expired = expiry_notice(assessment, composed.about.created)
    warnings += filter(None, [expired, expiry_warning(identity.certificate)])
    if session.read_only:
        warnings.append(f"The project's journal will not record this export: {session.read_only}.")

    def finish() -> PreparedExport:
        unsigned = export.check(composed, guard, progress)
        return PreparedExport(options, source, originals, unsigned, warnings, key, stem)

    return finish


def refuse_unless_free(folder: ProjectFolder, out: Path) -> None:
    bag.refuse_if_taken(out)
    if out.resolve().is_relative_to(folder.store.root.resolve()):
        raise Refusal(f"{out} lies in the project's evidence store. Choose another place.")


def write_export(
    folder: ProjectFolder, prepared: PreparedExport, out: Path | InFolder, progress: Progress
) -> ExportResult:
    with pdf.warmed_up(charts=False) as typesetter:
        return _write(folder, prepared, out, typesetter, progress)


def _write(
    folder: ProjectFolder,
    prepared: PreparedExport,
    out: Path | InFolder,
    typesetter: Typesetter,
    progress: Progress,
) -> ExportResult:
    out = out.named(prepared.stem) if isinstance(out, InFolder) else out
    refuse_unless_free(folder, out)
    folder.refuse_if_records_changed(prepared.source.table_rows)
    store, url = folder.store, prepared.options.timestamp_url
    report = export.write(
        prepared.unsigned, out, store, prepared.originals, typesetter, progress, url
    )
    return export_result(prepared, out, sha256_bytes(report))


def record_export(session: Session, exported: ExportResult) -> None:
    if session.read_only:
        return
    folder = session.folder
    with (
        refusing_os_errors("keep the key to the pack's placeholders"),
        folder.storing_import() if exported.stored_key else nullcontext(),
        folder.store.adding() as addition,
    ):
        if exported.stored_key:
            addition.put(exported.stored_key.read())
            addition.settle()
    # Within the block, a Ctrl-C after the entry was written would take the key out again.
    session.record([(Event.EXPORT, exported.journal_detail)])


def export_result(prepared: PreparedExport, out: Path, report_sha256: str) -> ExportResult:
    unsigned, key = prepared.unsigned, prepared.key
    detail = {
        "by": prepared.source.user,
        "name": valid_text(out.name),
        "raw": unsigned.about.raw,
        "draft": unsigned.about.draft,
        "recommendation": unsigned.about.recommendation,
        "report_sha256": report_sha256,
        "manifest_sha256": sha256_bytes(unsigned.manifest),
        "assessed": prepared.source.inputs_digest,
        "signer": fingerprint(unsigned.identity.certificate),
        "key": key.sha256 if key else "",
    }
    return ExportResult(out, unsigned.about, report_sha256, prepared.warnings_for(out), detail, key)


def export_pack(
    session: Session,
    out: Path,
    options: ExportOptions,
    progress: Progress | None = None,
    warn: Callable[[str], None] = lambda _: None,
) -> ExportResult:
    orders = [Order(options, out)]
    with pdf.warmed_up() as typesetter:
        return export_packs(session, orders, typesetter, progress or Progress(), warn)[0]


def _prepare_each(
    session: Session, orders: Sequence[Order], typesetter: Typesetter, progress: Progress
) -> list[PreparedExport]:
    prepared = {}
    # Scrubbing takes the most memory, so it comes before the child has laid anything out.
    for options in sorted((order.options for order in orders), key=attrgetter("raw")):
        finish = _compose(session, options, typesetter, progress)
        if _is_large(session):
            typesetter.start_afresh(charts=False)
        prepared[options] = finish()
    return [prepared[order.options] for order in orders]


def export_packs(
    session: Session,
    orders: Sequence[Order],
    typesetter: Typesetter,
    progress: Progress,
    warn: Callable[[str], None],
) -> list[ExportResult]:
    """Prepare, write and record packs. `warn` hears of anything amiss before any is signed."""
    for order in orders:
        if isinstance(order.out, Path):
            refuse_unless_free(session.folder, order.out)
    editions = _prepare_each(session, orders, typesetter, progress)
    for later in editions[1:]:  # So that its refusal leaves no earlier pack behind.
        later.unsigned.check_pages(progress)
    heard = (each.warnings_for(order.out) for order, each in zip(orders, editions, strict=True))
    for warning in dict.fromkeys(chain.from_iterable(heard)):
        warn(warning)
    if masked := [name for each in editions for name in each.placeholders_on_page_one]:
        warn(
            f"Page one has placeholders: {listing(masked)}. `workbench scrub list` shows its text "
            "first, under the key that `workbench scrub approve` takes for all of it."
        )
    written = []
    for order, prepared in zip(orders, editions, strict=True):
        written.append(_write(session.folder, prepared, order.out, typesetter, progress))
        try:
            record_export(session, written[-1])
        except Refusal as refusal:
            warn(f"The pack is whole, but the project's journal does not record it. {refusal}")
    return written
