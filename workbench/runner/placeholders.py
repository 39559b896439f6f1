"""Filling `{{name}}` in commands, addresses and requests. A value is never read again."""

import re
from collections.abc import Callable, Iterable, Mapping
from urllib.parse import quote

from workbench.base.errors import Refusal
from workbench.base.formatting import listing

PLACEHOLDER = re.compile(r"\{\{\s*([A-Za-z_][A-Za-z0-9_]*)\s*\}\}")


def fill(text: str, values: Mapping[str, str], escape: Callable[[str], str] = str) -> str:
    def value(match: re.Match[str]) -> str:
        if match[1] not in values:
            known = listing(sorted(values), limit=20)
            raise Refusal(f"Nothing fills {match[0]}. The placeholders here are {known}.")
        return escape(values[match[1]])

    return PLACEHOLDER.sub(value, text)


def fill_command(command: Iterable[str], values: Mapping[str, str]) -> tuple[str, ...]:
    """Fill a command's placeholders. Each argument stays one, whatever its value holds."""
    return tuple(fill(argument, values) for argument in command)


def fill_address(address: str, values: Mapping[str, str]) -> str:
    return fill(address, values, lambda value: quote(value, safe=""))


def unfilled(*names: str) -> dict[str, str]:
    """Values that leave these placeholders standing, for showing what will run."""
    return {name: "{{" + name + "}}" for name in names}
