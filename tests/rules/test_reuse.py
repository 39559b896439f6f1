"""An earlier assessment saves work, and must never change the result."""

import pytest
from support.boundaries.qualifying import CONDITIONS, NOTES
from support.boundaries.stopping import BLOCKERS, GAPS
from support.scene import RULING, Scene

from workbench.decision.assessment import assess
from workbench.decision.assessment_json import to_json


@pytest.mark.parametrize("rows", [BLOCKERS, GAPS, CONDITIONS, NOTES])
def test_reuse_across_any_change_of_statements_gives_the_fresh_result(rows):
    for code, inside, outside in rows:
        pair = (inside(Scene()).facts, outside(Scene()).facts)
        for facts, other in (pair, pair[::-1]):
            earlier = assess(facts.model_copy(update={"project": other.project}))
            before = to_json(earlier)
            assert to_json(assess(facts, earlier=earlier)) == to_json(assess(facts)), code
            assert to_json(assess(facts, earlier=assess(other))) == to_json(assess(facts)), code
            assert to_json(earlier) == before, code


@pytest.mark.parametrize(
    ("change", "is_reused"),
    [
        ({"identification.customer": "Another"}, True),
        ({"economics.runs_per_month.value": 7}, True),
        ({("runs", "R-0001"): {"exclusion": RULING}}, False),
        ({"plan.targets.trials_per_case": 9}, True),
        ({"plan.faults.own.accepts": "halt"}, False),
    ],
)
def test_only_an_edit_that_bears_on_the_runs_judges_them_again(change, is_reused):
    scene = Scene()
    earlier = scene.assess()
    facts = earlier.facts.model_copy(update={"project": scene.set(change).project})
    assert (
        assess(facts, earlier=earlier).sprint.run_results is earlier.sprint.run_results
    ) == is_reused
