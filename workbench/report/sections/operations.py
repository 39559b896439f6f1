"""Sections 7 and 8: deployment and economics."""

from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal

from workbench.base.formatting import day, percent
from workbench.document.blocks import (
    Block,
    Callout,
    Cell,
    Column,
    Fields,
    Paragraph,
    Table,
)
from workbench.document.tone import Tone
from workbench.model.project.deployment import Crossing
from workbench.model.project.economics import Economics
from workbench.report import figures
from workbench.report.sections.common import Row, dated, stated
from workbench.report.words import NONE
from workbench.rules.sprint import deployment as lanes
from workbench.rules.sprint.economics import (
    LABELS,
    OPTIONAL,
    EconomicModel,
    inputs_of,
    money,
    months,
)
from workbench.rules.sprint.sprint import Sprint

_CROSSING_TONES = {Crossing.CROSSES: Tone.WARN, Crossing.STAYS: Tone.GOOD}


def lane_callout(sprint: Sprint) -> Callout:
    plan = sprint.lane
    if plan.recommended is None:
        return Callout(Tone.MUTED, "No lane can be recommended yet", plan.why)
    return Callout(Tone.INFO, f"Recommended lane: {plan.recommended.label.lower()}", plan.why)


def flow_table(sprint: Sprint) -> Table:
    rows = [
        (
            flow.data,
            Cell(flow.crossing.label, _CROSSING_TONES[flow.crossing])
            if flow.crossing
            else stated(""),
            stated(flow.route),
        )
        for flow in sprint.lane.flows
    ]
    return Table(
        [Column("Data flows", 2), Column("Customer's boundary", 2.2), Column("Route", 5)], rows
    )


def intervention_text(sprint: Sprint) -> str:
    assumed = sprint.facts.project.economics.intervention_rate.value
    measured = sprint.tally.metrics["intervention_rate"]
    absent = "Withheld" if sprint.facts.withheld_economics else "Not stated"
    parts = [absent if assumed is None else f"{percent(float(assumed))} assumed"]
    if measured.is_measured:
        parts.append(f"{measured.as_share()} healthy trials stopped ({measured.as_rate()})")
    return "; ".join(parts)


def deployment(sprint: Sprint) -> Iterator[Block]:
    given, plan = sprint.facts.project.deployment, sprint.lane
    yield lane_callout(sprint)
    rows: list[tuple[str, Cell | str]] = []
    if plan.lane is not plan.recommended:
        rows.append(("Chosen lane", stated(plan.lane.label if plan.lane else "")))
    for name, value in (("data_class", given.data_class), ("reach", given.reach)):
        rows.append((lanes.LABELS[name], stated(value.label if value else "")))
    if plan.has_model:
        provider = ("model_provider", "provider_terms")
        rows += [(lanes.PROVIDER_LABELS[name], stated(getattr(given, name))) for name in provider]
    named = ("scheduling", "halt_routing", "report_review")
    rows += [(lanes.LABELS[name], stated(getattr(given, name))) for name in named]
    rows.append(("Expected intervention rate", intervention_text(sprint)))
    items = []
    for item in sorted(given.open_items, key=lambda item: item.closed):
        if item.text.strip():
            state = Cell("Closed", Tone.GOOD) if item.closed else Cell("Open", Tone.WARN)
            items.append((item.text, stated(item.owner), dated(item.due), state))
    if not plan.flows:
        rows.append(("Data flows", stated("")))
    if not items:
        rows.append(("Open items", "None stated"))
    yield Fields(rows)
    if plan.flows:
        are_usual = not (plan.flows_are_stated or plan.has_model)
        note = "These are the engine's usual flows in this lane." if are_usual else ""
        yield replace(flow_table(sprint), note=note)
    if items:
        columns = [Column("Open items", 6), Column("Owner", 2.6), Column("By", 1.6)]
        yield Table([*columns, Column("State", 1.1)], items)


def input_text(name: str, value: Decimal | None) -> str:
    if value is None:
        return NONE
    if name == "intervention_rate":
        return f"{(value * 100).normalize():f}%"
    return f"{value:,}"


