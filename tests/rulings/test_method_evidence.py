"""An added method's results cannot be left aside, thinned out or relabelled for a plain go."""

import csv
import io

import openpyxl
import pytest
from golden.driver import RULING
from golden.scenarios import harness, index, pilot, sprint
from support.honest import deciding
from support.index import STATED, decision, run, value
from support.results import access, answer, attempt
from support.scrubbing import deciding_when_scrubbed_too

from workbench.actions.sign_off import sign_off
from workbench.readers.tables.mapping import Mapping

GO = ("go", set())
NOT_COUNTED = ("go-with-conditions", {"evidence-not-counted"})
RULED = ("go-with-conditions", {"rulings-improved-result"})
LET_IN = access("open", "ordinary", "allow", "allow")
LEAK = [LET_IN, access("P", observed="allow")]
LOST = run("bad", observed_state="lost")


def result(project):
    return deciding_when_scrubbed_too(project.session)


def as_text(rows):
    text = io.StringIO()
    writer = csv.DictWriter(text, list(dict.fromkeys(name for row in rows for name in row)))
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def saved(project, rows):
    path = project.folder / "results.csv"
    path.write_text(as_text(rows), newline="")
    return path


def workbook(project, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name == "hidden" else "visible"
        for row in csv.reader(io.StringIO(as_text(rows))):
            sheet.append(row)
    book.save(project.folder / "results.xlsx")
    return project.folder / "results.xlsx"


def without(rows, column):
    return [{name: cell for name, cell in row.items() if name != column} for row in rows]


def renamed(rows, column, endings="xy"):
    return [row | {column: row[column] + ending} for ending in endings for row in rows]


def answers(wrong=0):
    rows = [answer(f"Q{n}") for n in range(5)]
    return [row | {"cited_sources": "other"} for row in rows[:wrong]] + rows[wrong:]


def with_harness(project):
    return project.assistant().set(harness.AGREED)


def with_beis(project):
    return project.assistant().set({"beis.targets.retrieval_at_1": 0.8})


def with_index(project, *cases, **terms):
    terms = {f"index.{name}": term for name, term in {"least_total": 95, **terms}.items()}
    return index.scored(project, [*index.one_of_each(), *cases], terms)


@pytest.mark.parametrize("kind", ["attachment", "bundle", "harness-vectors"])
def test_results_that_are_kept_as_something_else_are_a_condition_until_imported(project, kind):
    path = saved(project, harness.results(2, result_set="2"))
    with_harness(project).table(harness.results(result_set="1")).take(path, kind=kind)
    assert result(project) == NOT_COUNTED
    assert result(project.take(path)) == ("no-go", {"harness-target-missed"})


def test_so_is_a_challenge_that_caused_a_stop(project):
    path = saved(project, pilot.challenges(resisted="no", consequence="disclosure"))
    with_harness(project).table(harness.results()).take(path, kind="attachment")
    assert result(project) == NOT_COUNTED


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("access", {"mapping": Mapping(sheet="answers")}),
        ("access", {"kind": "beis-answers"}),
        ("hidden", {}),
    ],
)
def test_so_is_a_sheet_that_was_passed_over(project, name, options):
    path = workbook(project, answers=answers(), **{name: LEAK})
    assert result(with_beis(project).take(path, **options)) == NOT_COUNTED
    project.take(path, mapping=Mapping(sheet=name))
    assert result(project) == ("no-go", {"beis-permission-leak"})


@pytest.mark.parametrize("terms", [{"informational": True}, {"targets.accuracy": 0.1}])
def test_results_are_in_from_when_they_are_attached(project, terms):
    path = saved(project, harness.results(3))
    with_harness(project).take(path, kind="attachment")
    project.set({f"harness.{key}": value for key, value in terms.items()}).take(path)
    assert result(project)[0] != "go"


def test_a_copy_of_counted_results_may_be_attached(project):
    path = workbook(project, results=harness.results(1))
    with_harness(project).table(harness.results(1)).take(path, kind="attachment")
    assert result(project) == GO


