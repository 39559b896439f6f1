"""The test vectors as they stand: those imported, with what was written in the project."""

from workbench.base.cache import cache_by_identity
from workbench.methods.harness.settings import Harness, Vector
from workbench.methods.harness.tables import VECTORS
from workbench.model.evidence.batch import Evidence
from workbench.model.facts import Facts


@cache_by_identity
def imported_vectors(evidence: Evidence) -> dict[str, Vector]:
    """Read the imported vectors, by id. Of two files that hold a vector, the later one counts."""
    names = [field.name for field in VECTORS.fields]
    found = {}
    for table in evidence.current_tables(VECTORS.name):
        for row in table.rows(*names):
            given = {n: value for n, value in zip(names, row, strict=True) if value is not None}
            given.setdefault("evidence_sufficient", True if "expected" in given else None)
            found[given["vector_id"]] = Vector(**given)
    return found


def all_vectors(facts: Facts) -> list[Vector]:
    """List the imported and the written vectors, retired ones too."""
    written = {vector.vector_id: vector for vector in Harness.of(facts.project).vectors}
    return list((imported_vectors(facts.evidence) | written).values())


def current_vectors(facts: Facts) -> list[Vector]:
    """List the vectors that are to be run."""
    return [vector for vector in all_vectors(facts) if not vector.retired]
