"""Fitting a reading into what a project already holds: what is new, known, mended or at odds."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from workbench.evidence.batch import Batch, Evidence, FileRole, StoredFile
from workbench.evidence.ids import problem_id, run_id
from workbench.evidence.problem import Problem, ProblemKind
from workbench.evidence.run import CheckSource, RecordCheck, Run, standing_checks
from workbench.readers.reading import Reading, TakenFile


@dataclass
class Reconciled:
    batch: Batch
    files: list[StoredFile]
    """The files that the project does not list yet."""
    run_ids: dict[str, str]
    """The project's id for each provisional one."""
    new_runs: int
    problems: list[Problem]
    """Every problem of this reading, whether or not the project knew of it."""

    @property
    def is_empty(self) -> bool:
        return self.batch.is_empty and not self.files


def reconcile(reading: Reading, evidence: Evidence, held: Sequence[StoredFile]) -> Reconciled:
    runs = _Runs(evidence)
    for run in reading.runs:
        runs.add(run)
    files = [_stored(file, runs.ids) for file in reading.files if file.owner not in runs.set_aside]
    known_digests = {bundle.digest for bundle in evidence.bundles}
    bundles = {b.digest: b for b in reversed(reading.bundles) if b.digest not in known_digests}

    held_hashes = {file.sha256 for file in (*held, *files)}
    problems = [
        problem
        for problem in (*reading.problems, *runs.conflicts)
        if not (problem.kind is ProblemKind.NOT_IMPORTED and problem.wanted_sha256 in held_hashes)
    ]
    checks = [c.model_copy(update={"run_id": runs.ids[c.run_id]}) for c in reading.checks]
    batch = Batch(
        bundles=tuple(reversed(bundles.values())),
        runs=tuple(runs.added.values()),
        checks=new_checks(checks, evidence),
        problems=_new_problems(problems, evidence),
        settles=_settled(evidence, reading, files, problems),
    )
    new_runs = len(set(runs.added) - {run.id for run in evidence.runs})
    return Reconciled(batch, _new_files(files, held), runs.ids, new_runs, problems)


class _Runs:
    """Gives each run its id. A run counts once, however often it is imported."""

    def __init__(self, evidence: Evidence) -> None:
        self._by_key = {run.key: run for run in evidence.runs}
        self.ids: dict[str, str] = {}
        self.added: dict[str, Run] = {}
        self.conflicts: list[Problem] = []
        self.set_aside: set[str] = set()
        """Copies whose files must not replace those of the copy that counts."""

    def add(self, run: Run) -> None:
        known = self._by_key.get(run.key)
        self.ids[run.id] = known.id if known else run_id(len(self._by_key) + 1)
        if known is None or (known.damaged and not run.damaged):
            self._keep(run.model_copy(update={"id": self.ids[run.id]}))
        elif known.report_sha256 == run.report_sha256:
            self._complete(known, run)
        else:
            self.set_aside.add(run.id)
            if not run.damaged and _result(run) != _result(known):
                self.conflicts.append(
                    Problem(
                        kind=ProblemKind.CHANGED_HASH,
                        path=run.path + "/report.json",
                        cause=f"it has the run id of {known.id}, but reports something else",
                        wanted_sha256=known.report_sha256,
                    )
                )

    def _complete(self, known: Run, run: Run) -> None:
        """The same report may come again with its case folder or its screenshots."""
        update = {}
        if run.case_id and not known.case_id:
            update = {n: getattr(run, n) for n in ("case_id", "fault_class", "expected", "trial")}
        if _pictures(run) > _pictures(known):
            update["steps"] = run.steps
        if update:
            self._keep(known.model_copy(update=update))

    def _keep(self, run: Run) -> None:
        self._by_key[run.key] = self.added[run.id] = run


def _pictures(run: Run) -> int:
    return sum(bool(step.before) + bool(step.after) for step in run.steps)


def _result(run: Run) -> tuple[object, ...]:
    """What a report says, apart from how its JSON is laid out."""
    binding = (run.bundle_digest, run.contract)
    return (run.reported, run.wrote, run.stop, run.effects, run.inputs, run.model_calls, binding)


def _stored(file: TakenFile, run_ids: dict[str, str]) -> StoredFile:
    return StoredFile(
        path=file.path,
        sha256=file.sha256,
        size=file.size,
        role=file.role,
        owner=run_ids.get(file.owner, file.owner),
        name=file.name,
    )


def _new_files(files: list[StoredFile], held: Sequence[StoredFile]) -> list[StoredFile]:
    latest = {file.place: file.sha256 for file in held}
    new = []
    for file in files:
        if latest.get(file.place) != file.sha256:
            latest[file.place] = file.sha256
            new.append(file)
    return new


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
    return (problem.kind, problem.path, problem.wanted_sha256, problem.contract)


def _new_problems(problems: list[Problem], evidence: Evidence) -> tuple[Problem, ...]:
    known = {_identity(problem) for problem in evidence.open_problems()}
    new = {_identity(p): p for p in problems if _identity(p) not in known}
    first = len(evidence.problems) + 1
    return tuple(
        problem.model_copy(update={"id": problem_id(number)})
        for number, problem in enumerate(new.values(), start=first)
    )


def _settled(
    evidence: Evidence, reading: Reading, files: list[StoredFile], problems: list[Problem]
) -> tuple[str, ...]:
    """Earlier problems for which this reading brings the right file."""
    troubled = {problem.path for problem in problems}
    sound = [file for file in files if file.path not in troubled]
    sound_paths = {file.path for file in sound}
    by_hash = defaultdict(list)
    for file in sound:
        by_hash[file.sha256].append(file)
    whole_bundles = {bundle.digest for bundle in reading.bundles if not bundle.damaged}

    def is_settled(problem: Problem) -> bool:
        if not problem.wanted_sha256:
            return problem.kind is not ProblemKind.MISSING_SIDE_FILE and problem.path in sound_paths
        if problem.wanted_sha256 in whole_bundles:
            return True
        return any(_is_the_file(problem, file) for file in by_hash[problem.wanted_sha256])

    return tuple(problem.id for problem in evidence.open_problems() if is_settled(problem))


def _is_the_file(problem: Problem, file: StoredFile) -> bool:
    """Oracles of different trials can be byte for byte the same, so a hash is not enough."""
    if file.role in (FileRole.REPORT, FileRole.BUNDLE) or problem.kind is ProblemKind.NOT_IMPORTED:
        return True
    return file.path == problem.path
