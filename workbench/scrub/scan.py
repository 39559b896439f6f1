"""The last look at what is about to leave. It trusts nothing that was done before it."""

import csv
import html
import io
import json
import re
import zipfile
from collections.abc import Iterable, Iterator
from itertools import chain, filterfalse
from typing import IO, Any

from workbench.base import clock
from workbench.base.errors import Refusal
from workbench.base.formatting import count
from workbench.document.report import Report
from workbench.document.text import all_text
from workbench.scrub.allow_list.unlisted import outside
from workbench.scrub.folding import fold
from workbench.scrub.hits import Concern, Hit
from workbench.scrub.own_words import is_own_wording
from workbench.scrub.text import TextRules

# A placeholder or a digest may be broken over the lines of a page.
_PLACEHOLDER = re.compile(r"\[[a-z]+\s+\d+\]")
_DIGEST = re.compile(r"\b(?=[0-9\n]*[a-f])(?=[a-f\n]*[0-9])[0-9a-f](?:\n?[0-9a-f]){11,}\b")
_SHA256 = re.compile(r"(?=[0-9]*[a-f])(?=[a-f]*[0-9])[0-9a-f]{64}")
"""The usual digest, which is found several times as fast."""
_NUMBER = re.compile(r"'?-?\d+(\.\d+)?(e-?\d+)?")
_JSON_STRING = re.compile(r'"(?:\[[a-z]+ [0-9]+\]|([^"\\]*(?:\\.[^"\\]*)*))"( *:)?')
"""A string that is one placeholder gives no text."""
_OF_A_FIGURE = {
    "value",
    "low",
    "high",
    "net_monthly",
    "first_year",
    "payback_months",
    "runner_hours",
    "tolerance",
}
"""The keys of exact decimals, which JSON holds as strings. One may equal a record's number."""
_XML_TEXT = re.compile(r">([^<>]+)<")
# What the libraries write into every Office file, and the workbench's own formulas.
_OFFICE_BOILERPLATE = re.compile(r"<(Application|Template|f)(?: [^<>]*)?>[^<>]*</\1>")
_MOST_NAMED = 5
_MOST_REMEMBERED = 50_000
_SHORT_LINE = 200
_LONGEST_CELL = 2**31 - 1
_REMEDY = (
    "Nothing was written. Reword it, or release a harmless word in the scrub review or with "
    "`workbench scrub release`."
)


