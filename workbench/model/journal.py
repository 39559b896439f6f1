"""The hash-chained record of imports, freezes, rulings, sign-offs and exports.

An entry's hash covers the hash of its detail, not the detail itself, so a scrubbed pack can
leave every detail out and the chain still checks.
"""

import secrets
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Any

from pydantic import ValidationError

from workbench.base import clock
from workbench.base.errors import Refusal
from workbench.base.formatting import Labelled
from workbench.base.jsonio import digest_of, parse_json
from workbench.base.records import Record


class Event(Labelled):
    CREATED = "created"
    ROUND = "round", "New round"
    IMPORT = "import"
    CHECK = "check", "Independent check"
    SAMPLE = "sample", "Sample of checks"
    SPLIT = "split", "Split of a case"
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
    """Parse a journal and check its chain. A last line with no end was cut short, and is left."""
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
