"""The economic model, in decimal arithmetic."""

import itertools
from dataclasses import dataclass, field, replace
from decimal import Decimal

from workbench.model.project.economics import Economics, Input

LABELS = {
    "runs_per_month": "Runs a month",
    "manual_minutes": "Manual minutes a run",
    "review_minutes": "Residual review minutes a run",
    "hourly_rate": "Hourly rate",
    "intervention_rate": "Intervention rate",
    "intervention_minutes": "Minutes an intervention",
    "production_cost": "Production cost a month",
    "sprint_cost": "Sprint cost",
    "pilot_cost": "Pilot cost",
    "recovered_value": "Recovered value",
    "error_cost": "Cost of an error",
}
OPTIONAL = ("recovered_value", "error_cost")
DEFAULT_SWING = Decimal("0.2")
"""How far the sensitivity chart moves an input that has no low or high."""


@dataclass(frozen=True)
class Scenario:
    runs_per_month: Decimal
    manual_minutes: Decimal
    review_minutes: Decimal
    hourly_rate: Decimal
    intervention_rate: Decimal
    intervention_minutes: Decimal
    production_cost: Decimal
    sprint_cost: Decimal
    pilot_cost: Decimal
    recovered_value: Decimal
    error_cost: Decimal = field(compare=False)
    """It changes no saving, so its range alone makes no case conservative."""

    def _worth(self, minutes_a_run: Decimal) -> Decimal:
        return self.runs_per_month * minutes_a_run * self.hourly_rate / 60

    @property
    def gross(self) -> Decimal:
        return self._worth(self.manual_minutes - self.review_minutes)

    @property
    def interventions(self) -> Decimal:
        return self._worth(self.intervention_rate * self.intervention_minutes)

    @property
    def net_monthly(self) -> Decimal:
        return self.gross - self.interventions - self.production_cost

    @property
    def investment(self) -> Decimal:
        return self.sprint_cost + self.pilot_cost

    @property
    def first_year(self) -> Decimal:
        return 12 * self.net_monthly + self.recovered_value - self.investment

    @property
    def payback_months(self) -> Decimal | None:
        """The months to pay the cost back; None is never. Recovered value stays out of it."""
        return self.investment / self.net_monthly if self.net_monthly > 0 else None

    @property
    def break_even_runs(self) -> Decimal | None:
        """The monthly volume at which the net is zero."""
        one_run = replace(self, runs_per_month=Decimal(1))
        margin = one_run.gross - one_run.interventions
        return self.production_cost / margin if margin > 0 else None

    @property
    def break_even_intervention_rate(self) -> Decimal | None:
        """The rate at which the net is zero. Above 1, no rate could use up the saving."""
        all_runs = self._worth(self.intervention_minutes)
        spare = self.gross - self.production_cost
        return spare / all_runs if all_runs and spare >= 0 else None

    @property
    def break_even_errors(self) -> Decimal | None:
        """How many errors a month would use up the net saving."""
        has_both = self.error_cost > 0 and self.net_monthly > 0
        return self.net_monthly / self.error_cost if has_both else None


@dataclass(frozen=True)
class Swing:
    """The first year's result with one input at each end of its range."""

    name: str
    at_low: Decimal
    at_high: Decimal
    assumed: bool
    """The input has no range of its own."""


@dataclass(frozen=True)
class EconomicModel:
    conservative: Scenario
    expected: Scenario
    optimistic: Scenario
    swings: tuple[Swing, ...]

    @property
    def has_worse_case(self) -> bool:
        """Whether any input has a worse end. Without one, no figure is conservative."""
        return self.conservative != self.expected

    @property
    def distinct_cases(self) -> dict[str, Scenario]:
        """The expected case, and each other one that a range makes differ from it, by name."""
        cases = {
            "Conservative": self.conservative,
            "Expected": self.expected,
            "Optimistic": self.optimistic,
        }
        return {n: case for n, case in cases.items() if n == "Expected" or case != self.expected}


def inputs_of(economics: Economics) -> dict[str, Input]:
    return {name: getattr(economics, name) for name in LABELS}


def ends_of(given: Input) -> tuple[Decimal, Decimal]:
    """Give the ends of an input's range.

    The range always takes in the expected value, even where a low or high is out of date.
    """
    values = [end for end in (given.low, given.value or Decimal(0), given.high) if end is not None]
    return min(values), max(values)


def build_model(economics: Economics) -> EconomicModel | None:
    inputs = inputs_of(economics)
    if any(given.value is None for name, given in inputs.items() if name not in OPTIONAL):
        return None
    expected = Scenario(**{name: given.value or Decimal(0) for name, given in inputs.items()})
    ends = {name: ends_of(given) for name, given in inputs.items()}
    moving = (name for name in inputs if any(ends[name]) and name != "error_cost")
    swings = (_swing(expected, name, *ends[name]) for name in moving)
    return EconomicModel(
        conservative=_extreme(expected, ends, worst=True),
        expected=expected,
        optimistic=_extreme(expected, ends, worst=False),
        swings=tuple(sorted(swings, key=lambda swing: -abs(swing.at_high - swing.at_low))),
    )


def _extreme(expected: Scenario, ends: dict[str, tuple[Decimal, Decimal]], worst: bool) -> Scenario:
    helps = ("manual_minutes", "recovered_value")
    fixed = {name: low if worst == (name in helps) else high for name, (low, high) in ends.items()}
    # Volume and hourly rate help only while a run saves time, so both their ends are tried.
    corners = (
        replace(expected, **(fixed | {"runs_per_month": runs, "hourly_rate": rate}))
        for runs, rate in itertools.product(ends["runs_per_month"], ends["hourly_rate"])
    )
    return (min if worst else max)(corners, key=lambda scenario: scenario.net_monthly)


def _swing(expected: Scenario, name: str, low: Decimal, high: Decimal) -> Swing:
    assumed = low == high
    if assumed:
        low, high = low * (1 - DEFAULT_SWING), high * (1 + DEFAULT_SWING)
    at_low, at_high = (replace(expected, **{name: end}).first_year for end in (low, high))
    return Swing(name, at_low, at_high, assumed)


def money(value: Decimal | float, currency: str) -> str:
    whole = round(value)
    return f"{'−' if whole < 0 else ''}{currency} {abs(whole):,}"


def months(value: Decimal | None) -> str:
    return "Never" if value is None else f"{value:,.2f} months"
