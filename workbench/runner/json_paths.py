"""Finding values in a JSON reply by a dotted path, such as `choices.0.message.content`."""

import re
from typing import Any

from workbench.base.errors import Refusal
from workbench.base.jsonio import parse_json

_FENCED = re.compile(r"\A\s*```(?:json)?(.*)```\s*\Z", re.DOTALL)


class Missing(LookupError):
    pass


def without_code_fence(text: str) -> str:
    """Strip a Markdown code fence from around the text."""
    return _FENCED.sub(r"\1", text)


def pick(node: Any, path: str) -> Any:
    """Get the value at a dotted path. An empty path is the whole, and `*` maps over a list.

    A path may lead on into text that is itself JSON, as a chat model's message often is.
    """
    if not path:
        return node
    if isinstance(node, str):
        try:
            node = parse_json(without_code_fence(node).encode(errors="replace"))
        except Refusal:
            raise Missing(path) from None
    if isinstance(node, dict) and path in node:
        return node[path]
    part, _, rest = path.partition(".")
    if isinstance(node, dict) and part in node:
        return pick(node[part], rest)
    if isinstance(node, list) and part == "*":
        return [pick(item, rest) for item in node]
    if isinstance(node, list) and part.isdecimal() and int(part) < len(node):
        return pick(node[int(part)], rest)
    raise Missing(path)
