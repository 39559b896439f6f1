"""The registered methods, loaded."""

from dataclasses import replace

from workbench.methods import REGISTRY
from workbench.methods.common.table_rows import tables_of
from workbench.methods.common.table_versions import with_rows
from workbench.methods.method import Method
from workbench.model.evidence.batch import Evidence, sheet_digest
from workbench.model.evidence.table import TableKind
from workbench.model.facts import Facts
from workbench.rules.sprint.assistant import MethodInputs

METHODS: tuple[Method, ...] = tuple(plugin.load("method").METHOD for plugin in REGISTRY)


def method_tables() -> dict[str, TableKind]:
    return {kind.name: kind for method in METHODS for kind in method.tables}


def method_inputs(facts: Facts) -> MethodInputs:
    """Gather each method's amendments and cases, for the sprint."""
    cases = [(method, method.count_cases(facts)) for method in METHODS]
    return MethodInputs(
        amendments=[
            replace(each, key=(method.name, *each.key))
            for method in METHODS
            for each in method.amendments(facts)
        ],
        cases=sum(number for _, number in cases),
        any_decides=any(n and not m.settings(facts.project).informational for m, n in cases),
    )


def before_scrubbing(facts: Facts) -> Facts:
    """Store the derived columns, so that the facts assess the same once their text is replaced."""
    rows = {table: own for m in METHODS for table, own in m.derived_columns(facts).items()}
    history = facts.history
    if history.earlier:
        # Placeholders would not match these ids to the tables' own.
        earlier = history.earlier.model_copy(update={"failing_results": not_run_again(facts)})
        history = history.model_copy(update={"earlier": earlier})
    evidence = _with_sheets_resolved(with_rows(facts.evidence, rows))
    return facts.model_copy(update={"evidence": evidence, "history": history})


def _with_sheets_resolved(evidence: Evidence) -> Evidence:
    """Name by its file each sheet that was passed over and imported since.

    A sheet's digest cannot be made again from a scrubbed hash and name.
    """
    files = {sheet_digest(table.sha256, table.sheet): table.sha256 for table in evidence.tables}
    unread = tuple(
        each.model_copy(update={"sha256": files.get(each.sha256, each.sha256)})
        for each in evidence.unread
    )
    return evidence.model_copy(update={"unread": unread})


def not_run_again(facts: Facts) -> dict[str, tuple[str, ...]]:
    """Find what failed in an earlier round and has no result that decides in this one.

    A kind of table with no such result at all is there even if no id is known.
    """
    failing = facts.history.earlier.failing_results if facts.history.earlier else {}
    found = {}
    for method, kind in ((m, kind) for m in METHODS for kind in m.tables if kind.name in failing):
        decides = not method.settings(facts.project).informational
        tables = tables_of(facts.evidence, kind) if decides else ()
        tried = {name for table in tables for name in table.column(kind.ids[0])}
        missing = tuple(name for name in failing[kind.name] if name not in tried)
        if missing or not tried:
            found[kind.name] = missing
    return found
