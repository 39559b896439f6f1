"""Taking the economics out of the facts, and keeping what they meant for the decision."""

from collections import Counter

from workbench.decision.assessment import Assessment, assess
from workbench.model.facts import AttestedFinding, Facts, WithheldEconomics
from workbench.model.history import Snapshot
from workbench.model.project.decision import Decision
from workbench.model.project.economics import Economics, Thresholds
from workbench.model.project.rounds import EarlierRound
from workbench.rules.finding import SPRINT_RULES, Topic


def without_economics(assessment: Assessment) -> Facts:
    facts, history = assessment.facts, assessment.facts.history
    snapshots = {
        "frozen": history.frozen and _without_thresholds(history.frozen),
        "results": tuple(map(_without_thresholds, history.results)),
        "changes": tuple(map(_without_thresholds, history.changes)),
        "table_imports": tuple(map(_without_thresholds, history.table_imports)),
        "timeline": tuple(
            entry.model_copy(update={"replaced_economics": None}) for entry in history.timeline
        ),
        "earlier": history.earlier and _without_amounts(history.earlier),
    }
    stated = {"economics": Economics(), "decision": _without_money(facts.project.decision)}
    bare = facts.model_copy(
        update={
            "project": facts.project.model_copy(update=stated),
            "history": history.model_copy(update=snapshots),
            "withheld_economics": WithheldEconomics(),
        }
    )
    # A relaxed threshold raises findings too, so they are found by what goes missing.
    lost = _findings(assessment) - _findings(assess(bare))
    withheld = WithheldEconomics(findings=tuple(lost.elements()))
    return bare.model_copy(update={"withheld_economics": withheld})


def _without_money(decision: Decision) -> Decision:
    """Drop the parts of the write-ups that are there to quote the economics."""
    economic = {code for code, rule in SPRINT_RULES.items() if rule.topic is Topic.ECONOMICS}
    kept = {
        code: written.model_copy(update={"stake": ""})
        for code, written in decision.write_ups.items()
        if code not in economic
    }
    return decision.model_copy(update={"write_ups": kept})


def _findings(assessment: Assessment) -> Counter[AttestedFinding]:
    return Counter(AttestedFinding(code=f.code, topic=f.topic.value) for f in assessment.findings)


def _without_amounts(earlier: EarlierRound) -> EarlierRound:
    figures = tuple(f for f in earlier.outline.figures if not f.name.startswith("economics."))
    outline = earlier.outline.model_copy(update={"figures": figures, "without_economics": True})
    return earlier.model_copy(update={"outline": outline})


def _without_thresholds(snapshot: Snapshot) -> Snapshot:
    terms = snapshot.terms.model_copy(update={"thresholds": Thresholds()})
    return snapshot.model_copy(update={"terms": terms})