def _break_even_rate(rate: Decimal | None) -> str:
    if rate is None:
        return "None"
    return "Over 100%" if rate > 1 else percent(float(rate))


def results_table(model: EconomicModel, currency: str) -> Table:
    cases = model.distinct_cases.values()
    amounts = {
        "Gross saving a month": "gross",
        "Interventions a month": "interventions",
        "Production cost a month": "production_cost",
        "Net saving a month": "net_monthly",
        "Sprint and pilot": "investment",
        "Recovered value": "recovered_value",
        "First year": "first_year",
    }
    rows: list[Row] = [
        (label, *(money(getattr(case, name), currency) for case in cases))
        for label, name in amounts.items()
        if name != "recovered_value" or model.optimistic.recovered_value
    ]
    rows.append(("Payback", *(months(case.payback_months) for case in cases)))
    runs = [case.break_even_runs for case in cases]
    rows.append(("Break-even runs a month", *("None" if n is None else f"{n:,.0f}" for n in runs)))
    rates = [case.break_even_intervention_rate for case in cases]
    rows.append(("Break-even intervention rate", *map(_break_even_rate, rates)))
    if model.expected.error_cost:
        errors = [case.break_even_errors for case in cases]
        shown = ("None" if n is None else f"{n:,.0f}" for n in errors)
        rows.append(("Break-even errors a month", *shown))
    columns = [
        Column("Savings and costs", 1.7),
        *(Column(case, numeric=True) for case in model.distinct_cases),
    ]
    note = (
        "The conservative case takes together the worse end of each input that has one."
        if model.has_worse_case
        else "No input has a worse end, so there is no conservative case."
    )
    if model.optimistic.recovered_value:
        note += " Recovered value counts in the first year, and not in the payback."
    if model.expected.error_cost:
        note += " The cost of an error stays out of the saving."
    return Table(columns, rows, note)


def economics(sprint: Sprint) -> Iterator[Block]:
    given, model = sprint.facts.project.economics, sprint.economics
    if sprint.facts.withheld_economics:
        yield Paragraph("Withheld from this copy. Any finding that they give is in section 2.")
        return
    if all(item.value is None for item in inputs_of(given).values()):
        yield Paragraph("Not measured: no volume, time or cost has been stated.")
        yield from _thresholds(given, model)
        return
    if model:
        yield results_table(model, given.currency)
        yield figures.payback_figure(model, given.currency)
    else:
        yield Paragraph("Not measured: some inputs of the model are missing.")
    yield from _thresholds(given, model)
    yield _inputs(given)
    if model and model.swings:
        yield figures.sensitivity_figure(model, given.currency, most=4)


def _thresholds(given: Economics, model: EconomicModel | None) -> Iterator[Block]:
    agreed = given.thresholds
    terms, currency = [], given.currency
    if agreed.net_monthly is not None:
        terms.append(f"a net saving of at least {money(agreed.net_monthly, currency)} a month")
    if agreed.first_year is not None:
        terms.append(f"a first year of at least {money(agreed.first_year, currency)}")
    if agreed.payback_months is not None:
        terms.append(f"payback within {agreed.payback_months:,} months")
    if terms:
        yield Paragraph(f"The customer requires of the conservative case: {'; '.join(terms)}.")
    if terms and model and not model.has_worse_case:
        yield Paragraph("With no worse case given, only the expected one was held against that.")


def _inputs(given: Economics) -> Table:
    rows: list[Row] = []
    for name, item in inputs_of(given).items():
        if name in OPTIONAL and item.value is None:
            continue
        stage = given.recovered_stage if name == "recovered_value" else None
        values = (input_text(name, value) for value in (item.low, item.value, item.high))
        source = Cell(f"{item.source} ({day(item.date) if item.date else 'no date'})")
        label = Cell(LABELS[name], detail=f"Stage: {stage}" if stage else "")
        rows.append((label, *values, source if item.source.strip() else stated("")))
    numbers = (Column(title, 1.3, numeric=True) for title in ("Low", "Expected", "High"))
    return Table(
        [Column(f"Input, money in {given.currency}", 3.4), *numbers, Column("Source", 6.6)], rows
    )
