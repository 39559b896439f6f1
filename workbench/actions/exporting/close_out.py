"""Close-out: deleting a project's raw evidence, and keeping its scrubbed pack and a signed record.

`plan_close_out` changes nothing, and gives what the user must confirm. After `close_out` the
session is closed; opened again, the project is read-only.
"""

import shutil
from dataclasses import dataclass, replace
from pathlib import Path

from typing_extensions import TypedDict

from workbench.actions.exporting.export import signing_identity
from workbench.actions.exporting.placeholder_key import export_of_report
from workbench.actions.exporting.retention import synced_folder
from workbench.actions.running.pending_results import left_over_notice
from workbench.actions.session import Session
from workbench.base import clock
from workbench.base.cross_platform import long_path
from workbench.base.errors import Refusal, refusing_os_errors
from workbench.base.files import sync_file, write_atomically
from workbench.base.formatting import count, listing
from workbench.base.json_types import IsoDate, IsoTime
from workbench.base.jsonio import readable
from workbench.base.progress import Progress
from workbench.base.staging import put_in_place, staging
from workbench.model.facts import Facts
from workbench.model.journal import Entry, Event, to_lines
from workbench.model.project.project import Project
from workbench.pack import format as names
from workbench.pack.facts_file import facts_to_json
from workbench.pack.opened import OpenedPack
from workbench.pack.verification import Verification
from workbench.report.sections.manifest import size_text
from workbench.scrub.facts import project_salt
from workbench.scrub.text import salted
from workbench.storage import closed_project
from workbench.storage.project_folder import ProjectFolder
from workbench.vault.certificates import to_pem

RECORD = "deletion.json"
SIGNATURE = "deletion.p7s"
KEY_IS_DELETED = "The key from the pack's placeholders to their originals is deleted too."
_NOT_REACHED = (
    "Close-out does not reach the folders that the evidence was imported from, customer's "
    "editions, backups, or what a disk keeps of a deleted file."
)


class DeletionJson(TypedDict):
    """The signed record of a close-out."""

    statement: str
    limits: str
    """What a close-out does not reach."""
    project: str
    at: IsoTime
    by: str | None
    retain_until: IsoDate | None
    report_sha256: str
    """Of the pack that was kept, as is `manifest_sha256`."""
    manifest_sha256: str
    journal_head: str
    files: int
    bytes: int
    salted_sha256: list[str]
    """Each deleted file, as that pack lists it."""


@dataclass(frozen=True)
class CloseOutPlan:
    pack: Path
    verification: Verification
    facts_file: bytes
    """What the project will show afterwards. As objects, they take several times the memory."""
    project: Project
    journal_head: str
    files: int
    size: int
    warnings: list[str]
    key_export: Entry | None
    """The pack's export, if the project holds its key. Offer to save that first."""

    @property
    def confirmation(self) -> str:
        return (
            f"This deletes {count(self.files, 'imported file')} ({size_text(self.size)}) and all "
            "that was read from them, for good. The project keeps the reviewer's edition and "
            "a signed record, and can never be changed or exported again."
        )


def plan_close_out(session: Session, pack: Path, progress: Progress) -> CloseOutPlan:
    from workbench.pack.verify import verify_opened

    session.refuse_if_read_only()
    folder, entries = session.folder, session.folder.journal.entries
    with refusing_os_errors(f"read {pack}"):
        if not pack.exists():
            raise Refusal(f"{pack} does not exist.")
        _refuse_foreign_files(folder.path, pack)
        with OpenedPack(pack) as opened:
            result = verify_opened(opened, (), progress)
    facts = _facts_of(session, pack, result)
    # An acceptance comes after its export, so no pack holds it.
    project = facts.project.model_copy(update={"acceptances": session.project.acceptances})

    warnings = [_NOT_REACHED]
    if raw := [e.get("name") for e in entries if e.event is Event.EXPORT and e.get("raw")]:
        warnings.append(f"Delete your copies of the customer's edition: {listing(raw, 20)}.")
    if result.about and result.about.draft:
        warnings.append("The pack is a draft, and nobody can sign it off after close-out.")
    if synced := synced_folder(folder.path):
        warnings.append(f"{synced} looks synced. That service may keep the deleted files.")
    key_export = export_of_report(session, result.report_sha256)
    if key_export is None:
        warnings.append(
            "The project holds no key to this pack's placeholders. To have one, export again first."
        )
    sizes = {file.sha256: file.size for file in folder.files()}
    return CloseOutPlan(
        pack=pack,
        verification=replace(result, assessment=None),
        facts_file=b"".join(facts_to_json(facts.model_copy(update={"project": project}))),
        project=project,
        journal_head=entries[-1].hash,
        files=len(sizes),
        size=sum(sizes.values()),
        warnings=warnings,
        key_export=key_export,
    )


def _refuse_foreign_files(project: Path, pack: Path) -> None:
    """Refuse if the project's folder holds other files.

    They may hold raw text, and they may be someone's only copy of their work.
    """
    if (project / closed_project.FOLDER).exists():
        raise Refusal(
            f"Close-out needs the name {project / closed_project.FOLDER}. Move what is there."
        )
    others = closed_project.foreign_files(project)
    foreign = [name for name in others if (project / name).resolve() != pack.resolve()]
    if foreign:
        raise Refusal(
            f"{project} also holds {listing(foreign, 10)}. Close-out deletes only what the "
            "workbench put there, and follows no link. Move or delete that first."
        )


