"""Finding an added method's results that would thin its failures: copies, and uneven repeats."""

from collections import Counter
from collections.abc import Iterable

from workbench.methods.common.table_versions import places_by_key
from workbench.model.evidence.batch import Evidence
from workbench.model.evidence.table import StoredTable, TableKind
from workbench.rules.rows import Rows


def find_lookalikes(
    kind: TableKind, rows: Rows, before: Evidence, is_correction: bool
) -> tuple[int, ...]:
    """Give their places. It compares text and times, so it cannot be redone after scrubbing."""
    if not kind.outcomes:
        return ()
    return tuple(sorted(_under_new_ids(kind, rows, before, is_correction) | _uneven(kind, rows)))


def _uneven(kind: TableKind, rows: Rows) -> set[int]:
    """Find the repeats of an item beyond those that every item of its set has."""
    keys = list(rows.each(*kind.key))
    times = Counter(key for key, own in zip(keys, rows[kind.ids[0]], strict=True) if own)
    if len(times) == times.total():
        return set()
    placing = [n for n, name in enumerate(kind.key) if name not in kind.ids]
    sets = {key: tuple(key[n] for n in placing) for key in times}
    least = {sets[key]: number for key, number in times.most_common()}
    numbered = ((own[:-1], own[-1], place) for own, place in places_by_key(rows, kind.key).items())
    return {place for key, before, place in numbered if key in sets and before >= least[sets[key]]}


def _under_new_ids(kind: TableKind, rows: Rows, before: Evidence, is_correction: bool) -> set[int]:
    tables = [table for table in before.tables if table.kind == kind.name]
    if not tables:
        return set()
    earlier, places = list(map(_originals, tables)), places_by_key(rows, kind.key)
    ids = rows[kind.ids[0]]

    def again(old: Iterable[Rows]) -> set[int]:
        keys = {key for each in old for key in places_by_key(each, kind.key)}
        # Only in a corrected file is a row without an id one that was there before.
        return {n for key, n in places.items() if key in keys and (is_correction or ids[n])}

    # A copy stays one, whatever a later file makes of it.
    alike = again(Rows(table.columns) for table in tables)
    for old in earlier:
        shared = [n for n in rows.columns if n not in kind.ids and rows.has(n) and old.has(n)]
        if set(shared).intersection(kind.outcomes):
            shared += [name for name in kind.key if name not in kind.ids]
            seen = set(old.each(*shared))
            alike.update(place for place, row in enumerate(rows.each(*shared)) if row in seen)
    return alike - again(earlier)


def _originals(table: StoredTable) -> Rows:
    marked = set(table.lookalikes)
    return Rows(table.columns).where(place not in marked for place in range(table.size))