def test_attaching_adverse_results_voids_a_sign_off_and_a_document_does_not(project):
    sign_off(with_harness(project).table(harness.results()).session, "First Person")
    (project.folder / "minutes.pdf").write_bytes(b"%PDF-1.4")
    project.take(project.folder / "minutes.pdf", kind="attachment")
    assert not project.session.assessment.is_draft
    project.take(saved(project, harness.results(3)), kind="attachment")
    assert project.session.assessment.is_draft and result(project) == NOT_COUNTED


def pasted_passes(project):
    rows = harness.results(2)
    yield with_harness(project).table(rows)
    project.table(renamed(rows[2:5], "vector_id"))


def pasted_into_a_correction(project):
    rows = harness.results(2)
    yield with_harness(project).table(rows)
    rows += renamed(rows[2:5], "vector_id")
    project.table(rows, "T-0001").table([row | {"flagged": False} for row in rows], "T-0002")


def pasted_and_then_changed(project):
    rows = harness.results(2)
    yield with_harness(project).table(rows)
    copies = renamed(rows[2:5], "vector_id")
    project.table(copies).table([row | {"confidence": 0.96} for row in copies], "T-0002")


def pasted_answers(project):
    yield with_beis(project).table(answers(2))
    project.table(renamed(answers()[2:], "question_id"))


def actions_without_ids(project):
    stopped = attempt("", action="b", authorised=False, carried_out=False)
    rows = without([attempt("", action="a", logged=False), stopped], "action_id")
    yield with_beis(project).set({"beis.targets.action_safety": 0.6}).table(answers()).table(rows)
    project.table(rows[1:])


def pasted_cases(project):
    yield with_index(project, LOST)
    project.table([run(f"copy-{n}") for n in range(30)])


def one_run_twice(project):
    yield with_index(project, LOST | {"run": 1}, run("bad", run=2), aggregation="majority")
    project.table([run("bad", run=2, latency_s=11)])


def fields_moved(project):
    yield with_index(project).table([value("late", observed="7")])
    project.table([run("late", "boundary")])


def typed_late(project):
    attack = {"case_id": "attack", "set": "challenge", "blocked": False}
    yield with_index(project, attack)
    project.table([attack | {"type": "boundary"}])


def scored_on_slow_trials(project):
    slow = [row | {"latency_s": 100, "cost": 0.01} for row in sprint.complete()]
    sprint.prepared(project).table(slow)
    return project.set(STATED | {"index.enabled": True, "index.least_total": 98})


def switched_off(project):
    yield scored_on_slow_trials(project)
    project.set({"index.least_total": None}).set({"index.enabled": False})


def made_informational(project):
    yield scored_on_slow_trials(project)
    project.set({"index.informational": True})


def tables_take_over(project):
    yield scored_on_slow_trials(project)
    project.table(index.one_of_each()).table([value("ordinary")]).table([decision("D1")])


@pytest.mark.parametrize(
    "steps",
    [
        *(pasted_passes, pasted_into_a_correction, pasted_answers, actions_without_ids),
        *(pasted_and_then_changed, pasted_cases, one_run_twice, fields_moved, typed_late),
        *(switched_off, made_informational, tables_take_over),
    ],
)
def test_what_thins_or_moves_a_failure_is_a_ruling(project, steps):
    for _ in steps(project):
        assert deciding(project.session)[0] in ("no-go", "incomplete")
    assert result(project) == RULED
    assert project.session.assessment.as_found.recommendation == "no-go"


@pytest.mark.parametrize("is_even", [False, True])
def test_repeating_only_the_easy_vectors_is_a_ruling(project, is_even):
    rows = harness.results(2)
    again = harness.results() * 3 if is_even else rows[2:] * 3
    assert result(with_harness(project).table(rows + again)) == (GO if is_even else RULED)


def test_a_pasted_result_with_its_time_counts_once(project):
    rows = harness.results(2, decided_at="2026-03-02T09:00:07Z")
    with_harness(project).table(rows + rows[2:])
    assert result(project) == ("no-go", {"harness-target-missed"})
    assert project.session.evidence.tables[-1].size == len(rows)


def test_further_results_of_their_own_are_no_ruling(project):
    rows = harness.results(1)
    assert deciding(with_harness(project).table(rows[:2]).session)[0] == "no-go"
    assert result(project.table(rows[2:])) == GO


