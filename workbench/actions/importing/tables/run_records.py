"""Rows of tables as the same runs, checks and steps that an engine's files become."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from workbench.base import clock
from workbench.base.jsonio import digest_of
from workbench.model.evidence.bundle import Step
from workbench.model.evidence.reasons import general_reason
from workbench.model.evidence.run import (
    CHECK_COLUMNS,
    RUN_COLUMNS,
    CheckSource,
    EffectResult,
    RecordCheck,
    Run,
    Stop,
)
from workbench.model.evidence.vocabulary import CLAIMS_SUCCESS, Found, Presence
from workbench.model.project.workflow import TypedStep
from workbench.readers.tables.as_logged import CASE_BY_HAND, DECLINED, MARKS
from workbench.readers.tables.runs.executions import MAY_BE_COPY
from workbench.rules.rows import Rows

_PRESENCE = {True: Presence.PRESENT, False: Presence.ABSENT}
_FIELD_OF_COLUMN = {
    "outcome": "reported",
    "bundle_digest": "bundle_digest",
    MAY_BE_COPY: MAY_BE_COPY,
    CASE_BY_HAND: CASE_BY_HAND,
    "reference": "reference",
    **{name: name for name in ("case_id", "trial", "fault_class", "expected", "wrote", "retries")},
    **{name: name for name in ("model_calls", "cost", "latency_s", "started_at", *MARKS)},
}


def build_runs(
    rows: Rows, ids: Sequence[str], keys: Sequence[str], paths: Sequence[str]
) -> list[Run]:
    """Make a run of each row. Rows that say the same share their stop and effects."""
    columns: dict[str, Sequence[Any]] = {"id": ids, "key": keys, "path": paths}
    columns |= {field: rows[name] for name, field in _FIELD_OF_COLUMN.items() if rows.has(name)}
    columns["stop"] = list(map(cache(_stop), rows["outcome"], rows["halt_reason"]))
    if rows.has(DECLINED):
        general = cache(general_reason)
        columns["declined_for"] = [
            general(reason or "") if is_declined else None
            for is_declined, reason in rows.each(DECLINED, "halt_reason")
        ]
    if rows.has("effect_verdict"):
        columns["effects"] = list(map(cache(_effects), rows["effect_verdict"], rows["strength"]))
    if rows.has("input_id"):
        columns["inputs"] = list(map(_inputs, rows["input_id"]))
    if rows.has("wrote"):
        columns["denies_write"] = [wrote == "no" or None for wrote in rows["wrote"]]
    if rows.has("bundle_digest"):  # A person cannot tell which of a bundle's two digests it is.
        columns["contract"] = rows["bundle_digest"]
    return RUN_COLUMNS.from_columns(columns) if ids else []


def _stop(outcome: str, reason: str | None) -> Stop | None:
    return None if outcome in CLAIMS_SUCCESS else Stop(reason=reason or "")


def _effects(verdict: Any, strength: Any) -> tuple[EffectResult, ...] | None:
    return (EffectResult(verdict=verdict, strength=strength),) if verdict else None


def _inputs(input_id: str | None) -> tuple[str, ...] | None:
    return (digest_of(input_id),) if input_id else None


def build_checks(rows: Rows, run_ids: Sequence[str], table: str, user: str) -> list[RecordCheck]:
    """Make a record check of each row. Each must say whether its record is correct."""
    columns: dict[str, Sequence[Any]] = {
        "run_id": run_ids,
        "found": [Found.RIGHT if is_right else Found.WRONG for is_right in rows["record_correct"]],
        "source": [CheckSource.PERSON if by else CheckSource.TABLE for by in rows["checked_by"]],
        "checked_by": rows["checked_by"],
        "how_in_table": rows["how"],
        "corrects": rows["corrects"],
    }
    alike = {"recorded_by": user, "at": clock.now(), "table": table}
    columns |= {name: [value] * len(run_ids) for name, value in alike.items()}
    return CHECK_COLUMNS.from_columns(columns) if run_ids else []


def steps_of_rows(rows: Rows) -> tuple[Step, ...]:
    steps = []
    for values in rows.each(*rows.columns):
        fields = {
            name: _PRESENCE[value] if isinstance(value, bool) else value
            for name, value in zip(rows.columns, values, strict=True)
            if value is not None
        }
        step = TypedStep.model_validate(fields).as_step()
        # A class that was confirmed must not outlive a correction that proposes another.
        fingerprint = digest_of([step.fingerprint, step.risk, step.effect])
        steps.append(step.model_copy(update={"fingerprint": fingerprint}))
    return tuple(steps)
