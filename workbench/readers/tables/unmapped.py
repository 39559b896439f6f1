"""Steps or an added method's table as the file has them, where a mapping does more than translate.

Such a table is stored first, and the mapped one as its correction, so it is judged as found too.
"""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from workbench.model.evidence.table import FieldType, TableField, TableKind
from workbench.readers.tables.body import Body
from workbench.readers.tables.cells import BadCell, Column
from workbench.readers.tables.grid import cell_text
from workbench.readers.tables.layout import Layout
from workbench.readers.tables.mapping import Mapping
from workbench.readers.tables.spelling import fold

Columns = dict[str, list[Any]]


@dataclass(frozen=True)
class Unmapped:
    columns: Columns
    numbers: list[int]
    supplied: tuple[str, ...]
    """The columns in which the mapping gives a value that the file does not."""


def read_unmapped(
    kind: TableKind, layout: Layout, body: Body, mapping: Mapping, mapped: Columns
) -> Unmapped | None:
    """Read every row by its own cells. `mapped` has the skipped rows too. None if both agree."""
    overridden = {name for override in mapping.overrides for name in override.then}
    moved = (n for n in mapping.columns if _own_place(n, kind, layout) != layout.places.get(n))
    touched = {*moved, *mapping.values, *mapping.constants, *overridden}
    if not (touched or body.skipped):
        return None
    columns = {name: _readable(values) for name, values in mapped.items()}
    supplied, has_changed = [], bool(body.skipped)
    for field in (field for field in kind.fields if field.name in touched):
        given = columns.get(field.name) or [None] * len(body.rows)
        own = _own_values(field, kind, layout, body, mapping)
        if _may_be_supplied(field.name, kind, layout, mapping):
            own = [new if old is None else old for old, new in zip(own, given, strict=True)]
        if own != given:
            columns[field.name], has_changed = own, True
        if any(old is None and new is not None for old, new in zip(own, given, strict=True)):
            supplied.append(field.name)
    if not has_changed:
        return None
    names = (field.name for field in kind.fields if _names_a_row(field, kind))
    needed = [columns[n] for n in names if n in columns and not _is_derived(n, kind, layout)]
    rows = [row for row in range(len(body.rows)) if all(own[row] is not None for own in needed)]
    kept = {name: [values[row] for row in rows] for name, values in columns.items()}
    return Unmapped(kept, [body.numbers[row] for row in rows], tuple(supplied))


def _readable(values: list[Any]) -> list[Any]:
    return [None if type(value) is BadCell else value for value in values]


def _names_a_row(field: TableField, kind: TableKind) -> bool:
    return field.required and not field.may_be_blank and field.name not in kind.outcomes


def _may_be_supplied(name: str, kind: TableKind, layout: Layout, mapping: Mapping) -> bool:
    """Whether the mapping may fill this column's blanks. A truth cannot be the result itself."""
    places = {layout.places.get(each) for each in kind.compared}
    is_result = name in kind.compared and len(places) == 1 and None not in places
    is_derived = is_result or _is_derived(name, kind, layout)
    return not (name in kind.outcomes or is_derived or _is_picked(name, kind, layout, mapping))


def _is_derived(name: str, kind: TableKind, layout: Layout) -> bool:
    """Whether a label is read from the column of a row's result or of its id."""
    if name in (*kind.outcomes, *kind.key, *kind.compared) or not kind.outcomes:
        return False
    telling = {layout.places[n] for n in (*kind.outcomes, *kind.ids) if n in layout.places}
    return layout.places.get(name) in telling


def _is_picked(name: str, kind: TableKind, layout: Layout, mapping: Mapping) -> bool:
    """Whether an override gives this label to rows that it picks by their result or their id."""
    if any(field.name == name and _names_a_row(field, kind) for field in kind.fields):
        return False
    telling = {layout.places[n] for n in (*kind.outcomes, *kind.key) if n in layout.places}
    return any(
        name in override.then and not telling.isdisjoint(map(layout.place_of, override.when))
        for override in mapping.overrides
    )


def _own_place(name: str, kind: TableKind, layout: Layout) -> int | None:
    """Find the column of a result's or truth's own name, unless it is read as another field."""
    place = layout.places.get(name)
    if _is_derived(name, kind, layout):
        return layout.place_of(name)
    if name not in (*kind.outcomes, *kind.compared):
        return layout.place_of(name) if place is None else place
    others = {own for other, own in layout.places.items() if other != name}
    named = layout.place_of(name)
    if named is not None and (named == place or named not in others):
        return named
    return None if place in others else place


def _own_values(
    field: TableField, kind: TableKind, layout: Layout, body: Body, mapping: Mapping
) -> list[Any]:
    place = _own_place(field.name, kind, layout)
    if place is None:
        return [None] * len(body.rows)
    cells = body.column(place)
    literal, translated = (
        Column(field, cells, each).values({"point"})[0]
        for each in (mapping.model_copy(update={"values": {}}), mapping)
    )
    pairs = list(zip(literal, translated, strict=True))
    is_translation = _is_translation(field, set(pairs), layout, place)
    if is_translation and not _rewords_one_side(field.name, kind, layout, body, mapping):
        return _readable([None if old is None else new for old, new in pairs])
    return _readable([new if type(old) is BadCell else old for old, new in pairs])


def _rewords_one_side(
    name: str, kind: TableKind, layout: Layout, body: Body, mapping: Mapping
) -> bool:
    """Whether a result or its truth loses a word that has a meaning, and the other does not.

    A word has one if the other column uses it. A column's only word is taken at its face too,
    unless it is short for the new one, since nothing else shows it to be another language.
    """
    if name not in kind.compared:
        return False
    (other,) = set(kind.compared) - {name}
    own, theirs = (_rewordings(each, kind, layout, body, mapping) for each in (name, other))
    return any(
        theirs[old] != new if old in theirs else len(own) == 1 and not new.startswith(old)
        for old, new in own.items()
        if old != new
    )


def _rewordings(
    name: str, kind: TableKind, layout: Layout, body: Body, mapping: Mapping
) -> dict[str, str]:
    """Each word of a column, and what the mapping makes of it, both folded."""
    place = _own_place(name, kind, layout)
    cells = () if place is None else set(body.column(place))
    given = {fold(old): fold(new) for old, new in mapping.values.get(name, {}).items()}
    return {word: given.get(word, word) for cell in cells if (word := fold(cell_text(cell)))}


def _is_translation(
    field: TableField, words: Collection[tuple[Any, Any]], layout: Layout, place: int
) -> bool:
    """Whether each word gets one of its own. A word that has a meaning already keeps it."""
    known = {old: new for old, new in words if old is not None and type(old) is not BadCell}
    if len(set(known.values())) < len(known):
        return False
    if field.type is FieldType.YES_NO:  # A column such as Answered is the opposite of refused.
        return place != layout.place_of(field.name)
    is_text = field.type in (FieldType.TEXT, FieldType.LIST) and not field.verbatim
    parts = {part for new in known.values() if isinstance(new, str) for part in new.split("|")}
    return is_text and not any(old != new and old in parts for old, new in known.items())
