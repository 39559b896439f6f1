"""What a default export lets out of prose and descriptions, and what an approval adds."""

import json
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import engine, honest
from support.effort import examples
from support.scrubbing import draft, leaks
from support.tables import give

from workbench.actions.exporting import close_out
from workbench.actions.exporting.export import ExportOptions, export_pack
from workbench.actions.importing.import_plan import import_paths
from workbench.actions.sign_off import sign_off
from workbench.base.progress import Progress
from workbench.base.records import Origin
from workbench.decision.outline import is_hidden
from workbench.document.text import all_text
from workbench.model.project.scrubbing import Scrub
from workbench.scrub.hits import Concern, release_key
from workbench.scrub.passages import approval_key
from workbench.scrub.scan_targets import ScanTargets
from workbench.scrub.text import TextRules
from workbench.scrub.watchlist import Watchlist

TRIALS = """case_id,trial,outcome,halt_reason,Patient,Born,Number
okonkwo-refund,1,success,,Adaeze Okonkwo,1971-03-09,512-44-9087
okonkwo-refund,2,halt,No order for Rose Hill,"THISTLEWOOD, Barnaby",,
okonkwo-refund,3,success,,иван петров,,"""
RATINGS = "item_id,lane,rater,outcome\ni1,coding,kwb,right\ni1,coding,rater-07,right"
PLAN = {
    "running.campaign.flow.url": "https://claims-uat7/login",
    "running.campaign.environment": {"KEY": "tangerine4471x"},
}
PERSONAL = {
    "Mrs Okonkwo complained.": "Okonkwo",
    "We asked Barnaby Thistlewood.": "Thistlewood",
    "We asked barnaby.": "barnaby",
    "She is the one of 9 March 1971.": "1971",
    "See okonkwo-refund.": "okonkwo",
    "It read 512-44-9087.": "9087",
    "It opened петров by mistake.": "петров",
    "It was rated by kwb.": "kwb",
    "It was rated by rater-07.": "rater-07",
    "It ran on claims-uat7.": "uat7",
    "It signs in with tangerine4471x.": "tangerine",
    "Hill was not paid.": "Hill",
    "We wrote to rose about it.": "rose",
}


def write(session, sentences):
    session.edit("Write", {"decision.limitations": list(sentences)})


def approve(session, *texts):
    session.edit("Approve", {"scrub.approved": [approval_key(text) for text in texts]})


def scrubbed(text, origin=Origin.AUTHORED, watched=(), **review):
    rules = TextRules(Scrub(**review), ScanTargets(Watchlist(watched)), "salt")
    return rules(text, origin, ("reason",))


def page_one(packed):
    return [*all_text(packed.report.cover), packed.report.title]


@pytest.mark.parametrize("approved", [False, True])
def test_what_the_evidence_marks_as_personal_is_masked_in_any_spelling(session, approved):
    give(session, TRIALS)
    give(session, RATINGS, "ratings.csv", kind="pilot-ratings")
    session.edit("Plan", PLAN)
    write(session, PERSONAL)
    if approved:
        approve(session, *PERSONAL)
    packed = draft(session).assessment.project.decision.limitations
    pairs = zip(packed, PERSONAL.values(), strict=True)
    assert [sentence for sentence, word in pairs if word in sentence] == []


def test_a_name_that_is_a_word_too_stays_a_word_where_it_is_used_as_one(session):
    give(session, TRIALS)
    write(session, ["It is over the hill. The robot will post it."])
    packed = draft(session).assessment.project.decision.limitations
    assert packed == session.project.decision.limitations


def test_a_name_from_elsewhere_is_masked_until_its_text_is_approved(session):
    text = "Priya Raghunathan owns the queue."
    write(session, [text])
    assert leaks(draft(session).text, ["Priya", "Raghunathan"]) == []
    approve(session, text)
    assert text in draft(session).text


