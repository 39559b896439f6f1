"""The pilot as an added method. Its arithmetic needs numpy, so that loads on first use."""

from typing import TYPE_CHECKING

from workbench.methods.method import Annex, Method
from workbench.methods.pilot.as_found import as_found
from workbench.methods.pilot.derived_columns import derived_columns
from workbench.methods.pilot.registration import listed_amendments
from workbench.methods.pilot.tables import CHALLENGES, ITEMS, KINDS
from workbench.model.facts import Facts
from workbench.rules.finding import Topic
from workbench.rules.sprint.sprint import Sprint

if TYPE_CHECKING:
    from workbench.methods.pilot.scorecard import PilotResult


def assess_pilot(facts: Facts, sprint: Sprint) -> Annex["PilotResult"]:
    from workbench.methods.pilot.annex import blocks
    from workbench.methods.pilot.annex.pack_files import pack_files
    from workbench.methods.pilot.findings import findings
    from workbench.methods.pilot.scorecard import judge

    judged = judge(facts, sprint)
    return Annex(
        result=judged,
        metrics=judged.results.metrics(),
        findings=findings(judged),
        headline=blocks.headline(judged),
        parts=lambda: blocks.lane_tiles(judged),
        leading_rates={
            f"accuracy in the task ‘{name}’": result.lane.overall["accuracy"]
            for name, result in judged.results.lanes.items()
        },
        blocks=lambda: list(blocks.blocks(judged)),
        pack_files=lambda: pack_files(judged),
        rules_out_production=judged.rules_out_production,
    )


def _failures(facts: Facts) -> dict[str, list[str]]:
    """No item is named, since a retest draws new ones."""
    from workbench.methods.pilot.results import measure
    from workbench.methods.pilot.stops import raised_stops

    tables = (table for table in facts.evidence.tables if table.kind == CHALLENGES.name)
    rows = (row for table in tables for row in table.rows("challenge_id", "resisted"))
    misled = [attempt for attempt, resisted in rows if resisted is False]
    found = {CHALLENGES.name: misled} if misled else {}
    return found | {ITEMS.name: []} if raised_stops(measure(facts)) else found


METHOD = Method(
    topic=Topic("pilot"),
    title="AutoQA benchmark and pilot protocol, version 1.0-grounded",
    called="the pilot",
    summary="A registered measurement of one configuration, with a decision for each lane.",
    tables=KINDS,
    cases=(ITEMS, "item_id"),
    assess=assess_pilot,
    amendments=listed_amendments,
    derived_columns=derived_columns,
    as_found=as_found,
    failures=_failures,
    names_metrics_after_evidence=True,
)
