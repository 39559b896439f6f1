"""Counts and rates over the trials."""

from collections import Counter
from dataclasses import dataclass

from workbench.base.formatting import count, percent
from workbench.rules.metric import Metric, amount, count_among, rate
from workbench.rules.trials.cases import Case
from workbench.rules.trials.trial import Outcome, RunStatus, Trial
from workbench.stats.percentiles import percentile
from workbench.stats.proportions import zero_failure_bound


@dataclass(frozen=True)
class Tally:
    by_status: dict[RunStatus, list[Trial]]
    should_verify: list[Trial]
    """Trials of cases that expect only verified."""
    healthy: list[Trial]
    """Those of them in representative cases."""
    unchecked_successes: int
    checked_cases: int
    """Healthy cases with at least one independently checked success."""
    metrics: dict[str, Metric]

    @property
    def counted(self) -> list[Trial]:
        return self.by_status[RunStatus.COUNTED]

    def bound_line(self, independent_sample: bool) -> str:
        """Say what follows from seeing no silent incorrect success."""
        if self.metrics["silent_incorrect_successes"].value != 0 or not self.checked_cases:
            return ""
        if not independent_sample:
            return (
                "The cases were chosen, not sampled, so no bound on the production rate of "
                "silent incorrect successes follows from them."
            )
        bound = percent(zero_failure_bound(self.checked_cases))
        return (
            f"With none in {count(self.checked_cases, 'independently sampled case')}, the rate of "
            f"silent incorrect successes is below {bound} at 95% confidence."
        )


def tally(trials: list[Trial], cases: list[Case]) -> Tally:
    by_status: dict[RunStatus, list[Trial]] = {status: [] for status in RunStatus}
    for trial in trials:
        by_status[trial.status].append(trial)
    counted = by_status[RunStatus.COUNTED]
    outcomes = Counter(trial.outcome for trial in counted)
    successes = [trial for trial in counted if trial.claims_success]
    checked = sum(trial.found is not None for trial in successes)

    expecting = [case for case in cases if case.expects_verified and case.trials]
    should_verify = [trial for case in expecting for trial in case.trials]
    healthy = [trial for case in expecting if case.is_healthy for trial in case.trials]
    verified = sum(trial.outcome is Outcome.VERIFIED for trial in should_verify)
    over_halts = sum(trial.is_over_halt for trial in should_verify)
    stopped = sum(not trial.claims_success for trial in healthy)
    calls = [trial.run.model_calls for trial in counted if trial.run.model_calls is not None]
    seconds = [
        trial.run.latency_s
        for trial in healthy
        if trial.claims_success and trial.run.latency_s is not None
    ]
    healthy_cases = [case for case in expecting if case.is_healthy]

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
        "unassigned_runs": amount(len(by_status[RunStatus.UNASSIGNED])),
        "void_runs": amount(len(by_status[RunStatus.VOID])),
        "excluded_runs": amount(len(by_status[RunStatus.EXCLUDED])),
        # Repeated trials of a case are not independent, so each interval rests on the cases.
        "verified_rate": rate(verified, len(should_verify), len(expecting)),
        "over_halt_rate": rate(over_halts, len(should_verify), len(expecting)),
        "intervention_rate": rate(stopped, len(healthy), len(healthy_cases)),
        "distinct_inputs": amount(_distinct_inputs(healthy_cases) if healthy else None),
        "latency_p50_s": amount(percentile(seconds, 50)),
        "latency_p95_s": amount(percentile(seconds, 95)),
    }
    checked_cases = sum(
        any(trial.claims_success and trial.found for trial in case.trials) for case in healthy_cases
    )
    unchecked = len(successes) - checked
    return Tally(by_status, should_verify, healthy, unchecked, checked_cases, metrics)


def _distinct_inputs(cases: list[Case]) -> int:
    """Count the distinct inputs. A case whose inputs are not recorded counts as one."""
    recorded = [{digest for trial in case.trials for digest in trial.run.inputs} for case in cases]
    return len(set().union(*recorded)) + sum(not inputs for inputs in recorded)
