"""Whether a table's row shows an execution that the engine's own report shows too."""

from datetime import datetime, timedelta

from workbench.model.evidence.run import Run

_ROUNDING_S = 0.5


def written_starts(started: datetime) -> set[datetime]:
    """The start as a table may have it: cut or rounded to the second, or cut to the minute."""
    rounded = started + timedelta(seconds=_ROUNDING_S)
    cut = started.replace(microsecond=0)
    return {cut, rounded.replace(microsecond=0), cut.replace(second=0)}


def repeats_report(row: Run, report: Run, *, same_case: bool) -> bool:
    """Whether a row that started with the report agrees with it, and tells of nothing worse."""
    if (row.stop or report.stop) and not (same_case and row.reported is report.reported):
        return False
    if row.retries or row.as_logged or (row.model_calls or 0) > (report.model_calls or 0):
        return False
    if row.latency_s is None or report.latency_s is None:
        return same_case
    return abs(row.latency_s - report.latency_s) <= _ROUNDING_S
