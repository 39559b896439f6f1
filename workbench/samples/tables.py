"""Writing a sample's generated rows as a file, for the real readers to read."""

from collections.abc import Sequence
from pathlib import Path

from workbench.base.csvio import to_csv
from workbench.methods.common.table_rows import csv_value
from workbench.samples.story import Row


def write_table(path: Path, rows: Sequence[Row]) -> Path:
    names = list(dict.fromkeys(name for row in rows for name in row))
    path.write_bytes(to_csv([names, *([csv_value(row.get(n)) for n in names] for row in rows)]))
    return path
