"""Retries and model calls that a log gives under a name of its own."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

from workbench.readers.tables.body import Body
from workbench.readers.tables.grid import cell_text, each_cell
from workbench.readers.tables.layout import Layout
from workbench.readers.tables.spelling import fold
from workbench.rules.rows import Rows

_NUMBER = "(no|nr|num|number|total|count|used|made)?"
_ATTEMPTS = re.compile(f"{_NUMBER}(of)?(attempts?|try|tries|versuche?){_NUMBER}")
_RETRIES = re.compile(f"{_NUMBER}(of)?(retry|retries|reruns?|wiederholungen){_NUMBER}")
_MODEL_CALLS = re.compile(f"{_NUMBER}(of)?(llm|ai|gpt|ki|model)(calls|requests|aufrufe){_NUMBER}")
_NAMES = (("retries", _ATTEMPTS), ("retries", _RETRIES), ("model_calls", _MODEL_CALLS))
_LEADING_NUMBER = re.compile(r"\s*#?(\d{1,9})\b")


def read_other_counts(layout: Layout, body: Body, columns: dict[str, list[Any]]) -> list[str]:
    """Add such counts to `columns`, and give a note on each."""
    notes = []
    for place in layout.unread():
        title = layout.names[place]
        for name, pattern in _NAMES:
            if name in layout.places or not pattern.fullmatch(fold(title)):
                continue
            counts = each_cell(_count, body.column(place))
            if pattern is _ATTEMPTS:
                counts = _retries(counts, Rows(columns))
            if any(counts):
                columns[name] = counts
                notes.append(f"The {name} are taken from ‘{title}’ all the same.")
    return notes


def _count(cell: Any) -> int | None:
    """Read "3", and also "3 of 5"."""
    match = _LEADING_NUMBER.match(cell_text(cell))
    return int(match[1]) if match else None


def _retries(attempts: list[int | None], rows: Rows) -> list[int | None]:
    """Count the attempts before each row that have no row of their own."""
    if _numbers_the_trials(attempts, rows["case_id"]):
        return []
    shown = Counter[Any]()
    retries: list[int | None] = [None] * len(attempts)
    numbered = sorted((attempt, row) for row, attempt in enumerate(attempts) if attempt)
    references = rows["reference"]
    for attempt, row in numbered:
        item = references[row] or row
        retries[row] = max(attempt - 1 - shown[item], 0)
        shown[item] = attempt
    return retries


def _numbers_the_trials(attempts: list[int | None], cases: Sequence[Any]) -> bool:
    by_case = defaultdict(list)
    for case, attempt in zip(cases, attempts, strict=True):
        by_case[case].append(attempt or 0)
    return all(sorted(own) == list(range(1, len(own) + 1)) for own in by_case.values())
