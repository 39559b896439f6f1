"""Names for what is exported: customer, workflow, edition and date."""

import re

from workbench.base import clock
from workbench.base.file_names import hyphenated
from workbench.base.formatting import joined
from workbench.decision.assessment import Assessment
from workbench.report.edition import edition_name
from workbench.scrub.allow_list.unlisted import PLACEHOLDER

_LONGEST_PART = 40
"""Bytes, since that is what file systems count. A pack's own paths need room on Windows too."""
_MASK = re.compile(rf"{PLACEHOLDER.pattern}|\[secret\]")


def edition_in_name(raw: bool) -> str:
    return hyphenated(edition_name(raw).replace("'", ""))


def stem_of(shown: Assessment, *, raw: bool, what: str = "") -> str:
    """Name an export by what it shows. The reviewer's is thus named from the scrubbed copy."""
    identified = shown.sprint.identified
    subject = joined(_part(identified["customer"]), _part(identified["workflow_name"]), by="-")
    draft = "draft" if shown.is_draft and not what else ""
    parts = (subject or "qualification", what, edition_in_name(raw), str(clock.today()), draft)
    return joined(*parts, by="-")


def _part(text: str) -> str:
    words = hyphenated(_MASK.sub(" ", text))
    return words.encode()[:_LONGEST_PART].decode(errors="ignore").strip("-")
