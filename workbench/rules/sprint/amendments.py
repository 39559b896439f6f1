"""The sprint's terms (targets, policy and acceptance matrix), and the findings on amendments."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from workbench.base.formatting import listing, lower_first, percent
from workbench.model.evidence.vocabulary import Risk, Substrate
from workbench.model.facts import Facts
from workbench.model.history import Terms
from workbench.model.project.plan import Accepts, Plan
from workbench.rules.amendments import (
    Amendment,
    Stricter,
    Term,
    baselines,
    find_amendments,
    show_limit,
    switch,
)
from workbench.rules.finding import SPRINT_RULES, Finding, Topic, refs
from workbench.rules.sprint.coverage import Guard, needs_of
from workbench.rules.sprint.identification import missing_fields
from workbench.rules.trials.exceptions import quoted
from workbench.rules.trials.fault_classes import BUILT_IN, fault_class, is_required

_REASON = "decision.amendment_reason"
_LOWER = Stricter.LOWER


def _needs(risk: Risk, guard: Guard, terms: Terms) -> bool:
    return bool(getattr(needs_of(terms.plan.policy, risk), guard.value))


def _requirement(key: str, label: str, read: Callable[[Terms], bool]) -> Term:
    return replace(switch(key, label, "required", "not required"), read=read)


_FIXED_TERMS = (
    Term("plan.targets.trials_per_case", "Trials a case", str),
    Term("plan.targets.distinct_inputs", "Distinct inputs", str),
    Term("plan.targets.verified_rate", "Verified rate", percent),
    Term("plan.targets.over_halt_rate", "Over-halt cap", percent, _LOWER),
    switch("plan.targets.model_calls_agreed", "Model calls", "agreed", "not agreed", _LOWER),
    Term("thresholds.net_monthly", "Least net saving a month", show_limit, binds_once_given=True),
    Term("thresholds.first_year", "Least first year", show_limit, binds_once_given=True),
    Term(
        "thresholds.payback_months",
        "Longest payback in months",
        show_limit,
        _LOWER,
        binds_once_given=True,
    ),
    *(
        _requirement(
            f"plan.policy.{risk.name.lower()}.{guard}",
            f"{risk.label} steps: {guard.label}",
            partial(_needs, risk, guard),
        )
        for risk in list(Risk)[1:]
        for guard in Guard
    ),
)


def _fault_terms(class_id: str, substrate: Substrate | None) -> Iterator[Term]:
    def required(terms: Terms) -> bool:
        return is_required(class_id, terms.plan, substrate)

    def accepts(terms: Terms) -> Accepts:
        return fault_class(class_id, terms.plan).accepts

    key, label = f"plan.faults.{class_id}", f"Fault class {class_id}"
    path = ("plan", "faults", class_id)
    yield replace(_requirement(f"{key}.required", label, required), path=(*path, "required"))
    yield Term(
        f"{key}.accepts",
        f"{label} accepts",
        lambda value: value.label.lower(),
        Stricter.UNORDERED,
        read=accepts,
        path=(*path, "accepts"),
    )


def _exception_term(reason: str) -> Term:
    return replace(
        switch(f"plan.expected_exceptions.{reason}", "", "expected", "not expected", _LOWER),
        label=f"Business exception {quoted(reason)}",
        read=lambda terms: reason in terms.plan.expected_exceptions,
        path=("plan", "expected_exceptions"),
    )


def _tolerance_term(column: str) -> Term:
    return Term(
        f"plan.tolerances.{column}",
        f"Tolerance of {column}",
        str,
        Stricter.UNORDERED,
        strictest="none",
        read=lambda terms: terms.plan.tolerances.get(column, "none"),
        path=("plan", "tolerances", column),
    )


def _terms(plans: Sequence[Plan], substrate: Substrate | None) -> Iterator[Term]:
    """List the terms of a plan, with the fault classes that any of the plans has."""
    yield from _FIXED_TERMS
    for class_id in dict.fromkeys([*BUILT_IN, *(c for plan in plans for c in plan.faults)]):
        yield from _fault_terms(class_id, substrate)
    reasons = (reason for plan in plans for reason in plan.expected_exceptions)
    yield from map(_exception_term, dict.fromkeys(reasons))
    yield from map(_tolerance_term, dict.fromkeys(c for plan in plans for c in plan.tolerances))


def plan_changes(old: Plan, new: Plan) -> Iterator[tuple[str, str, str, bool]]:
    """The label of each term that differs, both values, and whether it was relaxed."""
    before, after = Terms(plan=old), Terms(plan=new)
    # On a remote substrate every fault class applies, so no change to one is missed.
    for term in _terms((old, new), Substrate.CITRIX):
        was, now = term.value(before), term.value(after)
        if was != now:
            yield term.label, term.show(was), term.show(now), term.is_relaxed(before, now)


def plan_amendments(facts: Facts, substrate: Substrate | None) -> list[Amendment]:
    """List the plan's amendments. Every import counts as a result, a method's tables too."""
    binding = baselines(facts.history, facts.history.results)
    plans = [*(baseline.snapshot.terms.plan for baseline in binding), facts.project.plan]
    return [
        replace(each, key=("economics", *each.key)) if each.key[0] == "thresholds" else each
        for each in find_amendments(facts, _terms(plans, substrate), binding)
    ]


def amendment_findings(
    facts: Facts, amendments: list[Amendment], used_classes: set[str]
) -> Iterator[Finding]:
    project = facts.project
    # What an unused class accepts has relaxed nothing: adding a class of one's own is free.
    unused = {f"plan.faults.{c}.accepts" for c in project.plan.faults if c not in used_classes}
    relaxed = [
        f"{lower_first(each.label)} from {each.old} to {each.new}"
        for each in amendments
        if each.relaxed_after_results and not each.has_own_finding and each.term.key not in unused
    ]
    if relaxed:
        yield SPRINT_RULES["terms-relaxed"].found(
            f"Relaxed after results were in: {listing(relaxed)}.", refs("field", [_REASON])
        )
    needs_reason = any(each.relaxed and not each.has_own_reason for each in amendments)
    if needs_reason and not project.decision.amendment_reason.strip():
        yield from missing_fields(Topic.DECISION, {_REASON: "The reason for relaxing the plan"})
