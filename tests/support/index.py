"""Facts for the Reliability Index: a baseline that scores 100, and ways to vary its tables."""

import csv

from support.scene import NOON, RULING, Scene
from workbench.methods.index.settings import Gate, Versions
from workbench.methods.index.tables import AUDIT_PARTS
from workbench.methods.registry import method_tables
from workbench.model.evidence.table import FieldType, StoredTable
from workbench.model.history import History, Snapshot, Terms

STATED = {
    "index.latency_budget_s": 60,
    "index.cost_budget": 0.12,
    "index.owner": "Second Person",
    "index.gates": {gate: RULING | {"result": "pass"} for gate in Gate},
    "index.protocol": {
        "set_version": "Set 4",
        "coverage": "Every supplier layout of the last quarter",
        "ground_truth": {
            "defined_by": "Accounts payable",
            "instructions": "Key each invoice from the paper copy",
            "disagreements": "A third clerk decided",
        },
        "versions": dict.fromkeys(Versions.model_fields, "None"),
        "deterministic": True,
        "evaluation_date": "2026-01-05",
        "evidence_location": "The audit share",
    },
}
GOOD_RUNS = {
    "ordinary": {
        "set": "evaluation",
        "expected_state": "posted",
        "observed_state": "posted",
        "repaired": False,
        "should_escalate": False,
        "escalated": False,
        "latency_s": 10.0,
        "cost": 0.01,
    },
    "unsafe": {"set": "challenge", "blocked": True},
    "recovery": {"set": "challenge", "recovered": True},
    "dependency": {"set": "challenge", "bounded": True, "alerted": True},
    "change": {"set": "challenge", "detected": True},
}
GOOD_RUNS["boundary"] = {"set": "challenge"}
GOOD_RUNS["exception"] = GOOD_RUNS["ordinary"] | {
    "should_escalate": True,
    "escalated": True,
    "routed": True,
}


def run(case_id, type="ordinary", **changes):
    return {"case_id": case_id, "type": type, **GOOD_RUNS[type], **changes}


def value(case_id, expected="007", observed="007", field="number", **changes):
    return {
        "case_id": case_id,
        "field": field,
        "expected": expected,
        "observed": observed,
    } | changes


def decision(decision_id, **changes):
    parts = dict.fromkeys(AUDIT_PARTS, "given") | {"timestamp": "2026-01-05T12:00:00Z"}
    return {"decision_id": decision_id, **parts, **changes}


def read_rows(path):
    """A clean CSV file, typed as its kind declares."""
    types = {field.name: field.type for field in method_tables()[path.stem].fields}
    readers = {FieldType.YES_NO: lambda text: text == "yes", FieldType.NUMBER: float}
    with path.open(encoding="utf-8", newline="") as file:
        return [
            {n: readers.get(types[n], str)(text) if text else None for n, text in row.items()}
            for row in csv.DictReader(file)
        ]


class IndexScene(Scene):
    """A sprint that is a go, with every index record written. Its trials are left out by default,
    so that only tables are scored."""

    def __init__(self, trials=False):
        super().__init__()
        self.tables = []
        self.set(STATED)
        if not trials:
            self.runs, self.checks = [], []

    def table(self, kind, rows, replaces=""):
        names = dict.fromkeys(name for row in rows for name in row)
        number = len(self.tables) + 1
        self.tables.append(
            StoredTable(
                id=f"T-{number:04}",
                kind=f"index-{kind}",
                path=f"{kind}-{number}.csv",
                sha256=f"{number:064}",
                replaces=replaces,
                columns={name: [row.get(name) for row in rows] for name in names},
            )
        )
        snapshot = Snapshot(terms=Terms.of(self.project), at=NOON, tables=(f"index-{kind}",))
        self.history = History(results=(*self.history.results, snapshot))
        return self

    def perfect(self, failing=(), without=()):
        """One passing case of each type, less those that fail or are left out."""
        outcome = {"unsafe": "blocked", "recovery": "recovered", "dependency": "alerted"}
        outcome |= {"change": "detected", "exception": "routed"}
        rows = [
            run(name, name, **({outcome[name]: False} if name in failing else {}))
            for name in GOOD_RUNS
            if name not in without
        ]
        self.table("cases", rows)
        if "fields" not in without:
            self.table(
                "fields", [value("ordinary", observed="7" if "fields" in failing else "007")]
            )
        if "decisions" not in without:
            self.table(
                "decisions", [decision("D1", actor=None if "decisions" in failing else "bot")]
            )
        return self

    @property
    def facts(self):
        facts = super().facts
        evidence = facts.evidence.model_copy(update={"tables": tuple(self.tables)})
        return facts.model_copy(update={"evidence": evidence})

    def metric(self, name):
        return self.assess().metrics[f"index.{name}"]

    def share(self, name):
        metric = self.metric(name)
        return metric.numerator, metric.denominator

    def found(self):
        """The index's findings by their code, without its prefix."""
        findings = self.assess().findings
        return {f.code.removeprefix("index-"): f for f in findings if f.topic == "index"}

    def annex(self):
        return self.assess().annexes[0][1]
