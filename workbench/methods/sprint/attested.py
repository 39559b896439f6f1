"""Findings that a pack without its economics takes on the signer's word."""

from collections.abc import Iterator

from workbench.methods.finding import Finding, Rule, Topic
from workbench.methods.sprint import rules
from workbench.project.facts import WithheldEconomics

_RULES = {rule.code: rule for rule in vars(rules).values() if isinstance(rule, Rule)}
_MESSAGE = "It follows from the economics, which are withheld. The signer attests to it."


def attested_findings(withheld: WithheldEconomics) -> Iterator[Finding]:
    for attested in withheld.findings:
        yield _RULES[attested.code].found(_MESSAGE, topic=Topic(attested.topic))
