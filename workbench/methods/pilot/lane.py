"""One lane's test items, measured. Nothing here depends on its registered limits."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from workbench.methods.pilot.estimates import as_metric
from workbench.methods.pilot.reference import Basis, Rated, references
from workbench.methods.pilot.settings import AdjudicationRule, ErrorKind
from workbench.methods.pilot.table_rows import coded, floats, held_against, mask
from workbench.methods.pilot.tables import TEST
from workbench.rules.metric import NOT_MEASURED, Metric, amount
from workbench.rules.rows import Rows
from workbench.stats.confidence import Calibration, Curve, calibration, risk_coverage
from workbench.stats.design import Design, Floats, Mask
from workbench.stats.percentiles import percentile

MOST_GROUPS = 50
"""Classes or strata with figures of their own. The largest are kept."""
_BLANK = -1
_HEAVIEST = 1e100


@dataclass(frozen=True)
class Stratum:
    name: str
    items: int
    answered: int
    coverage: Metric
    accuracy: Metric


class Lane:
    def __init__(
        self, items: Rows, rated: Rated, rule: AdjudicationRule, adjudicated: Mapping[str, str]
    ) -> None:
        found, bases = references(items, rated, rule, adjudicated)
        self.items = items.plus(
            imported=items["reference"],
            reference=found,
            basis=bases,
        )
        """Both splits."""
        self.rated = rated
        self.test = test = self.items.where(split == TEST for split in items["split"])
        self.size = len(test)
        self.every = np.ones(self.size, bool)
        self.ingested = mask(value is not False for value in test["ingested"])
        self.parsed = self.ingested & ~mask(test["parse_error"])
        stated = mask(value is not None for value in test["candidate"])
        self.candidate = np.where(stated, mask(test["candidate"]), self.parsed)
        # An answer behind a closed gate is none, so end-to-end recall cannot pass candidate recall.
        self.answered = self.candidate & mask(test["predicted"]) & ~mask(test["abstained"])

        given = zip(test["predicted"], self.answered.tolist(), strict=True)
        answers = [answer if counts else None for answer, counts in given]
        truths = list(map(held_against, test["reference"], answers))
        met = Counter(filter(None, (*truths, *answers)))
        self.classes = [name for name, _ in met.most_common()]
        self._codes = {name: code for code, name in enumerate(self.classes)}
        self.truth = np.array([self._codes.get(t or "", _BLANK) for t in truths], np.intp)
        self.answer = np.array([self._codes.get(a or "", _BLANK) for a in answers], np.intp)
        self.known = self.truth != _BLANK
        self.scored: Mask = self.known & self.answered
        self.right = self.scored & (self.truth == self.answer)
        self.is_set = mask("|" in (reference or "") for reference in test["reference"])
        self.confidence = floats(test["confidence"])
        self.design = _design_of(test)

    def rate(self, hit: Mask, among: Mask) -> Metric:
        return as_metric(self.design.rate(hit, among))

    def ids(self, among: Mask) -> list[str]:
        ids = self.test["item_id"]
        return [ids[place] for place in np.flatnonzero(among).tolist()]

    @cached_property
    def bases(self) -> Counter[Basis]:
        return Counter(self.test["basis"])

    @cached_property
    def retrieval_known(self) -> Mask:
        return self.candidate & mask(value is not None for value in self.test["evidence_retrieved"])

    @cached_property
    def retrieved(self) -> Mask:
        return mask(self.test["evidence_retrieved"])

    @cached_property
    def overall(self) -> dict[str, Metric]:
        test, agreed = self.test, self.rated.agreement

        def recorded(column: str, hit: Mask, among: Mask) -> Metric:
            return self.rate(hit, among) if test.has(column) else NOT_MEASURED

        seconds = [value for value in test["latency_s"] if value is not None]
        costs = floats(test["cost"])
        return {
            "items": amount(self.size),
            "development_items": amount(len(self.items) - self.size),
            "missing_references": amount(int((~self.known).sum())),
            "ingestion_completeness": recorded("ingested", self.ingested, self.every),
            "parse_error_rate": recorded("parse_error", ~self.parsed, self.ingested),
            "candidate_rate": self.rate(self.candidate, self.every),
            "retrieval_recall": self.rate(self.retrieved, self.retrieval_known),
            "coverage": self.rate(self.answered, self.candidate),
            "accuracy": self.rate(self.right, self.scored),
            "accuracy_with_evidence": self.rate(self.right, self.scored & self.retrieved),
            "accuracy_without_response_sets": self.rate(self.right, self.scored & ~self.is_set),
            "end_to_end_accuracy": self.rate(self.right, self.known),
            "failure_rate": recorded("failed", mask(test["failed"]), self.every),
            "latency_p50_s": amount(percentile(seconds, 50)),
            "latency_p95_s": amount(percentile(seconds, 95)),
            "cost_per_item": amount(self.design.mean(costs, ~np.isnan(costs))),
            "agreement_alpha": amount(agreed.alpha),
            "agreement_raw": amount(agreed.raw),
            "distribution_shift": amount(self._shift()),
        }

    @cached_property
    def by_class(self) -> dict[str, dict[str, Metric]]:
        return {name: self.of_class(name, self.every) for name in self.classes[:MOST_GROUPS]}

    def of_class(self, name: str, within: Mask) -> dict[str, Metric]:
        is_it, said = self._sides(name)
        scored, known = self.scored & within, self.known & within
        return {
            "precision": self.rate(is_it, scored & said),
            "recall": self.rate(said, scored & is_it),
            "specificity": self.rate(~said, scored & ~is_it),
            "npv": self.rate(~is_it, scored & ~said),
            "prevalence": self.rate(is_it, known),
            "candidate_recall": self.rate(self.candidate, known & is_it),
            "retrieval_recall": self.rate(self.retrieved, known & self.retrieval_known & is_it),
            "end_to_end_recall": self.rate(said, known & is_it),
        }

    def _sides(self, name: str) -> tuple[Mask, Mask]:
        code = self._codes.get(name, len(self.classes))
        return self.truth == code, self.answer == code

    def errors(self, kind: ErrorKind, name: str) -> tuple[Mask, Mask]:
        """The consequential errors, and the items on which one could have occurred."""
        is_it, said = self._sides(name)
        among = {
            ErrorKind.WRONG: self.scored,
            ErrorKind.MISSED: is_it,
            ErrorKind.FALSE_ALARM: self.scored & said,
        }[kind]
        return among & ~self.right, among

    def confusion(self, size: int) -> tuple[Floats, Floats]:
        """Counts and weights, reference by answer. Classes past `size` share the last place."""
        side = min(len(self.classes), size)
        truth, answer = (np.minimum(c[self.scored], side - 1) for c in (self.truth, self.answer))
        cells, weights = truth * side + answer, self.design.weights[self.scored]
        counts, totals = (np.bincount(cells, w, side * side) for w in (None, weights))
        return counts.reshape(side, side).astype(float), totals.reshape(side, side).astype(float)

    @cached_property
    def strata(self) -> list[Stratum]:
        names = self.test["stratum"]
        codes = coded(names)
        code_of = dict(zip(names, codes.tolist(), strict=True))
        found = []
        for name, items in Counter(filter(None, names)).most_common(MOST_GROUPS):
            inside = codes == code_of[name]
            coverage = self.rate(self.answered, self.candidate & inside)
            accuracy = self.rate(self.right, self.scored & inside)
            found.append(
                Stratum(name, items, int((self.scored & inside).sum()), coverage, accuracy)
            )
        return found

    @cached_property
    def _confident(self) -> Mask:
        return self.scored & ~np.isnan(self.confidence)

    @cached_property
    def curve(self) -> Curve | None:
        """Risk against coverage, over the candidates with a reference: others' risk is unknown."""
        among, weights = self._confident, self.design.weights
        if not among.any():
            return None
        whole = float(weights[self.candidate & self.known].sum())
        return risk_coverage(self.confidence[among], self.right[among], weights[among], whole)

    def at_threshold(self, threshold: float) -> tuple[Metric, Metric]:
        """Coverage and risk, had the system abstained below this confidence."""
        if not self._confident.any():
            return NOT_MEASURED, NOT_MEASURED
        kept = self._confident & (self.confidence >= threshold)
        return self.rate(kept, self.candidate & self.known), self.rate(~self.right, kept)

    @cached_property
    def calibration(self) -> Calibration | None:
        among = self._confident
        if not among.any():
            return None
        return calibration(self.confidence[among], self.right[among], self.design.weights[among])

    def _shift(self) -> float | None:
        """The total variation distance between the weighted class mixes of the two splits."""
        mixes: dict[bool, dict[str, float]] = {True: {}, False: {}}
        for split, reference, weight in self.items.each("split", "reference", "weight"):
            if reference:
                mix, name = mixes[split == TEST], reference.partition("|")[0]
                mix[name] = mix.get(name, 0) + min(weight or 1, _HEAVIEST)
        test, development = mixes[True], mixes[False]
        if not (test and development):
            return None
        whole, other = sum(test.values()), sum(development.values())
        gaps = (test.get(n, 0) / whole - development.get(n, 0) / other for n in test | development)
        return sum(map(abs, gaps)) / 2


def _design_of(test: Rows) -> Design:
    weights = np.minimum(np.nan_to_num(floats(test["weight"]), nan=1.0), _HEAVIEST)
    clusters = None
    if test.has("cluster"):
        # An item with no cluster is one of its own.
        clusters = coded(cluster or place for place, cluster in enumerate(test["cluster"]))
    return Design(weights, clusters)
