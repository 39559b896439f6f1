"""Each tool's export is read with no options, in each form in which people pass it on."""

import json
import zipfile
from datetime import datetime

import pytest
from support.exports import (
    APPLICATION,
    BUSINESS,
    TOOLS,
    activity,
    as_odata,
    as_rows,
    cloud_run,
    execution,
    item,
    job,
    send,
    without,
    write_export,
)
from support.packs import command_line
from support.scrubbing import draft, leaks
from support.status import codes, figures, take
from support.tables import read, write_csv, write_xlsx

from workbench.actions.importing.import_plan import import_paths
from workbench.base.errors import Refusal
from workbench.readers.tables.mapping import Mapping, presets
from workbench.readers.tables.questions import NeedsAnswer

QUEUE = [
    item(1),
    item(2, "Failed", BUSINESS),
    item(3, "Retried", APPLICATION),
    item(4, reference="INV-3", retry=1, of=3),
    item(5, "Failed", APPLICATION),
    item(6, "Abandoned"),
    item(7, "In Progress"),
    item(8, "New"),
]
TRIALS = [
    ("INV-1", "success", None, 21, 0, None, None),
    ("INV-2", "halt", "Supplier is blocked", 22, 0, True, None),
    ("INV-3", "success", None, 24, 1, None, None),
    ("INV-5", "failure", "Window not found", 25, 0, None, None),
    ("INV-6", "failure", None, None, 0, None, None),
    ("INV-7", "failure", None, None, 0, None, True),
]
API = list(map(as_odata, QUEUE))


def _trials(path):
    table = read(path)
    names = (
        "reference",
        "outcome",
        "halt_reason",
        "latency_s",
        "retries",
        "declined",
        "unfinished",
    )
    rows = zip(*map(table.column, names), strict=True)
    assert set(table.column("case_id")) == {"UiPath queue"}
    return sorted((*row[:4], row[4] or 0, *row[5:]) for row in rows)


def _timed(write):
    def change(name, cell):
        is_time = "absolute" in name and cell
        return write(datetime.fromisoformat(cell)) if is_time else cell

    return as_rows([{name: change(name, cell) for name, cell in row.items()} for row in QUEUE])


def _american(time):
    return f"{time.month}/{time.day}/{time.year} {time.hour}:{time:%M:%S} AM"


def _serial(time):
    return (time - datetime.fromisoformat("1899-12-30")).total_seconds() / 86_400


def _camel_case(value):
    if not isinstance(value, dict):
        return value
    given = ((key, inner) for key, inner in value.items() if inner is not None)
    return {key[0].lower() + key[1:]: _camel_case(inner) for key, inner in given}


def _text(path, text, encoding="utf-8"):
    path.write_text(text, encoding=encoding)
    return path


CSV_FORMS = {
    "as-exported": as_rows(QUEUE),
    "newest-first": as_rows(QUEUE[::-1]),
    "columns-reversed": [row[::-1] for row in as_rows(QUEUE)],
    "under-a-title": [["#TYPE System.Management.Automation.PSCustomObject"], *as_rows(QUEUE)],
    "no-ids": as_rows(without(QUEUE, "Id", "Key", "AncestorId")),
    "no-retry-columns": as_rows(without(QUEUE, "AncestorId", "Retry No.")),
    "no-duration": as_rows(without(QUEUE, "Transaction Execution Time", "Specific Data")),
    "no-times": as_rows(without(QUEUE, "Started (absolute)", "Ended (absolute)")),
    "american": _timed(_american),
    "cut-to-minutes": _timed("{:%d.%m.%Y %H:%M}".format),
    "only-minutes-left": _timed("{:%M:%S}.1".format),
    "ids-rounded": as_rows([row | {"Id": "1.23457E+11", "AncestorId": ""} for row in QUEUE]),
}
JSON_FORMS = {
    "odata": json.dumps({"@odata.count": 8, "value": API}),
    "bare-list": json.dumps(API),
    "cli": json.dumps({"Result": "Success", "Data": list(map(_camel_case, API))}, indent=1),
    "other-wrapper": json.dumps({"queueItems": API}),
    "lines": "\n".join(map(json.dumps, API)),
}


