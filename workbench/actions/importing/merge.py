"""Fitting a reading into what a project already holds: what is new, known, mended or at odds."""

import posixpath
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from workbench.model.evidence.batch import (
    Batch,
    Evidence,
    FileRole,
    KeptFile,
    StoredFile,
    UnreadEvidence,
)
from workbench.model.evidence.bundle import Bundle
from workbench.model.evidence.ids import kept_file_id, problem_id, run_id
from workbench.model.evidence.problem import Problem, ProblemKind
from workbench.model.evidence.run import CheckSource, RecordCheck, Run, standing_checks
from workbench.readers.reading import Reading, TakenFile
from workbench.readers.source import folder_of

_NOT_SETTLED_BY_A_FILE = (ProblemKind.MISSING_SIDE_FILE, ProblemKind.PARTIAL_EXPORT)


@dataclass
class MergedReading:
    batch: Batch
    files: list[StoredFile]
    """The files that the project does not list yet."""
    run_ids: dict[str, str]
    """The project's id for each provisional one."""
    new_runs: int
    problems: list[Problem]
    """Every problem of this reading, whether or not the project knew of it."""


def merge_reading(
    reading: Reading, evidence: Evidence, held: Sequence[StoredFile]
) -> MergedReading:
    runs = _Runs(evidence, reading.bundles)
    for run in reading.runs:
        runs.add(run)
    files = [_stored(file, runs.ids) for file in reading.files if file.owner not in runs.set_aside]
    known_bundles = {(bundle.digest, bundle.contract) for bundle in evidence.bundles}
    bundles: dict[tuple[str, str], Bundle] = {}
    for bundle in reading.bundles:
        if (bundle.digest, bundle.contract) not in known_bundles:
            bundles.setdefault((bundle.digest, bundle.contract), bundle)

    sound_files = _SoundFiles(reading, files, runs.vouched_ids())
    held_hashes = {file.sha256 for file in (*held, *files)}
    problems = [
        problem
        for problem in (*reading.problems, *runs.conflicts)
        if not (problem.kind is ProblemKind.NOT_IMPORTED and problem.wanted_sha256 in held_hashes)
        and not sound_files.has_only_moved(problem)
    ]
    new_problems = _new_problems(problems, evidence)
    disputes = (problem for problem in new_problems if problem.disputed_run)
    checks = [replace(c, run_id=runs.ids[c.run_id]) for c in reading.checks]
    batch = Batch(
        bundles=tuple(bundles.values()),
        runs=tuple(runs.added.values()),
        checks=new_checks(checks, evidence),
        problems=new_problems,
        kept=_new_kept(reading.kept, evidence),
        unread=_new_unread(reading, evidence),
        settles=tuple(
            p.id for p in (*evidence.open_problems(), *disputes) if sound_files.settles(p)
        ),
    )
    new_runs = len(set(runs.added) - {run.id for run in evidence.runs})
    return MergedReading(batch, _new_files(files, held), runs.ids, new_runs, problems)


