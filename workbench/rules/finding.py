"""Something that bears on the decision, what to do about it, and where."""

import tomllib
from collections.abc import Iterable
from dataclasses import dataclass

from workbench.base.formatting import Labelled
from workbench.base.paths import shipped
from workbench.base.process.plugins import plugins

MOST_REFERENCES = 200
"""Of the rows of a table, in one finding."""


class Severity(Labelled):
    BLOCKER = "blocker"
    GAP = "gap"
    CONDITION = "condition"
    NOTE = "note"


class Topic(Labelled):
    """The steps of a sprint, in order. Each is a page of the window."""

    VERIFICATION = "verification"
    PLAN = "plan"
    IDENTIFICATION = "identification"
    WORKFLOW = "workflow", "Workflow and risk"
    COVERAGE = "coverage"
    CASES = "cases", "Representative cases"
    FAULTS = "faults", "Fault campaign"
    RECONCILIATION = "reconciliation"
    # Each added method is a step too. This is how an enum gets members from a list.
    _ignore_ = "plugin"
    for plugin in plugins():
        vars()[plugin.name.upper()] = plugin.name, plugin.label
    DEPLOYMENT = "deployment"
    ECONOMICS = "economics"
    COMPARE = "compare"
    SCRUB = "scrub", "Scrub review"
    DECISION = "decision"
    REPORT = "report"


@dataclass(frozen=True)
class Finding:
    code: str
    severity: Severity
    topic: Topic
    title: str
    message: str
    action: str = ""
    evidence: tuple[str, ...] = ()
    """References of the form kind:id, such as run:R-0007, step:step_005 or field:a.key."""


def refs(kind: str, ids: Iterable[str]) -> tuple[str, ...]:
    return tuple(f"{kind}:{item}" for item in ids)


@dataclass(frozen=True)
class Rule:
    """The fixed part of a finding."""

    code: str
    severity: Severity
    topic: Topic
    title: str
    action: str = ""

    def found(
        self, message: str, evidence: tuple[str, ...] = (), topic: Topic | None = None
    ) -> Finding:
        return Finding(
            self.code,
            self.severity,
            topic or self.topic,
            self.title,
            message,
            self.action,
            evidence,
        )


def _read_rules(name: str) -> dict[str, Rule]:
    """Read the fixed part of each finding in a file of resources/findings/, by code."""
    entries = tomllib.loads(shipped("resources", "findings", name).read_text("utf-8"))
    return {
        code: Rule(code, Severity(each.pop("severity")), Topic(each.pop("topic")), **each)
        for code, each in entries.items()
    }


SPRINT_RULES = _read_rules("sprint.toml")
ROUND_RULES = _read_rules("rounds.toml")
