"""Finding the header of a sheet, the kind of table under it, and the column of each field."""

import difflib
import re
from collections import Counter
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import islice
from typing import Any

from workbench.base.errors import Refusal
from workbench.base.formatting import listing
from workbench.model.evidence.table import TableKind
from workbench.readers.tables.exports.added_columns import with_mapped_columns
from workbench.readers.tables.exports.recognition import find_preset
from workbench.readers.tables.grid import Grid, cell_text
from workbench.readers.tables.kinds import table_kind, table_kinds
from workbench.readers.tables.mapping import Mapping
from workbench.readers.tables.numbers import seconds_in
from workbench.readers.tables.spelling import column_letters, fold

_HEADER_WITHIN = 100
_LONGEST_HEADER = 200
_REMARK = re.compile(r"\s*[(\[].*[)\]]\s*$")
_CLOSE = 0.8


@dataclass(frozen=True)
class Layout:
    grid: Grid
    header_index: int
    names: list[str]
    """The header's cells as written, some of them empty or alike."""
    kind: TableKind | None
    """The best fit, even where the sheet lacks some of what it requires."""
    places: dict[str, int]
    """Each field's column."""
    missing: list[str]
    """Required fields that have no column and no constant."""
    spelled: dict[str, str] | None = None
    """For a column that the mapping names, the name that this sheet has for it."""

    @property
    def is_recognised(self) -> bool:
        return self.kind is not None and not self.missing

    @cached_property
    def labels(self) -> list[str]:
        return _labels(self.names)

    @cached_property
    def _first_places(self) -> dict[str, int]:
        return {fold(label): place for place, label in reversed(list(enumerate(self.labels)))}

    def place_of(self, label: str) -> int | None:
        return self._first_places.get(fold((self.spelled or {}).get(label, label)))

    def unread(self) -> list[int]:
        used = set(self.places.values())
        return [place for place, name in enumerate(self.names) if name and place not in used]

    def near_misses(self) -> dict[str, str]:
        """For fields with no column, an unread one that may be a misspelling of it."""
        labels = self.labels
        spare = {fold(labels[place]): labels[place] for place in self.unread()}
        guesses = {}
        for field in self.kind.fields if self.kind else ():
            if field.name not in self.places:
                for close in difflib.get_close_matches(fold(field.name), spare, 1, _CLOSE):
                    guesses[field.name] = spare.pop(close)
        return guesses


def _labels(names: list[str]) -> list[str]:
    """A name for each column that no other has."""
    times = Counter(map(fold, names))
    return [
        name
        if name and times[fold(name)] == 1
        else f"{name} (column {column_letters(place)})".strip()
        for place, name in enumerate(names)
    ]


def _names(row: list[Any]) -> list[str]:
    return [" ".join(cell_text(cell)[:_LONGEST_HEADER].split()) for cell in row]


def layout_with_preset(grid: Grid, given: Mapping) -> tuple[Layout, Mapping]:
    """Find the layout, and the mapping to read it with.

    That is the given one, unless it makes no table of the sheet and another recognises it.
    """
    layout = find_layout(grid, given)
    if not layout.is_recognised and (preset := find_preset(grid, given)):
        return find_layout(grid, preset), preset
    return layout, given


def find_layout(grid: Grid, mapping: Mapping) -> Layout:
    layout = _best_layout(grid, _with_spellings_found(mapping, grid))
    named = (*mapping.labels, *mapping.skip)
    wanted = [name for name in named if name in mapping.spellings or layout.place_of(name) is None]
    if not (wanted and layout.names):
        return layout
    _refuse_respelled_fields(mapping)
    grid, spelled = with_mapped_columns(grid, layout.header_index, wanted, mapping)
    columns = {name: spelled.get(label, label) for name, label in mapping.columns.items()}
    if mapping.recognise:  # A column that the export lacks may be there under the field's name.
        absent = set(wanted) - spelled.keys()
        columns = {name: label for name, label in columns.items() if label not in absent}
    layout = _best_layout(grid, mapping.model_copy(update={"columns": columns}))
    return replace(layout, spelled=spelled)


def _refuse_respelled_fields(mapping: Mapping) -> None:
    """Keep a field's name for the file's own column, against which a mapping is held."""
    fields = {field.name for kind in table_kinds().values() for field in kind.fields}
    if names := [name for name in mapping.spellings if name in fields]:
        raise Refusal(
            f"The mapping gives spellings for {listing(names)}, which is a field. Name a column "
            "for it under ‘columns’, and give the spellings of that column."
        )


