"""The harness as it was found: before edited vectors, corrected files and newer sets."""

from collections.abc import Iterator

from workbench.base.cache import cache_by_identity
from workbench.base.formatting import count, listing
from workbench.methods.common.as_found import (
    Version,
    answers_in,
    corrections,
    gravest_version,
    late_labels,
    lookalikes,
    newer_sets,
    repeats,
    timeline_around,
    with_evidence,
    with_settings,
)
from workbench.methods.common.table_versions import Labels, columns_as_found, with_rows
from workbench.methods.harness.decisions import decision_sets
from workbench.methods.harness.derived_columns import Truths, derive_with_first_truths, first_truths
from workbench.methods.harness.settings import Harness, Vector
from workbench.methods.harness.tables import DECISIONS, KINDS
from workbench.methods.harness.vectors import imported_vectors
from workbench.methods.method import Assess
from workbench.model.evidence.batch import Evidence
from workbench.model.facts import Facts
from workbench.rules.as_found.ruling import RulingSummary
from workbench.rules.finding import refs
from workbench.rules.rows import Rows


def as_found(facts: Facts, assess: Assess) -> tuple[Facts, list[RulingSummary]]:
    written = Harness.of(facts.project).vectors
    evidence, edited = _derived(facts.evidence, written, first_truths(facts))
    sufficiency = Labels(
        DECISIONS.name, DECISIONS.key, "expected", (("evidence_sufficient", True),)
    )
    failed = Labels(DECISIONS.name, DECISIONS.key, "vector_id", (("failure", None),))
    steps = (
        lookalikes(KINDS),
        late_labels(failed, "result", "called a failed call", must_block=True),
        repeats(DECISIONS.name, DECISIONS.key, "refused", "vector"),
        late_labels(sufficiency, "vector", "said to lack evidence"),
        corrections(tuple((kind.name, kind.key) for kind in KINDS)),
        _before_late_tiers,
        _before_retiring,
        newer_sets(DECISIONS.name, lambda own: decision_sets(own.evidence, written).scored.name),
    )
    found, rulings = gravest_version(
        with_evidence(facts, evidence), steps, assess, "harness-adverse-removed"
    )
    if edited:
        text = f"the truth of {count(len(edited), 'vector')} edited ({listing(edited, 4)})"
        rulings.append(RulingSummary(text, refs("field", ["harness.vectors"])))
    return found if rulings else facts, rulings


@cache_by_identity
def _derived(
    evidence: Evidence, written: tuple[Vector, ...], truths: Truths
) -> tuple[Evidence, list[str]]:
    """The results against their first truths, and the vectors for which those are not today's."""
    tables, edited = {}, []
    for table, rows in derive_with_first_truths(evidence, written, truths).items():
        first = columns_as_found(rows)
        tables[table] = rows.plus(**first)
        for name, cells in first.items():
            pairs = zip(rows["vector_id"], rows[name], cells, strict=True)
            edited += [vector for vector, now, then in pairs if now != then]
    return with_rows(evidence, tables), list(dict.fromkeys(edited))


def _before_late_tiers(version: Version) -> Iterator[Version]:
    """Blank the risk tiers given after the results, where they pick the target an error meets."""
    facts, targets = version.facts, Harness.of(version.facts.project).targets
    if (targets.accuracy_high, targets.accuracy_medium, targets.accuracy_low) == (None,) * 3:
        return
    tables = {t.id: Rows(t.columns) for t in facts.evidence.current_tables(DECISIONS.name)}
    marks = (pair for rows in tables.values() for pair in rows.each("vector_id", "tier_came_late"))
    late = dict.fromkeys(vector for vector, came_late in marks if came_late)
    if not late or not any(False in rows["matches"] for rows in tables.values()):
        return
    blanked = {
        table: rows.plus(
            risk_tier=[None if v in late else t for v, t in rows.each("vector_id", "risk_tier")]
        )
        for table, rows in tables.items()
    }
    text = f"{count(len(late), 'vector')} given a risk tier ({listing(late, 4)})"
    yield version.before(text, with_evidence(facts, with_rows(facts.evidence, blanked)))


def _before_retiring(version: Version) -> Iterator[Version]:
    """Put back the vectors that were to be run when results came, and are since retired or gone."""
    facts, settings = version.facts, Harness.of(version.facts.project)
    kinds = [table.kind for table in facts.evidence.tables]
    if DECISIONS.name not in kinds:
        return
    before, _ = timeline_around(facts, kinds.index(DECISIONS.name))
    then = {v: own for said in answers_in(before, "harness") for v, own in said.vectors.items()}
    now = {vector.vector_id: vector for vector in settings.vectors}
    restored = {
        name: vector.model_copy(update={"retired": False})
        for name, vector in now.items()
        if vector.retired and not (then.get(name) and then[name].retired)
    }
    for name, truth in then.items():
        is_gone = name not in now and name not in imported_vectors(facts.evidence)
        if truth and not truth.retired and is_gone:
            restored[name] = Vector(vector_id=name, evidence_sufficient=None)
    if restored:
        text = f"{count(len(restored), 'vector')} retired or removed ({listing(restored, 4)})"
        vectors = tuple((now | restored).values())
        yield version.before(text, with_settings(facts, settings, vectors=vectors))
