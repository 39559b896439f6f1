"""Which of the index's terms were fixed when, for the freeze and its amendments."""

from workbench.methods.common.informational import marked_in_time, results_of
from workbench.methods.index.settings import IndexTerms
from workbench.methods.index.tables import KIND_NAMES
from workbench.model.facts import Facts
from workbench.model.history import Snapshot, Terms
from workbench.rules.amended import first_given

BUDGETS = {"latency_budget_s": "latency budget", "cost_budget": "cost budget"}


def index_results(facts: Facts) -> list[Snapshot]:
    return results_of(facts.history, KIND_NAMES, lambda terms: terms.index.enabled)


def is_informational(facts: Facts) -> bool:
    results = index_results(facts)
    return marked_in_time(facts, KIND_NAMES, results, lambda terms: terms.index.informational)


def budgets_set_late(facts: Facts) -> list[str]:
    """The budgets that were still open when the first results came in."""
    results = index_results(facts) or facts.history.results
    return [
        name
        for name in BUDGETS
        if results
        and getattr(results[0].terms.index, name) is None
        and getattr(facts.project.index, name) is not None
    ]


def binding_terms(snapshot: Snapshot, facts: Facts) -> Terms:
    """A snapshot's terms, with the index's as far as they bind.

    Taking up the index after the sprint's trials relaxes nothing. Its budgets are the exception,
    as those trials already show latency and cost.
    """
    then, now = snapshot.terms.index, facts.project.index.terms
    has_tables = any(table.kind in KIND_NAMES for table in facts.evidence.tables)
    binding = then if _was_in_use(snapshot, facts) else now
    if has_tables or now.enabled:
        budgets = {name: _first_budget(name, snapshot, facts) for name in BUDGETS}
        binding = binding.model_copy(update=budgets)
    if has_tables:
        binding = binding.model_copy(update={"enabled": now.enabled})
    return snapshot.terms.model_copy(update={"index": binding})


def _was_in_use(snapshot: Snapshot, facts: Facts) -> bool:
    results = index_results(facts)
    if snapshot != facts.history.frozen:
        return snapshot in results
    return snapshot.terms.index != IndexTerms() or any(r.at <= snapshot.at for r in results)


def _first_budget(name: str, snapshot: Snapshot, facts: Facts) -> float | None:
    """A budget that was open at the snapshot binds from the value that it was first given."""
    agreed: float | None = getattr(snapshot.terms.index, name)
    if agreed is not None:
        return agreed
    change = first_given(facts.history, snapshot.at, lambda terms: getattr(terms.index, name))
    first: float | None = getattr(change.terms.index, name) if change else None
    return None if first == getattr(facts.project.index, name) else first