def _with_spellings_found(mapping: Mapping, grid: Grid) -> Mapping:
    """Name each column by a spelling that the top of the sheet has, so that the header shows."""
    if not mapping.spellings:
        return mapping
    top = {fold(name) for _, names in _header_candidates(grid, mapping) for name in names}
    columns = {
        name: next((each for each in mapping.spellings_of(label) if fold(each) in top), label)
        for name, label in mapping.columns.items()
    }
    return mapping.model_copy(update={"columns": columns})


def _best_layout(grid: Grid, mapping: Mapping) -> Layout:
    kinds = [table_kind(mapping.kind)] if mapping.kind else list(table_kinds().values())
    if mapping.kind:
        _refuse_unknown_fields(kinds[0], mapping)
    named = [kind for kind in kinds if fold(kind.name) == fold(grid.name)]
    fits = []
    candidates = _header_candidates(grid, mapping)
    for index, names in candidates:
        folded = _Header(names)
        for kind in named + [kind for kind in kinds if kind not in named]:
            places = folded.places(kind, mapping)
            if places and (mapping.kind or _could_be(kind, places, names, kind in named)):
                fits.append(
                    Layout(grid, index, names, kind, places, _missing(kind, places, mapping))
                )
    if fits:
        # A table that lacks one column must not pass for a smaller kind that it happens to hold.
        return max(fits, key=lambda fit: (len(fit.places), not fit.missing))
    index, names = max(candidates, key=lambda row: sum(map(bool, row[1])), default=(0, []))
    chosen = kinds[0] if mapping.kind else None
    return Layout(grid, index, names, chosen, {}, _missing(chosen, {}, mapping) if chosen else [])


def _could_be(kind: TableKind, places: dict[str, int], names: list[str], is_named: bool) -> bool:
    """Whether these columns could be a table of this kind.

    A list of cases with a status and a cost must not switch a method on.
    """
    has_only_its_columns = len(places) == sum(map(bool, names))
    tells = not kind.telling or any(name in places for name in kind.telling)
    return len(places) >= 2 and (tells or has_only_its_columns or is_named)


def _header_candidates(grid: Grid, mapping: Mapping) -> list[tuple[int, list[str]]]:
    if grid.has_fixed_header:
        return [(0, _names(grid.rows[0]))]
    if mapping.header_row:
        index = mapping.header_row - 1
        return [(index, _names(grid.rows[index]))] if index < len(grid.rows) else []
    filled = ((index, row) for index, row in enumerate(grid.rows) if any(row))
    return [(index, _names(row)) for index, row in islice(filled, _HEADER_WITHIN)]


def _missing(kind: TableKind, places: dict[str, int], mapping: Mapping) -> list[str]:
    given = {*places, *mapping.constants}
    return [field.name for field in kind.fields if field.required and field.name not in given]


def _refuse_unknown_fields(kind: TableKind, mapping: Mapping) -> None:
    overridden = (name for override in mapping.overrides for name in override.then)
    used = dict.fromkeys([*mapping.columns, *mapping.values, *mapping.constants, *overridden])
    known = [field.name for field in kind.fields]
    if unknown := [name for name in used if name not in known]:
        raise Refusal(
            f"The mapping names {listing(unknown)}, which a {kind.name} table does not have. "
            f"Its columns are: {', '.join(known)}."
        )


@cache
def _spelling(field_name: str) -> tuple[str, bool]:
    """Fold a field's name, and say whether a remark may follow. Each is tried on many rows."""
    # The remark in "Seconds (ms)" could change the meaning; that in "Cost (EUR)" cannot.
    return fold(field_name), not seconds_in(field_name)


class _Header:
    def __init__(self, names: list[str]) -> None:
        def first_places(texts: list[str]) -> dict[str, int]:
            return {fold(text): place for place, text in reversed(list(enumerate(texts))) if text}

        self._by_name = first_places(names)
        self._by_label = first_places(_labels(names)) if len(self._by_name) < len(names) else {}
        self._without_remark = first_places([_REMARK.sub("", name) for name in names])

    def places(self, kind: TableKind, mapping: Mapping) -> dict[str, int]:
        claimed = {fold(name) for name in mapping.columns.values()}
        found = {}
        for field in kind.fields:
            if field.name in mapping.columns:
                wanted = fold(mapping.columns[field.name])
                place = self._by_label.get(wanted, self._by_name.get(wanted)) if wanted else None
            else:
                name, takes_remark = _spelling(field.name)
                loose = self._without_remark.get(name) if takes_remark else None
                place = None if name in claimed else self._by_name.get(name, loose)
            if place is not None:
                found[field.name] = place
        return found
