"""Synthetic projects and packs that use as much of the formats as they can."""

import io
import shutil
from datetime import timedelta

from PIL import Image

from support import engine
from support.scrubbing import see_and_approve
from support.status import STATEMENTS, take
from workbench.actions import rulings
from workbench.actions.acceptance import record_acceptance
from workbench.actions.exporting import close_out
from workbench.actions.exporting.export import ExportOptions, export_pack
from workbench.actions.exporting.logo import set_logo
from workbench.actions.importing.import_plan import import_paths
from workbench.actions.review import screenshot_review, scrub_review
from workbench.actions.rounds.new_round import restore_signed_values, start_round
from workbench.actions.session import Session
from workbench.actions.sign_off import sign_off
from workbench.base import clock
from workbench.base.progress import Progress
from workbench.decision.conditions import conditions_of
from workbench.model.evidence.vocabulary import Found, Risk
from workbench.model.project.decision import Recommendation
from workbench.model.project.plan import Accepts
from workbench.model.project.scrubbing import Box
from workbench.samples.build import create_sample

FIRST, SECOND = "Sample consultant", "Sample reviewer"
_TRIALS = """case_id,trial,outcome,record_correct,latency_s,input_id,checked_by
credit-note,1,verified,yes,4.5,note-1,Sample clerk
credit-note,2,verified,yes,5,note-2,Sample clerk
credit-note,3,success,,{seconds},note-3,
"""
_CHECKS = "case_id,trial,record_correct,checked_by,how\ncredit-note,3,yes,Sample clerk,Query\n"
RESULTS = """<testsuite name="ledger" tests="3">
<testcase classname="ledger" name="posts" time="1.5"/>
<testcase classname="ledger" name="rejects" time="2"><failure message="No dialog"/></testcase>
<testcase classname="ledger" name="prints"><skipped/></testcase>
</testsuite>
"""
_PLAN = {
    "identification.consultant": FIRST,
    "plan.targets.verified_rate": "95%",
    "plan.policy.irreversible.idempotency": True,
    "economics.thresholds.payback_months": "18",
    "workflow.exclusions": ["Foreign currencies"],
    "running.campaign.command": ["post-invoice", "{{amount}}"],
    "running.campaign.cases.representative.parameters.amount": "12.50",
    "running.campaign.check": {"via": "sql", "database": "ledger.db", "query": "SELECT 1"},
}
_CONCLUSION = {
    "identification.customer": "Żółć 請求 Ltd (synthetic)",
    "identification.consultant": FIRST,
    "plan.targets.verified_rate": "90%",
    "decision.amendment_reason": "The customer agreed to the usual rate.",
    "decision.summary": "Fit for domestic invoices.",
    "decision.limitations": ["Every run was generated."],
    "decision.conditions": [{"text": "Read the first hundred postings."}],
    "deployment.open_items": [{"text": "Open the firewall."}, {"text": "Order", "closed": True}],
    "economics.hourly_rate.low": "42.5",
    "economics.currency": "EUR",
    "branding.firm": "Example Consulting (synthetic)",
    "branding.paper": "letter",
    "retention.location": "The customer's file server",
    "scrub.words": ["Quillfeather"],
}


def _png(colour):
    content = io.BytesIO()
    Image.new("RGB", (48, 32), colour).save(content, "PNG")
    return content.getvalue()


def _file(path, content):
    engine.write(path, content if isinstance(content, bytes) else content.encode())
    return path


def _export(session, out, **options):
    return export_pack(session, out, ExportOptions(**options))


def _bring_evidence(session, source):
    bundle = engine.write_campaign(source / "campaign", cases=engine.COMPLETE)
    take(session, source / "campaign")
    for name, ending in (("rig", "crash"), ("early", "halt"), ("checked", "verified")):
        engine.write_run(source / name, engine.report("D", bundle, ending), seal=True)
        _file(source / name / "steps/save.png", _png("teal"))
    _file(source / "cut/report.json", '{"workflow_name": "post-invoice", "results": [')
    take(session, source / "rig", source / "checked", source / "cut", case="representative")
    take(session, source / "early", case="fault-ambiguity")
    take(session, _file(source / "trials.csv", _TRIALS.format(seconds=60)))
    corrected = _file(source / "corrected.csv", _TRIALS.format(seconds=6))
    import_paths(session, [corrected], replaces="T-0001")
    take(session, _file(source / "checks.csv", _CHECKS))