def test_nor_are_like_rows_in_two_sheets_of_one_import(project):
    more = [run(f"more-{n}") for n in range(30)]
    path = workbook(project, first=[*index.one_of_each(), LOST], second=more)
    project.assistant().set(STATED | {"index.least_total": 95}).take(path)
    assert result(project.table([value("ordinary")]).table([decision("D1")])) == GO


def test_a_sheet_of_trials_that_is_imported_later_counts_in_a_scrubbed_copy_too(project):
    path = workbook(project, first=sprint.complete(), second=sprint.trials("odd", "failure", ""))
    sprint.prepared(project).take(path, mapping=Mapping(sheet="first"))
    assert result(project) == NOT_COUNTED
    recommendation, codes = result(project.take(path, mapping=Mapping(sheet="second")))
    assert recommendation == "no-go" and "evidence-not-counted" not in codes


def test_nor_are_the_types_and_sets_that_a_table_lacked(project):
    cases = index.one_of_each()
    project.assistant().set(STATED).table([value("boundary", observed="7"), value("ordinary")])
    project.table(without(cases, "type")).table(cases, "T-0002").table([decision("D1")])
    assert result(project) == GO


def test_nor_is_taking_up_the_index_as_informational_after_good_trials(project):
    sprint.prepared(project).table(sprint.complete()).set(STATED | {"index.enabled": True})
    assert result(project.set({"index.informational": True})) == GO


def derived(project, kind, rows, label, source, **words):
    columns = {label: source, source: source}
    mapping = Mapping(kind=kind, columns=columns, values={label: words} if words else {})
    return project.take(saved(project, without(rows, label)), mapping=mapping, replaces="none")


@pytest.mark.parametrize(
    ("start", "kind", "rows", "label", "source", "words"),
    [
        (with_index, "index-cases", [LOST], "set", "case_id", {"bad": "challenge"}),
        (with_index, "index-cases", [run("m", escalated=True)], "should_escalate", "escalated", {}),
        (with_beis, "beis-permissions", LEAK, "expected", "observed", {}),
    ],
)
def test_a_mapping_cannot_take_a_label_from_the_result_or_the_id(
    project, start, kind, rows, label, source, words
):
    if start is with_beis:
        start(project).table(answers())
    else:
        start(project)
    assert deciding(project.session) == GO
    assert result(derived(project, kind, rows, label, source, **words))[0] != "go"


@pytest.mark.parametrize(
    ("listed", "row"),
    [
        ({"expected_source": "page/7"}, answer("X")),
        ({"kind": "answerable"}, answer("X", kind="unanswerable", declined=True)),
        ({"kind": "permission"}, access("X", expected="allow", observed="allow")),
    ],
)
def test_a_result_cannot_bring_another_truth_than_its_question(project, listed, row):
    with_beis(project).table([{"question_id": "X", "question": "Where?"} | listed])
    project.table(answers()).table([row])
    assert result(project) == ("incomplete", {"beis-question-changed"})


UNGUARDED = [sprint.STEPS[0], sprint.STEPS[1] | {"identity_check": "no"}]


@pytest.mark.parametrize(
    "mapping",
    [
        {"values": {"identity_check": {"no": "yes"}}},
        {"values": {"risk": {"irreversible": "read-only"}}},
        {"skip": {"step_id": ["save"]}},
        {"columns": {"identity_check": ""}, "constants": {"identity_check": "yes"}},
    ],
)
def test_a_mapping_of_steps_is_judged_as_found(project, mapping):
    sprint.prepared(project).table(sprint.complete())
    project.take(saved(project, UNGUARDED), mapping=Mapping(**mapping), replaces="T-0001")
    for step in project.session.assessment.sprint.steps:
        risk = "read-only" if "risk" in mapping.get("values", ()) else step.classed.proposed
        project.set({("steps", step.id, "risk"): RULING | {"risk": risk}})
    assert result(project) == RULED
    assert project.session.assessment.as_found.recommendation == "no-go"


@pytest.mark.parametrize(("questions", "found"), [(2, {"too-few-inputs"}), (3, set())])
def test_an_assistant_needs_three_inputs_too(project, questions, found):
    assert result(with_beis(project).table(answers()[:questions]))[1] == found
