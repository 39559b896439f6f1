"""The result record and the whole tables, for the pack."""

from collections.abc import Iterator, Sequence
from typing import Any

from workbench.base.csvio import Value, to_csv
from workbench.base.jsonio import readable
from workbench.methods.common.table_rows import table_csv
from workbench.methods.index.failures import failures
from workbench.methods.index.protocol import stated_limitations
from workbench.methods.index.scorecard import Scorecard
from workbench.methods.index.settings import Gate
from workbench.methods.index.tables import CASES, DECISIONS, FIELDS
from workbench.model.evidence.table import TableKind
from workbench.rules.rows import Rows

RESULT = "index-result.json"
FAILURES = "index-failures.csv"
COMPONENTS = "index-components.csv"


def pack_files(card: Scorecard) -> dict[str, bytes]:
    current = card.tables.current
    tables = ((CASES, current.cases), (FIELDS, current.fields), (DECISIONS, current.decisions))
    return {
        RESULT: readable(result_record(card)),
        COMPONENTS: to_csv(_components(card)),
        FAILURES: to_csv(_failures(card)),
        **{f"{kind.name}.csv": _whole(card, kind, rows) for kind, rows in tables if rows},
    }


def result_record(card: Scorecard) -> dict[str, Any]:
    """Fill in the method's own template of a result. Null is not stated, or not ruled on."""
    settings, identified = card.settings, card.sprint.identified
    records = settings.protocol
    gates = {gate: ruling.result.value for gate, ruling in settings.gates.items()}
    unmeasured = [s.dimension.label for s in card.dimensions.values() if s.count is None]
    return {
        "workflowId": identified["workflow_name"] or None,
        "workflowVersion": identified["workflow_version"] or None,
        "evaluationSetVersion": records.set_version.strip() or None,
        "evaluationDate": records.evaluation_date and records.evaluation_date.isoformat(),
        "accountableOwner": settings.owner.strip() or None,
        "hardGates": {gate.value: gates.get(gate) for gate in Gate},
        "dimensionRatings": {name.value: s.rating for name, s in card.dimensions.items()},
        "totalScore": float(card.total) if card.is_measured else None,
        "evidenceLocation": records.evidence_location.strip() or None,
        "limitations": [
            *stated_limitations(card),
            *(f"{label} was not measured, and is rated 0." for label in unmeasured),
        ],
    }


def _components(card: Scorecard) -> Iterator[Sequence[Value]]:
    header = "dimension source unit numerator denominator value low high rating weight component"
    yield [*header.split(), "to_next_rating"]
    for name, scored in card.dimensions.items():
        metric = scored.metric()
        yield (
            *(name, scored.source, card.unit_of(scored)),
            *(metric.numerator, metric.denominator, metric.value, metric.low, metric.high),
            *(scored.rating, scored.scale.weight, float(scored.component), scored.to_next_rating),
        )


def _failures(card: Scorecard) -> Iterator[Sequence[Value]]:
    yield ("dimension", "id", "field", "failing_runs", "runs", "why")
    for scored in card.dimensions.values():
        for failure in failures(card, scored):
            unit = (failure.unit, "") if isinstance(failure.unit, str) else failure.unit
            yield (scored.dimension, *unit, failure.bad_runs, failure.runs, failure.why)


def _whole(card: Scorecard, kind: TableKind, rows: Rows) -> bytes:
    if "case_id" not in rows.columns:
        return table_csv(kind, rows)
    return table_csv(kind, rows, excluded=[c in card.settings.exclusions for c in rows["case_id"]])
