"""What the report says of the pack that it belongs to, and of the key that signs it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from workbench.base.formatting import listing, sentence, shorten
from workbench.document.blocks import Exhibit


def edition_name(raw: bool) -> str:
    return "customer's edition" if raw else "reviewer's edition"


def edition_line(raw: bool, customer: str) -> str:
    """Say which edition a page belongs to, and where the customer's must stay."""
    if not raw:
        return "Reviewer's edition. Placeholders in square brackets stand for what is withheld."
    within = shorten(" ".join(customer.split()), 60) or "the customer's organisation"
    return sentence(f"Customer's edition, with real names and references. Keep it within {within}")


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
    """The facts of one export: when, for whom, its signer, its files and its exhibits."""

    created: datetime
    raw: bool
    """True for the customer's edition. The reviewer's is scrubbed."""
    signatory: Signatory | None = None
    """None for a working copy, which also has no files."""
    manifest_sha256: str = ""
    files: Sequence[Listed] = ()
    left_out: Sequence[LeftOut] = ()
    logo: bytes = b""
    exhibits: Sequence[Exhibit] = ()
    """Each has the same number in both editions. One with no picture is not shown in this one."""
    items: Mapping[str, str] = field(default_factory=dict)
    """By run id, the record that a run without a reference worked on. Empty for a reviewer."""

    def exhibit_names(self, refs: Iterable[str]) -> str:
        """Name the exhibits that show any of these, as in "Exhibits 1 and 2". Empty for none."""
        wanted = set(refs) if self.exhibits else set()
        return name_exhibits([e for e in self.exhibits if e.pictures and wanted & set(e.refs)])

    def see(self, refs: Iterable[str]) -> str:
        names = self.exhibit_names(refs)
        return f"See {names}." if names else ""


def name_exhibits(exhibits: Sequence[Exhibit]) -> str:
    if len(exhibits) <= 1:
        return "".join(exhibit.name for exhibit in exhibits)
    return f"Exhibits {listing((str(exhibit.number) for exhibit in exhibits), 12)}"
