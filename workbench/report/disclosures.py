"""What a result does not show by itself: what was set aside, the rulings, and how sure it is.

The window and the report say these in the same words. A line is empty where it does not apply.
"""

from workbench.base.formatting import count, joined, listing, moment, percent
from workbench.decision.as_found import describe_as_found
from workbench.decision.assessment import Assessment
from workbench.document.blocks import Cell, Column, Table
from workbench.document.tone import Tone
from workbench.model.evidence.vocabulary import Found, NotCounted
from workbench.model.history import CheckSample
from workbench.model.project.decision import Recommendation
from workbench.rules.metric import Metric
from workbench.rules.sprint.sprint import Sprint
from workbench.rules.trials.engine_findings import engine_left_unverified
from workbench.rules.trials.trial import Outcome
from workbench.stats.proportions import zero_failure_bound

_REASONS = {
    NotCounted.UNASSIGNED: "of no known case",
    NotCounted.VOID: "of another version",
    NotCounted.REPLACED: "withdrawn by a corrected file",
    NotCounted.LEFT_OUT: "skipped when the log was read",
    NotCounted.RETRIED: "retried",
    NotCounted.COPIED: "copied",
}
_WEAKEST_RATES = 3
_RULINGS = "After the tests, people ruled on how some results count."


def disclosure_lines(assessment: Assessment) -> list[str]:
    """List the sentences that stand beside a result, the gravest first."""
    sprint = assessment.sprint
    lines = (
        as_found_line(assessment, with_reasons=False),
        set_aside_line(sprint),
        declined_line(sprint),
        labelled_line(sprint),
        engine_line(sprint),
        # Its figures are today's, so it cannot speak for a result of earlier rules.
        "" if assessment.rule_changes else certainty_line(sprint) or cases_line(assessment),
    )
    return [line for line in lines if line]


def set_aside_line(sprint: Sprint) -> str:
    """Say how many executions are no counted trials, by reason."""
    tally = sprint.tally
    aside = tally.not_counted.total()
    total = len(tally.counted) + aside
    if not aside:
        return f"Every run was counted, {total:,} in all." if total else ""
    reasons = [
        f"{tally.not_counted[reason]:,} {_REASONS.get(reason, reason.label.lower())}"
        for reason in NotCounted
        if tally.not_counted[reason]
    ]
    share = f"{aside:,} of {count(total, 'run')} {'was' if aside == 1 else 'were'}"
    return f"{share} not counted ({listing(reasons, len(reasons))})."


def declined_line(sprint: Sprint) -> str:
    """Say how many items were declined by a rule, and so are outside the rates."""
    groups = (group.trials for group in sprint.tally.exceptions)
    if total := sum(len(trials) for trials in groups if not trials[0].is_rated):
        return f"The rates leave out {count(total, 'item')} that the workflow declined by a rule."
    return ""


def labelled_line(sprint: Sprint) -> str:
    """Say how many runs took their case from a person, and not from the evidence."""
    total = sum(trial.is_labelled_by_hand for trial in sprint.trials)
    return f"For {count(total, 'run')}, a person said afterwards what was tested." if total else ""


def engine_line(sprint: Sprint) -> str:
    """Say how many trials that count as verified the engine itself did not verify."""
    verified = [trial for trial in sprint.tally.counted if trial.outcome is Outcome.VERIFIED]
    if total := sum(map(engine_left_unverified, verified)):
        some = f"{total:,} of the {len(verified):,} results"
        which = "every result" if total == len(verified) else some
        return (
            f"For {which} counted as right, the proof is a separate check of the records. "
            "The automation software gave none itself."
        )
    return ""


def as_found_line(assessment: Assessment, *, with_reasons: bool = True) -> str:
    """Say what the result would be without the rulings."""
    found = assessment.as_found
    if not found.rulings:
        return ""
    if found.was_improved and (with_reasons or found.recommendation is None):
        line = describe_as_found(found)
    elif found.was_improved and found.recommendation:
        is_open = found.recommendation is Recommendation.INCOMPLETE
        verb = "still be" if found.is_same_result else "be"
        line = (
            f"{_RULINGS} Without the rulings, the result would {verb} "
            f"{found.recommendation.label.lower()}{': too little to decide on' if is_open else ''}."
        )
    elif found.reverted.terms_are_exact:
        line = f"{_RULINGS} The rulings did not improve the result."
    else:
        line = "Terms changed after results came in. The result without that change is not known."
    return f"{line} That is by today's rules." if assessment.rule_changes else line


def ruling_lines(assessment: Assessment) -> list[str]:
    """List every ruling that was made after results came in. One may start with a name."""
    return [ruling.text for ruling in assessment.as_found.rulings]


def is_met_by_estimate_only(metric: Metric, target: float, *, at_most: bool = False) -> bool:
    """Whether the rate meets its target while part of its interval misses it."""
    if metric.value is None or metric.low is None or metric.high is None:
        return False
    if at_most:
        return metric.value <= target < metric.high
    return metric.low < target <= metric.value


def units_text(sprint: Sprint) -> str:
    """Count the independent units behind the rates: inputs where recorded, and otherwise cases."""
    has_inputs = any(t.run.inputs or t.run.reference for t in sprint.tally.should_verify)
    return count(sprint.tally.units, "different item" if has_inputs else "case")


