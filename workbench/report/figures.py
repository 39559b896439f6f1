"""The headline figures and charts of a sprint, for the window and the report alike."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace

from workbench.base.formatting import count, joined, listing, percent
from workbench.decision.assessment import Assessment
from workbench.document.blocks import Figure, Tile
from workbench.document.capping import gravity
from workbench.document.charts import Boundary, Dots, Lines, Series, Tornado
from workbench.document.tone import Tone
from workbench.model.project.deployment import Crossing, Lane, Reach
from workbench.report.disclosures import (
    is_met_by_estimate_only,
    meets_over_halt_cap,
    meets_verified_target,
)
from workbench.report.words import risk_is_unstated, seconds
from workbench.rules.finding import refs
from workbench.rules.metric import Metric
from workbench.rules.sprint import economics
from workbench.rules.sprint.coverage import Allowance, consequential
from workbench.rules.sprint.deployment import PROMPTS
from workbench.rules.sprint.economics import EconomicModel, money, months
from workbench.rules.sprint.sprint import Sprint
from workbench.rules.trials.fault_matrix import FaultStatus
from workbench.rules.trials.findings import may_verify
from workbench.rules.trials.trial import Judgement, Outcome, RunStatus, Trial

_LATENCY_ROWS = 14
_LATENCY_DOTS = 1500
_OUTCOME_TONES = {
    Outcome.VERIFIED: Tone.GOOD,
    Outcome.UNVERIFIED: Tone.INFO,
    Outcome.HALT: Tone.WARN,
    Outcome.FAILURE: Tone.MUTED,
    Outcome.SILENT_INCORRECT_SUCCESS: Tone.BAD,
}
_SCENARIO_TONES = {"Conservative": Tone.PLAIN, "Expected": Tone.GOOD, "Optimistic": Tone.MUTED}
_SIGNED_TILES = {
    "sprint.silent_incorrect_successes": "Silent incorrect successes",
    "sprint.verified_rate": "Verified",
    "sprint.over_halt_rate": "Over-halts",
    "sprint.trials": "Trials",
    "sprint.effect_coverage": "Effects checked",
    "economics.payback_months": "Expected payback in months",
}


def _runs(trials: Iterable[Trial]) -> tuple[str, ...]:
    return tuple(trial.id for trial in trials)


def silent_without_case(sprint: Sprint) -> list[Trial]:
    unassigned = sprint.tally.by_status[RunStatus.UNASSIGNED]
    return [trial for trial in unassigned if trial.outcome is Outcome.SILENT_INCORRECT_SUCCESS]


def silent_tile(sprint: Sprint) -> Tile:
    """The tile for silent incorrect successes."""
    tally = sprint.tally
    metric = tally.metrics["silent_incorrect_successes"]
    behind = _runs(trial for trial in tally.counted if trial.claims_success)
    value, tone = metric.state.label, Tone.INFO
    detail = f"{count(tally.unchecked_successes, 'success', 'successes')}, none checked"
    if metric.is_measured:
        value, tone = metric.as_share(), Tone.BAD if metric.value else Tone.GOOD
        detail = f"checked, {tally.unchecked_successes:,} unchecked"
    if loose := silent_without_case(sprint):
        detail, tone = f"{len(loose):,} found in runs with no case", Tone.BAD
        behind += _runs(loose)
    return Tile("Silent incorrect successes", value, detail, tone, term="silent", runs=behind)


def _interval(metric: Metric, *, by_estimate: bool) -> str:
    text = f"95% interval {metric.as_interval()}"
    return f"{text}: met by the estimate only" if by_estimate else text


def is_upper_bound(sprint: Sprint) -> bool:
    """Whether the verified rate is given as the most that checking the rest could make it."""
    return bool(sprint.tally.unchecked) and not meets_verified_target(sprint)


def verified_tile(sprint: Sprint) -> Tile:
    tally = sprint.tally
    metric, target = tally.metrics["verified_rate"], sprint.facts.project.plan.targets.verified_rate
    tile = Tile(
        "Verified",
        metric.as_rate(),
        f"target {percent(target)}",
        Tone.INFO,
        term="verified",
        runs=_runs(tally.should_verify),
    )
    if not metric.is_measured:
        return tile
    declined = sum(len(group.trials) for group in tally.exceptions if not group.trials[0].is_rated)
    detail = joined(
        f"{metric.as_share()} trials",
        f"{len(tally.samples.covered):,} of them by a sample" if tally.samples.covered else "",
        f"{len(tally.unchecked):,} unchecked" if tally.unchecked else "",
        f"{declined:,} more declined" if declined else "",
        tile.detail,
    )
    if sprint.against_targets.awaits_checks:
        unchecked = f"{len(tally.unchecked):,} of {len(tally.should_verify):,} trials unchecked"
        return replace(tile, value="Not checked yet", detail=f"{unchecked}, {tile.detail}")
    if is_upper_bound(sprint):
        at_best = sum(map(may_verify, tally.should_verify)) / len(tally.should_verify)
        return replace(tile, value=f"At most {percent(at_best)}", detail=detail, tone=Tone.BAD)
    is_met = meets_verified_target(sprint)
    interval = _interval(metric, by_estimate=is_met and is_met_by_estimate_only(metric, target))
    return replace(tile, detail=f"{detail}; {interval}", tone=Tone.GOOD if is_met else Tone.BAD)


def over_halt_tile(sprint: Sprint) -> Tile:
    metric = sprint.tally.metrics["over_halt_rate"]
    cap = sprint.facts.project.plan.targets.over_halt_rate
    detail, tone = f"cap {percent(cap)}", Tone.INFO
    if metric.is_measured:
        is_met = meets_over_halt_cap(sprint)
        by_estimate = is_met and is_met_by_estimate_only(metric, cap, at_most=True)
        interval = _interval(metric, by_estimate=by_estimate)
        detail = f"{metric.as_rate()} stopped needlessly, {detail}; {interval}"
        tone = Tone.GOOD if is_met else Tone.WARN
    behind = _runs(trial for trial in sprint.tally.should_verify if trial.is_over_halt)
    return Tile("Over-halts", metric.as_share(), detail, tone, term="over-halt", runs=behind)


def latency_tile(sprint: Sprint) -> Tile:
    median, slow = (sprint.tally.metrics[f"latency_p{rank}_s"] for rank in (50, 95))
    if median.value is None:
        return Tile("Median latency", median.state.label, tone=Tone.MUTED)
    behind = _runs(trial for trial in sprint.tally.healthy if trial.claims_success)
    detail = f"95th percentile {seconds(slow.value)}"
    return Tile("Median latency", seconds(median.value), detail, runs=behind)


def fault_tile(sprint: Sprint) -> Tile:
    trials = [trial for row in sprint.faults for trial in row.trials]
    judged = Counter(trial.judgement for trial in trials)
    statuses = Counter(row.status for row in sprint.faults)
    exercised = sum(row.is_exercised for row in sprint.faults)
    detail = f"in {count(exercised, 'class', 'classes')}" if exercised else "no class was run"
    if statuses[FaultStatus.WAIVED]:
        detail += f", {statuses[FaultStatus.WAIVED]} waived"
    still_open = statuses[FaultStatus.TO_RUN] + statuses[FaultStatus.SHORT]
    tone = Tone.INFO if still_open or judged[Judgement.UNDECIDED] or not trials else Tone.GOOD
    if judged[Judgement.NOT_ACCEPTED]:
        tone = Tone.BAD
    valid = len(trials) - judged[Judgement.BEFORE_FAULT]
    value = f"{judged[Judgement.ACCEPTED]:,} of {valid:,}" if valid else "Not measured"
    return Tile("Fault trials accepted", value, detail, tone, term="fault", runs=_runs(trials))


def fault_tiles(sprint: Sprint) -> list[Tile]:
    return [fault_tile(sprint), silent_tile(sprint), over_halt_tile(sprint)]


def guarded_tile(sprint: Sprint) -> Tile:
    """The tile for consequential steps that have every guard."""
    steps = consequential(sprint.steps)
    gaps = {gap.allowance for step in sprint.steps for gap in step.gaps}
    if unstated := sum(map(risk_is_unstated, sprint.steps)):
        gaps.add(Allowance.UNKNOWN)
        if not steps:
            detail = f"no risk class for {count(unstated, 'step')}"
            return Tile("Consequential steps", "Not known", detail, gap_tone(gaps))
    if not steps:
        value = "None" if sprint.steps else "Not measured"
        return Tile("Consequential steps", value, tone=gap_tone(gaps) if gaps else Tone.MUTED)
    value = f"{sum(not step.gaps for step in steps)} of {len(steps)}"
    behind = refs("step", (step.id for step in steps))
    return Tile("Fully guarded", value, "consequential steps", gap_tone(gaps), behind, "guarded")


def effects_line(sprint: Sprint) -> str:
    """Sum up the effect checks, as in "2 effects at independent-system strength"."""
    totals = Counter(strength for step in sprint.steps for strength in step.strengths)
    parts = [
        f"{count(n, 'effect')} at {strength or 'unknown'} strength"
        for strength, n in totals.items()
    ]
    return f"{listing(parts)}." if parts else "No step is known to have an effect contract."


def gap_tone(gaps: set[Allowance]) -> Tone:
    if Allowance.FORBIDDEN in gaps:
        return Tone.BAD
    if Allowance.UNKNOWN in gaps:
        return Tone.INFO
    return Tone.WARN if gaps else Tone.GOOD


def economics_tiles(sprint: Sprint) -> list[Tile]:
    """Net saving, first year and payback. The conservative case leads, where there is one."""
    labels = ("Net a month", "First year", "Payback")
    model, currency = sprint.economics, sprint.facts.project.economics.currency
    if sprint.facts.withheld_economics:
        return [Tile(label, "Withheld", "from this copy", Tone.MUTED) for label in labels]
    if model is None:
        return [Tile(label, "Not measured", "inputs are missing", Tone.MUTED) for label in labels]
    low, expected = (
        (money(s.net_monthly, currency), money(s.first_year, currency), months(s.payback_months))
        for s in (model.conservative, model.expected)
    )
    tone = Tone.PLAIN if model.conservative.net_monthly > 0 else Tone.WARN
    if not model.has_worse_case:
        return [
            Tile(f"{label}, expected", value, "no worse case was given", tone)
            for label, value in zip(labels, expected, strict=True)
        ]
    return [
        Tile(f"{label}, conservative", value, f"expected: {other}", tone, term="conservative")
        for label, value, other in zip(labels, low, expected, strict=True)
    ]


def deciding_tiles(assessment: Assessment) -> list[Tile]:
    """The results that the decision rests on, the most telling first."""
    if assessment.rule_changes:
        return signed_tiles(assessment.metrics, _SIGNED_TILES)
    sprint = assessment.sprint
    annexes = [annex.headline for _, annex in assessment.annexes]
    payback = economics_tiles(sprint)[-1]
    if not sprint.is_workflow:
        return [*annexes, payback]
    main = [silent_tile(sprint), verified_tile(sprint), fault_tile(sprint), guarded_tile(sprint)]
    return [*main, payback, over_halt_tile(sprint), *annexes]


def signed_tiles(metrics: Mapping[str, Metric], labels: Mapping[str, str]) -> list[Tile]:
    """Make tiles from a signed result's own metrics, as the sprint follows today's rules."""
    tiles = []
    for name, label in labels.items():
        metric = metrics.get(name)
        if metric is None or metric.value is None:
            continue
        if name.endswith(("_rate", "_coverage")):
            detail = joined(metric.as_share(), metric.as_interval())
            tiles.append(Tile(label, metric.as_rate(), f"as signed: {detail}"))
        else:
            tiles.append(Tile(label, f"{round(metric.value, 1):,g}", "as signed"))
    return tiles


def keep_adverse_tiles(tiles: list[Tile], most: int) -> list[Tile]:
    """Keep at most so many tiles, in order. A good result makes room for an adverse one."""
    places = sorted(range(len(tiles)), key=lambda place: gravity(tiles[place].tone))
    return [tiles[place] for place in sorted(places[:most])]


def latency_figure(sprint: Sprint) -> Figure | None:
    cases = [case for case in sprint.cases if not case.fault and case.trials]
    together = len(cases) > _LATENCY_ROWS
    points = [
        (trial.outcome, trial.run.latency_s, 0 if together else row)
        for row, case in enumerate(cases)
        for trial in case.trials
        if trial.run.latency_s is not None
    ]
    series = []
    for outcome, tone in _OUTCOME_TONES.items():
        # Dots that would lie on top of each other are drawn once.
        own = sorted({(round(x, 1), y) for kind, x, y in points if kind is outcome})
        # Each row is thinned by itself, so that a case's only failure is always drawn.
        step, by_row = len(own) // _LATENCY_DOTS + 1, dict[int, list[tuple[float, int]]]()
        for dot in own:
            by_row.setdefault(dot[1], []).append(dot)
        if own:
            xs, ys = zip(*(dot for dots in by_row.values() for dot in dots[::step]), strict=True)
            series.append(Series(outcome.label, xs, ys, tone))
    if not series:
        return None
    rows = (f"All {len(cases):,} cases",) if together else tuple(case.id for case in cases)
    caption = "Latency of each representative trial, as the tool measured it."
    return Figure(Dots(rows, tuple(series), "Seconds"), caption)


def payback_figure(model: EconomicModel, currency: str) -> Figure:
    payback = model.conservative.payback_months or model.expected.payback_months
    horizon = 12 if payback is None or payback <= 10 else 24 if payback <= 22 else 36
    xs = tuple(map(float, range(horizon + 1)))

    def line(label: str, case: economics.Scenario) -> Series:
        ys = tuple(x * float(case.net_monthly) - float(case.investment) for x in xs)
        return Series(label, xs, ys, _SCENARIO_TONES[label], case != model.conservative)

    series = tuple(line(label, case) for label, case in model.distinct_cases.items())
    marked = model.conservative.payback_months
    chart = Lines(
        series,
        "Months in production",
        currency,
        zero_line=True,
        marker_x=float(marked) if marked is not None and marked <= horizon else None,
        marker_label=months(marked),
    )
    return Figure(chart, "Cumulative net saving, less the sprint and the pilot.")


def sensitivity_figure(model: EconomicModel, currency: str, most: int | None = None) -> Figure:
    swings = model.swings[:most]
    chart = Tornado(
        rows=tuple(
            economics.LABELS[swing.name] + (" *" if swing.assumed else "") for swing in swings
        ),
        at_low=tuple(float(swing.at_low) for swing in swings),
        at_high=tuple(float(swing.at_high) for swing in swings),
        centre=float(model.expected.first_year),
        x_label=f"First year, {currency}",
    )
    caption = "The expected first year, with one input at a time at its low and its high."
    if any(swing.assumed for swing in swings):
        caption += f" * No range was given; {percent(float(economics.DEFAULT_SWING))} either way."
    return Figure(chart, caption)


def flow_figure(sprint: Sprint) -> Figure | None:
    """The diagram of which data crosses the customer's boundary.

    Flows that a person stated have none, as nothing says between which parts they run.
    """
    plan, given = sprint.lane, sprint.facts.project.deployment
    if plan.lane is None or not plan.flows or plan.flows_are_stated:
        return None
    leaving = {flow.data for flow in plan.flows if flow.crossing is Crossing.CROSSES}
    is_managed = plan.lane is Lane.MANAGED_BROWSER
    if plan.has_model:
        places = {"Assistant": is_managed, "Model provider": PROMPTS in leaving}
    else:
        # Each box outside then faces the arrow that goes to it.
        places = {"Vendor's browser" if is_managed else "Runner and keyring": is_managed}
        if given.reach:
            places["Application"] = given.reach is Reach.PUBLIC_WEB
        places["Reviewers"] = True
        if "Control metadata" in leaving:
            places["Control plane"] = True
    inside = tuple(name for name, is_outside in places.items() if not is_outside)
    outside = tuple(name for name, is_outside in places.items() if is_outside)
    flows = tuple((flow.data, flow.data in leaving) for flow in plan.flows)
    caption = f"{plan.lane.label}: what crosses the customer's boundary."
    return Figure(Boundary(inside or ("The customer",), outside, flows), caption)
