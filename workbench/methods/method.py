"""What an added method is, and what it gives to the decision, the window and the report."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from workbench.base.cache import cache_by_identity
from workbench.document.blocks import Block, Headline, Tile
from workbench.methods.common.table_rows import Tables, tables_of
from workbench.model.evidence.table import TableKind
from workbench.model.facts import Facts
from workbench.model.project.method_settings import MethodSettings
from workbench.model.project.project import Project
from workbench.rules.amendments import Amendment
from workbench.rules.as_found.ruling import RulingSummary
from workbench.rules.finding import Finding, Severity, Topic, refs
from workbench.rules.metric import Metric
from workbench.rules.rows import Rows
from workbench.rules.sprint.sprint import Sprint

R = TypeVar("R")


@dataclass(frozen=True)
class Annex(Generic[R]):
    result: R
    """All that the method worked out. Its page reads this, and computes nothing again."""
    metrics: Mapping[str, Metric]
    """By their full names, such as index.total."""
    findings: Sequence[Finding]
    headline: Headline
    blocks: Callable[[], Sequence[Block]]
    """Built only when the page or the report is drawn."""
    pack_files: Callable[[], Mapping[str, bytes]] = field(default=dict)
    """Further files for the pack, by their name under data/."""
    rules_out_production: str = ""
    """Why its result allows no more than a pilot, as a clause. Empty where it does not say so."""
    leading_rates: Mapping[str, Metric] = field(default_factory=dict)
    """By their names within a sentence, the rates whose low ends page one gives."""
    parts: Callable[[], Sequence[Tile]] = field(default=list)
    """A result for each part that it decides on apart, to follow its headline in an overview."""


Assess = Callable[[Facts], Annex[Any]]
"""Assesses one method on other facts, beside the same sprint."""


@dataclass(frozen=True)
class Method:
    topic: Topic
    title: str
    """The published name and version."""
    called: str
    """Its name within a sentence."""
    summary: str
    tables: tuple[TableKind, ...]
    cases: tuple[TableKind, str]
    """The table and the column that name an assistant's cases."""
    assess: Callable[[Facts, Sprint], Annex[Any]]
    amendments: Callable[[Facts], list[Amendment]]
    """Asked even if the method is not used, since switching it off may be one."""
    derived_columns: Callable[[Facts], Mapping[str, Rows]] = lambda _: {}
    """By table id, its rows with all that the rules read from their text, as further columns."""
    as_found: Callable[[Facts, Assess], tuple[Facts, list[RulingSummary]]] = lambda f, _: (f, [])
    """Takes back what people ruled on its results. Its amended terms are put back for it."""
    failures: Callable[[Facts], Mapping[str, Sequence[str]]] = lambda _: {}
    """The kinds of table that ever had an adverse result, with the ids that a retest should run."""
    check_edit: Callable[[Facts, Project], None] | None = None
    """Raises a Refusal if the edited project makes no sense against the evidence."""
    names_metrics_after_evidence: bool = False
    """Scrubbing then renames its metrics, and keeps their order."""

    @property
    def name(self) -> str:
        return self.topic.value

    def settings(self, project: Project) -> MethodSettings:
        section: MethodSettings = getattr(project, self.name)
        return section

    def is_used(self, facts: Facts) -> bool:
        """Importing one of its tables switches it on, and so does its own `enabled` key."""
        kinds = {kind.name for kind in self.tables}
        has_table = any(table.kind in kinds for table in facts.evidence.tables)
        return has_table or self.settings(facts.project).enabled

    def take_back_rulings(self, facts: Facts, sprint: Sprint) -> tuple[Facts, list[RulingSummary]]:
        def assess(other: Facts) -> Annex[Any]:
            return self.assess(other, sprint)

        if self.is_used(facts):
            return self.as_found(facts, assess)
        if not self._was_switched_on(facts):
            return facts, []
        section = {self.name: self.settings(facts.project).model_copy(update={"enabled": True})}
        project = facts.project.model_copy(update=section)
        found, rulings = self.as_found(facts.model_copy(update={"project": project}), assess)
        if not any(each.severity is Severity.BLOCKER for each in assess(found).findings):
            return facts, []
        off = RulingSummary(f"{self.called} switched off", refs("field", [f"{self.name}.enabled"]))
        return found, [off, *rulings]

    def _was_switched_on(self, facts: Facts) -> bool:
        """Whether it was on after results came in, or someone has ruled on it."""
        history = facts.history
        blank = self.settings(facts.project).ANSWERS()
        answers = (getattr(each.answers, self.name) for each in history.timeline if each.answers)
        was_on = any(getattr(change.terms, self.name).enabled for change in history.changes)
        return was_on or any(said != blank for said in answers)

    def count_cases(self, facts: Facts) -> int:
        kind, column = self.cases
        return _distinct(tables_of(facts.evidence, kind), column)


@cache_by_identity
def _distinct(tables: Tables, column: str) -> int:
    return len({case for table in tables for case in table.column(column)})
