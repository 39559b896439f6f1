"""The hash-chained record of imports, freezes, rulings, sign-offs and exports.

An entry's hash covers the hash of its detail, not the detail itself, so a scrubbed pack can
leave every detail out and the chain still checks.
"""

import os
import secrets
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from workbench.base import clock
from workbench.base.errors import Refusal
from workbench.base.jsonio import digest_of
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
            entry = Entry.model_validate_json(line)
        except ValidationError as error:
            raise Refusal(f"{where}, line {number}: this is not a journal entry.") from error
        follows = entry.previous == (entries[-1].hash if entries else "")
        detail_holds = entry.detail is None or digest_of(entry.detail) == entry.detail_sha256
        if not (follows and detail_holds and entry.hash == entry.expected_hash()):
            raise Refusal(f"{where}, line {number}: the journal was changed after it was written.")
        entries.append(entry)
    return entries


class Journal:
    def __init__(self, path: Path) -> None:
        self._path = path
        content = path.read_bytes() if path.exists() else b""
        self.entries = from_lines(content, str(path))
        self._length = content.rfind(b"\n") + 1
        self._owed = b""
        """The line end that an editor took from a whole last entry."""
        if content[self._length :].strip():
            with suppress(Refusal):  # Otherwise a crash cut it short, and it never counted.
                self.entries = from_lines(content + b"\n", str(path))
                self._length, self._owed = len(content), b"\n"
        for entry in self.entries:
            if entry.detail is None:
                raise Refusal(f"{path}, line {entry.number}: the entry's detail was removed.")

    def append(self, event: Event, detail: dict[str, Any]) -> Entry:
        entry = next_entry(self.entries, event, detail)
        line = self._owed + to_lines([entry])
        try:
            with self._path.open("ab") as stream:
                stream.truncate(self._length)
                stream.write(line)
                stream.flush()
                os.fsync(stream.fileno())
        except OSError:
            with suppress(OSError):  # A whole line that was reported as refused must not stay.
                os.truncate(self._path, self._length)
            raise
        self._length += len(line)
        self._owed = b""
        self.entries.append(entry)
        return entry

    def take_back(self, count: int) -> None:
        """Keep only the first `count` entries, when the change that the rest record has failed."""
        if count < len(self.entries):
            self._length -= len(to_lines(self.entries[count:]))
            del self.entries[count:]
            os.truncate(self._path, self._length)
