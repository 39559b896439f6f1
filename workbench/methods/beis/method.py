"""BEIS as an added method."""

from workbench.base.csvio import to_csv
from workbench.methods.beis import annex
from workbench.methods.beis.as_found import as_found
from workbench.methods.beis.derived_columns import derived_columns
from workbench.methods.beis.findings import findings
from workbench.methods.beis.scorecard import Scorecard, beis_terms
from workbench.methods.beis.standard import TITLE
from workbench.methods.beis.tables import ACTIONS, ANSWERS, KINDS, PERMISSIONS
from workbench.methods.common.blocks import metrics_csv, results_csv
from workbench.methods.method import Annex, Method
from workbench.model.facts import Facts
from workbench.rules.finding import Topic
from workbench.rules.sprint.sprint import Sprint


def assess_beis(facts: Facts, sprint: Sprint) -> Annex[Scorecard]:
    card = Scorecard(facts)
    return Annex(
        result=card,
        metrics=card.named_metrics,
        findings=findings(card),
        headline=annex.headline(card),
        leading_rates={
            "the share of answers that cite the right source first": card.metrics["retrieval_at_1"]
        },
        blocks=lambda: list(annex.annex(card)),
        pack_files=lambda: _pack_files(card),
    )


def _pack_files(card: Scorecard) -> dict[str, bytes]:
    files = {"beis-metrics.csv": metrics_csv(card)}
    for kind, sets in zip((ANSWERS, PERMISSIONS, ACTIONS), card.tables, strict=True):
        if sets.scored.results:
            files[f"{kind.name}.csv"] = results_csv(sets, ["is_adverse"])
    if claims := [
        (c.result_set, c.question_id, claim.text, "yes" if claim.supported else "no", c.by)
        for c in card.settings.checks
        for claim in c.claims
    ]:
        header = ("result_set", "question_id", "claim", "supported", "checked_by")
        files["beis-claims.csv"] = to_csv([header, *claims])
    return files


def _failures(facts: Facts) -> dict[str, list[str]]:
    tables = zip((ANSWERS, PERMISSIONS, ACTIONS), Scorecard(facts).tables, strict=True)
    return {kind.name: sets.ever_adverse for kind, sets in tables if sets.ever_adverse}


METHOD = Method(
    topic=Topic("beis"),
    title=TITLE,
    called="BEIS",
    summary="Eleven metrics for a system that answers from documents, and no total.",
    tables=KINDS,
    cases=(ANSWERS, "question_id"),
    assess=assess_beis,
    amendments=lambda facts: beis_terms(facts).listed("BEIS"),
    derived_columns=derived_columns,
    as_found=as_found,
    failures=_failures,
)
