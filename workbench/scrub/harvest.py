"""Collecting the sensitive values that the imported files hold."""

import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from itertools import pairwise
from typing import Any

from workbench.base.errors import Refusal
from workbench.base.jsonio import parse_json
from workbench.base.limits import MAX_DOCUMENT_BYTES
from workbench.base.progress import Progress
from workbench.model.evidence.batch import FileRole, StoredFile
from workbench.readers.flow.input_masking import may_be_secret, typed_text_in
from workbench.scrub.hits import Concern
from workbench.scrub.names import FILLER, names_in, texts_of_table
from workbench.storage.content_store import ContentStore

_SEEN = (
    "observed observed_texts expected text ocr_text context_text structured_identity container "
    "literal match snapshot choices url app_url entry_url execution_entry_url"
)
_PROSE = "intent completed_intents error failed_error reason probe effect_results"
_SEEN_KEYS, _PROSE_KEYS = frozenset(_SEEN.split()), frozenset(_PROSE.split())
_ENGINE_FILES = (FileRole.BUNDLE, FileRole.REPORT, FileRole.RUN_RECORD, FileRole.CAMPAIGN_RECORD)
_TABLE_FILES = (FileRole.TABLE, FileRole.EXPECTED, FileRole.RECORDS)

_GENERATED = re.compile(r"(sha256:)?[0-9a-f]{32,}|\d{4}-\d\d-\d\dT[\d:.+Z-]+")
_QUOTED = re.compile(r"""(?<!\w)(['"])(.+?)\1(?!\w)""")
_BREAK = re.compile(r"[—–|;\n\t()\[\]]|[:,] | - |  |(?<=[a-z]{2})(?=[A-Z][a-z]{2})")
_NUMBERED = re.compile(r"[^\W_][\w./@-]*[^\W_]")
_DATE = re.compile(r"\d{4}-\d\d-\d\d|\d\d?[./]\d\d?[./]\d{4}")
_HOME = re.compile(r"(?:/private|/home|/Users|[A-Z]:\\Users)[/\\][^/\\\s]+")

Values = dict[str, Concern]


def _content(file: StoredFile, store: ContentStore) -> bytes:
    try:
        return store.read(file.sha256)
    except Refusal as refusal:
        raise Refusal(f"{refusal} Import {file.path} again to restore it.") from refusal


def _documents(content: bytes, path: str) -> Iterator[Any]:
    for part in content.splitlines() if path.lower().endswith(".jsonl") else [content]:
        with suppress(Refusal):  # The import has reported it, and nothing was read from it.
            yield parse_json(part)


