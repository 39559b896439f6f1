"""The registered methods, loaded."""

from dataclasses import replace

from workbench.methods import REGISTRY
from workbench.methods.common.table_versions import with_rows
from workbench.methods.method import Method
from workbench.model.evidence.table import TableKind
from workbench.model.facts import Facts
from workbench.rules.sprint.assistant import MethodInputs

METHODS: tuple[Method, ...] = tuple(plugin.load("method").METHOD for plugin in REGISTRY)


def method_tables() -> dict[str, TableKind]:
    return {kind.name: kind for method in METHODS for kind in method.tables}


def method_inputs(facts: Facts) -> MethodInputs:
    """Gather each method's amendments and cases, for the sprint."""
    cases = [(method, method.count_cases(facts)) for method in METHODS]
    return MethodInputs(
        amendments=[
            replace(each, key=(method.name, *each.key))
            for method in METHODS
            for each in method.amendments(facts)
        ],
        cases=sum(number for _, number in cases),
        any_decides=any(n and not m.settings(facts.project).informational for m, n in cases),
    )


def before_scrubbing(facts: Facts) -> Facts:
    """Store the derived columns, so that the facts assess the same once their text is replaced."""
    rows = {table: own for m in METHODS for table, own in m.derived_columns(facts).items()}
    return facts.model_copy(update={"evidence": with_rows(facts.evidence, rows)})
