"""Where the raw evidence may be kept, and until when."""

from datetime import date

from workbench.base.records import Authored, Record


class Retention(Record):
    location: Authored = ""
    """In words, or as an absolute path within which the project must lie."""
    until: date | None = None
