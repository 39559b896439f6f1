"""Where a finding sends the person who is to deal with it."""

from workbench.rules.finding import Finding

# These name the term that the results fall short of. Each is mended by more or better results,
# so none may lead to the field in which the term could be lowered. Methods put their name first.
_SHORTFALLS = (
    "too-few-inputs",
    "too-few-runs",
    "lane-undersized",
    "target-missed",
    "target-open",
    "met-by-estimate",
    "under-threshold",
)


def leads_to(finding: Finding) -> tuple[str, ...]:
    """The references to act on. With none, it is the results on the finding's own page."""
    if finding.code.endswith(_SHORTFALLS):
        return tuple(ref for ref in finding.evidence if not ref.startswith("field:"))
    return finding.evidence
