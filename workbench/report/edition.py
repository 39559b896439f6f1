"""What the report says of the pack that it belongs to, and of the key that signs it."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime


@dataclass(frozen=True)
class Signatory:
    name: str
    fingerprint: str
    one_time: bool
    self_made: bool


@dataclass(frozen=True, slots=True)
class Listed:
    """A file in the pack's manifest."""

    path: str
    sha256: str
    size: int


@dataclass(frozen=True, slots=True)
class LeftOut:
    """An imported file that is not in the pack as it was."""

    name: str
    reason: str
    sha256: str
    """Salted, in a scrubbed pack."""


@dataclass(frozen=True)
class Edition:
    """The facts of one export: when, raw or scrubbed, its signer and its files."""

    created: datetime
    raw: bool
    signatory: Signatory | None = None
    """None for a working copy, which also has no files."""
    manifest_sha256: str = ""
    files: Sequence[Listed] = ()
    left_out: Sequence[LeftOut] = ()
    logo: bytes = b""
