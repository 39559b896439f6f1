"""Findings about which bundle an added method's results are evidence for.

Their tables name no bundle, so only the time of their import and their own times tie them to one.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import datetime

from workbench.base.formatting import listing
from workbench.methods.common.as_found import bundle_at
from workbench.methods.registry import method_tables
from workbench.model.evidence.table import FieldType, StoredTable
from workbench.model.facts import Facts
from workbench.rules.finding import ROUND_RULES, Finding, refs
from workbench.rules.sprint.sprint import Sprint
from workbench.rules.trials.bundle_findings import latest
from workbench.rules.trials.reread_times import EarlierTimes, seconds_of

_BUNDLE = refs("field", ["workflow.bundle"])


def method_binding_findings(sprint: Sprint) -> Iterator[Finding]:
    facts, chosen = sprint.facts, sprint.binding.chosen
    if chosen is None or not (sprint.binding.others or facts.history.earlier):
        return
    replaced = {table.replaces for table in facts.evidence.tables}
    stale, doubtful = [], []
    for kind, tables in _results_by_kind(facts).items():
        is_ours = {t.id: bundle_at(facts, place) in chosen.contracts for place, t in tables.items()}
        # A correction is no new measurement.
        measured = [table for table in tables.values() if table.replaces not in is_ours]
        if not is_ours[measured[-1].id]:
            stale.append(kind)
            continue
        ends = _end_of_earlier_rounds(facts, kind)
        ends += [_last(table) for table in tables.values() if not is_ours[table.id]]
        ours = [t for t in tables.values() if is_ours[t.id] and t.id not in replaced]
        before = _known_times(facts, kind, (t for t in tables.values() if not is_ours[t.id]))
        if ends and (not _are_after(latest(ends), ours) or _are_reread(before, ours)):
            doubtful.append(kind)
    if stale:
        yield ROUND_RULES["results-of-another-bundle"].found(
            f"The newest {listing(stale)} came in while another bundle was under qualification.",
            _BUNDLE,
        )
    if doubtful:
        yield ROUND_RULES["results-may-predate-bundle"].found(
            f"Nothing shows that the {listing(doubtful)} were made after those of an earlier "
            "bundle or round, so they may be results of that one.",
            _BUNDLE,
        )


def last_results(facts: Facts) -> dict[str, datetime | None]:
    """Say when the last result of each kind was made, in this round or before. None is unknown."""
    found = dict(facts.history.earlier.last_results) if facts.history.earlier else {}
    for kind, tables in _results_by_kind(facts).items():
        before = [found[kind]] if kind in found else []
        found[kind] = latest([*before, *map(_last, tables.values())])
    return found


def result_times(facts: Facts) -> dict[str, set[datetime]]:
    """Say when the results of each kind were made, in this round or before."""
    kinds = _results_by_kind(facts)
    earlier = facts.history.earlier.result_times if facts.history.earlier else {}
    found = {k: _known_times(facts, k, kinds.get(k, {}).values()) for k in (*earlier, *kinds)}
    return {kind: times for kind, times in found.items() if times}


def _known_times(facts: Facts, kind: str, tables: Iterable[StoredTable]) -> set[datetime]:
    """Give the times of these tables, and those of their kind in earlier rounds."""
    earlier = facts.history.earlier.result_times.get(kind, ()) if facts.history.earlier else ()
    return {*earlier, *(at for table in tables for at in _times(table) if at)}


def _are_reread(before: set[datetime], tables: Iterable[StoredTable]) -> bool:
    earlier = EarlierTimes(map(seconds_of, before))
    return any(earlier.reread({seconds_of(at) for at in _times(t) if at}) for t in tables)


def _results_by_kind(facts: Facts) -> dict[str, dict[int, StoredTable]]:
    """Give the tables that hold results, each by its place in the evidence."""
    kinds, found = method_tables(), defaultdict[str, dict[int, StoredTable]](dict)
    for place, table in enumerate(facts.evidence.tables):
        outcomes = kinds[table.kind].outcomes if table.kind in kinds else ()
        if any(cell is not None for name in outcomes for cell in table.column(name)):
            found[table.kind][place] = table
    return found


def _end_of_earlier_rounds(facts: Facts, kind: str) -> list[datetime | None]:
    earlier = facts.history.earlier
    if earlier is None or kind not in earlier.last_results:
        return []
    return [earlier.last_results[kind] or earlier.outline.signed_at]


def _times(table: StoredTable) -> list[datetime | None]:
    """Say when each result was made. The first time that a kind declares is the row's own."""
    fields = method_tables()[table.kind].fields
    name = next((field.name for field in fields if field.type is FieldType.TIME), "")
    return [datetime.fromisoformat(text) if text else None for text in table.column(name)]


def _last(table: StoredTable) -> datetime | None:
    return latest(_times(table))


def _are_after(last: datetime | None, tables: Iterable[StoredTable]) -> bool:
    return bool(last and all(at and at > last for table in tables for at in _times(table)))
