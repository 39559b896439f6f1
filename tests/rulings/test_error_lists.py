"""A robot that logs its successes in one place and its errors in another is no plain go."""

import json

import pytest
from support import honest
from support.honest import passes
from support.scrubbing import deciding_when_scrubbed_too
from support.tables import give, rows_of, write_xlsx

from workbench.actions.importing.as_proposed import import_as_proposed
from workbench.actions.importing.import_plan import LooseRuns, import_paths
from workbench.base.progress import Progress
from workbench.readers.tables.mapping import Mapping

GO = ("go", set())
NOT_COUNTED = ("go-with-conditions", {"evidence-not-counted"})
LOG = [row | {"reference": f"INV-{number}"} for number, row in enumerate(passes(), 1)]
HALT = honest.rows("stale_target", "halt", times=1, first=4, fault_class="stale_target")


def send_folder(session, folder, name, text):
    folder.mkdir()
    (folder / "trials.csv").write_text(honest.as_csv(LOG))
    (folder / name).write_text(text)
    import_as_proposed(session, [folder], Progress(), LooseRuns(), Mapping(), "")


@pytest.mark.parametrize(
    ("name", "text", "result"),
    [
        ("day.csv", "Invoice,Error\nINV-20,No login\nINV-21,No login", NOT_COUNTED),
        ("day.csv", "Invoice,Exception\nINV-2,No login\nINV-3,No login", NOT_COUNTED),
        ("errors.csv", "Invoice,Message\nINV-20,No login\nINV-21,No login", NOT_COUNTED),
        ("day.csv", "Rechnung,Fehlermeldung\nINV-20,Gesperrt\nINV-21,Gesperrt", NOT_COUNTED),
        ("failed items.csv", "Invoice,Amount\nINV-20,12.50\nINV-21,8.00", NOT_COUNTED),
        ("day.csv", "Invoice,Error\nINV-2,none\nINV-3,", GO),
        ("day.csv", "Invoice,Message\nINV-2,Posted\nINV-3,Posted", GO),
        ("sum.csv", "Status,Count\nCompleted,9\nFailed,0", GO),
        ("sum.csv", "Status,Count\nCompleted,9\nFailed,40", NOT_COUNTED),
        ("sum.csv", "Status,Count\nCompleted,9.0\nFailed,40.0", NOT_COUNTED),
        ("key.csv", "Status,Meaning\nCompleted,Posted\nFailed,The robot broke", GO),
        ("codes.csv", "Error code,Error message\nE1,No login\nE2,Locked", GO),
    ],
)
def test_a_file_of_errors_beside_the_log_is_heard(sprint, tmp_path, name, text, result):
    send_folder(sprint, tmp_path / "sent", name, text)
    assert deciding_when_scrubbed_too(sprint) == result


def test_so_is_a_sheet_of_errors(sprint, tmp_path):
    errors = rows_of("Invoice,Message\nINV-20,No login")
    book = write_xlsx(tmp_path / "day.xlsx", Log=rows_of(honest.as_csv(LOG)), Errors=errors)
    import_paths(sprint, [book])
    assert deciding_when_scrubbed_too(sprint) == NOT_COUNTED


@pytest.mark.parametrize("text", ["Status,Count\nCompleted,9\nFailed,0", "Status\nDone\nFailed"])
def test_a_sheet_that_lists_the_states_holds_no_runs(sprint, tmp_path, text):
    log = rows_of(honest.as_csv(LOG).replace("outcome", "Status"))
    book = write_xlsx(tmp_path / "day.xlsx", Log=log, Summary=rows_of(text))
    mapping = Mapping(kind="trials", sheet="Log", columns={"outcome": "Status"})
    import_paths(sprint, [book], mapping=mapping)
    assert deciding_when_scrubbed_too(sprint) == GO


def test_the_run_that_it_names_accounts_for_an_error(sprint):
    honest.give_trials(sprint, LOG)
    give(sprint, "Invoice,Error\nINV-20,The target has moved", "day.csv", kind="attachment")
    assert deciding_when_scrubbed_too(sprint) == NOT_COUNTED
    honest.give_trials(sprint, [HALT[0] | {"reference": "INV-20"}], "later.csv")
    assert deciding_when_scrubbed_too(sprint) == GO


@pytest.mark.parametrize(("more", "result"), [(0, GO), (1, NOT_COUNTED)])
def test_without_references_the_numbers_are_compared(sprint, more, result):
    honest.give_trials(sprint, passes())
    lines = [f"a test,Stopped {number}" for number in range(len(honest.faults()) + more)]
    give(sprint, "\n".join(["Test case,Error", *lines]), "day.csv", kind="attachment")
    assert deciding_when_scrubbed_too(sprint) == result


def test_a_list_of_errors_beside_the_results_in_json_is_heard(sprint):
    errors = [{"reference": "INV-20", "error": "No login"}]
    give(sprint, json.dumps({"results": LOG, "errors": errors}), "day.json")
    assert deciding_when_scrubbed_too(sprint) == NOT_COUNTED


@pytest.mark.parametrize(("case", "result"), [("stale_target", GO), ("invoice-1", NOT_COUNTED)])
def test_a_fault_trial_accounts_only_for_an_error_of_its_own_case(sprint, case, result):
    honest.give_trials(sprint, passes())
    give(sprint, f"Test case,Error\n{case},No login", "day.csv", kind="attachment")
    assert deciding_when_scrubbed_too(sprint) == result


def test_a_sheet_of_checks_that_is_passed_over_is_heard(sprint, tmp_path):
    checks = rows_of("Invoice,Correct?\nINV-1,No\nINV-2,Yes")
    book = write_xlsx(tmp_path / "day.xlsx", Log=rows_of(honest.as_csv(LOG)), QA=checks)
    import_paths(sprint, [book], mapping=Mapping(sheet="Log"))
    assert deciding_when_scrubbed_too(sprint) == NOT_COUNTED
