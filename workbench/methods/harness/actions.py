"""Writing the harness's test vectors in the project."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import count
from typing import Any

from workbench.actions.session import Session
from workbench.base.errors import Refusal
from workbench.methods.harness.scorecard import Scorecard
from workbench.methods.harness.settings import Harness, Vector
from workbench.methods.harness.vectors import imported_vectors

_KEY = ("harness", "vectors")


def free_vector_ids(session: Session) -> Iterable[str]:
    card = Scorecard(session.assessment.facts)
    taken = {*card.vectors, *(vector for each in card.sets.every for vector in each.ids)}
    return (name for number in count(1) if (name := f"V{number:04}") not in taken)


def save_vectors(session: Session, rows: Sequence[Mapping[str, Any]], *, new: bool) -> None:
    """Save all the rows or none. A row for a known vector changes only the fields that it gives."""
    known = Scorecard(session.assessment.facts).vectors
    written = {
        vector.vector_id: vector.dump_non_defaults()
        for vector in Harness.of(session.project).vectors
    }
    given = [str(row.get("vector_id", "")).strip() for row in rows]
    free = (name for name in free_vector_ids(session) if name not in given)
    seen = set()
    for vector_id, row in zip(given, rows, strict=True):
        name = vector_id or next(free)
        if name in seen or (new and name in known):
            raise Refusal(f"There is already a vector {name}.")
        seen.add(name)
        vector = {
            **(known[name].dump_non_defaults() if name in known else {}),
            **row,
            "vector_id": name,
        }
        if not vector.get("input", "").strip():
            raise Refusal(f"The vector {name} needs an input.")
        if vector.get("evidence_sufficient", True) and not vector.get("expected", "").strip():
            raise Refusal(
                f"The vector {name} needs an expected decision, or insufficient evidence."
            )
        written[name] = vector
    session.edit("Write test vectors", {_KEY: list(written.values())})


def remove_vectors(session: Session, vectors: Sequence[Vector]) -> None:
    """Remove vectors. One that was imported or has a result is evidence, so it is only retired."""
    sets = Scorecard(session.assessment.facts).sets.every
    on_record = {*imported_vectors(session.evidence), *(name for each in sets for name in each.ids)}
    written = {vector.vector_id: vector for vector in Harness.of(session.project).vectors}
    for vector in vectors:
        if vector.vector_id in on_record:
            written[vector.vector_id] = vector.model_copy(update={"retired": True})
        else:
            written.pop(vector.vector_id, None)
    session.edit(
        "Remove test vectors", {_KEY: [vector.dump_non_defaults() for vector in written.values()]}
    )


def restore_vectors(session: Session, vectors: Sequence[Vector]) -> None:
    chosen = {vector.vector_id for vector in vectors}
    written = [
        vector.dump_non_defaults() | {"retired": vector.retired and vector.vector_id not in chosen}
        for vector in Harness.of(session.project).vectors
    ]
    session.edit("Restore test vectors", {_KEY: written})
