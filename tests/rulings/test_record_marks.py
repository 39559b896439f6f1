"""A record is not plainly right while the exports that the project holds speak against it."""

import pytest
from support import honest
from support.honest import deciding
from support.reconciling import as_text, planned_books
from support.tables import give

from workbench.model.evidence.reconciliation import FileForm
from workbench.readers.tables.mapping import Mapping

GO = ("go", set())
MARKED = ("go-with-conditions", {"export-marks-records"})
NOT_COUNTED = ("go-with-conditions", {"evidence-not-counted"})
RULED = ("go-with-conditions", {"rulings-improved-result"})


@pytest.fixture
def books(session):
    return planned_books(session)


def add_column(rows, name, usual, odd):
    for number, row in enumerate(rows):
        row[name] = odd if number == 4 else usual


@pytest.mark.parametrize(
    ("column", "usual", "odd", "result"),
    [
        ("Status", "Posted", "Cancelled", MARKED),
        ("Doc status", "Posted", "Parked", MARKED),
        ("Storniert", "", "X", MARKED),
        ("Deleted", "no", "yes", MARKED),
        ("Entered", "2026-12-11 10:00", "2025-01-20 09:00", MARKED),
        ("Status", "Cancelled", "Posted", MARKED),
        ("Status", "Reversed", "Reversed", MARKED),
        ("Posted", "Yes", "No", MARKED),
        ("Reversed", "Yes", "Yes", MARKED),
        ("Vendor created", "2019-01-20", "2019-01-20", GO),
        ("Approved by", "ROBOT", "JSMITH", GO),
        ("Status", "Open", "Paid", GO),
        ("Status", "Parked", "Parked", GO),
        ("Reverse charge", "", "X", GO),
        ("Created", "2019-01-20", "2019-01-20", MARKED),
        ("D/C", "C", "D", MARKED),
        ("D/C", "C", "C", GO),
    ],
)
def test_a_column_that_is_not_compared_is_heard(books, column, usual, odd, result):
    for number, row in enumerate(books.log):
        row["started_at"] = f"2026-12-11T09:0{number}:1{number}"
    add_column(books.ledger, column, usual, odd)
    books.reconcile()
    assert deciding(books.session) == result


def test_old_records_that_were_changed_during_the_trials_are_no_trouble(books):
    for number, (row, record) in enumerate(zip(books.log, books.ledger, strict=True)):
        row["started_at"] = f"2026-12-11T09:0{number}:1{number}"
        record |= {"Created": "2019-01-20", "Last changed": "2026-12-11"}
    books.reconcile()
    assert deciding(books.session) == GO


@pytest.mark.parametrize(("currency", "different"), [("EUR", 0), ("USD", 1)])
def test_a_currency_in_a_column_of_its_own_is_compared_with_one_in_the_amount(
    books, currency, different
):
    for item in books.work:
        item["Amount"] = f"€{item['Amount']}"
    add_column(books.ledger, "Currency", "EUR", currency)
    assert books.reconcile().right == 9 - different
    assert (books.session.assessment.computed == "no-go") == bool(different)


@pytest.mark.parametrize(("time", "is_gap"), [("09:04:30", True), ("11:00:00", False)])
def test_a_hand_check_does_not_spare_a_success_that_the_export_should_hold(books, time, is_gap):
    for number, row in enumerate(books.log):
        row["started_at"] = f"2026-12-11T09:0{number}:1{number}"
    books.reconcile()
    books.attempt("INV-8000", "success", started_at=f"2026-12-11T{time}", record_correct="yes")
    books.import_log()
    assert ("trials-not-reconciled" in deciding(books.session)[1]) is is_gap


@pytest.mark.parametrize(
    "columns",
    [
        {"fault_class": "wrong_record", "effect_verdict": "confirmed"},
        {"fault_class": "missing_confirmation", "retries": 2},
    ],
)
def test_a_right_record_does_not_excuse_a_halt_whose_own_row_breaks_its_class(session, columns):
    halts = honest.rows("odd", "halt", **columns)
    honest.give_trials(honest.plan(session), honest.passes() + honest.faults() + halts)
    assert deciding(session)[0] == "no-go"


