"""Letters that only the encodings of the two files tell apart are no wrong record."""

import pytest
from support.reconciling import Books, as_text, lists

from workbench.model.evidence.reconciliation import FileForm


@pytest.fixture
def books(session):
    return Books(session)


def saved(books, ledger_encoding, work_encoding="utf-8"):
    ledger, work = books.files()
    ledger.write_text(as_text(books.ledger), ledger_encoding, newline="")
    work.write_text(as_text(books.work), work_encoding, newline="")
    return [ledger, work]


def name_suppliers(books, *names):
    for number, (item, record) in enumerate(zip(books.work, books.ledger, strict=True)):
        item["Supplier"] = names[number % len(names)]
        record["Name"] = item["Supplier"].upper()


@pytest.mark.parametrize(
    ("page", "names"), [("cp1250", ("Dvořák", "Čermák")), ("cp1251", ("Иванов", "Петров"))]
)
@pytest.mark.parametrize("is_ledger", [True, False])
def test_a_file_in_another_code_page_shows_only_its_wrong_record(books, page, names, is_ledger):
    name_suppliers(books, *names)
    books.record("INV-7001")["Name"] = names[1]
    files = saved(books, page) if is_ledger else saved(books, "utf-8", page)
    result = books.preview(files=files).result
    assert lists(result) == {"different": ["INV-7001"]}
    wrong = [(v.expected, v.found) for v in result.differences[0].values if v.differs]
    assert wrong == [names]


def test_a_key_in_another_code_page(books):
    name_suppliers(books, "Dvořák", "Čermák")
    options = {"key": ["Invoice=Ref", "Supplier=Name"], "compare": ["Amount=Booked"]}
    result = books.preview(files=saved(books, "cp1250"), **options).result
    assert (lists(result), result.right) == ({}, 9)


@pytest.mark.parametrize(("encoding", "given"), [("utf-8", ""), ("cp1252", "cp1252")])
def test_garbled_letters_are_a_wrong_record_where_the_encoding_is_known(books, encoding, given):
    name_suppliers(books, "Dvořák", *["Miller"] * 8)
    books.record("INV-7001")["Name"] = "Dvoøák"
    result = books.preview(FileForm(encoding=given), saved(books, encoding)).result
    assert lists(result) == {"different": ["INV-7001"]}


@pytest.mark.parametrize("encoding", ["cp1250", "cp852", "utf-16-le"])
def test_a_given_encoding_leaves_the_file_in_utf8_alone(books, encoding):
    name_suppliers(books, "Dvořák", "Šťastný")
    result = books.preview(FileForm(encoding=encoding), saved(books, encoding)).result
    assert (lists(result), result.right) == ({}, 9)
