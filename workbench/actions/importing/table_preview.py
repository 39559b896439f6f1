"""Looking at a table before importing it, keeping mappings, and writing blank tables.

Nothing here needs a project.
"""

from collections import Counter
from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field
from functools import lru_cache, partial
from pathlib import Path
from uuid import UUID, uuid4

from workbench.base.errors import Refusal, refusing_os_errors
from workbench.base.files import write_atomically
from workbench.base.limits import OverLimit, naming
from workbench.base.progress import Progress
from workbench.jobs.runner import Worker
from workbench.model.evidence.table import TableKind
from workbench.readers.tables.body import find_body
from workbench.readers.tables.files import read_grids
from workbench.readers.tables.grid import Grid, cell_text
from workbench.readers.tables.kinds import table_kind
from workbench.readers.tables.layout import Layout, find_layout
from workbench.readers.tables.length import read_within_limits
from workbench.readers.tables.mapping import (
    Mapping,
    load_mapping,
)
from workbench.readers.tables.questions import Question, RowError
from workbench.readers.tables.spelling import fold
from workbench.readers.tables.table import layout_question, read_table
from workbench.readers.tables.template import csv_template, workbook_template
from workbench.storage.file_tree import FolderTree, UnreadableFile, ZipTree


@dataclass
class Preview:
    sheets: list[str]
    """Empty for a file that has no sheets."""
    mapping: Mapping
    """The one given, with the sheet, kind and columns that were found filled in."""
    kind: TableKind | None
    header_row: int
    header: list[str]
    """A distinct name for each column. Mappings use these."""
    rows: list[tuple[int, list[str]]]
    """The first rows, each with its number."""
    total_rows: int
    suggested: dict[str, str]
    """For a field that has no column, one with a similar name. It is not applied."""
    errors: list[RowError] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def is_ready(self) -> bool:
        return self.total_rows > 0 and not self.errors and not self.questions


class TableFile:
    """A table file, read once and then looked at under one mapping after another."""

    def __init__(self, path: Path, member: str = "") -> None:
        """`member` is the table's path within `path`, where that is a ZIP."""
        with refusing_os_errors(f"read {path}"):
            path = path.resolve()
            self.name = member or path.name
            tree = ZipTree(path) if member else FolderTree(path.parent, only=path.name.__eq__)
        with closing(tree):
            if self.name not in tree:
                raise UnreadableFile(self.name, "there is no such file")
            try:
                self._content = read_within_limits(tree, self.name, Mapping())
            except OverLimit as error:
                raise naming(self.name, error) from error
        self._grids: dict[str, list[Grid]] = {}

    def look(self, mapping: Mapping | None = None, first_rows: int = 50) -> Preview:
        mapping = mapping or Mapping()
        layout = self._layout(mapping)
        kind, labels, body = layout.kind, layout.labels, find_body(layout, mapping)
        body.drop_skipped()
        columns = {name: labels[place] for name, place in layout.places.items()}
        found = {"sheet": layout.grid.name, "kind": kind.name if kind else ""}
        shown = zip(body.numbers[:first_rows], body.rows, strict=False)
        preview = Preview(
            sheets=[grid.name for grid in self._sheets(mapping) if grid.name],
            mapping=mapping.model_copy(update=found | {"columns": columns | mapping.columns}),
            kind=kind,
            header_row=layout.grid.row_numbers()[layout.header_index] if layout.names else 0,
            header=labels,
            rows=[(number, list(map(cell_text, row[: len(labels)]))) for number, row in shown],
            total_rows=len(body.rows),
            suggested=layout.near_misses(),
        )
        if kind is None or layout.missing:
            preview.questions = [layout_question(layout)]
        else:
            table = read_table(layout, kind, mapping)
            preview.errors = sorted(table.errors, key=lambda error: error.row)
            preview.questions, preview.notes = table.questions, table.notes
        return preview

    def distinct(self, column: str, mapping: Mapping | None = None) -> list[tuple[str, int]]:
        """A column's values with their counts, commonest first, those of skipped rows too."""
        mapping = (mapping or Mapping()).model_copy(update={"skip": {}})
        layout = self._layout(mapping)
        place = layout.place_of(column)
        if place is None:
            raise Refusal(f"{self.name} has no column ‘{column}’.")
        cells = find_body(layout, mapping).column(place)
        return Counter(cell_text(cell).strip() for cell in cells).most_common()

    def _sheets(self, mapping: Mapping) -> list[Grid]:
        if mapping.encoding not in self._grids:
            try:
                grids = read_grids(self.name, self._content, mapping, any_list=True)
            except Refusal as error:
                raise Refusal(f"{self.name}: {error}.") from error
            self._grids[mapping.encoding] = grids or [Grid([])]
        return self._grids[mapping.encoding]

    def _layout(self, mapping: Mapping) -> Layout:
        """Of the sheet that the mapping names, or else of the one most like a table."""
        grids = self._sheets(mapping)
        grids = [grid for grid in grids if fold(grid.name) == fold(mapping.sheet)] or grids

        def promise(layout: Layout) -> tuple[bool, int, int]:
            has_rows = len(layout.grid.rows) > layout.header_index + 1
            return (has_rows and layout.is_recognised, len(layout.places), len(layout.grid.rows))

        return max((find_layout(grid, mapping) for grid in grids), key=promise)


class TableInChild:
    """A `TableFile` that a child process reads and holds, until this is closed."""

    def __init__(self, path: Path, member: str = "") -> None:
        self.name = member or path.name
        self._key = (path, member, uuid4())
        self._worker = Worker()

    def look(self, mapping: Mapping, progress: Progress) -> Preview:
        return self._worker.run(partial(_look, self._key, mapping), progress)

    def commonest(
        self, column: str, mapping: Mapping, most: int, progress: Progress
    ) -> list[tuple[str, int]]:
        return self._worker.run(partial(_commonest, self._key, column, mapping, most), progress)

    def close(self) -> None:
        self._worker.close()


@lru_cache(maxsize=1)
def _held(path: Path, member: str, opening: UUID) -> TableFile:
    return TableFile(path, member)


def _look(key: tuple[Path, str, UUID], mapping: Mapping, progress: Progress) -> Preview:
    progress.report(f"Reading {key[1] or key[0].name}")
    return _held(*key).look(mapping)


def _commonest(
    key: tuple[Path, str, UUID], column: str, mapping: Mapping, most: int, progress: Progress
) -> list[tuple[str, int]]:
    return _held(*key).distinct(column, mapping)[:most]


def mapping_label(name: str) -> str:
    with suppress(Refusal):  # A damaged one says what is wrong with it when it is chosen.
        if load_mapping(name).untried:
            return f"{name} (untried)"
    return name


def write_blank_table(path: Path, kinds: Sequence[str], *, overwrite: bool = False) -> None:
    """A workbook with a sheet for each kind, or for one kind a CSV file, by the path's ending."""
    chosen = list({kind.name: kind for kind in map(table_kind, kinds)}.values())
    if path.suffix.lower() == ".xlsx":
        content = workbook_template(chosen)
    elif path.suffix.lower() == ".csv" and len(chosen) == 1:
        content = csv_template(chosen[0]).encode()
    else:
        raise Refusal(f"{path}: the name must end in .xlsx, or for one table in .csv.")
    with refusing_os_errors(f"write {path}"):
        if path.exists() and not overwrite:
            raise Refusal(f"{path} already exists. Choose another name.")
        if not path.parent.is_dir():
            raise Refusal(f"The folder {path.parent} does not exist.")
        write_atomically(path, content)
