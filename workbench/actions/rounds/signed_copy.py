"""Getting the signed round back, once an import has voided its sign-off."""

import shutil
from pathlib import Path

from workbench.actions.rounds.new_round import as_signed, entries_as_signed, signed_values
from workbench.actions.running.pending_results import held_back
from workbench.actions.session import Session
from workbench.base.cross_platform import long_path
from workbench.base.errors import Refusal, refusing_os_errors
from workbench.base.files import write_atomically
from workbench.base.formatting import listing
from workbench.base.staging import put_in_place, staging
from workbench.decision.assessment import Assessment, assess
from workbench.model.journal import to_lines
from workbench.model.keys import changed
from workbench.rules.finding import ROUND_RULES, Severity
from workbench.storage.attachments import FORMAT_1_FOLDER
from workbench.storage.journal_file import Journal
from workbench.storage.project_folder import (
    JOURNAL,
    ProjectFolder,
    refuse_if_occupied,
)

_OF_THE_TRIGGER = (
    ROUND_RULES["requalification-due"].code,
    ROUND_RULES["changed-without-trials"].code,
)


def copy_as_signed(session: Session, path: Path) -> Assessment:
    """Copy what was signed off into a project of its own. The original is only read."""
    source, signed = session.folder.path, as_signed(session)
    if not session.assessment.sign_off_is_void:
        raise Refusal(f"{source} has no voided sign-off, so there is nothing to bring back.")
    if signed.is_draft:
        raise Refusal(
            f"More than an import or a trigger has changed in {source} since the sign-off. "
            "Put the other edits back first, or sign it off again."
        )
    if against := _found_since(session.assessment, signed):
        raise Refusal(
            f"Later evidence tells against what was signed off: {listing(against)}. "
            "A copy without it would hide that."
        )
    if unfinished := held_back(session, signed.recommendation):
        raise Refusal(unfinished)
    refuse_if_occupied(path)
    target = path.resolve()
    if target.is_relative_to(source.resolve()):
        raise Refusal(f"{path} lies inside the project. Put the copy beside it.")
    with refusing_os_errors(f"make the project {path}"), staging(target) as staged:
        staged.mkdir(parents=True)
        for name in (session.folder.store.root.name, FORMAT_1_FOLDER):
            if (source / name).is_dir():
                old, new = (long_path(home / name, always=True) for home in (source, staged))
                shutil.copytree(old, new, symlinks=True)
        write_atomically(staged / JOURNAL, to_lines(entries_as_signed(session)))
        copy = ProjectFolder(staged)
        copy.journal = Journal(staged / JOURNAL)
        copy.save(signed.project)
        put_in_place(staged, target)
    return signed


def _found_since(now: Assessment, signed: Assessment) -> list[str]:
    """What all the evidence holds against the signed bundle, beyond what was signed off."""
    whole = assess(
        now.facts.model_copy(update={"project": changed(now.project, signed_values(now.facts))})
    )
    known = {*_OF_THE_TRIGGER, *(finding.code for finding in signed.today.findings)}
    deciding = (finding for finding in whole.findings if finding.severity is not Severity.NOTE)
    found = [finding.title.lower() for finding in deciding if finding.code not in known]
    before, after = (sum(t.is_adverse for t in a.sprint.tally.counted) for a in (signed, whole))
    if after > before:
        found.append("further adverse trials")
    return list(dict.fromkeys(found))
