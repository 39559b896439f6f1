"""One sheet read as a table of its kind: typed columns, or every reason why not."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import compress
from typing import Any

from workbench.base.formatting import count, listing
from workbench.model.evidence.table import FieldType, TableField, TableKind
from workbench.model.evidence.vocabulary import NotCounted
from workbench.readers.tables.as_logged import CASE_BY_HAND, LEFT_OUT, LoggedRows
from workbench.readers.tables.body import Body, find_body
from workbench.readers.tables.cells import BadCell, Column
from workbench.readers.tables.exports.export_rows import ExportRows
from workbench.readers.tables.grid import cell_text
from workbench.readers.tables.kinds import table_kinds
from workbench.readers.tables.layout import Layout
from workbench.readers.tables.mapping import Mapping
from workbench.readers.tables.pages import Page, as_mapped
from workbench.readers.tables.questions import Choice, Question, RowError
from workbench.readers.tables.runs.derived import (
    OUTCOME,
    fill_latencies,
    mark_declined,
    mark_reworded_exceptions,
    on_their_days,
)
from workbench.readers.tables.runs.executions import EXECUTION_ID, MAY_BE_COPY
from workbench.readers.tables.runs.other_counts import read_other_counts
from workbench.readers.tables.runs.pasted_rows import drop_pasted_results, find_pasted
from workbench.readers.tables.spelling import column_letters, fold
from workbench.readers.tables.times import serial_from_1900
from workbench.readers.tables.unmapped import Unmapped, read_unmapped
from workbench.rules.rows import Rows
from workbench.rules.sprint.table_kinds import RECORD_CHECKS, TRIALS

_QUESTIONS = {
    "decimal_mark": Question(
        "decimal_mark",
        "Which is the decimal mark in this file?",
        (Choice("point", "1,234.5"), Choice("comma", "1.234,5")),
    ),
    "date_order": Question(
        "date_order",
        "In which order does this file write its dates?",
        (Choice("dmy", "day first"), Choice("mdy", "month first"), Choice("ymd", "year first")),
    ),
}
_COPIES = (Choice("copies", "one execution, to count once"), Choice("trials", "each ran by itself"))
_CASE_COLUMNS = ("case_id", "fault_class", "expected")
_STORED_AS_NUMBERS = (
    "Its {} values are compared as text, and some are stored as numbers, which keep no zeros "
    "in front or at the end."
)
_UNTRIED = "This mapping is untried on a real export. Compare the result with the tool's own."


@dataclass
class Table:
    kind: TableKind
    columns: dict[str, list[Any]]
    numbers: list[int]
    """Each row's number in the file."""
    left_out: int = 0
    notes: list[str] = field(default_factory=list)
    errors: list[RowError] = field(default_factory=list)
    """With any of these, the columns are not to be used."""
    questions: list[Question] = field(default_factory=list)
    not_counted: Counter[NotCounted] = field(default_factory=Counter)
    """The executions that are no longer among its rows."""
    page: Page | None = None
    unmapped: Unmapped | None = None
    skips_single_rows: bool = False
    """Its mapping skips rows by their item or their check, and not by their kind."""
    doubted: int = 0
    """The successes whose record is wrong, by a column that is not read."""
    undue: int = 0
    """The successes that should have halted, by a column that is not read."""
    encoding: str = ""
    export: str = ""
    """For a tool's export of its executions: what it is, such as UiPath queue items."""

    @property
    def size(self) -> int:
        """The rows that the file has, whether or not they count."""
        return sum(not mark for mark in self.column(LEFT_OUT)) + self.left_out

    def keep(self, wanted: list[bool]) -> None:
        if not all(wanted):
            self.numbers = list(compress(self.numbers, wanted))
            self.columns = {n: list(compress(cells, wanted)) for n, cells in self.columns.items()}

    def column(self, name: str) -> list[Any]:
        return self.columns.get(name) or [None] * len(self.numbers)


def layout_question(layout: Layout) -> Question:
    """What to ask of a sheet that is not recognised."""
    header = listing((f"‘{name}’" for name in layout.names if name), 12) or "none"
    how = "Rename the columns (`workbench template KIND` prints them), or give a --mapping."
    if layout.kind is None:
        choices = tuple(Choice(kind.name, kind.row_is) for kind in table_kinds().values())
        text = f"No kind of table has these columns: {header}."
        return Question("kind", text, choices, how)
    text = f"A {layout.kind.name} table needs the column {listing(layout.missing)}."
    return Question("columns", f"{text} This one has: {header}.", how=how)


