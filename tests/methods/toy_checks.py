"""What a method gets for being registered. test_plugins.py runs these, with the toy added."""

import pytest
from support.packs import command_line
from support.rounds import next_round, qualify
from support.scrubbing import PERSON, draft
from support.window import User

from workbench.actions.importing.import_plan import import_paths
from workbench.actions.sign_off import sign_off
from workbench.document.text import all_text


@pytest.fixture
def checked(session, tmp_path):
    """A complete sprint, and three of four checks that held."""
    qualify(session, tmp_path)
    table = tmp_path / "checks.csv"
    table.write_text(f"check_id,held\nA,yes\nB,yes\nC,yes\n{PERSON},no\n")
    import_paths(session, [table])
    return session


def codes(session):
    return {finding.code for finding in session.assessment.findings if finding.severity != "note"}


def test_relaxing_its_term_is_an_amendment_and_a_condition(checked):
    assert codes(checked) == {"toy-missed"}
    checked.edit("Relax", {"toy.least_share": 0.7, "decision.amendment_reason": "Agreed"})
    (amendment,) = checked.assessment.sprint.amendments
    assert (amendment.label, amendment.old, amendment.new) == (
        "Least share of checks",
        "90%",
        "70%",
    )
    assert codes(checked) == {"planned-after-results"}
    assert checked.assessment.as_found.recommendation == "no-go"
    checked.undo()
    assert (codes(checked), checked.assessment.sprint.amendments) == ({"toy-missed"}, [])


def test_a_new_round_takes_its_terms_and_not_its_results(checked, tmp_path):
    checked.edit("State", {"toy.least_share": 0.95, "toy.owner": "Ada", "toy.example": "A row"})
    sign_off(checked, "First Person")
    with next_round(checked, tmp_path / "second") as second:
        toy = second.project.toy
        assert (toy.enabled, toy.least_share, toy.owner, toy.example) == (True, 0.95, "Ada", "")
        assert not second.assessment.metrics["toy.share"].is_measured


def test_its_settings_and_tables_are_scrubbed_and_give_the_same_figure(checked):
    checked.edit("State", {"toy.example": f"The row of {PERSON}"})
    assert PERSON in draft(checked, raw=True).text
    scrubbed = draft(checked)
    assert PERSON not in scrubbed.text
    assert scrubbed.assessment.metrics["toy.share"].value == 0.75
    assert "The toy's checks held in 75% of cases." in all_text(scrubbed.report)


def test_set_and_its_own_command(checked, capsys):
    checked.close()
    workbench, folder = command_line(capsys), checked.folder.path
    assert workbench("set", folder, "toy.least_share", "0.8").code == 0
    assert workbench("get", folder, "toy.least_share").out.strip() == "0.8"
    assert "toy.least_share" in workbench("set", folder, "toy.least_share", "8").err
    assert workbench("toy", "share", folder).out.strip() == "75%"


def test_its_page(checked, qtbot):
    checked.close()
    with User(qtbot) as user:
        user.open(checked.folder.path)
        user.step("Toy method")
        assert "The toy's checks held in 75% of cases." in user.text()
        user.tab("Target")
        assert "Counted 4 checks." in user.text()
        user.type("Least share", "70")
        user.click("Make the ruling")
        assert "toy-missed" not in [finding.code for finding in user.assessment.findings]
