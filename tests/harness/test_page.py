import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QSlider
from support.results import decision
from support.window import User

from workbench.document.blocks import Paragraph
from workbench.gui.widgets.basic import scrolling
from workbench.gui.widgets.blocks import BlockView


@pytest.fixture
def user(qtbot, bench):
    earlier = [decision(name, result_set="May", confidence=0.6) for name in "AB"]
    later = [
        decision("A", result_set="June", confidence=0.6),
        decision("B", result_set="June", decision="refuted", output=None),
    ]
    bench.give("decisions", [*earlier, *later]).session.close()
    with User(qtbot) as person:
        person.open(bench.session.folder.path)
        person.step("Evaluation harness")
        yield person


def test_writing_vectors_and_targets(user):
    user.tab("Vectors")
    user.click("Add a vector")
    user.type("Input", "Is the kettle covered?")
    user.click("Save")
    assert "needs an expected decision" in user.text()
    user.type("Expected decision", "covered")
    user.click("Save")
    QApplication.clipboard().setText("Type\tInput\tEvidence sufficient\nrefusal\tNext year?\tno\n")
    user.click("Paste rows")
    assert [(row[0], row[1], row[4]) for row in user.rows("Test vectors")] == [
        ("V0001", "Claim verification", "covered"),
        ("V0002", "Refusal testing", "A refusal"),
    ]
    user.tab("Targets")
    user.type("Accuracy, at least", "90")
    assert "harness-target-missed" in [finding.code for finding in user.assessment.findings]


def test_trying_bands_then_replay_and_drift(user):
    user.tab("Confidence bands")
    assert "Decisions that break them: 1." in user.text()
    for _ in range(2):
        QTest.keyClick(user.find("Try accepting from", QSlider), Qt.Key.Key_PageDown)
    assert "Decisions that break them: 0." in user.text()
    assert user.assessment.project.harness.bands.accept_from is None
    user.click("Agree these bands")
    assert user.assessment.project.harness.bands.accept_from == 0.6

    user.tab("Replay")
    assert "Does the claim of A hold?" in user.text()
    user.click("Next decision")
    assert "B: wrong" in user.text()
    assert "Not replayable: the log lacks the output." in user.text()
    user.choose("Set of results", "May")
    assert "B: right" in user.text()

    user.tab("Drift")
    assert "right results went from 2 to 1" in user.text()

    (lacking,) = (f for f in user.assessment.findings if f.code == "harness-not-replayable")
    user.window.workspace.go_to(lacking.topic, lacking.evidence)
    user.settle()
    assert user.rows("Decisions") == [["B", "Wrong", "Incomplete"]]


def test_blocks_have_their_height_before_the_first_paint(qtbot):
    view = BlockView(None)
    area = scrolling(view)
    qtbot.addWidget(area)
    area.resize(400, 200)
    area.show()
    view.present([Paragraph(f"Line {number}") for number in range(40)])
    assert view.height() >= view.heightForWidth(view.width()) > 400
