"""The added methods, in the order of their annexes."""

from workbench.evidence.table import TableKind
from workbench.methods.method import Method

METHODS: tuple[Method, ...] = ()


def method_tables() -> dict[str, TableKind]:
    return {kind.name: kind for method in METHODS for kind in method.tables}
