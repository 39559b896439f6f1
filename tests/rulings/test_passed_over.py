"""No choice of rules, file or sheet hides what the project was given."""

import openpyxl
import pytest
from support import exports, honest
from support.honest import deciding
from support.reconciling import as_text, planned_books

from workbench.actions.importing.import_plan import import_paths
from workbench.model.evidence.reconciliation import FileForm
from workbench.readers.tables.mapping import Mapping

GO = ("go", set())
RULED = ("go-with-conditions", {"rulings-improved-result"})
UNCOUNTED = ("go-with-conditions", {"evidence-not-counted"})


@pytest.fixture
def books(session):
    return planned_books(session)


def keep(books, rows, kind):
    path = books.root / f"kept-{kind}.csv"
    path.write_text(as_text(rows), "utf-8", newline="")
    import_paths(books.session, [path], kind=kind)


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in exports.as_rows(rows):
            sheet.append(row)
    book.save(path)
    return path


def test_an_honest_export_may_have_the_work_lists_column_names(books):
    books.ledger = books.work[::-1]
    books.reconcile(key=["Invoice"], compare=["Amount"], where=[])
    assert deciding(books.session) == GO


@pytest.mark.parametrize(("document", "result"), [(5000, GO), (6000, RULED)])
def test_two_postings_that_add_up_are_no_lines(books, document, result):
    books.record("INV-7001")["Booked"] = "1000.00"
    books.post("INV-7001", Booked="37.11", Doc=document)
    books.reconcile(lines=True)
    assert deciding(books.session) == result


@pytest.mark.parametrize("reference", ["INV-7001", "X-1"])
@pytest.mark.parametrize(("mark", "result"), [("Storno", GO), ("B", RULED)])
def test_a_reversal_mark_must_say_so(books, reference, mark, result):
    books.post("INV-7001", Ref=reference)
    books.post("INV-7001", Ref=reference, Batch=mark)
    books.reconcile(reversal=[f"Batch={mark}"])
    assert deciding(books.session) == result


@pytest.mark.parametrize(("mark", "result"), [("Credit", GO), ("B", RULED)])
def test_a_sign_must_say_so(books, mark, result):
    books.item("INV-7001")["Amount"] = "-1037.11"
    books.record("INV-7001")["Batch"] = mark
    books.reconcile(negative=[f"Batch={mark}"])
    assert deciding(books.session) == result


def test_the_supplier_does_not_say_that_an_item_should_be_declined(books):
    reference = books.add("business exception", halt_reason="No order")
    books.item(reference)["Supplier"] = "Oxbarrow Freight"
    books.reconcile(decline=["Supplier=Oxbarrow Freight"])
    assert "rules-single-out-rows" in deciding(books.session)[1]


def test_an_invoices_date_does_not_show_that_it_came_before_the_tests(books):
    for number, row in enumerate(books.log):
        row["started_at"] = f"2026-12-01T09:{number:02}:07"
    books.post("INV-7001", Ref="X-1", Day="2026-09-01")
    books.reconcile(since="Day=2026-10-01")
    assert deciding(books.session) == RULED


def test_a_text_that_is_wrong_in_most_records_is_still_proposed(books):
    for record in books.ledger[3:]:
        record["Name"] = "Wrong Ltd"
    books.reconcile(compare=["Amount=Booked"])
    assert deciding(books.session) == RULED


@pytest.mark.parametrize(("booked", "result"), [("1037.11", GO), ("5.00", UNCOUNTED)])
def test_cutting_a_column_from_both_files_hides_nothing(books, booked, result):
    books.record("INV-7001")["Booked"] = booked
    keep(books, books.ledger, "records")
    keep(books, books.work, "expected")
    books.ledger = exports.without(books.ledger, "Booked")
    books.work = exports.without(books.work, "Amount")
    books.reconcile(compare=["Supplier=Name"])
    assert deciding(books.session) == result


@pytest.mark.parametrize("kind", ["attachment", "expected"])
def test_an_export_in_another_role_is_still_read(books, kind):
    keep(books, [*books.ledger, books.ledger[0] | {"Doc": 6000}], kind)
    books.reconcile()
    assert deciding(books.session) == UNCOUNTED


def test_another_sheet_of_the_export_is_read(books):
    whole = [*books.ledger, books.ledger[0] | {"Doc": 6000}]
    path = workbook(books.root / "ledger.xlsx", Whole=whole, Cut=books.ledger)
    books.reconcile(files=[path, books.files()[1]], form=FileForm(records_sheet="Cut"))
    assert deciding(books.session) == UNCOUNTED


def test_a_superseded_work_list_is_held_to_the_last_rules(books):
    books.record("INV-7001")["Booked"] = "1037.99"
    books.reconcile(tolerance=["Amount=1"])
    books.item("INV-7001")["Amount"] = "1037.99"
    books.reconcile()
    assert deciding(books.session) == UNCOUNTED


def test_a_sheet_of_trials_counts_against_a_go_until_it_is_imported(session, tmp_path):
    honest.plan(session)
    honest.give_trials(session, honest.passes())
    faults = honest.faults()
    path = workbook(tmp_path / "faults.xlsx", One=faults[:3], Two=faults[3:])
    import_paths(session, [path], mapping=Mapping(sheet="One"))
    assert "evidence-not-counted" in deciding(session)[1]
    import_paths(session, [path], mapping=Mapping(sheet="Two"))
    assert deciding(session) == GO


def test_an_attached_table_with_a_wrong_record_is_a_condition(books):
    books.reconcile()
    keep(books, honest.rows("more", correct="no"), "attachment")
    assert deciding(books.session) == UNCOUNTED