def test_known_shapes_outlast_an_approval_until_each_is_released(session):
    shapes = ["odile@example.org", "GB82 WEST 1234 5698 7654 32", "password=tr0ub4dor"]
    shapes += ["db7.corp.example", "10.20.30.40", "/home/odile/in", "14 Quarry Lane", "LS1 4AB"]
    reason = f"{'The form could not be saved. ' * 4}Kofi left {' and '.join(shapes)} there"
    honest.give_trials(session, honest.rows("pay", "halt", times=1, halt_reason=reason))
    approve(session, reason)
    packed = draft(session)
    assert leaks(packed.text, [*shapes, "Kofi"]) == ["Kofi"]
    session.edit("Release", {"scrub.released": [release_key(shapes[0])]})
    assert leaks(draft(session).text, shapes) == shapes[:1]


def test_a_short_secret_or_typed_code_outlasts_an_approval():
    text, watched = "Try x9k2 or 4821", [("x9k2", Concern.TYPED), ("4821", Concern.SECRET)]
    assert scrubbed(text, watched=watched, approved=[approval_key(text)]) == (
        "Try [typed 1] or [secret 1]"
    )


def test_ordinary_words_that_the_evidence_also_holds_are_not_masked(session, tmp_path):
    halt = {"reason": "It halted", "observed_texts": ["halted", "record"], "state": "halted"}
    engine.write_run(tmp_path / "run", engine.report(ending="halt", halt=halt))
    import_paths(session, [tmp_path / "run"])
    text = "It halted in every fault case. The system of record is checked"
    write(session, [text])
    assert draft(session).assessment.project.decision.limitations == (text,)


def test_the_stated_parties_are_never_masked(session):
    honest.plan(session)
    session.edit("Name", {"identification.customer": "Quillfeather Mutual"})
    reason = "Quillfeather Mutual asks for Oluwaseun Adeyemi"
    honest.give_trials(session, honest.rows("pay", "halt", halt_reason=reason))
    sign_off(session, "Oluwaseun Adeyemi")
    packed = draft(session)
    assert packed.assessment.facts.evidence.runs[0].stop.reason == reason
    assert packed.assessment.project.sign_off.name == "Oluwaseun Adeyemi"
    assert packed.contents.warnings == []


def test_a_namesake_of_the_workflow_is_masked_and_the_consultant_is_not(session):
    stated = {"identification.workflow_name": "Grant posting"}
    session.edit("Name", stated | {"identification.consultant": "Dana Hill"})
    write(session, ["Mr Grant rang.", "Ms Hill says that Grant posting halts."])
    packed = draft(session).assessment.project.decision.limitations
    assert packed == ("Mr [name 1] rang.", "Ms Hill says that Grant posting halts.")


def test_a_spreadsheet_sprint_reads_without_a_review(session):
    honest.plan(session)
    honest.give_trials(session, honest.passes() + honest.faults())
    sign_off(session, honest.CONSULTANT)
    packed = draft(session)
    assert not any(map(is_hidden, page_one(packed)))
    assert "Post the invoice" in packed.text and "invoice-3" in packed.text


def test_the_engines_own_campaign_reads_without_a_review(session, shared):
    import_paths(session, [shared / "evidence/flow-2.4/campaign-passed"])
    text = "MockMed only. It halted in every fault case. The system of record is checked"
    session.edit("Write", {"decision.summary": text})
    packed = draft(session)
    assert not any(map(is_hidden, page_one(packed)))
    assert packed.assessment.project.decision.summary == text
    steps = [step.classed.step.description for step in packed.assessment.sprint.steps]
    assert steps[-1] == "Click 'Save Encounter'" and not any(map(is_hidden, steps))


def test_superseded_text_and_a_method_that_is_off_are_gone_also_after_close_out(session, tmp_path):
    deleted, unused = "The tall widower from the bakery", "Her nephew labels the answers"
    key = "plan.faults.wrong_record.description"
    session.edit("Describe", {key: deleted, "index.protocol.coverage": unused})
    honest.plan(session)
    honest.give_trials(session, honest.passes())
    session.edit("Reword", {key: "Another record is open"})
    assert leaks(session.assessment.facts.model_dump_json(), [deleted, unused]) == [deleted, unused]
    packed = draft(session)
    assert leaks(packed.text, ["widower", "nephew"]) == []
    assert "Another record is open" in packed.text

    pack = export_pack(session, tmp_path / "pack", ExportOptions(one_time_key=True)).path
    plan = close_out.plan_close_out(session, pack, Progress())
    close_out.close_out(session, plan, Progress(), one_time_key=True)
    left = [path.read_bytes() for path in session.folder.path.rglob("*") if path.is_file()]
    assert left and not [
        content for content in left if b"widower" in content or b"nephew" in content
    ]


