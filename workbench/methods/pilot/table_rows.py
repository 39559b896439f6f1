"""The pilot's tables in a project, with their derived column."""

from collections.abc import Hashable, Iterable, Sequence
from typing import Any

import numpy as np

from workbench.base.cache import cache_by_identity
from workbench.methods.common.table_rows import Tables, tables_of
from workbench.methods.pilot.derived_columns import derive_columns
from workbench.methods.pilot.tables import CHALLENGES, ITEMS, RATINGS, REVIEWS, TEST
from workbench.model.evidence.table import TableKind
from workbench.model.facts import Facts
from workbench.rules.rows import Rows, joined
from workbench.stats.design import Codes, Floats, Mask

_OUTCOMES = {
    ITEMS.name: ("split", "reference", "predicted", "candidate"),
    RATINGS.name: ("outcome",),
    REVIEWS.name: ("reference", "decision"),
    CHALLENGES.name: ("challenge", "resisted", "consequence"),
}
_KEYS = {kind.name: kind.key for kind in (RATINGS, REVIEWS, CHALLENGES)}


def current_rows(facts: Facts, kind: TableKind) -> Rows:
    return _rows(tables_of(facts.evidence, kind), kind.name)


def replaced_rows(facts: Facts, kind: TableKind) -> Rows:
    return _rows(tables_of(facts.evidence, kind, replaced=True), kind.name)


@cache_by_identity
def _rows(tables: Tables, kind: str) -> Rows:
    """Join the tables. Results fill in the rows of the drawn sample, even without their split."""
    parts = [Rows(derive_columns(table)) for table in tables]
    rows = joined(parts, _KEYS.get(kind, ("item_id", "lane")), _OUTCOMES[kind])
    return rows.plus(split=[s or TEST for s in rows["split"]]) if kind == ITEMS.name else rows


@cache_by_identity
def by_lane(rows: Rows) -> dict[str, Rows]:
    """Group rows by lane, in order of first appearance, which scrubbing leaves as it is."""
    places: dict[Any, list[int]] = {}
    for place, value in enumerate(rows["lane"]):
        places.setdefault(value, []).append(place)
    return {
        value: Rows({n: [cells[place] for place in own] for n, cells in rows.columns.items()})
        for value, own in places.items()
    }


def coded(values: Iterable[Hashable]) -> Codes:
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(value, len(numbers)) for value in values], np.intp)


def mask(values: Iterable[Any]) -> Mask:
    return np.fromiter(map(bool, values), bool)


def floats(values: Sequence[float | None]) -> Floats:
    """Make an array in which a blank is NaN."""
    return np.array(values, float)


def held_against(reference: str | None, answer: str | None) -> str | None:
    """The answer itself where a response set holds it; otherwise the first outcome listed."""
    if reference is None or "|" not in reference:
        return reference
    outcomes = reference.split("|")
    return answer if answer in outcomes else outcomes[0]