def _facts_of(session: Session, pack: Path, result: Verification) -> Facts:
    if not (result.passed and result.about and result.assessment):
        raise Refusal(f"{pack} does not verify. {' '.join(result.problems[:3])}")
    if result.about.raw:
        raise Refusal(f"{pack} is the customer's edition. Close-out keeps only the reviewer's.")
    if result.about.without_economics:
        raise Refusal(f"{pack} leaves the economics out, so they would be lost. Export a full one.")
    _refuse_unless_current(session, pack, result)
    return result.assessment.facts


def _refuse_unless_current(session: Session, pack: Path, result: Verification) -> None:
    exports = (e for e in session.folder.journal.entries if e.event is Event.EXPORT)
    export = next((e for e in exports if e.get("report_sha256") == result.report_sha256), None)
    if export is None:
        raise Refusal(f"This project's journal records no export of {pack}.")
    if notice := left_over_notice(session):
        raise Refusal(f"Close-out would delete what an unfinished run left. {notice}")
    now = session.assessment
    signed = None if now.is_draft else now.recommendation
    if export.get("recommendation") != signed or not now.is_covered_by(export.get("assessed")):
        raise Refusal(f"The project has changed since {pack} was exported. Export it again.")


def close_out(
    session: Session, plan: CloseOutPlan, progress: Progress, *, one_time_key: bool = False
) -> Path:
    """Delete the raw evidence, and return the signed record. Cancel works until deleting starts."""
    seal(session, plan, progress, one_time_key=one_time_key)
    return delete_raw_evidence(session)


def seal(session: Session, plan: CloseOutPlan, progress: Progress, *, one_time_key: bool) -> None:
    """Put the pack and the signed record in the project, which is closed from then on."""
    from workbench.pack.signatures import sign_detached

    session.refuse_if_read_only()
    path, entries = session.folder.path, session.folder.journal.entries
    _refuse_unless_current(session, plan.pack, plan.verification)
    if entries[-1].hash != plan.journal_head:
        raise Refusal("The project has changed since the close-out was confirmed. Start again.")
    with refusing_os_errors(f"close out {path}"):
        _refuse_foreign_files(path, plan.pack)
    identity = signing_identity(one_time_key)
    record = readable(_record(session, plan))
    kept = {
        closed_project.FACTS: plan.facts_file,
        closed_project.JOURNAL: to_lines(
            entry.model_copy(update={"detail": None}) for entry in entries
        ),
        f"{closed_project.PENDING}/{RECORD}": record,
        f"{closed_project.PENDING}/{SIGNATURE}": sign_detached(record, identity),
        f"{closed_project.PENDING}/{names.SIGNER}": to_pem(identity.certificates),
    }
    with refusing_os_errors(f"close out {path}"), staging(path / closed_project.FOLDER) as staged:
        (staged / closed_project.PENDING).mkdir(parents=True)
        _keep_pack(plan, staged, progress)
        for name, content in kept.items():
            write_atomically(staged / name, content)
        progress.report("Deleting the raw evidence")
        put_in_place(staged, path / closed_project.FOLDER)


def delete_raw_evidence(session: Session) -> Path:
    """Delete the raw evidence of a sealed project, and return the signed record."""
    try:
        closed_project.finish(session.folder.path)
    finally:
        session.close()
    return record_path(session.folder.path)


def _keep_pack(plan: CloseOutPlan, staged: Path, progress: Progress) -> None:
    from workbench.pack.verify import verify

    progress.report("Copying the pack")
    if plan.pack.is_dir():
        copy = staged / closed_project.PACK_FOLDER
        source, target = (long_path(folder, always=True) for folder in (plan.pack, copy))
        shutil.copytree(source, target, symlinks=True, copy_function=_copy)
    else:
        copy = _copy(plan.pack, staged / closed_project.PACK_ZIP)
    result = verify(copy, progress=progress)
    if not result.passed or result.report_sha256 != plan.verification.report_sha256:
        raise Refusal(f"The copy of {plan.pack} does not verify. Nothing was deleted.")
    with OpenedPack(copy) as opened:
        write_atomically(staged / closed_project.RESULT, opened.read(names.ASSESSMENT))


def _copy(source: Path | str, target: Path | str) -> Path:
    """Copy a file durably, so that it is on the disk before the evidence is deleted."""
    shutil.copyfile(source, target)
    with Path(target).open("r+b") as stream:
        sync_file(stream)
    return Path(target)


def _record(session: Session, plan: CloseOutPlan) -> DeletionJson:
    salt, until = project_salt(session.folder.journal.entries), session.project.retention.until
    hashes = {salted(salt, file.sha256) for file in session.folder.files()}
    return {
        "statement": "The raw evidence listed here was deleted from the project's folder.",
        "limits": _NOT_REACHED,
        "project": plan.project.id,
        "at": clock.now().isoformat(),
        "by": plan.project.identification.consultant or None,
        "retain_until": until.isoformat() if until else None,
        "report_sha256": plan.verification.report_sha256,
        "manifest_sha256": plan.verification.manifest_sha256,
        "journal_head": plan.journal_head,
        "files": plan.files,
        "bytes": plan.size,
        "salted_sha256": sorted(hashes),
    }


def record_path(project: Path) -> Path:
    return project / closed_project.FOLDER / closed_project.RECORD / RECORD


def finish_close_out(project: Path) -> Path:
    """Finish a close-out that was interrupted. Close any session on the project first."""
    if not (closed_project.is_closed(project) and closed_project.is_unfinished(project)):
        raise Refusal(f"{project} has no interrupted close-out.")
    folder = ProjectFolder(project)
    if obstacle := folder.lock():
        raise Refusal(f"{project} cannot be changed: {obstacle}.")
    try:
        closed_project.finish(project)
    finally:
        folder.unlock()
    return record_path(project)
