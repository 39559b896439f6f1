"""The index as an added method."""

from workbench.methods.index.annex import records, results
from workbench.methods.index.annex.pack_files import pack_files
from workbench.methods.index.derived_columns import before_scrubbing
from workbench.methods.index.findings import findings
from workbench.methods.index.scale import TITLE
from workbench.methods.index.scorecard import score
from workbench.methods.index.tables import KINDS
from workbench.methods.method import Annex, Method
from workbench.model.facts import Facts
from workbench.rules.finding import Topic
from workbench.rules.sprint.sprint import Sprint


def assess_index(facts: Facts, sprint: Sprint) -> Annex:
    card = score(facts, sprint)
    return Annex(
        metrics=card.metrics(),
        findings=findings(card),
        headline=results.headline(card),
        blocks=lambda: [
            *results.result(card),
            *records.notice(),
            *records.records(card),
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
