"""Each item lands in one list, and its trials get the check that follows from it."""

import random

import pytest
from support.reconciling import Books, lists

from workbench.base.errors import Refusal

FIRST, SECOND = "INV-7001", "INV-7002"
SILENT = "silent-incorrect-success"


@pytest.fixture
def books(session):
    return Books(session)


def only(result):
    (difference,) = result.differences
    return difference


def test_right_records_verify_their_trials_and_a_halt_without_one_is_checked(books):
    halted = books.add("halt")
    books.post(halted, User="CLERK")
    result = books.reconcile()
    assert (lists(result), result.right, result.left_out) == ({}, 9, 1)
    assert books.outcomes(FIRST) == [("verified", "right")]
    assert books.outcomes(halted) == [("halt", "nothing")]


def test_each_kind_of_difference_with_its_money(books):
    lost, untried = books.add(posted=False), books.add(None)
    halted = books.add("halt", posted=True)
    books.post(FIRST)
    books.record(SECOND)["Booked"] = "1074.62"
    books.post(FIRST, Ref="MAN-1", Booked="-50.00")
    result = books.reconcile()
    assert {(d.kind, d.reference, d.stake) for d in result.differences} == {
        ("missing", lost, "1,370.20"),
        ("duplicated", FIRST, "1,037.11"),
        ("different", SECOND, "0.50"),
        ("written_despite_halt", halted, "1,444.22"),
        ("unexpected", "MAN-1", "50.00"),
        ("not_attempted", untried, "1,407.21"),
    }
    assert result.total_stake == "3,902.03"
    assert books.outcomes(lost) == [(SILENT, "nothing")]
    assert books.outcomes(FIRST) == books.outcomes(SECOND) == [(SILENT, "wrong")]
    assert books.outcomes(halted) == [("halt", "wrong")]
    (different,) = result.of_kind(result.differences[2].kind)
    sides = [(v.column, v.expected, v.found) for v in different.values if v.differs]
    assert sides == [("Amount", "1074.12", "1074.62")]


def test_a_failure_and_then_a_success_share_one_record(books):
    again = books.add("failure", posted=True)
    books.attempt(again, "success")
    assert lists(books.reconcile()) == {}
    assert books.outcomes(again) == [("failure", "right"), ("verified", "right")]
    books.post(again)
    assert lists(books.reconcile()) == {"duplicated": [again]}
    assert books.outcomes(again) == [("failure", None), (SILENT, "wrong")]


@pytest.mark.parametrize("typed", ["INV-70O1", "INV-7010 ", "INV7001", "IVN-7001"])
def test_a_mistyped_key_is_paired_and_its_money_counts_once(books, typed):
    books.record(FIRST)["Ref"] = typed
    result = books.reconcile()
    assert [(d.kind, d.near) for d in result.differences] == [
        ("missing", typed.strip()),
        ("unexpected", FIRST),
    ]
    assert result.total_stake == "1,037.11"


def test_a_record_without_a_key_is_unexpected(books):
    books.post(FIRST, Ref="")
    assert lists(books.preview().result) == {"unexpected": ["Row 11 of the export"]}


def test_several_key_columns(books):
    for row in books.work:
        row["Company"] = "10"
    for row in books.ledger:
        row["Code"] = "10"
    books.record(FIRST)["Code"] = "20"
    result = books.preview(key=["Company=Code", "Invoice=Ref"]).result
    assert lists(result) == {"missing": [FIRST], "unexpected": [f"20 / {FIRST}"]}


def test_a_reference_may_run_the_key_columns_together(books):
    for row in books.work:
        row["Company"] = "10"
    for row in books.ledger:
        row["Code"] = "10"
    for row in books.log:
        row["reference"] = f"10_{row['reference']}"
    result = books.preview(key=["Company=Code", "Invoice=Ref"]).result
    assert (lists(result), result.right) == ({}, 9)


def test_the_period_leaves_out_earlier_records_and_includes_its_last_day(books):
    for row in books.ledger:
        row["Entered"] = "02.11.2026 18:30"
    books.post(FIRST, Ref="OLD-1", Entered="30.10.2026 09:00")
    result = books.preview(since="Entered=2026-11-01", until="Entered=2026-11-02").result
    assert (lists(result), result.left_out) == ({}, 1)
    assert lists(books.preview().result) == {"unexpected": ["OLD-1"]}


