"""Changes to targets, policy, the acceptance matrix and each method's terms, once agreed."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from typing import Any

from workbench.base.formatting import Labelled, listing, percent, shorten
from workbench.methods.beis.scorecard import beis_terms
from workbench.methods.harness.scorecard import harness_terms
from workbench.methods.index.amendments import binding_terms, index_results
from workbench.methods.index.settings import Aggregation, IndexTerms
from workbench.methods.pilot.registration import registered
from workbench.model.evidence.vocabulary import Risk, Substrate
from workbench.model.facts import Facts
from workbench.model.history import Terms
from workbench.model.project.plan import Plan
from workbench.rules.finding import Finding, Topic, refs
from workbench.rules.sprint import finding_codes
from workbench.rules.sprint.coverage import Guard, needs_of
from workbench.rules.sprint.identification import missing_fields
from workbench.rules.trials.fault_classes import BUILT_IN, fault_class, is_required

_NO_FLOOR = Decimal("-Infinity")
_LONGEST_SHOWN = 60


@dataclass(frozen=True)
class Term:
    value: Any
    shown: str
    strictness: Any = None
    """Higher is stricter. None where no value is stricter than another."""
    strictest: bool = False
    """No other value is as strict, though the others have no order among themselves."""

    def is_looser_than(self, earlier: "Term") -> bool:
        if self.strictness is None:
            return bool(self.value != earlier.value) and not self.strictest
        return bool(self.strictness < earlier.strictness)


@dataclass(frozen=True)
class Amendment:
    label: str
    old: str
    new: str
    relaxed: bool
    at: datetime
    by: str
    has_own_reason: bool = False
    """Its method asks for the reason on its own page."""


def _switch(on: bool, yes: str = "required", no: str = "not required") -> Term:
    return Term(on, yes if on else no, on)


def _threshold(value: Decimal | None, sign: int = 1) -> Term:
    if value is None:
        return Term(None, "none", _NO_FLOOR)
    return Term(value, f"{value:,}", sign * value)


def _index_terms(index: IndexTerms) -> dict[str, Term]:
    def limit(value: float | None, sign: int) -> Term:
        return _threshold(None if value is None else Decimal(f"{value:.12g}"), sign)

    rule, normalised = index.aggregation, index.normalisation
    numeric = normalised.numeric_fields
    return {
        "Reliability Index": _switch(index.enabled, "used", "not used"),
        "Index score": _switch(not index.informational, "deciding", "informational"),
        "Index latency budget in seconds": limit(index.latency_budget_s, -1),
        "Index cost budget": limit(index.cost_budget, -1),
        "Least index total": limit(index.least_total, 1),
        "Index aggregation rule": Term(rule, rule.value, strictest=rule is Aggregation.EVERY_RUN),
        "Spaces around critical fields": _switch(not normalised.trim, "compared", "ignored"),
        "Spacing in critical fields": _switch(not normalised.spaces, "compared", "ignored"),
        "Letter case in critical fields": _switch(not normalised.case, "compared", "ignored"),
        "Unicode form of critical fields": _switch(not normalised.unicode, "compared", "ignored"),
        "Critical fields compared as numbers": Term(
            frozenset(numeric), listing(numeric) or "none", strictest=not numeric
        ),
    }


def _terms(terms: Terms, class_ids: list[str], substrate: Substrate | None) -> dict[str, Term]:
    plan, thresholds = terms.plan, terms.thresholds
    goal = plan.targets
    found = {
        "Trials a case": Term(
            goal.trials_per_case, f"{goal.trials_per_case}", goal.trials_per_case
        ),
        "Distinct inputs": Term(
            goal.distinct_inputs, f"{goal.distinct_inputs}", goal.distinct_inputs
        ),
        "Verified rate": Term(goal.verified_rate, percent(goal.verified_rate), goal.verified_rate),
        "Over-halt cap": Term(
            goal.over_halt_rate, percent(goal.over_halt_rate), -goal.over_halt_rate
        ),
        "Model calls": _switch(not goal.model_calls_agreed, "not agreed", "agreed"),
        "Least net saving a month": _threshold(thresholds.net_monthly),
        "Least first year": _threshold(thresholds.first_year),
        "Longest payback in months": _threshold(thresholds.payback_months, -1),
    }
    for risk in list(Risk)[1:]:
        for guard in Guard:
            needed = getattr(needs_of(plan.policy, risk), guard.value)
            found[f"{risk.label} steps: {guard.label}"] = _switch(needed)
    for class_id in class_ids:
        fault = fault_class(class_id, plan)
        found[f"Fault class {class_id}"] = _switch(is_required(class_id, plan, substrate))
        accepts: Labelled = fault.accepts
        found[f"Fault class {class_id} accepts"] = Term(accepts, accepts.label.lower())
    return found | _index_terms(terms.index)


def _differences(
    old: Terms, new: Terms, substrate: Substrate | None
) -> Iterator[tuple[str, Term, Term]]:
    if old == new:
        return
    class_ids = list(dict.fromkeys([*BUILT_IN, *old.plan.faults, *new.plan.faults]))
    before, after = (_terms(terms, class_ids, substrate) for terms in (old, new))
    for label, term in after.items():
        if term.value != before[label].value:
            yield label, before[label], term


def plan_changes(old: Plan, new: Plan) -> Iterator[tuple[str, str, str, bool]]:
    """The label of each term that differs, both values, and whether it was relaxed."""
    # On a remote substrate every fault class applies, so no change to one is missed.
    for label, before, after in _differences(Terms(plan=old), Terms(plan=new), Substrate.CITRIX):
        yield label, before.shown, after.shown, after.is_looser_than(before)


def list_amendments(facts: Facts, substrate: Substrate | None) -> list[Amendment]:
    """Each term that differs now from what was agreed, with who last changed it and when."""
    return [*_of_plan(facts, substrate), *_of_pilot(facts), *_of_harnesses(facts)]


def _of_pilot(facts: Facts) -> Iterator[Amendment]:
    for each in registered(facts, list(facts.project.pilot.lanes)).amendments:
        old, new = (shorten(e.shown, _LONGEST_SHOWN) or "none" for e in (each.old, each.new))
        label = f"Pilot: {each.new.label}"
        yield Amendment(label, old, new, each.relaxed, each.at, each.by, has_own_reason=True)


def _of_harnesses(facts: Facts) -> Iterator[Amendment]:
    for name, agreed in (("Harness", harness_terms(facts)), ("BEIS", beis_terms(facts))):
        for each in (*agreed.withdrawals, *agreed.amendments):
            old, new = each.term.show(each.old), each.term.show(each.new)
            label = f"{name}: {each.term.label}"
            yield Amendment(label, old, new, each.is_relaxed, each.at, each.by)


def _of_plan(facts: Facts, substrate: Substrate | None) -> list[Amendment]:
    agreed = facts.history.agreed
    if agreed is None:
        return []
    last_change = {}
    previous = agreed.terms
    for snapshot in facts.history.changes:
        for label, _, _ in _differences(previous, snapshot.terms, substrate):
            last_change[label] = snapshot
        previous = snapshot.terms
    amendments: dict[str, Amendment] = {}
    # A freeze that came after the first results binds as well.
    for earlier in filter(None, (agreed, facts.history.frozen, *index_results(facts)[:1])):
        terms = binding_terms(earlier, facts)
        for label, old, new in _differences(terms, Terms.of(facts.project), substrate):
            change = last_change.get(label, agreed)
            relaxed = new.is_looser_than(old)
            if label not in amendments or (relaxed and not amendments[label].relaxed):
                amendments[label] = Amendment(
                    label, old.shown, new.shown, relaxed, change.at, change.by
                )
    return list(amendments.values())


def amendment_findings(
    facts: Facts, substrate: Substrate | None, amendments: list[Amendment], used_classes: set[str]
) -> Iterator[Finding]:
    current = Terms.of(facts.project)
    # What an unused class accepts has relaxed nothing: adding a class of one's own is free.
    unused = {f"Fault class {c} accepts" for c in current.plan.faults if c not in used_classes}
    history = facts.history
    late_freeze = [history.frozen] if history.frozen and not history.frozen_before_results else []
    relaxed = {
        label: f"{label[0].lower()}{label[1:]} from {old.shown} to {new.shown}"
        for results in (*history.results, *late_freeze)
        for label, old, new in _differences(binding_terms(results, facts), current, substrate)
        if new.is_looser_than(old) and label not in unused
    }
    if relaxed:
        yield finding_codes.TERMS_RELAXED.found(
            f"Relaxed after results were in: {listing(relaxed.values())}.",
            refs("field", ["decision.amendment_reason"]),
        )
    needs_reason = relaxed or any(a.relaxed and not a.has_own_reason for a in amendments)
    if needs_reason and not facts.project.decision.amendment_reason.strip():
        key = "decision.amendment_reason"
        yield from missing_fields(Topic.DECISION, {key: "The reason for relaxing the plan"})