class Collector:
    def __init__(self, labels: Collection[str]) -> None:
        """A label counts only where a sensitive field holds it: side files are full of them."""
        self._labels = labels
        self.values: Values = {}
        self._prose: set[str] = set()
        self._inputs: set[tuple[str, str]] = set()
        self._chosen: set[str] = set()
        """Parameters whose value is picked from the application's own list."""

    def read(self, files: Sequence[StoredFile], store: ContentStore, progress: Progress) -> None:
        """Collect the sensitive fields of the engine's files, and every string of other JSON."""
        documents = {
            file.sha256: file
            for file in files
            if file.path.lower().endswith((".json", ".jsonl")) and file.size <= MAX_DOCUMENT_BYTES
        }
        for file in progress.track("Collecting sensitive values", documents.values()):
            for document in _documents(_content(file, store), file.path):
                self._walk(document, None if file.role in _ENGINE_FILES else Concern.FRAGMENT)
        for name, value in sorted(self._inputs):
            is_word = value.isalpha() and not may_be_secret(value, [name])
            typed = Concern.INPUT if is_word else Concern.TYPED
            self.add(value, Concern.SEEN if name in self._chosen else typed)

    def read_names(
        self, files: Sequence[StoredFile], store: ContentStore, progress: Progress
    ) -> None:
        """Collect the names in paths, and anywhere in a table or a results file."""
        self.add_names("\n".join(file.path for file in files))
        tables = {
            file.sha256: file
            for file in files
            if file.role in _TABLE_FILES and file.size <= MAX_DOCUMENT_BYTES
        }
        for file in progress.track("Collecting names", tables.values()):
            for text in texts_of_table(_content(file, store)):
                self.add_names(text)

    def add_names(self, text: str) -> None:
        for name in names_in(text):
            self.values.setdefault(name, Concern.NAME)

    def _walk(self, node: Any, concern: Concern | None, name: str = "") -> None:
        """`concern` is that of the nearest sensitive field around the node, and `name` its key."""
        if isinstance(node, dict):
            self._walk_fields(node, concern, name)
        elif isinstance(node, list):
            for item in node:
                self._walk(item, concern, name)
        elif concern is Concern.TYPED and type(node) in (str, int, float):
            self._inputs.add((name, str(node)))
        elif concern and isinstance(node, str):
            self.add(node, concern)
        elif concern is Concern.SEEN and type(node) in (int, float):
            self.add(str(node), concern)

    def _walk_fields(self, node: dict[str, Any], concern: Concern | None, name: str) -> None:
        types = node.get("action") in ("type", "select_option")
        if node.get("action") == "select_option" and node.get("param"):
            self._chosen.add(str(node["param"]))
        for key, value in node.items():
            if not value or key == "param":
                continue
            if types and key == "text":
                self._walk(value, Concern.TYPED, str(node.get("param") or ""))
            elif key == "example":
                self._walk(value, Concern.TYPED, str(node.get("name") or name))
            elif concern is Concern.TYPED or _holds_inputs(key, value):
                self._walk(value, Concern.TYPED, key)
            elif key in _SEEN_KEYS:
                self._walk(value, Concern.SEEN, key)
            elif key in _PROSE_KEYS and concern is not Concern.SEEN:
                self._add_prose(value)
            else:
                self._walk(value, concern, key)

    def _add_prose(self, node: Any) -> None:
        """Collect what the engine's sentences quote. The sentences themselves are harmless."""
        for text in node if isinstance(node, list) else [node]:
            if not isinstance(text, str):
                self._walk(text, Concern.FRAGMENT)
            elif text not in self._prose:
                self._prose.add(text)
                self.add(typed_text_in(text), Concern.TYPED)
                for _, quoted in _QUOTED.findall(text):
                    self.add(quoted, Concern.FRAGMENT)
                for part in _identifiers(text):
                    self.values.setdefault(part, Concern.FRAGMENT)

    def add(self, value: str, concern: Concern) -> None:
        known = self.values.get(value)
        if (known and known.rank <= concern.rank) or not value.strip():
            return
        if concern is Concern.FRAGMENT and value in self._labels:
            return
        if concern is Concern.TYPED or not _GENERATED.fullmatch(value):
            self.values[value] = concern
            for part in (*_phrases(value), *_identifiers(value)):
                self.values.setdefault(part, Concern.FRAGMENT)


def _holds_inputs(key: str, value: Any) -> bool:
    """Whether a field holds input values. As a list, `params` gives only their names."""
    return (key, type(value)) in (("params", dict), ("rows", list))


def _phrases(value: str) -> Iterator[str]:
    """Split a value into phrases.

    A row of a screen runs several fields together, and a person quotes only one of them.
    """
    pieces = [piece.strip() for piece in _BREAK.split(value)]
    for piece in pieces:
        words = piece.split()
        if len(words) > 1 and piece[0].isupper():
            yield piece
        for place, (first, second) in enumerate(pairwise(words)):
            begins_phrase = place == 0 or second[0].isupper() or words[place - 1][0].isupper()
            fills = FILLER.fullmatch(first) or FILLER.fullmatch(second)
            if first[0].isupper() and begins_phrase and not fills:
                yield f"{first} {second}"


def _identifiers(text: str) -> Iterator[str]:
    yield from _DATE.findall(text)
    yield from _HOME.findall(text)
    for token in _NUMBERED.findall(text):
        if sum(map(str.isdigit, token)) >= 4 and not _GENERATED.fullmatch(token):
            yield token
