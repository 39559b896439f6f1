"""The glossary of the terms that a report uses."""

import re
import tomllib
from functools import cache

from workbench.base.paths import shipped
from workbench.document.blocks import Fields
from workbench.document.text import all_text

TITLE = "Glossary"


@cache
def _terms() -> dict[str, list[str]]:
    text = shipped("resources", "wording", "glossary.toml").read_text("utf-8")
    terms: dict[str, list[str]] = tomllib.loads(text)["terms"]
    return terms


def glossary(document: object) -> Fields:
    text = "\n".join(set(all_text(document))).lower()
    return Fields(
        [
            (term, meaning)
            for term, (pattern, meaning) in _terms().items()
            if re.search(rf"\b({pattern.lower()})\b", text)
        ]
    )
