"""The pilot as an added method. Its arithmetic needs numpy, so that loads on first use."""

from workbench.methods.finding import Topic
from workbench.methods.method import Annex, Method
from workbench.methods.pilot.abstaining import before_scrubbing
from workbench.methods.pilot.tables import KINDS
from workbench.methods.sprint.sprint import Sprint
from workbench.project.facts import Facts


def assess_pilot(facts: Facts, sprint: Sprint) -> Annex:
    from workbench.methods.pilot import annex
    from workbench.methods.pilot.findings import findings
    from workbench.methods.pilot.judged import judge
    from workbench.methods.pilot.pack_files import pack_files

    judged = judge(facts, sprint)
    return Annex(
        metrics=judged.results.metrics(),
        findings=findings(judged),
        headline=annex.headline(judged),
        blocks=lambda: list(annex.blocks(judged)),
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
