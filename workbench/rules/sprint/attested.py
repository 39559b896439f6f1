"""Findings that a pack without its economics takes on the signer's word."""

from collections.abc import Iterator

from workbench.model.facts import WithheldEconomics
from workbench.rules.finding import Finding, Rule, Topic
from workbench.rules.sprint import finding_codes

_RULES = {rule.code: rule for rule in vars(finding_codes).values() if isinstance(rule, Rule)}
_MESSAGE = "It follows from the economics, which are withheld. The signer attests to it."


def attested_findings(withheld: WithheldEconomics) -> Iterator[Finding]:
    for attested in withheld.findings:
        yield _RULES[attested.code].found(_MESSAGE, topic=Topic(attested.topic))
