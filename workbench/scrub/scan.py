"""The last look at what is about to leave. It trusts nothing that was done before it."""

import csv
import html
import io
import json
import re
import zipfile
from collections.abc import Iterable, Iterator
from itertools import filterfalse
from typing import Any

from workbench.base import clock
from workbench.base.errors import Refusal
from workbench.base.formatting import count
from workbench.document.report import Report
from workbench.document.text import all_text
from workbench.scrub.allow_list.unlisted import PLACEHOLDER, outside
from workbench.scrub.folding import fold
from workbench.scrub.hits import Concern, Hit
from workbench.scrub.own_words import is_own_wording
from workbench.scrub.text import TextRules

# A digest may be broken over the lines of a page.
_DIGEST = re.compile(r"\b(?=[0-9\n]*[a-f])(?=[a-f\n]*[0-9])[0-9a-f](?:\n?[0-9a-f]){11,}\b")
_NUMBER = re.compile(r"'?-?\d+(\.\d+)?(e-?\d+)?")
_XML_TEXT = re.compile(r">([^<>]+)<")
# What the libraries write into every Office file, and the workbench's own formulas.
_OFFICE_BOILERPLATE = re.compile(r"<(Application|Template|f)(?: [^<>]*)?>[^<>]*</\1>")
_MOST_NAMED = 5
_MOST_REMEMBERED = 250_000
_REMEDY = (
    "Nothing was written. Reword it, or release a harmless word in the scrub review or with "
    "`workbench scrub release`."
)


class Scanner:
    def __init__(self, rules: TextRules, also_cleared: Iterable[str] = ()) -> None:
        self._rules = rules
        today = {clock.today().isoformat(), clock.now().date().isoformat()}
        self._cleared = set(map(fold, {*rules.cleared, *also_cleared, *today}))
        self._all_cleared = "\0".join(self._cleared)
        self._seen: set[str] = set()
        self._found: dict[str, None] = {}

    def text(self, where: str, text: str, *, shapes: bool = True) -> None:
        if text in self._seen or PLACEHOLDER.fullmatch(text):
            return
        if len(self._seen) == _MOST_REMEMBERED:
            self._seen.clear()
        self._seen.add(text)
        digests = None
        watchlist = self._rules.watchlist
        if _DIGEST.fullmatch(text):
            # Record numbers turn up in most digests by chance. Only a keyring value counts there.
            watchlist = watchlist.gravest
        hits = watchlist.find(text, shapes=shapes)
        if not hits:
            return
        # A placeholder's number may be a record's too, as [case 10000] has that of CASE-10000.
        placeholders = [match.span() for match in PLACEHOLDER.finditer(text)]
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
        if folded not in self._cleared and folded in self._all_cleared:
            self._cleared.add(folded)
        return folded in self._cleared

    def file(self, path: str, content: bytes) -> None:
        self.text("The name of a file", path)
        if path.endswith(".png"):
            return  # Pixels cannot be scanned. Each picture was approved, and encoded afresh.
        if path.endswith(".pdf"):
            for where, text in _pdf_texts(content):
                # Its columns run together into numbers that no cell holds.
                self.text(f"{path}, {where},", text, shapes=False)
        elif path.endswith((".docx", ".xlsx")):
            for part, text in _office_texts(content):
                self.text(f"{path}, in {part},", text)
        elif path.endswith((".json", ".jsonl")):
            whole = content.decode("utf-8-sig", errors="replace")
            for document in filter(None, whole.split("\n")) if path.endswith(".jsonl") else [whole]:
                self._json(path, document)
        elif path.endswith(".csv"):
            self._csv(path, content)
        else:
            lines = content.decode("utf-8-sig", errors="replace").split("\n")
            for number, line in enumerate(lines, start=1):
                self.text(f"{path}, line {number},", line)

    def _csv(self, path: str, content: bytes) -> None:
        csv.field_size_limit(max(csv.field_size_limit(), len(content)))
        lines = io.TextIOWrapper(io.BytesIO(content), "utf-8-sig", errors="replace", newline="")
        for number, row in enumerate(csv.reader(lines), start=1):
            where = f"{path}, row {number},"
            for cell in filterfalse(self._seen.__contains__, row):
                if not _NUMBER.fullmatch(cell):
                    self.text(where, cell)

    def _json(self, path: str, document: str) -> None:
        """Scan each object as it is parsed, so that a large file is never held as objects."""
        seen = self._seen

        def scan(members: list[tuple[str, Any]]) -> list[str]:
            for key, value in members:
                if type(value) is str and value not in seen:
                    self.text(f"{path}, under {key},", value)
                elif type(value) is list and value:
                    where = f"{path}, under {key},"
                    for text in _strings(value):
                        self.text(where, text)
            # Keys that may be someone's text take the object's place, to be scanned in turn.
            return [key for key, _ in members if not key.isidentifier()]

        scan([("the top", json.loads(document, object_pairs_hook=scan))])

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


def _strings(items: list[Any]) -> Iterator[str]:
    for item in items:
        if type(item) is str:
            yield item
        elif type(item) is list:
            yield from _strings(item)


def _pdf_texts(content: bytes) -> Iterator[tuple[str, str]]:
    from pypdf import PdfReader

    reader = PdfReader(io.BytesIO(content))
    for key, value in (reader.metadata or {}).items():
        if not key.endswith("Date"):
            yield "in its metadata", str(value)
    if "/Metadata" in reader.root_object:
        stream: Any = reader.root_object["/Metadata"]
        for text in _XML_TEXT.findall(stream.get_data().decode(errors="replace")):
            yield "in its metadata", html.unescape(text)
    for number, page in enumerate(reader.pages, start=1):
        yield f"page {number}", page.extract_text()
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
