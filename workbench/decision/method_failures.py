"""What the added methods found in a round, for the later rounds to remember."""

from workbench.decision.assessment import Assessment
from workbench.decision.outline import is_hidden
from workbench.methods.common.as_found import bundle_at
from workbench.methods.common.table_rows import tables_of
from workbench.methods.common.table_versions import with_rows
from workbench.methods.method import Method
from workbench.methods.registry import METHODS, method_tables, not_run_again
from workbench.model.facts import Facts
from workbench.model.project.decision import Recommendation
from workbench.rules.finding import Finding, Severity
from workbench.rules.rows import Rows
from workbench.rules.sprint.binding import Candidate


def _found(assessment: Assessment, method: Method, severity: Severity) -> list[Finding]:
    """List a method's findings, with those that a ruling removed."""
    every = (*assessment.findings, *assessment.as_found.removed)
    return [f for f in every if f.topic == method.topic and f.severity is severity]


def _unjudged(assessment: Assessment, method: Method) -> list[Finding]:
    gaps = _found(assessment, method, Severity.GAP)
    return gaps if gaps and method.failures(assessment.facts) else []


def unjudged_failures(assessment: Assessment) -> list[Finding]:
    """List the gaps of the methods that had adverse results, which were so never shown to pass."""
    return [gap for method in METHODS for gap in _unjudged(assessment, method)]


def failing_results(assessment: Assessment) -> dict[str, tuple[str, ...]]:
    """By kind of table, the ids that failed under a method that did not pass."""
    facts, kinds = assessment.facts, method_tables()
    # A signed go has told the customer of whatever it did not run again.
    has_go = any(each.recommendation is not Recommendation.NO_GO for each in facts.history.signed)
    found = {} if has_go else not_run_again(facts)
    for method in METHODS:
        if not (_found(assessment, method, Severity.BLOCKER) or _unjudged(assessment, method)):
            continue
        for kind, ids in (method.failures(facts) or _kinds_of_results(facts, method)).items():
            tables = (table for table in facts.evidence.tables if table.kind == kind)
            named = {name for table in tables for name in table.column(kinds[kind].ids[0])}
            found[kind] = (*found.get(kind, ()), *(name for name in ids if name in named))
    return {
        kind: tuple(name for name in dict.fromkeys(ids) if not is_hidden(name))
        for kind, ids in found.items()
    }


def _kinds_of_results(facts: Facts, method: Method) -> dict[str, list[str]]:
    """Say what is to be run again where no row failed, as after a failed gate or a slow reply."""
    held = [kind for kind in method.tables if kind.outcomes and tables_of(facts.evidence, kind)]
    return {kind.name: [] for kind in held or [method.cases[0]]}


def with_results_of(facts: Facts, bundle: Candidate, *, has_runs: bool) -> Facts | None:
    """Choose that bundle, and keep only its own tables of results. None if it was never tested."""
    kinds = [kind.name for kind in method_tables().values() if kind.outcomes]
    results = [(n, table) for n, table in enumerate(facts.evidence.tables) if table.kind in kinds]
    others = {t.id: Rows({}) for n, t in results if bundle_at(facts, n) not in bundle.contracts}
    if len(others) == len(results) and not has_runs:
        return None
    workflow = facts.project.workflow.model_copy(update={"bundle": bundle.bundle.contract})
    project = facts.project.model_copy(update={"workflow": workflow})
    evidence = with_rows(facts.evidence, others)
    return facts.model_copy(update={"project": project, "evidence": evidence})