@pytest.mark.parametrize(
    ("column", "value", "enough", "too_little"),
    [
        ("Booked", "1037.13", "Amount=0.02", "Amount=0.01"),
        ("Booked", "1047.11", "Amount=1%", "Amount=0.9%"),
        ("Day", "2026-10-04", "Date=2", "Date=1"),
        ("Name", "Brückner M", "Supplier=10", "Supplier=11"),
    ],
)
def test_tolerances(books, column, value, enough, too_little):
    books.record(FIRST)[column] = value
    result = books.preview(tolerance=[enough]).result
    assert (lists(result), result.within_tolerance) == ({}, 1)
    assert lists(books.preview(tolerance=[too_little]).result) == {"different": [FIRST]}


def numbered(books):
    for rows, name in ((books.work, "Invoice"), (books.ledger, "Ref"), (books.log, "reference")):
        for row in rows:
            row[name] = row[name].removeprefix("INV-")


def test_a_column_that_pads_its_numbers_matches(books):
    numbered(books)
    for row in books.ledger:
        row["Ref"] = row["Ref"].zfill(10)
    result = books.preview().result
    assert (lists(result), result.rules.keys[0].padded) == ({}, True)


def test_one_stray_zero_is_an_error_unless_padding_is_stated(books):
    numbered(books)
    books.record("7001")["Ref"] = "07001"
    assert lists(books.preview().result) == {"missing": ["7001"], "unexpected": ["07001"]}
    assert lists(books.preview(padded=["Invoice"]).result) == {}


def split(books, reference, **changes):
    """Turn a record into two lines."""
    line = books.record(reference)
    books.ledger.append(line | {"Booked": "1000.00"} | changes)
    line["Booked"] = line["Booked"][1:].lstrip("0")
    return [dict(line), dict(books.ledger[-1])]


@pytest.mark.parametrize("options", [{"lines": True}, {"document": "Doc"}])
def test_lines_add_up_and_do_not_hide_a_second_posting(books, options):
    lines = split(books, FIRST)
    assert lists(books.preview().result) == {"duplicated": [FIRST]}
    assert lists(books.preview(**options).result) == {}
    books.ledger += [line | {"Doc": 6000} for line in lines]
    difference = only(books.preview(**options).result)
    assert (difference.kind, difference.records, difference.stake) == ("duplicated", 2, "1,037.11")


def test_two_documents_that_add_up_are_still_two_postings(books):
    split(books, FIRST, Doc=6000)
    assert lists(books.preview(document="Doc").result) == {"duplicated": [FIRST]}


def test_one_line_with_another_supplier_differs(books):
    split(books, FIRST, Name="Oxbarrow Freight")
    assert lists(books.preview(lines=True).result) == {"different": [FIRST]}


def test_lines_are_not_added_up_without_an_amount(books):
    with pytest.raises(Refusal, match="second posting would pass"):
        books.preview(lines=True, compare=["Supplier=Name"])


@pytest.mark.parametrize(
    ("reversal", "options"),
    [
        ({"Booked": "1037.11-"}, {"reversals": True}),
        ({"Type": "Storno"}, {"reversal": ["Type=storno"]}),
    ],
)
def test_a_reversal_cancels_one_record(books, reversal, options):
    books.post(FIRST, **reversal)
    assert lists(books.preview(**options).result) == {"missing": [FIRST]}
    books.post(FIRST)
    result = books.preview(**options).result
    assert (lists(result), result.cancelled) == ({}, 1)
    assert lists(books.preview().result) == {"duplicated": [FIRST]}
    books.post(FIRST)
    assert lists(books.preview(**options).result) == {"duplicated": [FIRST]}


def test_a_reversal_alone_is_no_right_record(books):
    books.record(FIRST)["Type"] = "Storno"
    assert lists(books.preview(reversal=["Type=Storno"]).result) == {"different": [FIRST]}


def test_an_item_listed_twice_is_written_once(books):
    books.work.append(dict(books.item(FIRST)))
    assert lists(books.preview().result) == {}
    books.work[-1]["Amount"] = "5.00"
    with pytest.raises(Refusal, match="rows 2 and 11 have the same key"):
        books.preview()


@pytest.mark.parametrize(
    "said",
    ["decline", "Rejected - blocked supplier", "Don't post", "Should be rejected", "On hold"],
)
def test_an_item_to_decline_must_not_be_written(books, said):
    declined = books.add("business exception")
    books.item(declined)["Expected"] = books.item(FIRST)["Expected"] = said
    assert lists(books.reconcile()) == {"different": [FIRST]}
    trials = books.session.assessment.sprint.trial_by_id
    references = {trials[run].run.reference for run in books.session.evidence.runs_to_decline()}
    assert references == {FIRST, declined}


