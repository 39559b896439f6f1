"""Every kind of table: the sprint's own, and those that the added methods declare."""

import copyreg
from collections.abc import Iterable

from workbench.base.errors import Refusal
from workbench.methods.registry import method_tables
from workbench.model.evidence.table import TableKind
from workbench.readers.tables.spelling import fold
from workbench.rules.sprint.table_kinds import SPRINT_TABLES, STEPS


def table_kinds() -> dict[str, TableKind]:
    return {kind.name: kind for kind in SPRINT_TABLES} | method_tables()


def find_kind(name: str) -> TableKind | None:
    return next((kind for kind in table_kinds().values() if fold(kind.name) == fold(name)), None)


def are_columns_of_evidence(names: Iterable[str]) -> bool:
    """Whether most of these names are one kind's columns, with all that it requires."""
    # Steps do not count, since any log may name them.
    given = set(filter(None, map(fold, names)))
    for kind in table_kinds().values():
        own = given & {fold(field.name) for field in kind.fields}
        required = {fold(field.name) for field in kind.fields if field.required}
        if kind is not STEPS and required <= own and len(own) >= 2 and 2 * len(own) > len(given):
            return True
    return False


def table_kind(name: str) -> TableKind:
    kind = find_kind(name)
    if kind is None:
        raise Refusal(f"There is no table ‘{name}’. The tables are: {', '.join(table_kinds())}.")
    return kind


# Kinds are compared by identity, so one leaves a job by its name.
copyreg.pickle(TableKind, lambda kind: (table_kind, (kind.name,)))
