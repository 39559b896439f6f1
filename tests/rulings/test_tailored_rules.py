"""A first reconciliation cannot be cut to fit the records that are wrong."""

import pytest
from support import honest
from support.honest import deciding
from support.reconciling import as_text, planned_books

from workbench.base.errors import Refusal

SINGLED_OUT = ("go-with-conditions", {"rules-single-out-rows"})


@pytest.fixture
def books(session):
    return planned_books(session)


def test_filtering_one_unexpected_record_out_is_a_condition(books):
    books.post("INV-7001", Ref="X-1", Doc=6000)
    books.reconcile(where=["Doc!=6000"])
    assert deciding(books.session) == (SINGLED_OUT[0], SINGLED_OUT[1] | {"rulings-improved-result"})


def test_a_tolerance_is_a_condition_only_where_a_record_needs_it(books):
    books.reconcile(tolerance=["Amount=100%"])
    assert deciding(books.session) == ("go", set())
    books.record("INV-7001")["Booked"] = "5.00"
    books.reconcile(tolerance=["Amount=100%"])
    assert deciding(books.session) == ("go-with-conditions", {"right-within-tolerance"})


def test_a_filter_on_the_one_record_of_a_clerk_is_none(books):
    books.post("INV-7001", Ref="X-1", User="Clerk")
    books.reconcile(where=["User!=Clerk"])
    assert deciding(books.session) == ("go", set())


def test_calling_one_of_three_postings_a_reversal_is_a_condition(books):
    books.post("INV-7001", Doc=6000)
    books.post("INV-7001", Doc=6001)
    books.reconcile(reversal=["Doc=6000"])
    assert deciding(books.session) == (SINGLED_OUT[0], SINGLED_OUT[1] | {"rulings-improved-result"})


def test_declining_an_item_by_its_own_number_is_a_condition(books):
    books.session.edit("Assume", {"economics.intervention_rate.value": 0.1})
    reference = books.add("business exception", halt_reason="No order")
    books.reconcile(decline=[f"Invoice={reference}"])
    assert deciding(books.session) == SINGLED_OUT


@pytest.mark.parametrize("column", ["Ref", "User"])
def test_a_document_column_must_tell_postings_apart(books, column):
    books.post("INV-7001")
    with pytest.raises(Refusal, match="does not tell one posting from another"):
        books.reconcile(compare=["Supplier=Name"], document=column)
    books.reconcile(compare=["Supplier=Name"], document="Doc")
    assert books.session.assessment.computed == "no-go"


def test_a_log_that_was_saved_again_is_no_export(books):
    path = books.root / "sorted.csv"
    path.write_text(as_text(books.log[::-1]), newline="")
    rules = {"key": ["reference=reference"], "compare": ["outcome=outcome"], "where": []}
    with pytest.raises(Refusal, match="every column of the robot's own log"):
        books.preview(files=[path], **rules)


@pytest.mark.parametrize(
    ("trial", "also"),
    [
        # The second export has no record for this success.
        (
            {"outcome": "success", "case_id": "queue", "trial": 99, "bundle_digest": "a" * 64},
            {"export-marks-records"},
        ),
        # The first export shows a record that this halt left.
        ({"outcome": "halt", "fault_class": "wrong_record"}, {"evidence-not-counted"}),
    ],
)
def test_only_a_trial_that_has_the_record_closes_an_unexpected_one(books, trial, also):
    books.post("INV-7001", Ref="X-1")
    books.reconcile()
    row = {"case_id": "wrong_record", "trial": 9, "reference": "X-1"} | trial
    honest.give_trials(books.session, [row], "later.csv")
    books.ledger.pop()
    books.reconcile()
    assert deciding(books.session) == ("go-with-conditions", {"rulings-improved-result", *also})