def certainty_line(sprint: Sprint) -> str:
    """Say in plain words how much the trials prove."""
    tally, targets = sprint.tally, sprint.facts.project.plan.targets
    verified, over_halts = tally.metrics["verified_rate"], tally.metrics["over_halt_rate"]
    if verified.low is None or over_halts.high is None:
        return ""
    ends, by_estimate = [], []
    # Rounded outwards, since "as high as <0.1%" is no sentence.
    least, most = percent(min(verified.low, 0.999)), percent(max(over_halts.high, 0.001))
    is_met = meets_verified_target(sprint)
    # The rate takes an unchecked success for a miss, and says little until those cannot matter.
    if is_met or not tally.unchecked:
        ends.append(f"the share done right could be as low as {least}")
        ends.append(f"needless stops as high as {most}")
    else:
        ends.append(f"needless stops could be as high as {most}")
    if is_met and is_met_by_estimate_only(verified, targets.verified_rate):
        by_estimate.append("the target for work done right")
    if meets_over_halt_cap(sprint) and is_met_by_estimate_only(
        over_halts, targets.over_halt_rate, at_most=True
    ):
        by_estimate.append("the limit on stops")
    line = f"The tests cover {units_text(sprint)}, so on similar work {listing(ends)}."
    if not by_estimate:
        return line
    return f"{line} They met {listing(by_estimate)}, but were too few to be sure."


def cases_line(assessment: Assessment) -> str:
    """Say how much the added methods' cases prove, where there are no trials to speak of."""
    rates = (pair for _, annex in assessment.annexes for pair in annex.leading_rates.items())
    lows = sorted((rate.low, name) for name, rate in rates if rate.low is not None)
    ends = [
        f"{name} {'' if place else 'could be '}as low as {percent(low)}"
        for place, (low, name) in enumerate(lows[:_WEAKEST_RATES])
    ]
    if not ends:
        return ""
    rest = " The other main rates are higher." if len(lows) > len(ends) else ""
    return f"Tests give only estimates: on similar work, {listing(ends)}.{rest}"


def meets_verified_target(sprint: Sprint) -> bool:
    """Whether the target is met, both pooled and as the mean over cases."""
    return not _has_finding(sprint, "verified-rate-under-target", "successes-not-checked")


def meets_over_halt_cap(sprint: Sprint) -> bool:
    return not _has_finding(sprint, "over-halts-above-cap")


def _has_finding(sprint: Sprint, *codes: str) -> bool:
    return any(finding.code in codes for finding in sprint.against_targets.target_findings)


def frozen_cell(assessment: Assessment) -> Cell:
    """Say when the plan was frozen, and with that always what has changed since."""
    history = assessment.facts.history
    if history.frozen is None:
        return Cell("Not frozen", Tone.MUTED)
    order = "before" if history.frozen_before_results else "after"
    text = f"{moment(history.frozen.at)}, by {history.frozen.by}, {order} results were imported."
    rulings = [ruling.text for ruling in assessment.as_found.rulings]
    # A term that was relaxed after results is among the rulings.
    amended = sum(not each.relaxed_after_results for each in assessment.sprint.amendments)
    labelled = sum(trial.is_labelled_by_hand for trial in assessment.sprint.trials)
    changes = joined(
        *rulings,
        f"{count(amended, 'term')} amended" if amended else "",
        f"{count(labelled, 'run')} labelled by hand" if labelled else "",
        by="; ",
    )
    since = "Since then" if history.frozen_before_results else "Since the first results"
    text += f" {since}: {changes or 'no amendment and no ruling'}."
    tone = Tone.WARN if changes else Tone.PLAIN
    return Cell(text, tone, f"Journal entry {history.frozen.sha256[:16]}")


def account_table(sprint: Sprint) -> Table:
    """Account for every execution that the evidence shows. The last row is the sum."""
    tally = sprint.tally
    totals = {"Counted trials": len(tally.counted)}
    for reason in NotCounted:
        if tally.not_counted[reason]:
            totals[f"Set aside: {reason.label.lower()}"] = tally.not_counted[reason]
    totals["All executions in the evidence"] = sum(totals.values())
    rows = [(label, f"{total:,}") for label, total in totals.items()]
    return Table([Column("Standing", 8), Column("Executions", 1.6, numeric=True)], rows)


def samples_table(sprint: Sprint) -> Table | None:
    """Tabulate each random sample of record checks, with its seed and its bound."""
    rows = [_sample_row(sample, sprint) for sample in sprint.facts.history.samples]
    if not rows:
        return None
    columns = [Column("Seed", 2), Column("Drawn", 2.6), Column("Found", 2.6), Column("Bound", 4)]
    return Table(columns, rows, "The bound rests on the random draws alone.")


def _sample_row(sample: CheckSample, sprint: Sprint) -> tuple[Cell | str, ...]:
    trials = [sprint.trial_by_id.get(run_id) for run_id in (*sample.drawn, *sample.added)]
    right = sum(trial is not None and trial.found is Found.RIGHT for trial in trials)
    wrong = sum(t is not None and t.outcome is Outcome.SILENT_INCORRECT_SUCCESS for t in trials)
    rest = len(trials) - right - wrong
    found = joined(
        f"{right:,} right",
        f"{wrong:,} wrong" if wrong else "",
        f"{rest:,} not checked" if rest else "",
    )
    if wrong:
        bound = Cell("None: a record was wrong", Tone.BAD)
    elif rest:
        bound = Cell("Not checked yet", Tone.INFO)
    else:
        most = percent(zero_failure_bound(len(sample.drawn)))
        bound = Cell(f"Fewer than {most} of records are wrong", detail="At 95% confidence")
    added = f"And {len(sample.added):,} so that each case has enough" if sample.added else ""
    drawn = Cell(f"{len(sample.drawn):,} at random", detail=added)
    return (Cell(str(sample.seed), mono=True), drawn, found, bound)
