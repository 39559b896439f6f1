from datetime import date

import pytest
from support import engine
from support.status import take

from workbench.actions import rulings
from workbench.actions.session import Session
from workbench.base import clock
from workbench.base.errors import Refusal

CUSTOMER = "identification.customer"


def customer_on_disk(session):
    with Session.open(session.folder.path, write=False) as reopened:
        return reopened.project.identification.customer


def test_undo_and_redo_are_saved(session):
    session.edit("First", {CUSTOMER: "One"})
    session.edit("Second", {CUSTOMER: "Two"})
    seen = [customer_on_disk(session)]
    for step in (session.undo, session.undo, session.undo, session.redo):
        step()
        seen.append(customer_on_disk(session))
    assert seen == ["Two", "One", "", "", "One"]
    assert (session.undoable.label, session.redoable.label) == ("First", "Second")
    session.edit("Third", {CUSTOMER: "Three"})
    assert session.redoable is None


def test_typing_in_one_field_is_one_step(session):
    session.edit("Boundary", {"decision.boundary": "Kept"}, typing=True)
    for text in ("O", "On", "One"):
        session.edit("Customer", {CUSTOMER: text}, typing=True)
    session.undo()
    assert (customer_on_disk(session), session.project.decision.boundary) == ("", "Kept")


def test_an_edit_is_all_or_nothing(session):
    with pytest.raises(Refusal, match="verified_rate"):
        session.edit("Both", {CUSTOMER: "One", "plan.targets.verified_rate": 2})
    assert (customer_on_disk(session), session.undoable) == ("", None)


def test_undo_keeps_evidence_and_goes_on_record(session, tmp_path):
    engine.write_run(tmp_path / "one", engine.report())
    session.edit("Customer", {CUSTOMER: "One"})
    take(session, tmp_path / "one")
    rulings.exclude_runs(session, ["R-0001"], "First Person", "A rehearsal", rig_fault=False)
    session.undo()
    session.undo()
    assert (len(session.evidence.runs), session.project.runs) == (1, {})
    events = [entry.event for entry in session.folder.journal.entries]
    assert events == ["created", "import", "ruling", "ruling"]


def test_undo_does_not_backdate_the_assessment(session, monkeypatch):
    session.edit("Customer", {CUSTOMER: "One"})
    monkeypatch.setattr(clock, "today", lambda: date(2099, 1, 1))
    session.undo()
    assert session.project.as_of == date(2099, 1, 1)
