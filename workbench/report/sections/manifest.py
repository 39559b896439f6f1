"""Section 9: what is in the pack, what is not, and how to check it."""

from collections import Counter
from collections.abc import Iterator

from workbench.base.formatting import count
from workbench.document.blocks import (
    Block,
    Callout,
    Cell,
    Column,
    Fields,
    Heading,
    Paragraph,
    Table,
)
from workbench.document.tone import Tone
from workbench.report.edition import Edition, Signatory
from workbench.report.sections.common import capped

_RAW = Callout(
    Tone.WARN,
    "Raw pack",
    "It holds the evidence as it was imported, with whatever personal data "
    "and typed text is in it. It must stay inside the customer's boundary.",
)
_SCRUBBED = Callout(
    Tone.INFO,
    "Scrubbed pack",
    "Its records were rebuilt from an allow-list of fields. A placeholder in square brackets "
    "stands for text that nobody approved, and equal placeholders stand for equal text. The "
    "figures are those of the raw evidence, which stays inside the customer's boundary.",
)


def key_text(signatory: Signatory) -> str:
    if signatory.one_time:
        return "A one-time key that was never stored. It shows integrity, not who signed."
    if signatory.self_made:
        return f"The self-made certificate of {signatory.name}. Compare its fingerprint."
    return f"The certificate issued to {signatory.name}."


def size_text(size: int) -> str:
    return f"{size / 2**20:,.1f} MiB" if size >= 2**20 else f"{max(1, round(size / 1024)):,} KiB"


def manifest(edition: Edition) -> Iterator[Block]:
    if edition.signatory is None:
        yield Paragraph("A working copy has no evidence pack. The signed PDF lists its own.")
        return
    yield _RAW if edition.raw else _SCRUBBED
    total = size_text(sum(file.size for file in edition.files))
    attached = "It lists every file with its hash, and is attached to this PDF."
    how = "Run the command workbench verify, or the standard tools that VERIFY.txt lists."
    yield Fields(
        [
            ("Contents", f"{count(len(edition.files), 'file')}, {total}, as a BagIt 1.0 bag"),
            ("Manifest SHA-256", Cell(edition.manifest_sha256, mono=True, detail=attached)),
            ("Signed with", key_text(edition.signatory)),
            ("Certificate SHA-256", Cell(edition.signatory.fingerprint, mono=True)),
            ("To check it", how),
        ]
    )
    columns = [Column("File", 3.7), Column("SHA-256", 6.9)]
    names = ("report.json", "workflow.json")
    main = [f for f in edition.files if f.path.count("/") == 1 or f.path.endswith(names)]
    main.sort(key=lambda file: file.path.count("/"))
    rows = [(file.path.removeprefix("data/"), Cell(file.sha256, mono=True)) for file in main]
    others = len(edition.files) - len(main)
    note = f"The manifest also lists {count(others, 'further file')}."
    yield Heading("Main artifacts")
    yield from capped(columns, rows, "manifest-sha256.txt", note if others else "")
    yield from _left_out(edition)


def _left_out(edition: Edition) -> Iterator[Block]:
    if not edition.left_out:
        return
    yield Heading("Withheld" if edition.raw else "Scrubbed or withheld")
    reasons = Counter(item.reason for item in edition.left_out)
    rows = [(reason, f"{total:,}") for reason, total in reasons.items()]
    hashes = "hash" if edition.raw else "salted hash. The salt stays in the project"
    note = f"files.csv lists each original with its {hashes}."
    yield Table([Column("What happened to the original", 8), Column("Files", 1, True)], rows, note)
