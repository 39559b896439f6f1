"""What a reconciliation does to the decision, and that no way of repeating it earns a plain go."""

import pickle
from functools import partial

import pytest
from support import honest
from support.honest import deciding
from support.reconciling import lists, planned_books
from support.rounds import next_round
from support.status import message

from workbench.actions.reconciling import reconcile as action
from workbench.actions.rulings import choose_bundle, record_checks
from workbench.actions.session import Session
from workbench.actions.sign_off import sign_off
from workbench.actions.snapshot import session_job
from workbench.base.errors import Refusal
from workbench.base.progress import Progress
from workbench.model.evidence.batch import FileRole
from workbench.model.evidence.vocabulary import Found

FIRST = "INV-7001"
GO = ("go", set())
RULED = ("go-with-conditions", {"rulings-improved-result"})
HELD = "reconciliation-not-confirmed"


@pytest.fixture
def books(session):
    return planned_books(session, 30)


def run_of(session, reference):
    return next(run.id for run in session.evidence.runs if run.reference == reference)


def test_right_records_earn_a_plain_go_that_survives_reopening(session, books):
    assert deciding(books.import_log().session)[0] == "incomplete"
    books.reconcile()
    assert deciding(session) == GO
    with Session.open(session.folder.path, write=False) as again:
        assert (deciding(again), again.evidence) == (GO, session.evidence)


def test_the_same_again_changes_nothing_and_other_rules_void_the_sign_off(session, books):
    books.reconcile()
    sign_off(session, honest.CONSULTANT)
    assert not action.record(session, books.preview())
    assert not session.assessment.is_draft
    books.reconcile(tolerance=["Amount=1"])
    assert session.assessment.sign_off_is_void
    assert deciding(session) == GO  # It cleared nothing, so it is no ruling.


def test_a_preview_is_a_job_and_records_nothing(session, books):
    books.post(FIRST)
    rules, (ledger, work) = books.preview().result.rules, books.files()
    entries = len(session.folder.journal.entries)
    job = session_job(session, partial(action.preview, rules=rules, records=ledger, expected=work))
    previewed = pickle.loads(pickle.dumps(pickle.loads(pickle.dumps(job))(Progress())))
    assert action.foresee(session, previewed).computed == "no-go"
    assert len(session.folder.journal.entries) == entries
    books.add()
    books.import_log()
    with pytest.raises(Refusal, match="imported in the meantime"):
        action.record(session, previewed)


def test_the_kept_files_serve_again(session, books):
    books.reconcile()
    kept = [session.evidence.kept_as(role)[0] for role in (FileRole.RECORDS, FileRole.EXPECTED)]
    books.reconcile(files=kept, compare=["Amount=Booked"])
    assert (deciding(session), len(session.evidence.kept)) == (GO, 2)


def test_an_unexpected_record_blocks_and_an_untried_item_is_a_gap_until_explained(session, books):
    books.post(FIRST, Ref="MAN-1")
    untried = books.add(None)
    books.reconcile()
    assert deciding(session) == ("no-go", {"unexpected-record", "item-not-attempted"})
    action.explain(session, ["MAN-1"], **honest.RULING)
    assert deciding(session) == ("incomplete", {"item-not-attempted", "difference-explained"})
    action.explain(session, [untried], **honest.RULING)
    assert deciding(session) == ("go-with-conditions", {"difference-explained"})
    assert session.assessment.as_found.recommendation == "no-go"
    assert session.folder.journal.entries[-1].get("explanations")[untried]["by"]
    action.withdraw_explanations(session, ["MAN-1"])
    assert deciding(session)[0] == "no-go"


def test_a_wrong_record_cannot_be_explained(session, books):
    books.post(FIRST)
    books.reconcile()
    with pytest.raises(Refusal, match="Only these can be explained"):
        action.explain(session, [FIRST], **honest.RULING)