class Scanner:
    def __init__(self, rules: TextRules, also_cleared: Iterable[str] = ()) -> None:
        self._rules = rules
        today = {clock.today().isoformat(), clock.now().date().isoformat()}
        self._cleared = "\0".join(map(fold, chain(rules.cleared, also_cleared, today)))
        self._found_cleared: set[str] = set()
        self._seen: set[str] = set()
        self._found: dict[str, None] = {}

    def text(self, where: str, text: str, *, shapes: bool = True) -> None:
        if text in self._seen or _PLACEHOLDER.fullmatch(text):
            return
        watchlist = self._rules.watchlist
        if text in self._rules.cleared or _SHA256.fullmatch(text) or _DIGEST.fullmatch(text):
            # Only a keyring value counts in these, and record numbers are in many by chance.
            watchlist, shapes = watchlist.gravest, False
        else:
            _remember(self._seen, text)
        hits = watchlist.find(text, shapes=shapes) if shapes or watchlist else []
        if not hits:
            return
        digests = None
        # A placeholder's number may be a record's too, as [case 10000] has that of CASE-10000.
        placeholders = [match.span() for match in _PLACEHOLDER.finditer(text)]
        for hit in outside(hits, placeholders):
            digests = digests or [match.span() for match in _DIGEST.finditer(text)]
            in_digest = any(start <= hit.start and hit.end <= end for start, end in digests)
            if not self._is_harmless(hit, in_digest):
                self._found[f"{where} holds {hit.concern.describe(hit.found)}"] = None

    def would_stop(self, text: str) -> bool:
        """Whether a text that is no part of the export, such as its name, has a hidden value."""
        hits = self._rules.watchlist.find(text, shapes=False)
        return any(not self._is_harmless(hit, in_digest=False) for hit in hits)

    def _is_harmless(self, hit: Hit, in_digest: bool) -> bool:
        if hit.concern is Concern.SECRET:
            return is_own_wording(hit.found) and not in_digest
        if in_digest or self._rules.masking.is_released(hit) or self._is_cleared(fold(hit.found)):
            return True
        is_shape = hit.concern in (Concern.PHONE, Concern.CARD)
        return not is_shape and is_own_wording(hit.found)

    def _is_cleared(self, folded: str) -> bool:
        """Whether it is a cleared text, or part of one. The search for a part is slow."""
        if folded not in self._found_cleared and folded in self._cleared:
            self._found_cleared.add(folded)
        return folded in self._found_cleared

    def file(self, path: str, source: IO[bytes]) -> None:
        self.text("The name of a file", path)
        if path.endswith(".png"):
            return  # Pixels cannot be scanned. Each picture was approved, and encoded afresh.
        if path.endswith(".pdf"):
            for where, text in _pdf_texts(source.read()):
                # Its columns run together into numbers that no cell holds.
                self.text(f"{path}, {where},", text, shapes=False)
        elif path.endswith((".docx", ".xlsx")):
            for part, text in _office_texts(source.read()):
                self.text(f"{path}, in {part},", text)
        elif path.endswith((".json", ".jsonl")):
            self._json(path, source)
        elif path.endswith(".csv"):
            self._csv(path, source)
        else:
            lines = source.read().decode("utf-8-sig", errors="replace").split("\n")
            for number, line in enumerate(lines, start=1):
                self.text(f"{path}, line {number},", line)

    def _csv(self, path: str, source: IO[bytes]) -> None:
        csv.field_size_limit(_LONGEST_CELL)
        lines = io.TextIOWrapper(source, "utf-8-sig", errors="replace", newline="")
        for number, row in enumerate(csv.reader(lines), start=1):
            where = f"{path}, row {number},"
            for cell in filterfalse(self._seen.__contains__, row):
                if not _NUMBER.fullmatch(cell):
                    self.text(where, cell)

    def _json(self, path: str, source: IO[bytes]) -> None:
        """Scan each string. None spans two lines, and most of a large file's lines are repeats."""
        read: set[bytes] = set()
        where, is_figure = f"{path}, under the top,", False
        for line in filterfalse(read.__contains__, source):
            if len(line) < _SHORT_LINE:
                _remember(read, line)
            for literal, colon in _JSON_STRING.findall(line.decode(errors="replace")):
                text = json.loads(f'"{literal}"') if "\\" in literal else literal
                if colon and text.isidentifier():  # Any other key may be someone's text.
                    where, is_figure = f"{path}, under {text},", text in _OF_A_FIGURE
                    continue
                if text and not (is_figure and _NUMBER.fullmatch(text)):
                    self.text(where, text)
                is_figure = False
            is_figure = False

    def report(self, report: Report) -> None:
        """Scan a report before layout, which also reaches the labels that charts draw as shapes."""
        parts: list[tuple[str, Any]] = [
            ("The report's title or author", (report.title, report.author, report.look)),
            ("Page one of the report", report.cover),
            *((f"Section {section.number} of the report", section) for section in report.sections),
        ]
        for where, part in parts:
            for text in all_text(part):
                self.text(where, text)

    def refuse_on_hits(self) -> None:
        if self._found:
            named = [
                self._rules.without_secrets(place) for place in list(self._found)[:_MOST_NAMED]
            ]
            if more := len(self._found) - len(named):
                named.append(f"And {count(more, 'further place')}")
            raise Refusal(f"The last scan stopped the export. {'. '.join(named)}. {_REMEDY}")


def _remember(seen: set[Any], item: object) -> None:
    if len(seen) == _MOST_REMEMBERED:
        seen.clear()
    seen.add(item)


def _pdf_texts(content: bytes) -> Iterator[tuple[str, str]]:
    from pypdf import PdfReader

    from workbench.scrub.pdf_text import page_text

    reader = PdfReader(io.BytesIO(content))
    for key, value in (reader.metadata or {}).items():
        if not key.endswith("Date"):
            yield "in its metadata", str(value)
    if "/Metadata" in reader.root_object:
        stream: Any = reader.root_object["/Metadata"]
        for text in _XML_TEXT.findall(stream.get_data().decode(errors="replace")):
            yield "in its metadata", html.unescape(text)
    for number, page in enumerate(reader.pages, start=1):
        yield f"page {number}", page_text(page)
        for annotation in page.annotations or ():
            link = annotation.get_object().get("/A", {})
            yield f"in a link on page {number}", str(link.get("/URI", ""))


def _office_texts(content: bytes) -> Iterator[tuple[str, str]]:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        for name in archive.namelist():
            if name.endswith(".xml"):
                markup = _OFFICE_BOILERPLATE.sub("", archive.read(name).decode(errors="replace"))
                for text in _XML_TEXT.findall(markup):
                    if not _NUMBER.fullmatch(text):
                        yield name, html.unescape(text)
