"""Evidence that the project has seen cannot be left aside for a plain go."""

import pytest
from golden.driver import driving
from golden.scenarios import index
from support import definitions, honest
from support.exports import BUSINESS, item, send
from support.honest import CONSULTANT, RULING, deciding
from support.index import run
from support.reconciling import as_text, planned_books
from support.rounds import next_round
from support.scrubbing import draft
from support.status import STATEMENTS, codes
from support.tables import give

from workbench.actions.importing.as_proposed import import_as_proposed
from workbench.actions.importing.import_plan import LooseRuns, import_paths
from workbench.actions.rulings import confirm_risk
from workbench.base.errors import Refusal
from workbench.base.progress import Progress
from workbench.readers.tables.mapping import Mapping

GO = ("go", set())
NOT_COUNTED = ("go-with-conditions", {"evidence-not-counted"})


@pytest.fixture
def books(session):
    return planned_books(session).import_log()


def keep(books, rows, kind="records"):
    give(books.session, as_text(rows), f"kept {kind}.csv", kind=kind)


def test_an_export_that_was_only_previewed_is_a_gap_until_it_is_recorded(books):
    books.reconcile()
    books.post("INV-7001")
    keep(books, books.ledger)
    books.preview()
    assert deciding(books.session) == ("incomplete", {"export-not-reconciled"})
    books.reconcile()
    assert books.session.assessment.computed == "no-go"


def test_an_export_that_is_shelved_as_an_attachment_is_a_condition(session):
    honest.give_trials(honest.plan(session), [*honest.passes(), *honest.faults()])
    give(session, "Doc,Ref\n1,INV-1", "ledger.csv", kind="records")
    assert deciding(session) == ("incomplete", {"export-not-reconciled"})
    give(session, "Doc,Ref\n1,INV-1", "ledger.csv", kind="attachment")
    assert deciding(session) == NOT_COUNTED


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        (lambda rows: [*rows, rows[0] | {"Doc": 6000}], NOT_COUNTED),
        (lambda rows: [*rows, rows[0] | {"Ref": "X-1"}], NOT_COUNTED),
        (lambda rows: [rows[0] | {"Booked": "5.00"}, *rows[1:]], NOT_COUNTED),
        (lambda rows: [{"Ref": row["Ref"], "Sum": "5.00"} for row in rows], NOT_COUNTED),
        (lambda rows: rows[:3], GO),
        (lambda rows: rows[::-1], GO),
        (lambda rows: [row | {"Ref": f"OLD-{row['Doc']}"} for row in rows], NOT_COUNTED),
    ],
    ids=["duplicate", "unexpected", "different", "renamed", "early", "sorted", "other items"],
)
def test_a_kept_export_is_held_against_the_one_that_is_reconciled(books, change, expected):
    keep(books, change(books.ledger))
    books.reconcile()
    assert deciding(books.session) == expected
    assert draft(books.session).assessment.computed == expected[0]


def test_so_is_a_kept_work_list(books):
    keep(books, books.work[:4], "expected")
    books.reconcile()
    assert deciding(books.session) == GO
    keep(books, [*books.work, books.work[0] | {"Invoice": "INV-9999"}], "expected")
    books.reconcile()
    assert deciding(books.session) == NOT_COUNTED


def test_the_rest_of_a_work_list_shows_its_items_with_no_trial(books):
    rest = [row | {"Invoice": f"INV-80{number}"} for number, row in enumerate(books.work)]
    give(books.import_log().session, as_text(rest), "rest.csv", kind="expected")
    books.reconcile()
    assert deciding(books.session) == NOT_COUNTED


def test_a_held_result_is_not_escaped_with_an_edited_export_and_another_key(books):
    right = books.ledger
    books.ledger = [row | {"Booked": "5.00"} for row in right]
    books.reconcile()
    books.ledger = right
    books.reconcile(key=["Invoice=Ref", "Date=Day"], compare=["Amount=Booked"])
    assert deciding(books.session) == (NOT_COUNTED[0], NOT_COUNTED[1] | {"rulings-improved-result"})


def _held(books):
    del books.ledger[2:]
    books.reconcile()


def _reconciled_away(books):
    books.post("INV-7001", Ref="X-1")
    books.reconcile()
    books.ledger.pop()
    books.reconcile()


@pytest.mark.parametrize(
    ("first", "is_remembered"),
    [(_held, True), (_reconciled_away, True), (lambda books: books.reconcile(), False)],
)
def test_a_new_round_on_the_same_bundle_remembers_it(books, tmp_path, first, is_remembered):
    first(books)
    with next_round(books.session, tmp_path / "second") as second:
        honest.give_package(second, 1)
        assert ("earlier-adverse-results" in codes(second)) is is_remembered


def test_it_remembers_a_methods_blocker_that_a_corrected_file_removed(tmp_path):
    good = index.one_of_each()
    with driving(tmp_path) as project:
        index.scored(project, [*good, run("bad", observed_state="lost")], {"index.least_total": 95})
        project.table(good, replaces="T-0001").new_round().package("first")
        assert "earlier-adverse-results" in codes(project.session)


