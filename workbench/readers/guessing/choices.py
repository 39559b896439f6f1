"""Reading dropped paths as the user chose for each file, or else as guessed."""

from collections.abc import Collection, Sequence
from collections.abc import Mapping as ByKey
from pathlib import Path

from workbench.base.errors import Refusal
from workbench.base.formatting import count, listing
from workbench.base.progress import Progress
from workbench.model.evidence.batch import FileRole, Recognised, UnreadEvidence
from workbench.model.evidence.bundle import Bundle
from workbench.model.evidence.run import Run
from workbench.model.evidence.vocabulary import CLAIMS_SUCCESS
from workbench.readers.definitions.bundle import read_stated_bundle
from workbench.readers.flow.kept_report import unread_report
from workbench.readers.guessing.files import Seen, look_at_files, read_alone
from workbench.readers.guessing.guess import Guess, Use
from workbench.readers.guessing.run_log import LogGuess
from workbench.readers.keeping import keep
from workbench.readers.reading import LooseFile, Reading, Skipped
from workbench.readers.recognise import distance_from_what_runs, gather_paths
from workbench.readers.source import Source, name_of
from workbench.readers.tables.mapping import Mapping

_READ = (Use.EVIDENCE, Use.RUN_LOG)
_ENGINE_RUNS = "the engine's runs"


def read_as_chosen(
    paths: Sequence[Path],
    progress: Progress,
    mapping: Mapping,
    choices: ByKey[str, Use],
    references: Collection[str],
    into: Path,
    earlier: Reading | None = None,
) -> tuple[Reading, list[Guess]]:
    """Read without changing anything. A file that cannot be read as chosen says so in its guess."""
    reading, refused = gather_paths(paths, progress, into)
    try:
        guesses = [_unopened(path, refusal, choices) for path, refusal in refused.items()]
        every = look_at_files(reading.loose, mapping, references, progress, earlier)
        _propose_one_of_each(every, reading)
        has_package = any(seen.guess.use is Use.BUNDLE for seen in every)
        guesses += _choose_bundles_and_runs(reading, choices, has_package=has_package)
        for seen in progress.track("Reading files", every):
            guess = seen.guess
            guess.chosen = choices[guess.key] if choices.get(guess.key) in guess.uses else None
            try:
                _use(seen, reading, mapping, progress)
            except Refusal as refusal:
                guess.needs = refusal
            guesses.append(guess)
        reading.bundles.sort(key=distance_from_what_runs)
    except BaseException:
        reading.close()
        raise
    return reading, guesses


def _unopened(path: Path, refusal: Refusal, choices: ByKey[str, Use]) -> Guess:
    uses, why = (Use.EVIDENCE, Use.LEAVE_OUT), "Mend it, or choose to leave it out."
    guess = Guess(str(path), path.name, "A file that cannot be read", why, uses)
    guess.chosen = choices.get(guess.key)
    guess.needs = refusal if guess.use is Use.EVIDENCE else None
    return guess


def _propose_one_of_each(every: Sequence[Seen], reading: Reading) -> None:
    """Do not propose a guess beside the real thing, of which it is often a summary or a copy."""
    for seen in every:
        guess = seen.guess
        is_second_bundle = guess.uses[0] is Use.BUNDLE and any(map(_can_run, reading.bundles))
        is_second_log = guess.uses[0] is Use.RUN_LOG and reading.runs and not seen.is_recognised
        if is_second_bundle or is_second_log:
            why = f"{guess.why} It may only repeat what was recognised beside it."
            seen.settle(guess.seems, why, Use.ATTACHMENT, guess.uses)
        if is_second_log and seen.log:
            seen.is_repeat = _may_repeat(seen.log, reading)


def _may_repeat(log: LogGuess, reading: Reading) -> bool:
    """The halts of seeded faults account for a log's trouble only if it could list every run."""
    unsuccessful = _unsuccessful(reading)
    if log.endings.total() < len(reading.runs):
        unsuccessful = [run for run in unsuccessful if not run.fault_class]
    return log.trouble <= len(unsuccessful)


def note_logs_left_out(reading: Reading, progress: Progress) -> None:
    """Put on record each loose file that seems to show failures or wrong records."""
    try:
        every = look_at_files(reading.loose, Mapping(), (), progress, reading)
        tables = [seen for seen in every if seen.log]
        _propose_one_of_each(tables, reading)
        reading.unread += [u for seen in tables for u in seen.unread(None) if u.may_be_adverse]
        reading.unread += [report for seen in every for report in _as_report(seen)]
    except BaseException:
        reading.close()
        raise


def _as_report(seen: Seen) -> list[UnreadEvidence]:
    """The engine's reader passes over a report under another name, such as ‘report (1).json’."""
    return unread_report(Source.of_one(seen.file, Reading()), seen.file.path, None)


def _unsuccessful(reading: Reading) -> list[Run]:
    return [run for run in reading.runs if run.reported not in CLAIMS_SUCCESS]


