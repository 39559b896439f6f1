"""The one pure function from facts to a recommendation."""

from collections.abc import Iterable
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any

from workbench.base.errors import Refusal
from workbench.decision.as_found import (
    AsFound,
    cleared_trials,
    removed_findings,
    revert_rulings,
    with_ruling_conditions,
)
from workbench.decision.digests import format_1_digest, inputs_digest
from workbench.decision.round_findings import round_findings
from workbench.methods.method import Annex, Method
from workbench.methods.registry import METHODS, method_inputs
from workbench.model.facts import Facts
from workbench.model.project.decision import Recommendation, SignOff
from workbench.model.project.project import Project
from workbench.rules.finding import Finding, Severity
from workbench.rules.metric import Metric
from workbench.rules.sprint.decision_findings import stage_findings
from workbench.rules.sprint.sprint import Sprint, assess_sprint
from workbench.rules.trials.exceptions import ExceptionTerms

RULES_VERSION = 2
"""Raised whenever the same facts would give another or a fuller result. tests/golden holds that."""

_SEVERITY_ORDER = list(Severity)
_MAY_SIGN = {
    Recommendation.GO: (Recommendation.GO, Recommendation.NO_GO),
    Recommendation.GO_WITH_CONDITIONS: (Recommendation.GO_WITH_CONDITIONS, Recommendation.NO_GO),
    Recommendation.INCOMPLETE: (Recommendation.NO_GO,),
    Recommendation.NO_GO: (Recommendation.NO_GO,),
}


@dataclass(frozen=True)
class RuleChanges:
    """How today's rules differ from a result that was signed."""

    today: "Assessment"
    differences: tuple[str, ...]
    """A sentence for each, the gravest first."""
    signed_json: bytes = b""
    """The stored `assessment.json`. Empty where it is lost."""