def test_run_times_leave_as_days_where_no_rule_needs_more(session):
    honest.plan(session)
    started = [{"started_at": f"2026-03-31T14:0{n}:27Z"} for n in range(3)]
    honest.give_trials(session, [r | s for r, s in zip(honest.rows("pay"), started, strict=True)])
    packed = draft(session)
    starts = {run.started_at for run in packed.assessment.facts.evidence.runs}
    assert starts == {datetime(2026, 3, 31, tzinfo=UTC)} and "14:01" not in packed.text


def test_run_times_keep_the_hour_where_it_shows_which_bundle_ran(session):
    honest.plan(session)
    first = session.evidence.bundles[0].digest
    old = honest.rows("pay", bundle_digest=first, started_at="2026-03-31T09:12:27Z")
    honest.give_trials(session, old[:1], "old.csv")
    session.edit("Choose", {"workflow.bundle": honest.give_package(session, 2)})
    new = honest.rows("post", started_at="2026-03-31T14:05:27Z")
    honest.give_trials(session, new[:1], "new.csv")
    starts = {run.started_at for run in draft(session).assessment.facts.evidence.runs}
    assert starts == {datetime(2026, 3, 31, hour, tzinfo=UTC) for hour in (9, 14)}


def test_a_note_on_a_table_keeps_its_sentence_and_loses_what_it_quotes(session):
    give(session, TRIALS)
    (table,) = draft(session).assessment.facts.evidence.tables
    assert table.notes == ("Columns that were not read: [text 1]",)


def test_placeholders_say_what_they_stand_for(session):
    honest.give_trials(session, honest.rows("C0100", times=1, reference="INV-4471"))
    items = "item_id,lane,split,reference,predicted\ni1,Wexcombe,test,yes,yes"
    give(session, items, "items.csv")
    facts = draft(session).assessment.facts
    (run,) = facts.evidence.runs
    assert (run.case_id, run.reference) == ("[case 1]", "[reference 1]")
    assert '"lane": ["[lane 1]"]' in json.dumps(facts.evidence.tables[-1].columns)


@pytest.mark.parametrize(
    ("text", "leaves"),
    [
        ("Click 'Save'", "Click 'Save'"),
        ("Press the Save Draft button", "Press the Save Draft button"),
        ("Click 'Rose Hill'", "Click '[name 1]'"),
        ("Type 250 into 'Amount'", "Type [number 1] into 'Amount'"),
        ("Total 84.50 is wrong after 3 attempts", "Total [number 1] is wrong after 3 attempts"),
        ("Quantity 5 exceeds the order", "Quantity [number 1] exceeds the order"),
        ("expected 'pregnant', observed 'widowed'", "expected '[value 1]', observed '[value 2]'"),
        ("Due on 2026-03-31", "Due on [date 1]"),
        ("Vendor Sunrise Bakery is blocked", "Vendor [name 1] is blocked"),
        ("TimeoutError after 30000 ms", "TimeoutError after 30000 ms"),
    ],
)
def test_a_description_keeps_its_labels_and_loses_what_is_from_a_record(text, leaves):
    assert scrubbed(text, Origin.DESCRIPTIVE) == leaves


def test_a_value_from_the_application_stays_a_placeholder_however_ordinary():
    assert scrubbed("chest pain", Origin.OBSERVED) == "[text 1]"


PIECES = st.sampled_from(
    ["pay", "Kofi", "KOFI", "4471", "[name 1]", "[word 1]", " ", "-", "[", "]"]
)


@examples(100)
@given(st.lists(st.lists(PIECES, min_size=1, max_size=4).map("".join), max_size=12))
def test_distinct_texts_stay_distinct_and_equal_ones_equal(texts):
    rules = TextRules(Scrub(), ScanTargets(Watchlist([])), "salt")
    cases = {text: rules(text, Origin.DESCRIPTIVE, ("case_id",), "case") for text in texts}
    assert len(set(cases.values())) == len(cases)
    assert {text: rules(text, Origin.NAME, ("cases",)) for text in texts} == cases
