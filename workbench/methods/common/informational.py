"""An added method whose score decides nothing, because that was agreed before its results."""

from collections.abc import Callable, Collection
from dataclasses import replace

from workbench.model.facts import Facts
from workbench.model.history import History, Snapshot, Terms
from workbench.rules.finding import Finding, Severity


def results_of(
    history: History, kinds: Collection[str], fed_by_trials: Callable[[Terms], bool]
) -> list[Snapshot]:
    """The imports that were results for a method: its first table, and all that followed."""
    found = []
    has_tables = False
    for snapshot in history.results:
        has_tables = has_tables or any(kind in kinds for kind in snapshot.tables)
        if has_tables or fed_by_trials(snapshot.terms):
            found.append(snapshot)
    return found


def marked_in_time(
    facts: Facts, kinds: Collection[str], results: list[Snapshot], marked: Callable[[Terms], bool]
) -> bool:
    """A table whose import is not on record counts as having come before the mark."""
    on_record = {kind for snapshot in results for kind in snapshot.tables}
    imported = {table.kind for table in facts.evidence.tables if table.kind in kinds}
    every_terms = (Terms.of(facts.project), *(snapshot.terms for snapshot in results))
    return imported <= on_record and all(map(marked, every_terms))


def as_note(finding: Finding) -> Finding:
    message = f"{finding.message} The method is informational, so this decides nothing."
    return replace(finding, severity=Severity.NOTE, message=message)
