"""Every rule of the harness that reads text, each giving a column without any.

The rest compares text only for equality and emptiness, so it gives the same figures once
scrubbing has replaced that text. A scrubbed table carries these columns with it.
"""

import unicodedata
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any

from workbench.methods.common.as_found import answers_in, timeline_around
from workbench.methods.common.result_sets import moment_of
from workbench.methods.common.table_versions import AS_FOUND
from workbench.methods.harness.claims import read_claims
from workbench.methods.harness.settings import Harness, Vector, VectorTruth
from workbench.methods.harness.tables import DECISIONS, VECTORS
from workbench.model.evidence.batch import Evidence
from workbench.model.evidence.table import StoredTable
from workbench.model.facts import Facts
from workbench.rules.rows import Rows

Truths = tuple[tuple[str, tuple[Vector, ...]], ...]
"""By table, the written vectors that its results were first held against."""

_FROM_TRUTH = ("matches", "evidence_sufficient", "risk_tier")
_FROM_VECTOR = ("type", "risk_tier", "evidence_sufficient", "expected")
_FROM_CLAIMS = ("claims_listed", "claims_dated", "claims_outside", "chain_intact")
_VERDICTS = {
    **dict.fromkeys(("correct", "right", "pass", "passed", "yes", "true", "true refusal"), True),
    **dict.fromkeys(
        ("incorrect", "wrong", "fail", "failed", "no", "false", "false refusal"), False
    ),
}


def derived_columns(facts: Facts) -> dict[str, Rows]:
    written = Harness.of(facts.project).vectors
    return derive_with_first_truths(facts.evidence, written, first_truths(facts))


def first_truths(facts: Facts) -> Truths:
    """For each table of results, the written vectors as they were when it came, if not today's."""
    written = {vector.vector_id: vector for vector in Harness.of(facts.project).vectors}
    found = []
    for place, table in enumerate(facts.evidence.tables):
        if table.kind != DECISIONS.name:
            continue
        before, after = (answers_in(part, "harness") for part in timeline_around(facts, place))
        then = {name: truth for said in before for name, truth in said.vectors.items()}
        for said in after:
            then |= {name: truth for name, truth in said.vectors.items() if not then.get(name)}
        edited = {
            name: Vector(vector_id=name, **dict(truth))
            for name, truth in then.items()
            if truth and (name not in written or _truth(truth) != _truth(written[name]))
        }
        if edited:
            found.append((table.id, tuple((written | edited).values())))
    return tuple(found)


def _truth(vector: Vector | VectorTruth) -> tuple[object, ...]:
    return vector.expected, vector.evidence_sufficient, vector.risk_tier


def derive_with_first_truths(
    evidence: Evidence, written: tuple[Vector, ...], truths: Truths
) -> dict[str, Rows]:
    """Derive the columns, and beside them those that a vector's first truth gave, if others."""
    found = {table.id: rows for table, rows in derive_decisions(evidence, written)}
    attested = {table.id for table in evidence.tables if "matches" in table.columns}
    for table, vectors in truths:
        if table in attested:
            continue
        now = found[table]
        then = next(rows for own, rows in derive_decisions(evidence, vectors) if own.id == table)
        # Where no decision was right, one that an edit has made right did not match.
        matches = [
            False if matched is None and sufficient is False and matches_now else matched
            for matched, sufficient, matches_now in zip(
                then["matches"], then["evidence_sufficient"], now["matches"], strict=True
            )
        ]
        first = then.plus(matches=matches)
        differing = (name for name in _FROM_TRUTH if first[name] != now[name])
        found[table] = now.plus(**{name + AS_FOUND: first[name] for name in differing})
    return found


def derive_decisions(
    evidence: Evidence, written: tuple[Vector, ...]
) -> list[tuple[StoredTable, Rows]]:
    """Each table of decisions, replaced ones too, with its derived columns."""
    imported: dict[str, dict[str, Any]] = {}
    for table in evidence.tables:
        if table.kind == VECTORS.name:
            # The first version holds, so that no later file can turn a result into a right one.
            for vector_id, *values in table.rows("vector_id", *_FROM_VECTOR):
                imported.setdefault(vector_id, dict(zip(_FROM_VECTOR, values, strict=True)))
    stated = {
        v.vector_id: v.model_dump(mode="json") for v in written if v.vector_id not in imported
    }
    numbers: dict[str, int] = {}
    earlier: set[str] = set()
    untiered: set[str] = set()
    found = []
    for table in evidence.tables:
        if table.kind == VECTORS.name:
            earlier.update(table.column("vector_id"))
        elif table.kind == DECISIONS.name:
            rows = Rows(table.columns)
            if "matches" not in rows.columns:
                late = imported.keys() - earlier
                rows = _derived(_with_own_evidence(rows, late), imported, stated, numbers)
                untiered.update(_untiered(table, rows, late))
                tiers = rows.each("vector_id", "risk_tier")
                rows = rows.plus(
                    tier_came_late=[True if t and own in untiered else None for own, t in tiers]
                )
            found.append((table, rows))
    return found


