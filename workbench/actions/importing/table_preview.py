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
from workbench.readers.guessing.outcome_words import split_column
from workbench.readers.guessing.plain_table import PlainTable, tables_in
from workbench.readers.guessing.run_log import guess_log, likeliest_log
from workbench.readers.tables.as_logged import DECLINED, LEFT_OUT, UNFINISHED
from workbench.readers.tables.body import find_body
from workbench.readers.tables.files import read_grids
from workbench.readers.tables.grid import Grid, cell_text
from workbench.readers.tables.kinds import table_kind
from workbench.readers.tables.layout import Layout, layout_with_preset
from workbench.readers.tables.length import read_within_limits
from workbench.readers.tables.mapping import (
    Mapping,
    load_mapping,
)
from workbench.readers.tables.questions import Question, RowError
from workbench.readers.tables.spelling import fold
from workbench.readers.tables.table import Table, layout_question, read_table
from workbench.readers.tables.template import csv_template, workbook_template
from workbench.rules.rows import Rows
from workbench.rules.sprint.table_kinds import TRIALS
from workbench.storage.file_tree import FolderTree, UnreadableFile, ZipTree

_MOST_WORDS = 40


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
    sources: dict[str, str] = field(default_factory=dict)
    """For each field, the column of `header` that it is read from."""
    split_by: str = ""
    """This and the rest are for trials. The second column on which the outcome depends."""
    endings: dict[tuple[str, str], int] = field(default_factory=dict)
    """The rows with each word of the outcome's column, then with each word beside it."""
    counts: Counter[str] = field(default_factory=Counter)
    """The rows with each outcome, as read."""

    @property
    def is_ready(self) -> bool:
        """Whether the mapping is complete. Other questions can be answered afterwards."""
        is_open = self.errors or any(map(is_settled_by_mapping, self.questions))
        return self.total_rows > 0 and not is_open


def is_settled_by_mapping(question: Question) -> bool:
    return question.option in ("kind", "columns", "decimal_mark", "date_order")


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

    def guess(self, mapping: Mapping, split_by: str | None = None) -> Mapping:
        """Guess how to read the file as a run log, wherever the mapping leaves that open."""
        grids = self._chosen(mapping)
        table = likeliest_log(tables_in(grids))
        if table is None or mapping.header_row:
            table = PlainTable.of(table.layout.grid if table else grids[0], mapping.header_row)
        return guess_log(table, mapping, split_by).mapping

    def look(
        self, mapping: Mapping | None = None, first_rows: int = 50, split_by: str | None = None
    ) -> Preview:
        layout, mapping = self._layout(mapping or Mapping())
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
            sources=columns,
        )
        if kind is TRIALS and "outcome" in columns:
            split_by = split_column(preview.mapping) if split_by is None else split_by
            place = layout.place_of(split_by) if split_by else None
            preview.split_by = "" if place is None else labels[place]
            preview.endings = _endings(
                PlainTable.under(layout), columns["outcome"], preview.split_by
            )
        if kind is None or layout.missing:
            preview.questions = [layout_question(layout)]
        else:
            table = read_table(layout, kind, mapping)
            preview.errors = sorted(table.errors, key=lambda error: error.row)
            preview.questions, preview.notes = table.questions, table.notes
            preview.counts = _counts(table) if kind is TRIALS else Counter()
        return preview

    def distinct(self, column: str, mapping: Mapping | None = None) -> list[tuple[str, int]]:
        """A column's values with their counts, commonest first, those of skipped rows too."""
        mapping = (mapping or Mapping()).model_copy(update={"skip": {}})
        layout, mapping = self._layout(mapping)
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

    def _chosen(self, mapping: Mapping) -> list[Grid]:
        grids = self._sheets(mapping)
        return [grid for grid in grids if fold(grid.name) == fold(mapping.sheet)] or grids

    def _layout(self, mapping: Mapping) -> tuple[Layout, Mapping]:
        """Of the sheet that the mapping names, or else of the one most like a table.

        The mapping that comes with it is a preset, where one recognises the sheet.
        """

        def promise(layout: Layout) -> tuple[bool, int, int]:
            has_rows = len(layout.grid.rows) > layout.header_index + 1
            return (has_rows and layout.is_recognised, len(layout.places), len(layout.grid.rows))

        found = (layout_with_preset(grid, mapping) for grid in self._chosen(mapping))
        return max(found, key=lambda each: promise(each[0]))


def _endings(table: PlainTable, status: str, split_by: str) -> dict[tuple[str, str], int]:
    pairs = Counter(zip(table.texts(status), table.texts(split_by), strict=False))
    commonest = pairs.most_common(_MOST_WORDS)
    endings = {}
    for word, total in table.totals(status).most_common(_MOST_WORDS):
        endings[word, ""] = total
        endings |= {pair: rows for pair, rows in commonest if pair[0] == word and pair[1]}
    return endings


def _counts(table: Table) -> Counter[str]:
    counts = Counter({LEFT_OUT: table.left_out})
    rows = Rows(table.columns).each("outcome", DECLINED, UNFINISHED, LEFT_OUT)
    for outcome, is_declined, is_unfinished, is_left_out in rows:
        if is_left_out or type(outcome) is not str:
            continue
        if is_unfinished:
            counts[UNFINISHED] += 1
        else:
            counts[DECLINED if is_declined else outcome] += 1
    return +counts


class TableInChild:
    """A `TableFile` that a child process reads and holds, until this is closed."""

    def __init__(self, path: Path, member: str = "") -> None:
        self.name = member or path.name
        self._key = (path, member, uuid4())
        self._worker = Worker()

    def look(
        self, mapping: Mapping, progress: Progress, split_by: str | None = None, guess: bool = False
    ) -> Preview:
        """With `guess`, the file is a run log, and what the mapping leaves open is guessed."""
        return self._worker.run(partial(_look, self._key, mapping, split_by, guess), progress)

    def commonest(
        self, column: str, mapping: Mapping, most: int, progress: Progress
    ) -> list[tuple[str, int]]:
        return self._worker.run(partial(_commonest, self._key, column, mapping, most), progress)

    def close(self) -> None:
        self._worker.close()


@lru_cache(maxsize=1)
def _held(path: Path, member: str, opening: UUID) -> TableFile:
    return TableFile(path, member)


def _look(
    key: tuple[Path, str, UUID],
    mapping: Mapping,
    split_by: str | None,
    guess: bool,
    progress: Progress,
) -> Preview:
    progress.report(f"Reading {key[1] or key[0].name}")
    file = _held(*key)
    return file.look(file.guess(mapping, split_by) if guess else mapping, split_by=split_by)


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
