"""Findings about the evidence itself, and about the bundle that it is for."""

from collections.abc import Iterator

from workbench.base.formatting import count, listing
from workbench.model.evidence.problem import Problem, ProblemKind
from workbench.model.facts import Facts
from workbench.rules.finding import Finding, Rule, Severity, refs
from workbench.rules.sprint import finding_codes
from workbench.rules.sprint.binding import Binding, Link

_RULES = {
    ProblemKind.CHANGED_HASH: finding_codes.CHANGED_HASH,
    ProblemKind.BAD_SIGNATURE: finding_codes.BAD_SIGNATURE,
    ProblemKind.MISSING_FILE: finding_codes.MISSING_FILE,
    ProblemKind.NOT_IMPORTED: finding_codes.NOT_IMPORTED,
    ProblemKind.UNREADABLE_RUN: finding_codes.UNREADABLE_RUN,
    ProblemKind.UNREADABLE_FILE: finding_codes.UNREADABLE_FILE,
    ProblemKind.UNCONFIRMED_DIGEST: finding_codes.UNCONFIRMED_DIGEST,
    ProblemKind.UNREADABLE_BUNDLE: finding_codes.UNREADABLE_BUNDLE,
    ProblemKind.MISSING_SIDE_FILE: finding_codes.MISSING_SIDE_FILE,
}
_NAMED_IN_FULL = 3


def can_be_set_aside(problem: Problem) -> bool:
    """Whether a problem may be set aside.

    What cannot be read may be; what is known to be changed or missing may not.
    """
    return _RULES[problem.kind].severity is Severity.GAP


def rule_for(problem: Problem, facts: Facts, binding: Binding) -> Rule:
    if problem.id in facts.evidence.settled:
        return finding_codes.EVIDENCE_MENDED
    if binding.chosen and problem.contract not in ("", *binding.chosen.contracts):
        return finding_codes.OTHER_BUNDLE_PROBLEM
    if problem.id in facts.project.problems and can_be_set_aside(problem):
        return finding_codes.EVIDENCE_SET_ASIDE
    return _RULES[problem.kind]


def integrity_findings(facts: Facts, binding: Binding) -> Iterator[Finding]:
    grouped: dict[Rule, list[Problem]] = {}
    for problem in facts.evidence.problems:
        rule = rule_for(problem, facts, binding)
        if not (rule is finding_codes.EVIDENCE_MENDED and problem.kind is ProblemKind.NOT_IMPORTED):
            grouped.setdefault(rule, []).append(problem)
    for rule, problems in grouped.items():
        message = " ".join(problem.describe() for problem in problems[:_NAMED_IN_FULL])
        if len(problems) > _NAMED_IN_FULL:
            message += f" The same holds for {count(len(problems) - _NAMED_IN_FULL, 'more file')}."
        yield rule.found(message, refs("problem", (problem.id for problem in problems)))
    if finding_codes.CHANGED_HASH not in grouped and finding_codes.BAD_SIGNATURE not in grouped:
        yield from _damaged_runs(facts, binding)


def _damaged_runs(facts: Facts, binding: Binding) -> Iterator[Finding]:
    """Find the damaged runs of this bundle.

    A run of this bundle may lie in the folder of another, whose problems are only notes.
    """
    ids = [r.id for r in facts.evidence.runs if r.damaged and binding.link(r) is not Link.NONE]
    if ids:
        message = f"The report of {listing(ids)} differs from the hash or signature given for it."
        yield finding_codes.CHANGED_HASH.found(message, refs("run", ids))


def bundle_findings(binding: Binding) -> Iterator[Finding]:
    if binding.chosen is None:
        yield finding_codes.NO_BUNDLE.found("There is no bundle for the evidence to be bound to.")
    elif not binding.chosen.bundle.sealed:
        yield finding_codes.UNSEALED_BUNDLE.found(
            "The bundle is of a format with no digest. The digest shown was computed at import."
        )
    if binding.others:
        yield finding_codes.OTHER_BUNDLES.found(
            f"The project also holds {count(len(binding.others), 'other bundle')}. "
            "Evidence for one bundle does not transfer to another.",
            refs("bundle", (other.bundle.contract for other in binding.others)),
        )
