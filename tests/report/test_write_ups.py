"""Each blocker and condition is written up from the evidence, until the consultant edits it."""

import pytest
from support import scrubbing
from support.packs import report_of, signed_off
from support.reconciling import planned_books
from support.scene import RULING, Scene

from workbench.actions.review.scrub_review import survey
from workbench.actions.session import Session
from workbench.base.errors import Refusal
from workbench.base.progress import Progress
from workbench.cli.app import dispatch
from workbench.document.prose import Prose
from workbench.document.text import all_text
from workbench.report.customer.write_ups import blocks_of

SILENT = "silent-incorrect-success"
KEY = f"decision.write_ups.{SILENT}"
COST = {"value": 200, "source": "The controller", "date": "2026-01-05"}


def written(assessment, code=SILENT, raw=True):
    (finding,) = (each for each in assessment.findings if each.code == code)
    parts = (b for b in blocks_of(finding, assessment, raw=raw) if isinstance(b, Prose))
    return {part.label: [line.text for line in part.lines] for part in parts}


def text_of(part):
    return "\n".join(all_text(part))


@pytest.fixture
def books(session):
    books = planned_books(session)
    books.ledger.remove(books.record("INV-7001"))
    books.post("INV-7002")
    books.record("INV-7003")["Booked"] = "111.13"
    books.reconcile()
    session.edit("Cost", {"economics.error_cost": COST})
    return books


def test_the_draft_gives_each_record_both_values_and_the_money(books):
    parts = written(books.session.assessment)
    assert parts["Items affected"] == [
        "INV-7001: reported as done, but there is no record (1,037.11 at stake).",
        "INV-7002: entered twice (1,074.12 at stake).",
        "INV-7003: Amount is 111.13 in your system, but 1111.13 in the source (1,000.00 at stake).",
    ]
    (stake,) = parts["Money at stake"]
    assert "1,037.11 in missing records, 1,074.12 in duplicates and 1,000.00 in wrong" in stake
    assert "At USD 200 an error, 3 wrong records would cost USD 600" in stake
    assert "Cause" not in parts


def test_page_one_names_the_records_only_for_the_customer(books):
    own = text_of(report_of(books.session.assessment).cover)
    assert "INV-7003: Amount is 111.13 in your system, but 1111.13 in the source" in own
    assert "3 wrong records in the tests, with 3,111.23 at stake" in own
    assert "put 3,111.23 at stake. On top of such amounts, one error costs about USD 200" in own
    scrubbed = scrubbing.draft(books.session)
    assert scrubbing.leaks(scrubbed.text, ["INV-7003", "111.13", "1,037.11", "3,111.23"]) == []
    run = next(
        t.id for t in scrubbed.assessment.sprint.trials if t.found == "nothing" and t.claims_success
    )
    assert f"{run}: reported as done, but there is no record." in text_of(scrubbed.report.cover)


def test_a_record_that_nobody_asked_for_has_its_own_write_up(session):
    books = planned_books(session)
    books.post("INV-7001", Ref="ZZZ-42", Booked="50.00")
    books.reconcile()
    (item,) = written(session.assessment, "unexpected-record")["Items affected"]
    assert item.startswith("ZZZ-42: a record that nobody asked for")
    session.edit("Explain", {"explanations.ZZZ-42": RULING | {"reason": "A clerk's test"}})
    (cause,) = written(session.assessment, "difference-explained")["Cause"]
    assert cause.startswith("A clerk's test.")


def test_a_halt_gives_its_reason_and_what_a_stop_costs():
    stop = {"cause": "other", "reason": "The *vendor* list timed out"}
    parts = written(Scene().add("halt", "nothing", stop=stop).assess(), "over-halts-above-cap")
    assert parts["Cause"] == ["The workflow reported: “The *vendor* list timed out”. (1 run)"]
    assert parts["Money at stake"] == [
        "Each stop takes a person about 10 minutes, which costs USD 8."
    ]


def test_no_money_is_printed_that_nobody_stated():
    assert "Money at stake" not in written(Scene().add("verified", "wrong").assess())


def test_an_edit_stays_and_the_rest_follows_the_evidence():
    scene = Scene().add("verified", "wrong")
    scene.set({f"{KEY}.cause": "It trusts **the screen**.\n\n- Always"})
    assert "In 1 run " in written(scene.assess())["What happened"][0]
    parts = written(scene.add("verified", "wrong").assess())
    assert "In 2 runs " in parts["What happened"][0]
    assert parts["Cause"] == ["It trusts the screen.", "Always"]


def test_no_edit_hides_what_was_found():
    scene = Scene().add("verified", "wrong")
    scene.set({f"{KEY}.happened": "Nothing much.", f"{KEY}.affected": "None."})
    report = report_of(signed_off(scene))
    assert f"1 run ({scene.last}) reported success while" in text_of(report.sections[1])
    assert f"{scene.last}: reported as done, but the record is wrong." in text_of(report.cover)


def test_a_mistyped_code_is_refused(books):
    with pytest.raises(Refusal, match=f"no blocker or condition ‘silent’. There are: .*{SILENT}"):
        books.session.edit("Write", {"decision.write_ups.silent.cause": "Text"})
    together = {"decision.grounds": ["No"], "decision.write_ups.consultant-ground.cause": "Text"}
    books.session.edit("Write", together)
    assert written(books.session.assessment, "consultant-ground")["Cause"] == ["Text"]


def test_set_takes_a_list_that_starts_with_a_dash(tmp_path):
    Session.create(tmp_path / "project").close()
    assert dispatch(["set", str(tmp_path / "project"), "decision.process", "- the first"]) == 0
    with Session.open(tmp_path / "project") as session:
        assert session.project.decision.process == "- the first"


def test_edits_are_reviewed_and_scrubbed_as_prose(books):
    cause = "**INV-7003** was keyed by *Jane Zorblax* for **Thistlewood** Paper, at Blue **Heron**."
    changes = {
        f"{KEY}.cause": cause,
        "decision.process": "- Ask *Zorblax*",
        "scrub.words": ["Blue Heron"],
    }
    books.session.edit("Write", changes)
    texts = {text.original: text for text in survey(books.session, Progress()).texts}
    assert texts[cause].printed and texts["- Ask *Zorblax*"].printed
    scrubbed = scrubbing.draft(books.session)
    assert scrubbing.leaks(scrubbed.text, ["INV-7003", "Zorblax", "Thistlewood", "Heron"]) == []
    assert " was keyed by [" in written(scrubbed.assessment, raw=False)["Cause"][0]


def test_withheld_economics_take_the_money_out_of_the_write_ups(books):
    books.session.edit("Write", {f"{KEY}.stake": "Each costs a day of work."})
    scrubbed = scrubbing.draft(books.session, without_economics=True)
    assert scrubbing.leaks(scrubbed.text, ["USD 200", "USD 600", "a day of work"]) == []
    assert "would cost is withheld" in text_of(scrubbed.report.cover)
