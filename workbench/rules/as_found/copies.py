"""The runs without those that only a person's answer tells from a copy."""

from workbench.base.cache import cache_by_identity
from workbench.base.formatting import count, listing
from workbench.model.evidence.batch import Evidence
from workbench.model.evidence.table import ReplacedRun
from workbench.rules.as_found.ruling import RulingSummary
from workbench.rules.finding import refs


@cache_by_identity
def without_lookalikes(evidence: Evidence) -> tuple[Evidence, RulingSummary] | None:
    """Withdraw each run that may be a copy. The run that it looks like stays."""
    runs = [run for run in evidence.runs if run.may_be_copy]
    if not runs:
        return None
    withdrawn = (ReplacedRun(table="", earlier=run, withdrawn=True) for run in runs)
    ids = [run.id for run in runs]
    text = f"{count(len(ids), 'run')} that may be copies counted as trials ({listing(ids, 4)})"
    replaced = (*evidence.replaced, *withdrawn)
    return evidence.model_copy(update={"replaced": replaced}), RulingSummary(text, refs("run", ids))
