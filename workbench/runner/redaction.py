"""Keyring values for one piece of work, and taking them out of all that it keeps."""

import base64
import html
import json
import re
from collections.abc import Iterable, Mapping
from typing import Any

from workbench.base import code_pages
from workbench.base.errors import Refusal
from workbench.vault import secrets

# Shorter than this, a value turns up in a plan by chance.
_SHORTEST_DISTINCTIVE = 8
_WIDEST = 9
"""The most bytes in which one byte of a secret is spelt."""


def _in_base64(value: str) -> set[str]:
    """A value's Base64 forms: alone, and wherever it falls in longer text, as after `user:`."""
    content = value.encode()
    texts = {base64.b64encode(content).decode().rstrip("=")}
    for skipped in range(3 if len(content) >= _SHORTEST_DISTINCTIVE else 0):
        whole_groups = content[skipped:][: (len(content) - skipped) // 3 * 3]
        texts.add(base64.b64encode(whole_groups).decode())
    return texts


def _escaped(character: str, in_code_pages: Iterable[bytes]) -> bytes:
    """A pattern for a character, plain or escaped, since each library escapes different ones."""
    forms = sorted({character.encode(), *in_code_pages}, key=len, reverse=True)
    plain = b"|".join(map(re.escape, forms))
    if character.isascii() and character.isalnum():
        return plain
    units = character.encode("utf-16-be").hex(" ", 2).split()
    number = ord(character)
    ways = [
        "".join(rf"\\{{1,4}}u{unit}" for unit in units),
        "".join(rf"(?:%|\\x){byte:02x}" for byte in character.encode()),
        rf"\\x{number:02x}",
        f"&#0*{number};|&#x0*{number:x};",
        re.escape(html.escape(character)),
        r"\\{1,7}" + re.escape(json.dumps(character, ensure_ascii=False)[-2]),
        *{" ": [r"\+"], "\n": [r"\r\n", r"\\r\\n"]}.get(character, []),
    ]
    return b"(?:(?i:" + "|".join(ways).encode() + b")|" + plain + b")"


def _in_any_spelling(text: str) -> bytes:
    printed = code_pages.spellings_by_character(text)
    return b"".join(
        _escaped(character, (spelling[place] for spelling in printed))
        for place, character in enumerate(text)
    )


def _pattern(value: str) -> re.Pattern[bytes]:
    """A pattern for a secret, in each form in which a program is likely to print it."""
    token = re.sub(r"(?i)^(bearer|basic|token) +", "", value.strip())
    texts = sorted({value, token} - {""}, key=len, reverse=True)
    encoded = sorted({each for text in texts for each in _in_base64(text)}, key=len, reverse=True)
    garbled = {each.encode() for text in texts for each in code_pages.misreadings(text)}
    misread = map(re.escape, sorted(garbled, key=len, reverse=True))
    return re.compile(b"|".join([*map(_in_any_spelling, (*texts, *encoded)), *misread]))


class Secrets:
    def __init__(self, values: Mapping[str, str]) -> None:
        self._values = dict(values)
        # The longest first, since one secret may hold another.
        ordered = sorted(filter(values.get, values), key=lambda name: -len(values[name]))
        self._patterns = {name: _pattern(values[name]) for name in ordered}
        self.longest = _WIDEST * max((len(value.encode()) for value in values.values()), default=0)

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(self._values)

    @classmethod
    def read(cls, names: Iterable[str]) -> "Secrets":
        """Read these secrets from the keyring. With no names, it is not asked."""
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

    def including(self, name: str, value: str) -> "Secrets":
        """Make a copy that also knows a value from elsewhere than the keyring."""
        return Secrets(self._values | {name: value})

    def clean(self, content: bytes) -> bytes:
        """Replace each secret's value with a mark that names the secret."""
        return self._without(content, list(self._patterns))

    def _without(self, content: bytes, names: list[str]) -> bytes:
        """Redact one secret, then the others in what lies between its marks."""
        if not names:
            return content
        name, *others = names
        mark, wide = f"[secret {name}]", self._values[name].encode("utf-16-le")
        return mark.encode().join(
            mark.encode("utf-16-le").join(self._without(each, others) for each in part.split(wide))
            for part in self._patterns[name].split(content)
        )

    def clean_text(self, text: str) -> str:
        return self.clean(text.encode(errors="replace")).decode(errors="replace")

    def clean_json(self, node: Any) -> Any:
        """Redact parsed JSON. As text, it has more ways to spell a value than can be listed."""
        if isinstance(node, dict):
            return {self.clean_text(key): self.clean_json(value) for key, value in node.items()}
        if isinstance(node, list):
            return [self.clean_json(item) for item in node]
        return self.clean_text(node) if isinstance(node, str) else node

    def refuse_if_in(self, plan: str) -> None:
        for name, pattern in self._patterns.items():
            if len(self._values[name]) >= _SHORTEST_DISTINCTIVE and pattern.search(plan.encode()):
                raise Refusal(
                    f"The plan holds the value of the secret {name} in clear. Take it out: a "
                    "secret reaches a command only through its environment."
                )
