"""The hash-chained record of imports, freezes, rulings, sign-offs and exports.

An entry's hash covers the hash of its detail, not the detail itself, so a scrubbed pack can
leave every detail out and the chain still checks.
"""

import os
import secrets
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from workbench.base import clock
from workbench.base.errors import Refusal
from workbench.base.files import sync_file, write_atomically
from workbench.base.jsonio import digest_of, parse_json
from workbench.base.limits import read_document
from workbench.base.records import Record
from workbench.base.wording import Labelled


class Event(Labelled):
    CREATED = "created"
    ROUND = "round", "New round"
    IMPORT = "import"
    CHECK = "check", "Independent check"
    FREEZE = "freeze"
    PLAN = "plan", "Change of plan"
    RULING = "ruling"
    SIGN_OFF = "sign-off", "Sign-off"
    EXPORT = "export"
    ACCEPTANCE = "acceptance"


class Entry(Record):
    number: int
    at: datetime
    event: Event
    previous: str
    detail_sha256: str
    hash: str = ""
    detail: dict[str, Any] | None = None

    def expected_hash(self) -> str:
        return digest_of(self.model_dump(mode="json", exclude={"hash", "detail"}))

    def get(self, key: str, default: Any = None) -> Any:
        return (self.detail or {}).get(key, default)


def next_entry(entries: Sequence[Entry], event: Event, detail: dict[str, Any]) -> Entry:
    # The nonce keeps a withheld detail from being guessed from its hash.
    detail = {**detail, "nonce": secrets.token_hex(16)}
    entry = Entry(
        number=len(entries) + 1,
        at=clock.now(),
        event=event,
        previous=entries[-1].hash if entries else "",
        detail_sha256=digest_of(detail),
        detail=detail,
    )
    return entry.model_copy(update={"hash": entry.expected_hash()})


def to_lines(entries: Iterable[Entry]) -> bytes:
    return b"".join(entry.model_dump_json(exclude_none=True).encode() + b"\n" for entry in entries)


def from_lines(content: bytes, where: str) -> list[Entry]:
    """Check the chain. A last line with no end is a write that a crash cut short, and is left."""
    entries: list[Entry] = []
    for number, line in enumerate(content.split(b"\n")[:-1], start=1):
        try:
            parse_json(line)  # It refuses a repeated key, which two readers could take differently.
            entry = Entry.model_validate_json(line)
        except (Refusal, ValidationError) as error:
            raise Refusal(
                f"{where}, line {number}: this is not a journal entry, or a newer workbench "
                "wrote it."
            ) from error
        follows = entry.previous == (entries[-1].hash if entries else "")
        detail_holds = entry.detail is None or digest_of(entry.detail) == entry.detail_sha256
        if not (follows and detail_holds and entry.hash == entry.expected_hash()):
            raise Refusal(f"{where}, line {number}: the journal was changed after it was written.")
        entries.append(entry)
    return entries


class Journal:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._seen = self._on_disk()
        """The file as it was last read or written."""
        self.entries = from_lines(self._seen, str(path))
        self._lines = self._seen[: self._seen.rfind(b"\n") + 1]
        """The entries as they belong in the file."""
        if self._seen[len(self._lines) :].strip():
            # An editor may take the line end from a whole entry. One cut short never counted.
            with suppress(Refusal):
                self.entries = from_lines(self._seen + b"\n", str(path))
                self._lines = self._seen + b"\n"
        for entry in self.entries:
            if entry.detail is None:
                raise Refusal(f"{path}, line {entry.number}: the entry's detail was removed.")

    def _on_disk(self) -> bytes:
        try:
            return read_document(self._path)
        except FileNotFoundError:
            return b""

    def has_entries_of_others(self) -> bool:
        """Whether something else, such as a sync client, has added to the file or rewritten it."""
        content = self._on_disk()
        return content != self._seen and not self._lines.startswith(content)

    def following(self, events: Iterable[tuple[Event, dict[str, Any]]]) -> list[Entry]:
        """The entries that would record these events. Nothing is written."""
        entries = list(self.entries)
        for event, detail in events:
            entries.append(next_entry(entries, event, detail))
        return entries[len(self.entries) :]

    @contextmanager
    def adding(self, entries: Sequence[Entry], stands: Callable[[], bool]) -> Iterator[None]:
        """Write the entries. On an error they are taken back, unless what they record `stands`."""
        before, lines, count = self._lines, to_lines(entries), len(self.entries)
        is_as_written = self._on_disk() == before
        try:
            if len(entries) > 1 or not is_as_written:
                # A crash can only cut one appended line short. Of several, it could leave some.
                write_atomically(self._path, before + lines)
            elif entries:
                self._append(lines)
            self._seen = self._lines = before + lines
            self.entries.extend(entries)
            yield
        except BaseException:
            if not stands():
                self._seen = self._on_disk()
                self._lines = before
                del self.entries[count:]
                if not before:
                    self._path.unlink(missing_ok=True)
                elif self._seen.startswith(before) and self._seen != before:
                    os.truncate(self._path, len(before))
            raise

    def _append(self, line: bytes) -> None:
        with self._path.open("ab") as stream:
            stream.write(line)
            sync_file(stream)
