"""Write-ups are edited on the Decision page, starting from the draft."""

import pytest
from PySide6.QtWidgets import QPlainTextEdit
from support.honest import faults, give_trials, passes, plan, rows
from support.tables import write_csv

from workbench.actions.session import Session

SILENT = "silent-incorrect-success"


@pytest.fixture
def editing(user, tmp_path):
    with Session.create(tmp_path / "project") as session:
        give_trials(plan(session), passes() + rows("large", correct="no") + faults())
    user.open(tmp_path / "project")
    user.step("Decision")
    user.tab("Write-ups")
    return user


def shown(user, label):
    return user.find(label, QPlainTextEdit).toPlainText()


def test_a_draft_is_not_stored_and_follows_the_evidence(editing, tmp_path):
    draft = shown(editing, "What happened")
    assert draft.startswith("In 3 runs")
    editing.type("What happened", draft)
    assert not editing.assessment.project.decision.write_ups[SILENT].happened
    more = rows("large", correct="no", first=4, times=1)
    editing.import_(write_csv(tmp_path / "more.csv", [list(more[0]), list(more[0].values())]))
    editing.step("Decision")
    editing.tab("Write-ups")
    assert shown(editing, "What happened").startswith("In 4 runs")


def test_an_edit_is_previewed_kept_and_can_go_back_to_the_draft(editing):
    draft = shown(editing, "Remedy")
    editing.type("Remedy", "Read it **back** <i>now</i>")
    assert "Read it <b>back</b> &lt;i&gt;now&lt;/i&gt;" in editing.text()
    editing.type("Owner", "The builder")
    editing.choose("Write-up of", "The process")
    editing.type("The process", "Clerks post invoices.")
    editing.choose("Write-up of", "Blocker: Silent")
    assert shown(editing, "Remedy") == "Read it **back** <i>now</i>"
    editing.click("Use the draft: remedy")
    assert shown(editing, "Remedy") == draft
    decision = editing.assessment.project.decision
    assert (decision.process, decision.owners[SILENT].owner) == (
        "Clerks post invoices.",
        "The builder",
    )
    assert not decision.write_ups[SILENT].remedy
    editing.press("Ctrl+Z")
    assert shown(editing, "Remedy").startswith("Read it")
