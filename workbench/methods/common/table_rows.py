"""A method's stored tables: picking the current or the replaced ones, and writing one as CSV."""

from collections.abc import Sequence
from typing import Any

from workbench.base.csvio import Value, to_csv
from workbench.model.evidence.batch import Evidence
from workbench.model.evidence.table import StoredTable, TableKind
from workbench.rules.rows import Rows

Tables = tuple[StoredTable, ...]


def tables_of(evidence: Evidence, kind: TableKind, *, replaced: bool = False) -> Tables:
    """The current tables of a kind, or else those that a corrected version has replaced."""
    gone = {table.replaces for table in evidence.tables}
    return tuple(t for t in evidence.tables if t.kind == kind.name and (t.id in gone) == replaced)


def table_csv(kind: TableKind, rows: Rows, **further: Sequence[Any]) -> bytes:
    """Write the columns of the kind that the rows have, and then the `further` ones."""
    names = [field.name for field in (*kind.fields, *kind.derived) if field.name in rows.columns]
    names += further
    return to_csv(
        [names, *(list(map(csv_value, row)) for row in rows.plus(**further).each(*names))]
    )


def csv_value(value: Any) -> Value:
    return "yes" if value is True else "no" if value is False else value
