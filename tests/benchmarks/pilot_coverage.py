"""How often the pilot's 95% intervals hold the truth: python tests/benchmarks/pilot_coverage.py"""

import sys

import numpy as np
from scipy.special import ndtri

from workbench.stats.crossed import Crossed
from workbench.stats.design import Design

RATES = (0.2, 0.35, 0.5, 0.65, 0.8)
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
    return holds(Design(weights, strata).rate(hit, answered), truth)


def clustered(chance, rate, weighted=False):
    """40 clusters of 2 to 20 items."""
    clusters = np.repeat(np.arange(40), chance.integers(2, 21, 40))
    strata = (clusters < 12).astype(int)
    weights = np.where(strata, 1.0, 4.0) if weighted else np.ones(len(clusters))
    hit = outcomes(chance, rate, (clusters, 0.5))
    return holds(Design(weights, strata, clusters).rate(hit, np.ones_like(hit)), rate)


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


def coverage(design, rate, repetitions):
    chance = np.random.default_rng([DESIGNS.index(design), round(rate * 100)])
    return sum(design(chance, rate) for _ in range(repetitions)) / repetitions


def main():
    print("| Design |", " | ".join(map(str, RATES)), "|")
    found = []
    for design in DESIGNS:
        found += [coverage(design, rate, 2000) for rate in RATES]
        shown = " | ".join(f"{share:.1%}" for share in found[-len(RATES) :])
        print(f"| {design.__name__.replace('_', ' ').capitalize()} | {shown} |", flush=True)
    return 0 if all(0.93 <= share <= 0.98 for share in found) else 1


if __name__ == "__main__":
    sys.exit(main())
