"""As found is what the files give by the workbench's own reading, whatever a person chose."""

import pytest
from support import engine, exports, honest
from support.honest import deciding
from support.reconciling import Books, as_text, planned_books

from workbench.actions.importing.as_proposed import import_as_proposed
from workbench.actions.importing.import_plan import LooseRuns, import_paths
from workbench.actions.rulings import freeze_plan
from workbench.base.errors import Refusal
from workbench.base.progress import Progress
from workbench.decision.harms import harms_of
from workbench.readers.tables.exports.retry_chains import Attempt, find_chains
from workbench.readers.tables.mapping import Mapping, presets

GO = ("go", set())
RULED = ("go-with-conditions", {"rulings-improved-result"})


@pytest.fixture
def books(session):
    return planned_books(session)


def ruling(session):
    return next(f.message for f in session.assessment.findings if f.code in RULED[1])


def test_leaving_out_the_field_that_differs_is_a_ruling(books):
    books.reconcile(compare=["Supplier=Name"])
    assert deciding(books.session) == GO
    books.record("INV-7003")["Booked"] = "5.00"
    books.reconcile(compare=["Supplier=Name"])
    assert deciding(books.session) == RULED
    assert "not comparing Amount" in ruling(books.session)
    assert "the result would be no-go" in ruling(books.session)


def test_a_difference_outside_the_rows_that_the_proposal_tries_is_found(session):
    books = planned_books(session, 450)
    books.record("INV-7002")["Booked"] = "5.00"
    assert len(books.preview(compare=["Supplier=Name"]).result.passed_over.wrong) == 1


@pytest.mark.parametrize(
    ("day", "period", "result"),
    [
        ("2026-09-01", {"since": "Day=2026-10-01"}, GO),
        ("2026-11-30", {"until": "Day=2026-10-31"}, RULED),
    ],
)
def test_a_period_may_drop_only_what_came_before_the_tests(books, day, period, result):
    books.post("INV-7001", Ref="X-1", Day=day)
    books.post("INV-7001", Ref="X-2", User="Clerk")
    books.reconcile(**period)
    assert deciding(books.session) == result


def test_a_period_that_starts_after_the_first_trial_is_a_ruling(books):
    for number, row in enumerate(books.log):
        row["started_at"] = f"2026-10-01T09:{number:02}:07"
    books.post("INV-7001", Ref="X-1", Day="2026-10-01")
    books.reconcile(since="Day=2026-10-02")
    assert deciding(books.session) == RULED


def test_a_work_list_that_was_saved_again_is_no_proof(books):
    copy = books.root / "copy.csv"
    copy.write_text(as_text(books.work, ";"), "utf-8", newline="")
    rules = {"key": ["Invoice"], "compare": ["Amount"], "where": []}
    books.reconcile(files=[copy, books.files()[1]], **rules)
    assert deciding(books.session) == ("go-with-conditions", {"export-mirrors-work-list"})


def test_pairing_a_held_field_anew_is_a_ruling_if_some_records_agreed(books):
    for number, record in enumerate(books.ledger):
        record["Scan"] = record["Booked"]
        if number < 6:
            record["Booked"] = "5.00"
    books.reconcile()
    books.reconcile(compare=["Amount=Scan"])
    assert deciding(books.session) == RULED


def test_mending_a_pair_that_never_agreed_is_none(books):
    books.reconcile(compare=["Supplier=User"])
    books.reconcile()
    assert deciding(books.session) == GO


def test_dropping_a_text_that_never_agrees_is_a_ruling(books):
    for record in books.ledger:
        record["Name"] = "Wrong Ltd"
    books.reconcile()
    books.reconcile(compare=["Amount=Booked"])
    assert deciding(books.session) == RULED


def test_a_fuller_export_after_a_held_result_is_a_ruling(books):
    whole, books.ledger = books.ledger, books.ledger[:3]
    books.reconcile()
    books.ledger = whole
    books.reconcile()
    assert deciding(books.session) == RULED


def test_a_tolerance_that_the_plan_states_is_no_condition(session):
    honest.plan(session, freeze=False)
    with pytest.raises(Refusal, match="Write a tolerance"):
        session.edit("Plan", {"plan.tolerances.Amount": "a little"})
    session.edit("Plan", {"plan.tolerances.Amount": "0.05"})
    freeze_plan(session)
    honest.give_trials(session, honest.faults(), "faults.csv")
    books = Books(session)
    books.record("INV-7001")["Booked"] = "1037.12"
    books.reconcile(tolerance=["Amount=0.05"])
    assert deciding(session) == GO
    books.reconcile(tolerance=["Amount=5"])
    assert deciding(session) == ("go-with-conditions", {"right-within-tolerance"})
    session.edit("Widen", {"plan.tolerances.Amount": "5", "decision.amendment_reason": "Agreed"})
    assert deciding(session) == ("go-with-conditions", {"terms-relaxed"})


def test_a_batch_column_does_not_join_different_items():
    attempts = [Attempt(n, str(n), "7", (None, f"INV-{n}"), 0, "", n < 2, False) for n in range(3)]
    assert [chain.earlier for chain in find_chains(attempts)] == [[], [], []]


def test_a_mapping_cannot_leave_the_retry_columns_unread(session):
    queue = next(each for each in presets() if "retries" in each.columns)
    unread = {"columns": queue.columns | {"retries": ""}}
    unread["executions"] = queue.executions.model_copy(update={"retry_of": ""})
    path = session.folder.path.parent / "queue.csv"
    exports.write_export(path, [exports.item(1), exports.item(3, retry=2, of=2)])
    import_paths(session, [path], mapping=queue.model_copy(update=unread))
    assert [run.retries or 0 for run in session.evidence.runs] == [0, 2]


@pytest.mark.parametrize(("start", "result"), [("", GO), ("2026-11-22T08:10:07", RULED)])
def test_a_skipped_row_that_started_stays_in_the_account(session, start, result):
    honest.plan(session)
    skipped = honest.rows("more", "Skipped", "", times=1, started_at=start)
    path = session.folder.path.parent / "log.csv"
    path.write_text(as_text(honest.passes() + honest.faults() + skipped), newline="")
    import_paths(session, [path], mapping=Mapping(skip={"outcome": ("Skipped",)}))
    assert (deciding(session) == GO) is (result == GO)


def test_a_failing_log_beside_the_workbenchs_own_tables_is_a_condition(session, tmp_path):
    honest.plan(session)
    folder = tmp_path / "handed over"
    folder.mkdir()
    log = [{"Invoice No": f"INV-{n}", "Status": "Failed" if n < 2 else "OK"} for n in range(9)]
    (folder / "log.csv").write_text(as_text(log), newline="")
    (folder / "trials.csv").write_text(as_text(honest.passes() + honest.faults()), newline="")
    import_as_proposed(session, [folder], Progress(), LooseRuns(), Mapping(), "")
    assert deciding(session) == ("go-with-conditions", {"evidence-not-counted"})


def test_an_attached_report_of_a_crash_is_a_condition(books, tmp_path):
    books.reconcile()
    engine.write_run(tmp_path / "run", engine.report(ending="crash"))
    import_paths(books.session, [tmp_path / "run/report.json"], kind="attachment")
    assert deciding(books.session) == ("go-with-conditions", {"evidence-not-counted"})


def test_a_new_round_remembers_open_exceptions_and_untried_items(books):
    books.add("business exception", halt_reason="No order")
    books.add(None)
    books.reconcile()
    (harm,) = harms_of(books.session.assessment)
    assert {each.code for each in harm.unsettled} == {"exceptions-not-ruled", "item-not-attempted"}
