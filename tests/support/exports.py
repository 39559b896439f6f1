"""Small synthetic exports in the forms that automation tools write."""

import json
from datetime import datetime, timedelta

from support.tables import write_csv
from workbench.actions.importing.import_plan import import_paths
from workbench.readers.tables.mapping import Mapping

BUSINESS, APPLICATION = "BusinessException", "ApplicationException"
START, END = "2026-03-02T09:00:00.1234567Z", "2026-03-02T09:00:05.6234567Z"
_FIRST_START = datetime.fromisoformat("2026-03-02T09:00:07.120")
_REASONS = {BUSINESS: "Supplier is blocked", APPLICATION: "Window not found"}


def times(number):
    """When the execution with this number started and ended."""
    start = _FIRST_START + timedelta(seconds=61 * number)
    return start, start + timedelta(seconds=20 + number % 7)


def item(number, status="Successful", exception="", reference=None, retry=0, of="", **more):
    """A row of Orchestrator's CSV export."""
    start, end = (time.isoformat(" ", "milliseconds") for time in times(number))
    has_ended = status in ("Successful", "Failed", "Retried")
    return {
        "Status": status,
        "Revision": "None",
        "Reference": f"INV-{number}" if reference is None else reference,
        "Exception": exception,
        "Started (absolute)": "" if status in ("New", "Deleted") else start,
        "Ended (absolute)": end if has_ended else "",
        "Transaction Execution Time": 20 + number % 7 if has_ended else 0,
        "AncestorId": of,
        "Retry No.": retry,
        "Manual AncestorId": "",
        "Specific Data": json.dumps({"DynamicProperties": {"Payee": "Wilhelmina Stroud"}}),
        "Key": f"key-{number}",
        "Exception Reason": _REASONS.get(exception, ""),
        "Id": number,
    } | more


def as_odata(row, **more):
    """The same item, as Orchestrator's API gives it."""
    start, end = (row[f"{name} (absolute)"] for name in ("Started", "Ended"))
    exception = {"Reason": row["Exception Reason"], "Type": row["Exception"]}
    return {
        "Status": row["Status"].replace(" ", ""),
        "ReviewStatus": "None",
        "Reference": row["Reference"] or None,
        "ProcessingException": exception if row["Exception"] else None,
        "StartProcessing": start.replace(" ", "T") + "Z" if start else None,
        "EndProcessing": end.replace(" ", "T") + "Z" if end else None,
        "AncestorId": row["AncestorId"] or None,
        "RetryNumber": row["Retry No."],
        "Key": row["Key"],
        "Id": row["Id"],
    } | more


def execution(number, status="success", of=None, **more):
    """An execution of n8n."""
    start, end = (time.isoformat(timespec="milliseconds") + "Z" for time in times(number))
    return {
        "id": str(number),
        "retryOf": of and str(of),
        "status": status,
        "startedAt": start,
        "stoppedAt": end,
        "workflowId": "wf1",
    } | more


def job(number, process, state="Successful"):
    start, end = (time.isoformat(timespec="milliseconds") + "Z" for time in times(number))
    ran = {} if state == "Pending" else {"StartTime": start, "EndTime": end}
    return {"Key": f"job-{number}", "State": state, "ProcessName": process} | ran


def cloud_run(name, status):
    link = {"uri": "https://flows.invalid/contents?sig=SignedSecret123"}
    trigger = {"status": "Succeeded", "inputsLink": link}
    times = {"startTime": START, "endTime": END}
    return {"name": name, "properties": times | {"status": status, "trigger": trigger}}


def _session(name, status):
    times = {"startedon": START, "completedon": END}
    return {"flowsessionid": name, "statecode": 0, "statuscode": status} | times


def activity(name, status):
    times = {"startDateTime": START, "endDateTime": END}
    return {"id": name, "fileName": "PostInvoice", "status": status} | times


def _prism_item(name, state):
    item = {"id": name, "keyValue": name, "state": state, "status": "Completed"}
    return item | {"attemptNumber": 1, "attemptWorkTimeInSeconds": 5.5}


def _execution(name, status):
    return execution(0, status, id=name, startedAt=START, stoppedAt=END)


def _job(name, state):
    return job(0, "Post", state) | {"Key": name, "StartTime": START, "EndTime": END}


TOOLS = [
    (cloud_run, "value", ("Succeeded", "TimedOut", "Running"), "Cloud flow"),
    (_session, "value", (4, 8, 2), "Desktop flow"),
    (activity, "list", ("COMPLETED", "RUN_ABORTED", "UPDATE"), "PostInvoice"),
    (_prism_item, "items", ("Completed", "Exceptioned", "Locked"), "Blue Prism queue"),
    (_execution, "data", ("success", "crashed", "waiting"), "n8n workflow"),
    (_job, "Data", ("Successful", "Stopped", "Running"), "Post"),
]
"""For each other tool: a record, the key of their list, three states, and the case."""


def without(rows, *columns):
    return [{name: cell for name, cell in row.items() if name not in columns} for row in rows]


def as_rows(records):
    return [list(records[0]), *(list(record.values()) for record in records)]


def write_export(path, content):
    if path.suffix == ".csv":
        return write_csv(path, as_rows(content), encoding="utf-8-sig")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(content, indent=1), encoding="utf-8")
    return path


def send(session, content, name="export.csv", replaces="", **answers):
    """Import an export, with no mapping but these answers."""
    path = write_export(session.folder.path.parent / name, content)
    return import_paths(session, [path], mapping=Mapping(**answers), replaces=replaces)
