import csv
import hashlib
import io
import json

import pytest
from support import engine
from support.scrubbing import BORN, PASSWORD, PERSON, ROW, draft, import_clinic, leaks
from support.status import STATEMENTS

from workbench.actions.importing.import_plan import import_paths
from workbench.actions.review import scrub_review as review
from workbench.actions.rulings import confirm_risk
from workbench.actions.session import Session
from workbench.actions.sign_off import sign_off
from workbench.base.errors import Refusal
from workbench.base.progress import Progress
from workbench.model.evidence.vocabulary import Risk
from workbench.model.journal import from_lines
from workbench.model.project.decision import Recommendation
from workbench.samples.catalog import samples
from workbench.scrub.passages import approval_key


def survey(session):
    return review.survey(session, Progress())


def group(session, original):
    return next(text for text in survey(session).texts if text.original == original)


def summary(session, text):
    session.edit("Write", {"decision.summary": text})
    packed = draft(session)
    return packed.assessment.project.decision.summary, packed.contents.warnings


def test_a_pack_with_no_review_leaks_nothing_and_still_explains_itself(clinic):
    packed = draft(clinic)
    assert leaks(packed.text) == [] and packed.contents.warnings == []
    assert leaks(draft(clinic, raw=True).text) == [PERSON, BORN, "4471902"]
    assert packed.assessment.metrics == clinic.assessment.metrics
    assert [step.classed.step.description for step in packed.assessment.sprint.steps] == [
        step.classed.step.description for step in clinic.assessment.sprint.steps
    ]
    stopped = packed.assessment.sprint.steps[-1].id
    explained = f"More than one target matched, at {stopped}"
    assert packed.json("data/runs/R-0002/report.json")["violated_expectation"] == explained
    assert explained in packed.files["data/runs/R-0002/REPORT.md"].decode()


def test_no_plain_hash_of_a_file_or_an_input_leaves_and_neither_does_the_salt(clinic):
    packed, salt = draft(clinic), clinic.folder.journal.entries[0].get("salt")
    hashes = {file.sha256 for file in clinic.folder.files()}
    hashes |= {digest for run in clinic.evidence.runs for digest in (run.key, *run.inputs)}
    hashes |= {step.fingerprint for step in clinic.evidence.bundles[0].steps}
    assert leaks(packed.text, [*hashes, salt]) == []
    assert clinic.evidence.bundles[0].digest in packed.text
    runs = packed.assessment.facts.evidence.runs
    assert [run.inputs for run in runs] == [("[input 1]",), ("[input 2]",)]

    rows = list(csv.DictReader(io.StringIO(packed.files["data/files.csv"].decode())))
    assert len(rows) == len(clinic.folder.files()) == len({row["original"] for row in rows})
    report = next(row for row in rows if row["in_pack"] == "data/runs/R-0001/report.json")
    assert report["salted_sha256"] == runs[0].report_sha256
    entries = from_lines(packed.files["data/journal.jsonl"], "journal")
    assert [entry.detail for entry in entries] == [None] * len(clinic.folder.journal.entries)


def test_two_projects_hide_the_same_file_differently(clinic, tmp_path):
    with Session.create(tmp_path / "other") as other:
        import_paths(other, [tmp_path / "clinic"])
        ours, theirs = (
            {i.sha256 for i in draft(s).contents.payload.left_out} for s in (clinic, other)
        )
    assert ours and not ours & theirs


def test_an_approval_covers_every_use_of_exactly_that_text_and_can_be_undone(clinic):
    clinic.edit("Write", {"decision.summary": "Ask Kofi", "decision.boundary": "Ask Kofi"})
    clinic.edit("Write", {"deployment.scheduling": "Ask Kofi first"})
    asking = group(clinic, "Ask Kofi")
    assert asking.count == 2 and "decision.boundary" in asking.where
    review.approve_values(clinic, [asking])
    packed = draft(clinic)
    project = packed.assessment.project
    assert project.decision.summary == project.decision.boundary == "Ask Kofi"
    assert project.deployment.scheduling == "Ask [name 1] first"
    assert asking.key not in packed.text and group(clinic, "Ask Kofi").approved
    clinic.undo()
    assert draft(clinic).assessment.project.decision.summary == "Ask [name 1]"