def _rule(session):
    run = {run.path.split("/")[0]: [run.id] for run in session.evidence.runs}
    rulings.exclude_runs(session, run["rig"], FIRST, "The disk was full", rig_fault=True)
    rulings.flag_before_fault(session, run["early"], FIRST, "It stopped at the login")
    rulings.record_checks(session, run["checked"], Found.WRONG, FIRST, "Opened the ledger")
    rulings.record_checks(session, run["checked"], Found.RIGHT, SECOND, "Again", corrects=True)
    rulings.confirm_risk(session, ["save"], Risk.IRREVERSIBLE, SECOND, "It posts")
    rulings.rule_on_typed_text(session, ["fill"], False, FIRST, "It is an amount")
    rulings.waive_faults(session, ["power_cut"], SECOND, "No spare machine", cannot_occur=False)
    problems = [problem.id for problem in session.evidence.problems]
    rulings.set_aside(session, problems, FIRST, "The copy was interrupted")


def _review(session):
    found = scrub_review.survey(session, Progress())
    shown = ("post-invoice", "representative", "save")
    scrub_review.approve_values(session, [g for g in found.values if g.original in shown])
    picture = engine.sha256(_png("teal"))
    screenshot_review.set_boxes(session, picture, [Box(x=2, y=2, width=20, height=8)])
    see_and_approve(session, [picture])


def workflow(work):
    """Signed as a conditional go, and accepted. Returns its scrubbed pack."""
    source, later = work / "source", clock.today() + timedelta(days=180)
    with Session.create(work / "projects/workflow", synthetic=True) as session:
        session.edit("Agree", _PLAN)
        rulings.add_fault_class(session, "power_cut", Accepts.HALT, "The machine stops", True)
        rulings.freeze_plan(session)
        _bring_evidence(session, source)
        _rule(session)
        dates = {"decision.expires": later, "retention.until": later}
        session.edit("Conclude", STATEMENTS | _CONCLUSION | dates)
        for condition in conditions_of(session.assessment):
            key = condition.key
            session.edit("Agree", {(*key, "owner"): "IT lead", (*key, "due"): later})
        set_logo(session, _file(source / "logo.png", _png("navy")))
        sign_off(session, FIRST, "Lead", Recommendation.GO_WITH_CONDITIONS)
        _review(session)
        _export(session, work / "packs/workflow-raw.zip", raw=True)
        exported = _export(session, work / "workflow-scrubbed.zip")
        record_acceptance(session, "Sample owner", "Finance", clock.today(), exported.report_sha256)
    return exported.path


def closed(work, pack):
    shutil.copytree(work / "projects/workflow", work / "projects/closed")
    with Session.open(work / "projects/closed") as session:
        plan = close_out.plan_close_out(session, pack, Progress())
        close_out.close_out(session, plan, Progress())


def second_round(work):
    """Another tool's package, signed as a no-go. Its pack is a draft, from when a trigger fired."""
    path, source = work / "projects/second-round", work / "source"
    with Session.open(work / "projects/workflow", write=False) as first:
        package = _file(source / "robot.nupkg", "A synthetic package")
        changes = {("identification", "application_version"): "7.2"}
        start_round(first, path, Progress(), changes, [package], "bundle")
    with Session.open(path) as session:
        steps = [
            {"step_id": "open", "action": "click", "description": "Open the queue"},
            {"step_id": "post", "description": "Save the invoice", "effect": "absent"},
        ]
        session.edit("Describe", {"workflow.steps": steps, "plan.targets.trials_per_case": 5})
        rulings.confirm_risk(session, ["post"], Risk.CONSEQUENTIAL, SECOND, "It posts")
        take(session, _file(source / "results.xml", RESULTS))
        session.edit("Decide", {"decision.grounds": ["Nothing confirms the posting."]})
        sign_off(session, FIRST, "Lead", Recommendation.NO_GO)
        session.edit("Upgrade", {"identification.application_version": "7.3"})
        out = work / "packs/second-round-draft.zip"
        _export(session, out, one_time_key=True, without_economics=True)
        restore_signed_values(session)


def assistant(work):
    create_sample("support-assistant", work / "projects/assistant")
    with Session.open(work / "projects/assistant") as session:
        _export(session, work / "packs/assistant-scrubbed.zip")


def make_all(work):
    """Into projects/ and packs/. It needs a signer."""
    for folder in ("projects", "packs"):
        (work / folder).mkdir()
    closed(work, workflow(work))
    second_round(work)
    assistant(work)
