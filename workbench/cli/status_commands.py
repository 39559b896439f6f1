"""An example of `set` for each finding that is answered with a record, and not in a plain field."""

from workbench.base.shell import own_command
from workbench.rules.finding import Finding

# A blank of two words is printed in quotes, which what replaces it will need.
_WHO_AND_WHY = ("by=YOUR NAME", "reason=YOUR REASON")
_EXPLANATION = ("explanations.REFERENCE", *_WHO_AND_WHY)

# By the finding's code: the key and its value. {step} is the first step that it names, and so on.
_ANSWERS: dict[str, tuple[str, ...]] = {
    "no-steps": ("workflow.steps.0", "step_id=post", "description=WHAT IT DOES", "risk=CLASS"),
    "unconfirmed-risk": ("steps.{step}.risk", "risk=CLASS", *_WHO_AND_WHY),
    "possible-secret": ("steps.{step}.typed_text", "is_secret=true", *_WHO_AND_WHY),
    "coverage-unknown": ("steps.{step}.effect", "present|absent"),
    "unassigned-run": ("runs.{run}.case", "CASE"),
    "exceptions-not-ruled": ("exceptions.{exception}", "is_right=true", *_WHO_AND_WHY),
    "fault-class-not-exercised": ("waivers.{fault}", *_WHO_AND_WHY),
    "unexpected-record": _EXPLANATION,
    "item-not-attempted": _EXPLANATION,
}


def example_for(finding: Finding) -> str:
    if finding.code not in _ANSWERS:
        return ""
    key, *value = _ANSWERS[finding.code]
    parts = (ref.partition(":") for ref in reversed(finding.evidence))
    first = {kind: name.replace(".", "\\.") for kind, _, name in parts}
    return own_command("set", "DIR", key.format_map(first), *value)