class _Runs:
    """Gives each run its id. A run counts once, however often it is imported."""

    def __init__(self, evidence: Evidence, new_bundles: Sequence[Bundle]) -> None:
        self._by_id: dict[str, Run] = {}
        self._id_by_name: dict[str, str] = {}
        for run in evidence.runs:
            self._index(run)
        bundles = (*evidence.bundles, *new_bundles)
        self._attested = {sha for b in bundles if not b.damaged for sha in b.attested_reports}
        self._counted_copy: dict[str, str] = {}
        self.ids: dict[str, str] = {}
        self.added: dict[str, Run] = {}
        self.conflicts: list[Problem] = []
        self.set_aside: set[str] = set()
        """Copies whose files must not replace those of the copy that counts."""

    def add(self, run: Run) -> None:
        names = filter(self._id_by_name.__contains__, _names(run))
        known = next((self._by_id[self._id_by_name[name]] for name in names), None)
        self.ids[run.id] = known.id if known else run_id(len(self._by_id) + 1)
        if known is None:
            self._count(run)
        elif known.report_sha256 == run.report_sha256:
            self._counted_copy.setdefault(known.id, run.id)
            self._complete(known, run)
        else:
            self._choose(known, run)

    def vouched_ids(self) -> set[str]:
        return {run.id for run in self._by_id.values() if self._is_vouched(run)}

    def _is_vouched(self, run: Run) -> bool:
        """Whether something outside the report gives its hash."""
        listed = run.listed_sha256 == run.report_sha256 or run.report_sha256 in self._attested
        return listed and not run.damaged

    def _choose(self, known: Run, run: Run) -> None:
        """Of two different copies the better attested one counts, and else the first."""
        loser = run
        if (self._is_vouched(run), known.damaged) > (self._is_vouched(known), run.damaged):
            loser = known
            self._count(run)
        else:
            self.set_aside.add(run.id)
        self._complete(self._by_id[known.id], loser)
        if not loser.damaged and _result(run) != _result(known):
            both_vouched = self._is_vouched(loser)
            self.conflicts.append(
                Problem(
                    kind=ProblemKind.CHANGED_HASH,
                    path=loser.path + "/report.json",
                    cause=f"it has the run id of {known.id}, but reports something else",
                    wanted_sha256=known.report_sha256 if both_vouched else "",
                    found_sha256=loser.report_sha256,
                    disputed_run="" if both_vouched else known.id,
                )
            )

    def _count(self, run: Run) -> None:
        project_id = self.ids[run.id]
        if project_id in self._counted_copy:
            self.set_aside.add(self._counted_copy[project_id])
        self._counted_copy[project_id] = run.id
        self._keep(replace(run, id=project_id))

    def _complete(self, known: Run, run: Run) -> None:
        """Add what a known run brings when it comes again: its case, screenshots or seal."""
        update = {}
        if run.case_id and not known.case_id:
            update = {n: getattr(run, n) for n in ("case_id", "fault_class", "expected", "trial")}
        if known.report_sha256 == run.report_sha256:
            if _pictures(run) > _pictures(known):
                update["steps"] = run.steps
            if self._is_vouched(run) and not self._is_vouched(known):
                update |= {"listed_sha256": run.listed_sha256, "damaged": False}
            elif run.damaged and not known.damaged and not self._is_vouched(known):
                update |= {"listed_sha256": run.listed_sha256, "damaged": True}
        if update:
            self._keep(replace(known, **update))

    def _keep(self, run: Run) -> None:
        for name in _names(self._by_id[run.id]) if run.id in self._by_id else ():
            if self._id_by_name.get(name) == run.id:
                del self._id_by_name[name]
        self.added[run.id] = run
        self._index(run)

    def _index(self, run: Run) -> None:
        self._by_id[run.id] = run
        for name in _names(run):
            self._id_by_name.setdefault(name, run.id)


def _names(run: Run) -> list[str]:
    """List what identifies a run. A changed report may have lost its key, so hashes count too."""
    return list(filter(None, (run.key, run.listed_sha256, run.report_sha256)))


def _pictures(run: Run) -> int:
    return sum(bool(step.before) + bool(step.after) for step in run.steps)


def _result(run: Run) -> tuple[object, ...]:
    """What a report says, apart from how its JSON is laid out."""
    binding = (run.bundle_digest, run.contract)
    return (run.reported, run.wrote, run.stop, run.effects, run.inputs, run.model_calls, binding)


def _stored(file: TakenFile, run_ids: dict[str, str]) -> StoredFile:
    owner = run_ids.get(file.owner, file.owner)
    return StoredFile(file.path, file.sha256, file.size, file.role, owner, file.name)


def _new_files(files: list[StoredFile], held: Sequence[StoredFile]) -> list[StoredFile]:
    latest = {file.place: file.sha256 for file in held}
    seen = {(file.place, file.sha256) for file in held}
    placed = [(file.place, file) for file in files]
    final = {place: file.sha256 for place, file in placed}
    new = []
    for place, file in placed:
        is_old_news = final[place] != file.sha256 and (place, file.sha256) in seen
        if latest.get(place) != file.sha256 and not is_old_news:
            latest[place] = file.sha256
            new.append(file)
    return new


def _new_kept(kept: Sequence[KeptFile], evidence: Evidence) -> tuple[KeptFile, ...]:
    known = {file.identity for file in evidence.kept}
    new = {file.identity: file for file in kept if file.identity not in known}
    return tuple(
        file.model_copy(update={"id": kept_file_id(number)})
        for number, file in enumerate(new.values(), start=len(evidence.kept) + 1)
    )


def _new_unread(reading: Reading, evidence: Evidence) -> tuple[UnreadEvidence, ...]:
    """A file that is counted already loses nothing by being left out or kept as well."""
    read = evidence.hashes_read() | {table.sha256 for table in reading.tables}
    # A method's results are known by their sheet and values, since their file may be read in part.
    results = evidence.model_copy(update={"unread": tuple(reading.unread)}).uncounted_results()
    new = [*(i for i in reading.unread if not i.results and i.sha256 not in read), *results]
    return tuple(item for item in dict.fromkeys(new) if item not in evidence.unread)


