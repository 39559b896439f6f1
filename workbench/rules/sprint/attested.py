"""Findings that a pack without its economics takes on the signer's word."""

from collections.abc import Iterator

from workbench.model.facts import WithheldEconomics
from workbench.rules.finding import SPRINT_RULES, Finding, Topic

_MESSAGE = "It follows from the economics, which are withheld. The signer attests to it."


def attested_findings(withheld: WithheldEconomics) -> Iterator[Finding]:
    for attested in withheld.findings:
        yield SPRINT_RULES[attested.code].found(_MESSAGE, topic=Topic(attested.topic))
