"""A result as it was signed, and how today's rules differ from it.

The code holds only today's rules. What earlier rules gave is read from the `assessment.json` that
a sign-off, a closed project or a pack stored.
"""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

from pydantic import BaseModel, ConfigDict

from workbench.base.formatting import shorten
from workbench.base.records import refusing_invalid
from workbench.decision.assessment import Assessment, RuleChanges
from workbench.model.project.decision import Recommendation
from workbench.rules.finding import Finding, Severity
from workbench.rules.metric import Metric

TOLERANCE = 1e-9
"""Sums may be taken in another order on another machine."""

_STRICTEST_FIRST = (
    Recommendation.NO_GO,
    Recommendation.INCOMPLETE,
    Recommendation.GO_WITH_CONDITIONS,
    Recommendation.GO,
)
_PARTS_OF_A_METRIC = {
    "value": "The figure",
    "numerator": "The numerator of",
    "denominator": "The denominator of",
    "low": "The lower bound of",
    "high": "The upper bound of",
    "rating": "The rating of",
}


class _Decision(BaseModel):
    """The part of an `assessment.json` that is shown and compared. Other keys are ignored."""

    model_config = ConfigDict(defer_build=True)

    rules_version: int
    computed_recommendation: Recommendation
    metrics: dict[str, Metric]
    findings: list[Finding]


@dataclass(frozen=True)
class SignedResult:
    content: bytes
    decision: _Decision

    @classmethod
    def parse(cls, content: bytes, where: str) -> "SignedResult":
        with refusing_invalid(where):
            return cls(content, _Decision.model_validate_json(content))


def as_signed(today: Assessment, signed: SignedResult) -> Assessment:
    """Put the signed recommendation, findings and metrics in place of today's, if they differ."""
    then = signed.decision
    differences = tuple(_differences(then, today))
    if not differences:
        return today
    return replace(
        today,
        metrics=then.metrics,
        findings=then.findings,
        computed=then.computed_recommendation,
        rules_version=then.rules_version,
        rule_changes=RuleChanges(today, differences, signed.content),
    )


def without_signed_result(today: Assessment) -> Assessment:
    """Mark a sign-off whose stored result cannot be read, so that nothing is exported under it."""
    lost = "The result that was signed is missing from the project, so today's is shown."
    return replace(today, rule_changes=RuleChanges(today, (lost,)))


def is_stricter(one: Recommendation, other: Recommendation) -> bool:
    return _STRICTEST_FIRST.index(one) < _STRICTEST_FIRST.index(other)


def _differences(then: _Decision, today: Assessment) -> Iterator[str]:
    """Describe each difference, the gravest first. Notes and added metrics decide nothing."""
    old, new = then.computed_recommendation, today.computed
    if new is not old:
        direction = "stricter" if is_stricter(new, old) else "more lenient"
        yield (
            f"The evidence now gives {new.label.lower()}, which is {direction} than "
            f"the {old.label.lower()} that it gave then."
        )
    yield from _only_in(today.findings, then.findings, "There is now a {}: {} [{}].")
    yield from _only_in(then.findings, today.findings, "There is no longer a {}: {} [{}].")
    for name, metric in then.metrics.items():
        if name not in today.metrics:
            yield f"The figure {shorten(name, 80)} is no longer computed."
        elif difference := _metric_difference(name, metric, today.metrics[name]):
            yield difference


def _only_in(findings: list[Finding], others: list[Finding], sentence: str) -> Iterator[str]:
    unmatched = Counter((other.code, other.severity) for other in others)
    for finding in findings:
        unmatched[finding.code, finding.severity] -= 1
        if unmatched[finding.code, finding.severity] < 0 and finding.severity is not Severity.NOTE:
            yield sentence.format(finding.severity, shorten(finding.title, 120), finding.code)


def _metric_difference(name: str, old: Metric, new: Metric) -> str:
    if old.state is not new.state:
        return f"The figure {name} was {old.state.label.lower()}, and is {new.state.label.lower()}."
    if old.value is None and new.value is not None:
        return f"The figure {name} was not given, and is {new.value:.6g}."
    for part, label in _PARTS_OF_A_METRIC.items():
        before, after = getattr(old, part), getattr(new, part)
        # A part that the signed result did not give is an addition.
        if before is not None and (after is None or not is_close(before, after)):
            now = "not given" if after is None else f"{after:.6g}"
            return f"{label} {name} was {_shown(before)}, and is {now}."
    return ""


def _shown(number: float) -> str:
    """A stored whole number may be too large for a float."""
    return f"{number:.6g}" if isinstance(number, float) else shorten(str(number), 20)


def is_close(one: float, other: float) -> bool:
    try:
        return math.isclose(one, other, rel_tol=1e-15, abs_tol=TOLERANCE)
    except (TypeError, OverflowError):
        return False
