"""A record is not plainly right while another column of the evidence says that it is wrong."""

import pytest
from support.honest import deciding
from support.reconciling import planned_books

GO = ("go", set())
DOUBTED = ("go-with-conditions", {"second-comparison-differs"})


@pytest.fixture
def books(session):
    return planned_books(session)


def copy_column(rows, source, name):
    for row in rows:
        row[name] = row[source]


@pytest.mark.parametrize(("posted", "result"), [("1111.13", GO), ("", GO), ("5.00", DOUBTED)])
def test_a_second_amount_under_any_name_is_heard(books, posted, result):
    copy_column(books.ledger, "Booked", "Column 7")
    books.record("INV-7003")["Column 7"] = posted
    books.reconcile()
    assert deciding(books.session) == result


def test_the_preview_names_the_columns_and_counts_the_records(books):
    copy_column(books.ledger, "Name", "Payee")
    books.record("INV-7003")["Payee"] = "Other Ltd"
    assert "Supplier differs from Payee in 1 of 9 records" in books.preview().notes[-1]


def test_a_column_of_the_work_list_is_heard_too(books):
    copy_column(books.work, "Amount", "As sent")
    books.item("INV-7003")["Amount"] = books.record("INV-7003")["Booked"] = "5.00"
    books.reconcile()
    assert deciding(books.session) == DOUBTED


def test_an_export_without_the_column_does_not_answer_it(books):
    copy_column(books.ledger, "Booked", "Posted")
    books.record("INV-7003")["Posted"] = "5.00"
    books.reconcile()
    for row in books.ledger:
        del row["Posted"]
    books.reconcile()
    assert deciding(books.session) == DOUBTED


def test_nor_does_leaving_the_field_out(books):
    copy_column(books.ledger, "Booked", "Posted")
    books.record("INV-7003")["Posted"] = "5.00"
    books.reconcile(compare=["Supplier=Name"])
    assert deciding(books.session) == DOUBTED


def test_a_column_that_has_its_own_partner_is_another_field(books):
    copy_column(books.work, "Amount", "Net")
    copy_column(books.ledger, "Booked", "Netto")
    books.item("INV-7003")["Net"] = books.record("INV-7003")["Netto"] = "933.72"
    books.reconcile()
    assert deciding(books.session) == GO


def test_a_local_amount_may_differ_for_a_foreign_currency(books):
    for row in books.ledger:
        row |= {"Local": row["Booked"], "Currency": "EUR"}
    books.record("INV-7003").update(Local="1021.40", Currency="USD")
    books.reconcile()
    assert deciding(books.session) == GO


@pytest.mark.parametrize("option", [{"padded": ["Account"]}, {"read_as": ["Account=amount"]}])
def test_a_stated_form_that_changes_a_few_results_is_heard(books, option):
    for number, (item, record) in enumerate(zip(books.work, books.ledger, strict=True)):
        item["Account"] = record["GL"] = str(4001 + number)
    books.reconcile(compare=["Account=GL"], **option)
    assert deciding(books.session) == GO
    books.record("INV-7003")["GL"] = "04003"
    books.reconcile(compare=["Account=GL"], **option)
    assert deciding(books.session) == DOUBTED


@pytest.mark.parametrize(("booked", "result"), [("1111.13", GO), ("5.00", DOUBTED)])
def test_the_log_speaks_against_a_work_list_that_was_cut_from_the_export(books, booked, result):
    for row, item in zip(books.log, books.work, strict=True):
        row["Item amount"] = item["Amount"]
    books.record("INV-7003")["Booked"] = booked
    books.work = [{name: row[name] for name in ("Ref", "Booked")} for row in books.ledger]
    books.reconcile(key=["Ref"], compare=["Booked"])
    assert deciding(books.session) == result


@pytest.mark.parametrize(
    ("source", "column", "value"),
    [
        ("Booked", "Open amount", "0.00"),
        ("Booked", "Net", "800.00"),
        ("Booked", "Clearing amount", "0.00"),
        ("Day", "Delivery date", "2026-11-02"),
        ("Day", "Posting date", "2026-11-02"),
    ],
)
def test_a_figure_of_its_own_is_no_second_opinion(books, source, column, value):
    copy_column(books.ledger, source, column)
    books.record("INV-7003")[column] = value
    books.reconcile()
    assert deciding(books.session) == GO


def test_records_that_are_all_in_another_currency_are_noticed(books):
    for item, record in zip(books.work, books.ledger, strict=True):
        item["Currency"], record["Document currency"] = "EUR", "USD"
    books.reconcile()
    assert books.session.assessment.as_found.recommendation == "no-go"
