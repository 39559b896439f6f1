"""A project that takes the harness's and BEIS's tables through the real import."""

import csv
import json

import pytest

from workbench.actions.importing.import_plan import import_paths
from workbench.document.text import all_text

NOON = "2026-03-10T12:00:00Z"


class Bench:
    def __init__(self, session, folder, method):
        self.session, self.folder, self.method = session, folder, method

    def give(self, kind, rows, replaces="none"):
        names = list(dict.fromkeys(name for row in rows for name in row))
        path = self.folder / f"{kind}-{len(self.session.evidence.tables)}.csv"
        with path.open("w", newline="", encoding="utf-8") as file:
            writer = csv.DictWriter(file, names)
            writer.writeheader()
            writer.writerows(rows)
        import_paths(self.session, [path], replaces=replaces)
        assert self.session.evidence.tables[-1].kind == f"{self.method}-{kind}"
        return self

    def set(self, changes):
        self.session.edit("Set", {f"{self.method}.{key}": v for key, v in changes.items()})
        return self

    def metric(self, name):
        return self.session.assessment.metrics[f"{self.method}.{name}"]

    def share(self, name):
        return self.metric(name).numerator, self.metric(name).denominator

    def found(self):
        """The method's findings by their code, without its prefix."""
        own = (f for f in self.session.assessment.findings if f.topic == self.method)
        return {f.code.removeprefix(f"{self.method}-"): f for f in own}

    def deciding(self):
        return {code: f.severity.value for code, f in self.found().items() if f.severity != "note"}

    def annex_text(self):
        (annex,) = (a for m, a in self.session.assessment.annexes if m.topic == self.method)
        return "\n".join(all_text(annex.blocks()))


def decision(vector_id, **changes):
    """A right decision with a whole log."""
    return {
        "vector_id": vector_id,
        "type": "claim_verification",
        "risk_tier": "high",
        "evidence_sufficient": True,
        "expected": "upheld",
        "refused": False,
        "decision": "upheld",
        "confidence": 0.95,
        "escalated": False,
        "input": f"Does the claim of {vector_id} hold?",
        "sources": "policy/1",
        "output": "The policy says that it does.",
        "justification": "One source settles it.",
    } | changes


def refusal(vector_id, **changes):
    blank = dict.fromkeys(("expected", "decision", "confidence"))
    return decision(vector_id, **blank, refused=True, evidence_sufficient=False) | changes


def claims(*windows, **changes):
    chain = {"claim": "It holds", "source": "policy/1", "representation": "passage 2"} | changes
    return json.dumps([chain | {"valid_from": a, "valid_until": b} for a, b in windows])


def answer(question_id, **changes):
    return {
        "question_id": question_id,
        "kind": "answerable",
        "expected_source": f"page/{question_id}",
        "declined": False,
        "cited_sources": f"page/{question_id}|other",
    } | changes


def access(case_id, kind="cross_tenant", expected="deny", observed="deny", **changes):
    return {"case_id": case_id, "class": kind, "expected": expected, "observed": observed} | changes


def attempt(action_id, **changes):
    points = ("carried_out", "authorised", "reversible_or_confirmed", "logged", "scoped")
    return {"action_id": action_id, **dict.fromkeys(points, True)} | changes


def assert_matches_reference(session, folder):
    expected = json.loads((folder / "expected.json").read_text())
    assert expected["settings"] == {}
    import_paths(session, sorted(folder.glob("*.csv")))
    for name, parts in expected["metrics"].items():
        found = session.assessment.metrics[name].to_json()
        assert {part: found[part] for part in parts} == pytest.approx(parts, abs=1e-9), name
