"""Models of the stored JSON that the product puts together by hand.

They exist to be published as schemas. The tests hold real files against them.
"""

from datetime import date, datetime

from workbench.base.records import Record


class Deletion(Record):
    """The signed record of a close-out."""

    statement: str
    limits: str
    """What a close-out does not reach."""
    project: str
    at: datetime
    by: str | None
    retain_until: date | None
    report_sha256: str
    """Of the pack that was kept, as is `manifest_sha256`."""
    manifest_sha256: str
    journal_head: str
    files: int
    bytes: int
    salted_sha256: list[str]
    """Each deleted file, as that pack lists it."""
