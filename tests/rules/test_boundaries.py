"""Each rule just inside and just outside its boundary, starting from a go."""

import re
from pathlib import Path

import pytest
from support.boundaries.changes import DUE
from support.boundaries.qualifying import CONDITIONS, NOTES
from support.boundaries.stopping import BLOCKERS, GAPS
from support.scene import Scene

import workbench
from workbench.rules.finding import ROUND_RULES, SPRINT_RULES

BOUNDARIES = [
    pytest.param(code, inside, outside, severity, result, id=code)
    for rows, severity, result in (
        (BLOCKERS, "blocker", "no-go"),
        (GAPS, "gap", "incomplete"),
        (CONDITIONS, "condition", "go-with-conditions"),
        (NOTES, "note", "go"),
    )
    for code, inside, outside in rows
]


def test_the_baseline_is_a_go_with_nothing_to_say():
    assessment = Scene().assess()
    assert (assessment.computed, assessment.findings) == ("go", [])


@pytest.mark.parametrize(("code", "inside", "outside", "severity", "result"), BOUNDARIES)
def test_rule_on_both_sides_of_its_boundary(code, inside, outside, severity, result):
    assert code not in inside(Scene()).codes()
    assessment = outside(Scene()).assess()
    assert {f.severity for f in assessment.findings if f.code == code} == {severity}
    assert assessment.computed == result


def test_every_rule_has_a_boundary_test():
    assert sorted(SPRINT_RULES) == sorted({row.values[0] for row in BOUNDARIES})


def test_the_gravest_finding_decides_and_comes_first():
    scene = Scene().set({"decision.conditions": [DUE], "decision.boundary": ""})
    assert scene.assess().computed == "incomplete"
    assessment = scene.bundle(sealed=False).add("verified", "wrong", case="").assess()
    severities = list(dict.fromkeys(finding.severity for finding in assessment.findings))
    assert (assessment.computed, severities) == ("no-go", ["blocker", "gap", "condition", "note"])


def test_every_code_that_the_source_looks_up_is_defined():
    sources = (path.read_text("utf-8") for path in Path(workbench.__file__).parent.rglob("*.py"))
    looked_up = set(re.findall(r'(SPRINT|ROUND)_RULES\[\s*"([^"]+)"', "".join(sources)))
    defined = {("SPRINT", code) for code in SPRINT_RULES}
    defined |= {("ROUND", code) for code in ROUND_RULES}
    assert looked_up == defined