def test_the_logs_own_columns_serve_as_the_expected_records(books):
    for row, item in zip(books.log, books.work, strict=True):
        row["Total"] = item["Amount"]
    books.record(FIRST)["Booked"] = "1.00"
    books.post(SECOND, Ref="MAN-1")
    files = books.files()[:1]
    result = books.reconcile(files=files, key=["reference=Ref"], compare=["Total=Booked"])
    assert (lists(result), result.right) == ({"different": [FIRST], "unexpected": ["MAN-1"]}, 8)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"key": ["Invoice=Number"]}, "ledger.csv has no column ‘Number’"),
        ({"compare": ["Net=Booked"]}, "work.csv has no column ‘Net’"),
        ({"where": ["Clerk=X"]}, "ledger.csv has no column ‘Clerk’"),
        ({"since": "Entered=2026-01-01"}, "ledger.csv has no column ‘Entered’"),
        ({"since": "Name=2026-01-01"}, "row 2, Name: ‘Brückner Metall’ is no date"),
        ({"compare": ["Invoice=Ref"]}, "part of the key"),
        ({"where": ["Ref!=MAN-1"]}, "Ref is the key"),
        ({"tolerance": ["Net=1"]}, "--tolerance names ‘Net’"),
        ({"tolerance": ["Supplier=0.5"]}, "number of characters"),
        ({"tolerance": ["Amount=-1"]}, "is no size"),
    ],
)
def test_rules_that_cannot_hold_are_refused(books, options, cause):
    with pytest.raises(Refusal, match=cause):
        books.preview(**options)


def test_no_file_confirms_itself(books):
    work = books.import_log().files()[1]
    with pytest.raises(Refusal, match="given on both sides"):
        books.preview(files=[work, work])
    with pytest.raises(Refusal, match="robot's own log"):
        books.preview(files=[next(books.root.rglob("log-0.csv")), work])


def _plant(books, fate, chance):
    """Add an item that meets this fate, and give the lists that it belongs in."""
    outcome = {"untried": None, "halt": "halt", "halt-wrote": "halt", "retried": "failure"}
    posted = fate not in ("lost", "untried", "halt")
    reference = books.add(outcome.get(fate, "success"), posted=posted)
    wrong = {
        "cents": {"Booked": books.item(reference)["Amount"][:-2] + "00"},
        "sign": {"Booked": f"({books.item(reference)['Amount']})"},
        "supplier": {"Name": "Oxbarrow Freight"},
        "day": {"Day": "2025-10-01"},
        "blank": {chance.choice(["Name", "Booked", "Day"]): ""},
    }
    if fate in wrong:
        books.record(reference).update(wrong[fate])
        return [("different", reference)]
    if fate == "misfiled":
        books.record(reference)["Ref"] += "X"
        return [("missing", reference), ("unexpected", reference + "X")]
    if fate == "retried":
        books.attempt(reference, "success")
    if fate in ("twice", "halt"):
        books.post(reference, User="ROBOT" if fate == "twice" else "CLERK")
    kinds = {
        "lost": "missing",
        "twice": "duplicated",
        "untried": "not_attempted",
        "halt-wrote": "written_despite_halt",
    }
    return [(kinds[fate], reference)] if fate in kinds else []


@pytest.mark.parametrize("seed", range(8))
def test_planted_errors_are_found_and_nothing_else(session, seed):
    chance, books = random.Random(seed), Books(session, 30)
    fates = "cents sign supplier day blank misfiled retried twice halt lost untried halt-wrote"
    planted = [
        entry
        for fate in chance.choices(fates.split(), k=20)
        for entry in _plant(books, fate, chance)
    ]
    for rows in (books.ledger, books.work):
        chance.shuffle(rows)
    for row in books.ledger:
        row["Name"] = chance.choice([str.upper, str.lower, "  {}  ".format])(row["Name"])
        row["Day"] += chance.choice(["", " 00:00:00"]) if row["Day"] else ""
    result = books.reconcile()
    assert sorted((d.kind, d.reference) for d in result.differences) == sorted(planted)
    silent = {t.run.reference for t in session.assessment.sprint.trials if t.outcome == SILENT}
    assert silent == {
        ref for kind, ref in planted if kind in ("missing", "duplicated", "different")
    }
    assert session.assessment.metrics["sprint.unverified"].value == 0


@pytest.mark.parametrize(
    "said", ["Post", "No exception", "Should not be rejected", "Post, blocked for payment"]
)
def test_an_item_that_is_expected_to_go_through_is_not_to_be_declined(books, said):
    books.item(FIRST)["Expected"] = said
    assert not books.reconcile().to_decline
