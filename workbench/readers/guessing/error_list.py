"""A list of the items that went wrong, which a robot keeps apart from its log."""

import re
from collections.abc import Iterable
from itertools import compress

from workbench.model.evidence.batch import ListedError, Recognised, UnreadEvidence, sheet_digest
from workbench.readers.guessing.plain_table import PlainTable, word_set
from workbench.readers.guessing.run_log import reference_column
from workbench.readers.guessing.summary import totals_by_state
from workbench.readers.tables.as_logged import meaning_of
from workbench.readers.tables.trouble_words import ending_told, holds_an_error

_REASON = word_set("reason message cause meldung grund motif")
_NAMED_FOR_FAILURES = re.compile(r"failed|failures|errors|exceptions|fehler", re.IGNORECASE)
_MOST_TOTALLED = 10_000
_CASE = word_set("case testcase scenario")


def unread_errors(table: PlainTable, name: str, shown: str, sha256: str) -> list[UnreadEvidence]:
    """Make the record of a table that lists or totals errors. `name` is its own."""
    totals = totals_by_state(table)
    found = tuple(_listed(table, name) if totals is None else _totalled(totals))
    digest = sheet_digest(sha256, f"errors in {name}")
    unread = UnreadEvidence(what=Recognised.ERRORS, path=shown, sha256=digest, errors=found)
    return [unread] if found else []


def _totalled(totals: dict[str, int]) -> Iterable[ListedError]:
    failed = sum(n for state, n in totals.items() if meaning_of(state) in ("failure", "halt"))
    return [ListedError()] * min(failed, _MOST_TOTALLED)


def _listed(table: PlainTable, name: str) -> Iterable[ListedError]:
    """Give the rows with an error, if most have one."""
    errors = [label for label in table.labels if ending_told(label) or "fehler" in label.casefold()]
    if not errors and ending_told(name):
        errors = table.named(_REASON)
    if errors:
        rows = zip(*map(table.texts, errors), strict=True)
        failed = [any(holds_an_error("error", text) for text in row) for row in rows]
    elif _NAMED_FOR_FAILURES.match(name):
        failed = [True] * len(table.rows)
    else:
        return []
    of_tests = table.named({*_CASE, "trial"})
    column = reference_column(table, {*errors, *of_tests})
    if 2 * sum(failed) <= len(failed) or not (column or of_tests):
        return []
    case = next(iter(table.named(_CASE)), "")
    blanks = [""] * len(failed)
    references, cases = (table.texts(label) if label else blanks for label in (column, case))
    listed = (ListedError(reference=r, case_id=c) for r, c in zip(references, cases, strict=True))
    return compress(listed, failed)
