from workbench.methods.toy.settings import Toy, ToyTerms

from workbench.base.formatting import percent
from workbench.document.blocks import Headline, Paragraph, Tile
from workbench.methods.common.columns import name, yes_no
from workbench.methods.common.informational import results_of
from workbench.methods.common.table_rows import tables_of
from workbench.methods.method import Annex, Method
from workbench.model.evidence.table import TableKind
from workbench.rules.amendments import Term, baselines, find_amendments
from workbench.rules.finding import Rule, Severity, Topic
from workbench.rules.metric import rate

CHECKS = TableKind(
    "toy-checks",
    "a check",
    (name("check_id", "The check.", required=True), yes_no("held", "It held.", required=True)),
    key=("check_id",),
)
TERMS = [Term("least_share", "Least share of checks", percent)]
MISSED = Rule("toy-missed", Severity.BLOCKER, Topic("toy"), "Too few checks held")


def assess(facts, sprint):
    held = [each for table in tables_of(facts.evidence, CHECKS) for each in table.column("held")]
    share = rate(sum(held), len(held))
    is_missed = share.is_measured and share.value < Toy.of(facts.project).least_share
    return Annex(
        result=share,
        metrics={"toy.share": share},
        findings=[MISSED.found(f"Only {share.as_share()} held.")] if is_missed else [],
        headline=Headline(
            "Checks that held", share.as_rate(), plain=Tile("Checks passed", share.as_rate())
        ),
        blocks=lambda: [Paragraph(f"The toy's checks held in {share.as_rate()} of cases.")],
    )


def amendments(facts):
    binding = baselines(facts.history, results_of(facts.history, [CHECKS.name]))
    return find_amendments(facts, TERMS, binding, ToyTerms.of)


METHOD = Method(
    topic=Topic("toy"),
    title="The toy method, version 1",
    called="the toy",
    summary="A share of checks.",
    tables=(CHECKS,),
    cases=(CHECKS, "check_id"),
    assess=assess,
    amendments=amendments,
)
