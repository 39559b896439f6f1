"""The one pure function from facts to a recommendation."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property

from workbench.base.errors import Refusal
from workbench.base.jsonio import digest_of
from workbench.decision.round_findings import round_findings
from workbench.methods.method import Annex, Method
from workbench.methods.registry import METHODS
from workbench.model.facts import Facts
from workbench.model.project.decision import Recommendation, SignOff
from workbench.model.project.project import UNASSESSED, Project
from workbench.rules.finding import Finding, Severity
from workbench.rules.metric import Metric
from workbench.rules.sprint.sprint import Sprint, assess_sprint

RULES_VERSION = 1
"""Raised whenever the same facts would give another or a fuller result. Packs name theirs."""

_SEVERITY_ORDER = list(Severity)
_MAY_SIGN = {
    Recommendation.GO: (Recommendation.GO, Recommendation.NO_GO),
    Recommendation.GO_WITH_CONDITIONS: (Recommendation.GO_WITH_CONDITIONS, Recommendation.NO_GO),
    Recommendation.INCOMPLETE: (Recommendation.NO_GO,),
    Recommendation.NO_GO: (Recommendation.NO_GO,),
}


@dataclass(frozen=True)
class Assessment:
    facts: Facts
    sprint: Sprint
    annexes: list[tuple[Method, Annex]]
    metrics: dict[str, Metric]
    findings: list[Finding]
    """The gravest first."""
    computed: Recommendation
    rules_version: int = RULES_VERSION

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
    def digest(self) -> str:
        """What a sign-off covers: the statements, the evidence, and the result of both."""
        deciding = [f for f in self.findings if f.severity is not Severity.NOTE]
        return digest_of(
            {
                "stated": self.project.model_dump(
                    mode="json", exclude=set(UNASSESSED), exclude_defaults=True
                ),
                "history": self.facts.history.model_dump(
                    mode="json", include={"frozen", "earlier"}, exclude_defaults=True
                ),
                "evidence": self.sprint.judged.evidence_digest,
                "findings": sorted(finding.code for finding in deciding),
                "computed": self.computed,
            }
        )

    @property
    def sign_off(self) -> SignOff | None:
        """The sign-off, if there is one and nothing has changed since."""
        signed = self.project.sign_off
        if signed and signed.recommendation in self.may_sign and signed.covers == self.digest:
            return signed
        return None

    @property
    def is_draft(self) -> bool:
        return self.sign_off is None

    @property
    def sign_off_is_void(self) -> bool:
        return self.project.sign_off is not None and self.sign_off is None

    @property
    def recommendation(self) -> Recommendation:
        return self.sign_off.recommendation if self.sign_off else self.computed


def recommend(findings: Iterable[Finding]) -> Recommendation:
    severities = {finding.severity for finding in findings}
    if Severity.BLOCKER in severities:
        return Recommendation.NO_GO
    if Severity.GAP in severities:
        return Recommendation.INCOMPLETE
    if Severity.CONDITION in severities:
        return Recommendation.GO_WITH_CONDITIONS
    return Recommendation.GO


def assess(
    facts: Facts, rules_version: int | None = None, earlier: Assessment | None = None
) -> Assessment:
    """No clock, no randomness and no files: the same facts give the same result anywhere.

    Unless a version is given, the rules are those of the sign-off while it holds, else the newest.
    An `earlier` assessment of the project saves work and never changes the result.
    """
    if rules_version is None:
        signed = facts.project.sign_off
        if signed and signed.rules_version != RULES_VERSION:
            as_signed = assess(facts, signed.rules_version, earlier)
            if not as_signed.is_draft:
                return as_signed
        rules_version = RULES_VERSION
    if rules_version not in RULES:
        raise Refusal(
            f"This was assessed under rules version {rules_version}, which this workbench does "
            "not know. It needs a newer workbench."
        )
    earlier = earlier if earlier and earlier.rules_version == rules_version else None
    return replace(RULES[rules_version](facts, earlier), rules_version=rules_version)


def _under_first_rules(facts: Facts, earlier: Assessment | None) -> Assessment:
    sprint = assess_sprint(facts, earlier.sprint if earlier else None)
    annexes = [
        (method, method.assess(facts, sprint)) for method in METHODS if method.is_used(facts)
    ]
    metrics, findings = sprint.metrics(), [*sprint.findings(), *round_findings(sprint)]
    for _, annex in annexes:
        metrics |= annex.metrics
        findings += annex.findings
    findings.sort(key=lambda finding: _SEVERITY_ORDER.index(finding.severity))
    return Assessment(facts, sprint, annexes, metrics, findings, recommend(findings))


RULES: dict[int, Callable[[Facts, Assessment | None], Assessment]] = {1: _under_first_rules}
"""Every released version stays. One that only adds figures or notes shares the function before."""
