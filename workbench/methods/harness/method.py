"""The evaluation harness as an added method."""

from workbench.methods.finding import Topic
from workbench.methods.harness import blocks
from workbench.methods.harness.common_blocks import metrics_csv, results_csv
from workbench.methods.harness.findings import findings
from workbench.methods.harness.replay_blocks import DECISIONS_FILE
from workbench.methods.harness.scorecard import TITLE, Scorecard
from workbench.methods.harness.tables import KINDS
from workbench.methods.harness.typed import before_scrubbing
from workbench.methods.method import Annex, Method
from workbench.methods.sprint.sprint import Sprint
from workbench.project.facts import Facts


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