def new_checks(checks: Sequence[RecordCheck], evidence: Evidence) -> tuple[RecordCheck, ...]:
    """Leave out checks that say again what the same checker already said of the same run."""

    def said(check: RecordCheck) -> tuple[object, ...]:
        return (check.run_id, check.found, check.source, check.checked_by, check.corrects)

    # After a correction a person may accuse the run again; the same oracle file may not.
    standing = [c for run in evidence.checks_by_run().values() for c in standing_checks(run)]
    oracles = [check for check in evidence.checks if check.source is CheckSource.ORACLE]
    known = {said(check) for check in (*standing, *oracles)}
    return tuple({said(c): c for c in checks if said(c) not in known}.values())


def _identity(problem: Problem) -> tuple[str, ...]:
    if problem.kind is ProblemKind.MISSING_SIDE_FILE:
        return (problem.kind, problem.cause, problem.contract)
    hashes = (problem.wanted_sha256, problem.found_sha256, problem.landmark_sha256)
    return (problem.kind, problem.path, problem.contract, *hashes)


def _new_problems(problems: list[Problem], evidence: Evidence) -> tuple[Problem, ...]:
    disputes = (problem for problem in evidence.problems if problem.disputed_run)
    known = {_identity(problem) for problem in (*evidence.open_problems(), *disputes)}
    new = {_identity(p): p for p in problems if _identity(p) not in known}
    first = len(evidence.problems) + 1
    return tuple(
        problem.model_copy(update={"id": problem_id(number)})
        for number, problem in enumerate(new.values(), start=first)
    )


class _SoundFiles:
    """The sound files of a reading, and the problems that they put right."""

    def __init__(self, reading: Reading, files: list[StoredFile], vouched_runs: set[str]) -> None:
        faults = [p for p in reading.problems if p.kind is not ProblemKind.MISSING_SIDE_FILE]
        self._troubled = {problem.path for problem in faults}
        self._raised = set(map(_identity, faults))
        self._files = files
        self._whole_bundles = {bundle.digest for bundle in reading.bundles if not bundle.damaged}
        self._vouched_runs = vouched_runs

    @cached_property
    def _by_path(self) -> dict[str, StoredFile]:
        return {file.path: file for file in self._files if file.path not in self._troubled}

    @cached_property
    def _by_hash(self) -> dict[str, list[StoredFile]]:
        by_hash = defaultdict(list)
        for file in self._by_path.values():
            by_hash[file.sha256].append(file)
        return by_hash

    def settles(self, problem: Problem) -> bool:
        if problem.disputed_run:
            return problem.disputed_run in self._vouched_runs
        if problem.kind in _NOT_SETTLED_BY_A_FILE or _identity(problem) in self._raised:
            return False
        wanted = problem.wanted_sha256
        if not wanted:
            return self._is_replaced(problem) or self._opened_archive(problem.path)
        if wanted in self._whole_bundles or self._has_unique_file(problem):
            return True
        # Oracles of different trials can be byte for byte the same, so a hash is not enough.
        return any(file.sha256 == wanted for file in self._in_place_of(problem))

    def has_only_moved(self, problem: Problem) -> bool:
        """Whether a missing file is there under another name, as when a folder was renamed."""
        if problem.kind is not ProblemKind.MISSING_FILE or problem.found_sha256:
            return False
        wanted = problem.wanted_sha256
        if any(file.role is FileRole.REPORT for file in self._by_hash.get(wanted, ())):
            return True
        return bool(wanted) and any(file.sha256 == wanted for file in self._in_place_of(problem))

    def _is_replaced(self, problem: Problem) -> bool:
        return any(file.sha256 != problem.found_sha256 for file in self._in_place_of(problem))

    def _has_unique_file(self, problem: Problem) -> bool:
        return any(
            file.role in (FileRole.REPORT, FileRole.BUNDLE)
            or problem.kind is ProblemKind.NOT_IMPORTED
            for file in self._by_hash.get(problem.wanted_sha256, ())
        )

    def _in_place_of(self, problem: Problem) -> list[StoredFile]:
        paths = [problem.path]
        if problem.landmark_sha256:
            paths = [
                posixpath.normpath(posixpath.join(folder_of(landmark.path), problem.from_landmark))
                for landmark in self._by_hash.get(problem.landmark_sha256, ())
            ]
        return [self._by_path[path] for path in paths if path in self._by_path]

    def _opened_archive(self, path: str) -> bool:
        is_archive = path.lower().endswith(".zip")
        return is_archive and any(inner.startswith(path + "/") for inner in self._by_path)
