"""Finding tables and results files in a source, and adding them to its reading."""

from dataclasses import replace

from workbench.base.errors import Refusal
from workbench.base.formatting import sentence
from workbench.base.limits import MAX_DOCUMENT_BYTES, TOO_LARGE, OverLimit, naming
from workbench.base.progress import Progress
from workbench.methods.registry import method_tables
from workbench.model.evidence.batch import FileRole
from workbench.readers.reading import ReadTable, Skipped, UnknownTable
from workbench.readers.results.formats import FORMATS, RESULT_SUFFIXES, read_results
from workbench.readers.results.model import Undecided
from workbench.readers.results.selection import trials_of
from workbench.readers.source import Source, name_of
from workbench.readers.tables.files import (
    JSON_LINES,
    TABLE_SUFFIXES,
    read_grids,
    starts_as_evidence,
)
from workbench.readers.tables.grid import Grid, NotATable
from workbench.readers.tables.layout import Layout, layout_with_preset
from workbench.readers.tables.length import read_within_limits
from workbench.readers.tables.mapping import Mapping, for_file
from workbench.readers.tables.questions import Choice, NeedsAnswer, Question
from workbench.readers.tables.spelling import fold
from workbench.readers.tables.table import Table, layout_question, read_table
from workbench.readers.uncounted import results_read_as_another_kind, unread_checks, unread_sheet
from workbench.storage.file_tree import UnreadableFile

_LOCK_FILES = ("~$", ".~lock", "._")
_NO_ROWS = "it has a header and no rows"


def read_tables_among(source: Source, mapping: Mapping, progress: Progress) -> None:
    """Whatever is recognised among the files that no other reader has taken."""
    for path in source.untaken():
        is_candidate = path.lower().endswith((*TABLE_SUFFIXES, *RESULT_SUFFIXES))
        if is_candidate and not name_of(path).startswith(_LOCK_FILES):
            _File(source, path, mapping, progress, is_named=False).read()


def read_named_table(source: Source, path: str, mapping: Mapping, progress: Progress) -> bool:
    """A file that the user chose. False where it is neither a table nor a tool's results."""
    return _File(source, path, mapping, progress, is_named=True).read()


def read_named_results(source: Source, path: str, mapping: Mapping, progress: Progress) -> bool:
    """Read another tool's results, saved under a name that the engine uses too."""
    return _File(source, path, mapping, progress, is_named=False).read(sheets=False)