def test_trying_the_untried_item_closes_the_gap_and_is_no_ruling(session, books):
    untried = books.add(None)
    books.reconcile()
    books.attempt(untried, "success")
    books.post(untried)
    books.import_log()
    assert "trials-not-reconciled" in deciding(session)[1]
    assert books.outcomes(untried) == [("unverified", None)]
    books.reconcile()
    assert deciding(session) == GO


@pytest.mark.parametrize(
    ("edit", "options"),
    [
        (lambda books: None, {"tolerance": ["Amount=0.01"]}),
        (lambda books: None, {"compare": ["Supplier=Name"]}),
        (lambda books: books.record(FIRST).update(Booked="1037.11"), {}),
        (lambda books: books.item(FIRST).update(Amount="1037.12"), {}),
    ],
)
def test_clearing_a_wrong_record_is_a_ruling_until_it_is_taken_back(session, books, edit, options):
    books.record(FIRST)["Booked"] = "1037.12"
    books.reconcile()
    kept = [session.evidence.kept_as(role)[0] for role in (FileRole.RECORDS, FileRole.EXPECTED)]
    edit(books)
    books.reconcile(**options)
    books.reconcile(**options, padded=["Invoice"])  # A further one does not bury it.
    tolerated = {"right-within-tolerance"} if "tolerance" in options else set()
    assert deciding(session) == (RULED[0], RULED[1] | tolerated)
    assert books.outcomes(FIRST) == [("verified", "right")]
    assert "the result would be no-go" in message(session, "rulings-improved-result")
    books.reconcile(files=kept)
    assert deciding(session) == ("no-go", {"silent-incorrect-success"})


def test_a_narrower_filter_or_a_shorter_list_is_a_ruling(session, books):
    books.post(FIRST, Ref="MAN-1", Doc=1)
    books.add(None)
    books.reconcile()
    books.work.pop()
    assert lists(books.reconcile(where=["User=ROBOT", "Doc!=1"])) == {}
    assert deciding(session) == (RULED[0], {*RULED[1], "rules-single-out-rows"})
    assert "1 record that nobody asked for and 1 item" in message(
        session, "rulings-improved-result"
    )


def test_a_filter_cannot_hide_a_second_posting(session, books):
    books.post(FIRST, User="ROBOT2")
    assert lists(books.reconcile()) == {}
    assert deciding(session) == ("go-with-conditions", {"filter-leaves-out-records"})
    books.ledger.pop()
    books.reconcile()
    assert deciding(session) == RULED


def test_a_trimmed_work_list_verifies_nothing_that_it_lacks(session, books):
    books.record(FIRST)["Booked"] = "9.99"
    lost = books.add(posted=False)
    books.work = books.work[1:-1]
    assert lists(books.reconcile()) == {"missing": [lost], "unexpected": [FIRST]}
    assert books.outcomes(FIRST) == [("unverified", None)]


def test_with_no_field_compared_nothing_is_verified(session, books):
    books.reconcile(compare=[])
    assert session.assessment.metrics["sprint.verified"].value == 0
    assert deciding(session)[0] == "incomplete"
    assert "records-not-compared" in deciding(session)[1]


def test_an_old_export_does_not_verify_a_repeat(session, books):
    books.reconcile()
    books.attempt(FIRST, "success")
    books.reconcile()
    assert books.outcomes(FIRST) == [("verified", "right"), ("unverified", None)]
    assert deciding(session)[0] == "go-with-conditions"


def test_a_corrected_log_does_not_inherit_the_check(session, books):
    books.reconcile()
    books.log[0]["reference"] = "INV-9999"
    honest.give_trials(session, books.log, "log-0.csv", replaces=session.evidence.tables[-1].id)
    assert books.outcomes("INV-9999") == [("unverified", None)]
    assert "trials-not-reconciled" in deciding(session)[1]


