"""Which imports were a method's results, and whether it was marked informational before them."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from itertools import dropwhile

from workbench.model.facts import Facts
from workbench.model.history import History, Snapshot
from workbench.model.project.method_settings import MethodTerms
from workbench.rules.finding import Finding, Severity


def results_of(history: History, kinds: Collection[str]) -> list[Snapshot]:
    """The first import of a table of these kinds, and every import that followed."""
    return list(dropwhile(lambda snapshot: set(snapshot.tables).isdisjoint(kinds), history.results))


def marked_in_time(
    facts: Facts, section: type[MethodTerms], kinds: Collection[str], results: list[Snapshot]
) -> bool:
    """Whether the method is informational now, and was when each of its results came in."""
    on_record = {kind for snapshot in results for kind in snapshot.tables}
    imported = {table.kind for table in facts.evidence.tables if table.kind in kinds}
    owners = (facts.project, *(snapshot.terms for snapshot in results))
    # A table whose import is not on record counts as having come before the mark.
    return imported <= on_record and all(section.of(owner).informational for owner in owners)


def as_notes(findings: Iterable[Finding]) -> list[Finding]:
    """Turn an informational method's findings into notes."""
    why = "The method is informational, so this decides nothing."
    return [
        each
        if each.severity is Severity.NOTE
        else replace(each, severity=Severity.NOTE, message=f"{each.message} {why}")
        for each in findings
    ]