class _File:
    def __init__(
        self, source: Source, path: str, mapping: Mapping, progress: Progress, *, is_named: bool
    ) -> None:
        self._source, self._path, self._shown = source, path, source.shown(path)
        location = source.tree.location
        self._file, self._member = (location / path, "") if location.is_dir() else (location, path)
        self._mapping, self._by_sheet = for_file(mapping, self._file, self._member)
        self._progress = progress
        self._is_named = is_named

    def read(self, *, sheets: bool = True) -> bool:
        self._progress.report(f"Reading {name_of(self._path)}")
        kind = self._mapping.kind
        if self._is_named and not self._source.tree.sizes[self._path]:
            raise Refusal(f"{self._shown}: it is empty.")
        is_too_large = self._source.tree.sizes[self._path] > MAX_DOCUMENT_BYTES
        if is_too_large and self._path.lower().endswith((".json", ".xml")):
            raise self._refusal(OverLimit(TOO_LARGE))
        found = (not kind or kind in FORMATS) and self._read_results()
        if not found and kind in FORMATS and self._is_named:
            raise Refusal(f"{self._shown}: it is no {FORMATS[kind]}.")
        if sheets and not found and kind not in FORMATS:
            found = self._read_sheets()
        if found:
            sha256 = self._source.sha256(self._path)
            self._source.take(self._path, FileRole.TABLE, sha256, name_of(self._path))
        return found

    def _refusal(self, error: Refusal) -> Refusal:
        cause = Refusal(error.cause) if isinstance(error, UnreadableFile) else error
        return naming(self._shown, cause)

    def _ask(
        self, questions: list[Question], table: Table | None = None, sheet: str = ""
    ) -> NeedsAnswer:
        shown = f"{self._shown}, sheet {sheet}" if sheet else self._shown
        errors = table.errors if table else []
        return NeedsAnswer(
            shown, errors, questions, path=self._file, member=self._member, sheet=sheet
        )

    def _add(self, table: Table, sheet: str = "") -> ReadTable:
        sha256 = self._source.sha256(self._path)
        read = ReadTable(table, self._shown, sha256, self._file, self._member, sheet)
        self._source.reading.tables.append(read)
        return read

    def _read_results(self) -> bool:
        if not self._is_named and not self._path.lower().endswith(RESULT_SUFFIXES):
            return False
        try:
            results = read_results(self._source.tree, self._path, self._mapping, self._progress)
            if results is None or self._mapping.kind not in ("", results.format):
                return False
            table = trials_of(results, self._mapping)
        except Undecided as error:
            raise self._ask([error.question]) from error
        except Refusal as error:
            raise self._refusal(error) from error
        read = self._add(table)
        read.format, read.totals = results.format, results.totals()
        read.model, read.system = results.model, self._mapping.system
        return True

    def _grids(self) -> list[Grid]:
        name, mapping = self._path.lower(), next(iter(self._by_sheet.values()), self._mapping)
        is_stated = bool(mapping.kind) and self._is_named
        if not is_stated and not name.endswith((*TABLE_SUFFIXES, ".txt")):
            return []
        if parsed := self._source.grids_parsed(self._path, mapping):
            return parsed
        content = b""
        try:
            content = read_within_limits(self._source.tree, self._path, mapping)
            return read_grids(name, content, mapping, any_list=is_stated, is_named=self._is_named)
        except Refusal as error:
            is_other_json = isinstance(error, NotATable) and name.endswith(".json")
            if self._is_named and (is_stated or not is_other_json):
                raise self._refusal(error) from error
            if not isinstance(error, NotATable):
                # Without it, the tables beside it would be judged as if they were all there is.
                if isinstance(error, OverLimit) or starts_as_evidence(name, content):
                    raise self._refusal(error) from error
                self._source.reading.warnings.append(f"Not read: {self._refusal(error)}")
            return []

    def _read_sheets(self) -> bool:
        every = self._grids()
        grids = self._chosen(every)
        layouts = [layout_with_preset(grid, self._mapping_of(grid)) for grid in grids]
        passed_over = []
        for layout, mapping in layouts:
            if reason := self._read_sheet(layout, mapping):
                passed_over.append((layout, reason))
        found = len(passed_over) < len(layouts)
        if self._is_named and layouts and not found:
            layout, reason = max(passed_over, key=lambda item: len(item[0].places))
            if not layout.is_recognised:
                raise self._ask([layout_question(layout)], sheet=layout.grid.name)
            raise Refusal(f"{self._shown}: {reason}.")
        for layout, reason in passed_over:
            self._pass_over(layout, reason, is_whole_file=not found)
        if found and len(every) > 1:
            read = {grid.name for grid in grids} - {layout.grid.name for layout, _ in passed_over}
            self._note_unread([grid for grid in every if grid.name not in read])
        if every and not found:
            self._leave_for_guessing(every)
        return found

    def _leave_for_guessing(self, grids: list[Grid]) -> None:
        # Which lists of a JSON file are sheets depends on who asks.
        if not (self._by_sheet or self._path.lower().endswith((".json", *JSON_LINES))):
            unknown = UnknownTable(self._path, self._mapping, grids)
            self._source.reading.unknown[self._source.sha256(self._path)] = unknown

    def _note_unread(self, grids: list[Grid]) -> None:
        sha256 = self._source.sha256(self._path)
        for grid in grids:
            self._source.reading.unread += unread_sheet(grid, self._mapping, self._shown, sha256)

    def _mapping_of(self, grid: Grid) -> Mapping:
        return self._by_sheet.get(grid.name, self._mapping)

    def _chosen(self, grids: list[Grid]) -> list[Grid]:
        wanted = self._mapping.sheet
        if not wanted or not any(grid.name for grid in grids):
            return grids
        chosen = [grid for grid in grids if fold(grid.name) == fold(wanted)]
        if not chosen and self._is_named:
            choices = tuple(Choice(grid.name, "") for grid in grids)
            raise self._ask([Question("sheet", f"It has no sheet ‘{wanted}’.", choices)])
        return chosen

    def _read_sheet(self, layout: Layout, mapping: Mapping) -> str:
        """Adds the sheet's table, or returns why it has none."""
        if layout.kind is None:
            return "its columns are those of no known table"
        if layout.missing:
            return (
                f"it looks like a {layout.kind.name} table, but has no {layout.missing[0]} column"
            )
        if layout.grid.hidden and not mapping.sheet:
            return "its sheet is hidden; name the sheet with --sheet to import it"
        try:
            table = read_table(layout, layout.kind, mapping)
        except OverLimit as error:
            raise self._refusal(error) from error
        if table.errors or table.questions:
            refusal = self._ask(table.questions, table, layout.grid.name)
            self._source.reading.unanswered.append(refusal)
            return ""
        if table.export and table.left_out and not (table.numbers or table.page):
            return "none of its items has started"
        if not (table.numbers or (table.export and table.page)):
            return "the mapping leaves out all its rows" if table.left_out else _NO_ROWS
        read = self._add(table, layout.grid.name)
        self._source.reading.unread += unread_checks(table, read.shown, read.sha256)
        if mapping.header_row and layout.header_index:
            above = replace(layout.grid, rows=layout.grid.rows[: layout.header_index])
            self._note_unread([replace(above, name=f"{above.name} above the header".strip())])
        if mapping.kind and layout.kind.name in method_tables():
            unread = results_read_as_another_kind(layout, read.shown, read.sha256)
            self._source.reading.unread += unread
        return ""

    def _pass_over(self, layout: Layout, reason: str, *, is_whole_file: bool) -> None:
        sheet, reading = layout.grid.name, self._source.reading
        shown = f"{self._shown}, sheet {sheet}" if sheet else self._shown
        if is_whole_file:
            self._source.leave_out(self._path)
        reading.skipped.append(Skipped(shown, reason))
        may_be_evidence = layout.kind and layout.places and reason != _NO_ROWS
        if may_be_evidence and not self._path.lower().endswith(".json"):
            reading.warnings.append(sentence(f"Not imported: {shown}: {reason}"))
