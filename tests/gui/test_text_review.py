"""Reviewing the outgoing text in the real window."""

import re

from PySide6.QtCore import Qt
from PySide6.QtGui import QTextCursor
from PySide6.QtTest import QTest
from support import honest
from support.scrubbing import draft, leaks
from support.status import STATEMENTS
from support.window import LEFT

from workbench.actions.session import Session
from workbench.actions.sign_off import sign_off
from workbench.document.text import all_text
from workbench.gui.pages.scrub.texts import LOADING, TEXTS_A_PAGE
from workbench.scrub.passages import approval_key

EMAIL = "odile@example.org"


def surveyed(user):
    user.wait_for(lambda: not user.page.surveying.is_busy)
    user.page.texts.view.viewport().repaint()
    user.settle()
    return user.page.texts.view


def open_review(user):
    user.step("Scrub review")
    return surveyed(user)


def follow(user, text, link):
    """Click the first such link after the text."""
    view = user.page.texts.view
    cursor = view.document().find(link, view.document().find(text))
    assert not cursor.isNull(), view.toPlainText()
    cursor.movePosition(QTextCursor.MoveOperation.PreviousCharacter, n=1)
    cursor.movePosition(QTextCursor.MoveOperation.NextCharacter, n=2)
    view.setTextCursor(cursor)
    view.viewport().repaint()
    QTest.mouseClick(view.viewport(), LEFT, pos=view.cursorRect(cursor).center())
    user.settle()
    surveyed(user)


def approved(user):
    return set(user.assessment.project.scrub.approved)


def packed(user):
    return draft(user.window.context.session)


def add_cases(user, names):
    user.edit("Add", {("cases", name, "description"): "A case" for name in names})


def test_the_review_says_that_it_is_loading_and_does_not_call_a_pack_safe(complete):
    complete.window.step_to(list(complete.window.workspace.topics).index("scrub"))
    assert complete.page.surveying.is_busy and LOADING in complete.text()
    assert complete.page.texts.approve.text() == "Approve"
    surveyed(complete)
    assert LOADING not in complete.text() and "safe" not in complete.text()


def test_text_is_shown_whole_as_text_under_its_section_and_label(complete):
    written = "Only <b>domestic</b> &amp; <img src=x> invoices. " + "And more. " * 30 + "\u202eEnd"
    complete.edit("Write", {"decision.boundary": written})
    shown = open_review(complete).toPlainText()
    assert shown.startswith("Page one\n") and "\nBoundary\tOnly <b>domestic</b> &amp" in shown
    assert "And more. " * 30 + "\\u202e" in shown


def test_what_is_personal_stays_masked_until_it_is_released(complete):
    complete.edit("Write", {"decision.boundary": f"Ask {EMAIL} first"})
    assert f"Stays masked. ‘{EMAIL}’ is an e-mail address." in open_review(complete).toPlainText()
    complete.page.texts.setFocus()
    while complete.page.texts.approve.isEnabled():
        complete.press("A")
        surveyed(complete)
    assert leaks(packed(complete).text, [EMAIL]) == []
    follow(complete, "Stays masked", "Release everywhere")
    assert packed(complete).report.cover.boundary == f"Ask {EMAIL} first"
    follow(complete, "Released.", "Mask again")
    assert leaks(packed(complete).text, [EMAIL]) == []


def test_the_word_list_masks_a_word_for_good(complete):
    complete.edit("Write", {"decision.boundary": "The tenant of Heron"})
    open_review(complete)
    complete.tab("Word list")
    complete.type("Word list", "heron")
    complete.tab("Text")
    assert "Never leaves. ‘Heron’ is a word from" in surveyed(complete).toPlainText()


def test_a_page_approves_only_what_has_been_on_the_screen(blank):
    names = [f"zorblax-qx{number}" for number in range(TEXTS_A_PAGE + 20)]
    add_cases(blank, names)
    view = open_review(blank)
    blank.click("Also the data files")
    blank.type("Filter the text", "zorblax")
    assert len(surveyed(blank).rows) == TEXTS_A_PAGE
    first = [row.text for row in view.rows]
    follow(blank, first[1].original, "Keep masked")
    blank.click("Approve the")
    assert 3 < len(approved(blank)) < 20
    assert approved(blank) == {t.key for t in first[: len(approved(blank)) + 1]} - {first[1].key}

    view.setFocus()
    while blank.page.texts.approve.isEnabled():
        surveyed(blank)
        blank.press("A")
    assert approved(blank) == set(map(approval_key, names)) - {first[1].key}


