"""What the harness's figures mean for the decision. Codes are part of the JSON."""

from collections.abc import Iterator

from workbench.base.formatting import listing, percent
from workbench.methods.common.findings import CONDITION, GAP, NOTE, MethodLabels
from workbench.methods.common.informational import as_notes
from workbench.methods.harness.calibration import Lean, are_set
from workbench.methods.harness.decisions import Outcome
from workbench.methods.harness.replay import Shift
from workbench.methods.harness.scorecard import BANDS, Scorecard
from workbench.methods.harness.settings import VectorType
from workbench.rules.finding import Finding, Topic

LABELS = MethodLabels(Topic("harness"), "The harness", "vector")
_rule = LABELS.rule

TYPES_UNTESTED = _rule(
    "types-untested", CONDITION, "Types of test vector are untested", "Add vectors of each type."
)
VECTOR_CHANGED = _rule(
    "vector-changed",
    GAP,
    "Vectors changed after they were run",
    "Run the vectors again as a new set, or undo the change.",
)
TRUTH_STATED = _rule(
    "truth-stated",
    CONDITION,
    "Expected decisions could be edited after the results",
    "Have the customer confirm them, or import results that carry their own expected column.",
)
NO_BANDS = _rule(
    "no-bands",
    GAP,
    "Confidence is not mapped to action",
    "Agree the confidence from which to accept, and that below which to refuse.",
)
BANDS_BROKEN = _rule(
    "bands-broken",
    CONDITION,
    "Decisions broke the confidence bands",
    "Make the system refuse, flag or escalate as the bands say.",
)
LEANS = {
    Lean.OVER: _rule("over-confident", NOTE, "The system is over-confident"),
    Lean.UNDER: _rule("under-confident", NOTE, "The system is under-confident"),
}
UNFOUNDED = _rule("decided-without-evidence", NOTE, "The system decided where it should refuse")
STALE = _rule("stale-claims", NOTE, "Claims were used outside their validity window")
UNDATED = _rule(
    "claims-undated",
    GAP,
    "Claims are left out of freshness",
    "Log each claim's validity window, and the time of each decision.",
)
MOST_REFUSED = 0.5
"""Accuracy leaves refusals out, so refusing nearly everything is a way to reach any target."""
MOSTLY_REFUSED = _rule(
    "mostly-refused",
    CONDITION,
    "The system refuses most of what it could decide",
    "Agree a ceiling for false refusals.",
)
TOO_SENSITIVE = _rule("triggers-too-sensitive", NOTE, "Escalation triggers are too sensitive")
TOO_PERMISSIVE = _rule("triggers-too-permissive", NOTE, "Escalation triggers are too permissive")
NOT_REPLAYABLE = _rule(
    "not-replayable",
    CONDITION,
    "Decisions cannot be replayed",
    "Log the input, sources, output and justification of every decision.",
)
REPLAY_DIFFERS = _rule(
    "replay-differs",
    CONDITION,
    "Decisions score differently on replay",
    "Find out why the system's own evaluation disagrees with its log.",
)
DRIFT = _rule("drift", NOTE, "Results got worse since the set before")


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
    yield from LABELS.about(VECTOR_CHANGED, changed)
    stated = {"Scored against a vector written in this project": card.measures.truth_stated}
    yield from LABELS.about(TRUTH_STATED, stated)
    if untested := [kind.label.lower() for kind in VectorType if not card.results_by_type[kind]]:
        yield TYPES_UNTESTED.found(f"No result for: {listing(untested, 6)}.")


def _confidence(card: Scorecard) -> Iterator[Finding]:
    whole = card.measures.calibration.whole
    if whole is None:
        return
    if whole.lean in LEANS:
        yield LEANS[whole.lean].found(
            f"Its mean confidence is {percent(whole.confidence)}, and it is right in "
            f"{percent(whole.accuracy)} of those {whole.size:,} decisions."
        )
    if not are_set(card.settings.bands):
        message = "The system states a confidence, and the project does not say what follows."
        yield NO_BANDS.found(message, LABELS.fields(*(term.key for term in BANDS)))
    broke = [each.id for each in card.breaking]
    yield from LABELS.about(BANDS_BROKEN, {"Went through with too little confidence": broke})


def _behaviour(card: Scorecard) -> Iterator[Finding]:
    seen = card.measures
    unfounded = [each.id for each in seen.adverse if each.outcome is Outcome.UNFOUNDED]
    yield from LABELS.about(UNFOUNDED, {"Decided on insufficient evidence": unfounded})
    yield from LABELS.about(STALE, {"Used a stale claim": seen.stale})
    undated = card.if_targeted(UNDATED, "freshness_compliance")
    yield from LABELS.about(undated, {"Used a claim whose validity is not known": seen.undated})
    refused = seen.metrics["false_refusals"]
    if (refused.value or 0) > MOST_REFUSED and not card.target_of("false_refusals"):
        message = f"It refused {refused.as_share()} vectors that have enough evidence."
        yield MOSTLY_REFUSED.found(message, LABELS.refs(seen.false_refusals.yes))
    if seen.too_sensitive:
        confirmed = seen.metrics["confirmation_rate"].as_share()
        yield TOO_SENSITIVE.found(f"People changed nothing in {confirmed} escalations.")
    if seen.too_permissive:
        caught = seen.metrics["errors_escalated"].as_share()
        message = f"Only {caught} wrong decisions reached a person."
        yield TOO_PERMISSIVE.found(message, LABELS.refs(seen.caught.no))


def _replay(card: Scorecard) -> Iterator[Finding]:
    seen = card.measures
    if seen.lacking:
        parts = listing(dict.fromkeys(part for _, own in seen.lacking for part in own), 6, "or")
        lacking = [vector for vector, _ in seen.lacking]
        yield from LABELS.about(NOT_REPLAYABLE, {f"The log lacks the {parts}": lacking})
    differing = [vector for vector, _ in seen.disagreeing]
    yield from LABELS.about(REPLAY_DIFFERS, {"Logged one way and scored another": differing})
    if card.drift:
        yield from LABELS.about(DRIFT, {"Right then, and not now": card.drift.ids(Shift.WORSE)})
