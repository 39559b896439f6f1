"""The names in a pack, and what a pack says of itself."""

from datetime import date, datetime

from workbench.base.records import Record
from workbench.model.project.decision import Recommendation

PACK_VERSION = 2

DECLARATION = "bagit.txt"
BAG_INFO = "bag-info.txt"
MANIFEST = "manifest-sha256.txt"
TAG_MANIFEST = "tagmanifest-sha256.txt"
SIGNATURE = "signature.p7s"
SIGNER = "signer.pem"
REPORT = "report.pdf"
SUMMARY = "summary.pdf"
INSTRUCTIONS = "VERIFY.txt"
INDEX = "index.html"

ABOUT = "data/pack.json"
ASSESSMENT = "data/assessment.json"
FACTS = "data/facts.json"
JOURNAL = "data/journal.jsonl"
FILE_LIST = "data/files.csv"

ATTACHED_ABOUT = "pack.json"


class PackInfo(Record):
    """What a pack says of itself. It is attached to the PDF too, which can then stand alone."""

    format_version: int
    rules_version: int
    made_with: str
    created: datetime
    raw: bool
    synthetic: bool
    one_time_key: bool
    draft: bool
    recommendation: Recommendation | None
    """None in a draft."""
    expires: date | None
    without_economics: bool = False
