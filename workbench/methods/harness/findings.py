"""What the harness's figures mean for the decision. Codes are part of the JSON."""

from collections.abc import Iterator

from workbench.base.formatting import listing, percent
from workbench.methods.common.findings import MethodLabels, rules_of
from workbench.methods.common.informational import as_notes
from workbench.methods.harness.calibration import Lean, are_set
from workbench.methods.harness.decisions import Outcome
from workbench.methods.harness.replay import Shift
from workbench.methods.harness.scorecard import BANDS, Scorecard
from workbench.methods.harness.settings import VectorType
from workbench.rules.finding import Finding, Topic

LABELS = MethodLabels(Topic("harness"), "The harness", "vector")
RULES = rules_of(Topic("harness"))
_LEANS = {Lean.OVER: RULES["harness-over-confident"], Lean.UNDER: RULES["harness-under-confident"]}
MOST_REFUSED = 0.5
"""Accuracy leaves refusals out, so refusing nearly everything is a way to reach any target."""


def findings(card: Scorecard) -> list[Finding]:
    found = [*LABELS.targets(card.judged), *LABELS.terms(card.agreed)]
    if card.scored.results:
        found += [*_evidence(card), *_confidence(card), *_behaviour(card), *_replay(card)]
    else:
        found.insert(0, LABELS.no_results())
    return as_notes(found) if card.agreed.is_informational else found


def _evidence(card: Scorecard) -> Iterator[Finding]:
    sets = card.sets
    yield from LABELS.not_run(card.not_run)
    yield from LABELS.failures(card.scored.failures, card.judged)
    yield from LABELS.blanks(card.measures.blanks)
    yield from LABELS.repeated(card.scored.ids)
    dropped = [
        v for v, was_adverse in sets.dropped.items() if was_adverse and not card.is_wanted(v)
    ]
    yield from LABELS.removed(sets.corrected_away, dropped, sets.relabelled)
    yield from LABELS.passed_over(sets.passed_over)
    changed = {"Scored against another truth than the vector now has": card.changed_since_run}
    yield from LABELS.about(RULES["harness-vector-changed"], changed)
    stated = {"Scored against a vector written in this project": card.measures.truth_stated}
    yield from LABELS.about(RULES["harness-truth-stated"], stated)
    if untested := [kind.label.lower() for kind in VectorType if not card.results_by_type[kind]]:
        yield RULES["harness-types-untested"].found(f"No result for: {listing(untested, 6)}.")


def _confidence(card: Scorecard) -> Iterator[Finding]:
    whole = card.measures.calibration.whole
    if whole is None:
        return
    if whole.lean in _LEANS:
        yield _LEANS[whole.lean].found(
            f"Its mean confidence is {percent(whole.confidence)}, and it is right in "
            f"{percent(whole.accuracy)} of those {whole.size:,} decisions."
        )
    if not are_set(card.settings.bands):
        message = "The system states a confidence, and the project does not say what follows."
        yield RULES["harness-no-bands"].found(message, LABELS.fields(*(term.key for term in BANDS)))
    broke = {"Went through with too little confidence": [each.id for each in card.breaking]}
    yield from LABELS.about(RULES["harness-bands-broken"], broke)


def _behaviour(card: Scorecard) -> Iterator[Finding]:
    seen = card.measures
    unfounded = [each.id for each in seen.adverse if each.outcome is Outcome.UNFOUNDED]
    decided = {"Decided on insufficient evidence": unfounded}
    yield from LABELS.about(RULES["harness-decided-without-evidence"], decided)
    yield from LABELS.about(RULES["harness-stale-claims"], {"Used a stale claim": seen.stale})
    unsound = {
        "Used a source that is no authority": ("authoritative_sources", seen.authoritative),
        "Used a contaminated source": ("uncontaminated_sources", seen.uncontaminated),
    }
    unagreed = {lead: own.no for lead, (name, own) in unsound.items() if not card.target_of(name)}
    yield from LABELS.about(RULES["harness-unsound-sources"], unagreed)
    undated = card.if_targeted(RULES["harness-claims-undated"], "freshness_compliance")
    yield from LABELS.about(undated, {"Used a claim whose validity is not known": seen.undated})
    refused = seen.metrics["false_refusals"]
    if (refused.value or 0) > MOST_REFUSED and not card.target_of("false_refusals"):
        message = f"It refused {refused.as_share()} vectors that have enough evidence."
        yield RULES["harness-mostly-refused"].found(message, LABELS.refs(seen.false_refusals.yes))
    if seen.too_sensitive:
        confirmed = seen.metrics["confirmation_rate"].as_share()
        yield RULES["harness-triggers-too-sensitive"].found(
            f"People changed nothing in {confirmed} escalations."
        )
    if seen.too_permissive:
        caught = seen.metrics["errors_escalated"].as_share()
        message = f"Only {caught} wrong decisions reached a person."
        yield RULES["harness-triggers-too-permissive"].found(message, LABELS.refs(seen.caught.no))


def _replay(card: Scorecard) -> Iterator[Finding]:
    seen = card.measures
    if seen.lacking:
        parts = listing(dict.fromkeys(part for _, own in seen.lacking for part in own), 6, "or")
        lacking = {f"The log lacks the {parts}": [vector for vector, _ in seen.lacking]}
        yield from LABELS.about(RULES["harness-not-replayable"], lacking)
    differing = {"Logged one way and scored another": [vector for vector, _ in seen.disagreeing]}
    yield from LABELS.about(RULES["harness-replay-differs"], differing)
    if card.drift:
        worse = {"Right then, and not now": card.drift.ids(Shift.WORSE)}
        yield from LABELS.about(RULES["harness-drift"], worse)
