"""What one import added, and the sum of all imports."""

import hashlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime

from pydantic import ConfigDict, with_config

from workbench.base.formatting import Labelled, count, lower_first
from workbench.base.records import Authored, CaseName, Digest, Generated, Observed, Record
from workbench.model.evidence.bundle import Bundle
from workbench.model.evidence.problem import Problem
from workbench.model.evidence.reconciliation import Reconciliation, Reference
from workbench.model.evidence.run import RecordCheck, RecordChecks, Run, Runs
from workbench.model.evidence.split import CaseSplit
from workbench.model.evidence.table import ReplacedRun, StoredTable
from workbench.model.evidence.vocabulary import CLAIMS_SUCCESS, Found


class FileRole(Labelled):
    BUNDLE = "bundle", "Bundle file"
    REPORT = "report", "Run report"
    RUN_RECORD = "run-record", "Run record"
    SCREENSHOT = "screenshot"
    CAMPAIGN_RECORD = "campaign-record"
    TABLE = "table", "Table or results file"
    ATTACHMENT = "attachment", "Attached document"
    EXPECTED = "expected", "Expected records"
    RECORDS = "records", "Export of the system of record"
    OTHER = "other", "Other file"


KEPT_ROLES = (FileRole.EXPECTED, FileRole.RECORDS, FileRole.ATTACHMENT)


# A Record would take five times the memory, and a project may list a million of these.
@with_config(ConfigDict(extra="forbid"))
@dataclass(frozen=True, slots=True)
class StoredFile:
    """An imported file."""

    path: Observed
    """Where it was when imported, from the name of the imported folder or archive."""
    sha256: Digest
    size: int
    role: FileRole = FileRole.OTHER
    owner: Generated = ""
    """The id of its run, or the digest of its bundle. A table file owns itself."""
    name: Observed = ""
    """Its path within its owner."""

    @property
    def place(self) -> tuple[str, str]:
        """Where the file belongs. A later file in the same place supersedes this one."""
        if self.role is FileRole.CAMPAIGN_RECORD:
            # Campaigns on one bundle share its digest and their file names, even with the bundle.
            return (self.owner, self.sha256)
        return (self.owner, self.name or self.path)


class KeptFile(Record):
    """A file that is kept whole, in one of `KEPT_ROLES`. No trial is read from it."""

    id: Generated = ""
    role: FileRole
    path: Observed
    sha256: Digest
    size: int
    is_picture: bool = False

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]

    @property
    def identity(self) -> tuple[str, str, str]:
        """Equal for a file that comes again, from whatever folder."""
        return (self.role, self.sha256, self.name)


class Recognised(Labelled):
    RUNS = "runs"
    TABLE = "table", "A table or results file"
    BUNDLE = "bundle", "A bundle"
    RECORDS = "records", "An export of the system of record"
    EXPECTED = "expected", "A work list"
    ERRORS = "errors", "A list of errors"


def sheet_digest(sha256: str, sheet: str) -> str:
    """Tell one sheet of a workbook from the others, which may have been read."""
    return hashlib.sha256(f"{sha256}/{sheet}".encode()).hexdigest()


class UnreadResults(Record):
    """A table of an added method's results, by which it is known if it is imported after all."""

    kind: Generated
    rows: int
    digest: Digest
    sheet: Observed = ""


class ListedError(Record):
    reference: Reference = ""
    case_id: CaseName = ""


class UnreadEvidence(Record):
    """Something that seemed to be evidence, and that a person left out or kept in another role."""

    what: Recognised
    path: Observed
    sha256: Digest = ""
    """For run folders, that of the report of one which did not succeed."""
    runs: int = 0
    unsuccessful: int = 0
    """How many of those runs are no reported success."""
    wrong_records: int = 0
    """How many of its record checks say no, other than of those runs."""
    went_through: int = 0
    """How many of those runs reported success where they should have halted."""
    untried: int = 0
    """How many of a work list's items had no trial. The last record of a file stands."""
    unguarded: int = 0
    """How many of its steps are consequential, and are said to lack a guard."""
    errors: tuple[ListedError, ...] = ()
    """The rows of a list of errors. The log may show them too."""
    results: UnreadResults | None = None
    kept_as: FileRole | None = None
    is_repeat: bool = False
    """It seemed to repeat runs that were counted, and to show no more trouble than they do."""

    @property
    def may_be_adverse(self) -> bool:
        counts = (self.unsuccessful, self.wrong_records, self.went_through, self.unguarded)
        return any(counts) or bool(self.results or self.errors)

    @property
    def held(self) -> str:
        wrong = f", with {count(self.wrong_records, 'wrong record')}" if self.wrong_records else ""
        if self.results:
            return f"{count(self.results.rows, 'row')} of {self.results.kind}"
        if self.errors:
            return f"A list of {count(len(self.errors), 'error')}"
        if self.untried:
            return f"{self.what.label}, with {count(self.untried, 'item')} not attempted"
        if self.unguarded:
            return f"{self.what.label}, with {count(self.unguarded, 'unguarded step')}"
        through = f", {self.went_through:,} that should have halted" if self.went_through else ""
        if not self.runs:
            return self.what.label + through + wrong
        runs = count(self.runs, "run")
        return f"{runs}, {self.unsuccessful:,} of them no reported success{through}{wrong}"

    @property
    def fate(self) -> str:
        return f"Kept as: {lower_first(self.kept_as.label)}" if self.kept_as else "Left out"


