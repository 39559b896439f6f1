"""The Plan step: agreed before any run, frozen, printed, and changed afterwards."""

import re
from pathlib import Path

import pytest
from pypdf import PdfReader
from support import definitions
from support.honest import deciding, faults, give_trials, passes, plan, rows

from workbench.actions.exporting.working_files import OutputKind, write_output
from workbench.actions.rulings import add_fault_class, freeze_plan
from workbench.actions.session import Session
from workbench.base import clock
from workbench.base.errors import Refusal
from workbench.document.text import all_text
from workbench.model.keys import Remove
from workbench.model.project.plan import Accepts
from workbench.report.edition import Edition
from workbench.report.plan.build import build_plan
from workbench.report.plan.fault_guide import instructions
from workbench.rules.trials.fault_classes import BUILT_IN


def sidebar(user):
    return [topic.label for topic in user.window.workspace.topics]


def printed(session):
    return "\n".join(all_text(build_plan(session.assessment, Edition(clock.now(), raw=True))))


def click_finding(user, title):
    user.click(f"Gap: {title}")


def test_a_plan_is_made_frozen_and_printed_before_any_run(user, tmp_path):
    user.new_project(tmp_path)
    assert user.window.workspace.topic == "plan"
    user.click("Add a case")
    user.type("Name", "no-order")
    user.type("Description", "An invoice <b>without</b> an order")
    user.choose("Kind of case", "Representative: should halt")
    user.click("Save")
    assert user.rows("Planned cases")[0][1:] == [
        "Ordinary work",
        "Decline it, and halt",
        "None yet",
    ]
    user.tab("Targets")
    user.type("Verified rate", "97")
    user.type("Expected business exceptions", "Invoice 4711 has no order")
    user.tab("Policy")
    user.click("Irreversible: idempotency key")
    user.tab("Faults")
    user.select("Planned faults", "Duplicate submission")
    assert "Resubmit" in user.text() and "duplicate_submission" in user.text()
    user.select("Planned faults", "Focus theft")
    user.click("Waive")
    user.type("Reason", "It uses no screen")
    user.click("This fault cannot occur")
    user.click("Waive")
    user.tab("Freeze")
    user.click("Freeze the plan")
    user.click("Freeze")
    user.click("Save the plan")
    user.type("Save in", str(tmp_path))
    user.click("Save")
    (saved,) = tmp_path.glob("*.pdf")
    assert saved.name in user.text()
    user.press("Return")

    frozen = user.assessment.facts.history.frozen
    assert frozen.terms.plan.policy.irreversible.idempotency
    pages = PdfReader(saved).pages
    text = " ".join(" ".join(page.extract_text() for page in pages).split())
    for part in (
        "no-order An invoice <b>without</b> an order",
        "At least 97%",
        "Invoice # has no order",
        "It uses no screen",
        frozen.sha256,
        "before any result was imported",
        "Signature",
        "Resubmit",
    ):
        assert part in text
    assert "DRAFT" not in text and "focus_theft" not in text


def test_the_start_page_and_the_manual_give_the_order_of_the_sidebar(user, tmp_path):
    (order,) = (line for line in user.text().splitlines() if "›" in line)
    user.new_project(tmp_path)
    assert order.split(" › ") == sidebar(user)
    manual = (Path(__file__).parents[2] / "docs/walkthrough.md").read_text(encoding="utf-8")
    assert re.findall(r"^## \d+\. (.+)", manual, re.MULTILINE) == sidebar(user)


def test_an_undo_leads_to_the_plan(user, tmp_path):
    with Session.create(tmp_path / "project") as session:
        plan(session, freeze=False).edit("Plan", {"cases.large": {}})
    user.open(tmp_path / "project")
    user.edit("Describe", {"cases.large.description": "A large one"})
    user.step("Coverage")
    user.press("Ctrl+Z")
    assert [case.id for case in user.table("Planned cases").selected()] == ["large"]


def test_the_guards_of_a_dropped_package_are_stated_in_the_window(user, tmp_path):
    user.new_project(tmp_path)
    user.import_(definitions.save(tmp_path / "orders.json", definitions.N8N))
    click_finding(user, "Coverage is unknown")
    user.click("State coverage")
    for guard in ("Identity check", "Effect contract", "Idempotency key"):
        user.choose(guard, "Yes")
    user.choose("Strength", "Independent system")
    user.click("Save")
    assert [row[4] for row in user.rows("Coverage matrix")[:2]] == ["Keyed", "Keyed"]
    assert "coverage-unknown" not in {finding.code for finding in user.assessment.findings}


def test_an_assistant_has_no_plan_step_and_no_plan_to_print(user, copy_sample, tmp_path):
    path = copy_sample("support-assistant", tmp_path / "assistant")
    with Session.open(path) as session, pytest.raises(Refusal, match="no cases to plan"):
        write_output(session, OutputKind.PLAN, tmp_path / "plan.pdf")
    user.open(path)
    assert sidebar(user)[0] == "Identification"


def test_a_planned_case_is_a_gap_until_it_runs_and_cannot_be_dropped_unseen(session):
    session.edit("Plan", {"cases.large": {}})
    give_trials(plan(session), [*passes(), *faults()])
    assert deciding(session) == ("incomplete", {"too-few-trials"})
    session.edit("Drop", {"cases.large": Remove})
    assert deciding(session) == ("go-with-conditions", {"rulings-improved-result"})
    give_trials(session, rows("large"), "more.csv")
    assert deciding(session) == ("go", set())


def test_the_printed_plan_says_what_is_not_covered_by_the_freeze(session):
    assert "DRAFT: not frozen" in printed(session)
    freeze_plan(session)
    assert "not frozen" not in printed(session) and "Changed since" not in printed(session)
    session.edit("Later", {"cases.late": {}, "plan.targets.verified_rate": 0.8})
    changes = printed(session).partition("Changed since the freeze")[2].splitlines()
    assert {"Verified rate", "90%", "80%", "late"} <= set(changes)


def test_each_fault_class_has_its_own_instructions(session):
    offered = [fault for fault in BUILT_IN.values() if fault.offered]
    add_fault_class(session, "Power cut", Accepts.HALT_NO_RETRY, "The lights go out", True)
    own = session.assessment.sprint.faults[-1].fault
    causes = {dict(instructions(fault))["How to cause it"] for fault in (*offered, own)}
    assert len(causes) == len(offered) + 1
    assert "Log the fault as power_cut." in printed(session)


def test_one_kind_of_drift_is_optional_once_the_other_is_planned(session):
    assert "Severe drift (optional)" not in printed(session)
    session.edit("Plan", {"cases.dark-theme.fault_class": "benign_drift"})
    assert "Severe drift (optional)" in printed(session)
    assert "Benign drift (optional)" not in printed(session)


def test_tolerances_are_saved_a_column_a_line_and_a_wrong_line_is_named(blank):
    blank.step("Plan")
    blank.tab("Targets")
    blank.type("Tolerances", "Amount = 0.5%\nInvoice date=2")
    agreed = {"Amount": "0.5%", "Invoice date": "2"}
    assert blank.assessment.project.plan.tolerances == agreed
    for typed, why in (
        ("Amount = 1\nTax 5", "Write ‘Tax 5’ as a column, = and a size"),
        ("Amount = 1\nAmount = 9", "Amount is there twice"),
    ):
        blank.type("Tolerances", typed)
        assert why in blank.text()
        assert blank.assessment.project.plan.tolerances == agreed
