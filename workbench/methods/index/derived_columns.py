"""Every rule that reads the text of a table, each giving a yes-or-no column.

The rest of the index compares text only for equality, so it gives the same figures once
scrubbing has replaced that text. A scrubbed table carries these columns with it.
"""

import re
import unicodedata
from collections.abc import Callable, Iterator
from decimal import Decimal
from typing import Any

from workbench.base.cache import cache_by_identity
from workbench.methods.index.amendments import normalisation_as_found
from workbench.methods.index.settings import Index, Normalisation
from workbench.methods.index.tables import AUDIT_PARTS, CASES, DECISIONS, FIELDS
from workbench.model.evidence.batch import Evidence
from workbench.model.evidence.table import StoredTable
from workbench.model.facts import Facts
from workbench.rules.rows import Rows

_LOCAL = "evidence:"
_WHITE_SPACE = re.compile(r"\s+")
_SPACING = re.compile(r"(?:[\s_]|(?<=[^\W\d])-(?=[^\W\d]))+")
_PLAIN_DECIMAL = re.compile(r"[+-]?[0-9]+(\.[0-9]+)?")


def derived_columns(facts: Facts) -> dict[str, Rows]:
    """Derive the columns. Under a relaxed normalisation, the matches as found come too."""
    now, agreed = Index.of(facts.project).normalisation, normalisation_as_found(facts)
    found = derive_tables(facts.evidence, now)
    for table in facts.evidence.tables:
        if table.kind == FIELDS.name and agreed != now and "matches" not in table.columns:
            matches = derive_fields(table, agreed)["matches"]
            found[table.id] = found[table.id].plus(matches_as_found=matches)
    return found


def derive_tables(evidence: Evidence, normalisation: Normalisation) -> dict[str, Rows]:
    found = {}
    for table in evidence.tables:
        if table.kind == CASES.name:
            found[table.id] = derive_cases(table)
        elif table.kind == FIELDS.name:
            found[table.id] = derive_fields(table, normalisation)
        elif table.kind == DECISIONS.name:
            found[table.id] = derive_decisions(table, resolved_links((table,), evidence))
    return found


@cache_by_identity
def derive_cases(table: StoredTable) -> Rows:
    rows = Rows(table.columns)
    if "reached" in table.columns:
        return rows
    # A state is a label, so its letter case and spacing say nothing.
    states = {*rows["expected_state"], *rows["observed_state"]}
    plain = {state: _SPACING.sub(" ", (state or "").casefold()).strip() for state in states}
    reached = [
        plain[expected] == plain[observed] if plain[expected] and plain[observed] else None
        for expected, observed in rows.each("expected_state", "observed_state")
    ]
    return rows.plus(reached=reached)


@cache_by_identity
def derive_fields(table: StoredTable, rules: Normalisation) -> Rows:
    """Add whether each field matches. One that is empty on both sides is left blank."""
    rows = Rows(table.columns)
    if "matches" in table.columns:
        return rows
    if not (rows.has("expected") and rows.has("observed")):
        return rows.plus(matches=[None] * len(rows))
    as_text, numeric = _normaliser(rules), frozenset(rules.numeric_fields)

    def match(field: str, expected: str | None, observed: str | None) -> bool | None:
        if not expected or not observed:
            return False if expected or observed else None
        if expected == observed:
            return True
        pair = as_text(expected), as_text(observed)
        if field in numeric and all(map(_PLAIN_DECIMAL.fullmatch, pair)):
            return Decimal(pair[0]) == Decimal(pair[1])
        return pair[0] == pair[1]

    return rows.plus(matches=list(map(match, rows["field"], rows["expected"], rows["observed"])))


def _normaliser(rules: Normalisation) -> Callable[[str], str]:
    def normalised(text: str) -> str:
        if rules.unicode:
            text = unicodedata.normalize("NFKC", text)
        if rules.case:
            text = text.casefold()
        if rules.spaces:
            text = _WHITE_SPACE.sub(" ", text)
        return text.strip() if rules.trim else text

    return normalised


@cache_by_identity
def derive_decisions(table: StoredTable, resolved: frozenset[str]) -> Rows:
    rows = Rows(table.columns)
    if "complete" in table.columns:
        return rows
    local = _local_links(table)
    resolves = [link in resolved if link in local else None for link in rows["evidence_link"]]
    complete: list[Any] = [None] * len(rows)
    if all(part in table.columns for part in AUDIT_PARTS):
        present = ([bool(value and value.strip()) for value in rows[part]] for part in AUDIT_PARTS)
        not_broken = [found is not False for found in resolves]
        complete = list(map(all, zip(not_broken, *present, strict=True)))
    return rows.plus(link_resolves=resolves, complete=complete)


def resolved_links(tables: tuple[StoredTable, ...], evidence: Evidence) -> frozenset[str]:
    """Those of the tables' `evidence:` links that name something in the project."""
    return _resolved_links((evidence, *tables))


@cache_by_identity
def _resolved_links(sources: tuple[Any, ...]) -> frozenset[str]:
    evidence, *tables = sources
    links = {link: target for table in tables for link, target in _local_links(table).items()}
    known = set(filter(None, map(_place, _places(evidence)))) if links else set()
    return frozenset(link for link, target in links.items() if target in known)


@cache_by_identity
def _local_links(table: StoredTable) -> dict[str, str]:
    return {
        link: _place(link.lstrip()[len(_LOCAL) :])
        for link in table.column("evidence_link")
        if link and link.lstrip()[: len(_LOCAL)].lower() == _LOCAL
    }


def _places(evidence: Evidence) -> Iterator[str]:
    for run in evidence.runs:
        yield from (run.id, run.path, run.report_sha256)
    for bundle in evidence.bundles:
        yield from (bundle.digest, bundle.path)
    for table in evidence.tables:
        yield from (table.id, table.path, table.sha256)


def _place(text: str) -> str:
    return text.strip().replace("\\", "/").strip("/")