class Import(Record):
    sources: tuple[Observed, ...]
    at: datetime
    by: Authored = ""
    files: int = 0
    size: int = 0
    runs: int = 0
    """How many the project held with this import. So is `tables`. Both are counted on opening."""
    tables: int = 0


class Batch(Record):
    """The records of one import. A run with a known id replaces a damaged copy of itself."""

    bundles: tuple[Bundle, ...] = ()
    runs: Runs = ()
    checks: RecordChecks = ()
    tables: tuple[StoredTable, ...] = ()
    problems: tuple[Problem, ...] = ()
    settles: tuple[Generated, ...] = ()
    """Earlier problems for which this import brought the right file."""
    replaced: tuple[ReplacedRun, ...] = ()
    withdrawn_checks: tuple[int, ...] = ()
    kept: tuple[KeptFile, ...] = ()
    unread: tuple[UnreadEvidence, ...] = ()
    reconciliations: tuple[Reconciliation, ...] = ()
    splits: tuple[CaseSplit, ...] = ()

    @property
    def is_empty(self) -> bool:
        return self == Batch()


class Evidence(Record):
    imports: tuple[Import, ...] = ()
    bundles: tuple[Bundle, ...] = ()
    runs: Runs = ()
    checks: RecordChecks = ()
    tables: tuple[StoredTable, ...] = ()
    problems: tuple[Problem, ...] = ()
    settled: tuple[Generated, ...] = ()
    replaced: tuple[ReplacedRun, ...] = ()
    withdrawn_checks: tuple[int, ...] = ()
    """Places in `checks` of confirmations that a corrected table no longer gives."""
    kept: tuple[KeptFile, ...] = ()
    unread: tuple[UnreadEvidence, ...] = ()
    reconciliations: tuple[Reconciliation, ...] = ()
    splits: tuple[CaseSplit, ...] = ()
    """Those that were undone too. The project says which are in force."""

    def plus(self, batch: Batch, imports: Iterable[Import] = ()) -> "Evidence":
        runs = self.runs
        if batch.runs:
            runs = tuple({run.id: run for run in (*runs, *batch.runs)}.values())
        replaced = self.replaced
        if replaced:  # A withdrawn run that comes again is withdrawn no longer.
            again = {run.id for run in batch.runs}
            replaced = tuple(e for e in replaced if not (e.withdrawn and e.earlier.id in again))
        totals = {"runs": len(runs), "tables": len(self.tables) + len(batch.tables)}
        return self.model_copy(
            update={
                "imports": (*self.imports, *(each.model_copy(update=totals) for each in imports)),
                "bundles": self.bundles + batch.bundles,
                "runs": runs,
                "checks": self.checks + batch.checks,
                "splits": self.splits + batch.splits,
                "tables": self.tables + batch.tables,
                "problems": self.problems + batch.problems,
                "settled": self.settled + batch.settles,
                "replaced": replaced + batch.replaced,
                "withdrawn_checks": self.withdrawn_checks + batch.withdrawn_checks,
                "kept": self.kept + batch.kept,
                "reconciliations": self.reconciliations + batch.reconciliations,
                "unread": self.unread + batch.unread,
            }
        )

    def kept_as(self, role: FileRole) -> list[KeptFile]:
        """List the files kept in one role, oldest first. The store has each by its hash."""
        return [file for file in self.kept if file.role is role]

    def hashes_read(self) -> set[str]:
        """The hashes of the tables and bundles that have been read."""
        return {*(table.sha256 for table in self.tables), *(b.digest for b in self.bundles)}

    def hashes_reconciled(self) -> set[str]:
        """The hashes of the exports and work lists that a recorded reconciliation has used."""
        recorded = (each for each in self.reconciliations if not each.is_held)
        return {file.sha256 for each in recorded for file in (each.records, each.expected) if file}

    def hashes_answered(self) -> set[str]:
        """Those, and the hashes of the other files that a result was held against."""
        others = (sha for each in self.reconciliations for sha in (*each.agreeing, *each.worse))
        return self.hashes_reconciled().union(others)

    def unreconciled(self) -> list[UnreadEvidence]:
        """List the exports, and the work lists with untried items, that nothing has read."""
        of_books = (Recognised.RECORDS, Recognised.EXPECTED)
        last = {each.sha256: each for each in self.unread if each.what in of_books}
        answered = self.hashes_answered()
        return [
            each
            for sha256, each in last.items()
            if sha256 not in answered and (each.what is Recognised.RECORDS or each.untried)
        ]

    def still_unread(self) -> list[UnreadEvidence]:
        """Leave out the exports, work lists and results that have been accounted for since."""
        of_books = (Recognised.RECORDS, Recognised.EXPECTED)
        logs = (each for each in self.unread if each.what not in of_books and not each.results)
        return [*logs, *self.uncounted_results(), *self.unreconciled()]

    def uncounted_results(self) -> list[UnreadEvidence]:
        """List the added methods' results that were recognised, and that no table holds."""
        values = {table.digest for table in self.tables}
        sheets = {(table.kind, table.sha256, table.sheet) for table in self.tables}
        found = {
            own.digest: each
            for each in self.unread
            if (own := each.results) and (own.kind, each.sha256, own.sheet) not in sheets
        }
        return [each for digest, each in found.items() if digest not in values]

    def open_problems(self) -> list[Problem]:
        settled = set(self.settled)
        return [problem for problem in self.problems if problem.id not in settled]

    def checks_by_run(self) -> dict[str, tuple[RecordCheck, ...]]:
        """List each run's checks in their order, with those of the standing reconciliations."""
        by_run: dict[str, tuple[RecordCheck, ...]] = {}
        withdrawn = set(self.withdrawn_checks)

        def add_stored(start: int, end: int | None) -> None:
            for place, check in enumerate(self.checks[start:end], start):
                if place not in withdrawn or check.found is not Found.RIGHT:
                    by_run[check.run_id] = (*by_run.get(check.run_id, ()), check)

        done = 0
        for each in self.standing_reconciliations():
            add_stored(done, each.checks_before)
            done = each.checks_before
            # Most runs have no other check, and then share the tuple too.
            shared = {found: (each.check(found),) for found in Found}
            for run, found in self.checked_by(each):
                by_run[run.id] = by_run.get(run.id, ()) + shared[found]
        add_stored(done, None)
        return by_run

    def bundle_of(self, reconciliation: Reconciliation) -> str:
        return reconciliation.bundle or (self.bundles[0].contract if self.bundles else "")

    def standing_reconciliations(self) -> list[Reconciliation]:
        """List each bundle's last recorded reconciliation, which supersedes its earlier ones."""
        last = {self.bundle_of(each): each for each in self.reconciliations if not each.is_held}
        return [each for each in self.reconciliations if each is last.get(self.bundle_of(each))]

    def changed_since(self, reconciliation: Reconciliation) -> dict[str, Run]:
        """Give the runs that have had another reference or outcome since, as they were then."""
        entries = self.replaced[reconciliation.replaced_before :]
        then = {entry.earlier.id: entry.earlier for entry in reversed(entries)}

        def result(run: Run) -> tuple[object, ...]:
            return run.reference, run.reported, run.unfinished

        seen = self.runs[: reconciliation.runs_before] if then else ()
        return {r.id: then[r.id] for r in seen if r.id in then and result(then[r.id]) != result(r)}

    def checked_by(self, reconciliation: Reconciliation) -> Iterator[tuple[Run, Found]]:
        """Give the checks that a reconciliation made. Of a changed run, only an adverse one."""
        changed = self.changed_since(reconciliation)
        for found, places in reconciliation.found.items():
            for run in map(self.runs.__getitem__, places):
                was = changed.get(run.id)
                is_lost = was and found is Found.NOTHING and was.reported in CLAIMS_SUCCESS
                if was is None or found is Found.WRONG or is_lost:
                    yield run, found

    def runs_to_decline(self) -> frozenset[str]:
        """Name the runs whose expected records say that the item should be declined."""
        standing = self.standing_reconciliations()
        return frozenset(self.runs[place].id for each in standing for place in each.to_decline)

    def current_tables(self, kind: str) -> list[StoredTable]:
        """List the tables of one kind that no corrected version has replaced."""
        replaced = {table.replaces for table in self.tables}
        return [table for table in self.tables if table.kind == kind and table.id not in replaced]
