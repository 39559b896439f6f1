"""Keeping keyring values out of raw exports, whose files are copied byte for byte."""

import html
import io
import json
import zipfile
from collections.abc import Mapping
from typing import IO
from urllib.parse import quote, quote_plus

from workbench.base import code_pages
from workbench.base.errors import Refusal
from workbench.base.files import CHUNK
from workbench.scrub.watchlist import SHORT

# A short secret turns up by chance as a word or a number, so it counts only where it is a value.
_AROUND_A_VALUE = (
    ('"', '"'),
    ("'", "'"),
    (">", "<"),
    (":", "@"),
    *(("=", end) for end in " ;&\"'\\\r\n"),
    *((f"{name}: ", "") for name in ("Password", "password", "PIN", "pin")),
)


def _spellings(value: str) -> set[bytes]:
    in_json = (json.dumps(value, ensure_ascii=only)[1:-1] for only in (True, False))
    texts = {value, *in_json, quote(value, safe=""), quote_plus(value), value.replace('"', '""')}
    texts |= {html.escape(value), html.escape(value, quote=False)}
    # A message quotes a value as Python does, and JSON then escapes that.
    texts |= {json.dumps(repr(value)[1:-1])[1:-1], repr(value)[1:-1]}
    misread = {each for text in texts for each in code_pages.misreadings(text)}
    # Misread output is then kept in JSON, which may escape it.
    misread |= {json.dumps(each)[1:-1] for each in misread}
    if len(value) < SHORT:
        texts = {before + text + after for text in texts for before, after in _AROUND_A_VALUE}
    unicode = {text.encode(encoding) for text in texts for encoding in ("utf-8", "utf-16-le")}
    printed = {spelling for text in texts for spelling in code_pages.spellings(text)}
    return unicode | printed | {each.encode() for each in misread}


class KeyringValues:
    def __init__(self, secrets: Mapping[str, str]) -> None:
        self._names = {form: name for name, value in secrets.items() for form in _spellings(value)}
        self._overlap = max(map(len, self._names), default=0)

    def __bool__(self) -> bool:
        return bool(self._names)

    def is_in(self, text: str) -> bool:
        content = text.encode(errors="replace")
        return any(form in content for form in self._names)

    def refuse_if_in(self, where: str, source: IO[bytes]) -> None:
        """Refuse a file that holds a keyring value.

        A ZIP is looked into as well: many bundles, and all Office files, are one.
        """
        self._search(where, source)
        if zipfile.is_zipfile(source):
            try:
                with zipfile.ZipFile(source) as archive:
                    for member in archive.infolist():
                        with archive.open(member) as inner:
                            self._search(where, inner)
            except Refusal:
                raise
            except Exception as error:  # Each compression method has errors of its own.
                raise Refusal(
                    f"{self._shown(where)} is an archive that cannot be searched for keyring "
                    "values. Export the reviewer's edition instead."
                ) from error

    def refuse_if_in_text(self, where: str, text: str) -> None:
        self._search(where, io.BytesIO(text.encode(errors="replace")))

    def _search(self, where: str, source: IO[bytes]) -> None:
        tail = b""
        while chunk := source.read(CHUNK):
            window = tail + chunk
            for form, name in self._names.items():
                if form in window:
                    raise Refusal(
                        f"{self._shown(where)} holds the value of the secret {name}, and no "
                        "export carries a keyring value. Export a scrubbed copy instead, and "
                        "have that secret changed."
                    )
            tail = window[-self._overlap :]

    def _shown(self, where: str) -> str:
        return "A file" if self.is_in(where) else where
