"""Sprints with rulings, runs set aside and a sample of checks."""

from support.honest import CONSULTANT, faults, give_trials, passes, plan, rows, run_ids
from support.scene import RULING, Scene
from workbench.actions.check_sample import draw_sample
from workbench.actions.rulings import exclude_runs, record_checks
from workbench.model.evidence.vocabulary import Found


def ruled_sprint(session):
    """A no-go as found, and a go with conditions as ruled."""
    trials = passes(correct="", times=40) + faults()
    trials += rows("invoice-1", "failure", "", times=20, first=41)
    give_trials(plan(session), trials)
    failed = run_ids(session, "invoice-1")[40:]
    exclude_runs(session, failed, CONSULTANT, "The test tenant was down", rig_fault=True)
    session.edit("Lower the target", {"plan.targets.verified_rate": 0.88})
    session.edit("Say why", {"decision.amendment_reason": "The owner accepts more hand work"})
    sample = draw_sample(session)
    record_checks(session, sample.drawn, Found.RIGHT, "A clerk", "Looked in the ledger")
    return session


def with_all_disclosures():
    """A scene that has something to say in each sentence beside its result."""
    scene = Scene().add("unverified", "right", engine_outcome="completed-unverified", retries=1)
    scene.add("verified", "right", times=10)
    scene.add("verified", "right", case="").say(case="healthy")
    scene.add("verified", "right", bundle_digest="e" * 64)
    scene.add("failure", left_out=True)
    for _ in range(3):
        scene.add("failure").say(exclusion=RULING)
    return scene
