"""Each rule just inside and just outside its boundary, starting from a go."""

import pytest
from support.boundaries.changes import DUE
from support.boundaries.qualifying import CONDITIONS, NOTES
from support.boundaries.stopping import BLOCKERS, GAPS
from support.scene import Scene

from workbench.rules.finding import Rule
from workbench.rules.sprint import finding_codes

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
    defined = [rule.code for rule in vars(finding_codes).values() if isinstance(rule, Rule)]
    assert sorted(defined) == sorted({row.values[0] for row in BOUNDARIES})


def test_the_gravest_finding_decides_and_comes_first():
    scene = Scene().set({"decision.conditions": [DUE], "decision.boundary": ""})
    assert scene.assess().computed == "incomplete"
    assessment = scene.bundle(sealed=False).add("verified", "wrong", case="").assess()
    severities = list(dict.fromkeys(finding.severity for finding in assessment.findings))
    assert (assessment.computed, severities) == ("no-go", ["blocker", "gap", "condition", "note"])