@pytest.mark.parametrize("form", CSV_FORMS)
def test_each_form_of_the_queue_csv_gives_the_same_trials(tmp_path, form):
    found = _trials(write_csv(tmp_path / "q.csv", CSV_FORMS[form], ";", "utf-16"))
    if form in ("no-times", "only-minutes-left"):  # Nothing shows that 0 is no duration.
        found[4] = (*found[4][:3], None, *found[4][4:])
    assert found == TRIALS


@pytest.mark.parametrize("form", JSON_FORMS)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_each_form_of_the_queue_json_gives_the_same_trials(tmp_path, form, encoding):
    assert _trials(_text(tmp_path / "q.json", JSON_FORMS[form], encoding)) == TRIALS


def test_the_queue_as_a_workbook_gives_the_same_trials(tmp_path):
    assert _trials(write_xlsx(tmp_path / "q.xlsx", Items=_timed(_serial))) == TRIALS


def test_one_item_needs_no_list(tmp_path):
    assert _trials(write_export(tmp_path / "q.json", API[1])) == TRIALS[1:2]


def test_american_times_are_month_first_unless_the_user_says(tmp_path):
    path = write_csv(tmp_path / "q.csv", CSV_FORMS["american"])
    assert read(path).column("started_at")[0] == "2026-03-02T09:01:08+00:00"
    assert "read month first" in " ".join(read(path).notes)
    assert read(path, date_order="dmy").column("started_at")[0] == "2026-02-03T09:01:08+00:00"


def test_a_queue_is_one_case_with_every_execution_in_the_account(session):
    plan = send(session, QUEUE)
    assert figures(session, "cases", "trials", "halts", "failures") == (1, 5, 1, 2)
    assert figures(session, "retried_runs", "unfinished_runs", "left_out_runs") == (1, 1, 0)
    assert plan.warnings == ["export.csv: Never started, and so no trials: New (1)."]
    assert not codes(session) & {"adverse-trial-mapped-away", "rulings-improved-result"}
    assert [run.wrote for run in session.evidence.runs][4] == "maybe"
    assert len({digest for run in session.evidence.runs for digest in run.inputs}) == 6


@pytest.mark.parametrize(("record", "key", "states", "case"), TOOLS)
def test_each_tool_is_recognised_in_a_zip(session, tmp_path, record, key, states, case):
    # The last two are words for a success in a table, and none of this tool's.
    states = (*states, "Passed", "verified", "")
    records = [record(f"x{n}", state) for n, state in enumerate(states)]
    with zipfile.ZipFile(tmp_path / "sent.zip", "w") as archive:
        archive.writestr("logs/export.json", json.dumps({key: records}))
    plan = take(session, tmp_path / "sent.zip")
    assert [(r.case_id, r.reported, r.latency_s, r.unfinished) for r in session.evidence.runs] == [
        (case, "success", 5.5, False),
        (case, "failure", 5.5, False),
        *[(case, "failure", None, True)] * 4,
    ]
    assert "being unknown: Passed (1), verified (1) and blank (1)" in plan.warnings[-1]
    assert "adverse-trial-mapped-away" not in codes(session)


def test_the_tools_above_and_the_queue_are_all_the_presets():
    assert len(presets()) == len(TOOLS) + 1


@pytest.mark.parametrize(
    ("page", "is_partial"),
    [({"total": 90, "totalFilter": 1}, False), ({"total": 90, "totalFilter": 2}, True)],
)
def test_a_filtered_total_says_whether_pages_are_missing(session, page, is_partial):
    send(session, {"page": page, "list": [activity("a", "COMPLETED")]}, "activity.json")
    assert ("partial-export" in codes(session, "gap")) == is_partial


def test_an_item_that_failed_twice_and_waits_is_a_gap(session):
    attempts = [item(1, "Retried", APPLICATION), item(2, "Retried", APPLICATION, "INV-1", 1, 1)]
    send(session, [*attempts, item(3, "New", "", "INV-1", 2, 2), item(4)])
    assert figures(session, "trials", "retried_runs", "unfinished_runs") == (1, 2, 1)
    assert "unfinished-run" in codes(session, "gap")


def test_a_reference_that_comes_again_is_another_item_unless_it_is_a_retry(session):
    by_hand = item(4, reference="INV-1") | {"Manual AncestorId": 3}
    failures = [item(n, "Failed", APPLICATION, "INV-1") for n in (1, 3)]
    send(session, [failures[0], item(2, reference="INV-1"), failures[1], by_hand])
    found = [(run.reported, run.retries) for run in session.evidence.runs]
    assert found == [("failure", 0), ("success", 0), ("success", 1)]


