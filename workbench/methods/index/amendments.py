"""The index's terms, and from when each of them binds."""

from decimal import Decimal

from workbench.base.formatting import listing
from workbench.methods.common.informational import marked_in_time, results_of
from workbench.methods.index.settings import Aggregation, Index, IndexTerms, Normalisation
from workbench.methods.index.tables import KIND_NAMES
from workbench.model.facts import Facts
from workbench.model.history import Snapshot
from workbench.rules.amendments import (
    Amendment,
    Stricter,
    Term,
    baselines,
    find_amendments,
    show_limit,
    switch,
)

BUDGETS = {"latency_budget_s": "latency budget", "cost_budget": "cost budget"}
_LOWER = Stricter.LOWER


def _show(value: float | None) -> str:
    return show_limit(None if value is None else Decimal(f"{value:.12g}"))


_IN_USE = switch("enabled", "Reliability Index", "used", "not used")
_TERMS = (
    switch("informational", "Index score", "informational", "deciding", _LOWER),
    Term(
        "latency_budget_s", "Index latency budget in seconds", _show, _LOWER, binds_once_given=True
    ),
    Term("cost_budget", "Index cost budget", _show, _LOWER, binds_once_given=True),
    Term("least_total", "Least index total", _show, binds_once_given=True),
    Term("aggregation", "Index aggregation rule", str, Stricter.UNORDERED, Aggregation.EVERY_RUN),
    switch("normalisation.trim", "Spaces around critical fields", "ignored", "compared", _LOWER),
    switch("normalisation.spaces", "Spacing in critical fields", "ignored", "compared", _LOWER),
    switch("normalisation.case", "Letter case in critical fields", "ignored", "compared", _LOWER),
    switch(
        "normalisation.unicode", "Unicode form of critical fields", "ignored", "compared", _LOWER
    ),
    Term(
        "normalisation.numeric_fields",
        "Critical fields compared as numbers",
        lambda fields: listing(fields) or "none",
        Stricter.UNORDERED,
        strictest=frozenset(),
        # Keys compare as a set, and are shown in their order.
        read=lambda terms: dict.fromkeys(terms.normalisation.numeric_fields).keys(),
    ),
)


def _results(facts: Facts) -> list[Snapshot]:
    """List the imports of results. While the index is on, the sprint's trials are among them."""
    since_tables = results_of(facts.history, KIND_NAMES)
    return [s for s in facts.history.results if s in since_tables or IndexTerms.of(s.terms).enabled]


def is_informational(facts: Facts) -> bool:
    return marked_in_time(facts, IndexTerms, KIND_NAMES, _results(facts))


def terms_on_trials_alone(facts: Facts) -> list[IndexTerms]:
    """List the terms under which the index scored the sprint's trials, before it had a table."""
    history = facts.history
    since_tables = results_of(history, KIND_NAMES)
    before = history.results[: len(history.results) - len(since_tables)]
    changes = (c for c in history.changes if before and c.at >= before[0].at)
    early = [c for c in changes if not since_tables or c.at <= since_tables[0].at]
    every = (IndexTerms.of(snapshot.terms) for snapshot in (*before, *early))
    return list(dict.fromkeys(terms for terms in every if terms.enabled))


def budgets_set_late(facts: Facts) -> list[str]:
    """The budgets that were still open when the first results came in."""
    results = _results(facts) or facts.history.results
    now = Index.of(facts.project)
    then = IndexTerms.of(results[0].terms) if results else now
    return [n for n in BUDGETS if getattr(then, n) is None and getattr(now, n) is not None]


def amendments(facts: Facts) -> list[Amendment]:
    """List the amendments. Taking up the index after the sprint's trials relaxes nothing.

    Its budgets are the exception, as those trials already show latency and cost.
    """
    history, results = facts.history, _results(facts)

    def was_in_use(snapshot: Snapshot) -> bool:
        if snapshot is not history.frozen:
            return snapshot in results
        is_set_up = IndexTerms.of(snapshot.terms) != IndexTerms()
        return is_set_up or any(result.at <= snapshot.at for result in results)

    every = baselines(history, history.results)
    in_use = [baseline for baseline in every if was_in_use(baseline.snapshot)]
    has_tables = any(table.kind in KIND_NAMES for table in facts.evidence.tables)
    is_used = has_tables or Index.of(facts.project).enabled
    found = []
    # A table keeps the index on, whatever its switch says.
    for term in _TERMS if has_tables else (_IN_USE, *_TERMS):
        binding = every if is_used and term.key in BUDGETS else in_use
        found += find_amendments(facts, [term], binding, IndexTerms.of)
    return found


def normalisation_as_found(facts: Facts) -> Normalisation:
    relaxed = (each for each in amendments(facts) if each.relaxed_after_results)
    agreed = {each.key[1]: each.old_value for each in relaxed if each.key[0] == "normalisation"}
    return Index.of(facts.project).normalisation.model_copy(update=agreed)
