"""Section 9: what is in the pack, what is not, and how to check it."""

from collections import Counter
from collections.abc import Iterator

from workbench.base.formatting import count
from workbench.document.blocks import (
    Block,
    Cell,
    Fields,
    Paragraph,
)
from workbench.report.edition import Edition, Signatory

_CUSTOMERS = (
    "This is the customer's edition. Its pack holds the evidence as it was imported, with any "
    "personal data and typed text, and so stays inside the customer's boundary."
)
_REVIEWERS = (
    "This is the reviewer's edition. Its pack was rebuilt from an allow-list of fields. A "
    "placeholder in square brackets stands for text that nobody approved, and equal placeholders "
    "stand for equal text. The figures are those of the original evidence, which stays inside "
    "the customer's boundary."
)
_FOLDERS = {
    "runs": "Run reports, fault cases included",
    "bundle": "The qualified bundle",
    "campaigns": "Campaign records",
    "tables": "Imported tables",
    "attachments": "Attachments",
}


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
    yield Paragraph(_CUSTOMERS if edition.raw else _REVIEWERS)
    total = size_text(sum(file.size for file in edition.files))
    hashes = (
        f"manifest-sha256.txt has the SHA-256 of each of the {count(len(edition.files), 'file')} "
        f"({total}). It is attached to this PDF, and section 1 gives its own hash."
    )
    how = "Open index.html to browse. To check it, run workbench verify or follow VERIFY.txt."
    signer = Cell(edition.signatory.fingerprint, mono=True, detail=key_text(edition.signatory))
    yield Fields(
        [
            *_contents(edition),
            *_left_out(edition),
            ("Hashes", hashes),
            ("Certificate SHA-256", signer),
            ("The pack", how),
        ]
    )


def _contents(edition: Edition) -> Iterator[tuple[str, Cell | str]]:
    paths = [file.path.removeprefix("data/").partition("/") for file in edition.files]
    yield "Results and whole tables", ", ".join(name for name, slash, _ in paths if not slash)
    folders = Counter(name for name, slash, _ in paths if slash)
    lines = [
        f"{_FOLDERS.get(name, name.capitalize())}: {count(files, 'file')} in {name}/"
        for name, files in folders.items()
    ]
    if lines:
        yield "Evidence", "\n".join(lines)


def _left_out(edition: Edition) -> Iterator[tuple[str, Cell | str]]:
    if edition.left_out:
        reasons = Counter(item.reason for item in edition.left_out)
        lines = "\n".join(f"{reason} ({count(n, 'file')})" for reason, n in reasons.items())
        note = f"files.csv lists each with its {'hash' if edition.raw else 'salted hash'}."
        yield "Originals not in the pack", Cell(lines, detail=note)
