"""The evaluation harness as an added method."""

from workbench.methods.common.blocks import metrics_csv, results_csv
from workbench.methods.harness.annex import blocks
from workbench.methods.harness.annex.replay import DECISIONS_FILE
from workbench.methods.harness.as_found import as_found
from workbench.methods.harness.derived_columns import derived_columns
from workbench.methods.harness.findings import findings
from workbench.methods.harness.scorecard import TITLE, Scorecard, harness_terms
from workbench.methods.harness.tables import DECISIONS, KINDS
from workbench.methods.method import Annex, Method
from workbench.model.facts import Facts
from workbench.rules.finding import Topic
from workbench.rules.sprint.sprint import Sprint


def assess_harness(facts: Facts, sprint: Sprint) -> Annex[Scorecard]:
    card = Scorecard(facts)
    return Annex(
        result=card,
        metrics=card.named_metrics,
        findings=findings(card),
        headline=blocks.headline(card),
        leading_rates={"decision accuracy": card.metrics["accuracy"]},
        blocks=lambda: list(blocks.annex(card)),
        pack_files=lambda: _pack_files(card),
    )


def _pack_files(card: Scorecard) -> dict[str, bytes]:
    files = {"harness-metrics.csv": metrics_csv(card)}
    if card.scored.results:
        files[DECISIONS_FILE] = results_csv(card.sets, ["outcome"])
    return files


def _failures(facts: Facts) -> dict[str, list[str]]:
    failed = Scorecard(facts).sets.ever_adverse
    return {DECISIONS.name: failed} if failed else {}


METHOD = Method(
    topic=Topic("harness"),
    title=TITLE,
    called="the harness",
    summary="Accuracy, calibration, refusal, escalation and replay, on test vectors.",
    tables=KINDS,
    cases=(DECISIONS, "vector_id"),
    assess=assess_harness,
    amendments=lambda facts: harness_terms(facts).listed("Harness"),
    derived_columns=derived_columns,
    as_found=as_found,
    failures=_failures,
)
