"""Values within JSON objects, named by a path such as properties.status."""

import json
from functools import lru_cache
from typing import Any

from workbench.base.errors import Refusal
from workbench.base.jsonio import parse_json
from workbench.readers.tables.spelling import fold

_fold_key = lru_cache(maxsize=4096)(fold)


def value_at(value: Any, path: str, absent: Any = None) -> Any:
    """Follow a path through nested objects, whatever the letter case of their keys."""
    for key in map(_fold_key, path.split(".")):
        if not isinstance(value, dict):
            return absent
        value = next((inner for name, inner in value.items() if _fold_key(name) == key), absent)
    return value


def object_in(cell: Any) -> Any:
    """Parse a cell that holds a JSON object. Any other cell gives None."""
    if not (isinstance(cell, str) and cell.lstrip().startswith("{")):
        return None
    try:
        return parse_json(cell.encode(errors="replace"))
    except Refusal:
        return None


def cell_of(value: Any) -> Any:
    """Give a JSON value as a cell: a plain list joined by |, and anything nested as JSON."""
    if value is None or value != value:  # pandas writes NaN for a blank.
        return ""
    if isinstance(value, list) and not any(isinstance(item, dict | list) for item in value):
        return "|".join(str(item) for item in value if item is not None)
    return json.dumps(value, ensure_ascii=False) if isinstance(value, dict | list) else value
