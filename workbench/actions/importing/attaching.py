"""Saying what attachments belong to, and getting at their content."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from workbench.actions.session import Session
from workbench.base.errors import Refusal, refusing_os_errors
from workbench.base.files import write_atomically
from workbench.base.formatting import listing
from workbench.decision.assessment import Assessment
from workbench.model.evidence.batch import KeptFile
from workbench.model.evidence.run import Run
from workbench.model.keys import Key
from workbench.model.project.attachments import TARGETS
from workbench.pack.payload import portable_name

_PART = re.compile(r"[^\W_]+")
_SHORTEST_REFERENCE = 4
"""A shorter one could be any counter in a file's name."""


def target_changes(assessment: Assessment, ids: Iterable[str], target: str) -> dict[Key, Any]:
    """Give the edits that attach these files to a target such as run:R-0007, or to the project."""
    kind, name = checked_target(assessment, target)
    stated = {each: name if each == kind else "" for each in TARGETS}
    return {("attachments", file_id, each): stated[each] for file_id in ids for each in TARGETS}


def checked_target(assessment: Assessment, target: str) -> tuple[str, str]:
    """Split a target into its kind and its name. A run may also be given by its reference."""
    if target.strip().casefold() in ("", "project"):
        return "", ""
    kind, _, name = (part.strip() for part in target.partition(":"))
    sprint = assessment.sprint
    if kind == "run" and name:
        named = [run.id for run in assessment.facts.evidence.runs if run.reference == name]
        if name.upper() in sprint.trial_by_id:
            return kind, name.upper()
        if len(named) == 1:
            return kind, named[0]
        if named:
            raise Refusal(f"Several runs have the reference ‘{name}’: {listing(named)}. Name one.")
        raise Refusal(f"No run has the id or the reference ‘{name}’.")
    known = {
        "step": list(sprint.step_by_id),
        "finding": list(dict.fromkeys(finding.code for finding in assessment.findings)),
    }
    if kind not in known:
        raise Refusal(
            f"‘{target}’ is no target. Give run:R-0007, step:ID, finding:CODE or project."
        )
    if name not in known[kind]:
        there_are = listing(known[kind], 20) or "none yet"
        raise Refusal(f"There is no {kind} ‘{name}’. The {kind}s are: {there_are}.")
    return kind, name


def runs_named_by(files: Sequence[KeptFile], runs: Iterable[Run]) -> dict[str, str]:
    """For each picture whose name holds the reference of exactly one run, give that run's id."""
    pictures = [file for file in files if file.is_picture]
    by_reference = defaultdict(list)
    for run in runs if pictures else ():
        key = "".join(_PART.findall(run.reference.casefold()))
        if len(key) >= _SHORTEST_REFERENCE:
            by_reference[key].append(run.id)
    found = {}
    for file in pictures:
        parts = _PART.findall(file.name.rpartition(".")[0].casefold())
        spans = {"".join(parts[a:b]) for b in range(len(parts) + 1) for a in range(b)}
        named = [run_id for span in spans for run_id in by_reference.get(span, ())]
        if len(named) == 1:
            found[file.id] = named[0]
    return found


def copy_to_open(session: Session, file: KeptFile) -> Path:
    """Write a copy under the file's own name, for another program to show.

    It lies in the project as unfinished work does, so that it is cleared away with that.
    """
    session.refuse_if_read_only()
    folder = session.folder.path / f".opened.{file.sha256[:8]}.partial"
    path = folder / portable_name(file.name)
    with refusing_os_errors(f"open {file.name}"):
        folder.mkdir(exist_ok=True)
        if not path.exists():
            write_atomically(path, session.folder.store.read(file.sha256))
    return path