def read_table(layout: Layout, kind: TableKind, mapping: Mapping) -> Table:
    body = find_body(layout, mapping)
    drop_pasted_results(kind, layout, body)
    notes = [_UNTRIED] if mapping.untried else []
    notes += [*layout.grid.notes, *body.notes]
    table = Table(kind, {}, body.numbers, len(body.skipped), notes, body.errors)
    table.page, table.encoding = layout.grid.page, mapping.encoding
    if table.page and mapping.pages:
        table.page = as_mapped(table.page, mapping.pages)
    table.notes += _column_notes(layout, mapping) + _headless_notes(layout, body)
    table.questions += _doubled_columns(layout, mapping) + _absent_columns(layout, mapping)
    columns = [
        Column(field, cells, mapping)
        for field in kind.fields
        if (cells := _cells(field, layout, body, mapping)) is not None
    ]
    shown = {option: _shown_by_file(option, columns, layout) for option in _QUESTIONS}
    flawed = []
    for column in columns:
        name = column.field.name
        table.columns[name], has_bad = column.values(shown[column.option])
        if has_bad:
            flawed.append(column)
        if column.field.verbatim and float in map(type, column.cells):
            table.notes.append(_STORED_AS_NUMBERS.format(name))
    wanted = _hold_against_log(table, layout, body, mapping)
    if kind is TRIALS and mapping.executions:
        wanted = _read_as_export(table, ExportRows(layout, body, mapping, table.columns), wanted)
    for column in flawed:
        _report_bad_cells(table, column, layout, body)
    if kind is TRIALS:
        mark_declined(table.columns, _cells(OUTCOME, layout, body, mapping) or [], mapping)
        mark_reworded_exceptions(table.columns, layout, body, mapping)
    table.keep(wanted)
    if kind is TRIALS:
        _finish_trials(table, layout, list(compress(body.rows, wanted)), mapping)
    table.errors += _repeated_keys(table)
    return table


def _finish_trials(table: Table, layout: Layout, cells: list[list[Any]], mapping: Mapping) -> None:
    """Time the trials, drop copies and number the rest. `cells` are their rows in the file."""
    if not (table.errors or table.export):
        table.notes += fill_latencies(table.columns, table.numbers)
    if not (table.errors or all(table.column(EXECUTION_ID))):
        _drop_pasted_rows(table, layout, cells, mapping)
    _number_trials(table)
    if mapping.case and "case_id" not in layout.places:
        table.columns[CASE_BY_HAND] = [True] * len(table.numbers)
    marks = table.column(LEFT_OUT)
    counted = Rows(table.columns).where(not mark for mark in marks)
    numbers = [number for number, mark in zip(table.numbers, marks, strict=True) if not mark]
    table.errors += case_conflicts(numbers, *(counted[name] for name in _CASE_COLUMNS))


def _hold_against_log(table: Table, layout: Layout, body: Body, mapping: Mapping) -> list[bool]:
    """Keep on record what the mapping would hide. Says which rows are evidence."""
    if table.kind is not TRIALS and table.kind is not RECORD_CHECKS:
        table.unmapped = read_unmapped(table.kind, layout, body, mapping, table.columns)
        return [number not in body.skipped for number in body.numbers]
    logged = LoggedRows(table.kind, layout, body, mapping, table.columns)
    table.notes += logged.restore_observations()
    if table.kind is TRIALS:
        table.notes += [] if mapping.executions else read_other_counts(layout, body, table.columns)
        logged.mark_labels()
        wanted = logged.mark_outcomes()
        table.skips_single_rows = logged.skips_single_rows()
        table.doubted = logged.doubted_successes(wanted)
        table.undue = logged.undue_successes(wanted)
        counted = zip(body.numbers, wanted, table.column(LEFT_OUT), strict=True)
        table.left_out -= sum(n in body.skipped and kept and not out for n, kept, out in counted)
        return wanted
    checks = zip(body.numbers, table.column("record_correct"), strict=True)
    wanted = [number not in body.skipped or found is False for number, found in checks]
    table.left_out = wanted.count(False)
    table.doubted = logged.doubted_successes(wanted)
    if wrong := len(body.skipped) - table.left_out:
        table.notes.append(f"Taken all the same, for a wrong record: {count(wrong, 'row')}.")
    return wanted


def _read_as_export(table: Table, rows: ExportRows, wanted: list[bool]) -> list[bool]:
    wanted, found = rows.read(wanted), rows.export
    table.export = found.title
    table.notes += found.notes
    table.errors += found.errors
    table.questions += found.questions
    table.not_counted += found.not_counted
    table.left_out += found.left_out
    return wanted


