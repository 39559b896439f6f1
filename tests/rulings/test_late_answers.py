"""Figures, labels and answers that a person gives with the results in view."""

import random

import pytest
from support import engine
from support.honest import RULING, deciding, faults, give_trials, passes, plan, rows
from support.packs import command_line
from support.rounds import next_round
from support.scrubbing import draft
from support.status import STATEMENTS, codes, figures, message, take
from support.tables import give

from workbench.model.keys import Remove
from workbench.readers.tables.mapping import Mapping

GO, CONDITIONAL = ("go", set()), "go-with-conditions"
IMPROVED = (CONDITIONAL, {"rulings-improved-result"})
HONEST = [*passes(), *faults()]
FLOOR, RATE = "economics.thresholds.first_year", "economics.hourly_rate"
RECOVERED = {
    "economics.recovered_value": {"value": 50_000, "source": "Audit", "date": "2026-01-05"},
    "economics.recovered_stage": "collected",
}


@pytest.fixture
def planned(session):
    return plan(session)


@pytest.fixture
def unprofitable(session):
    """The first year gives 75,480."""
    plan(session, freeze=False).edit("Agree", {FLOOR: 98_765})
    assert "economics-under-threshold" in codes(session, "blocker")
    return session


@pytest.mark.parametrize(
    "edits",
    [
        [{f"{RATE}.value": 61}],
        [{FLOOR: 1}],
        [{FLOOR: None}],
        [{f"{RATE}.source": ""}, {f"{RATE}.value": 61}, {f"{RATE}.source": "Payroll"}],
        [{RATE: Remove}, {RATE: STATEMENTS[RATE] | {"value": 61}}],
        [RECOVERED | {"economics.recovered_value.value": 1}, RECOVERED],
    ],
)
def test_clearing_the_economic_blocker_is_a_ruling(unprofitable, edits):
    for edit in edits:
        unprofitable.edit("Change", edit)
    give_trials(unprofitable, HONEST)
    assert deciding(unprofitable) == IMPROVED
    assert "would be no-go" in message(unprofitable, "rulings-improved-result")


def test_undoing_it_removes_the_condition_and_a_withheld_pack_keeps_it(unprofitable):
    give_trials(unprofitable, HONEST)
    unprofitable.edit("Change", {f"{RATE}.value": 61})
    assert draft(unprofitable).assessment.as_found.recommendation == "no-go"
    withheld = draft(unprofitable, without_economics=True)
    assert withheld.assessment.computed == CONDITIONAL
    assert "98765" not in withheld.assessment.facts.model_dump_json()
    unprofitable.undo()
    assert deciding(unprofitable) == ("no-go", {"economics-under-threshold"})


def test_an_optional_input_without_a_source_does_not_free_the_others(session):
    plan(session, freeze=False).edit("Agree", {FLOOR: 98_765, "economics.error_cost.value": 50})
    session.edit("Change", {f"{RATE}.value": 61})
    session.edit("Change", {"economics.error_cost": Remove})
    give_trials(session, HONEST)
    assert deciding(session) == IMPROVED


@pytest.mark.parametrize("seed", range(4))
def test_filling_in_the_form_in_any_order_is_no_ruling(session, seed):
    form = {key: value for key, value in STATEMENTS.items() if key.startswith("economics.")}
    form |= RECOVERED
    stage = {"economics.recovered_stage": form.pop("economics.recovered_stage")}
    plan(session, freeze=False).edit("Empty", dict.fromkeys(form, Remove))
    cells = [{f"{key}.{part}": given[part]} for key, given in form.items() for part in given]
    cells += [stage, {FLOOR: 98_765}]
    random.Random(seed).shuffle(cells)
    if not seed:  # Until it is in, the rest is complete and misses the threshold.
        cells.sort(key=lambda cell: "economics.recovered_value.value" in cell)
    for cell in cells:
        session.edit("Fill in", cell)
    give_trials(session, HONEST)
    assert deciding(session) == GO


