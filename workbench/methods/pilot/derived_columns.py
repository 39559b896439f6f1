"""A yes-or-no column for the word "abstain", since scrubbing replaces the word."""

from typing import Any

from workbench.methods.pilot.tables import ITEMS, REVIEWS
from workbench.model.evidence.table import StoredTable
from workbench.model.facts import Facts
from workbench.rules.rows import Rows

_ANSWERS = {ITEMS.name: "predicted", REVIEWS.name: "suggestion"}


def derive_columns(table: StoredTable) -> dict[str, list[Any]]:
    answers = table.columns.get(_ANSWERS.get(table.kind, ""))
    if answers is None or "abstained" in table.columns:
        return table.columns
    abstains = {word: word.casefold() == "abstain" for word in set(answers) if word}
    return {**table.columns, "abstained": list(map(abstains.get, answers))}


def derived_columns(facts: Facts) -> dict[str, Rows]:
    return {t.id: Rows(derive_columns(t)) for t in facts.evidence.tables if t.kind in _ANSWERS}
