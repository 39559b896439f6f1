"""What the project was given counts, in whatever role or order it came."""

import pytest
from support import honest
from support.exports import APPLICATION, BUSINESS, item, send, write_export
from support.honest import deciding
from support.reconciling import as_text, planned_books
from support.rounds import next_round
from support.scrubbing import draft
from support.status import codes, figures, message
from support.tables import give

from workbench.actions.importing.as_proposed import import_as_proposed
from workbench.actions.importing.import_plan import LooseRuns, attach_paths, import_paths
from workbench.base.errors import Refusal
from workbench.base.progress import Progress
from workbench.model.evidence.reconciliation import FileForm
from workbench.model.keys import Remove
from workbench.readers.tables.mapping import Mapping
from workbench.report.disclosures import labelled_line

GO = ("go", set())
RULED = ("go-with-conditions", {"rulings-improved-result"})
UNCOUNTED = ("go-with-conditions", {"evidence-not-counted"})


@pytest.fixture
def books(session):
    return planned_books(session)


def keep(books, rows, kind="attachment"):
    give(books.session, as_text(rows), "sent.csv", kind=kind)


def check_by_hand(books):
    books.log = [row | {"record_correct": "yes"} for row in books.log]
    return books


@pytest.mark.parametrize(("copies", "result"), [(0, GO), (1, UNCOUNTED)])
def test_a_ledger_attached_later_is_a_condition_until_it_is_read(books, copies, result):
    books.reconcile()
    attach_paths(books.session, books.files())
    assert deciding(books.session) == GO
    keep(books, [*books.ledger[::-1], *[books.ledger[0] | {"Doc": 6000}] * copies])
    assert deciding(books.session) == UNCOUNTED
    assert draft(books.session).assessment.computed == UNCOUNTED[0]
    books.reconcile()
    assert deciding(books.session) == result


def test_a_ledger_attached_before_the_log_is_noticed(books):
    keep(books, books.ledger)
    assert deciding(check_by_hand(books).import_log().session) == UNCOUNTED


def test_attached_notes_on_the_items_cost_nothing(books):
    books.reconcile()
    keep(books, [{"Invoice": row["Invoice"], "Note": "Seen"} for row in books.work])
    assert deciding(books.session) == GO


def test_a_ledger_beside_the_workbenchs_own_tables_is_noticed(books, tmp_path):
    folder = tmp_path / "sent"
    folder.mkdir()
    (folder / "trials.csv").write_text(honest.as_csv(check_by_hand(books).log))
    (folder / "ledger.csv").write_text(as_text(books.ledger), "utf-8", newline="")
    import_as_proposed(books.session, [folder], Progress(), LooseRuns(), Mapping(), "")
    assert deciding(books.session) == UNCOUNTED
    books.import_log = lambda: books
    books.reconcile()
    assert deciding(books.session) == GO


def test_a_work_list_is_held_against_trials_that_were_checked_by_hand(books):
    last = books.add(None)
    keep(books, books.work, "expected")
    assert deciding(check_by_hand(books).import_log().session) == UNCOUNTED
    books.attempt(last, "success", record_correct="yes")
    assert deciding(books.import_log().session) == GO


@pytest.mark.parametrize(("copies", "result"), [(0, GO), (1, UNCOUNTED)])
def test_an_export_reconciled_before_the_whole_log_is_read_again(books, copies, result):
    last = books.add(None, posted=True)
    ledger = books.ledger
    books.ledger = [*ledger[::-1], *[ledger[-1] | {"Doc": 6000}] * copies]
    books.reconcile()
    books.attempt(last, "success")
    books.ledger = ledger
    books.reconcile()
    assert deciding(books.session) == result


def test_dropping_a_field_with_unclear_values_is_a_ruling(books):
    for wanted, found in zip(books.work, books.ledger, strict=True):
        wanted["Date"], found["Day"] = "2026-10-04", "04/10/2026"
    assert books.reconcile().unchecked
    books.reconcile(compare=["Supplier=Name", "Amount=Booked"])
    assert deciding(books.session) == RULED
    books.reconcile(form=FileForm(date_order="dmy"))
    assert deciding(books.session) == GO


def test_so_is_leaving_it_out_at_once(books):
    for wanted, found in zip(books.work, books.ledger, strict=True):
        wanted["Date"], found["Date"] = "2026-10-04", "04/10/2026"
        del found["Day"]
    books.reconcile(compare=["Supplier=Name", "Amount=Booked"])
    assert deciding(books.session) == RULED


def test_a_queue_taken_for_the_bundle_shows_its_failures(session):
    give(session, as_text([item(1), item(2, "Failed", APPLICATION)]), "queue.csv", kind="bundle")
    assert "evidence-not-counted" in codes(session, "condition")


@pytest.mark.parametrize(("identity", "result"), [("yes", GO), ("no", UNCOUNTED)])
def test_attached_steps_show_a_missing_guard(books, identity, result):
    books.reconcile()
    give(books.session, honest.STEPS.format(identity=identity) + "\n", "s.csv", kind="attachment")
    assert deciding(books.session) == result


@pytest.mark.parametrize(("exception", "runs"), [("", 1), (APPLICATION, 2), (BUSINESS, 2)])
def test_a_deleted_item_with_an_exception_was_tried(session, exception, runs):
    send(honest.plan(session), [item(1), item(2, "Deleted", exception)])
    assert len(session.evidence.runs) == runs
    assert ("unfinished-run" in codes(session, "gap")) is bool(exception)


