"""The added methods, in the order of their annexes."""

from workbench.evidence.table import TableKind
from workbench.methods.index.method import INDEX
from workbench.methods.method import Method

METHODS: tuple[Method, ...] = (INDEX,)


def method_tables() -> dict[str, TableKind]:
    return {kind.name: kind for method in METHODS for kind in method.tables}
