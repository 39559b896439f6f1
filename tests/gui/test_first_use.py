"""What someone who knows their robot, and not the workbench, reads on the way to a report."""

import json

from support import definitions
from support.customer_folder import write_picture
from support.reconciling import Books, as_text

from workbench.actions.review.screenshot_review import screenshots
from workbench.document.tone import Tone
from workbench.gui.widgets.basic import Card
from workbench.gui.widgets.help import HelpButton
from workbench.gui.widgets.table.cell_painting import lines_of


def give_robot(user, folder):
    project = json.dumps(definitions.PROJECT | {"studioVersion": "24.10.5"})
    for name, text in (definitions.UIPATH | {"project.json": project}).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    user.import_(folder)


def test_the_robot_gives_its_engine_and_findings_name_its_steps(blank, tmp_path):
    give_robot(blank, tmp_path / "robot")
    assert blank.assessment.sprint.identified["engine_versions"] == "UiPath Studio 24.10.5"
    first = blank.assessment.sprint.steps[0].classed.step
    card = blank.find("Gap: Risk classes are not confirmed", Card)
    assert first.id in card.finding.message
    said = card.accessibleDescription()
    assert f"‘{first.description}’" in said and first.id not in said


def test_stating_coverage_says_what_each_guard_is(blank, tmp_path):
    give_robot(blank, tmp_path / "robot")
    blank.step("Coverage")
    step = blank.rows("Coverage matrix")[0][0]
    blank.select("Coverage matrix", step)
    blank.click("State coverage")
    assert "For ‘Click 'Save'’" in blank.text()
    assert "a retry makes no second record" in blank.text()
    blank.click("Cancel")


def test_an_attached_screenshot_goes_by_its_name(blank, tmp_path):
    write_picture(tmp_path / "SAP posting.png")
    blank.import_(tmp_path / "SAP posting.png")
    (shot,) = screenshots(blank.window.context.session)
    assert shot.first_use == "F-0001, SAP posting.png"


def test_a_reconciliation_counts_business_exceptions_and_shows_a_large_sum_whole(blank):
    books = Books(blank.window.context.session, 20)
    books.add("business exception", halt_reason="No order")
    books.add("halt")
    books.record("INV-7004")["Booked"] = "1234567.89"
    log = books.root / "log.csv"
    log.write_text(as_text(books.log), "utf-8", newline="")
    blank.import_(log, *books.files())
    assert "1 business exception and 1 halted or failed trial left no record." in blank.text()
    table = blank.table("Differences")
    stake = table.model.cell_at(table.model.index(0, 4))
    assert stake.text.startswith("1,233,4")
    assert [line.text for line in lines_of(stake, table.view.columnWidth(4), 1)] == [stake.text]


def test_the_export_says_beforehand_that_nobody_is_named_as_its_signer(complete):
    complete.step("Report")
    complete.click("Export")
    assert "This will be signed with a one-time key" in complete.text()
    complete.click("Cancel")


def test_a_new_project_goes_by_its_name_and_says_where_the_files_go(blank):
    blank.step("Plan")
    assert blank.folder.name in blank.text().split("\n")
    assert "drop their folder anywhere in this window" in blank.text()


def test_typing_into_the_sign_off_does_not_sign(complete):
    complete.step("Decision")
    complete.click("Sign off")
    complete.press("Space")
    assert complete.assessment.is_draft
    complete.press("Return")
    assert not complete.assessment.is_draft


def test_the_pages_say_what_their_terms_mean_and_what_the_trials_measured(blank, campaign):
    blank.import_(campaign)
    blank.step("Identification")
    assert "That is the exact version tested" in blank.text()
    assert "UiPath package" in blank.find("Help: Bundle", HelpButton).toolTip()
    blank.step("Representative cases")
    assert "0% stopped needlessly" in blank.text()
    blank.step("Economics")
    assert "In the trials, 0% needed a person" in blank.text()
    blank.type("Intervention rate: expected", "3%")
    assert "needed a person" not in blank.text()


def test_coverage_is_not_shown_as_sound_beside_a_fixed_effect(blank, shared):
    blank.import_(shared / "evidence" / "flow-2.4" / "campaign-passed")
    blank.step("Coverage")
    assert "An effect is fixed to one input" in blank.page.banner.accessibleName()
    assert blank.page.banner.property("tone") == Tone.WARN.value
