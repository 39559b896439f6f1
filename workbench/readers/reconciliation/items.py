"""Joining trials, expected rows and the export's rows into items, one for each reference."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from itertools import compress

from workbench.base.errors import Refusal
from workbench.base.formatting import listing
from workbench.model.evidence.run import Run
from workbench.readers.reconciliation.fields import Field, unpadded
from workbench.readers.reconciliation.sheet import Sheet
from workbench.readers.reconciliation.values import Value, plain, written
from workbench.readers.tables.spelling import fold

Key = Hashable
"""The values of the key columns. It is "" for a row that has none."""


@dataclass(slots=True)
class Item:
    reference: str
    keys: list[Key]
    """Several where one reference stands for several records."""
    runs: list[int]
    """Its trials, by their places in the evidence."""


def keys_of(columns: Sequence[Sequence[Value]]) -> Sequence[Key]:
    if len(columns) == 1:
        return columns[0]
    return [key if any(part != "" for part in key) else "" for key in zip(*columns, strict=True)]


def key_text(cells: Sequence[Sequence[object]], row: int) -> str:
    return " / ".join(written(column[row]) for column in cells)


def rows_by_key(keys: Sequence[Key], wanted: Sequence[bool] | None = None) -> dict[Key, list[int]]:
    rows: dict[Key, list[int]] = {}
    for row, key in enumerate(keys) if wanted is None else compress(enumerate(keys), wanted):
        if key in rows:
            rows[key].append(row)
        else:
            rows[key] = [row]
    return rows


def items_of_log(
    keys: Sequence[Field],
    expected: dict[Key, list[int]],
    places: Sequence[int],
    runs: Sequence[Run],
) -> list[Item]:
    """Make the items where each expected row is a trial's own. `places` gives each row's run."""
    cells = [key.expected_cells for key in keys]
    items = []
    for key, rows in expected.items():
        own = [places[row] for row in rows]
        items.append(Item(runs[own[-1]].reference or key_text(cells, rows[0]), [key], own))
    times = Counter(item.reference for item in items)
    for item in items:
        if times[item.reference] > 1:
            item.reference += f" ({key_text(cells, expected[item.keys[0]][0])})"
    return items


def items_of_work_list(
    sheet: Sheet,
    keys: Sequence[Field],
    expected: dict[Key, list[int]],
    places: Sequence[int],
    runs: Sequence[Run],
) -> list[Item]:
    """Join each trial to the work list by its reference. `places` are the runs that take part."""
    references = [plain(runs[place].reference) for place in places]
    cells, names, spell = _reference_column(sheet, keys, references)
    is_key = len(keys) == 1 and cells[0] is keys[0].expected_cells
    items: dict[Value, Item] = {}
    for key, rows in expected.items():
        name = names[rows[0]]
        if name in items:
            items[name].keys.append(key)
        else:
            items[name] = Item("", [key], [])
    for place, reference in zip(places, references, strict=True):
        name = spell(reference)
        if name not in items:
            own_key = unpadded(reference) if keys[0].pair.padded else reference
            items[name] = Item("", [own_key] if is_key else [], [])
        items[name].runs.append(place)
    for item in items.values():
        if item.runs:
            item.reference = runs[item.runs[-1]].reference
        else:
            item.reference = key_text(cells, expected[item.keys[0]][0])
    return list(items.values())


def _reference_column(
    sheet: Sheet, keys: Sequence[Field], references: Sequence[str]
) -> tuple[list[Sequence[object]], Sequence[Value], Callable[[str], Value]]:
    """Find the key column that holds the trials' references, or else all of them run together.

    It gives those cells, each row's name, and what makes such a name of a reference.
    """
    known = set(references)
    if (
        len(keys) == 1
        and not keys[0].pair.padded
        and 2 * len(known & {*keys[0].expected}) > len(known)
    ):
        return [keys[0].expected_cells], keys[0].expected, str

    candidates: list[tuple[list[Sequence[object]], Sequence[Value], Callable[[str], Value]]] = []
    for key in keys:
        texts = [plain(cell) for cell in key.expected_cells]
        candidates.append(([key.expected_cells], texts, str))
        if len(set(bare := list(map(unpadded, texts)))) == len(set(texts)):
            candidates.append(([key.expected_cells], bare, unpadded))
    if len(keys) > 1:
        for cells in ([key.expected_cells for key in order] for order in (keys, keys[::-1])):
            whole = [fold(key_text(cells, row)) for row in range(len(sheet.numbers))]
            candidates.append((cells, whole, fold))

    def joined(names: Sequence[Value], spell: Callable[[str], Value]) -> int:
        return len(set(map(spell, known)).intersection(names))

    best = max(candidates, key=lambda candidate: joined(*candidate[1:]))
    if not joined(*best[1:]):
        # The queue may know an item by another number than the system of record does.
        others = ((cells, list(map(plain, cells))) for cells in sheet.columns.values())
        cells_of, texts = max(others, key=lambda other: joined(other[1], str))
        best = ([cells_of], texts, str)
    if not joined(*best[1:]):
        examples = listing((f"‘{reference}’" for reference in references[:2]), joiner="or")
        raise Refusal(f"No column of {sheet.name} holds a trial's reference, such as {examples}.")
    return best