def _report_bad_cells(table: Table, column: Column, layout: Layout, body: Body) -> None:
    """Make an error of each bad cell. In a row that the mapping skips, it is a blank."""
    name = column.field.name
    label = layout.labels[layout.places[name]] if name in layout.places else name
    values, errors = table.columns[name], []
    for row, (number, cell) in enumerate(zip(body.numbers, column.cells, strict=True)):
        if type(values[row]) is not BadCell:
            continue
        if number in body.skipped and (table.kind is TRIALS or name != "case_id"):
            values[row] = None
        elif number not in body.skipped or table.column("record_correct")[row] is False:
            errors.append(RowError(number, label, values[row].cause, cell_text(cell).strip()))
    table.errors += errors
    if errors and column.is_ambiguous and _QUESTIONS[column.option] not in table.questions:
        table.questions.append(_QUESTIONS[column.option])


def _drop_pasted_rows(
    table: Table, layout: Layout, cells: list[list[Any]], mapping: Mapping
) -> None:
    unread = layout.unread()
    copies, doubtful = find_pasted(
        Rows(table.columns), lambda row: tuple(cells[row][place] for place in unread)
    )
    if doubtful and mapping.repeats not in ("trials", "copies"):
        rows = listing(str(table.numbers[row]) for row in doubtful)
        text = f"Row {rows} cannot be told from another row. What are such rows?"
        table.questions.append(Question("repeats", text, _COPIES))
    elif doubtful and mapping.repeats == "trials":
        table.notes.append(f"Taken as trials, though alike: {count(len(doubtful), 'row')}.")
        alike = set(doubtful)
        table.columns[MAY_BE_COPY] = [row in alike or None for row in range(len(cells))]
    dropped = {*copies, *(doubtful if mapping.repeats == "copies" else ())}
    if dropped:
        rows = listing(str(table.numbers[row]) for row in sorted(dropped))
        table.notes.append(f"Row {rows} is a copy of another row, and counts once.")
        table.not_counted[NotCounted.COPIED] += len(dropped)
        table.left_out += len(dropped)
        table.keep([row not in dropped for row in range(len(cells))])


def _number_trials(table: Table) -> None:
    """Number the trials. One that is left out takes no number, and keeps only a free one."""
    cases, trials, marks = (table.column(name) for name in ("case_id", "trial", LEFT_OUT))
    counted = [not mark for mark in marks]
    own_cases = list(compress(cases, counted))
    numbered = number_trials(own_cases, list(compress(trials, counted)))
    if not all(counted):
        used, following = set(zip(own_cases, numbered, strict=True)), iter(numbered)
        numbered = []
        for case, trial, is_counted in zip(cases, trials, counted, strict=True):
            if is_counted:
                numbered.append(next(following))
            else:
                numbered.append(None if (case, trial) in used else trial)
                used.add((case, trial))
    table.columns["trial"] = numbered


def _cells(field: TableField, layout: Layout, body: Body, mapping: Mapping) -> list[Any] | None:
    name = field.name
    overrides = [override for override in mapping.overrides if name in override.then]
    if name in layout.places:
        cells = body.column(layout.places[name])
        if field.type is FieldType.TIME:
            cells = _times(cells, layout, body, mapping)
    elif name in mapping.constants or overrides:
        cells = [""] * len(body.rows)
    else:
        return None
    if name in mapping.constants:
        blanks = {cell for cell in set(cells) if not cell_text(cell).strip()}
        cells = [mapping.constants[name] if cell in blanks else cell for cell in cells]
    for override in overrides:
        for index in _rows_with(override.when, layout, body):
            cells[index] = override.then[name]
    return cells


def _times(cells: list[Any], layout: Layout, body: Body, mapping: Mapping) -> list[Any]:
    def from_1900(column: list[Any]) -> list[Any]:
        return list(map(serial_from_1900, column)) if layout.grid.counts_from_1904 else column

    if mapping.date_column and (place := layout.place_of(mapping.date_column)) is not None:
        cells = on_their_days(cells, from_1900(body.column(place)))
    return from_1900(cells)


def _rows_with(values: dict[str, str], layout: Layout, body: Body) -> Sequence[int]:
    found: Sequence[int] = range(len(body.rows))
    for label, value in values.items():
        place = layout.place_of(label)
        if place is None:
            return []
        cells = body.column(place)
        if len(found) < len(cells):
            cells = [cells[index] for index in found]
        alike = {cell for cell in set(cells) if fold(cell_text(cell)) == fold(value)}
        found = list(compress(found, map(alike.__contains__, cells)))
    return found


def _shown_by_file(option: str, columns: list[Column], layout: Layout) -> set[str] | None:
    shown = [c.shown for c in columns if c.option == option and c.shown is not None]
    if shown:
        return set.intersection(*shown)
    if option == "decimal_mark" and layout.grid.delimiter == ",":
        # Where commas part the cells, the decimal mark is a point, unless a number has a comma.
        numeric = (column for column in columns if column.is_numeric)
        if not any("," in cell for column in numeric for cell in set(column.cells)):
            return {"point"}
    return None