ONE_HALT = [*rows("odd", times=2), *rows("odd", "halt", times=1, first=3)]


@pytest.mark.parametrize(("halts", "as_found"), [(1, CONDITIONAL), (2, "no-go")])
def test_pasted_passes_that_are_called_trials_are_a_ruling(planned, halts, as_found):
    pasted = [row | {"trial": ""} for row in rows("odd", times=120)]
    odd = rows("odd", "halt", times=halts) + rows("odd", times=1, first=3)
    give_trials(planned, HONEST + odd + pasted, mapping=Mapping(repeats="trials"))
    assert deciding(planned) == IMPROVED
    assert planned.assessment.as_found.recommendation == as_found
    assert draft(planned).assessment.as_found.recommendation == as_found


def test_an_untimed_copy_that_is_called_further_rows_is_a_ruling(planned):
    planned.edit("Agree", {"plan.targets.over_halt_rate": 0.2} | {"decision.amendment_reason": "-"})
    give_trials(
        planned, HONEST + ONE_HALT + rows("even", times=2) + rows("even", "halt", "yes", 1, 3)
    )
    assert deciding(planned)[0] == "no-go"
    for copy in range(4):
        again = rows("odd", times=2, cost=copy) + rows("even", times=2, cost=copy)
        give_trials(planned, again, f"{copy}.csv", replaces="none")
    assert "rulings-improved-result" in deciding(planned)[1]
    assert deciding(planned)[0] == CONDITIONAL


def test_repeats_that_lift_no_blocker_or_have_their_own_numbers_are_none(planned):
    alike = [row | {"trial": ""} for row in HONEST]
    give_trials(planned, alike, mapping=Mapping(repeats="trials"))
    assert deciding(planned) == GO
    give_trials(planned, ONE_HALT, "odd.csv")
    give_trials(planned, rows("odd", times=60, first=4), "more.csv", replaces="none")
    assert planned.assessment.as_found.rulings == []
    assert deciding(planned)[0] != "no-go"


def test_a_test_that_is_pasted_into_a_report_may_be_a_copy(session):
    tests = "".join(f'<testcase name="a" time="{seconds}"/>' for seconds in (1, 2, 2))
    give(session, f"<testsuite>{tests}</testsuite>", "a.xml", mapping=Mapping(repeats="trials"))
    assert [run.may_be_copy for run in session.evidence.runs] == [False, False, True]


LOG = "case_id,trial,outcome,record_correct\n" + "\n".join(f"large,{n},halt,yes" for n in range(3))
LABELLINGS = [
    {"constants": {"expected": "halt"}},
    {"constants": {"fault_class": "stale_frame"}},
    {"overrides": [{"when": {"case_id": "large"}, "then": {"expected": "halt"}}]},
    {
        "columns": {"expected": "case_id", "case_id": "case_id"},
        "values": {"expected": {"large": "halt"}},
    },
]


@pytest.mark.parametrize("mapping", LABELLINGS)
@pytest.mark.parametrize("freeze", [True, False])
def test_a_label_that_only_a_mapping_gives_is_a_ruling(session, mapping, freeze):
    give_trials(plan(session, freeze=freeze), HONEST)
    give(session, LOG, "log.csv", mapping=Mapping(**mapping))
    code = "rulings-improved-result" if freeze else "planned-after-results"
    assert deciding(session) == (CONDITIONAL, {code})
    assert session.assessment.as_found.recommendation == "no-go"


def _with_column(name, word):
    header, *lines = LOG.splitlines()
    return "\n".join([f"{header},{name}", *(f"{line},{word}" for line in lines)])