@dataclass(frozen=True)
class Assessment:
    """The recommendation, with the metrics and findings that it rests on."""

    facts: Facts
    sprint: Sprint
    annexes: list[tuple[Method, Annex[Any]]]
    metrics: dict[str, Metric]
    findings: list[Finding]
    """The gravest first."""
    computed: Recommendation
    rules_version: int
    as_found: AsFound
    """The rulings, and what the result would be without them."""
    rule_changes: RuleChanges | None = None
    """Set where the metrics, findings and recommendation are as signed. The rest is today's."""

    @property
    def today(self) -> "Assessment":
        """The assessment under today's rules, whatever was signed."""
        return self.rule_changes.today if self.rule_changes else self

    @property
    def project(self) -> Project:
        return self.facts.project

    def of_severity(self, severity: Severity) -> list[Finding]:
        return [finding for finding in self.findings if finding.severity is severity]

    @property
    def may_sign(self) -> tuple[Recommendation, ...]:
        """The computed result or a stricter one. Conditions come from recording a condition."""
        return _MAY_SIGN[self.computed]

    @cached_property
    def inputs_digest(self) -> str:
        """What a sign-off covers: the statements and the evidence."""
        return inputs_digest(self.facts)

    def is_covered_by(self, digest: str) -> bool:
        """Whether a sign-off or an export that recorded this digest was of these inputs."""
        if digest == self.inputs_digest:
            return True
        return digest == format_1_digest(self.facts, self.findings, self.computed)

    @cached_property
    def sign_off(self) -> SignOff | None:
        """The sign-off, if there is one and nothing has changed since."""
        signed = self.project.sign_off
        if signed and signed.recommendation in self.may_sign and self.is_covered_by(signed.covers):
            return signed
        return None

    @property
    def earlier_sign_off(self) -> SignOff | None:
        """A sign-off of format 1 that cannot be confirmed. The inputs or the rules have changed."""
        signed = self.project.sign_off
        if signed is None or signed.result or not self.is_draft:
            return None
        return signed if signed.rules_version < self.rules_version else None

    @property
    def is_draft(self) -> bool:
        return self.sign_off is None

    @property
    def sign_off_is_void(self) -> bool:
        return self.project.sign_off is not None and self.sign_off is None

    @property
    def recommendation(self) -> Recommendation:
        return self.sign_off.recommendation if self.sign_off else self.computed

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle it without the parts that hold code and follow from the facts."""
        names = {field.name for field in fields(self)} - {"sprint", "annexes", "as_found"}
        return _unpickled, ({name: getattr(self, name) for name in names},)


def _unpickled(kept: dict[str, Any]) -> Assessment:
    return replace(assess(kept["facts"]), **kept)


def recommend(findings: Iterable[Finding]) -> Recommendation:
    severities = {finding.severity for finding in findings}
    if Severity.BLOCKER in severities:
        return Recommendation.NO_GO
    if Severity.GAP in severities:
        return Recommendation.INCOMPLETE
    if Severity.CONDITION in severities:
        return Recommendation.GO_WITH_CONDITIONS
    return Recommendation.GO


def assess(facts: Facts, earlier: Assessment | None = None) -> Assessment:
    """Assess the facts under today's rules.

    It uses no clock, no randomness and no files, so the same facts give the same result anywhere.
    An `earlier` assessment of the project saves work and never changes the result.
    """
    if signed := facts.project.sign_off:
        refuse_newer_rules(signed.rules_version, "The project was signed")
    sprint = assess_sprint(facts, method_inputs(facts), earlier.sprint if earlier else None)
    annexes = _annexes(sprint)
    findings = _findings(sprint, annexes)
    as_found = _assess_as_found(sprint, findings, earlier)
    findings = with_ruling_conditions(facts, findings, as_found)
    findings.sort(key=lambda finding: _SEVERITY_ORDER.index(finding.severity))

    metrics = sprint.metrics()
    for _, annex in annexes:
        metrics |= annex.metrics
    computed = recommend(findings)
    return Assessment(facts, sprint, annexes, metrics, findings, computed, RULES_VERSION, as_found)


def _annexes(sprint: Sprint) -> list[tuple[Method, Annex[Any]]]:
    facts = sprint.facts
    return [(method, method.assess(facts, sprint)) for method in METHODS if method.is_used(facts)]


def _findings(sprint: Sprint, annexes: list[tuple[Method, Annex[Any]]]) -> list[Finding]:
    against_production = (annex.rules_out_production for _, annex in annexes)
    return [
        *sprint.findings(),
        *round_findings(sprint),
        *(finding for _, annex in annexes for finding in annex.findings),
        *stage_findings(sprint.facts.project, against_production),
    ]


def _assess_as_found(ruled: Sprint, findings: list[Finding], earlier: Assessment | None) -> AsFound:
    """Assess the same evidence with every ruling taken back, and compare."""
    before = earlier.as_found if earlier else None
    has_same_runs = earlier is not None and earlier.sprint.run_results is ruled.run_results
    reverted = revert_rulings(ruled, before.reverted.runs if before and has_same_runs else None)
    if not reverted.rulings:
        return AsFound(reverted)
    # The runs are judged again only if a ruling bears on them, and then only once.
    on_exceptions = ExceptionTerms.of(reverted.facts) != ruled.run_results.inputs.exceptions
    like = before.sprint if before and (reverted.runs.rulings or on_exceptions) else None
    sprint = assess_sprint(
        reverted.facts, method_inputs(reverted.facts), like or ruled, reverted.steps
    )
    found = _findings(sprint, _annexes(sprint))
    found.sort(key=lambda finding: _SEVERITY_ORDER.index(finding.severity))
    removed, cleared = removed_findings(found, findings), cleared_trials(sprint, ruled)
    result = recommend(found)
    return AsFound(reverted, result, removed, cleared, sprint, result is recommend(findings))


def refuse_newer_rules(version: int, subject: str) -> None:
    if version > RULES_VERSION:
        raise Refusal(
            f"{subject} under rules version {version}, which this workbench does not know. "
            "It needs a newer workbench."
        )
