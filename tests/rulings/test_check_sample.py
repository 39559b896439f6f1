"""A random sample of checks stands for the successes that nobody checked."""

from collections import Counter

import pytest
from support.honest import deciding, faults, give_trials, passes, plan, rows

from workbench.actions.check_sample import draw_sample
from workbench.actions.rulings import exclude_runs, record_checks
from workbench.actions.session import Session
from workbench.base.errors import Refusal
from workbench.model.evidence.vocabulary import Found

SAMPLED = ("go-with-conditions", {"checked-by-sample"})


@pytest.fixture
def unchecked(session):
    give_trials(plan(session), passes(correct="", times=300) + rows("rare", correct="") + faults())
    return session


def check(session, run_ids, found=Found.RIGHT):
    record_checks(session, run_ids, found, "A clerk", "Looked in the ledger")


def work_list(sample):
    return [*sample.drawn, *sample.added]


def test_a_sample_that_is_all_right_gives_its_exact_bound(unchecked):
    sample = draw_sample(unchecked)
    trials = unchecked.assessment.sprint.trial_by_id
    assert len(sample.drawn) == 59
    assert Counter(trials[run_id].case_id for run_id in work_list(sample))["rare"] == 3
    check(unchecked, work_list(sample)[1:])
    assert {"sample-not-checked", "successes-not-checked"} <= deciding(unchecked)[1]
    check(unchecked, work_list(sample)[:1])
    with Session.open(unchecked.folder.path, write=False) as reopened:
        assert deciding(reopened) == SAMPLED
        assert "fewer than 5% of the records" in reopened.assessment.findings[0].message


def test_it_is_drawn_once_and_covers_no_later_run(unchecked):
    check(unchecked, work_list(draw_sample(unchecked)))
    with pytest.raises(Refusal, match="drawn already"):
        draw_sample(unchecked)
    give_trials(unchecked, passes(correct="", times=100, first=301), "2.csv", replaces="none")
    assert deciding(unchecked)[0] == "incomplete"
    second = draw_sample(unchecked, 29)
    assert min(second.drawn) > "R-0924"
    check(unchecked, work_list(second))
    assert deciding(unchecked) == SAMPLED
    assert "fewer than 9.8%" in unchecked.assessment.findings[0].message


def test_a_wrong_record_in_it_is_a_no_go(unchecked):
    first, *others = work_list(draw_sample(unchecked))
    check(unchecked, others)
    check(unchecked, [first], Found.WRONG)
    assert deciding(unchecked)[0] == "no-go"


def test_a_drawn_run_cannot_be_excluded_in_place_of_its_check(unchecked):
    first, *others = work_list(draw_sample(unchecked))
    check(unchecked, others)
    exclude_runs(unchecked, [first], "A clerk", "Looks odd", rig_fault=False)
    assert deciding(unchecked)[0] == "incomplete"
