"""The added methods, in the order of their annexes."""

from workbench.methods.beis.method import BEIS
from workbench.methods.harness.method import HARNESS
from workbench.methods.index.method import INDEX
from workbench.methods.method import Method
from workbench.methods.pilot.method import PILOT
from workbench.model.evidence.table import TableKind
from workbench.model.facts import Facts

METHODS: tuple[Method, ...] = (INDEX, PILOT, HARNESS, BEIS)


def method_tables() -> dict[str, TableKind]:
    return {kind.name: kind for method in METHODS for kind in method.tables}


def before_scrubbing(facts: Facts) -> Facts:
    """Facts that assess the same, and go on doing so once their text is replaced."""
    for method in METHODS:
        if method.before_scrubbing:
            facts = method.before_scrubbing(facts)
    return facts
