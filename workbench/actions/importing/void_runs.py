"""Saying which runs an import leaves uncounted, as evidence for another bundle."""

from collections.abc import Iterable

from workbench.actions.session import Session
from workbench.base.formatting import count, listing
from workbench.model.evidence.batch import Batch
from workbench.rules.sprint.binding import Link, bind


def void_warnings(session: Session, batch: Batch, run_ids: Iterable[str]) -> list[str]:
    """Warn of the import's own runs that are void, and of those that its bundle makes void."""
    if not (batch.bundles or session.evidence.bundles):
        return []
    facts, evidence = session.assessment.facts, session.evidence.plus(batch)
    before, after = bind(facts), bind(facts.model_copy(update={"evidence": evidence}))
    if after.chosen is None:
        return []
    own = set(run_ids)
    void = [
        run
        for run in evidence.runs
        if after.link(run) is Link.NONE and (run.id in own or before.link(run) is not Link.NONE)
    ]
    if not void:
        return []
    named = sorted({(run.bundle_digest or run.contract)[:12] for run in void} - {""})
    why = "They were run with another bundle or workflow"
    if named:
        why = f"They name the bundle {listing(named)}"
    if any(map(after.chosen.is_elsewhere, void)):
        why = "They name another bundle or environment"
    bundle = after.chosen.bundle
    earlier = sum(before.link(run) is not Link.NONE and run.id not in own for run in void)
    until_now = f" Until now, {earlier:,} of them counted." if earlier else ""
    return [
        f"Listed and not counted: {count(len(void), 'run')} ({listing(r.id for r in void)}). "
        f"{why}, and the bundle under qualification is ‘{bundle.setting.workflow_name}’ "
        f"({bundle.digest[:12]}). A run is evidence only for the bundle that ran it.{until_now}"
    ]
