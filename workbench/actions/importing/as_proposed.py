"""Importing a customer's folder with nobody to ask: each file is taken as the preview proposes."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from workbench.actions.importing.import_plan import (
    ImportPlan,
    LooseRuns,
    commit_import,
    describe_loose_runs,
    plan_reading,
    store_files,
)
from workbench.actions.session import Session
from workbench.base.errors import Refusal, refusing_os_errors
from workbench.base.formatting import lower_first
from workbench.base.limits import OverLimit
from workbench.base.progress import Progress
from workbench.readers.guessing.choices import note_logs_left_out, read_as_chosen
from workbench.readers.guessing.guess import Guess, Use
from workbench.readers.guessing.outcome_words import describe_mapping
from workbench.readers.reading import Reading, Skipped
from workbench.readers.recognise import read_paths
from workbench.readers.tables.mapping import Mapping
from workbench.readers.tables.questions import NeedsAnswer
from workbench.storage.early_copies import EarlyCopies

_Read = tuple[Reading, list[Guess]]


def may_propose(paths: Sequence[Path], mapping: Mapping) -> bool:
    """Whether there is a folder to sort out, and no option says how to read its tables."""
    is_told = mapping.kind or mapping.columns or mapping.constants or mapping.sheet
    return not is_told and any(path.is_dir() or path.suffix.lower() == ".zip" for path in paths)


def import_as_proposed(
    session: Session,
    paths: Sequence[Path],
    progress: Progress,
    loose: LooseRuns,
    mapping: Mapping,
    replaces: str,
) -> ImportPlan:
    session.refuse_if_read_only()
    mapping = mapping.model_copy(update={"case": loose.case_id or mapping.case})
    # Nobody looks at a preview, so the engine's files are copied while they are read.
    with (
        refusing_os_errors(f"import into {session.folder.path}"),
        session.folder.copying_early() as early,
    ):
        reading, guesses = _read(session, paths, progress, mapping, early)
        logs = [guess.mapping for guess in guesses if guess.use is Use.RUN_LOG]
        if logs and all(log and "case_id" in log.constants for log in logs):
            loose = replace(loose, case="")  # The guess has made it the case of their rows.
        with plan_reading(session, reading, replaces, progress) as plan:
            describe_loose_runs(session, plan, loose)
            store_files(session, plan, progress, early)
    commit_import(session, plan)
    return plan


def _read(
    session: Session,
    paths: Sequence[Path],
    progress: Progress,
    mapping: Mapping,
    early: EarlyCopies,
) -> _Read:
    """Guess nothing beside the engine's runs or the workbench's own tables, which say it all."""
    try:
        known = read_paths(paths, progress, "", mapping, session.folder.path, early.hashing)
    except (NeedsAnswer, OverLimit):
        raise
    except Refusal:
        if proposed := _proposed(session, paths, progress, mapping, (Use.RUN_LOG, Use.RECORDS)):
            return proposed
        raise
    if known.runs or not known.loose or not all(read.table.export for read in known.tables):
        note_logs_left_out(known, progress)
        return known, []
    known.close()  # Its files are opened again as they are needed.
    proposed = _proposed(session, paths, progress, mapping, (Use.RUN_LOG,), known)
    return proposed or (known, [])


def _proposed(
    session: Session,
    paths: Sequence[Path],
    progress: Progress,
    mapping: Mapping,
    telling: Sequence[Use],
    earlier: Reading | None = None,
) -> _Read | None:
    """Read every file as proposed. None where no file has one of the `telling` uses."""
    references = {run.reference for run in session.evidence.runs} - {""}

    def read(choices: dict[str, Use]) -> _Read:
        into = session.folder.path
        return read_as_chosen(paths, progress, mapping, choices, references, into, earlier)

    reading, guesses = read({})
    if not any(guess.use in telling for guess in guesses):
        reading.close()
        return None
    if waiting := {guess.key: guess for guess in guesses if guess.needs}:
        reading.close()
        # A log that was only guessed stays out, on record. What is known to be evidence cannot.
        known = (guess.needs for guess in waiting.values() if not guess.mapping)
        if refusal := next(known, None):
            raise refusal
        reading, guesses = read(dict.fromkeys(waiting, Use.LEAVE_OUT))
        if not reading.found:
            reading.close()
            return None
        reading.warnings += [f"{each.shown}: {each.what_it_needs()}" for each in waiting.values()]
    _say_what_was_done(reading, guesses)
    return reading, guesses


def _say_what_was_done(reading: Reading, guesses: Sequence[Guess]) -> None:
    left = {guess.key: guess for guess in guesses if guess.use is Use.LEAVE_OUT}
    reading.loose = [file for file in reading.loose if file.key in left]
    for guess in guesses:
        if guess.use is Use.LEAVE_OUT:
            reading.skipped.append(Skipped(guess.shown, lower_first(guess.seems)))
        elif guess.use is Use.RUN_LOG and guess.mapping:
            reading.warnings.append(f"Guessed for {guess.shown}: {describe_mapping(guess.mapping)}")