def test_an_attempt_that_left_a_wrong_record_is_no_mere_retry(session):
    checks = [{"record_correct": "no"}, {"record_correct": "yes"}]
    attempts = [execution(1, "error"), execution(2, of=1)]
    send(session, [a | check for a, check in zip(attempts, checks, strict=True)], "n8n.json")
    assert figures(session, "trials", "failures") == (2, 1)


def test_ancestors_that_go_round_in_a_circle_leave_a_failure(session):
    send(session, [execution(1, "error", of=2), execution(2, "error", of=1)], "n8n.json")
    assert figures(session, "trials", "failures", "retried_runs") == (1, 1, 1)


def test_an_id_twice_counts_once_or_is_refused(session):
    with pytest.raises(NeedsAnswer, match="row 3: it has the id of row 2"):
        send(session, [item(1), item(1, "Failed", APPLICATION)])
    send(session, [item(1, "In Progress"), item(1), item(1)])
    assert figures(session, "trials", "unfinished_runs", "copied_runs") == (1, 0, 2)


def test_a_row_that_is_no_item_is_refused_and_not_taken_as_unfinished(session):
    footer = dict.fromkeys(QUEUE[0], "") | {"Status": "Exported"}
    with pytest.raises(NeedsAnswer, match="row 3, column Status: ‘Exported’"):
        send(session, [item(1), footer])


def test_a_queue_in_which_nothing_has_run_says_so(session):
    with pytest.raises(Refusal, match="none of its items has started"):
        send(session, [item(1, "New"), item(2, "Deleted")])


def test_a_damaged_export_in_a_folder_stops_the_import(session, tmp_path):
    write_export(tmp_path / "sent/monday.csv", QUEUE[:1])
    damaged = write_export(tmp_path / "sent/tuesday.csv", QUEUE[1:])
    damaged.write_bytes(damaged.read_bytes() + b'Failed,"cut off')
    with pytest.raises(Refusal, match=r"tuesday\.csv"):
        take(session, tmp_path / "sent")


def test_several_processes_are_asked_about(capsys, tmp_path):
    jobs = [job(1, "Post"), job(2, "Fetch", "Faulted"), job(3, "Fetch", "Pending")]
    path, workbench = write_export(tmp_path / "jobs.json", {"Data": jobs}), command_line(capsys)
    workbench("new", tmp_path / "p")
    asked = workbench("import", tmp_path / "p", path)
    assert asked.code == 2
    assert "--system Fetch (2 rows) or --system Post (1 row) or --system all" in asked.err
    assert workbench("import", tmp_path / "p", path, "--system", "Mail").code == 2
    assert workbench("import", tmp_path / "p", path, "--system", "post").code == 0
    status = workbench("status", tmp_path / "p", "--json").json
    counts = [status["metrics"][f"sprint.{n}"]["value"] for n in ("trials", "left_out_runs")]
    assert counts == [1, 1]
    assert "adverse-trial-mapped-away" not in {finding["code"] for finding in status["findings"]}


def test_an_answer_about_one_file_leaves_out_no_other(session, tmp_path):
    write_export(tmp_path / "sent/jobs.json", [job(1, "Post"), job(2, "Fetch")])
    write_export(tmp_path / "sent/n8n.json", {"data": [execution(3, "error")], "nextCursor": "a"})
    import_paths(session, [tmp_path / "sent"], mapping=Mapping(system="Post"))
    assert figures(session, "cases", "failures", "left_out_runs") == (2, 1, 1)


def test_no_item_data_and_no_signed_link_is_in_a_scrubbed_pack(session):
    failed = cloud_run("run-2", "Failed")
    failed["properties"]["error"] = {"message": "403 from https://flows.invalid/a?sig=OtherSecret"}
    send(session, {"value": [cloud_run("run-1", "Succeeded"), failed]}, "runs.json")
    send(session, QUEUE)
    private = ["SignedSecret123", "OtherSecret", "Wilhelmina", "Stroud", "INV-2"]
    assert leaks(draft(session).text, private) == []
    assert "OtherSecret" in draft(session, raw=True).text
