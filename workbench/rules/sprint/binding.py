"""Which bundle is under qualification, and which runs are evidence for it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import reduce
from operator import or_

from workbench.base.formatting import Labelled
from workbench.model.evidence.bundle import Bundle, DeclaredCase, Step
from workbench.model.evidence.run import Run
from workbench.model.evidence.vocabulary import Risk
from workbench.model.facts import Facts
from workbench.model.journal import Event


class Link(Labelled):
    DIGEST = "bundle-digest", "Its report names the bundle's digest"
    ATTESTED = "signed-result", "A signed case result in the bundle lists its report"
    CONTRACT = "contract-digest", "Its report names the bundle's contract digest"
    STATEMENT = "statement", "By the consultant's statement"
    NONE = "none", "It belongs to another bundle or environment"


@dataclass(frozen=True)
class Candidate:
    """All imported copies of one workflow, taken together."""

    bundle: Bundle
    """The copy that stands for them: a whole one, and certified if there is such."""
    digests: frozenset[str]
    environments: frozenset[str]
    attested: dict[str, str]
    cases: dict[str, DeclaredCase]
    steps: tuple[Step, ...]
    contracts: frozenset[str] = frozenset()
    """Those of all its copies, the damaged ones too."""

    def link(self, run: Run) -> Link:
        if run.bundle_digest in self.digests:
            return Link.DIGEST
        if run.report_sha256 in self.attested:
            return Link.ATTESTED
        if run.contract == self.bundle.contract:
            return Link.CONTRACT
        # The oldest runs name their workflow and nothing more.
        other_name = bool(self.steps) and run.workflow_name not in (
            "",
            self.bundle.setting.workflow_name,
        )
        if run.bundle_digest or run.contract or other_name or self.is_elsewhere(run):
            return Link.NONE
        return Link.STATEMENT

    def is_elsewhere(self, run: Run) -> bool:
        known = bool(run.environment_digest and self.environments)
        return known and run.environment_digest not in self.environments


@dataclass(frozen=True)
class Binding:
    chosen: Candidate | None
    candidates: tuple[Candidate, ...]
    homes: Mapping[str, str] = field(default_factory=dict)
    """For runs that were imported while another bundle was chosen, that bundle's contract."""

    @property
    def others(self) -> list[Candidate]:
        return [candidate for candidate in self.candidates if candidate is not self.chosen]

    def link(self, run: Run) -> Link:
        """Say what ties the run to the chosen bundle. One that names none stays with its own."""
        link = self.chosen.link(run) if self.chosen else Link.STATEMENT
        return Link.NONE if run.id in self.homes and link is Link.STATEMENT else link

    def is_of_another(self, run: Run) -> bool:
        """Whether the run is evidence for another imported bundle, and not for the chosen one."""
        return self.link(run) is Link.NONE and any(self.belongs_to(b, run) for b in self.others)

    def belongs_to(self, other: Candidate, run: Run) -> bool:
        """Whether the run is evidence for a bundle that is not the chosen one."""
        link = other.link(run)
        if link is Link.STATEMENT:
            return self.homes.get(run.id) in other.contracts
        return link is not Link.NONE


def bind(facts: Facts) -> Binding:
    bundles = facts.evidence.bundles
    whole = {copy.digest: copy.contract for copy in reversed(bundles) if not copy.damaged}
    copies: dict[str, list[Bundle]] = {}
    for bundle in bundles:
        # A changed copy is no workflow of its own once the bundle that it claims to be is here.
        contract = whole.get(bundle.stated_digest or bundle.digest, bundle.contract)
        copies.setdefault(contract, []).append(bundle)
    candidates = tuple(_candidate(group) for group in copies.values())
    wanted = facts.project.workflow.bundle
    chosen = next((c for c in candidates if not wanted or wanted in c.contracts), None)
    if chosen is None or len(candidates) == 1:
        return Binding(chosen, candidates)
    return Binding(chosen, candidates, _other_homes(facts, chosen, candidates[0]))


def _other_homes(facts: Facts, chosen: Candidate, first: Candidate) -> dict[str, str]:
    """Replay the choices of a bundle. With none chosen yet, a run goes to the first."""
    homes: dict[str, str] = {}
    home, start, imports = first.bundle.contract, 0, iter(facts.evidence.imports)
    for entry in facts.history.timeline:
        if entry.bundle is not None:
            home = entry.bundle or first.bundle.contract
        if entry.event is Event.IMPORT and (imported := next(imports, None)):
            if home not in chosen.contracts:
                homes |= {run.id: home for run in facts.evidence.runs[start : imported.runs]}
            start = imported.runs
    for run_id, statement in facts.project.runs.items():
        if statement.bundle in chosen.contracts:
            homes.pop(run_id, None)
    return homes


def _candidate(copies: list[Bundle]) -> Candidate:
    whole = [copy for copy in copies if not copy.damaged] or copies
    bundle = next((copy for copy in whole if copy.certified), whole[0])
    ordered = [bundle, *(copy for copy in whole if copy is not bundle)]
    return Candidate(
        bundle=bundle,
        digests=frozenset(
            c.digest for c in copies if not c.damaged or c.contract == bundle.contract
        ),
        environments=frozenset(filter(None, (copy.environment_digest for copy in whole))),
        attested=reduce(or_, (copy.attested_reports for copy in whole)),
        cases=_declared_cases(ordered),
        steps=tuple(map(_strictest, zip(*(copy.steps for copy in ordered), strict=False))),
        contracts=frozenset(copy.contract for copy in copies),
    )


def _declared_cases(copies: list[Bundle]) -> dict[str, DeclaredCase]:
    """Merge the copies' cases: as the first declares each, and required if any requires it."""
    cases: dict[str, DeclaredCase] = {}
    for case in (case for copy in copies for case in copy.cases):
        first = cases.setdefault(case.id, case)
        if case.required and not first.required:
            cases[case.id] = first.model_copy(update={"required": True})
    return cases


def _strictest(copies: tuple[Step, ...]) -> Step:
    """Choose the higher risk class, where copies of a bundle class a step differently."""
    order = [None, *Risk]
    return max(copies, key=lambda step: (order.index(step.risk), step.risk_confirmed))
