"""What errors and stops would cost, from the reconciliation and the customer's own figures."""

from decimal import Decimal

from workbench.base.formatting import count, joined, listing, lower_first
from workbench.model.evidence.reconciliation import DifferenceKind
from workbench.report.customer.affected import Affected
from workbench.rules.sprint.economics import money
from workbench.rules.sprint.sprint import Sprint
from workbench.rules.trials.trial import RunStatus

_RECORDS = {
    DifferenceKind.MISSING: "missing records",
    DifferenceKind.DUPLICATED: "duplicates",
    DifferenceKind.DIFFERENT: "wrong values",
    DifferenceKind.WRITTEN_DESPITE_HALT: "records left by a stopped run",
    DifferenceKind.UNEXPECTED: "records that nobody asked for",
    DifferenceKind.NOT_ATTEMPTED: "items never attempted",
    DifferenceKind.UNCLEAR: "unclear values",
}
_SMALL = 100


def _amount(value: Decimal, sprint: Sprint) -> str:
    """Keep the cents of a small amount, which rounding could turn into nothing."""
    currency = sprint.facts.project.economics.currency
    has_cents = value < _SMALL and value != round(value)
    return f"{currency} {value:.2f}" if has_cents else money(value, currency)


def stake_line(affected: Affected, sprint: Sprint) -> str:
    """Give the amounts in the records. A kind's sum stands only where all of it is affected."""
    own, parts = set(map(id, affected.differences)), []
    for result in sprint.run_results.reconciled.standing:
        for kind, stake in result.stakes.items():
            if all(id(each) in own for each in result.of_kind(kind)):
                parts.append(f"{stake} in {_RECORDS[kind]}")
            else:
                shared = (each for each in result.of_kind(kind) if id(each) in own and each.stake)
                parts += (f"{each.stake} in {each.reference}" for each in shared)
    return f"At stake in your records: {listing(parts, 6)}." if parts else ""


def _total_stake(sprint: Sprint) -> str:
    stakes = [each.total_stake for each in sprint.run_results.reconciled.standing]
    return listing(filter(None, stakes))


def whole_stake(wrong: Affected, sprint: Sprint) -> str:
    """Give the total at stake, if it is the sum of just these wrong records."""
    own = set(map(id, wrong.differences))
    is_all = all(id(each) in own for each in sprint.run_results.reconciled.differences)
    return _total_stake(sprint) if is_all and len(own) == wrong.wrong_records else ""


def total_stake_line(sprint: Sprint) -> str:
    total = _total_stake(sprint)
    return f"The differences found in your records put {total} at stake." if total else ""


def errors_line(errors: int, sprint: Sprint) -> str:
    """Price so many wrong records at the stated cost of an error."""
    cost = sprint.facts.project.economics.error_cost.value
    if not (errors and cost):
        return ""
    return (
        f"At {_amount(cost, sprint)} an error, {count(errors, 'wrong record')} would cost "
        f"{_amount(errors * cost, sprint)} to put right."
    )


def stops_line(affected: Affected, sprint: Sprint) -> str:
    """Price a stop or a failure on ordinary work, which a person must take up."""
    given = sprint.facts.project.economics
    minutes, rate = given.intervention_minutes.value, given.hourly_rate.value
    counted = (trial for trial in affected.trials if trial.status is RunStatus.COUNTED)
    stopped = any(not (trial.claims_success or trial.in_fault_case) for trial in counted)
    if not (stopped and minutes and rate):
        return ""
    cost = _amount(minutes * rate / 60, sprint)
    return f"Each stop takes a person about {minutes:,} minutes, which costs {cost}."


def error_cost_line(sprint: Sprint, *, follows_stake: bool = False) -> str:
    """Say what one error costs, and how many the saving can bear."""
    if sprint.facts.withheld_economics:
        return "What an error would cost is withheld from this copy."
    cost, model = sprint.facts.project.economics.error_cost.value, sprint.economics
    if cost is None:
        return "Nobody has put a figure on what one error would cost."
    line = f"One error costs about {_amount(cost, sprint)} to put right."
    if follows_stake:
        line = f"On top of such amounts, {lower_first(line)}"
    errors = model.expected.break_even_errors if model else None
    if model is None or errors is None or errors > model.expected.runs_per_month:
        return line
    saving = f"the expected saving of {_amount(model.expected.net_monthly, sprint)} a month"
    if errors < 1.5:
        return f"{line} One a month would use up {'most of ' if errors > 1 else ''}{saving}."
    one_in = model.expected.runs_per_month / errors
    share = f"1 item in {one_in:,.0f}" if one_in >= 5 else f"{1 / one_in:.0%} of items"
    return joined(
        line, f"About {errors:,.0f} errors a month ({share}) would use up {saving}.", by=" "
    )
