"""The key, the fields and the filter are proposed from names and values."""

import pytest
from support.reconciling import Books, lists

from workbench.actions.reconciling import reconcile as action
from workbench.actions.reconciling.options import proposal_as_options

USUAL = (
    "--key Invoice=Ref --compare Supplier=Name --compare Amount=Booked --compare Date=Day "
    "--where User=ROBOT"
)


@pytest.fixture
def books(session):
    books = Books(session, 20)
    books.post(books.add("halt"), User="CLERK")
    return books


def proposed(books, files=2):
    books.import_log()
    return action.describe_files(books.session, *books.files()[:files]).proposed


def test_values_pair_columns_whose_names_share_nothing(books):
    books.record("INV-7001")["Booked"] = "1.00"
    rules = proposed(books)
    assert proposal_as_options(rules) == USUAL
    result = action.preview(books.session, rules, *books.files()).result
    assert lists(result) == {"different": ["INV-7001"]}


def test_names_pair_an_amount_that_is_wrong_throughout(books):
    for row in books.ledger:
        row["Betrag"] = row.pop("Booked") + "5"
    assert "--compare Amount=Betrag" in proposal_as_options(proposed(books))


def test_an_amount_that_is_wrong_throughout_is_compared_whatever_its_column_is_called(books):
    for row in books.ledger:
        row["Booked"] = "5" + row["Booked"]
    assert proposal_as_options(proposed(books)) == USUAL


def test_the_other_sign_is_proposed(books):
    for row in books.ledger:
        row["Booked"] += "-"
    assert "Amount=Booked --opposite-sign Amount" in proposal_as_options(proposed(books))


def test_lines_are_added_up_by_their_document(books):
    for row in list(books.ledger):
        books.ledger.append(row | {"Booked": "1000.00"})
        row["Booked"] = row["Booked"][1:].lstrip("0")
    assert proposal_as_options(proposed(books)) == f"{USUAL} --document Doc"


def test_a_second_key_column_tells_rows_apart(books):
    for rows, name, second in ((books.work, "Invoice", "Company"), (books.ledger, "Ref", "Code")):
        for number, row in enumerate(rows):
            row[name], row[second] = f"N-{number // 2}", f"C{number % 2}"
            row.pop("Supplier", None)
    for number, row in enumerate(books.log):
        row["reference"] = f"N-{number // 2}"
    keys = [(key.expected, key.record) for key in proposed(books).keys]
    assert keys == [("Invoice", "Ref"), ("Company", "Code")]


def test_the_logs_own_columns(books):
    for row, item in zip(books.log, books.work, strict=True):
        row["Total"] = item["Amount"]
    options = "--key reference=Ref --compare Total=Booked --where User=ROBOT"
    assert proposal_as_options(proposed(books, files=1)) == options


def test_files_with_nothing_in_common_give_no_key(books):
    books.ledger = [{"Town": "Ulm", "River": "Danube"}]
    assert proposed(books).keys == ()


def test_the_time_of_a_run_is_not_proposed_as_an_expected_value(books):
    for row in books.log:
        item = books.item(row["reference"])
        row |= {"Amount": item["Amount"], "ended_at": f"{item['Date']}T09:00:00"}
    assert [pair.expected for pair in proposed(books, files=1).fields] == ["Amount"]


def test_an_export_with_no_rows_says_so(books):
    ledger, work = books.import_log().files()
    ledger.write_text("Doc,Ref,Name,Booked,Day,User\n")
    described = action.describe_files(books.session, ledger, work)
    assert described.notes == ["ledger.csv has no rows under its header."]
