"""The command line warns of a ruling's cost, and writes a sample's work list."""

import csv
import io
from pathlib import Path

import pytest
from python_calamine import CalamineWorkbook
from support.engine import report, write_run
from support.honest import as_csv, deciding, faults, give_package, give_trials, passes, plan, rows
from support.tables import write_csv, write_xlsx

from workbench.actions.session import Session

WITHOUT = "Without the rulings, the result would be no-go"


def make(trials):
    with Session.create(Path("project").absolute()) as session:
        give_trials(plan(session), trials)
        return give_package(session, 2)


def result():
    with Session.open(Path("project"), write=False) as session:
        return deciding(session)


def test_set_warns_of_a_ruling_and_of_nothing_else(workbench):
    make(passes() + rows("large", "halt") + faults())
    assert workbench("set", "project", "cases.large.description", "Over the limit").err == ""
    ran = workbench("set", "project", "cases.large.expected", "halt")
    assert (ran.code, ran.out) == (0, "")
    assert "from no-go to go with conditions" in ran.err and WITHOUT in ran.err
    assert workbench("set", "project", "cases.large.expected", "verified").err == ""


def test_import_warns_of_a_corrected_file(workbench):
    make(passes() + rows("large", "failure", "") + faults())
    Path("trials.csv").write_text(as_csv(passes() + rows("large") + faults()))
    ran = workbench("import", "project", "trials.csv")
    assert WITHOUT in ran.err and "This cannot be undone." in ran.err


def test_a_first_case_is_said_to_bind(workbench):
    workbench("new", "project")
    write_run(Path("run"), report())
    workbench("import", "project", "run")
    ran = workbench("set", "project", "runs.R-0001.case", "usual")
    assert "The first case given to 1 run is on record" in ran.err


def test_a_run_is_counted_for_another_bundle_by_the_start_of_its_digest(workbench):
    second = make(passes())
    assert "stay with the one" in workbench("set", "project", "workflow.bundle", second[:8]).err
    ran = workbench("set", "project", "runs.R-0001.bundle", second[:8])
    assert "Runs may be of an earlier bundle" in ran.err
    assert workbench("get", "project", "runs.R-0001.bundle").out.strip() == second


def read(name):
    if name.endswith(".csv"):
        return list(csv.DictReader(io.StringIO(Path(name).read_text("utf-8-sig"))))
    header, *body = CalamineWorkbook.from_path(name).get_sheet_by_index(0).to_python()
    return [dict(zip(header, row, strict=True)) for row in body]


def hand_back(name, listed):
    table = [list(listed[0]), *(list(row.values()) for row in listed)]
    if name.endswith(".csv"):
        write_csv(Path(name), table)
    else:
        write_xlsx(Path(name), **{"record-checks": table})


@pytest.mark.parametrize("checker", ["A clerk", ""])
@pytest.mark.parametrize("name", ["list.csv", "list.xlsx"])
def test_a_work_list_comes_back_in_two_parts(workbench, name, checker):
    trials = passes(correct="", times=40) + rows("007", correct="") + rows("-rush", correct="")
    make([row | {"input_id": f"00{n}"} for n, row in enumerate(trials)] + faults())
    ran = workbench("sample", "project", "--size", "20", "--out", name)
    assert ran.code == 0 and "stays with the customer" in ran.err
    listed = read(name)
    assert all(row["look_up"] == f"00{int(row['run_id'][2:]) - 1}" for row in listed)
    assert workbench("import", "project", name).code == 0
    assert "sample-not-checked" in result()[1]

    for row in listed[:5]:
        row.update(record_correct="yes", checked_by=checker, how="In the ledger")
    hand_back(name, listed)
    assert workbench("import", "project", name).code == 0
    Path(name).unlink()
    ran = workbench("sample", "project", "--out", name)
    assert f"5 of {len(listed)} sampled runs checked" in ran.out
    again = read(name)
    assert [row["run_id"] for row in again] == [row["run_id"] for row in listed]
    assert [row["progress"] for row in again[4:6]] == ["Checked: right", "To check"]

    for row in again[5:]:
        row.update(record_correct="yes", checked_by=checker)
    hand_back(name, again)
    ran = workbench("import", "project", name)
    assert ran.code == 0 and "ruling" not in ran.err, ran.err
    assert result() == ("go-with-conditions", {"checked-by-sample"})


def test_a_formula_in_a_work_list_stays_text(workbench):
    make(rows("usual", correct="", input_id="=1+1"))
    for name, written in (("list.csv", "'=1+1"), ("list.xlsx", "=1+1")):
        workbench("sample", "project", "--out", name)
        assert {row["look_up"] for row in read(name)} == {written}


@pytest.mark.parametrize("out", ["list.txt", "absent/list.csv", "taken.csv"])
def test_nothing_is_drawn_where_the_list_cannot_be_written(workbench, out):
    make(passes(correct=""))
    Path("taken.csv").write_text("mine")
    assert workbench("sample", "project", "--out", out).code == 2
    assert "sample-not-checked" not in result()[1]
    assert Path("taken.csv").read_text() == "mine"


def test_status_gives_the_stage_the_account_and_the_rulings(workbench):
    make(passes() + rows("large", "halt") + faults())
    assert "Stage" not in workbench("status", "project").out
    workbench("set", "project", "cases.large.expected", "halt")
    workbench("set", "project", "runs.R-0001.exclusion", '{"by": "A", "reason": "Twice"}')
    Path("more.csv").write_text(as_csv(rows("invoice-1", times=1, first=4)))
    workbench("import", "project", "more.csv")
    out = workbench("status", "project").out
    assert "Stage: pilot" in out and WITHOUT in out and "95% interval" in out
    assert "1 of 34 runs was not counted (1 excluded)." in out
    assert "\n  1 run excluded (R-0001)\n" in out
