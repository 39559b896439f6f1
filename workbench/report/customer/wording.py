"""Each finding in the customer's words, from resources/wording/."""

import tomllib
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache

from workbench.base.formatting import sentence
from workbench.base.paths import shipped
from workbench.rules.finding import Finding, Severity

_FILES = ("sprint.toml", "methods.toml")


@dataclass(frozen=True)
class Wording:
    """The head of resources/wording/sprint.toml explains the fields."""

    says: str
    risk: str = ""
    do: str = ""
    retest: str = ""
    happened: str = ""
    account: str = ""
    rank: int = 0
    """The graver of two findings of one severity has the lower."""


@cache
def wordings() -> dict[str, Wording]:
    entries: dict[str, dict[str, str]] = {}
    for name in _FILES:
        entries |= tomllib.loads(shipped("resources", "wording", name).read_text("utf-8"))
    return {code: Wording(**each, rank=rank) for rank, (code, each) in enumerate(entries.items())}


def wording_for(code: str, topic: str) -> Wording | None:
    shared = code.replace(f"{topic}-", "method-", 1)
    return wordings().get(code) or wordings().get(shared)


def wording_of(finding: Finding) -> Wording:
    """A result that was signed under earlier rules may have a code that is gone today."""
    own = Wording(sentence(finding.title), do=finding.action, rank=len(wordings()))
    return wording_for(finding.code, finding.topic) or own


def with_names(text: str, finding: Finding) -> str:
    return text.replace("{named}", finding.message.partition(": ")[2][:-1])


def usual_action(finding: Finding) -> str:
    return with_names(wording_of(finding).do, finding)


def gravest_first(findings: Iterable[Finding]) -> list[Finding]:
    """Sort the findings, and join those with one code, which share an owner and a write-up."""
    by_code: dict[str, Finding] = {}
    for finding in findings:
        if first := by_code.get(finding.code):
            message = f"{first.message} {finding.message}"
            by_code[finding.code] = replace(
                first, message=message, evidence=first.evidence + finding.evidence
            )
        else:
            by_code[finding.code] = finding
    order = list(Severity)
    return sorted(by_code.values(), key=lambda f: (order.index(f.severity), wording_of(f).rank))
