"""Keyring values for one piece of work, and taking them out of all that it keeps."""

import base64
import html
import json
import re
from collections.abc import Iterable, Mapping
from typing import Any
from urllib.parse import quote, quote_plus

from workbench.base.errors import Refusal
from workbench.vault import secrets

# Shorter than this, a value turns up in a plan by chance.
_TELLING = 8


def _spellings(value: str) -> set[str]:
    """As a program is likely to print it."""
    token = re.sub(r"(?i)^(bearer|basic|token) +", "", value.strip())
    texts = {value, token, repr(value)[1:-1], html.escape(value)}
    texts |= {json.dumps(value, ensure_ascii=only)[1:-1] for only in (True, False)}
    texts |= {text.replace("/", "\\/") for text in texts}
    texts |= {quote(value, safe=""), quote(value), quote_plus(value)}
    return texts | {base64.b64encode(value.encode()).decode().rstrip("=")}


class Secrets:
    def __init__(self, values: Mapping[str, str]) -> None:
        self._values = dict(values)
        self._marks = {
            text.encode(encoding): f"[secret {name}]".encode(encoding)
            for name, value in values.items()
            for text in _spellings(value)
            for encoding in ("utf-8", "utf-16-le")
        }
        longest_first = sorted(self._marks, key=len, reverse=True)
        self._pattern = re.compile(b"|".join(map(re.escape, longest_first)))
        self.longest = max(map(len, self._marks), default=0)

    @classmethod
    def read(cls, names: Iterable[str]) -> "Secrets":
        """With no names, the keyring is not asked."""
        wanted = sorted(set(names) - {""})
        if not set(wanted) <= set(secrets.names() if wanted else ()):
            # It is not quoted: a name that is unknown may be a value in the wrong place.
            raise Refusal(
                "The plan names a secret that this computer does not have. Compare it with "
                "`workbench secret list`, and add it with `workbench secret set NAME`."
            )
        return cls({name: secrets.read_secret(name) for name in wanted})

    def __getitem__(self, name: str) -> str:
        return self._values[name]

    def clean(self, content: bytes) -> bytes:
        if not self._marks:
            return content
        return self._pattern.sub(lambda found: self._marks[found[0]], content)

    def clean_text(self, text: str) -> str:
        return self.clean(text.encode(errors="replace")).decode(errors="replace")

    def clean_json(self, node: Any) -> Any:
        """After parsing, since JSON has more ways to spell a value than can be listed."""
        if isinstance(node, dict):
            return {self.clean_text(key): self.clean_json(value) for key, value in node.items()}
        if isinstance(node, list):
            return [self.clean_json(item) for item in node]
        return self.clean_text(node) if isinstance(node, str) else node

    def refuse_if_in(self, plan: str) -> None:
        for name, value in self._values.items():
            if len(value) >= _TELLING and value in plan:
                raise Refusal(
                    f"The plan holds the value of the secret {name} in clear. Take it out: a "
                    "secret reaches a command only through its environment."
                )
