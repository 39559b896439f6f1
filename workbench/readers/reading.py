"""What the readers found, before any of it enters a project."""

from dataclasses import dataclass, field
from pathlib import Path

from workbench.base.limits import refuse_if_no_room
from workbench.jobs.bulk_files import FileWork
from workbench.model.evidence.batch import FileRole, KeptFile, UnreadEvidence
from workbench.model.evidence.bundle import Bundle
from workbench.model.evidence.problem import Problem
from workbench.model.evidence.run import RecordCheck, Run
from workbench.readers.tables.grid import Grid
from workbench.readers.tables.mapping import Mapping
from workbench.readers.tables.questions import NeedsAnswer
from workbench.readers.tables.table import Table
from workbench.storage.file_tree import Hashing, Tree, ZipTree


@dataclass(slots=True)
class TakenFile:
    tree: Tree
    location: str
    """Its path in the tree."""
    path: str
    """Its path as people see it."""
    sha256: str
    size: int
    role: FileRole
    owner: str
    name: str


@dataclass(frozen=True, slots=True)
class Skipped:
    path: str
    reason: str


@dataclass(frozen=True, slots=True)
class LooseFile:
    """A file that no reader has taken."""

    tree: Tree
    path: str
    shown: str
    is_named: bool = False
    """The user chose this very file, and not a folder that holds it."""

    @property
    def key(self) -> str:
        return str(self.tree.location / self.path)

    @property
    def on_disk(self) -> tuple[Path, str]:
        """The file itself, or the ZIP that holds it and its path there."""
        location = self.tree.location
        return (
            (location, self.path) if isinstance(self.tree, ZipTree) else (location / self.path, "")
        )


@dataclass
class ReadTable:
    """A sheet, or the trials of a results file."""

    table: Table
    path: str
    sha256: str
    file: Path
    """Where it is on disk. `member` is its path in that file, where that is a ZIP."""
    member: str = ""
    sheet: str = ""
    format: str = ""
    totals: dict[str, int] = field(default_factory=dict)
    """For a results file: its records by status, before any selection."""
    model: str = ""
    """The model that a results file is of. `system` is the user's choice among several."""
    system: str = ""

    @property
    def shown(self) -> str:
        return f"{self.path}, sheet {self.sheet}" if self.sheet else self.path


@dataclass(frozen=True)
class UnknownTable:
    """A file whose sheets are of no known kind. Guessing at it need not parse it again."""

    path: str
    mapping: Mapping
    grids: list[Grid]


@dataclass
class Reading:
    """Run ids here are provisional: the import replaces them with the project's own."""

    sources: list[str] = field(default_factory=list)
    bundles: list[Bundle] = field(default_factory=list)
    runs: list[Run] = field(default_factory=list)
    checks: list[RecordCheck] = field(default_factory=list)
    tables: list[ReadTable] = field(default_factory=list)
    unanswered: list[NeedsAnswer] = field(default_factory=list)
    """Tables that were recognised and cannot be taken. Any of them stops the import."""
    unknown: dict[str, UnknownTable] = field(default_factory=dict)
    """By the hash of their files."""
    kept: list[KeptFile] = field(default_factory=list)
    unread: list[UnreadEvidence] = field(default_factory=list)
    loose: list[LooseFile] = field(default_factory=list)
    reads_tables: bool = True
    """False while tables are only gathered as loose files, to be read one by one."""
    problems: list[Problem] = field(default_factory=list)
    files: list[TakenFile] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    trees: list[Tree] = field(default_factory=list)
    into: Path | None = None
    """The folder whose disk must have room for what is read."""
    hashing: Hashing = FileWork
    """Hashes the files of the engine's runs ahead of their reader."""
    unpacked: int = 0

    def make_room(self, tree: Tree, shown: str) -> None:
        """For a tree that is taken whole, before minutes go into hashing it."""
        self.unpacked += sum(tree.sizes.values())
        if self.into:
            refuse_if_no_room(shown, self.unpacked, self.into)

    def add_tables_of(self, other: "Reading") -> None:
        self.tables += other.tables
        self.files += other.files
        self.skipped += other.skipped
        self.warnings += other.warnings

    def next_run_id(self) -> str:
        return f"new-{len(self.runs)}"

    @property
    def found(self) -> int:
        """How many things were read that a project can use."""
        tables = len(self.tables) + len(self.unanswered)
        return len(self.bundles) + len(self.runs) + len(self.checks) + tables + len(self.kept)

    def close(self) -> None:
        for tree in self.trees:
            tree.close()
