"""An example of `set` for each finding that is answered with a record, and not in a plain field."""

import json

from workbench.base.shell import command_line
from workbench.rules.finding import Finding

_WHO_AND_WHY = {"by": "NAME", "reason": "WHY"}
_EXPLANATION = ("explanations.REFERENCE", _WHO_AND_WHY)

# By the finding's code: the key and its value. {step} is the first step that it names, and so on.
_ANSWERS: dict[str, tuple[str, object]] = {
    "no-steps": ("workflow.steps", [{"step_id": "post", "description": "WHAT", "risk": "CLASS"}]),
    "unconfirmed-risk": ("steps.{step}.risk", {"risk": "CLASS", **_WHO_AND_WHY}),
    "possible-secret": ("steps.{step}.typed_text", {"is_secret": True, **_WHO_AND_WHY}),
    "coverage-unknown": ("steps.{step}.effect", "present|absent"),
    "unassigned-run": ("runs.{run}.case", "CASE"),
    "exceptions-not-ruled": ("exceptions.{exception}", {"is_right": True, **_WHO_AND_WHY}),
    "fault-class-not-exercised": ("waivers.{fault}", _WHO_AND_WHY),
    "unexpected-record": _EXPLANATION,
    "item-not-attempted": _EXPLANATION,
}


def example_for(finding: Finding) -> str:
    if finding.code not in _ANSWERS:
        return ""
    key, value = _ANSWERS[finding.code]
    parts = (ref.partition(":") for ref in reversed(finding.evidence))
    first = {kind: f'"{name}"' if "." in name else name for kind, _, name in parts}
    text = value if isinstance(value, str) else json.dumps(value)
    return command_line(["workbench", "set", "DIR", key.format_map(first), text])
