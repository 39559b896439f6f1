"""An assistant has no steps. Its cases are the items and vectors in the added methods' tables."""

from collections.abc import Iterator

from workbench.base.cache import cache_by_identity
from workbench.model.evidence.table import StoredTable
from workbench.model.facts import Facts
from workbench.rules.finding import Finding
from workbench.rules.metric import NOT_APPLICABLE, Metric, amount
from workbench.rules.sprint import finding_codes

_CASE_COLUMNS = {
    "index-cases": "case_id",
    "pilot-items": "item_id",
    "harness-decisions": "vector_id",
    "beis-answers": "question_id",
}
_NEED_A_RECORD = ("silent_incorrect_successes", "over_halts", "verified_rate", "over_halt_rate")


@cache_by_identity
def _distinct(tables: tuple[StoredTable, ...], column: str) -> int:
    return len({case for table in tables for case in table.column(column)})


def _cases_by_kind(facts: Facts) -> dict[str, int]:
    tables = {kind: tuple(facts.evidence.current_tables(kind)) for kind in _CASE_COLUMNS}
    return {kind: _distinct(own, _CASE_COLUMNS[kind]) for kind, own in tables.items() if own}


def tabled_cases(facts: Facts) -> int:
    return sum(_cases_by_kind(facts).values())


def assistant_metrics(facts: Facts, own_cases: int, has_trials: bool) -> dict[str, Metric]:
    """Those of the sprint's metrics that mean something else for an assistant."""
    absent = {} if has_trials else dict.fromkeys(_NEED_A_RECORD, NOT_APPLICABLE)
    return absent | {"cases": amount(own_cases + tabled_cases(facts))}


def assistant_findings(facts: Facts) -> Iterator[Finding]:
    """For an assistant without trials: something must decide, or nothing would stop a go."""
    sections = [kind.partition("-")[0] for kind, cases in _cases_by_kind(facts).items() if cases]
    if not sections:
        message = "No test items, vectors or questions have been imported."
        yield finding_codes.NO_TEST_ITEMS.found(message)
    elif all(getattr(facts.project, section).informational for section in sections):
        yield finding_codes.NO_TEST_ITEMS.found(
            "Every method with results is marked informational."
        )
