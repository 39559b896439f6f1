"""What an added method is, and what it gives to the decision, the window and the report."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from workbench.document.blocks import Block, Tile
from workbench.model.evidence.table import TableKind
from workbench.model.facts import Facts
from workbench.rules.finding import Finding, Topic
from workbench.rules.metric import Metric
from workbench.rules.sprint.sprint import Sprint


@dataclass(frozen=True)
class Annex:
    metrics: Mapping[str, Metric]
    """By their full names, such as index.total."""
    findings: Sequence[Finding]
    headline: Tile
    blocks: Callable[[], Sequence[Block]]
    """Built only when the page or the report is drawn."""
    pack_files: Callable[[], Mapping[str, bytes]] = field(default=dict)
    """Further files for the pack, by their name under data/."""


@dataclass(frozen=True)
class Method:
    topic: Topic
    """Its value is also the method's section of the project, and the prefix of its metrics."""
    title: str
    """The published name and version."""
    summary: str
    tables: tuple[TableKind, ...]
    assess: Callable[[Facts, Sprint], Annex]
    before_scrubbing: Callable[[Facts], Facts] | None = None
    """Stores what its rules read from text as derived columns, so a scrubbed pack reproduces."""
    names_metrics_after_evidence: bool = False
    """Scrubbing then renames its metrics, and keeps their order."""

    def is_used(self, facts: Facts) -> bool:
        """Importing one of its tables switches it on, and so does its own `enabled` key."""
        kinds = {kind.name for kind in self.tables}
        has_table = any(table.kind in kinds for table in facts.evidence.tables)
        return has_table or bool(getattr(facts.project, self.topic.value).enabled)