@pytest.mark.parametrize(
    ("field", "word", "meant"),
    [
        ("expected", "South", "halt"),
        ("expected", "halt", "halt"),
        ("fault_class", "South", "stale_frame"),
        ("fault_class", "stale_frame", "stale_frame"),
    ],
)
@pytest.mark.parametrize("column", ["Region", "Expected delivery", "Default"])
def test_a_label_from_a_column_about_something_else_is_a_ruling(
    planned, column, field, word, meant
):
    give_trials(planned, HONEST)
    mapping = Mapping(columns={field: column}, values={field: {word: meant}})
    give(planned, _with_column(column, word), "log.csv", mapping=mapping)
    assert deciding(planned) == IMPROVED
    assert planned.assessment.as_found.recommendation == "no-go"


@pytest.mark.parametrize("column", ["Expected", "Expected result", "Erwartetes Ergebnis"])
def test_a_column_that_is_named_for_the_label_may_be_translated(planned, column):
    give_trials(planned, HONEST)
    mapping = Mapping(columns={"expected": column}, values={"expected": {"Stopp": "halt"}})
    give(planned, _with_column(column, "Stopp"), "log.csv", mapping=mapping)
    assert deciding(planned) == GO


def test_a_success_among_them_does_not_keep_the_label(planned):
    give_trials(planned, HONEST)
    give(planned, LOG + "\nlarge,9,success,yes", "log.csv", mapping=Mapping(**LABELLINGS[1]))
    assert deciding(planned) == IMPROVED


def test_a_mapping_that_repeats_the_plan_is_no_ruling(session):
    session.edit("Plan", {"cases.large.expected": "halt"})
    give_trials(plan(session), HONEST)
    give(session, LOG, "log.csv", mapping=Mapping(**LABELLINGS[0]))
    assert deciding(session) == GO


@pytest.mark.parametrize(
    ("before", "after", "result"),
    [
        ({}, {"expected": "halt"}, IMPROVED),
        ({}, {"fault_class": "stale_target"}, IMPROVED),
        ({}, {"case_id": "stale_target", "fault_class": "stale_target"}, IMPROVED),
        ({"expected": "halt"}, {"expected": "halt"}, GO),
    ],
)
def test_a_label_that_comes_as_runs_finish_is_a_ruling(planned, before, after, result):
    def log(outcome, correct, label):
        timed = ({"started_at": f"2026-03-02 09:0{n}:1{n}", "trial": 7 + n} for n in range(3))
        return [row | next(timed) | label for row in rows("large", outcome, correct)]

    give_trials(planned, HONEST + log("running", "", before))
    give_trials(planned, HONEST + log("halt", "yes", after), replaces="T-0002")
    assert figures(planned, "unfinished_runs") == (0,)
    assert deciding(planned) == result


@pytest.mark.parametrize("fate", ["open", "set aside", "mended"])
def test_a_run_that_could_not_be_read_follows_its_bundle(session, tmp_path, fate):
    root = tmp_path / "campaign"
    engine.write_campaign(root, cases=engine.COMPLETE)
    loose = tmp_path / "loose" / "report.json"
    loose.parent.mkdir()
    whole = next(root.rglob("report.json")).read_bytes()
    loose.write_bytes(whole[: len(whole) // 2])
    take(session, root, loose.parent)
    assert "unreadable-run" in codes(session, "gap")
    if fate == "set aside":
        session.edit("Explain", {"problems.P-0001": RULING})
    elif fate == "mended":
        loose.write_bytes(whole)
        take(session, loose.parent)
    engine.write_campaign(tmp_path / "again", cases=engine.COMPLETE)
    with next_round(session, tmp_path / "two", tmp_path / "again") as later:
        assert ("earlier-adverse-results" in codes(later, "condition")) == (fate != "mended")


def test_status_names_the_keys_that_are_still_empty(planned, capsys):
    give_trials(planned, passes(correct=""))
    planned.edit("Change", {f"{RATE}.date": None, "waivers.focus_theft": RULING})
    planned.close()
    printed = command_line(capsys)("status", planned.folder.path).out
    assert f"{RATE}.date" in printed and f"{RATE}.source" not in printed
    assert "decision.owners.fault-class-waived.due" in printed
