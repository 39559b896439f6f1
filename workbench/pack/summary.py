"""What ties a signed summary to the one report that it summarises."""

import re
from collections.abc import Mapping

from workbench.base.errors import Refusal
from workbench.pack import format as names

_ATTACHED = "summary-of.txt"


def naming(report_sha256: str) -> dict[str, bytes]:
    """The attachment that makes a PDF a summary. `sha256sum -c` can check the report with it."""
    return {_ATTACHED: f"{report_sha256}  {names.REPORT}\n".encode()}


def summarised(attachments: Mapping[str, bytes]) -> str:
    """The hash of the report that a PDF with these attachments summarises. Empty for a report."""
    if _ATTACHED not in attachments:
        return ""
    if named := re.match(rb"[0-9a-f]{64}", attachments[_ATTACHED]):
        return named[0].decode()
    raise Refusal("The summary does not name its report.")