def _absent(layout: Layout, mapping: Mapping) -> list[str]:
    return [f"‘{label}’" for label in mapping.labels if layout.place_of(label) is None]


def _absent_columns(layout: Layout, mapping: Mapping) -> list[Question]:
    """Ask about the columns that a mapping names in vain. An export may lack some."""
    check = mapping.columns.get("record_correct")
    may_lack = (mapping.untried or mapping.recognise) and not (
        check and layout.place_of(check) is None
    )
    if may_lack or not (absent := _absent(layout, mapping)):
        return []
    header = listing((f"‘{name}’" for name in layout.names if name), 12)
    text = f"The mapping reads {listing(absent)}, and there is no such column. It has: {header}."
    return [Question("columns", text, how="Name another column, or an empty one to read none.")]


def _column_notes(layout: Layout, mapping: Mapping) -> list[str]:
    if mapping.recognise:  # Its author knew the file, and reads what matters of it.
        return []
    labels, notes = layout.labels, []
    if mapping.untried and (absent := _absent(layout, mapping)):
        notes.append(f"The mapping reads {listing(absent)}, and there is no such column.")
    used = {layout.place_of(label) for label in (*mapping.labels, *mapping.skip)}
    if unread := [f"‘{labels[place]}’" for place in layout.unread() if place not in used]:
        notes.append(f"Columns that were not read: {listing(unread, 12)}.")
    for name, label in layout.near_misses().items():
        if name not in mapping.columns:
            notes.append(f"If ‘{label}’ is meant to be {name}, rename it and import again.")
    return notes


def _headless_notes(layout: Layout, body: Body) -> list[str]:
    nameless = (place for place, name in enumerate(layout.names) if not name)
    filled = [p for p in nameless if any(cell_text(c).strip() for c in body.column(p))]
    if not filled:
        return []
    return [f"Column {listing(map(column_letters, filled))} has no header, and was not read."]


def _doubled_columns(layout: Layout, mapping: Mapping) -> list[Question]:
    folded, labels = [fold(name) for name in layout.names], layout.labels
    questions = []
    for name, place in layout.places.items():
        twins = [f"‘{labels[n]}’" for n, other in enumerate(folded) if other == folded[place]]
        if len(twins) > 1 and fold(mapping.columns.get(name, "")) != fold(labels[place]):
            text = f"Several columns could be {name}: {listing(twins)}."
            questions.append(Question("columns", text, how="Rename one, or give a --mapping."))
    return questions


def _repeated_keys(table: Table) -> list[RowError]:
    """Find rows with the same key.

    Rows that leave part of their key blank cannot be told apart, and may well be distinct.
    """
    names = table.kind.key
    if any(len(set(table.column(name))) == len(table.numbers) for name in names):
        return []
    # Each version of a workflow has its own first trial.
    version = ["bundle_digest"] if table.kind is TRIALS else []
    keys = list(zip(*map(table.column, (*names, *version)), strict=True))
    if len(set(keys)) == len(keys):
        return []
    times, first_rows, errors = Counter(keys), dict[Any, int](), []
    for number, key in zip(table.numbers, keys, strict=True):
        named = key[: len(names)]
        if times[key] > 1 and None not in named and BadCell not in map(type, key):
            first = first_rows.setdefault(key, number)
            if first != number:
                value = ", ".join(map(cell_text, named))
                errors.append(RowError(number, listing(names), f"is in row {first} already", value))
    return errors


def number_trials(cases: Sequence[Any], trials: Sequence[Any]) -> list[Any]:
    """Give each trial that has no name the first number that its case has not used."""
    if None not in trials:
        return list(trials)
    used = {pair for pair in zip(cases, trials, strict=True) if pair[1] is not None}
    last: dict[Any, int] = defaultdict(int)
    numbered = []
    for case, trial in zip(cases, trials, strict=True):
        while trial is None:
            last[case] += 1
            if (case, str(last[case])) not in used:
                trial = str(last[case])
        numbered.append(trial)
    return numbered


def case_conflicts(
    numbers: Sequence[int], cases: Sequence[Any], faults: Sequence[Any], expected: Sequence[Any]
) -> list[RowError]:
    """Find rows that give one case a second fault class or expected outcome."""
    errors = []
    for column, values in (("fault_class", faults), ("expected", expected)):
        if len(set(values)) == 1:
            continue
        first: dict[Any, tuple[int, Any]] = {}
        for number, case, value in zip(numbers, cases, values, strict=True):
            if BadCell in (type(case), type(value)) or (value is None and values is expected):
                continue
            row, given = first.setdefault(case, (number, value))
            if given != value:
                cause = f"differs from row {row} of the same case, which has {given or 'none'}"
                errors.append(RowError(number, column, cause, value or "(blank)"))
    return errors
