"""An edit in a table lands on the row that was meant, and what was typed is never dropped."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit

ITEMS = "Open items"


@pytest.fixture
def listed(blank):
    rows = [{"text": text, "owner": f"{text} lead"} for text in ("Legal", "Access", "Security")]
    blank.edit("List", {"deployment.open_items": rows})
    blank.step("Deployment")
    blank.tab(ITEMS)
    return blank


def _stored(user, field):
    return [getattr(item, field) for item in user.assessment.project.deployment.open_items]


def _type(text):
    QTest.keyClicks(QApplication.focusWidget(), text)


def _paste(user, text):
    QApplication.clipboard().setText(text)
    user.press("Ctrl+V")


def _sort(user, column):
    user.table(ITEMS).view.horizontalHeader().setSortIndicator(column, Qt.SortOrder.AscendingOrder)


def test_opening_a_cell_and_leaving_it_changes_no_selected_row(listed):
    listed.select(ITEMS, "Legal", "Access", column=1)
    listed.press("F2")
    listed.step("Economics")
    assert _stored(listed, "owner") == ["Legal lead", "Access lead", "Security lead"]


def test_a_refused_edit_comes_back_to_be_mended(listed):
    listed.select(ITEMS, "Access", column=2)
    listed.press("F2")
    _type("2027-03-3x")
    listed.press("Return")
    assert "year-month-day" in listed.text()
    editor = QApplication.focusWidget()
    assert isinstance(editor, QLineEdit)
    assert editor.text() == "2027-03-3x"
    listed.press("Backspace")
    _type("1")
    listed.press("Return")
    assert [str(due) for due in _stored(listed, "due")] == ["None", "2027-03-31", "None"]
    assert "year-month-day" not in listed.text()


def test_escape_gives_up_a_refused_edit(listed):
    listed.select(ITEMS, "Access", column=2)
    _type("s")
    listed.press("Return")
    listed.press("Escape")
    assert "year-month-day" not in listed.text()
    listed.press("F2")
    assert QApplication.focusWidget().text() == ""


def test_an_edit_that_moves_its_row_keeps_the_cell_and_the_keyboard(listed):
    _sort(listed, 1)
    listed.select(ITEMS, "Access", column=1)
    listed.press("F2")
    _type("Zoning")
    listed.press("Return")
    assert [cells[0] for cells in listed.rows(ITEMS)] == ["Legal", "Security", "Access"]
    listed.press("F2")
    _type("Works")
    listed.press("Return")
    assert _stored(listed, "owner") == ["Legal lead", "Works", "Security lead"]
    assert _stored(listed, "text") == ["Legal", "Access", "Security"]


def test_typing_survives_rows_that_move_beneath_it(listed):
    _sort(listed, 0)
    listed.select(ITEMS, "Legal", column=1)
    listed.press("F2")
    _type("General ")
    listed.edit("Elsewhere", {"deployment.open_items.3.text": "Audit"})
    listed.settle()
    _type("counsel")
    listed.press("Return")
    assert _stored(listed, "owner") == ["General counsel", "Access lead", "Security lead", ""]


def test_a_blank_cell_in_a_pasted_column_keeps_the_rest_in_their_rows(listed):
    listed.select(ITEMS, "Legal", column=1)
    _paste(listed, "First\n\nThird\n")
    assert _stored(listed, "owner") == ["First", "", "Third"]


def test_a_paste_starts_at_the_top_of_the_selection(listed):
    listed.select(ITEMS, "Legal", "Access", column=1)
    _paste(listed, "First\nSecond\n")
    assert _stored(listed, "owner") == ["First", "Second", "Security lead"]


def test_a_paste_fills_selected_rows_that_are_not_neighbours(listed):
    listed.select(ITEMS, "Security", "Legal", column=1)
    _paste(listed, "First\nSecond\n")
    assert _stored(listed, "owner") == ["First", "Access lead", "Second"]


@pytest.mark.parametrize(
    "text", ["First\nSecond\n", "Owner\t2027-01-01\tno\tone too many\tand more"]
)
def test_a_paste_that_does_not_fit_changes_nothing(listed, text):
    before = listed.assessment.project
    listed.select(ITEMS, "Security", column=1)
    _paste(listed, text)
    assert "Nothing was pasted" in listed.text()
    assert listed.assessment.project == before


def test_a_copied_row_pastes_back_as_it_was(listed):
    listed.edit("Reword", {"deployment.open_items.0.text": "-5% on licences"})
    listed.select(ITEMS, "licences")
    listed.press("Ctrl+C")
    listed.click("Paste rows")
    assert _stored(listed, "text")[3] == "-5% on licences"


def test_data_flows_can_be_pasted(blank):
    blank.step("Deployment")
    blank.tab("Stated data flows")
    QApplication.clipboard().setText("Queue items\tStays inside\tOn the runner\n")
    blank.click("Paste rows")
    (flow,) = blank.assessment.sprint.lane.flows
    assert (flow.data, flow.crossing, flow.route) == ("Queue items", "stays", "On the runner")


def test_the_keyboard_sorts_by_the_current_column(listed):
    listed.select(ITEMS, "Legal")
    seen = []
    for _ in range(3):
        listed.press("Ctrl+Shift+S")
        seen.append([cells[0][0] for cells in listed.rows(ITEMS)])
    assert seen == [list("ALS"), list("SLA"), list("LAS")]


def test_arrow_keys_walk_through_a_cells_choices(blank):
    blank.step("Workflow and risk")
    blank.tab("Type or paste steps")
    QApplication.clipboard().setText("s1\tclick\tPay\n")
    blank.click("Paste rows")
    blank.select("Typed steps", "s1", column=3)
    for key in ("F2", "Down", "Down", "Down", "Return"):
        blank.press(key)
    assert blank.assessment.project.workflow.steps[0].risk == "consequential"
