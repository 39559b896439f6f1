"""Neither a file nor the order of imports changes what was planned, or whose result a run is."""

import pytest
from support import honest
from support.exports import BUSINESS, item, send
from support.honest import deciding, passes, rows
from support.reconciling import planned_books
from support.tables import give

from workbench.actions.rulings import freeze_plan
from workbench.decision.harms import harms_of

GO = ("go", set())
RULED = ("go-with-conditions", {"rulings-improved-result"})


@pytest.mark.parametrize(
    ("planned", "trials", "result"),
    [
        ({"description": "A foreign invoice"}, rows("x", "halt", expected="halt"), RULED),
        ({"expected": "halt"}, rows("x", expected="verified"), RULED),
        ({"fault_class": "wrong_record"}, rows("x", expected="verified"), RULED),
        ({"fault_class": "severe_drift"}, rows("x", fault_class="benign_drift"), RULED),
        ({"expected": "halt"}, rows("x", "halt", fault_class="stale_target"), GO),
        ({"fault_class": "stale_target"}, rows("x", "halt", fault_class="stale_target"), GO),
    ],
)
def test_a_file_that_relabels_a_planned_case_is_a_ruling(session, planned, trials, result):
    honest.plan(session).edit("Plan", {"cases.x": planned})
    honest.give_trials(session, [*passes(), *honest.faults(), *trials])
    assert deciding(session) == result


def test_describing_a_case_of_an_earlier_bundle_plans_nothing(session):
    def trials(month):
        every = enumerate([*passes(), *honest.faults()])
        return [row | {"started_at": f"2026-{month}-01T09:{n:02}:{n + 7:02}"} for n, row in every]

    honest.give_trials(honest.plan(session), trials("01"))
    session.edit("Describe", {"cases.wrong_record.description": "Another supplier is open"})
    session.edit("Choose", {"workflow.bundle": honest.give_package(session, 2)})
    honest.give_trials(session, trials("02"), "second.csv")
    assert deciding(session) == GO


def test_a_plan_that_follows_an_attached_log_follows_its_results(session):
    text = honest.as_csv([*passes(), *rows("invoice-1", "halt", times=1, first=4)])
    give(honest.plan(session, freeze=False), text, kind="attachment")
    session.edit("Plan", {"plan.targets.over_halt_rate": 0.3, "plan.targets.verified_rate": 0.7})
    freeze_plan(session)
    give(session, text)
    honest.give_trials(session, honest.faults(), "faults.csv")
    assert "planned-after-results" in deciding(session)[1]
    assert not session.facts.history.frozen_before_results


def test_exceptions_under_a_bundle_chosen_for_a_time_are_a_condition(session):
    honest.give_trials(honest.plan(session), [*passes(), *honest.faults()])
    first = session.evidence.bundles[0].contract
    session.edit("Choose", {"workflow.bundle": honest.give_package(session, 2)})
    send(session, [item(number, "Failed", BUSINESS) for number in range(3)])
    session.edit("Choose", {"workflow.bundle": first})
    assert deciding(session) == ("go-with-conditions", {"evidence-not-counted"})


def test_giving_an_unchecked_success_another_bundle_is_a_condition(session):
    honest.give_trials(honest.plan(session), honest.faults(), "faults.csv")
    (last,) = rows("invoice-1", correct="", times=1, first=4)
    honest.give_trials(session, [*passes(), last])
    honest.give_trials(session, [*passes(), last | {"bundle_digest": "abcdef12"}])
    assert deciding(session) == ("go-with-conditions", {"adverse-trial-replaced"})


def test_a_new_round_remembers_retries_and_tolerated_records(session):
    books = planned_books(session)
    books.log = [row | {"retries": 2} for row in books.log]
    books.record("INV-7005")["Booked"] = "9.99"
    books.reconcile(tolerance=["Amount=5000"])
    (harm,) = harms_of(session.assessment)
    codes = {each.code for each in harm.unsettled}
    assert codes == {"right-within-tolerance", "target-needs-retries"}
