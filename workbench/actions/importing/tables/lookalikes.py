"""Finding an added method's results that may be earlier ones, pasted under new ids."""

from collections.abc import Iterable

from workbench.methods.common.table_versions import places_by_key
from workbench.model.evidence.table import StoredTable, TableKind
from workbench.rules.rows import Rows


def find_lookalikes(
    kind: TableKind, rows: Rows, tables: Iterable[StoredTable], is_correction: bool
) -> tuple[int, ...]:
    """Give their places. It compares text and times, so it cannot be redone after scrubbing."""
    earlier = [_originals(table) for table in tables if table.kind == kind.name and kind.outcomes]
    if not earlier:
        return ()
    known = {key for old in earlier for key in places_by_key(old, kind.key)}
    # Only in a corrected file is a row without an id one that was there before.
    kept = {
        place
        for key, place in places_by_key(rows, kind.key).items()
        if key in known and (is_correction or rows[kind.ids[0]][place] is not None)
    }
    alike: set[int] = set()
    for old in earlier:
        shared = [n for n in rows.columns if n not in kind.ids and rows.has(n) and old.has(n)]
        if set(shared).intersection(kind.outcomes):
            shared += [name for name in kind.key if name not in kind.ids]
            seen = set(old.each(*shared))
            alike.update(place for place, row in enumerate(rows.each(*shared)) if row in seen)
    return tuple(sorted(alike - kept))


def _originals(table: StoredTable) -> Rows:
    marked = set(table.lookalikes)
    return Rows(table.columns).where(place not in marked for place in range(table.size))
