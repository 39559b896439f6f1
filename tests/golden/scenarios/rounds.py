"""Changes after a sign-off, and what a new round inherits from the one before."""

from golden.driver import RULING
from support import engine
from support.rounds import changed_bundle, qualify

from workbench.actions.rulings import choose_bundle, confirm_risk, record_checks, waive_faults
from workbench.actions.sign_off import sign_off
from workbench.model.evidence.vocabulary import Found, Risk
from workbench.model.project.decision import Recommendation


def small_campaign(project, **cases):
    campaign = project.folder / "campaign"
    engine.write_campaign(campaign, cases=cases or {"representative": ["verified"]})
    project.create().take(campaign)
    return campaign


def after_a_signed_go(project):
    qualify(project.create().session, project.folder)
    yield "signed"
    project.set({"identification.application_version": "7.1 SP2"})
    yield "the application's version changes"
    owner = {"owner": "Second Person", "due": "2026-05-01"}
    project.set({"decision.change_reason": "It was SP2 all along"})
    project.set({"decision.owners.changed-without-trials": owner})
    sign_off(project.session, "First Person")
    yield "explained and signed again"
    project.set({"identification.application_version": "9"})
    yield "the reason does not cover the next change"
    project.take(changed_bundle(project.folder / "new"))
    choose_bundle(project.session, project.status()["bundles"][-1]["contract"])
    yield "another bundle is chosen"


def old_evidence_in_a_new_round(project):
    project.new_round(small_campaign(project), verifier_version="2")
    yield "imported again"
    project.set({"decision.change_reason": "Only the log format changed"})
    yield "explained"


def an_earlier_wrong_record(project):
    bundle = small_campaign(project) / "bundle"
    record_checks(project.session, ["R-0001"], Found.WRONG, "Second Person", "In the ledger")
    project.new_round(changed_bundle(project.folder / "new"))
    yield "another bundle"
    project.new_round(bundle)
    yield "the same bundle two rounds later"


def an_earlier_failure(project):
    project.new_round(small_campaign(project, **{"fault-ambiguity": ["crash"]}) / "bundle")
    yield "the same bundle"
    waive_faults(project.session, ["ambiguous_target"], **RULING, cannot_occur=False)
    yield "its fault class is waived"


def statements_that_carry_over(project):
    small_campaign(project)
    project.set({"identification.application_version": "7.1, tenant A"})
    waive_faults(project.session, ["focus_theft"], **RULING, cannot_occur=True)
    confirm_risk(project.session, ["open"], Risk.READ_ONLY, **RULING)
    raised = {"open": {"classification": "irreversible", "operator_confirmed": True}}
    upgraded = {"action_classifications": raised, "environment": {"application_version": "7.2"}}
    project.new_round(engine.write_bundle(project.folder / "new", qualification=upgraded).folder)
    yield "the new bundle has another version and a higher risk"
    project.set({"identification.application_version": "7.2, tenant A"})
    yield "the version is corrected"


def cases_from_round_to_round(project):
    passing, failing = ["halt"] * 3, ["halt", "halt", "crash"]
    cases = ("fault-ambiguity", "fault-wrong-identity", "fault-stale-identity", "fault-focus-theft")
    small_campaign(project, **dict(zip(cases, (failing, failing, passing, ["halt"]), strict=True)))
    again = dict(zip(cases, (passing, failing, failing, passing), strict=True))
    engine.write_campaign(project.folder / "again", cases=again)
    project.new_round(project.folder / "again")
    yield "mended, still failing, newly failing and now complete"


def after_a_signed_no_go(project):
    small_campaign(project)
    sign_off(project.session, "First Person", recommendation=Recommendation.NO_GO)
    project.set({"identification.application_version": "8"})
    yield "the application's version changes"
