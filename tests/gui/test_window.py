"""Opening, remembering, read-only projects, themes, and what every page owes its users."""

import gc
import sys
import weakref

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QComboBox,
    QHeaderView,
    QLineEdit,
    QPlainTextEdit,
    QTabBar,
    QWidget,
)
from support import engine
from support.window import User

from workbench.actions.session import Session
from workbench.gui import theme
from workbench.gui.crash_handler import install_crash_handler
from workbench.gui.tasks import is_any_running, run_task
from workbench.gui.widgets.page_area import PageArea
from workbench.methods.registry import METHODS

_CONTROLS = (QAbstractButton, QLineEdit, QPlainTextEdit, QComboBox, QAbstractItemView)


def test_a_project_is_remembered_with_its_page(qtbot, tmp_path):
    with User(qtbot) as user:
        user.new_project(tmp_path)
        user.press("Ctrl+2")
        user.type("Workflow name", "Pay claims")
        user.press("Ctrl+9")
        user.window.workspace.setSizes([240, 800, 320])
        sizes = user.window.workspace.sizes()
    with User(qtbot) as user:
        user.click("Pay claims: Incomplete, draft")
        assert user.window.workspace.topic == "economics"
        assert user.window.workspace.sizes()[0] == sizes[0]


def test_a_sample_opens_as_a_copy_and_says_that_it_is_synthetic(user):
    user.click("Invoice posting")
    assert "Synthetic sample" in user.text()
    assert user.window.workspace.findings.banner.title.text() == "Go"


def test_evidence_dropped_on_the_start_page_asks_for_a_project(user, campaign, tmp_path):
    user.drop(campaign)
    user.type("Project name", "dropped")
    user.type("Keep it in", str(tmp_path))
    user.click("Create")
    user.click("Import")
    assert user.assessment.metrics["sprint.trials"].value == 3


def test_a_wrong_folder_is_named_and_changes_nothing(fresh, tmp_path):
    (tmp_path / "holiday").mkdir()
    (tmp_path / "holiday" / "beach.bin").write_bytes(b"\0")
    fresh.drop(tmp_path / "holiday")
    assert "holiday" in fresh.text()
    assert not fresh.dialog.confirm.isEnabled()
    fresh.click("Cancel")
    assert fresh.assessment.facts.evidence.imports == ()


def test_a_truncated_report_shows_in_the_preview_and_as_a_finding(fresh, campaign):
    report = next(campaign.rglob("run/report.json"))
    report.write_bytes(report.read_bytes()[:50])
    fresh.drop(campaign)
    assert "cut short" in fresh.text()
    fresh.click("Import")
    fresh.click("Gap: A run cannot be read")
    assert any("cut short" in cells[0] for cells in fresh.rows("Problems in the evidence"))
    assert fresh.assessment.metrics["sprint.trials"].value == 2


def test_a_second_writer_gets_the_project_read_only(user, tmp_path):
    with Session.create(tmp_path / "busy"):
        user.open(tmp_path / "busy")
        assert "open in another window" in user.text()
        user.step("Identification")
        assert user.find("Customer", QLineEdit).isReadOnly()


def test_cancel_stops_long_work(user):
    finished = []

    def work(progress):
        while True:
            progress.report("Waiting")

    run_task(user.window, "Endless work", work, finished.append)
    user.click("Cancel")
    assert (user.dialog, finished) == (None, [])


def test_an_unforeseen_error_saves_the_work_and_logs_no_text(fresh, private_home, monkeypatch):
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    install_crash_handler(fresh.window)
    editor = fresh.find("Customer", QLineEdit)
    editor.insert("Half typed")
    try:
        raise KeyError("Jane" + " Example")
    except KeyError as error:
        sys.excepthook(KeyError, error, error.__traceback__)
    log = (private_home / "errors.log").read_text()
    assert "KeyError" in log
    assert "Jane" not in log
    assert fresh.assessment.project.identification.customer == "Half typed"
    fresh.click("Close")


def _every_tab(user):
    for topic in list(user.window.workspace.topics):
        user.step(topic.label)
        tabs = user.page.tabs
        for place in range(tabs.count()):
            if tabs.isTabVisible(place):
                tabs.setCurrentIndex(place)
                user.settle()
                yield f"{topic.label}, {tabs.tabText(place)}"


def _is_inner_part(widget):
    return isinstance(widget, QHeaderView) or isinstance(
        widget.parentWidget(), QLineEdit | QTabBar | QAbstractItemView
    )


@pytest.mark.parametrize("filled", [False, True])
def test_every_page_fits_a_laptop_and_names_its_controls(request, filled):
    user = request.getfixturevalue("complete" if filled else "fresh")
    user.click("Add a method")
    for method in METHODS:
        user.click(method.topic.label)
    user.click("Save")
    user.window.resize(1093, 560)  # 1366 by 768 at 125%, less a frame and a task bar.
    area = user.window.workspace.findChild(PageArea)
    for where in _every_tab(user):
        assert user.window.size().toTuple() == (1093, 560), where
        assert area.widget().size() == area.viewport().size(), where
        for widget in user.window.findChildren(QWidget):
            if isinstance(widget, _CONTROLS) and widget.isVisible() and not _is_inner_part(widget):
                label = widget.text() if isinstance(widget, QAbstractButton) else ""
                assert widget.accessibleName() or label, (where, widget)
                assert widget.focusPolicy() & Qt.FocusPolicy.TabFocus, (where, widget)


def test_the_dark_theme_keeps_the_page_and_the_work(fresh):
    fresh.step("Deployment")
    try:
        fresh.window.choose_theme("dark")
        fresh.settle()
        assert fresh.window.workspace.topic == "deployment"
        assert fresh.window.grab().toImage().pixelColor(700, 680).lightness() < 60
    finally:
        fresh.window.choose_theme("light")


def _contrast(one, other):
    def luminance(colour):
        channels = [int(colour[start : start + 2], 16) / 255 for start in (1, 3, 5)]
        linear = [c / 12.92 if c <= 0.03928 else ((c + 0.055) / 1.055) ** 2.4 for c in channels]
        return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2] + 0.05

    return max(luminance(one), luminance(other)) / min(luminance(one), luminance(other))


@pytest.mark.parametrize("colours", [theme.LIGHT, theme.DARK])
def test_text_has_enough_contrast(colours):
    for tone in ("good", "warn", "bad", "info"):
        for ink in (getattr(colours, tone), colours.muted):
            assert _contrast(ink, getattr(colours, f"{tone}_tint")) >= 4.5, tone
    assert _contrast(colours.muted, colours.panel) >= 4.5
    assert _contrast("#ffffff", colours.button) >= 4.5


def test_a_closed_project_is_freed(user, copy_sample, tmp_path):
    user.open(copy_sample("invoice-posting", tmp_path / "sample"))
    for topic in user.window.workspace.topics[:-1]:
        user.step(topic.label)
    sprint = weakref.ref(user.assessment.sprint)
    user.press("Ctrl+W")
    user.wait_for(lambda: not is_any_running())
    user.settle()
    gc.collect()
    assert sprint() is None
    assert user.window.workspace is None


def test_an_export_is_offered_beside_the_project_and_not_among_the_evidence(user, tmp_path):
    engine.write_campaign(tmp_path / "share/campaign")
    user.new_project(tmp_path / "customer")
    user.press("Ctrl+I")
    user.click("Choose a folder")
    user.pick_path(tmp_path / "share/campaign")
    user.click("Import")
    user.press("Ctrl+E")
    assert user.find("Save in", QLineEdit).text() == str(tmp_path / "customer")
