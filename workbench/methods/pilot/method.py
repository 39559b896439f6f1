"""The pilot as an added method. Its arithmetic needs numpy, so that loads on first use."""

from workbench.methods.method import Annex, Method
from workbench.methods.pilot.derived_columns import before_scrubbing
from workbench.methods.pilot.tables import KINDS
from workbench.model.facts import Facts
from workbench.rules.finding import Topic
from workbench.rules.sprint.sprint import Sprint


def assess_pilot(facts: Facts, sprint: Sprint) -> Annex:
    from workbench.methods.pilot.annex import blocks
    from workbench.methods.pilot.annex.pack_files import pack_files
    from workbench.methods.pilot.findings import findings
    from workbench.methods.pilot.scorecard import judge

    judged = judge(facts, sprint)
    return Annex(
        metrics=judged.results.metrics(),
        findings=findings(judged),
        headline=blocks.headline(judged),
        blocks=lambda: list(blocks.blocks(judged)),
        pack_files=lambda: pack_files(judged),
    )


PILOT = Method(
    topic=Topic.PILOT,
    title="AutoQA benchmark and pilot protocol, version 1.0-grounded",
    summary="A registered measurement of one configuration, with a decision for each lane.",
    tables=KINDS,
    assess=assess_pilot,
    before_scrubbing=before_scrubbing,
    names_metrics_after_evidence=True,
)
