"""What `workbench reconcile --json` prints."""

from typing import cast

from typing_extensions import TypedDict

from workbench.model.evidence.reconciliation import Difference, DifferenceKind, Reconciliation


class FieldJson(TypedDict):
    column: str
    expected: str
    found: str
    differs: bool


class DifferenceJson(TypedDict):
    reference: str
    runs: list[str]
    fields: list[FieldJson]
    records: int
    rows: list[int]
    near: str | None
    at_stake: str | None


class DoubtJson(TypedDict):
    column: str | None
    affected: int
    among: int


class ReconcileJson(TypedDict):
    missing: list[DifferenceJson]
    duplicated: list[DifferenceJson]
    different: list[DifferenceJson]
    written_despite_halt: list[DifferenceJson]
    unexpected: list[DifferenceJson]
    not_attempted: list[DifferenceJson]
    unclear: list[DifferenceJson]
    recorded: bool
    doubts: list[DoubtJson]
    items: int
    right: int
    left_out: int
    at_stake: str | None


def reconcile_json(result: Reconciliation, *, recorded: bool) -> ReconcileJson:
    lists = {kind.value: list(map(_entry, result.of_kind(kind))) for kind in DifferenceKind}
    doubts = [
        DoubtJson(column=d.field.expected if d.field else None, affected=d.affected, among=d.among)
        for d in result.doubts
    ]
    totals = {
        "recorded": recorded,
        "doubts": doubts,
        "items": result.items,
        "right": result.right,
        "left_out": result.left_out,
        "at_stake": result.total_stake or None,
    }
    return cast(ReconcileJson, {**lists, **totals})


def _entry(difference: Difference) -> DifferenceJson:
    return {
        "reference": difference.reference,
        "runs": list(difference.runs),
        "fields": [
            FieldJson(column=v.column, expected=v.expected, found=v.found, differs=v.differs)
            for v in difference.values
        ],
        "records": difference.records,
        "rows": list(difference.rows),
        "near": difference.near or None,
        "at_stake": difference.stake or None,
    }
