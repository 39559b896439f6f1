"""One sheet read as a table of its kind: typed columns, or every reason why not."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from workbench.base.formatting import listing
from workbench.model.evidence.table import TableField, TableKind
from workbench.readers.tables.body import Body, find_body
from workbench.readers.tables.cells import BadCell, Column
from workbench.readers.tables.grid import cell_text
from workbench.readers.tables.kinds import table_kinds
from workbench.readers.tables.layout import Layout
from workbench.readers.tables.mapping import Mapping
from workbench.readers.tables.questions import Choice, Question, RowError
from workbench.readers.tables.spelling import column_letters, fold
from workbench.rules.sprint.table_kinds import TRIALS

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
    notes = [_UNTRIED] if mapping.untried else []
    notes += [*layout.grid.notes, *body.notes]
    table = Table(kind, {}, body.numbers, body.left_out, notes, body.errors)
    table.notes += _column_notes(layout, mapping) + _headless_notes(layout, body)
    table.questions += _doubled_columns(layout, mapping)
    columns = [
        Column(field, cells, mapping)
        for field in kind.fields
        if (cells := _cells(field, layout, body, mapping)) is not None
    ]
    labels = layout.labels
    for column in columns:
        name = column.field.name
        values, has_bad = column.values(_shown_by_file(column.option, columns, layout))
        if has_bad:
            label = labels[layout.places[name]] if name in layout.places else name
            table.errors += [
                RowError(number, label, value.cause, cell_text(cell).strip())
                for number, cell, value in zip(body.numbers, column.cells, values, strict=True)
                if type(value) is BadCell
            ]
        if column.field.verbatim and float in map(type, column.cells):
            table.notes.append(_STORED_AS_NUMBERS.format(name))
        table.columns[name] = values
    asked = dict.fromkeys(column.option for column in columns if column.is_ambiguous)
    table.questions += [_QUESTIONS[option] for option in asked]
    if kind is TRIALS:
        table.columns["trial"] = number_trials(table.column("case_id"), table.column("trial"))
        table.errors += case_conflicts(table.numbers, *map(table.column, _CASE_COLUMNS))
    table.errors += _repeated_keys(table)
    return table


def _cells(field: TableField, layout: Layout, body: Body, mapping: Mapping) -> list[Any] | None:
    name = field.name
    overrides = [override for override in mapping.overrides if name in override.then]
    if name in layout.places:
        cells = body.column(layout.places[name])
    elif name in mapping.constants or overrides:
        cells = [""] * len(body.rows)
    else:
        return None
    if name in mapping.constants:
        cells = [cell if cell_text(cell).strip() else mapping.constants[name] for cell in cells]
    for override in overrides:
        for index in _rows_with(override.when, layout, body):
            cells[index] = override.then[name]
    return cells


def _rows_with(values: dict[str, str], layout: Layout, body: Body) -> set[int]:
    found = set(range(len(body.rows)))
    for label, value in values.items():
        place = layout.place_of(label)
        cells = [] if place is None else body.column(place)
        alike = {cell for cell in set(cells) if fold(cell_text(cell)) == fold(value)}
        found &= {index for index, cell in enumerate(cells) if cell in alike}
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


def _column_notes(layout: Layout, mapping: Mapping) -> list[str]:
    labels, notes = layout.labels, []
    conditions = [label for override in mapping.overrides for label in override.when]
    wanted = dict.fromkeys(filter(None, [*mapping.columns.values(), *conditions]))
    if absent := [f"‘{label}’" for label in wanted if layout.place_of(label) is None]:
        notes.append(f"The mapping reads {listing(absent)}, and there is no such column.")
    used = {layout.place_of(label) for label in (*conditions, *mapping.skip)}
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
    used = set(zip(cases, trials, strict=True))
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
