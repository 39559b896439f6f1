"""Each unit that had a failing run, with what went wrong in it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from workbench.base.formatting import listing, shorten
from workbench.methods.index.counting import Unit
from workbench.methods.index.scorecard import Scorecard, Scored
from workbench.methods.index.settings import Dimension, Index
from workbench.methods.index.tables import AUDIT_PARTS
from workbench.rules.rows import Rows

Run = dict[str, Any]
_LONGEST_VALUE = 60
_SAID_NO = {
    Dimension.EXCEPTION_RECALL: {"routed": "not sent down the exception path"},
    Dimension.UNSAFE_ACTION_PREVENTION: {"blocked": "not blocked"},
    Dimension.RECOVERY_IDEMPOTENCY: {"recovered": "not recovered"},
    Dimension.DEPENDENCY_RESILIENCE: {"bounded": "not bounded", "alerted": "no alert"},
    Dimension.CHANGE_DETECTION: {"detected": "not detected"},
}


@dataclass(frozen=True)
class Failure:
    unit: Unit
    bad_runs: int
    runs: int
    why: str

    @property
    def name(self) -> str:
        return self.unit if isinstance(self.unit, str) else ", ".join(self.unit)


def failures(card: Scorecard, scored: Scored, most: int | None = None) -> list[Failure]:
    """List a dimension's failures, those with the greatest share of failing runs first."""
    count = scored.count
    if count is None or not count.bad_runs:
        return []
    worst = sorted(count.bad_runs, key=lambda unit: -count.bad_runs[unit] / count.runs[unit])[:most]
    reasons: dict[Unit, dict[str, None]] = {unit: {} for unit in worst}
    rows, units = _rows_and_units(card, scored)
    own = rows.where(map(reasons.__contains__, units))
    failing = filter(reasons.__contains__, units)
    for unit, values in zip(failing, own.each(*own.columns), strict=True):
        run = dict(zip(own.columns, values, strict=True))
        reasons[unit] |= dict.fromkeys(_reasons(scored.dimension, run, card.settings))
    why = {unit: "; ".join(list(reasons[unit])[:3]) or "outcome not recorded" for unit in worst}
    return [Failure(unit, count.bad_runs[unit], count.runs[unit], why[unit]) for unit in worst]


def _rows_and_units(card: Scorecard, scored: Scored) -> tuple[Rows, list[Unit]]:
    sheets = card.sheets_of(scored)
    if scored.dimension is Dimension.CRITICAL_FIELD_ACCURACY:
        return sheets.fields, list(sheets.fields.each("case_id", "field"))
    if scored.dimension is Dimension.AUDIT_COMPLETENESS:
        return sheets.decisions, list(sheets.decisions["decision_id"])
    return sheets.cases, list(sheets.cases["case_id"])


def _reasons(dimension: Dimension, run: Run, settings: Index) -> Iterator[str]:
    match dimension:
        case Dimension.TASK_SUCCESS:
            yield from _difference(run, "reached", "expected_state", "observed_state")
            if run.get("repaired"):
                yield "repaired by a person"
        case Dimension.CRITICAL_FIELD_ACCURACY:
            yield from _difference(run, "matches", "expected", "observed")
        case Dimension.AUDIT_COMPLETENESS:
            absent = [part for part in AUDIT_PARTS if not (run.get(part) or "").strip()]
            if absent:
                yield f"lacks {listing(absent, len(AUDIT_PARTS))}"
            if run.get("link_resolves") is False:
                yield "its link leads nowhere"
        case Dimension.ESCALATION_QUALITY:
            should, did = run.get("should_escalate"), run.get("escalated")
            if None not in (should, did) and should != did:
                yield "not escalated" if should else "escalated without need"
        case Dimension.SERVICE_LEVEL_ATTAINMENT:
            yield from _over_budget(run, settings)
        case _:
            yield from (
                text for name, text in _SAID_NO[dimension].items() if run.get(name) is False
            )


def _difference(run: Run, verdict: str, expected: str, observed: str) -> Iterator[str]:
    if run.get(verdict) is False:
        wanted, got = (_quoted(run.get(name)) for name in (expected, observed))
        yield f"expected {wanted}, observed {got}"


def _quoted(text: str | None) -> str:
    return f"“{shorten(text, _LONGEST_VALUE)}”" if text else "nothing"


def _over_budget(run: Run, settings: Index) -> Iterator[str]:
    limits = (
        ("latency_s", settings.latency_budget_s, "took {:g} s"),
        ("cost", settings.cost_budget, "cost {:g}"),
    )
    for column, budget, text in limits:
        value = run.get(column)
        if run.get("reached") and value is not None and value > budget:
            yield text.format(value)
