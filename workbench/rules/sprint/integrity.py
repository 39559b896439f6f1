"""Findings about the evidence itself, and about the bundle that it is for."""

from collections.abc import Iterator

from workbench.base.cache import cache_by_identity
from workbench.base.formatting import count, listing
from workbench.model.evidence.batch import Evidence
from workbench.model.evidence.problem import Problem, ProblemKind
from workbench.model.evidence.run import Run
from workbench.model.facts import Facts
from workbench.rules.finding import SPRINT_RULES, Finding, Rule, Severity, refs
from workbench.rules.sprint.binding import Binding, Link

_RULES = {
    ProblemKind.CHANGED_HASH: SPRINT_RULES["changed-hash"],
    ProblemKind.BAD_SIGNATURE: SPRINT_RULES["bad-signature"],
    ProblemKind.MISSING_FILE: SPRINT_RULES["missing-file"],
    ProblemKind.NOT_IMPORTED: SPRINT_RULES["evidence-not-imported"],
    ProblemKind.UNREADABLE_RUN: SPRINT_RULES["unreadable-run"],
    ProblemKind.UNREADABLE_FILE: SPRINT_RULES["unreadable-file"],
    ProblemKind.UNCONFIRMED_DIGEST: SPRINT_RULES["unconfirmed-digest"],
    ProblemKind.UNREADABLE_BUNDLE: SPRINT_RULES["unreadable-bundle"],
    ProblemKind.MISSING_SIDE_FILE: SPRINT_RULES["missing-side-file"],
    ProblemKind.PARTIAL_EXPORT: SPRINT_RULES["partial-export"],
}
_ONLY_AWAITED = (ProblemKind.NOT_IMPORTED, ProblemKind.PARTIAL_EXPORT)
_NAMED_IN_FULL = 3


def can_be_set_aside(problem: Problem) -> bool:
    """Whether a problem may be set aside.

    What cannot be read may be; what is known to be changed or missing may not.
    """
    return _RULES[problem.kind].severity is Severity.GAP


def rule_for(problem: Problem, facts: Facts, binding: Binding) -> Rule:
    if problem.id in facts.evidence.settled:
        return SPRINT_RULES["evidence-mended"]
    if binding.chosen and problem.contract not in ("", *binding.chosen.contracts):
        return SPRINT_RULES["other-bundle-problem"]
    if problem.id in facts.project.problems and can_be_set_aside(problem):
        return SPRINT_RULES["evidence-set-aside"]
    return _RULES[problem.kind]


def integrity_findings(facts: Facts, binding: Binding) -> Iterator[Finding]:
    grouped: dict[Rule, list[Problem]] = {}
    for problem in facts.evidence.problems:
        rule = rule_for(problem, facts, binding)
        if not (rule is SPRINT_RULES["evidence-mended"] and problem.kind in _ONLY_AWAITED):
            grouped.setdefault(rule, []).append(problem)
    for rule, problems in grouped.items():
        message = " ".join(problem.describe() for problem in problems[:_NAMED_IN_FULL])
        if len(problems) > _NAMED_IN_FULL:
            message += f" The same holds for {count(len(problems) - _NAMED_IN_FULL, 'more file')}."
        yield rule.found(message, refs("problem", (problem.id for problem in problems)))
    if SPRINT_RULES["changed-hash"] not in grouped and SPRINT_RULES["bad-signature"] not in grouped:
        yield from _damaged_runs(facts, binding)


@cache_by_identity
def _damaged(evidence: Evidence) -> list[Run]:
    return [run for run in evidence.runs if run.damaged]


def _damaged_runs(facts: Facts, binding: Binding) -> Iterator[Finding]:
    """Find the damaged runs of this bundle.

    A run of this bundle may lie in the folder of another, whose problems are only notes.
    """
    ids = [run.id for run in _damaged(facts.evidence) if binding.link(run) is not Link.NONE]
    if ids:
        message = f"The report of {listing(ids)} differs from the hash or signature given for it."
        yield SPRINT_RULES["changed-hash"].found(message, refs("run", ids))


def bundle_findings(binding: Binding) -> Iterator[Finding]:
    if binding.chosen is None:
        yield SPRINT_RULES["no-bundle"].found(
            "Nothing shows which version was tested. That is the bundle: the workflow's own "
            "package or folder."
        )
    elif not binding.chosen.bundle.sealed:
        yield SPRINT_RULES["unsealed-bundle"].found(
            "The bundle is of a format with no digest. The digest shown was computed at import."
        )
    if binding.others:
        yield SPRINT_RULES["other-bundles"].found(
            f"The project also holds {count(len(binding.others), 'other bundle')}. "
            "Evidence for one bundle does not transfer to another.",
            refs("bundle", (other.bundle.contract for other in binding.others)),
        )