def test_an_export_without_the_status_does_not_answer_it(books):
    add_column(books.ledger, "Status", "Posted", "Error")
    assert "1 record as cancelled or not posted (Status)" in books.preview().notes[-1]
    books.reconcile()
    add_column(books.ledger, "Status", "Posted", "Posted")
    books.reconcile()
    assert deciding(books.session) == MARKED


@pytest.mark.parametrize(("user", "result"), [("JSMITH", MARKED), ("ROBOT2", GO)])
@pytest.mark.parametrize("is_named", [False, True])
def test_a_persons_record_does_not_verify_the_robot(books, user, result, is_named):
    books.record("INV-7005")["User"] = user
    books.reconcile(where=["User=ROBOT", f"User={user}"] if is_named else [])
    assert deciding(books.session) == result


def test_a_filter_that_lets_a_cancelled_record_pass_does_not_answer_for_it(books):
    add_column(books.ledger, "Status", "Posted", "Cancelled")
    books.reconcile(where=["User=ROBOT", "Status=Posted", "Status=Cancelled"])
    assert deciding(books.session) == MARKED


def test_a_record_that_a_person_mended_does_not_verify_the_robot(books):
    books.record("INV-7005")["Booked"] = "9.99"
    books.post("INV-7005", Booked="-9.99", User="JSMITH")
    books.post("INV-7005", User="JSMITH")
    books.reconcile(where=[], reversals=True)
    assert deciding(books.session) == MARKED


@pytest.mark.parametrize(
    ("kept", "result"),
    [
        (lambda rows: [rows[4] | {"Doc": 7000}], NOT_COUNTED),
        (lambda rows: rows[:4] + rows[5:], NOT_COUNTED),
        (lambda rows: [r | {"Status": "Void" if r is rows[4] else ""} for r in rows], NOT_COUNTED),
        (lambda rows: rows[:8], GO),
        (lambda rows: rows[2:], GO),
    ],
)
def test_a_kept_export_shows_a_second_posting_or_a_row_that_was_typed_in(books, kept, result):
    give(books.import_log().session, as_text(kept(books.ledger)), "other.csv", kind="records")
    books.reconcile()
    assert deciding(books.session) == result


@pytest.mark.parametrize(("has_record", "result"), [(False, MARKED), (True, GO)])
def test_withdrawing_a_success_does_not_hide_its_missing_record(books, has_record, result):
    honest.give_trials(books.session, books.log, "log.csv")
    give(books.session, "reference,record_correct\nINV-7009,yes", "checks.csv")
    honest.give_trials(books.session, books.log[:-1], "log.csv")
    books.log.clear()
    books.work.pop()
    books.ledger[-1]["User"] = "CLERK"
    books.ledger = books.ledger if has_record else books.ledger[:-1]
    books.reconcile()
    assert deciding(books.session) == result


def test_nor_does_skipping_it_by_its_reference(books):
    honest.give_trials(books.session, books.log, mapping=Mapping(skip={"reference": ("INV-7009",)}))
    for rows in (books.work, books.ledger):
        rows.pop()
    books.log.clear()
    books.reconcile()
    assert books.session.assessment.computed == "no-go"


@pytest.mark.parametrize(("posted", "result"), [("25/12/2026", RULED), ("", GO)])
def test_a_stated_order_of_dates_does_not_overrule_the_file(books, posted, result):
    for day, row in enumerate(books.ledger, start=1):
        books.item(row["Ref"])["Date"] = f"2026-10-0{day}"
        row |= {"Day": f"10/0{day}/2026", "Due": posted}
    books.reconcile(form=FileForm(date_order="mdy"))
    assert deciding(books.session) == result


@pytest.mark.parametrize(
    ("column", "is_late"), [("Status", True), ("Bot comment", True), ("Planned handling", False)]
)
def test_a_status_that_the_robot_wrote_back_was_not_said_beforehand(books, column, is_late):
    reference = books.add("business exception")
    add_column(books.work, column, "Done", "Done")
    books.item(reference)[column] = "Blocked"
    books.reconcile(decline=[f"{column}=Blocked"])
    assert ("rules-single-out-rows" in deciding(books.session)[1]) is is_late
