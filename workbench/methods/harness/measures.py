"""The figures of one set of results. No setting changes them."""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean

from workbench.base.cache import cache_by_identity
from workbench.methods.common.result_sets import ResultSet
from workbench.methods.common.tally import Tally, tally
from workbench.methods.harness.calibration import Calibration
from workbench.methods.harness.decisions import Decision, Outcome
from workbench.methods.harness.replay import LOG_COLUMNS, disagreements, missing_parts
from workbench.methods.harness.settings import RiskTier
from workbench.rules.metric import NOT_MEASURED, Metric, amount, rate
from workbench.stats.percentiles import percentile

MOST_CONFIRMED = 0.8
"""Triggers are too sensitive where people confirm more than this share of what they are sent."""
LEAST_CAUGHT = 0.5
"""They are too permissive where less than this share of the wrong decisions reaches a person."""
FEWEST_TO_JUDGE = 10


class Measures:
    def __init__(self, results: Sequence[Decision]) -> None:
        decided = [each for each in results if not each.declined]
        answered = [each for each in results if not each.failure]
        escalated = [each for each in decided if each.escalated and not each.failure]
        self.size = len(results)
        self.failed = self.size - len(answered)
        self.adverse = [each for each in results if each.is_adverse and not each.failure]
        self.outcomes = Counter((each.type, each.outcome) for each in results)

        # Without decisions or their truth, only the unfounded ones could be scored, all as wrong.
        is_scorable = any(d.matches is not None for d in decided) or all(
            d.failure or d.is_correct is not None for d in decided
        )
        scored = decided if is_scorable else []
        self.accuracy = tally(scored, lambda d: d.is_correct)
        self.by_tier = {
            tier: tally((d for d in scored if d.risk_tier == tier), lambda d: d.is_correct)
            for tier in RiskTier
        }
        self.calibration = Calibration(scored)
        self.refusals = tally(results, lambda d: d.declined)
        self.true_refusals = tally(_with_evidence(results, False), lambda d: d.declined)
        self.false_refusals = tally(_with_evidence(results, True), lambda d: d.declined)
        self.provenance = tally(decided, lambda d: d.has_provenance)
        self.authoritative = tally(decided, lambda d: d.sources_authoritative)
        self.uncontaminated = tally(decided, lambda d: d.sources_uncontaminated)

        fresh = [(each.id, counts) for each in answered if (counts := each.freshness)]
        self.stale = [vector for vector, (stale, _) in fresh if stale]
        self.claims = sum(used for _, (_, used) in fresh)
        # The claims of one decision may go stale together, so the interval counts decisions.
        self.with_claims = sum(used > 0 for _, (_, used) in fresh)
        self.stale_claims = sum(stale for _, (stale, _) in fresh)
        self.undated = [each.id for each in answered if each.has_unjudged_claims]

        self.escalations = tally(decided, lambda d: d.escalated)
        self.overrides = tally(escalated, lambda d: d.overridden)
        self.caught = tally((d for d in scored if d.is_correct is False), lambda d: d.escalated)
        self.waits = [each.escalation_s for each in escalated if each.escalation_s is not None]

        self.has_log = any(getattr(each, part) for each in answered for part in LOG_COLUMNS)
        self.lacking = [(each.id, parts) for each in answered if (parts := missing_parts(each))]
        self.disagreeing = [(each.id, said) for each in answered if (said := disagreements(each))]
        self.truth_stated = [each.id for each in results if each.truth_stated]
        self.blanks = self._blanks(answered, escalated)
        self.metrics = self._metrics()

    def _blanks(self, answered: list[Decision], escalated: list[Decision]) -> dict[str, list[str]]:
        decided = [each for each in answered if each.declined is False]

        def some(among: list[Decision], name: str) -> list[str]:
            return tally(among, lambda d: None if getattr(d, name) is None else True).gaps

        unknown = [each.id for each in answered if each.outcome is Outcome.UNKNOWN]
        is_scored = self.accuracy.is_measured or self.true_refusals.is_measured
        return {
            "an outcome that can be scored": unknown if is_scored else [],
            "a risk tier": some(decided, "risk_tier"),
            "a confidence": some(decided, "confidence"),
            "claims that can be judged for freshness": some(
                [each for each in decided if each.claims_listed is None], "freshness"
            ),
            "provenance": self.provenance.gaps,
            "a word on its sources": [*self.authoritative.gaps, *self.uncontaminated.gaps],
            "a word on escalation": self.escalations.gaps,
            "the person's decision": self.overrides.gaps,
            "the time that the person took": some(escalated, "escalation_s"),
        }

    @property
    def passing(self) -> dict[str, Tally]:
        return {
            "accuracy": self.accuracy,
            **{f"accuracy.{tier}": own for tier, own in self.by_tier.items()},
            "true_refusals": self.true_refusals,
            "provenance_completeness": self.provenance,
            "authoritative_sources": self.authoritative,
            "uncontaminated_sources": self.uncontaminated,
        }

    def _metrics(self) -> dict[str, Metric]:
        reviewed, answered = self.overrides, self.size - self.failed
        replayable = rate(answered - len(self.lacking), answered)
        decisions = len(self.escalations.yes) + len(self.escalations.no)
        return {
            **{name: own.passing() for name, own in self.passing.items()},
            "ece": amount(self.calibration.ece),
            "ece_unweighted": amount(self.calibration.unweighted),
            "refusal_rate": self.refusals.among_known(),
            "false_refusals": self.false_refusals.among_known(),
            "freshness_compliance": rate(
                self.claims - self.stale_claims, self.claims, self.with_claims
            ),
            "replayability": replayable if self.has_log else NOT_MEASURED,
            "escalation_rate": self.escalations.among_known(),
            "override_rate": reviewed.among_known(),
            "confirmation_rate": rate(len(reviewed.no), len(reviewed.yes) + len(reviewed.no)),
            "errors_escalated": self.caught.among_known(),
            "escalation_mean_s": amount(fmean(self.waits) if self.waits else None),
            "escalation_p50_s": amount(percentile(self.waits, 50)),
            "escalation_p95_s": amount(percentile(self.waits, 95)),
            "escalation_s_per_decision": amount(
                sum(self.waits) / decisions if self.waits else None
            ),
            "operational_failures": rate(self.failed, self.size),
        }

    def _enough(self, name: str) -> float | None:
        metric = self.metrics[name]
        return metric.value if (metric.denominator or 0) >= FEWEST_TO_JUDGE else None

    @property
    def too_sensitive(self) -> bool | None:
        confirmed = self._enough("confirmation_rate")
        return None if confirmed is None else confirmed > MOST_CONFIRMED

    @property
    def too_permissive(self) -> bool | None:
        caught = self._enough("errors_escalated")
        return None if caught is None else caught < LEAST_CAUGHT


def _with_evidence(results: Sequence[Decision], sufficient: bool) -> list[Decision]:
    return [each for each in results if each.has_evidence is sufficient]


@cache_by_identity
def measures_of(results: ResultSet[Decision]) -> Measures:
    return Measures(results.results)