def test_it_never_supersedes_another_checkers_wrong(session, books):
    books.log[1]["record_correct"] = "no"
    books.import_log()
    record_checks(session, [run_of(session, FIRST)], Found.WRONG, "Jane Clerk", "In the ledger")
    books.reconcile()
    assert session.assessment.metrics["sprint.silent_incorrect_successes"].value == 2


def test_a_second_person_can_correct_its_check(session, books):
    books.post(FIRST)
    books.reconcile()
    runs = [run_of(session, FIRST)]
    with pytest.raises(Refusal, match="second person"):
        record_checks(session, runs, Found.RIGHT, honest.CONSULTANT, "Looked", corrects=True)
    record_checks(session, runs, Found.RIGHT, "Jane Clerk", "Looked", corrects=True)
    assert deciding(session) == ("go-with-conditions", {"check-corrected"})


def test_most_missing_is_held_back_and_better_rules_cost_nothing(session, books):
    books.reconcile(where=["User=ROBOT1"])
    assert HELD in deciding(session)[1]
    assert "30 of 30 records are missing" in message(session, HELD)
    assert books.outcomes(FIRST) == [("unverified", None)]
    books.reconcile(compare=["Amount=Doc"])
    assert "30 of 30 records differ in Amount" in message(session, HELD)
    books.reconcile()
    assert deciding(session) == GO
    books.reconcile(where=["User=ROBOT1"])
    assert deciding(session) == ("incomplete", {HELD})
    books.reconcile()
    assert deciding(session) == GO


@pytest.mark.parametrize(
    ("options", "result"),
    [
        ({"confirmed": True}, "no-go"),
        ({"compare": ["Supplier=Name"]}, "go-with-conditions"),
        ({"tolerance": ["Amount=1"]}, "go-with-conditions"),
    ],
)
def test_a_field_that_differs_throughout_cannot_be_dropped_unseen(session, books, options, result):
    for row in books.ledger:
        row["Booked"] = row["Booked"][:-2] + "00"
    books.reconcile()
    assert HELD in deciding(session)[1]
    books.reconcile(**options)
    assert deciding(session)[0] == result


def test_saying_later_that_an_item_should_be_declined_is_a_ruling(session, books):
    session.edit("Assume many interventions", {"economics.intervention_rate.value": 0.2})
    declined = books.add("business exception")
    books.reconcile()
    books.item(declined)["Expected"] = "decline"
    books.reconcile()
    assert deciding(session) == RULED


def test_a_new_bundle_starts_afresh_and_the_old_one_keeps_its_result(session, books):
    first = session.evidence.bundles[0].contract
    books.post(FIRST)
    books.post(FIRST, Ref="MAN-1")
    books.reconcile()
    choose_bundle(session, honest.give_package(session, 2))
    honest.give_trials(session, honest.faults(first=11), "faults-2.csv")
    for _ in range(9):
        books.add()
    books.work, books.ledger = books.work[-9:], books.ledger[-9:]
    books.reconcile()
    assert deciding(session)[1] == {"runs-may-predate-bundle"}  # They have no start times.
    choose_bundle(session, first)
    assert deciding(session)[1] >= {"silent-incorrect-success", "unexpected-record"}


def test_a_new_round_needs_a_new_export(session, books, tmp_path):
    books.reconcile()
    sign_off(session, honest.CONSULTANT)
    with next_round(session, tmp_path / "second") as books.session:
        assert not (books.session.evidence.reconciliations or books.session.evidence.kept)
        books.attempt(FIRST, "success")
        with pytest.raises(Refusal, match="evidence in an earlier round"):
            books.preview()


def test_what_reconciling_again_cleared_is_held_against_the_bundle_later(session, books, tmp_path):
    books.record(FIRST)["Booked"] = "1037.12"
    books.reconcile()
    books.reconcile(tolerance=["Amount=0.01"])
    with next_round(session, tmp_path / "second") as second:
        assert [harm.adverse for harm in second.assessment.facts.history.earlier.harms] == [1]
