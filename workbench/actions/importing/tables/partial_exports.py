"""The problem that an export has further pages, and the later tables that settle it."""

from workbench.actions.importing.tables.ledger import Ledger
from workbench.model.evidence.ids import problem_id
from workbench.model.evidence.problem import Problem, ProblemKind
from workbench.model.evidence.table import StoredTable
from workbench.readers.reading import ReadTable


def raise_if_partial(read: ReadTable, ledger: Ledger) -> None:
    page = read.table.page
    known = (*ledger.before.problems, *ledger.problems)
    if not (page and page.lacking) or any(_is_about(p, read.sha256) for p in known):
        return
    chosen = ledger.sprint().binding.chosen
    ledger.problems.append(
        Problem(
            id=problem_id(len(known) + 1),
            kind=ProblemKind.PARTIAL_EXPORT,
            path=read.path,
            cause=page.lacking,
            contract=chosen.bundle.contract if chosen else "",
            found_sha256=read.sha256,
        )
    )


def settle_partial_exports(ledger: Ledger, outgrown: dict[str, int]) -> None:
    """Settle each one whose other pages are in, or whose rows a longer table has.

    `outgrown` gives, by an earlier table's id, the length of a new table that has all its rows.
    """
    for problem in (*ledger.before.open_problems(), *ledger.problems):
        tables = [t for t in ledger.every_table if _is_about(problem, t.sha256)]
        if any(
            (t.id in outgrown and outgrown[t.id] >= t.series_rows) or _has_all_pages(t, ledger)
            for t in tables
        ):
            ledger.settles.append(problem.id)


def _is_about(problem: Problem, sha256: str) -> bool:
    return problem.kind is ProblemKind.PARTIAL_EXPORT and problem.found_sha256 == sha256


def _has_all_pages(page: StoredTable, ledger: Ledger) -> bool:
    pages = [t for t in ledger.current_tables() if (t.kind, t.series) == (page.kind, page.series)]
    last = [table for table in pages if not table.has_next_page]
    if page.series_rows:
        return bool(last) and sum(t.counted + t.left_out for t in pages) >= page.series_rows
    # With no total, nothing shows that no page is missing. A test tool's finished log is whole.
    return bool(page.format) and any(table is new for table in last for new in ledger.tables)
