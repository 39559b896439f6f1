"""What the window's messages call a field, and where its findings lead."""

import re
from pathlib import Path

import pytest
from support.honest import give_trials, passes, plan

from workbench.actions.session import Session
from workbench.decision.finding_leads import leads_to
from workbench.gui.field_labels import with_labels
from workbench.rules.finding import Finding, Severity, Topic

# Fields in which a bar can be lowered.
TERM = re.compile(r"\.(targets|thresholds|least_total|planning|deterministic)\b")
# These ask for the term itself, or list what was changed.
ABOUT_THE_TERM = ("no-target", "terms-set-late", "rulings-improved-result")


def test_a_refusal_names_the_field_by_its_label(blank):
    blank.step("Plan")
    blank.window.context.edit("Set", {"plan.targets.trials_per_case": -1})
    blank.settle()
    assert "‘Valid trials a case, at least’: This should be" in blank.text()
    assert "trials_per_case" not in blank.text()
    blank.click("Close")


def test_a_cell_is_named_by_its_row():
    said = with_labels("deployment.open_items.0.owner: This is needed.")
    assert said == "‘Deployment › Open items › Row 1 › Owner’: This is needed."


@pytest.mark.parametrize(
    "message",
    [
        "plan.pdf and workflow.json were left out.",
        "There is no step ‘decision.stage’.",
        "See exports/plan.targets, or write to decision.stage@example.com.",
    ],
)
def test_what_only_looks_like_a_key_stays(message):
    assert with_labels(message) == message


def test_too_few_inputs_leads_to_the_cases(user, tmp_path):
    with Session.create(tmp_path / "project") as session:
        give_trials(plan(session, freeze=False), passes(input_id="the-same"))
    user.open(tmp_path / "project")
    user.click("Gap: Too few distinct inputs")
    assert user.window.workspace.topic is Topic.CASES
    assert user.table("Cases").isVisible()


def test_no_finding_on_results_leads_to_the_term_that_they_miss():
    golden = (Path(__file__).parents[1] / "golden/results.txt").read_text(encoding="utf-8")
    raised = re.findall(r"^finding (\S+): \w+ \(\w+\) (.+)$", golden, re.MULTILINE)
    naming = [
        Finding(code, Severity.GAP, Topic.CASES, "", "", evidence=tuple(refs.split()))
        for code, refs in raised
        if TERM.search(refs) and not code.endswith(ABOUT_THE_TERM)
    ]
    assert len({finding.code for finding in naming}) > 8
    assert {f.code for f in naming if TERM.search(" ".join(leads_to(f)))} == set()


def test_a_finding_leads_to_the_control_that_mends_it(blank):
    blank.edit("Add", {"index.enabled": True})
    for topic, key, name in (
        (Topic.ECONOMICS, "economics.hourly_rate", "Hourly rate: expected"),
        (Topic.IDENTIFICATION, "workflow.bundle", "Bundles"),
        (Topic("index"), "index.gates.missing_accountability", "Hard gates"),
    ):
        finding = Finding("a-gap", Severity.GAP, topic, "", "", evidence=(f"field:{key}",))
        blank.window.context.finding_chosen.emit(finding)
        blank.settle()
        assert blank.window.focusWidget().accessibleName() == name
