from datetime import date

import pytest
from support import engine
from support.disk import edit_json
from support.status import status, take

from workbench.actions import rulings
from workbench.actions.acceptance import record_acceptance
from workbench.actions.session import Session
from workbench.actions.sign_off import sign_off, withdraw_sign_off
from workbench.base import clock
from workbench.base.errors import Refusal
from workbench.decision.conditions import conditions_of
from workbench.model.evidence.vocabulary import Found
from workbench.model.journal import Event
from workbench.model.project.decision import Recommendation

GO, WITH_CONDITIONS, NO_GO, INCOMPLETE = Recommendation
NAME = "First Person"
OWNED = {"text": "Train the team", "owner": "Owner", "due": "2099-01-01"}
GIVING = {
    GO: {},
    WITH_CONDITIONS: {"decision.conditions": [OWNED]},
    INCOMPLETE: {"decision.boundary": ""},
    NO_GO: {"decision.grounds": ["The vendor ends support"]},
}


@pytest.fixture
def signed(ready):
    sign_off(ready, NAME)
    assert not ready.assessment.is_draft
    return ready


@pytest.mark.parametrize(
    ("computed", "allowed"),
    [
        (GO, {GO, NO_GO}),
        (WITH_CONDITIONS, {WITH_CONDITIONS, NO_GO}),
        (INCOMPLETE, {NO_GO}),
        (NO_GO, {NO_GO}),
    ],
)
def test_stricter_but_never_more_lenient(ready, computed, allowed):
    ready.edit("Vary", GIVING[computed])
    assert ready.assessment.computed is computed
    for choice in set(Recommendation) - allowed:
        with pytest.raises(Refusal):
            sign_off(ready, NAME, recommendation=choice, reason="My judgement")
    for choice in allowed:
        sign_off(ready, NAME, recommendation=choice, reason="My judgement")
        assert (status(ready)["recommendation"], status(ready)["draft"]) == (choice, False)


def test_a_stricter_result_needs_a_reason_and_any_needs_a_name(ready):
    with pytest.raises(Refusal, match="Say why"):
        sign_off(ready, NAME, recommendation=NO_GO)
    with pytest.raises(Refusal, match="cannot be left empty"):
        sign_off(ready, " ")


def test_each_condition_needs_an_owner_and_a_date(ready):
    ready.edit("Assume", {"economics.runs_per_month.value": 9_000_000})
    (condition,) = conditions_of(ready.assessment)
    for field, value in (("owner", "Owner"), ("due", "2099-01-01")):
        with pytest.raises(Refusal, match="owner and a date"):
            sign_off(ready, NAME)
        ready.edit("Own", {(*condition.key, field): value})
    sign_off(ready, NAME)
    assert ready.assessment.sign_off.recommendation is WITH_CONDITIONS


def test_an_expired_go_cannot_be_signed(ready):
    ready.edit("Expiry", {"decision.expires": "2001-01-01"})
    with pytest.raises(Refusal, match="has passed"):
        sign_off(ready, NAME)


@pytest.mark.parametrize(
    "change",
    [
        {"decision.summary": "Reworded"},
        {"decision.expires": "2099-01-01"},
        {"identification.customer": "Another Ltd"},
        {"economics.hourly_rate.value": 49},
        {"plan.targets.verified_rate": 0.95},
        {"cases.representative.description": "Usual invoices"},
    ],
)
def test_an_edit_voids_it_and_undoing_that_restores_it(signed, change):
    signed.edit("Change", change)
    assert signed.assessment.sign_off_is_void
    signed.undo()
    assert not signed.assessment.is_draft


def test_a_new_run_voids_it_even_if_the_result_stands(signed, bundle, tmp_path):
    engine.write_run(tmp_path / "cases/representative/more", engine.report("D", bundle))
    take(signed, tmp_path / "cases")
    assert (signed.assessment.computed, signed.assessment.sign_off_is_void) == (GO, True)


def test_a_new_check_voids_it(signed):
    rulings.record_checks(signed, ["R-0001"], Found.NOTHING, NAME, "Read the table")
    assert signed.assessment.sign_off_is_void


def test_branding_time_and_the_same_evidence_do_not(signed, bundle, monkeypatch):
    monkeypatch.setattr(clock, "today", lambda: date(2099, 1, 1))
    signed.edit("Brand", {"branding.firm": "Example LLP", "branding.paper": "letter"})
    take(signed, bundle.folder.parent)
    with Session.open(signed.folder.path, write=False) as reopened:
        assert not reopened.assessment.is_draft


def test_a_no_go_edited_into_a_go_on_disk_is_void(ready):
    ready.edit("Vary", GIVING[INCOMPLETE])
    sign_off(ready, NAME, recommendation=NO_GO)
    path = ready.folder.path
    edit_json(path / "project.json", lambda data: data["sign_off"].update(recommendation="go"))
    with Session.open(path, write=False) as reopened:
        assert (reopened.assessment.recommendation, reopened.assessment.is_draft) == (
            INCOMPLETE,
            True,
        )


def test_withdrawal_is_on_record(signed):
    withdraw_sign_off(signed)
    assert signed.assessment.is_draft
    assert [entry.event for entry in signed.folder.journal.entries[-2:]] == ["sign-off"] * 2


def test_acceptance_is_of_a_final_report_and_outlasts_undo(signed):
    for name, draft in (("draft", True), ("final", False)):
        texts = dict.fromkeys(("by", "name", "manifest_sha256", "assessed", "signer"), "")
        detail = texts | {"report_sha256": name, "draft": draft, "raw": False}
        signed.record([(Event.EXPORT, detail | {"recommendation": None})])
    with pytest.raises(Refusal, match="signed-off report"):
        record_acceptance(signed, "Customer", "Director", date(2026, 2, 1), "draft")
    record_acceptance(signed, "Customer", "Director", date(2026, 2, 1), "final")
    assert not signed.assessment.is_draft
    signed.undo()
    assert [accepted.report_sha256 for accepted in signed.project.acceptances] == ["final"]
