"""The economic model's metrics, and where it is unsupported or falls short."""

from collections.abc import Iterator
from decimal import Decimal

from workbench.base.formatting import listing, percent
from workbench.model.project.economics import Economics
from workbench.rules.finding import SPRINT_RULES, Finding, Topic, refs
from workbench.rules.metric import NOT_MEASURED, Metric, State, amount
from workbench.rules.sprint.economics import (
    LABELS,
    OPTIONAL,
    EconomicModel,
    Scenario,
    build_model,
    inputs_of,
    money,
    months,
)
from workbench.rules.sprint.identification import missing_fields

_NEVER = Metric(State.NOT_APPLICABLE, note="never")
_FIGURES = ("net_monthly", "first_year", "payback_months")


def economics_metrics(model: EconomicModel | None) -> dict[str, Metric]:
    metrics = {}
    for prefix, case in (("", "expected"), ("conservative_", "conservative")):
        for name in _FIGURES:
            if model is None:
                metrics[prefix + name] = NOT_MEASURED
            else:
                value = getattr(getattr(model, case), name)
                metrics[prefix + name] = _NEVER if value is None else amount(float(value))
    return metrics


def economics_findings(
    economics: Economics, model: EconomicModel | None, measured: dict[str, Metric]
) -> Iterator[Finding]:
    inputs = inputs_of(economics)
    empty = {
        f"economics.{name}": LABELS[name]
        for name, given in inputs.items()
        if given.value is None and name not in OPTIONAL
    }
    if economics.recovered_value.value and economics.recovered_stage is None:
        empty["economics.recovered_stage"] = "Stage of the recovered value"
    yield from missing_fields(Topic.ECONOMICS, empty)

    if unattributed := unattributed_inputs(economics):
        yield SPRINT_RULES["unattributed-input"].found(
            f"No source or date for: {listing(LABELS[name].lower() for name in unattributed)}.",
            refs("field", (_lacking_key(economics, name) for name in unattributed)),
        )
    if model:
        yield from _threshold_findings(economics, model)
        yield from _against_trials(economics, model.expected, measured)


def _lacking_key(economics: Economics, name: str) -> str:
    has_source = inputs_of(economics)[name].source.strip()
    return f"economics.{name}.{'date' if has_source else 'source'}"


def unattributed_inputs(economics: Economics) -> list[str]:
    used = {
        n: given for n, given in inputs_of(economics).items() if given.value or n not in OPTIONAL
    }
    return [
        name
        for name, given in used.items()
        if given.value is not None and not (given.source.strip() and given.date)
    ]


def misses_threshold(economics: Economics) -> bool:
    model = build_model(economics)
    return bool(model and _missed(economics, model.conservative))


def _missed(economics: Economics, worst: Scenario) -> list[str]:
    agreed, currency = economics.thresholds, economics.currency
    missed = []
    for label, figure, floor in (
        ("net saving a month", worst.net_monthly, agreed.net_monthly),
        ("first year", worst.first_year, agreed.first_year),
    ):
        if floor is not None and figure < floor:
            missed.append(f"{label} {money(figure, currency)} against {money(floor, currency)}")
    payback, longest = worst.payback_months, agreed.payback_months
    if longest is not None and (payback is None or payback > longest):
        missed.append(f"payback {months(payback).lower()} against {months(longest)}")
    return missed


def _threshold_findings(economics: Economics, model: EconomicModel) -> Iterator[Finding]:
    worst, name = model.conservative, "conservative" if model.has_worse_case else "expected"
    if missed := _missed(economics, worst):
        yield SPRINT_RULES["economics-under-threshold"].found(
            f"The {name} case misses what the customer agreed: {listing(missed)}.",
            refs("field", ["economics.thresholds.net_monthly"]),
        )
    elif worst.payback_months is None:
        yield SPRINT_RULES["never-pays-back"].found(
            f"The {name} case nets {money(worst.net_monthly, economics.currency)} a month."
        )


def _against_trials(
    economics: Economics, expected: Scenario, measured: dict[str, Metric]
) -> Iterator[Finding]:
    stops = measured["intervention_rate"]
    assumed = expected.intervention_rate
    if stops.denominator and assumed * int(stops.denominator) < int(stops.numerator or 0):
        yield SPRINT_RULES["intervention-rate-below-measured"].found(
            f"The model assumes that {percent(float(assumed))} of runs need a person; "
            f"{stops.as_share()} healthy trials did ({stops.as_rate()}).",
            refs("field", ["economics.intervention_rate.value"]),
        )
    seconds = measured["latency_p50_s"].value
    if seconds is not None:
        hours = expected.runs_per_month * Decimal(str(seconds)) / 3600
        if hours > economics.runner_hours:
            yield SPRINT_RULES["volume-exceeds-capacity"].found(
                f"At a median of {seconds:,.1f} s a run, {expected.runs_per_month:,} runs take "
                f"{hours:,.0f} hours a month; the runners have {economics.runner_hours:,}.",
                refs("field", ["economics.runner_hours"]),
            )