def _use(seen: Seen, reading: Reading, mapping: Mapping, progress: Progress) -> None:
    guess, file = seen.guess, seen.file
    if guess.use in _READ:
        if not seen.is_recognised:
            seen.read = read_alone(seen, guess.mapping or mapping, progress, is_named=True)
            guess.needs = next(iter(seen.read.unanswered), None)
            if seen.other_sheets and not guess.like_sheets:
                reason = f"only its sheet {guess.sheet} is read as a run log"
                reading.skipped += [
                    Skipped(f"{file.shown}, sheet {name}", reason) for name in seen.other_sheets
                ]
        reading.add_tables_of(seen.read)
        reading.unread += seen.read.unread
        return
    guess.needs = None
    source, role = Source.of_one(file, reading), None
    if guess.use is Use.LEAVE_OUT:
        reading.warnings += seen.read.warnings if guess.chosen is None else []
        reading.unread += _as_report(seen)
    elif guess.use is Use.BUNDLE:
        role = FileRole.BUNDLE
        read_stated_bundle(source, name_of(file.path), is_one_file=True)
    else:
        role = FileRole(guess.use.value)
        keep(source, file.path, role, mapping, is_table=seen.table is not None)
    reading.unread += seen.unread(role)


def _choose_bundles_and_runs(
    reading: Reading, choices: ByKey[str, Use], *, has_package: bool
) -> list[Guess]:
    """Describe the bundles and the engine's runs, and take out those that are not wanted."""
    has_robot = has_package or any(map(_can_run, reading.bundles))
    bundles, guesses = reading.bundles, []
    whole_files = {f.sha256: f for f in reading.files if f.role is FileRole.BUNDLE}
    reading.bundles = []
    for bundle in bundles:
        file = whole_files.get(bundle.digest)
        guess = _bundle_guess(bundle, is_one_file=file is not None, has_robot=has_robot)
        guess.chosen = choices.get(guess.key)
        guesses.append(guess)
        if guess.use is Use.BUNDLE:
            reading.bundles.append(bundle)
        elif file and guess.use is Use.ATTACHMENT:
            source = Source.of_one(LooseFile(file.tree, file.location, file.path), reading)
            keep(source, file.location, FileRole.ATTACHMENT, Mapping(), is_table=False)
        else:
            left = UnreadEvidence(what=Recognised.BUNDLE, path=bundle.path, sha256=bundle.digest)
            reading.unread.append(left)
    unwanted = {b.digest for b in bundles} - {b.digest for b in reading.bundles}
    reading.files = [
        file
        for file in reading.files
        if file.role is not FileRole.BUNDLE or file.owner not in unwanted
    ]
    if reading.runs or (reading.problems and not reading.bundles):
        guesses.append(_runs_guess(reading))
        guesses[-1].chosen = choices.get(_ENGINE_RUNS)
        if guesses[-1].use is Use.LEAVE_OUT:
            _leave_runs_out(reading)
    return guesses


def _leave_runs_out(reading: Reading) -> None:
    unsuccessful = _unsuccessful(reading)
    reading.unread.append(
        UnreadEvidence(
            what=Recognised.RUNS,
            path=listing(reading.sources),
            runs=len(reading.runs),
            unsuccessful=len(unsuccessful),
            sha256=unsuccessful[-1].report_sha256 if unsuccessful else "",
        )
    )
    reading.runs, reading.checks = [], []
    reading.files = [f for f in reading.files if f.role in (FileRole.BUNDLE, FileRole.ATTACHMENT)]
    folders = tuple(bundle.path for bundle in reading.bundles)
    reading.problems = [p for p in reading.problems if p.path.startswith(folders)]


def _can_run(bundle: Bundle) -> bool:
    """A diagram often only describes the robot."""
    return bundle.tool != "BPMN"


def _bundle_guess(bundle: Bundle, *, is_one_file: bool, has_robot: bool) -> Guess:
    steps = bundle.steps or bundle.defined_steps
    why = f"It holds ‘{bundle.setting.workflow_name}’"
    why += f", with {count(len(steps), 'step')}." if steps else "."
    uses = [Use.BUNDLE, Use.LEAVE_OUT]
    if is_one_file:
        uses.insert(0 if has_robot and not _can_run(bundle) else 1, Use.ATTACHMENT)
    seems = f"A workflow of {bundle.tool}" if bundle.tool else "A workflow"
    return Guess(f"{bundle.path} {bundle.digest}", bundle.path, seems, why, tuple(uses))


def _runs_guess(reading: Reading) -> Guess:
    good = sum(run.reported in CLAIMS_SUCCESS for run in reading.runs)
    uses = (Use.EVIDENCE, Use.LEAVE_OUT)
    if not reading.runs:
        shown = listing(name_of(problem.path) for problem in reading.problems)
        return Guess(_ENGINE_RUNS, shown, "Damaged evidence", "It cannot be read as it is.", uses)
    shown, why = count(len(reading.runs), "run folder"), f"{good:,} reported as a success."
    return Guess(_ENGINE_RUNS, shown, "Runs of openadapt-flow", why, uses)
