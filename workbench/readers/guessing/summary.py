"""A table that lists each state of a log once, alone or with its total or meaning."""

from workbench.readers.guessing.plain_table import PlainTable, word_set, words_in
from workbench.readers.tables.as_logged import meaning_of
from workbench.readers.tables.numbers import read_number

_TOTAL = word_set("count total number no of items runs transactions cases anzahl summe")
_BESIDE = word_set("meaning description explanation legend share percent bedeutung anteil")


def totals_by_state(table: PlainTable) -> dict[str, int] | None:
    """Give None for any other table. A legend has no totals."""
    others = [label for label in table.labels if not words_in(label) <= _TOTAL | _BESIDE]
    if len(others) != 1:
        return None
    states = table.texts(others[0])
    if len(set(states)) < len(states) or not any(map(meaning_of, states)):
        return None
    counts = (label for label in table.labels if words_in(label) and words_in(label) <= _TOTAL)
    numbers = table.texts(next(counts, ""))
    return dict(zip(states, map(_total, numbers), strict=False))


def _total(text: str) -> int:
    """Of the two readings of 1.234, a count is the larger."""
    try:
        return int(max(read_number(text).by_mark.values()))
    except (ValueError, OverflowError):
        return 0
