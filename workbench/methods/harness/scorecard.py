"""The harness's scored set of results, held against the project's terms."""

from collections import Counter
from functools import cached_property

from workbench.base.cache import cache_by_identity
from workbench.methods.common.result_sets import ResultSet
from workbench.methods.common.targets import OPERATIONAL_FAILURES, Agreed, Card, share_term, target
from workbench.methods.harness.calibration import are_set, breaks_bands
from workbench.methods.harness.decisions import Decision, decision_sets
from workbench.methods.harness.measures import measures_of
from workbench.methods.harness.replay import Drift, Shift, drift
from workbench.methods.harness.settings import Bands, Harness, HarnessTerms, VectorType
from workbench.methods.harness.tables import RESULT_KINDS
from workbench.methods.harness.vectors import all_vectors
from workbench.model.facts import Facts
from workbench.rules.metric import NOT_MEASURED, Metric, count_among, share

TITLE = "LLMO Evaluation Harness"
TARGETS = (
    target("accuracy", "Accuracy"),
    target("accuracy_high", "Accuracy at high risk"),
    target("accuracy_medium", "Accuracy at medium risk"),
    target("accuracy_low", "Accuracy at low risk"),
    target("ece", "Calibration error (ECE)", at_most=True),
    target("true_refusals", "True-refusal rate"),
    target("false_refusals", "False-refusal rate", at_most=True),
    target("freshness_compliance", "Freshness compliance"),
    target("provenance_completeness", "Provenance completeness"),
    target("authoritative_sources", "Authoritative sources"),
    target("uncontaminated_sources", "Uncontaminated sources"),
    target("replayability", "Replayability"),
    target("escalation_rate", "Escalation rate", at_most=True),
    target("override_rate", "Override rate", at_most=True),
    target("escalation_p95_s", "Escalation time, p95", "s", at_most=True),
    OPERATIONAL_FAILURES,
)
BANDS = (
    share_term("bands.accept_from", "Accept from confidence"),
    share_term("bands.refuse_below", "Refuse below confidence"),
)


def harness_terms(facts: Facts) -> Agreed:
    return Agreed(facts, HarnessTerms, (*TARGETS, *BANDS), RESULT_KINDS)


@cache_by_identity
def breaking(results: ResultSet[Decision], bands: Bands) -> list[Decision]:
    return [each for each in results.results if breaks_bands(each, bands)]


class Scorecard(Card):
    def __init__(self, facts: Facts) -> None:
        self.settings = Harness.of(facts.project)
        self.agreed = harness_terms(facts)
        self.vectors = {vector.vector_id: vector for vector in all_vectors(facts)}
        self.sets = decision_sets(facts.evidence, self.settings.vectors)
        self.scored = self.sets.scored
        self.measures = measures_of(self.scored)
        self.breaking = breaking(self.scored, self.settings.bands)
        self.metrics = self._metrics()
        at_best = {name: own.at_best() for name, own in self.measures.passing.items()}
        self.judged = self.agreed.judge(self.metrics, at_best)

    @property
    def drift(self) -> Drift | None:
        """What changed since the set before the scored one."""
        return drift((self.sets.every[-2], self.scored)) if len(self.sets.every) > 1 else None

    @cached_property
    def results_by_type(self) -> Counter[str | None]:
        """How many vectors of each type the system answered or refused."""
        return Counter(each.type for each in self.scored.results if not each.failure)

    def _metrics(self) -> dict[str, Metric]:
        moved = self.drift
        banded = self.measures.calibration.size if are_set(self.settings.bands) else 0
        covered = sum(self.results_by_type[kind] > 0 for kind in VectorType)
        has_types = any(self.results_by_type)
        return self.measures.metrics | {
            "type_coverage": share(covered, len(VectorType)) if has_types else NOT_MEASURED,
            "band_violations": count_among(len(self.breaking), banded),
            "drift": share(len(moved.moves), moved.shared) if moved else NOT_MEASURED,
            "regressions": (
                count_among(len(moved.ids(Shift.WORSE)), moved.shared) if moved else NOT_MEASURED
            ),
        }

    def is_wanted(self, vector_id: str) -> bool:
        """Whether a vector should still be run: it is not retired, nor absent from a list."""
        if vector_id in self.vectors:
            return not self.vectors[vector_id].retired
        return len(self.vectors) == len(self.settings.vectors)

    @property
    def not_run(self) -> list[str]:
        known = dict.fromkeys([*self.vectors, *self.sets.dropped])
        return [each for each in known if each not in self.scored.ids and self.is_wanted(each)]

    @property
    def changed_since_run(self) -> list[str]:
        """Vectors whose truth is not the one that their result was scored against."""
        return [
            each.id
            for each in (self.scored.results if self.vectors else ())
            if (vector := self.vectors.get(each.id))
            and not vector.retired
            and (
                (vector.expected and vector.expected != each.expected)
                or vector.evidence_sufficient not in (None, each.has_evidence)
                or vector.risk_tier not in (None, each.risk_tier)
            )
        ]