def test_a_sensitive_value_comes_with_a_caution_and_leaves_only_if_released(clinic):
    reason = group(clinic, f"The row '{ROW}' is ambiguous")
    assert "seen in the evidence" in reason.caution
    review.approve_values(clinic, [reason])
    assert leaks(draft(clinic).text) == []
    review.release(clinic, [ROW])
    assert PERSON in leaks(draft(clinic).text)
    review.unrelease(clinic, [ROW])
    assert leaks(draft(clinic).text) == []


def test_typed_text_can_be_neither_approved_nor_released(clinic):
    name = f"wrong {PASSWORD}"
    clinic.edit("Add cases", {("cases", case, "description"): "x" for case in (name, "Maternity")})
    for case in (name, "Maternity"):
        with pytest.raises(Refusal, match="text that the workflow types"):
            review.approve_values(clinic, [group(clinic, case)])
    clinic.edit("By hand", {"scrub.approved": [approval_key(name)]})
    review.release(clinic, [PASSWORD])
    text, warnings = summary(clinic, f"It signs in with {PASSWORD.upper()}.")
    assert text == "It signs in with [typed 1]."
    assert warnings == ["Masked in the copy of decision.summary: text that the workflow types."]
    assert leaks(draft(clinic).text) == []


def test_a_masked_field_is_named_once_though_the_sign_off_repeats_it(clinic):
    clinic.edit("Write", {"identification.environment": f"Signed in as {PASSWORD}"})
    sign_off(clinic, "Dana Fox", "Consultant", Recommendation.NO_GO, "Stricter")
    masked = [each for each in draft(clinic).contents.warnings if "environment" in each]
    assert masked == [
        "Masked in the copy of identification.environment: text that the workflow types."
    ]


def test_own_text_is_masked_in_the_copy_only(clinic):
    written = f"{PERSON} (born {BORN}, odile@example.org) was opened. Then {PERSON} left."
    text, warnings = summary(clinic, written)
    assert text == "[name 1] (born [date 1], [email 1]) was opened. Then [name 1] left."
    assert len(warnings) == 2 and "decision.summary" in warnings[0] and "release" in warnings[1]
    assert clinic.project.decision.summary == written


def test_a_common_word_is_released_once_for_every_field(clinic):
    clinic.edit("Write", {"deployment.scheduling": "In Maternity"})
    assert summary(clinic, "Open it in maternity.")[0].startswith("Open it in [value ")
    hits = {hit.key: hit for hit in survey(clinic).hits}
    review.release(clinic, [hits["decision.summary"].found])
    packed = draft(clinic)
    assert packed.assessment.project.deployment.scheduling == "In Maternity"
    assert packed.assessment.project.decision.summary == "Open it in maternity."
    assert packed.contents.warnings == [] and all(hit.released for hit in survey(clinic).hits)


def test_the_word_list_masks_own_text_outranks_an_approval_and_stays_behind(clinic):
    review.approve_values(clinic, [group(clinic, "post-invoice")])
    clinic.edit("List", {"scrub.words": ["Invoice", " invoice", "Zorba"]})
    clinic.edit("Agree", {"retention.location": "The Quarry Lane safe"})
    assert summary(clinic, "Project Zorba")[0] == "Project [masked 2]"
    assert leaks(draft(clinic).text, ["Zorba", "post-invoice", "Quarry Lane"]) == []
    in_raw_pack = draft(clinic, raw=True).json("data/facts.json")["project"]
    assert "scrub" not in in_raw_pack and "retention" not in in_raw_pack


def test_a_login_name_is_replaced_without_a_warning(tmp_path, monkeypatch):
    monkeypatch.setenv("LOGNAME", "wkowalczyk")
    with Session.create(tmp_path / "project") as session:
        import_clinic(session, tmp_path / "clinic")
        monkeypatch.setenv("LOGNAME", "someone")
        packed = draft(session)
        assert session.evidence.imports[0].by == "wkowalczyk"
    assert packed.assessment.facts.evidence.imports[0].by == "[user 1]"
    assert "wkowalczyk" not in packed.text and packed.contents.warnings == []


def test_naming_a_case_after_a_person_does_not_make_the_name_harmless(session, tmp_path):
    case = {"id": PERSON, "kind": "representative", "results": []}
    engine.write_bundle(tmp_path / "in/bundle", qualification={"cases": [case]})
    engine.write_run(tmp_path / "in/run", engine.report(halt={"observed_texts": [ROW]}))
    import_paths(session, [tmp_path / "in"])
    assert summary(session, f"See {PERSON}.")[0].startswith("See [")
    assert leaks(draft(session).text) == []


