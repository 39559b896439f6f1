"""Rows of trials as the records by which an execution is known."""

from datetime import datetime
from functools import cache

from workbench.rules.rows import Rows
from workbench.rules.trials.same_execution import Execution, milliseconds

EXECUTION_ID = "execution_id"
BATCH_STARTED = "batch_started"
"""A column of a results file, with the start of each test's suite."""
MAY_BE_COPY = "may_be_copy"
"""A column that marks each row which only a person's answer tells from another."""


def executions_of(rows: Rows) -> list[Execution]:
    time_of = cache(_time_of)
    return list(
        map(
            Execution,
            ((case or "").casefold() for case in rows["case_id"]),
            rows["outcome"],
            rows[EXECUTION_ID],
            map(time_of, rows["started_at"]),
            map(time_of, rows[BATCH_STARTED]),
            rows["latency_s"],
            rows["input_id"],
            rows["reference"],
        )
    )


def _time_of(text: str | None) -> int | None:
    try:
        return milliseconds(datetime.fromisoformat(text)) if text else None
    except ValueError:  # A suite's start is as its tool wrote it.
        return None
