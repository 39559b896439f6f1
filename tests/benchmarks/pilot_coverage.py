"""How often the methods' 95% intervals hold the truth: python tests/benchmarks/pilot_coverage.py"""

import sys

import numpy as np
from scipy.special import ndtri

from workbench.methods.index.counting import aggregate
from workbench.methods.index.settings import Aggregation
from workbench.stats.crossed import Crossed
from workbench.stats.design import Design

RATES = (0.2, 0.35, 0.5, 0.65, 0.8)
RARE_RATES = (0.005, 0.02, 0.05, 0.1, 0.2)
ARM_EFFECT = 0.06


def outcomes(chance, rate, *effects):
    """A probit model whose effects leave the population's rate at exactly `rate`."""
    shared = sum(spread * chance.normal(size=g.max() + 1)[g] for g, spread in effects)
    scale = np.sqrt(1 + sum(spread**2 for _, spread in effects))
    return shared + chance.normal(size=len(shared)) < ndtri(rate) * scale


def holds(estimate, truth):
    return estimate.low <= truth <= estimate.high


def weighted(chance, rate):
    """400 items in three strata, the rarest drawn eight times as often and faring worse."""
    strata = np.repeat([0, 1, 2], [200, 120, 80])
    weights, rates = np.array([8.0, 3.0, 1.0])[strata], rate + np.array([0.04, -0.08, -0.15])
    hit, answered = chance.random(400) < rates[strata], chance.random(400) < 0.9
    truth = np.average(rates[strata], weights=weights)
    return holds(Design(weights).rate(hit, answered), truth)


def clustered(chance, rate, weighted=False):
    """40 clusters of 2 to 20 items."""
    clusters = np.repeat(np.arange(40), chance.integers(2, 21, 40))
    strata = (clusters < 12).astype(int)
    weights = np.where(strata, 1.0, 4.0) if weighted else np.ones(len(clusters))
    hit = outcomes(chance, rate, (clusters, 0.5))
    return holds(Design(weights, clusters).rate(hit, np.ones_like(hit)), rate)


def weighted_and_clustered(chance, rate):
    return clustered(chance, rate, weighted=True)


def _experiment(chance, rate, within=False):
    """16 reviewers in two arms. Each sees 40 of the same 120 items."""
    reviewers = np.repeat(np.arange(16), 40)
    items = np.concatenate([chance.permutation(120)[:40] for _ in range(16)])
    helped = np.arange(640) % 2 == 0 if within else reviewers < 8
    hit = outcomes(chance, rate + ARM_EFFECT * helped, (reviewers, 0.3), (items, 0.6))
    return Crossed(reviewers, items), hit, helped


def crossed_arm(chance, rate):
    crossed, hit, helped = _experiment(chance, rate)
    return holds(crossed.rate(hit, ~helped), rate)


def crossed_difference(chance, rate, within=False):
    crossed, hit, helped = _experiment(chance, rate, within)
    return holds(crossed.rate_difference(hit, helped, ~helped), ARM_EFFECT)


def crossed_within_reviewers(chance, rate):
    return crossed_difference(chance, rate, within=True)


DESIGNS = (
    weighted,
    clustered,
    weighted_and_clustered,
    crossed_arm,
    crossed_difference,
    crossed_within_reviewers,
)


def rare_weighted(chance, rate):
    """The weighted sample, in which the heaviest stratum fares worst."""
    strata = np.repeat([0, 1, 2], [200, 120, 80])
    weights, rates = np.array([8.0, 3.0, 1.0])[strata], rate * np.array([1.2, 0.5, 0.2])[strata]
    found = Design(weights).rate(chance.random(400) < rates, np.ones(400, bool))
    return holds(found, np.average(rates, weights=weights))


def _failing_whole(chance, rate, count, share=1.0):
    """Clusters of 2 to 20 items. `share` of the errors come from clusters that fail whole."""
    clusters = np.repeat(np.arange(count), chance.integers(2, 21, count))
    whole = rate * share
    single = chance.random(len(clusters)) < (rate - whole) / (1 - whole)
    return clusters, (chance.random(count) < whole)[clusters] | single


def whole_clusters(chance, rate, count=40, share=1.0):
    clusters, hit = _failing_whole(chance, rate, count, share)
    return holds(Design(np.ones(len(hit)), clusters).rate(hit, np.ones_like(hit)), rate)


def whole_clusters_of_15(chance, rate):
    return whole_clusters(chance, rate, count=15)


def whole_clusters_of_150(chance, rate):
    return whole_clusters(chance, rate, count=150)


def whole_clusters_and_single_errors(chance, rate):
    return whole_clusters(chance, rate, share=0.8)


def index_fields(chance, rate, share=0.0):
    cases, wrong = _failing_whole(chance, rate, 40, share)
    fields = [(str(case), str(place)) for place, case in enumerate(cases.tolist())]
    return holds(aggregate(fields, (~wrong).tolist(), Aggregation.EVERY_RUN).metric, 1 - rate)


def index_fields_of_whole_cases(chance, rate):
    return index_fields(chance, rate, share=1.0)


RARE_DESIGNS = (
    rare_weighted,
    clustered,
    weighted_and_clustered,
    whole_clusters,
    whole_clusters_of_15,
    whole_clusters_of_150,
    whole_clusters_and_single_errors,
    index_fields,
    index_fields_of_whole_cases,
)


def coverage(design, rate, repetitions):
    chance = np.random.default_rng([(*DESIGNS, *RARE_DESIGNS).index(design), round(rate * 100)])
    return sum(design(chance, rate) for _ in range(repetitions)) / repetitions


def table(designs, rates):
    print("| Design |", " | ".join(map(str, rates)), "|")
    found = []
    for design in designs:
        found += [coverage(design, rate, 2000) for rate in rates]
        shown = " | ".join(f"{share:.1%}" for share in found[-len(rates) :])
        print(f"| {design.__name__.replace('_', ' ').capitalize()} | {shown} |", flush=True)
    return found


def main():
    common, rare = table(DESIGNS, RATES), table(RARE_DESIGNS, RARE_RATES)
    return 0 if min(*common, *rare) >= 0.93 and max(common) <= 0.98 else 1


if __name__ == "__main__":
    sys.exit(main())