def _with_own_evidence(rows: Rows, late: set[str]) -> Rows:
    """A row that names a right decision has enough evidence, whatever a `late` vector says."""
    if not late:
        return rows
    cells = rows.each("vector_id", "expected", "evidence_sufficient")
    return rows.plus(
        evidence_sufficient=[
            True if sufficient is None and expected and vector_id in late else sufficient
            for vector_id, expected, sufficient in cells
        ]
    )


def _untiered(table: StoredTable, derived: Rows, late: set[str]) -> Iterator[str]:
    """The vectors that had no risk tier when this table gave their results."""
    cells = zip(table.rows("vector_id", "decision", "risk_tier"), derived["risk_tier"], strict=True)
    for (vector_id, decision, own), filled in cells:
        if decision and own is None and (filled is None or vector_id in late):
            yield vector_id


@lru_cache(maxsize=1024)
def plain(text: str | None) -> str:
    """Fold a decision's letter case and spacing, which say nothing in a label."""
    return " ".join(unicodedata.normalize("NFKC", text or "").casefold().split())


def _same(one: str | None, other: str | None) -> bool | None:
    return plain(one) == plain(other) if plain(one) and plain(other) else None


def _derived(
    rows: Rows,
    imported: Mapping[str, Mapping[str, Any]],
    stated: Mapping[str, Mapping[str, Any]],
    numbers: dict[str, int],
) -> Rows:
    truth_stated = [
        vector_id in stated and _takes_truth(stated[vector_id], *own)
        for vector_id, *own in rows.each(
            "vector_id", "expected", "evidence_sufficient", "risk_tier"
        )
    ]
    if imported or stated:
        vectors = [imported.get(own) or stated.get(own, {}) for own in rows["vector_id"]]
        rows = rows.plus(**{name: _filled(rows, name, vectors) for name in _FROM_VECTOR})
    claims = list(map(_claim_counts, rows["claims"], rows["decided_at"]))
    return rows.plus(
        matches=list(map(_same, rows["decision"], rows["expected"])),
        overridden=[
            None if same is None else not same
            for same in map(_same, rows["decision"], rows["human_decision"])
        ],
        logged_correct=[
            _VERDICTS.get(plain(cell).replace("_", " ")) for cell in rows["evaluation"]
        ],
        truth_stated=truth_stated,
        decision_number=[
            numbers.setdefault(plain(cell), len(numbers)) if cell else None
            for cell in rows["decision"]
        ],
        **{name: [counts[n] for counts in claims] for n, name in enumerate(_FROM_CLAIMS)},
    )


def _takes_truth(
    vector: Mapping[str, Any], expected: str | None, sufficient: bool | None, tier: str | None
) -> bool:
    """Whether what a result is held against comes from the vector, and not from its own row."""
    return bool(
        (expected is None and (sufficient is not False or vector["expected"]))
        or (sufficient is None and vector["evidence_sufficient"] is False)
        or (tier is None and vector["risk_tier"])
    )


def _filled(rows: Rows, name: str, vectors: list[Mapping[str, Any]]) -> list[Any]:
    theirs = (None if vector.get(name) == "" else vector.get(name) for vector in vectors)
    return [other if own is None else own for own, other in zip(rows[name], theirs, strict=True)]


def _claim_counts(cell: str | None, decided_at: str | None) -> tuple[int | None, ...]:
    if not cell:
        return (None,) * len(_FROM_CLAIMS)
    claims = read_claims(cell)
    valid = [c.is_valid_at(moment_of(decided_at)) for c in claims if decided_at and c.has_window]
    intact = bool(claims) and all(claim.has_chain for claim in claims)
    return len(claims), len(valid), valid.count(False), intact