def log(*states, first=1):
    return as_text(
        [
            {"Invoice No": f"INV-{n}", "Status": state, "Start Time": f"2026-11-22 08:{n:02}:07"}
            for n, state in enumerate(states, first)
        ]
    )


def drop(session, folder):
    import_as_proposed(session, [folder], Progress(), LooseRuns(), Mapping(), "")


def test_a_log_that_a_folder_left_out_is_a_condition_until_it_is_imported(session, tmp_path):
    folder = tmp_path / "sent"
    folder.mkdir()
    (folder / "monday.csv").write_text(log("Completed", "Completed"))
    (folder / "tuesday.csv").write_text(log("Completed", "Failed", "Hung", first=3))
    drop(session, folder)
    assert "evidence-not-counted" in codes(session, "condition")
    columns = {"case_id": "Invoice No", "outcome": "Status"}
    mapping = Mapping(columns=columns, values={"outcome": {"Hung": "failure"}})
    import_paths(session, [folder / "tuesday.csv"], kind="trials", mapping=mapping)
    assert "evidence-not-counted" not in codes(session)


@pytest.mark.parametrize(("state", "is_condition"), [("Failed", True), ("Completed", False)])
def test_a_log_that_is_kept_as_an_attachment_shows_its_failures(session, state, is_condition):
    give(session, log("Completed", state), "log.csv", kind="attachment")
    assert ("evidence-not-counted" in codes(session)) is is_condition


def test_a_second_log_of_the_same_items_costs_nothing(session, tmp_path):
    folder = tmp_path / "sent"
    folder.mkdir()
    (folder / "log.csv").write_text(log("Completed", "Completed", "Failed"))
    (folder / "summary.csv").write_text("Item,Result\nINV-1,OK\nINV-2,OK\nINV-3,Failed\n")
    drop(session, folder)
    assert len(session.evidence.unread) == 1
    assert "evidence-not-counted" not in codes(session)


def test_a_success_from_another_column_does_not_hide_a_failed_status(session):
    mapping = Mapping(columns={"outcome": "Mail", "case_id": "Item"})
    give(session, "Item,Status,Mail\na,Failed,OK\na,New,OK", kind="trials", mapping=mapping)
    assert [run.as_logged for run in session.evidence.runs] == ["failure", None]


def test_a_failed_row_cannot_be_named_as_the_header(session):
    mapping = Mapping(header_row=2, columns={"case_id": "INV-1", "outcome": "Failed"})
    with pytest.raises(Refusal, match="named as the header"):
        give(session, log("Failed", "OK", "OK"), kind="trials", mapping=mapping)


def test_business_exceptions_do_not_vanish_under_an_unknown_digest(session):
    rows = [item(1, bundle_digest=""), item(2, "Failed", BUSINESS, bundle_digest="")]
    send(honest.plan(session), rows)
    send(session, [rows[0], rows[1] | {"bundle_digest": "a" * 64}], "again.csv")
    assert "adverse-run-of-unknown-bundle" in codes(session, "gap")


@pytest.fixture
def defined(session, tmp_path):
    """A sprint on a robot's definition, which lacks only the review of its steps."""
    named = ("workflow_version", "application", "application_version", "environment")
    stated = {f"identification.{name}": "Test 1" for name in (*named, "engine_versions")}
    session.edit("State", STATEMENTS | stated | {"identification.substrate": "windows"})
    import_paths(session, [definitions.save(tmp_path / "robot.nupkg", definitions.NUPKG)])
    honest.give_trials(session, [*honest.passes(), *honest.faults()])
    return session


def list_steps(session, lines):
    give(session, "\n".join(honest.STEPS.format(identity="yes").splitlines()[:lines]), "steps.csv")
    ids = [step.id for step in session.assessment.sprint.steps]
    confirm_risk(session, ids, None, CONSULTANT, "Agreed")
    return deciding(session)


TYPED = ("steps", "Post Invoice/NTypeInto_1", "typed_text")
RULED = ("go-with-conditions", {"rulings-improved-result"})


@pytest.mark.parametrize(("lines", "expected"), [(2, RULED), (3, GO)])
def test_a_list_of_steps_cannot_say_that_a_robot_writes_nothing(defined, lines, expected):
    defined.edit("Rule", {TYPED: RULING | {"is_secret": False}})
    assert list_steps(defined, lines) == expected


def test_nor_does_it_settle_whether_typed_text_is_a_secret(defined):
    assert list_steps(defined, 3) == RULED
    assert draft(defined).assessment.as_found.recommendation == "incomplete"


def test_nor_does_it_take_a_confirmed_secret_out_of_the_bundle(defined):
    defined.edit("Rule", {TYPED: RULING | {"is_secret": True}})
    assert list_steps(defined, 3) == RULED
    assert draft(defined).assessment.as_found.recommendation == "no-go"
