"""What an import took and skipped, as JSON: `import --json`."""

from collections import Counter
from collections.abc import Sequence
from typing import cast

from typing_extensions import TypedDict

from workbench.actions.importing.import_plan import ImportPlan
from workbench.actions.importing.other_files import OtherFile
from workbench.actions.importing.tables.intake import TakenTable
from workbench.model.evidence.batch import FileRole
from workbench.model.evidence.problem import ProblemKind
from workbench.readers.guessing.guess import Use
from workbench.rules.sprint.table_kinds import TRIALS


class TotalsJson(TypedDict, total=False):
    records: int
    """With the five that add up to it: for results files, before any selection."""
    passed: int
    failed: int
    errors: int
    skipped: int
    unscored: int


class TakenBundleJson(TypedDict):
    digest: str
    path: str


class TakenTableJson(TotalsJson):
    id: str | None
    """Null where the project held all of it already."""
    path: str
    sheet: str
    kind: str
    format: str | None
    rows: int
    left_out: int
    added: int
    changed: int
    removed: int
    replaces: str | None


class KeptFileJson(TypedDict):
    path: str
    role: FileRole
    sha256: str


class ProblemJson(TypedDict):
    kind: ProblemKind
    path: str
    message: str


class SkippedFileJson(TypedDict):
    path: str
    reason: str


class OtherFileJson(TypedDict):
    path: str
    seems: str
    why: str
    take_as: Use
    command: str | None
    """Null where it seems of no use, or lies in a ZIP."""


class ImportJson(TotalsJson):
    """What an import took and skipped."""

    bundles: list[TakenBundleJson]
    runs: int
    new_runs: int
    run_ids: list[str]
    tables: list[TakenTableJson]
    kept: list[KeptFileJson]
    checks: int
    files: int
    problems: list[ProblemJson]
    skipped_files: list[SkippedFileJson]
    other_files: list[OtherFileJson]
    """What each file that was not recognised seems to be."""
    warnings: list[str]


def import_json(plan: ImportPlan, others: Sequence[OtherFile] = ()) -> ImportJson:
    reading, merged, tables = plan.reading, plan.merged, plan.intake.tables
    trials = [table for table in tables if table.read.table.kind is TRIALS]
    totals: Counter[str] = Counter()
    for table in tables:
        totals.update(table.read.totals)
    return {
        **cast(TotalsJson, totals),
        "bundles": [{"digest": bundle.digest, "path": bundle.path} for bundle in reading.bundles],
        "runs": len(reading.runs) + sum(len(table.run_ids) for table in trials),
        "new_runs": merged.new_runs + sum(table.added for table in trials),
        "run_ids": list(dict.fromkeys([*merged.run_ids.values(), *plan.intake.run_ids])),
        "tables": list(map(_table, tables)),
        "kept": [{"path": f.path, "role": f.role, "sha256": f.sha256} for f in reading.kept],
        "checks": len(plan.batch.checks),
        "files": len(reading.files),
        "problems": [
            {"kind": problem.kind, "path": problem.path, "message": problem.describe()}
            for problem in merged.problems
        ],
        "skipped_files": [{"path": item.path, "reason": item.reason} for item in reading.skipped],
        "other_files": list(map(_other_file, others)),
        "warnings": plan.warnings,
    }


def _other_file(other: OtherFile) -> OtherFileJson:
    guess = other.guess
    return {
        "path": guess.shown,
        "seems": guess.seems,
        "why": guess.why,
        "take_as": guess.use,
        "command": other.command or None,
    }


def _table(table: TakenTable) -> TakenTableJson:
    read, stored = table.read, table.stored
    return {
        "id": stored.id if stored else None,
        "path": read.path,
        "sheet": read.sheet,
        "kind": read.table.kind.name,
        "format": read.format or None,
        "rows": len(read.table.numbers),
        "left_out": read.table.left_out,
        "added": table.added,
        "changed": stored.changed if stored else 0,
        "removed": stored.removed if stored else 0,
        "replaces": stored.replaces if stored and stored.replaces else None,
        **cast(TotalsJson, read.totals),
    }
