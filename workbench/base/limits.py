"""Sizes beyond which input is refused before memory or disk fills."""

import shutil
from pathlib import Path

from workbench.base.errors import Refusal

MAX_RUNS = 100_000
"""Of run folders, and of the records in one JSON or XML file, which is parsed whole."""
MAX_TRIALS = 500_000
"""Of a project, and of one CSV file or sheet."""
MAX_ROWS = 2_000_000
MAX_CELLS = 40_000_000
"""Of one table, or values of one JSON file: a cell takes far more memory than disk."""
MAX_DOCUMENT_BYTES = 512 * 2**20
MAX_DEPTH = 200
MAX_PIXELS = 100_000_000
MAX_UNPACKED_BYTES = 50 * 2**30
MAX_FIGURE = 10**15
"""Far beyond any real one, and small enough that sums and charts cannot overflow."""

TOO_LARGE = f"it is larger than {MAX_DOCUMENT_BYTES >> 20} MiB"
TOO_DEEP = f"it is nested more than {MAX_DEPTH} levels deep"
TOO_MANY_ROWS = f"it has more than {MAX_ROWS:,} rows"
TOO_MANY_CELLS = f"it has more than {MAX_CELLS // 10**6} million values"
TOO_MANY_RUNS = f"it holds more than {MAX_RUNS:,} runs"
TOO_MANY_TRIALS = f"it holds more than {MAX_TRIALS:,} trials"


class OverLimit(Refusal):
    """Stops the whole command, where a damaged file would only be noted: it may be sound."""


def naming(file: str | Path, cause: Refusal) -> Refusal:
    """Put the file's name before a refusal that gives only its cause. An `OverLimit` stays one."""
    kind = OverLimit if isinstance(cause, OverLimit) else Refusal
    return kind(f"{file}: {cause}.")


def read_document(path: Path) -> bytes:
    """Read a file that is to be parsed whole, unless it is too large."""
    if path.stat().st_size > MAX_DOCUMENT_BYTES:
        raise OverLimit(f"{path}: {TOO_LARGE}.")
    return path.read_bytes()


def refuse_if_no_room(what: str | Path, size: int, folder: Path) -> None:
    if size > (free := shutil.disk_usage(folder).free):
        raise OverLimit(
            f"{what}: it needs {size >> 20:,} MiB, more than the disk has free "
            f"({free >> 20:,} MiB)."
        )