@pytest.mark.parametrize("is_run", [False, True])
def test_a_failing_case_is_remembered_until_it_is_run(session, tmp_path, is_run):
    honest.give_trials(honest.plan(session), honest.rows("hard", "failure", ""))
    with next_round(session, tmp_path / "second") as second:
        honest.give_package(second, 2)
        if is_run:
            honest.give_trials(second, honest.rows("hard"))
        with next_round(second, tmp_path / "third") as third:
            third.edit("Drop", {("cases", "hard"): Remove})
            assert ("failing-case-dropped" in codes(third)) is not is_run


@pytest.mark.parametrize(("booked", "result"), [("1037.11", GO), ("9.99", RULED)])
def test_a_column_that_echoes_the_request_hides_nothing(books, booked, result):
    books.ledger = [row | {"Requested amount": row["Booked"]} for row in books.ledger]
    books.record("INV-7001")["Booked"] = booked
    books.reconcile(compare=["Amount=Requested amount"])
    assert deciding(books.session) == result


def test_an_echo_does_not_hide_that_every_amount_is_wrong(books):
    for row in books.ledger:
        row["Requested amount"], row["Posted amount"] = row.pop("Booked"), "9.99"
    books.reconcile(compare=["Amount=Requested amount"])
    assert deciding(books.session) == RULED


@pytest.mark.parametrize("others", ["", "n/a"])
def test_trials_with_no_reference_beside_one_are_no_further_inputs(session, others):
    first, *rest = honest.rows("q")
    trials = [first | {"reference": "INV-1"}, *(row | {"reference": others} for row in rest)]
    honest.give_trials(session, trials)
    assert figures(session, "distinct_inputs") == (1,)


@pytest.mark.parametrize(("correct", "result"), [("yes", GO), ("no", UNCOUNTED)])
def test_failures_under_a_bundle_chosen_for_a_time_are_a_condition(session, correct, result):
    honest.give_trials(honest.plan(session), [*honest.passes(), *honest.faults()])
    session.edit("Choose", {("workflow", "bundle"): honest.give_package(session, 2)})
    honest.give_trials(session, honest.rows("invoice-1", correct=correct, first=4), "more.csv")
    session.edit("Go back", {("workflow", "bundle"): session.evidence.bundles[0].contract})
    assert deciding(session) == result
    honest.give_trials(session, honest.rows("invoice-2", times=1, first=4), "one-more.csv")
    assert ("evidence-not-counted" in codes(session, "condition")) is (result == UNCOUNTED)


@pytest.mark.parametrize("is_run", [False, True])
@pytest.mark.parametrize("outcome", ["failure", "halt"])
def test_a_case_that_failed_on_an_earlier_bundle_must_be_run_again(session, outcome, is_run):
    honest.give_trials(honest.plan(session), honest.rows("hard", outcome, ""))
    session.edit("Choose", {("workflow", "bundle"): honest.give_package(session, 2)})
    again = honest.rows("hard", first=4) if is_run else []
    honest.give_trials(session, honest.passes() + again, "second.csv")
    assert ("failing-case-dropped" in codes(session, "condition")) is not is_run


def test_rows_with_the_same_starts_under_another_case_are_asked_about(session):
    starts = (f"2026-02-01T09:0{n}:{7 * n + 11}" for n in range(3))
    rows = [row | {"started_at": at} for row, at in zip(honest.rows("a"), starts, strict=True)]
    honest.give_trials(honest.plan(session), rows)
    with pytest.raises(Refusal, match="may be executions that T-0002"):
        honest.give_trials(session, [row | {"case_id": "b"} for row in rows], "other.csv")


def test_a_reference_in_other_capitals_is_the_same_input(session):
    rows = [honest.rows(case, reference=case)[0] for case in ("INV-1", "inv-1", "Inv-1")]
    honest.give_trials(honest.plan(session), rows)
    assert figures(session, "distinct_inputs") == (1,)


def test_page_one_counts_the_items_that_were_given_a_fault_at_import(session):
    items = [item(1), item(2, "Failed", BUSINESS), item(3, "Failed", BUSINESS)]
    send(honest.plan(session), items[:1])
    assert labelled_line(session.assessment.sprint) == ""
    path = write_export(session.folder.path.parent / "later.csv", items)
    import_paths(session, [path], loose=LooseRuns(fault="wrong_record"))
    assert labelled_line(session.assessment.sprint).startswith("For 2 runs, a person said")


@pytest.mark.parametrize(("column", "value"), [("Account", "4710"), ("Net amount", "12.50")])
def test_a_field_that_is_blank_in_every_record_is_noticed(books, column, value):
    for row, record in zip(books.work, books.ledger, strict=True):
        row[column], record[column] = value, ""
    books.reconcile()
    assert books.session.assessment.as_found.recommendation == "no-go"


def test_a_table_above_the_header_that_was_named_is_heard(session):
    wrong = "case_id,outcome,record_correct\nx,success,no\n\n"
    mapping = Mapping(kind="trials", header_row=4)
    give(session, wrong + honest.as_csv(honest.passes()), mapping=mapping)
    assert "1 wrong record" in message(session, "evidence-not-counted")


@pytest.mark.parametrize("taken", [lambda _: 0, lambda n: n - 1], ids=["first", "previous"])
def test_another_items_supplier_on_the_records_is_noticed(books, taken):
    for number, record in enumerate(books.ledger):
        record["Name"] = books.work[taken(number)]["Supplier"]
    books.reconcile(compare=["Amount=Booked", "Date=Day"])
    assert books.session.assessment.as_found.recommendation == "no-go"
