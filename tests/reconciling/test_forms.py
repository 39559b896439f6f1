"""A difference of form is never a wrong record, and a wrong record never passes for one."""

import json
from datetime import date, datetime
from decimal import Decimal

import pytest
import xlsxwriter
from support.reconciling import Books, as_text, lists

from workbench.actions.reconciling.options import proposal_as_options
from workbench.actions.reconciling.reconcile import describe_files
from workbench.base.errors import Refusal
from workbench.model.evidence.reconciliation import FileForm

FIRST, SECOND, CREDIT = "INV-7001", "INV-7002", "INV-7003"
PLANTED = {"different": [FIRST, SECOND]}


def german(amount):
    return f"{amount:,.2f}".translate(str.maketrans(",.", ".,"))


AMOUNTS = {
    "trailing minus": lambda n: german(abs(n)) + ("-" if n < 0 else ""),
    "brackets": lambda n: f"({-n:,.2f})" if n < 0 else f"{n:,.2f}",
    "dollars": lambda n: f"(${-n:,.2f})" if n < 0 else f"$ {n:,.2f}",
    "euros": lambda n: f"{german(n)} €",
    "sides": lambda n: f"{abs(n):,.2f} {'CR' if n < 0 else 'DR'}",
    "swiss": lambda n: f"CHF {n:,.2f}".replace(",", "'"),
    "french": lambda n: german(n).replace(".", "\u202f").replace("-", "−"),
    "three places": lambda n: f"{n:.3f}",
    "fixed width": lambda n: f"{abs(n):012.2f}{'-' if n < 0 else '+'}",
}
DATES = {
    "points": "{:%d.%m.%Y}".format,
    "day first": "{:%d/%m/%Y}".format,
    "month first": "{:%m/%d/%Y} 12:00:00 AM".format,
    "words": "{:%d-%b-%y}".format,
    "midnight": "{:%Y-%m-%d}T00:00:00Z".format,
    "compact": "{:%Y%m%d}".format,
    "serial": lambda day: str((day - date(1899, 12, 30)).days),
}


@pytest.fixture
def books(session):
    """With a credit note, a wrong sign, and a day and month out of turn."""
    books = Books(session, 14)
    books.item(CREDIT)["Amount"] = books.record(CREDIT)["Booked"] = "-1111.13"
    books.record(FIRST)["Booked"] = "-1037.11"
    books.record(SECOND)["Day"] = "2026-03-10"
    return books


def rewrite(rows, column, read, write):
    for row in rows:
        row[column] = write(read(row[column]))


@pytest.mark.parametrize("form", AMOUNTS)
def test_amounts_as_systems_export_them(books, form):
    rewrite(books.ledger, "Booked", Decimal, AMOUNTS[form])
    assert lists(books.preview().result) == PLANTED


@pytest.mark.parametrize("form", DATES)
def test_dates_as_systems_export_them(books, form):
    rewrite(books.ledger, "Day", date.fromisoformat, DATES[form])
    assert lists(books.preview().result) == PLANTED


def test_a_column_of_its_own_may_give_the_sign(books):
    for row in books.ledger:
        row["Side"] = "S" if row["Booked"].startswith("-") else "H"
        row["Booked"] = row["Booked"].lstrip("-")
    rules = describe_files(books.import_log().session, *books.files()).proposed
    assert proposal_as_options(rules).endswith("--negative Side=S")
    assert lists(books.preview(negative=["Side=S"]).result) == PLANTED


def test_a_cost_centre_is_no_money_and_a_supplier_is_no_total(session):
    books = Books(session)
    for item, row in zip(books.work, books.ledger, strict=True):
        item["Cost centre"], row["CC"] = 4711, 4711
    books.record(FIRST)["CC"] = 4712
    books.post(SECOND, Name="Total Energies", Day="")
    books.ledger = [{"Name": row["Name"]} | row for row in books.ledger]
    result = books.preview(compare=["Cost centre=CC", "Amount=Booked"]).result
    stakes = [(each.kind, each.stake) for each in result.differences]
    assert stakes == [("duplicated", "1,074.12"), ("different", "1,037.11")]


def test_an_export_with_no_rows_has_every_record_missing(books):
    ledger, work = books.files()
    ledger.write_text("Doc,Ref,Name,Booked,Day,User\n")
    assert books.preview(files=[ledger, work]).result.doubts[0].affected == 14


def test_the_column_says_that_a_point_stands_between_thousands(session):
    books = Books(session)
    rewrite(books.ledger, "Booked", Decimal, german)
    books.item(FIRST)["Amount"], books.item(SECOND)["Amount"] = "100.00", "100000.00"
    books.record(FIRST)["Booked"] = books.record(SECOND)["Booked"] = "100.000"
    assert lists(books.preview().result) == {"different": [FIRST]}


