"""What a random sample of checks shows about the reported successes that nobody checked."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from workbench.base.formatting import count, percent
from workbench.model.evidence.run import Run
from workbench.model.evidence.vocabulary import Found
from workbench.model.history import CheckSample
from workbench.rules.finding import SPRINT_RULES, Finding, refs
from workbench.rules.trials.trial import Outcome, Trial
from workbench.stats.proportions import zero_failure_bound


@dataclass(frozen=True)
class SampleResults:
    covered: frozenset[str] = frozenset()
    """The unchecked successes for which a sample that is all right stands."""
    size: int = 0
    """The random draws behind them. Of several samples, the smallest counts."""
    awaited: tuple[str, ...] = ()
    """The runs that were drawn, and still need their check."""


def sample_results(
    samples: Sequence[CheckSample],
    runs: Sequence[Run],
    healthy: list[Trial],
    trials: dict[str, Trial],
) -> SampleResults:
    if not samples:
        return SampleResults(frozenset(), 0, ())
    unchecked = {trial.id for trial in healthy if trial.outcome is Outcome.UNVERIFIED}
    covered: set[str] = set()
    sizes, awaited = [], []
    for sample in samples:
        drawn = [trials.get(run_id) for run_id in (*sample.drawn, *sample.added)]
        own = unchecked.intersection(run.id for run in runs[sample.start : sample.end])
        if own and all(trial and trial.found is Found.RIGHT for trial in drawn):
            covered |= own
            sizes.append(len(sample.drawn))
        elif own:
            awaited += [trial.id for trial in drawn if trial and trial.found is None]
    return SampleResults(frozenset(covered), min(sizes, default=0), tuple(awaited))


def sample_findings(results: SampleResults) -> Iterator[Finding]:
    if results.covered:
        unchecked = count(len(results.covered), "reported success", "reported successes")
        yield SPRINT_RULES["checked-by-sample"].found(
            f"A random sample of {results.size:,} records was all right, and stands for "
            f"{unchecked} that nobody checked. With 95% confidence, fewer than "
            f"{percent(zero_failure_bound(results.size))} of the records are wrong."
        )
    if results.awaited:
        yield SPRINT_RULES["sample-not-checked"].found(
            f"{count(len(results.awaited), 'run')} of the random sample still to be checked.",
            refs("run", results.awaited),
        )