def test_the_filter_finds_a_text_among_too_many_to_list(blank, monkeypatch):
    monkeypatch.setattr("workbench.actions.review.scrub_review.MOST_OF_A_FIELD", 2)
    names = [f"zorblax-qx{number:02}" for number in range(90)]
    add_cases(blank, names)
    open_review(blank)
    blank.click("Also the data files")
    assert "The filter also searches" in blank.text()
    blank.type("Filter the text", names[-1])
    assert [row.text.original for row in surveyed(blank).rows] == names[-1:]


def test_a_text_taller_than_the_view_is_approved_only_once_all_of_it_was_shown(blank):
    name = "Zorblax\n" + "and a line\n" * 80 + "end"
    add_cases(blank, [name])
    view = open_review(blank)
    blank.click("Also the data files")
    blank.type("Filter the text", "zorblax")
    view.verticalScrollBar().setValue(view.verticalScrollBar().maximum())
    surveyed(blank)
    follow(blank, "Masked until approved.", "Approve")
    assert approved(blank) == set()
    view.setFocus()
    presses = 0
    while not approved(blank):
        surveyed(blank)
        blank.press("A")
        presses += 1
    assert presses > 2 and approved(blank) == {approval_key(name)}
    blank.press("Ctrl+Z")
    assert approved(blank) == set()


def test_links_are_reached_by_keyboard_and_keep_the_place(blank):
    add_cases(blank, ["zorblax-qxa", "zorblax-qxb"])
    view = open_review(blank)
    blank.click("Also the data files")
    blank.type("Filter the text", "zorblax")
    view.setFocus(Qt.FocusReason.OtherFocusReason)
    for key in ("Tab", "Return", "Tab", "Tab", "Return"):
        surveyed(blank)
        blank.press(key)
    assert approved(blank) == {approval_key("zorblax-qxa"), approval_key("zorblax-qxb")}


def test_the_checklist_leads_to_the_placeholders_on_page_one(complete):
    complete.edit("Write", {"decision.boundary": f"Ask {EMAIL} first"})
    complete.step("Report")
    complete.wait_for(lambda: not complete.page.preview.is_busy)
    complete.click("Page one has placeholders")
    assert EMAIL in surveyed(complete).toPlainText()


def clicks_to_a_readable_report(user):
    """Open the review and approve until nothing is left to. Every click is counted."""
    open_review(user)
    clicks = 1
    while user.page.texts.approve.isEnabled():
        user.click(user.page.texts.approve.text())
        surveyed(user)
        clicks += 1
    return clicks


def check_readable(user):
    result = packed(user)
    page_one = " ".join(all_text([result.report.title, result.report.cover]))
    assert re.findall(r"\[[a-z ]+ \d+\]", page_one) == []
    return [step.classed.step.description for step in result.assessment.sprint.steps]


def test_a_real_campaign_is_readable_within_five_clicks(blank, shared):
    blank.import_(shared / "evidence" / "flow-2.4" / "campaign-passed")
    boundary = "MockMed referrals only. It halted in every fault case."
    blank.edit("State", STATEMENTS | {"decision.boundary": boundary})
    assert clicks_to_a_readable_report(blank) <= 5
    steps = check_readable(blank)
    assert steps == [step.classed.step.description for step in blank.assessment.sprint.steps]
    assert "Click 'Save Encounter'" in steps


def test_a_spreadsheet_sprint_is_readable_within_five_clicks(user, tmp_path):
    named = {
        "identification.workflow_name": "AP-Posting bot",
        "identification.application": "Ledgerix",
        "identification.application_version": "7.2-hf3",
        "decision.boundary": "Domestic invoices in Ledgerix, company code DE01.",
    }
    with Session.create(tmp_path / "project") as session:
        honest.give_trials(honest.plan(session), honest.passes() + honest.faults())
        session.edit("Name", named)
        sign_off(session, honest.CONSULTANT)
    user.open(tmp_path / "project")
    assert clicks_to_a_readable_report(user) <= 5
    assert check_readable(user) == ["Open the invoice", "Post the invoice"]


def test_the_key_is_offered_after_an_export(complete, tmp_path):
    complete.edit("Write", {"decision.boundary": f"Ask {EMAIL} first"})
    complete.step("Report")
    complete.click("Export")
    complete.type("Save in", str(tmp_path / "out"))
    complete.click("Sign and export")
    complete.click("Save the key")
    complete.choose("As", "CSV")
    complete.click("Save")
    assert EMAIL in (tmp_path / "out" / "placeholder-key-raw.csv").read_text("utf-8-sig")
    complete.click("Close")
    complete.click("Close")
