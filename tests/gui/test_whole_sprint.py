"""The main job by clicks and keys alone, from an empty window to a pack that verifies."""

import pytest
from support import engine
from support.outside import tool
from support.window import User

from workbench.pack.verify import verify

_ECONOMICS = {
    "Runs a month": "4,000",
    "Manual minutes a run": "6",
    "Residual review minutes a run": "1",
    "Hourly rate": "48",
    "Intervention rate": "3%",
    "Minutes an intervention": "10",
    "Production cost a month": "5000",
    "Sprint cost": "15000",
    "Pilot cost": "30000",
}


def _state_what_only_a_person_knows(user):
    user.step("Identification")
    user.type("Customer", "Example Clinic")
    user.step("Deployment")
    user.choose("Most sensitive data", "Regulated")
    user.choose("Where the application is", "Only inside")
    assert "customer-controlled runner" in user.text()
    user.tab("Operational model")
    user.type("Scheduling", "Hourly on working days")
    user.type("Halt routing", "To the duty desk")
    user.type("Who reviews", "The team lead, weekly")
    user.click("Next")
    for label, value in _ECONOMICS.items():
        user.type(f"{label}: expected", value)
    user.click("Attribute inputs")
    user.type("Source", "Time study")
    user.click("Fill in")
    assert "USD 10,040" in user.text()
    assert "USD 75,480" in user.text()
    assert "4.48 months" in user.text()
    user.step("Decision")
    user.tab("Boundary")
    user.type("Boundary", "One kind of entry, in the test tenant")


def _sign_off(user):
    user.click("Sign off")
    user.type("Role", "Lead")
    user.click("Sign off")
    assert user.dialog is None, user.text()


def _export(user, folder, raw):
    user.step("Report")
    if raw:
        user.tab("Pack and key")
        user.choose("Edition", "Customer")
    preview = user.page.preview
    user.wait_for(lambda: not preview.is_busy)
    assert preview.view.pages >= 6, preview.refusal
    shown = preview.prepared.pdf
    user.click("Export")
    user.type("Save in", str(folder))
    user.type("Name", "pack")
    user.click("Sign and export")
    assert "Checked: intact" in user.text()
    user.click("Close")
    assert (folder / "pack" / "report.pdf").read_bytes().startswith(shown)
    return folder / "pack"


def _pdf_text(pack):
    return tool("pdftotext", pack / "report.pdf", "-", check=True).stdout


@pytest.fixture
def user(qtbot):
    with User(qtbot, real_children=True) as person:
        yield person


def test_own_campaign_from_a_new_project_to_a_verified_go(fresh, tmp_path):
    user = fresh
    engine.write_campaign(tmp_path / "campaign", cases=engine.COMPLETE)
    user.drop(tmp_path / "campaign")
    assert "Bundle post-invoice" in user.text()
    assert user.assessment.metrics["sprint.trials"].value == 0, "a preview imports nothing"
    user.click("Import")
    _state_what_only_a_person_knows(user)
    _sign_off(user)
    pack = _export(user, tmp_path, raw=True)

    result = verify(pack)
    assert (result.intact, result.signed, result.reproduced) == (True, True, True)
    assert (result.about.recommendation, result.about.raw) == ("go", True)

    user.step("Decision")
    user.tab("Customer's acceptance")
    user.click("Record an acceptance")
    user.type("Name", "The customer's signatory")
    user.type("Role", "Controller")
    user.click("Record")
    assert user.rows("Acceptances")[0][-1] == result.report_sha256
    assert not user.assessment.is_draft


def test_public_pack_reaches_a_signed_conditional_go(fresh, shared, tmp_path):
    user = fresh
    user.click("Import evidence")
    user.click("Choose a folder")
    user.pick_path(shared / "evidence" / "public-pack")
    user.click("Import")
    assert user.assessment.recommendation == "incomplete"

    user.click("Gap: Too few distinct inputs")
    assert user.table("Cases").isVisible()
    user.step("Plan")
    user.tab("Targets")
    user.type("Distinct inputs", "1")
    user.click("Make the ruling")
    user.click("Gap: Required fault classes")
    assert len(user.table("Acceptance matrix").selected()) == 5
    user.click("Waive")
    user.type("Reason", "The demonstration system cannot seed these.")
    user.click("Waive")
    user.click("Make the ruling")
    _state_what_only_a_person_knows(user)
    user.type("Why the plan changed", "Only one input was available.")
    assert user.assessment.recommendation == "go-with-conditions"

    user.click("Sign off")
    user.click("Sign off")
    assert "needs an owner and a date" in user.text()
    user.click("Cancel")
    user.tab("Conditions")
    user.click("Give an owner")
    user.type("Owner", "Practice manager")
    user.type("By", "2099-01-31")
    user.click("Save")
    _sign_off(user)
    pack = _export(user, tmp_path, raw=False)

    result = verify(pack)
    assert result.passed
    assert (result.about.draft, result.about.raw) == (False, False)
    text = _pdf_text(pack)
    assert "Go with conditions" in text
    assert "Practice manager" in text
    assert "DRAFT" not in text
