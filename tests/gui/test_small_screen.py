"""The window on a laptop of 1366 by 768, also at 125%, less its frame and a task bar."""

import pytest
from PySide6.QtCore import QSize
from PySide6.QtGui import QScreen
from PySide6.QtWidgets import QLabel, QScrollArea, QTableView

from workbench.document.blocks import Column, Table
from workbench.gui.widgets.blocks import BlockView
from workbench.gui.widgets.page_area import PageArea
from workbench.gui.widgets.table.cell_painting import lines_of
from workbench.gui.window import MainWindow

SCALED = QSize(1093, 540)


def resize(user, size):
    user.window.resize(size)
    user.settle()


@pytest.mark.parametrize(
    ("room", "fills"), [((1366, 728), True), ((1093, 574), True), ((1920, 1040), False)]
)
def test_the_first_window_leaves_room_for_its_frame(qtbot, monkeypatch, room, fills):
    monkeypatch.setattr(QScreen, "availableSize", lambda _: QSize(*room))
    window = MainWindow()
    qtbot.addWidget(window)
    window.show_on_screen()
    assert window.isMaximized() is fills
    size = window.normalGeometry().size()
    assert size.width() <= room[0] - 20 and size.height() <= room[1] - 40


def test_no_step_is_cut_off_however_narrow_the_sidebar_is_dragged(blank):
    resize(blank, QSize(1093, 400))
    workspace = blank.window.workspace
    workspace.setSizes([10, 1000, 0])
    blank.settle()
    steps = workspace.steps
    assert steps.verticalScrollBar().isVisible()
    assert steps.viewport().width() >= steps.sizeHintForColumn(0)


def test_a_page_that_is_too_large_scrolls_and_next_stays_in_the_window(blank):
    resize(blank, SCALED)
    wide = QLabel()
    wide.setMinimumSize(2000, 1000)
    blank.page.body.addWidget(wide)
    blank.settle()
    workspace = blank.window.workspace
    bar = workspace.findChild(PageArea).horizontalScrollBar()
    corner = workspace.next.mapTo(blank.window, workspace.next.rect().bottomRight())
    assert blank.window.size() == SCALED and blank.window.rect().contains(corner)
    assert bar.maximum() > 0
    blank.step("Plan")
    assert bar.maximum() == 0


def test_an_empty_findings_panel_gives_its_room_back(complete):
    panel = complete.window.workspace.findings
    assert not complete.assessment.findings and not panel.isVisible()
    assert "Go" in complete.text().splitlines() and "not signed off" in complete.text()
    roomy = complete.page.width()
    complete.edit("Forget", {"identification.customer": ""})
    assert panel.isVisible() and complete.page.width() < roomy - 200
    complete.press("Ctrl+Z")
    assert not panel.isVisible() and complete.page.width() == roomy


def test_in_a_narrow_window_the_findings_open_on_demand(blank):
    panel = blank.window.workspace.findings
    resize(blank, SCALED)
    assert not panel.isVisible() and "Incomplete" in blank.text()
    blank.click("Show the findings")
    blank.click("Gap: No steps")
    assert blank.window.workspace.topic == "workflow" and not panel.isVisible()
    resize(blank, QSize(1366, 700))
    blank.click("Hide the findings")
    blank.edit("Name", {"identification.customer": "Example"})
    assert not panel.isVisible()
    blank.press("F9")
    assert panel.isVisible()


def test_the_name_of_a_workflows_step_is_shown_whole(blank):
    name = "Post the approved invoice to the supplier's account in the general ledger"
    blank.edit("Type", {"workflow.steps": [{"step_id": "post", "description": name}]})
    for step, title in (("Workflow and risk", "Steps"), ("Coverage", "Coverage matrix")):
        blank.step(step)
        table = blank.table(title)
        section = [column.title for column in table.model.columns].index("Step")
        cell = table.model.cell_at(table.model.index(0, section))
        room = (table.view.rowHeight(0) - 5) // 17
        drawn = lines_of(cell, table.view.columnWidth(section), room)
        assert " ".join(line.text for line in drawn).startswith(f"{name} post")


def test_economics_starts_with_its_inputs(blank):
    resize(blank, QSize(1366, 680))
    blank.step("Economics")
    page = blank.page
    assert not page.payback.isVisible()
    area = page.tabs.currentWidget().findChild(QScrollArea)
    assert area.height() > page.height() / 2


def test_the_preview_zooms(complete):
    complete.step("Report")
    preview = complete.page.preview
    complete.wait_for(lambda: preview.prepared)
    view, fitted = preview.view, preview.view.zoom
    across = view.horizontalScrollBar()
    complete.click("Zoom in")
    assert across.maximum() == pytest.approx(view.viewport().width() / 4, abs=25)
    complete.press("Ctrl+-")
    assert view.zoom == pytest.approx(fitted)
    complete.press("Ctrl+=")
    complete.click("Fit the width")
    assert across.maximum() == 0


def test_a_table_of_the_report_grows_to_show_its_text(blank):
    long = "A reason that goes on for some time. " * 5
    table = Table([Column("Who", 1), Column("Why", 1)], [("A", long), ("B", "Short")])
    shown = BlockView(blank.window.context).present([table])
    blank.page.body.addWidget(shown)
    blank.settle()
    view = shown.findChild(QTableView)
    assert view.rowHeight(0) >= 2 * view.rowHeight(1)
    assert 0 <= view.viewport().height() - view.verticalHeader().length() < 5
