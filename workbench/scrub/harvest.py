"""Collecting the sensitive values that the imported files hold."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import pairwise
from typing import Any

from workbench.base.errors import Refusal
from workbench.base.jsonio import parse_json
from workbench.base.limits import MAX_DOCUMENT_BYTES
from workbench.base.progress import Progress
from workbench.base.records import Origin
from workbench.model.evidence.batch import FileRole, StoredFile
from workbench.model.evidence.table import RUN_ID_COLUMN, FieldType, StoredTable, TableField
from workbench.readers.flow.input_masking import may_be_secret, typed_text_in
from workbench.readers.tables.kinds import table_kinds
from workbench.scrub.allow_list.dictionary import lists
from workbench.scrub.hits import Concern
from workbench.scrub.names import names_in, record_numbers_in, texts_of_table, unlisted_words_in
from workbench.storage.content_store import ContentStore

_SEEN = (
    "observed observed_texts expected text ocr_text context_text structured_identity container "
    "literal match snapshot choices url app_url entry_url execution_entry_url"
)
_PROSE = (
    "intent completed_intents error failed_error reason probe effect_results halt_reason account "
    "differences troubles"
)
_SEEN_KEYS, _PROSE_KEYS = frozenset(_SEEN.split()), frozenset(_PROSE.split())
_ENGINE_FILES = (FileRole.BUNDLE, FileRole.REPORT, FileRole.RUN_RECORD, FileRole.CAMPAIGN_RECORD)
_TABLE_FILES = (FileRole.TABLE, FileRole.EXPECTED, FileRole.RECORDS)

_GENERATED = re.compile(r"(sha256:)?[0-9a-f]{32,}|\d{4}-\d\d-\d\dT[\d:.+Z-]+")
_QUOTED = re.compile(r"""(?<!\w)(['"])(.+?)\1(?!\w)""")
_BREAK = re.compile(r"[—–|;\n\t()\[\]]|[:,] | - |  |(?<=[a-z]{2})(?=[A-Z][a-z]{2})")
_NUMBERED = re.compile(r"[^\W_][\w./@-]*[^\W_]")
_LONG_NUMBER = re.compile(r"(?<![^\W_])\d{6,}(?![^\W_])")
_DATE = re.compile(r"(?:\d{4}-\d\d-\d\d|\d\d?[./]\d\d?[./]\d{4})(?![T ]\d\d?:)")
_TEXTS = (FieldType.TEXT, FieldType.LIST)
_PEOPLE = ("rater", "reviewer", "identity", "actor", "checked_by")
"""The columns that name a person."""
_LONG_CELL = 4
"""From so many words on, a cell is a record's own text, however ordinary its words are."""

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


def declared_fields(table: StoredTable) -> dict[str, TableField]:
    kind = table_kinds().get(table.kind)
    return {field.name: field for field in (*kind.fields, *kind.derived)} if kind else {}


def _columns(table: StoredTable, store: ContentStore) -> Iterator[tuple[str, set[str]]]:
    """Give the distinct texts of each column that holds the application's text or a person."""
    fields = declared_fields(table)
    columns = parse_json(store.read(table.rows_sha256)) if table.rows_sha256 else table.columns
    for name, cells in columns.items():
        field = fields.get(name)
        is_observed = field is None or (field.type in _TEXTS and field.origin is Origin.OBSERVED)
        if name in _PEOPLE or (is_observed and name != RUN_ID_COLUMN):
            texts = {cell for cell in cells if isinstance(cell, str)}
            is_list = field is not None and field.type is FieldType.LIST
            yield name, {part for text in texts for part in text.split("|")} if is_list else texts


class Collector:
    def __init__(self, labels: Collection[str]) -> None:
        """A label counts only where a sensitive field holds it: side files are full of them."""
        self._labels = labels
        self.values: Values = {}
        self._prose: set[str] = set()
        self._cells: set[str] = set()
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
        """Collect the names in paths, and anywhere in a table, a results file or a log."""
        self.add_names("\n".join(file.path for file in files))
        tables = {
            file.sha256: file
            for file in files
            if (file.role in _TABLE_FILES or file.path.lower().endswith((".txt", ".log")))
            and file.size <= MAX_DOCUMENT_BYTES
        }
        for file in progress.track("Collecting names", tables.values()):
            for text in texts_of_table(_content(file, store)):
                self.add_names(text)

    def read_table(self, table: StoredTable, store: ContentStore) -> None:
        for column, cells in _columns(table, store):
            for cell in cells:
                self.add_cell(cell)
                if column in _PEOPLE:
                    self._add_person(cell)

    def _add_person(self, name: str) -> None:
        self._note_all(unlisted_words_in(name), Concern.NAME)
        if any(map(str.isdigit, name)):
            self._note(name, Concern.RECORD)

    def add_cell(self, cell: str) -> None:
        if cell in self._cells:
            return
        self._cells.add(cell)
        if cell.strip() and cell not in self._labels and not _GENERATED.fullmatch(cell):
            self._note(cell, Concern.SEEN if len(cell.split()) >= _LONG_CELL else Concern.FRAGMENT)
            self._note_identifiers(cell, Concern.RECORD)

    def add_reference(self, reference: str) -> None:
        """A robot's message often quotes an item's number without its prefix."""
        self.add_cell(reference)
        if not _GENERATED.fullmatch(reference):
            self._note_all(_LONG_NUMBER.findall(reference), Concern.RECORD)

    def add_names(self, text: str) -> None:
        self._note_all((name for name in names_in(text) if name not in self._labels), Concern.NAME)
        self._note_all(record_numbers_in(text), Concern.RECORD)

    def _note(self, value: str, concern: Concern) -> None:
        known = self.values.get(value)
        if known is None or (concern is not known and concern.rank < known.rank):
            self.values[value] = concern

    def _note_all(self, values: Iterable[str], concern: Concern) -> None:
        for value in values:
            self._note(value, concern)

    def _note_identifiers(self, text: str, concern: Concern) -> None:
        self._note_all(_identifiers(text), concern)
        if concern is Concern.RECORD:
            self._note_all(_DATE.findall(text), Concern.KNOWN_DATE)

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
                self._note_identifiers(text, Concern.FRAGMENT)

    def add(self, value: str, concern: Concern) -> None:
        known = self.values.get(value)
        if (known and known.rank <= concern.rank) or not value.strip():
            return
        if concern is Concern.FRAGMENT and value in self._labels:
            return
        if concern is not Concern.TYPED and _GENERATED.fullmatch(value):
            return
        self.values[value] = concern
        self.add_names(value)
        if concern is Concern.FRAGMENT:
            self._note_identifiers(value, Concern.FRAGMENT)
        else:
            self._note_all(_phrases(value), Concern.SEEN)
            self._note_identifiers(value, Concern.RECORD)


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
            fills = {first.lower(), second.lower()} & lists().function_words
            if first[0].isupper() and begins_phrase and not fills:
                yield f"{first} {second}"


def _identifiers(text: str) -> Iterator[str]:
    for token in _NUMBERED.findall(text):
        if sum(map(str.isdigit, token)) >= 4 and not _GENERATED.fullmatch(token):
            yield token
