"""The customer's key from a pack's placeholders to what they stand for.

Each scrubbed export stores its key in the project, so that it fits that pack whatever is edited
later. Close-out deletes the stored keys with the evidence.
"""

import json
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from workbench.actions.exporting.raw_places import refuse_unless_apart
from workbench.actions.exporting.scrubbed_copy import refuse_if_closed
from workbench.actions.session import Session
from workbench.base.csvio import to_csv
from workbench.base.errors import Refusal, refusing_os_errors
from workbench.base.files import sha256_bytes
from workbench.base.formatting import moment
from workbench.base.progress import Progress
from workbench.base.staging import write_staged
from workbench.model.journal import Entry, Event
from workbench.pack import format as names
from workbench.pack.opened import OpenedPack
from workbench.scrub.keyring_values import KeyringValues
from workbench.vault import secrets

RAW_MARK = "RAW: keep inside the customer's boundary"
_ENTRIES_AT_ONCE = 5_000
_SUFFIXES = (".xlsx", ".csv")


def stored_key(originals: Iterator[tuple[str, str]]) -> Iterator[bytes]:
    """Give a key as the project stores it: one JSON object, written a part at a time."""
    yield b"{"
    comma = b""
    while some := dict(islice(originals, _ENTRIES_AT_ONCE)):
        yield comma + json.dumps(some)[1:-1].encode()
        comma = b", "
    yield b"}"


def exports_with_key(session: Session) -> list[Entry]:
    """List the exports whose key the project holds, the latest first."""
    entries = reversed(session.folder.journal.entries)
    return [entry for entry in entries if entry.event is Event.EXPORT and entry.get("key")]


def export_of_report(session: Session, report_sha256: str) -> Entry | None:
    exports = exports_with_key(session)
    return next((entry for entry in exports if entry.get("report_sha256") == report_sha256), None)


def find_export(session: Session, pack: Path | None = None) -> Entry:
    """Find the export of this pack, or else the latest scrubbed one."""
    refuse_if_closed(session)
    if pack is None:
        if exports := exports_with_key(session):
            return exports[0]
        raise Refusal("A key belongs to a pack. Export the reviewer's edition first.")
    with refusing_os_errors(f"read {pack}"):
        if not pack.exists():
            raise Refusal(f"{pack} does not exist.")
        with OpenedPack(pack) as opened:
            export = export_of_report(session, sha256_bytes(opened.read(names.REPORT)))
    if export is None:
        raise Refusal(
            f"This project holds no key to {pack}. It is a customer's edition, or comes from "
            "another project or an earlier release. Export the reviewer's edition again."
        )
    return export


def describe_export(export: Entry) -> str:
    return f"{export.get('name')}, exported {moment(export.at)}"


def refuse_unless_key_fits(session: Session, out: Path) -> None:
    """Refuse a place where the key must not, or cannot, be written."""
    if out.suffix.lower() not in _SUFFIXES:
        raise Refusal(f"{out}: the name of the key must end in .xlsx or .csv.")
    refuse_unless_apart(session, out)
    with refusing_os_errors(f"write {out}"):
        if out.exists() or out.is_symlink():
            raise Refusal(f"{out} already exists. Choose a new name.")


def save_key(session: Session, export: Entry, out: Path, progress: Progress) -> Path:
    """Write an export's key as a workbook or CSV. It changes nothing in the project."""
    refuse_unless_key_fits(session, out)
    originals: dict[str, str] = json.loads(session.folder.store.read(export.get("key")))
    # A value may have become a secret since the export.
    keyring = KeyringValues(secrets.all_values())
    rows = [
        (placeholder, "[secret]" if keyring.is_in(original) else original)
        for placeholder, original in progress.track("Writing the key", originals.items())
    ]
    about = f"For {describe_export(export)}. Report SHA-256: {export.get('report_sha256')}"
    if out.suffix.lower() == ".csv":
        # On every row, so that the mark survives a sort, a filter or a copy.
        marked = ((*row, export.get("report_sha256"), RAW_MARK) for row in rows)
        content = to_csv([("placeholder", "original", "report_sha256", "marks"), *marked])
    else:
        from workbench.report.xlsx.workbooks import key_workbook

        content = key_workbook(session.assessment.sprint, [RAW_MARK], about, rows)
    progress.check()
    with refusing_os_errors(f"write {out}"):
        out.parent.mkdir(parents=True, exist_ok=True)
        write_staged(out, content)
    return out
