"""An added method's table as its file has it, where a mapping does more than translate.

Such a table is stored first, and the mapped one as its correction, so it is judged as found too.
"""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from workbench.model.evidence.table import FieldType, TableField, TableKind
from workbench.readers.tables.body import Body
from workbench.readers.tables.cells import BadCell, Column
from workbench.readers.tables.layout import Layout
from workbench.readers.tables.mapping import Mapping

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
        if field.name not in kind.outcomes and not _is_picked(field.name, kind, layout, mapping):
            own = [new if old is None else old for old, new in zip(own, given, strict=True)]
        if own != given:
            columns[field.name], has_changed = own, True
        if any(old is None and new is not None for old, new in zip(own, given, strict=True)):
            supplied.append(field.name)
    if not has_changed:
        return None
    needed = [columns[f.name] for f in kind.fields if _names_a_row(f, kind) and f.name in columns]
    rows = [row for row in range(len(body.rows)) if all(own[row] is not None for own in needed)]
    kept = {name: [values[row] for row in rows] for name, values in columns.items()}
    return Unmapped(kept, [body.numbers[row] for row in rows], tuple(supplied))


def _readable(values: list[Any]) -> list[Any]:
    return [None if type(value) is BadCell else value for value in values]


def _names_a_row(field: TableField, kind: TableKind) -> bool:
    return field.required and not field.may_be_blank and field.name not in kind.outcomes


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
    """Find the column of an outcome's own name. One that is read as another field is not its."""
    place = layout.places.get(name)
    if name not in kind.outcomes:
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
    if _is_translation(field, set(pairs), layout, place):
        return _readable([None if old is None else new for old, new in pairs])
    return _readable([new if type(old) is BadCell else old for old, new in pairs])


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
