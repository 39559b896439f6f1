"""The index as an added method."""

from workbench.methods.finding import Topic
from workbench.methods.index import record_blocks, result_blocks
from workbench.methods.index.findings import findings
from workbench.methods.index.pack_files import pack_files
from workbench.methods.index.scale import TITLE
from workbench.methods.index.scorecard import score
from workbench.methods.index.tables import KINDS
from workbench.methods.index.typed import before_scrubbing
from workbench.methods.method import Annex, Method
from workbench.methods.sprint.sprint import Sprint
from workbench.project.facts import Facts


def assess_index(facts: Facts, sprint: Sprint) -> Annex:
    card = score(facts, sprint)
    return Annex(
        metrics=card.metrics(),
        findings=findings(card),
        headline=result_blocks.headline(card),
        blocks=lambda: [
            *result_blocks.result(card),
            *record_blocks.notice(),
            *record_blocks.records(card),
        ],
        pack_files=lambda: pack_files(card),
    )


INDEX = Method(
    topic=Topic.INDEX,
    title=TITLE,
    summary="Ten weighted dimensions and four hard gates, for one versioned workflow.",
    tables=KINDS,
    assess=assess_index,
    before_scrubbing=before_scrubbing,
)
