"""Messages name a field by its key, as scripts need. The window names it by its label."""

import re

_LABELS: dict[str, str] = {}
# What stands in quotes is the user's own text, and a key is no part of a path or an address.
_QUOTED_OR_DOTTED = re.compile(r"‘[^’]*’|(?<![\w./\\@-])[a-z_]+(?:\.[\w-]+)+(?![\w/\\@])")


def remember_label(key: tuple[str, ...], label: str) -> None:
    _LABELS[".".join(key)] = label


def with_labels(message: str) -> str:
    return _QUOTED_OR_DOTTED.sub(lambda found: _label_of(found[0]) or found[0], message)


def _label_of(dotted: str) -> str:
    from workbench.model.keys import InvalidValue, slot_at  # Too heavy for the start page.

    key = tuple(dotted.split("."))
    try:
        slot_at(key)
    except InvalidValue:
        return ""
    if dotted in _LABELS:
        return f"‘{_LABELS[dotted]}’"
    # A cell of a table, or a field whose page has not been opened. People count rows from 1.
    parts = (f"row {int(part) + 1}" if part.isdecimal() else part for part in key)
    return "‘" + " › ".join(part[0].upper() + part[1:].replace("_", " ") for part in parts) + "’"
