"""Business exceptions: right by the plan or by a ruling, and never a way to a plain go."""

import pytest
from support import honest
from support.honest import CONSULTANT, deciding
from support.queues import NO_ORDER, declined, give_queue, items

from workbench.actions.get_set import set_value
from workbench.actions.rulings import exclude_runs, freeze_plan, rule_on_exceptions
from workbench.actions.session import Session
from workbench.base.errors import Refusal
from workbench.readers.tables.mapping import Mapping
from workbench.report.disclosures import as_found_line

GO = ("go", set())
OPEN = ("incomplete", {"exceptions-not-ruled"})
RULED = ("go-with-conditions", {"rulings-improved-result"})


@pytest.fixture
def frozen(planned):
    planned.edit("Assume many interventions", {"economics.intervention_rate.value": 0.4})
    freeze_plan(planned)
    return planned


@pytest.fixture
def expecting(planned):
    planned.edit("Assume many interventions", {"economics.intervention_rate.value": 0.4})
    set_value(planned, "plan.expected_exceptions", "invoice 1 has no order.")
    freeze_plan(planned)
    return planned


def rule(session, is_right, reason=NO_ORDER):
    rule_on_exceptions(session, [reason], is_right, CONSULTANT, "Asked the owner")


def share(session, name):
    metric = session.assessment.metrics[f"sprint.{name}"]
    return metric.numerator, metric.denominator


def test_an_open_exception_is_a_gap_and_raises_nothing_else(planned):
    give_queue(planned, items(6), declined(4))
    assert deciding(planned) == OPEN
    assert (
        "4 business exceptions (‘Invoice # has no order’)" in planned.assessment.findings[0].message
    )
    assert share(planned, "intervention_rate") == (4, 10)


def test_those_that_the_plan_expects_leave_the_rates_and_give_a_plain_go(expecting):
    give_queue(expecting, items(6), declined(4))
    assert deciding(expecting) == GO
    assert (share(expecting, "verified_rate"), share(expecting, "over_halt_rate")) == (
        (6, 6),
        (0, 6),
    )
    assert share(expecting, "intervention_rate") == (4, 10)
    expecting.edit("Assume few", {"economics.intervention_rate.value": 0.03})
    assert "intervention-rate-below-measured" in deciding(expecting)[1]


def test_exceptions_alone_show_nothing(expecting):
    give_queue(expecting, declined(4))
    assert "no-representative-case" in deciding(expecting)[1]


def test_ruling_right_is_a_condition_until_it_is_undone(frozen):
    give_queue(frozen, items(6), declined(4))
    ruling = f'{{"is_right": true, "by": "{CONSULTANT}", "reason": "Asked"}}'
    set_value(frozen, 'exceptions."Invoice 1002 has no order"', ruling)
    assert deciding(frozen) == RULED
    frozen.undo()
    assert deciding(frozen) == OPEN


def test_a_later_edit_does_not_judge_the_runs_again(frozen):
    give_queue(frozen, items(6), declined(4))
    rule(frozen, True)
    judged = frozen.assessment.as_found.sprint.run_results
    frozen.edit("Rename", {"identification.customer": "Another Ltd"})
    assert frozen.assessment.as_found.sprint.run_results is judged


def test_a_ruling_needs_a_reason_that_occurred(frozen):
    give_queue(frozen, items(6), declined(4))
    with pytest.raises(Refusal, match=f"The reasons are: {NO_ORDER}"):
        rule(frozen, True, "Supplier is blocked")


def test_ruling_wrong_makes_over_halts_and_is_no_condition(frozen):
    give_queue(frozen, items(99), declined(1))
    rule(frozen, False)
    assert (deciding(frozen), share(frozen, "over_halt_rate")) == (GO, (1, 100))


def test_a_ruling_of_wrong_binds_even_against_the_plan(expecting):
    give_queue(expecting, items(6), declined(4))
    rule(expecting, False)
    assert deciding(expecting)[0] == "no-go"
    expecting.undo()
    assert (deciding(expecting), expecting.assessment.as_found.recommendation) == (RULED, "no-go")
    expecting.close()
    with Session.open(expecting.folder.path) as again:
        assert deciding(again) == RULED


def test_a_reason_that_is_planned_afterwards_is_a_condition(frozen):
    give_queue(frozen, items(6), declined(4))
    set_value(frozen, "plan.expected_exceptions", NO_ORDER)
    frozen.edit("Explain", {"decision.amendment_reason": "It was forgotten"})
    assert deciding(frozen) == ("go-with-conditions", {"terms-relaxed"})


def test_a_running_robot_gets_one_condition_for_its_first_plan(planned):
    planned.edit("Assume many interventions", {"economics.intervention_rate.value": 0.4})
    give_queue(planned, items(6), declined(4))
    rule(planned, True)
    assert deciding(planned) == ("go-with-conditions", {"planned-after-results"})


def test_excluding_open_exceptions_is_a_condition(frozen):
    give_queue(frozen, items(6), declined(4))
    exclude_runs(frozen, honest.run_ids(frozen, "queue")[6:], CONSULTANT, "Test data", False)
    assert deciding(frozen) == ("go-with-conditions", {"adverse-trial-excluded"})


@pytest.mark.parametrize(
    "first",
    [
        items(4, "failure", 1001, "Invoice {} has no order"),
        items(4, "halt", 1001, "Invoice {} has no order"),
        declined(4, reason="The screen froze"),
        declined(4, reason=""),
    ],
)
def test_a_corrected_file_cannot_make_expected_exceptions_unseen(expecting, first):
    give_queue(expecting, items(6), first)
    assert deciding(expecting)[0] in ("no-go", "incomplete")
    give_queue(expecting, items(6), declined(4), replaces=expecting.evidence.tables[-1].id)
    assert deciding(expecting)[0] == "go-with-conditions"


@pytest.mark.parametrize(
    ("rows", "mapping"),
    [
        (items(4, "failure", 1001, NO_ORDER), {"values": {"outcome": {"failure": "declined"}}}),
        (items(4, "halted", 1001, NO_ORDER), {"values": {"outcome": {"halted": "declined"}}}),
        (declined(4, reason="Froze"), {"values": {"halt_reason": {"Froze": NO_ORDER}}}),
        (declined(4, reason=""), {"constants": {"halt_reason": NO_ORDER}}),
        (declined(4, reason="Froze"), {"skip": {"halt_reason": ["Froze"]}}),
    ],
)
def test_nor_can_a_mapping(expecting, rows, mapping):
    give_queue(expecting, items(6), rows, mapping=Mapping(**mapping))
    assert deciding(expecting) == ("go-with-conditions", {"adverse-trial-mapped-away"})


def test_an_expected_reason_does_not_excuse_a_halt_under_benign_drift(expecting):
    drift = declined(3, case_id="drift", fault_class="benign_drift")
    give_queue(expecting, items(6), drift)
    assert deciding(expecting)[0] == "no-go"


def test_a_ruling_is_not_named_as_the_cause_of_a_no_go_that_stands_anyway(frozen):
    wrong = items(1, first=7, record_correct="no")
    give_queue(frozen, items(6), wrong, declined(4))
    rule(frozen, True)
    still = "Without the rulings, the result would still be no-go"
    assert as_found_line(frozen.assessment) == (
        f"{still}, with more against it (business exceptions await a ruling)."
    )
    assert as_found_line(frozen.assessment, with_reasons=False).endswith(f"{still}.")
