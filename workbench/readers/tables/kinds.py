"""Every kind of table: the sprint's own, and those that the added methods declare."""

from workbench.base.errors import Refusal
from workbench.evidence.table import TableKind
from workbench.methods.registry import method_tables
from workbench.methods.sprint.tables import SPRINT_TABLES
from workbench.readers.tables.spelling import fold


def table_kinds() -> dict[str, TableKind]:
    return {kind.name: kind for kind in SPRINT_TABLES} | method_tables()


def find_kind(name: str) -> TableKind | None:
    return next((kind for kind in table_kinds().values() if fold(kind.name) == fold(name)), None)


def table_kind(name: str) -> TableKind:
    kind = find_kind(name)
    if kind is None:
        raise Refusal(f"There is no table ‘{name}’. The tables are: {', '.join(table_kinds())}.")
    return kind
