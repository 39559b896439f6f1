"""The digest by which a table is known again, in whatever form it was saved."""

from collections.abc import Mapping

import pydantic_core

from workbench.base.files import sha256_bytes
from workbench.readers.tables.runs.executions import MAY_BE_COPY
from workbench.readers.tables.table import Table
from workbench.rules.rows import Rows


def digest_of_values(table: Table, sha256: str, totals: Mapping[str, int]) -> str:
    """`sha256` is that of its file, and `totals` are those of a results file."""
    rows = Rows(table.columns)
    filled = {name: column for name, column in rows.columns.items() if rows.has(name)}
    filled.pop(MAY_BE_COPY, None)
    # Files that give no trial are told apart by their bytes, so that each is in the account.
    return sha256_bytes(pydantic_core.to_json([table.kind.name, filled or sha256, totals]))
