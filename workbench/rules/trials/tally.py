"""Counts and rates over the trials."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from operator import attrgetter

from workbench.base.formatting import count, percent
from workbench.model.evidence.vocabulary import NotCounted
from workbench.model.facts import Facts
from workbench.rules.metric import Metric, amount, count_among, rate
from workbench.rules.trials.account import not_counted
from workbench.rules.trials.cases import Case
from workbench.rules.trials.exceptions import ExceptionReason, exception_reasons
from workbench.rules.trials.sample_checks import SampleResults, sample_results
from workbench.rules.trials.trial import Outcome, RunStatus, Trial
from workbench.stats.percentiles import percentile
from workbench.stats.proportions import zero_failure_bound


@dataclass(frozen=True)
class Tally:
    by_status: dict[RunStatus, list[Trial]]
    expecting: list[Case]
    """The cases that expect only verified, and have trials that are rated."""
    should_verify: list[Trial]
    """Those trials."""
    healthy: list[Trial]
    """All trials of the representative cases that expect only verified."""
    exceptions: list[ExceptionReason]
    ruled_intervention_rate: Metric
    """Without the business exceptions that await a ruling, which may raise nothing else."""
    unchecked_successes: int
    checked_cases: int
    """Healthy cases with at least one independently checked success."""
    metrics: dict[str, Metric]
    not_counted: Counter[NotCounted]
    """The executions that are no counted trials, by reason."""
    samples: SampleResults
    units: int
    """The distinct inputs, or else cases, on which the intervals of the two main rates rest."""

    @property
    def counted(self) -> list[Trial]:
        return self.by_status[RunStatus.COUNTED]

    @cached_property
    def adverse(self) -> list[Trial]:
        return [trial for trial in self.counted if trial.is_adverse]

    @cached_property
    def unchecked(self) -> list[Trial]:
        """The trials that should verify and are unverified, with no sample to stand for them."""
        unverified, covered = Outcome.UNVERIFIED, self.samples.covered
        return [t for t in self.should_verify if t.outcome is unverified and t.id not in covered]

    def bound_line(self, independent_sample: bool) -> str:
        """Say what follows from seeing no silent incorrect success."""
        if self.metrics["silent_incorrect_successes"].value != 0 or not self.checked_cases:
            return ""
        if not independent_sample:
            return (
                "The cases are not declared a random sample, so no bound on the production rate "
                "of silent incorrect successes follows from them."
            )
        bound = percent(zero_failure_bound(self.checked_cases))
        return (
            f"With none in {count(self.checked_cases, 'independently sampled case')}, the rate of "
            f"silent incorrect successes is below {bound} at 95% confidence."
        )


def tally(facts: Facts, trials: dict[str, Trial], cases: list[Case]) -> Tally:
    by_status: dict[RunStatus, list[Trial]] = {status: [] for status in RunStatus}
    for trial in trials.values():
        by_status[trial.status].append(trial)
    counted = by_status[RunStatus.COUNTED]
    outcomes = Counter(map(attrgetter("outcome"), counted))
    successes = [trial for trial in counted if trial.claims_success]
    checked = sum(trial.found is not None for trial in successes)

    expecting = [case for case in cases if case.expects_verified and case.rated]
    should_verify = [trial for case in expecting for trial in case.rated]
    healthy = [trial for case in cases if case.is_healthy for trial in case.trials]
    samples = sample_results(facts.history.samples, facts.evidence.runs, healthy, trials)
    verified = [trial.outcome for trial in should_verify].count(Outcome.VERIFIED)
    verified += len(samples.covered)
    over_halts = sum(trial.is_over_halt for trial in should_verify)
    stops = [trial for trial in healthy if not trial.claims_success]
    calls = [trial.run.model_calls for trial in counted if trial.run.model_calls is not None]
    seconds = sorted(
        trial.run.latency_s
        for trial in healthy
        if trial.claims_success and trial.run.latency_s is not None
    )
    unruled = sum(trial.awaits_ruling for trial in stops)
    ruled = len(healthy) - unruled

    # Repeated trials of one input are not independent, so each interval rests on the inputs.
    inputs = _distinct_inputs(healthy)
    units = min(_distinct_inputs(should_verify), len(should_verify))
    others = not_counted(facts.evidence, by_status)
    metrics = {
        "cases": amount(len(cases)),
        "trials": amount(len(counted)),
        "verified": amount(outcomes[Outcome.VERIFIED]),
        "unverified": amount(outcomes[Outcome.UNVERIFIED]),
        "silent_incorrect_successes": count_among(
            outcomes[Outcome.SILENT_INCORRECT_SUCCESS], checked
        ),
        "halts": amount(outcomes[Outcome.HALT]),
        "failures": amount(outcomes[Outcome.FAILURE]),
        "over_halts": count_among(over_halts, len(should_verify)),
        "model_calls": amount(sum(calls) if calls else None),
        **{f"{reason.name.lower()}_runs": amount(others[reason]) for reason in NotCounted},
        "executions": amount(len(counted) + others.total()),
        "verified_rate": rate(verified, len(should_verify), units),
        "over_halt_rate": rate(over_halts, len(should_verify), units),
        "intervention_rate": rate(len(stops), len(healthy), min(inputs, len(healthy))),
        "distinct_inputs": amount(inputs if healthy else None),
        "latency_p50_s": amount(percentile(seconds, 50)),
        "latency_p95_s": amount(percentile(seconds, 95)),
    }
    checked_cases = len({t.whole_case for t in healthy if t.claims_success and t.found})
    return Tally(
        by_status=by_status,
        expecting=expecting,
        should_verify=should_verify,
        healthy=healthy,
        exceptions=exception_reasons(counted),
        ruled_intervention_rate=rate(len(stops) - unruled, ruled, min(inputs, ruled)),
        unchecked_successes=len(successes) - checked,
        checked_cases=checked_cases,
        metrics=metrics,
        not_counted=others,
        samples=samples,
        units=units,
    )


def _distinct_inputs(trials: list[Trial]) -> int:
    """Count the distinct inputs. A case whose inputs are not recorded counts as one.

    A case in which most trials have a reference is a queue, so its other items are inputs too.
    """
    digests = [trial.run.inputs for trial in trials]
    inputs = set(chain.from_iterable(digests))
    if all(digests):
        return len(inputs)
    references: set[str] = set()
    recorded, named, unnamed = set[str](), Counter[str](), Counter[str]()
    for trial in trials:
        if trial.run.inputs:
            recorded.add(trial.whole_case)
        elif trial.run.reference:
            references.add(trial.run.reference.casefold())
            named[trial.whole_case] += 1
        else:
            unnamed[trial.whole_case] += 1
    items = sum(unnamed[case] for case in named if named[case] > unnamed[case])
    return len(inputs) + len(references) + items + len(unnamed.keys() - recorded - named.keys())