def test_any_string_of_an_unknown_file_is_looked_for(session, tmp_path):
    engine.write_run(tmp_path / "run", engine.report())
    engine.write(tmp_path / "run/checkpoints/1.json", {"new": {"field": ["Brightwater Lodge"]}})
    import_paths(session, [tmp_path / "run"])
    assert summary(session, "At brightwater lodge.")[0] == "At [name 1]."


def test_values_that_the_workbench_also_prints_do_not_stop_an_export(session, tmp_path):
    today = session.project.as_of.isoformat()
    params = {"day": today, "state": "Not measured", "sum": "4,000", "step": "step_001"}
    report = engine.report(params=params, halt={"observed_texts": ["Draft", "Coverage matrix"]})
    engine.write_run(tmp_path / "run", report)
    import_paths(session, [tmp_path / "run"])
    session.edit("State", STATEMENTS)
    assert leaks(draft(session).text, [today, "Coverage matrix"]) == [today, "Coverage matrix"]


@pytest.fixture
def signed(session, tmp_path):
    engine.write_campaign(tmp_path / "campaign", cases=engine.COMPLETE)
    session.edit("State", STATEMENTS)
    import_paths(session, [tmp_path / "campaign"])
    sign_off(session, "First Person")
    return session


def test_a_sign_off_holds_in_the_copy_and_a_void_one_stays_void(signed):
    review.approve_values(signed, survey(signed).values[:2])
    signed.edit("Agree", {"retention.until": "2030-01-01"})
    scrubbed = draft(signed).assessment
    assert (scrubbed.is_draft, scrubbed.recommendation) == (False, Recommendation.GO)
    assert scrubbed.project.sign_off.covers != signed.project.sign_off.covers
    signed.edit("Reword", {"decision.summary": "Later"})
    assert draft(signed).assessment.sign_off_is_void


def test_without_economics_no_amount_leaves_and_their_blocker_still_decides(signed):
    secret_sums = {"economics.hourly_rate.value": 73.37, "economics.thresholds.first_year": 9876543}
    signed.edit("Agree", secret_sums | {"economics.hourly_rate.source": "Payroll extract"})
    sign_off(signed, "First Person")
    amounts = ["73.37", "9876543", "9,876,543", "Payroll extract"]
    assert leaks(draft(signed).text, amounts) == amounts

    packed = draft(signed, without_economics=True)
    assert leaks(packed.text, amounts) == []
    result = packed.json("data/assessment.json")
    assert (result["recommendation"], result["draft"]) == ("no-go", False)
    assert result["metrics"]["economics.net_monthly"]["value"] is None
    assert "economics-under-threshold" in [finding["code"] for finding in result["findings"]]
    assert "Withheld from this copy" in packed.text
    with pytest.raises(Refusal, match="Only the reviewer's edition"):
        draft(signed, raw=True, without_economics=True)


def test_a_typed_step_keeps_its_review_and_its_wording_as_a_write(session):
    steps = [{"step_id": "pay", "description": "Refund the order"}]
    session.edit("List", {"workflow.steps": steps, "scrub.words": ["refund"]})
    confirm_risk(session, ["pay"], Risk.READ_ONLY, "First Person", "It only looks")
    (step,) = draft(session).assessment.sprint.steps
    assert step.classed.confirmed and step.classed.is_suspect_write
    assert step.classed.step.description.startswith("[masked 1] the order")


def test_an_approval_is_the_plain_hash_of_its_text(clinic):
    review.approve_values(clinic, [group(clinic, "save")])
    stored = json.loads((clinic.folder.path / "project.json").read_text())
    assert stored["scrub"] == {"approved": [hashlib.sha256(b"save").hexdigest()]}


@pytest.mark.parametrize("name", [sample.name for sample in samples()])
def test_each_sample_exports_with_nothing_masked(name, tmp_path, copy_sample):
    copy_sample(name, tmp_path / name)
    with Session.open(tmp_path / name) as session:
        packed = draft(session)
        assert packed.contents.warnings == [] and not packed.assessment.is_draft
        # The assistant's questions and answers are left unapproved on purpose.
        withheld = ["[text"] if session.project.kind == "assistant" else []
        assert [word for word in ("[masked", "[name", "[text") if word in packed.text] == withheld
        session.edit("Forget the review", {"scrub": {}})
        unreviewed = draft(session).assessment.metrics
        assert list(unreviewed.values()) == list(session.assessment.metrics.values())
