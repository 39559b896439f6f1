"""The index as an added method."""

from workbench.methods.index.amendments import amendments
from workbench.methods.index.annex import records, results
from workbench.methods.index.annex.pack_files import pack_files
from workbench.methods.index.as_found import as_found
from workbench.methods.index.counting import case_of
from workbench.methods.index.derived_columns import derived_columns
from workbench.methods.index.findings import findings
from workbench.methods.index.scale import TITLE
from workbench.methods.index.scorecard import Scorecard, score
from workbench.methods.index.settings import Dimension, Index
from workbench.methods.index.table_rows import check_exclusions, gather
from workbench.methods.index.tables import CASES, FIELDS, KINDS
from workbench.methods.method import Annex, Method
from workbench.model.facts import Facts
from workbench.rules.finding import Topic
from workbench.rules.sprint.sprint import Sprint


def assess_index(facts: Facts, sprint: Sprint) -> Annex[Scorecard]:
    card = score(facts, sprint)
    metrics = card.metrics()
    return Annex(
        result=card,
        metrics=metrics,
        findings=findings(card),
        headline=results.headline(card, facts.project.decision.stage),
        blocks=lambda: [*results.result(card), *records.records(card)],
        pack_files=lambda: pack_files(card),
        rules_out_production=card.rules_out_production,
        leading_rates={"task success": metrics["index.task_success"]},
    )


def _failures(facts: Facts) -> dict[str, list[str]]:
    """Decisions are left out, since a retest makes new ones."""
    tables, settings = gather(facts), Index.of(facts.project)
    found: dict[str, list[str]] = {}
    for sheets in (tables.replaced, tables.current):
        for is_rated, dimension, unit in sheets.known_failures(settings):
            if is_rated and dimension is not Dimension.AUDIT_COMPLETENESS:
                kind = FIELDS if dimension is Dimension.CRITICAL_FIELD_ACCURACY else CASES
                found.setdefault(kind.name, []).append(case_of(unit))
    return found


METHOD = Method(
    topic=Topic("index"),
    title=TITLE,
    called="the index",
    summary="Ten weighted dimensions and four hard gates, for one versioned workflow.",
    tables=KINDS,
    cases=(CASES, "case_id"),
    assess=assess_index,
    amendments=amendments,
    derived_columns=derived_columns,
    as_found=as_found,
    failures=_failures,
    check_edit=check_exclusions,
)