def test_what_no_cell_settles_stays_unchecked_until_it_is_stated(session):
    books = Books(session)
    rewrite(books.ledger, "Day", date.fromisoformat, DATES["day first"])
    assert len(lists(books.reconcile())["unclear"]) == 8  # The other is the tenth of October.
    assert books.outcomes(FIRST) == [("unverified", None)]
    assert lists(books.preview(FileForm(date_order="dmy")).result) == {}
    assert len(lists(books.preview(FileForm(date_order="mdy")).result)["different"]) == 8


def test_a_currency_that_only_one_file_names_holds_for_the_total(books):
    rewrite(books.work, "Amount", str, "{} €".format)
    books.post(FIRST, Ref="MAN-1", Booked="1.00")
    assert books.preview().result.total_stake == "EUR 3,149.34"


def test_another_currency_differs_and_the_other_sign_can_be_stated(session):
    books = Books(session)
    rewrite(books.work, "Amount", str, "EUR {}".format)
    rewrite(books.ledger, "Booked", str, "-{} €".format)
    books.record(FIRST)["Booked"] = "-1037.11 GBP"
    result = books.preview(opposite_sign=["Amount"]).result
    assert (lists(result), result.total_stake) == ({"different": [FIRST]}, "EUR 1,037.11")


@pytest.mark.parametrize(
    ("delimiter", "encoding"), [(";", "cp1252"), ("\t", "utf-16"), ("|", "utf-8-sig")]
)
def test_titles_and_totals_around_the_table(books, delimiter, encoding):
    ledger, work = books.files()
    total = delimiter.join(["Total", "", "", "17000.00", "", ""])
    text = f"Open items\nCompany{delimiter}1000\n\n{as_text(books.ledger, delimiter)}---\n{total}\n"
    ledger.write_text(text, encoding, newline="")
    assert lists(books.preview(files=[ledger, work]).result) == PLANTED


def test_a_workbook_with_typed_cells_and_both_tables(books):
    path = books.root / "both.xlsx"
    typed = {"Amount": float, "Booked": float} | dict.fromkeys(
        ["Date", "Day"], datetime.fromisoformat
    )
    with xlsxwriter.Workbook(path, {"default_date_format": "dd/mm/yyyy"}) as book:
        for name, rows in (("Work", books.work), ("Ledger", books.ledger)):
            sheet = book.add_worksheet(name)
            sheet.write(0, 0, "October")
            sheet.write_row(2, 0, list(rows[0]))
            for number, row in enumerate(rows, start=3):
                sheet.write_row(number, 0, [typed.get(k, lambda v: v)(v) for k, v in row.items()])
    assert lists(books.preview(files=[path, path]).result) == PLANTED


def test_a_json_export_is_read_unless_it_is_one_page_of_several(books):
    path, work = books.root / "ledger.json", books.files()[1]
    rewrite(books.ledger, "Booked", float, float)
    path.write_text(json.dumps({"value": books.ledger}))
    assert lists(books.preview(files=[path, work]).result) == PLANTED
    for more in ({"@odata.nextLink": "page-2"}, {"@odata.count": 250}):
        path.write_text(json.dumps({"value": books.ledger} | more))
        with pytest.raises(Refusal, match="one page of a longer export"):
            books.preview(files=[path, work])


def test_stray_quotation_marks_cannot_swallow_a_duplicate(books):
    books.post(FIRST)
    books.ledger[-3]["User"], books.ledger[-1]["User"] = "<ROBOT", "ROBOT>"
    ledger, work = books.files()
    ledger.write_bytes(ledger.read_bytes().replace(b"<", b'"').replace(b">", b'"'))
    with pytest.raises(Refusal, match="row 14: a quotation mark opens"):
        books.preview(files=[ledger, work])


def test_amounts_that_could_be_a_spreadsheets_days_are_compared_to_the_cent(session):
    books = Books(session)
    for item in books.work:
        item["Amount"] = books.record(item["Invoice"])["Booked"] = "4" + item["Amount"]
    books.record("INV-7001")["Booked"] = "41037.12"
    assert lists(books.preview().result) == {"different": ["INV-7001"]}


def test_days_with_a_time_are_dates_where_both_columns_are_named_so(session):
    books = Books(session)
    for number, item in enumerate(books.work):
        item["Date"] = str(46_000 + number)
        books.record(item["Invoice"])["Posting date"] = f"{46_000 + number}.354167"
    assert lists(books.preview(compare=["Date=Posting date"]).result) == {}
