"""The glossary of the terms that a report uses."""

import re
import tomllib
from functools import cache

from workbench.base.paths import shipped
from workbench.document.prose import Line, Prose, Span
from workbench.document.text import all_text

TITLE = "Glossary"


@cache
def _terms() -> dict[str, list[str]]:
    text = shipped("resources", "wording", "glossary.toml").read_text("utf-8")
    terms: dict[str, list[str]] = tomllib.loads(text)["terms"]
    return terms


def glossary(document: object) -> Prose:
    text = "\n".join(set(all_text(document))).lower()
    lines = [
        Line([Span(f"{term}. ", bold=True), Span(meaning)])
        for term, (pattern, meaning) in _terms().items()
        if re.search(rf"\b({pattern.lower()})\b", text)
    ]
    return Prose(lines, is_compact=True)
