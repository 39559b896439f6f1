"""The one rule of BEIS that reads text: whether a cited text holds a question's terms."""

import re
import unicodedata

from workbench.base.cache import cache_by_identity
from workbench.methods.beis.common_words import common_words
from workbench.methods.beis.tables import ANSWERS
from workbench.model.evidence.table import StoredTable
from workbench.model.facts import Facts
from workbench.rules.rows import Rows

_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(f"([{_UNSPACED}]+)|([^\\W_{_UNSPACED}]+)")
_SHORTEST = 3


def words_of(text: str) -> set[str]:
    """Split text into words. In Chinese and Japanese, each pair of characters stands for one."""
    found = set()
    for unspaced, word in _WORD.findall(unicodedata.normalize("NFKC", text).casefold()):
        found |= {word} if word else {unspaced[n : n + 2] for n in range(len(unspaced) - 1)}
    return found


def distinctive_terms(question: str) -> set[str]:
    words = words_of(question)
    words -= common_words(words)
    return {w for w in words if len(w) >= _SHORTEST or not (w.isascii() and w.isalpha())}


@cache_by_identity
def derive_answers(table: StoredTable) -> Rows:
    rows = Rows(table.columns)
    if "terms" in table.columns or "cited_text" not in table.columns:
        return rows
    terms = [distinctive_terms(cell) if cell else None for cell in rows["question"]]
    return rows.plus(
        terms=[None if own is None else len(own) for own in terms],
        terms_found=[
            len(own & words_of(text)) if own and text else None
            for own, text in zip(terms, rows["cited_text"], strict=True)
        ],
    )


def derived_columns(facts: Facts) -> dict[str, Rows]:
    return {t.id: derive_answers(t) for t in facts.evidence.tables if t.kind == ANSWERS.name}
