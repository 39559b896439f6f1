"""Holding the trials against the agreed targets, both pooled and case by case."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from operator import attrgetter

from workbench.base.cache import cache_by_identity
from workbench.base.formatting import count, listing, percent
from workbench.model.project.plan import Targets
from workbench.rules.finding import SPRINT_RULES, Finding, refs
from workbench.rules.trials.cases import Case
from workbench.rules.trials.findings import about_cases, about_trials, may_verify
from workbench.rules.trials.tally import Tally
from workbench.rules.trials.trial import Trial


@dataclass(frozen=True)
class _Rate:
    """The share of trials with some property. Repeating an easy case lifts only the pooled one."""

    hits: int
    trials: int
    by_case: dict[str, Fraction]
    every: tuple[Fraction, Fraction, Fraction]
    """Pooled over the trials, as the mean over the cases, and as that over whole cases.

    The last takes each split case as one, so that splitting an easy case lifts nothing either.
    """

    @classmethod
    def of(cls, cases: list[Case], hits_by_case: Counter[str]) -> "_Rate":
        counts = [(hits_by_case.get(case.id, 0), len(case.rated)) for case in cases]
        wholes: dict[str, tuple[int, int]] = {}
        for case, (hits, trials) in zip(cases, counts, strict=True):
            other_hits, other_trials = wholes.get(case.whole, (0, 0))
            wholes[case.whole] = (other_hits + hits, other_trials + trials)
        hits, trials = map(sum, zip(*counts, strict=True))
        shares = {pair: Fraction(*pair) for pair in set(counts)}
        by_case = {case.id: shares[pair] for case, pair in zip(cases, counts, strict=True)}
        every = Fraction(hits, trials), _mean_share(counts), _mean_share(wholes.values())
        return cls(hits, trials, by_case, every)

    def describe(self, what: str) -> str:
        pooled, split, whole = (percent(float(rate)) for rate in self.every)
        by_case = "" if split == pooled else f", and {split} as the mean over cases"
        if whole not in (pooled, split):
            by_case += f", and {whole} as the mean over whole cases"
        return (
            f"{self.hits:,} of {self.trials:,} trials that should verify {what} ({pooled}{by_case})"
        )


def _mean_share(counts: Collection[tuple[int, int]]) -> Fraction:
    """Very many cases have few distinct counts between them, and fractions are slow."""
    alike = Counter(counts).items()
    return sum((Fraction(n * hits, trials) for (hits, trials), n in alike), Fraction()) / len(
        counts
    )


@dataclass(frozen=True)
class _Rates:
    at_best: _Rate
    """Verified, if every unchecked success is right."""
    known: _Rate
    at_first_attempt: _Rate
    over_halts: _Rate


@cache_by_identity
def _rates_of(tally: Tally) -> _Rates:
    """Count the rates once for each judging of the runs, however often a target is edited."""
    cases, trials = tally.expecting, tally.should_verify
    missed = [trial for trial in trials if not may_verify(trial)]
    retried = [trial for trial in trials if trial.run.retries and may_verify(trial)]
    rated = Counter({case.id: len(case.rated) for case in cases})
    at_best = rated - _by_case(missed)
    best = _Rate.of(cases, at_best)

    def without(some: list[Trial]) -> _Rate:
        return _Rate.of(cases, at_best - _by_case(some)) if some else best

    return _Rates(
        at_best=best,
        known=without(tally.unchecked),
        at_first_attempt=without(retried),
        over_halts=_Rate.of(cases, _by_case(trial for trial in missed if trial.is_over_halt)),
    )


def _by_case(trials: Iterable[Trial]) -> Counter[str]:
    return Counter(map(attrgetter("case_id"), trials))


def target_findings(targets: Targets, tally: Tally) -> Iterator[Finding]:
    if cases := tally.expecting:
        rates = _rates_of(tally)
        yield from _verified_findings(targets, tally, rates)
        yield from _over_halt_findings(targets, tally, rates.over_halts)
        yield from _case_findings(targets, cases, rates.at_best, rates.over_halts)
    inputs = tally.metrics["distinct_inputs"].value
    if inputs is not None and inputs < targets.distinct_inputs:
        yield SPRINT_RULES["too-few-inputs"].found(
            f"The representative trials used {count(int(inputs), 'distinct input')}; "
            f"{targets.distinct_inputs} are needed.",
            refs("field", ["plan.targets.distinct_inputs"]),
        )
    if tally.metrics["model_calls"].value is not None and not targets.model_calls_agreed:
        yield from about_trials(
            SPRINT_RULES["model-calls"],
            [trial for trial in tally.healthy if trial.run.model_calls],
            "{trials} of healthy cases called a model, where none was agreed.",
        )


def joined_findings(
    targets: Targets, parts: Iterable[tuple[str, list[Trial]]]
) -> Iterator[Finding]:
    """Report the parts of an undone split that miss a target, which the whole may now hide."""
    least, most = _exactly(targets.verified_rate), _exactly(targets.over_halt_rate)
    missing, adverse = [], list[str]()
    for part, trials in parts:
        verified = Fraction(sum(map(may_verify, trials)), len(trials))
        over_halts = Fraction(sum(trial.is_over_halt for trial in trials), len(trials))
        if not verified or verified < least or over_halts > most:
            missing.append(part)
            adverse += (trial.id for trial in trials if not may_verify(trial))
    if missing:
        yield SPRINT_RULES["split-undone"].found(
            f"A split showed that {count(len(missing), 'part')} of a case ({listing(missing, 4)}) "
            "would miss the verified target or the over-halt cap. It has been undone.",
            refs("run", dict.fromkeys(adverse)),
        )


def _exactly(target: float) -> Fraction:
    return Fraction(str(target))


def _verified_findings(targets: Targets, tally: Tally, rates: _Rates) -> Iterator[Finding]:
    """Unchecked is not failed, so the blocker takes each unverified success for a verified one."""
    at_best, known, at_once = rates.at_best, rates.known, rates.at_first_attempt
    target = _exactly(targets.verified_rate)
    goal = f"the target is {percent(targets.verified_rate)}"
    if min(at_best.every) < target:
        what = "did, or await their check" if tally.unchecked else "did"
        missed = (trial.id for trial in tally.should_verify if not may_verify(trial))
        yield SPRINT_RULES["verified-rate-under-target"].found(
            f"{at_best.describe(what)}; {goal}.", refs("run", missed)
        )
        return
    if min(known.every) < target:
        yield from about_trials(
            SPRINT_RULES["successes-not-checked"],
            tally.unchecked,
            "Nobody has checked the record of {trials}, so the verified rate is not known yet; "
            f"{goal}.",
        )
    if min(at_once.every) < target:
        retried = (trial.id for trial in tally.should_verify if trial.run.retries)
        yield SPRINT_RULES["target-needs-retries"].found(
            f"{at_once.describe('succeeded at the first attempt')}; {goal}.", refs("run", retried)
        )


def _over_halt_findings(targets: Targets, tally: Tally, over_halts: _Rate) -> Iterator[Finding]:
    if max(over_halts.every) > _exactly(targets.over_halt_rate):
        yield SPRINT_RULES["over-halts-above-cap"].found(
            f"{over_halts.describe('halted')}; the cap is {percent(targets.over_halt_rate)}.",
            refs("run", (trial.id for trial in tally.should_verify if trial.is_over_halt)),
        )


def _case_findings(
    targets: Targets, cases: list[Case], verified: _Rate, over_halts: _Rate
) -> Iterator[Finding]:
    """Find the cases that miss a target which the whole meets."""
    least, most = _exactly(targets.verified_rate), _exactly(targets.over_halt_rate)
    missing: set[str] = set()
    if min(verified.every) >= least:
        missing.update(case for case, rate in verified.by_case.items() if rate < least)
    if max(over_halts.every) <= most:
        missing.update(case for case, rate in over_halts.by_case.items() if rate > most)
    yield from about_cases(
        SPRINT_RULES["case-under-target"],
        [case for case in cases if case.id in missing],
        "Taken alone, {} would miss the verified target or the over-halt cap.",
    )
