"""The evaluation harness as an added method."""

from workbench.methods.common.blocks import metrics_csv, results_csv
from workbench.methods.harness.annex import blocks
from workbench.methods.harness.annex.replay import DECISIONS_FILE
from workbench.methods.harness.derived_columns import before_scrubbing
from workbench.methods.harness.findings import findings
from workbench.methods.harness.scorecard import TITLE, Scorecard
from workbench.methods.harness.tables import KINDS
from workbench.methods.method import Annex, Method
from workbench.model.facts import Facts
from workbench.rules.finding import Topic
from workbench.rules.sprint.sprint import Sprint


def assess_harness(facts: Facts, sprint: Sprint) -> Annex:
    card = Scorecard(facts)
    return Annex(
        metrics=card.named_metrics,
        findings=findings(card),
        headline=blocks.headline(card),
        blocks=lambda: list(blocks.annex(card)),
        pack_files=lambda: _pack_files(card),
    )


def _pack_files(card: Scorecard) -> dict[str, bytes]:
    files = {"harness-metrics.csv": metrics_csv(card)}
    if card.scored.results:
        files[DECISIONS_FILE] = results_csv(card.sets, ["outcome"])
    return files


HARNESS = Method(
    topic=Topic.HARNESS,
    title=TITLE,
    summary="Accuracy, calibration, refusal, escalation and replay, on test vectors.",
    tables=KINDS,
    assess=assess_harness,
    before_scrubbing=before_scrubbing,
)
