"""What the window does differently for size gives the same results, and never an old one."""

import gc
import io
import subprocess
import sys
import threading
import weakref

import pytest
from PIL import Image
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QWidget
from support import engine
from support.window import LEFT, PATIENCE_MS, User

from workbench.actions.importing.import_plan import import_paths
from workbench.actions.session import Session
from workbench.base.jsonio import digest_of
from workbench.decision import digests
from workbench.document.blocks import Paragraph
from workbench.gui.collector import keep_pauses_short
from workbench.gui.context import Context
from workbench.gui.pages.page import Page
from workbench.gui.preferences import Preferences
from workbench.gui.tasks import DebouncedTask, run_task
from workbench.gui.widgets.blocks import BlockView
from workbench.gui.widgets.box_editor import BoxEditor
from workbench.gui.widgets.table import row_table
from workbench.gui.widgets.table.model import TableColumn, sorted_in_pieces
from workbench.gui.widgets.table.row_table import RowTable

NUMBERS = range(1, 451)


def rows(halted):
    return [(f"run {n}", "halt" if halted(n) else "verified") for n in NUMBERS]


@pytest.fixture
def table(qtbot, monkeypatch):
    monkeypatch.setattr(row_table, "_READ_AT_ONCE", 100)
    columns = [TableColumn("Run", lambda row: row[0]), TableColumn("Outcome", lambda row: row[1])]
    made = RowTable(Context(Preferences()), "Runs", columns, lambda row: row[0])
    qtbot.addWidget(made)
    made.present(rows(lambda n: n % 2))
    return made


def test_many_rows_are_filtered_and_sorted_with_their_selection(table, qtbot):
    table.select(["run 9", "run 10", "run 11"])
    table.filter.setText("verified")
    table.filter.setText("HALT")
    table.view.sort_by_current()
    table.view.sort_by_current()
    assert table.is_busy
    qtbot.waitUntil(lambda: not table.is_busy, timeout=PATIENCE_MS)
    assert table.model.shown_ids == [f"run {n}" for n in range(449, 0, -2)]
    assert table.selected() == [("run 11", "halt"), ("run 9", "halt")]


def test_rows_are_current_while_they_are_filtered_again(table, qtbot):
    table.filter.setText("halt")
    qtbot.waitUntil(lambda: not table.is_busy, timeout=PATIENCE_MS)
    table.present(rows(lambda n: n == 2)[1:])
    assert table.is_busy
    assert table.model.shown[0] == ("run 3", "verified")
    table.copy(whole=True)
    assert QApplication.clipboard().text() == "Run\tOutcome\nrun 2\thalt\n"


def test_many_rows_are_copied_whole(table, qtbot):
    table.copy(whole=True)
    qtbot.waitUntil(lambda: not table.is_busy, timeout=PATIENCE_MS)
    assert QApplication.clipboard().text().splitlines()[1:] == [
        "\t".join(row) for row in table.model.every
    ]


@pytest.mark.parametrize("reverse", [False, True])
def test_sorting_in_pieces_keeps_equal_rows_in_order(reverse):
    def key(number):
        return number * 7919 % 13

    numbers = range(12_000)
    assert sorted_in_pieces(numbers, key, reverse) == sorted(numbers, key=key, reverse=reverse)


def test_rows_that_are_still_being_prepared_can_be_revealed(table, qtbot):
    table.prepare(1000, lambda: ([("run 900", "halt"), ("run 901", "halt")], table.model.columns))
    table.narrow_to(["run 901"])
    table.select(["run 901"])
    assert table.is_busy
    qtbot.waitUntil(lambda: not table.is_busy, timeout=PATIENCE_MS)
    assert table.model.shown == table.selected() == [("run 901", "halt")]


def test_pages_that_are_built_ahead_and_filled_in_the_background_show_the_same(
    qtbot, monkeypatch, tmp_path
):
    def cases_page(user):
        user.step("Representative cases")
        user.wait_for(lambda: not any(t.is_busy for t in user.window.findChildren(DebouncedTask)))
        return user.page.tiles.tiles, user.rows("Cases"), user.page.runs.model.shown_ids

    engine.write_campaign(tmp_path / "campaign")
    with Session.create(tmp_path / "project") as session:
        import_paths(session, [tmp_path / "campaign"])
    with User(qtbot) as user:
        user.open(tmp_path / "project")
        usual = cases_page(user)
        user.step("Identification")
    monkeypatch.setattr(row_table, "_READ_AT_ONCE", 0)
    monkeypatch.setattr("workbench.gui.context.FEW_TRIALS", 0)
    monkeypatch.setattr("workbench.gui.workspace._BETWEEN_PAGES_MS", 0)
    with User(qtbot) as user:
        user.window.work_ahead()
        user.open(tmp_path / "project")
        workspace, first = user.window.workspace, user.page
        user.wait_for(lambda: len(workspace.findChildren(Page)) == len(workspace.topics))
        assert [page for page in workspace.findChildren(Page) if page.isVisible()] == [first]
        assert all(usual) and cases_page(user) == usual


def test_an_edit_frees_the_old_assessment_and_closing_frees_the_project(
    qtbot, monkeypatch, tmp_path
):
    monkeypatch.setattr("workbench.gui.context.FEW_TRIALS", 0)
    engine.write_campaign(tmp_path / "campaign")
    with Session.create(tmp_path / "project") as session:
        import_paths(session, [tmp_path / "campaign"])
    usual = gc.get_threshold(), sys.getswitchinterval()
    try:
        with User(qtbot) as user:
            keep_pauses_short(user.window)
            user.open(tmp_path / "project")
            user.step("Representative cases")
            assert not gc.isenabled()
            old, evidence = map(weakref.ref, (user.assessment, user.assessment.facts.evidence))
            user.edit("Raise the target", {"plan.targets.trials_per_case": 7})
            qtbot.waitUntil(lambda: old() is None)
            assert evidence()
            user.window.show_start()
            user.settle()
            qtbot.waitUntil(lambda: evidence() is None)
    finally:
        gc.unfreeze()
        gc.enable()
        gc.set_threshold(*usual[0])
        sys.setswitchinterval(usual[1])


def test_only_the_rows_in_view_are_read_and_a_sort_key_reads_none(qtbot):
    read = set()
    column = TableColumn("Time", lambda n: read.add(n) or "a while", sort_key=lambda n: -n or None)
    table = RowTable(Context(Preferences()), "Runs", [column], str)
    qtbot.addWidget(table)
    table.present(range(100_000))
    table.view.sort_by_current()
    qtbot.waitUntil(lambda: not table.is_busy, timeout=PATIENCE_MS)
    table.grab()
    assert table.model.shown[:3] == [0, 99_999, 99_998]
    assert 0 < len(read) < 100


def test_newer_work_waits_for_the_older_and_alone_is_delivered(qtbot, qapp):
    began, release, ran, delivered = threading.Event(), threading.Event(), [], []
    latest = DebouncedTask(qapp)
    latest.succeeded.connect(delivered.append)
    latest.start(lambda _: (began.set(), release.wait(30), "first"))
    qtbot.waitUntil(began.is_set)
    for name in ("second", "third"):
        latest.start(lambda _, name=name: ran.append(name) or name)
        qtbot.wait(10)
    assert latest.is_busy and not ran
    release.set()
    qtbot.waitUntil(lambda: not latest.is_busy)
    assert ran == delivered == ["third"]


def test_background_work_stops_for_a_task_in_front_and_then_starts_afresh(qtbot):
    window, happened, began = QWidget(), [], threading.Event()
    qtbot.addWidget(window)

    def preview(progress):
        if not began.is_set():
            began.set()
            while True:
                progress.check()
        happened.append("preview")

    background = DebouncedTask(window)
    background.start(preview)
    qtbot.waitUntil(began.is_set)
    release = threading.Event()
    run_task(window, "Comparing", lambda _: release.wait(30), lambda _: happened.append("task"))
    qtbot.wait(50)
    assert background.is_busy and not happened
    release.set()
    qtbot.waitUntil(lambda: not background.is_busy)
    assert happened == ["task", "preview"]


def test_a_folder_that_is_no_project_leaves_the_open_one_open(blank, tmp_path):
    context = blank.window.context
    (tmp_path / "other").mkdir()
    blank.open(tmp_path / "other")
    assert blank.dialog and blank.window.context is context


def test_a_row_far_down_grows_to_its_text_and_is_revealed_whole(qtbot):
    column = TableColumn("Case", lambda n: "A long sentence. " * 12 if n > 900 else "Short")
    table = RowTable(Context(Preferences()), "Cases", [column], str, row_height=30)
    qtbot.addWidget(table)
    view = table.view
    view.whole = ["Case"]
    table.present(range(1000))
    table.resize(400, 500)
    table.show()
    table.select(["950"])
    assert view.rowHeight(950) > 2 * view.rowHeight(0)
    assert view.viewport().rect().contains(view.visualRect(view.currentIndex()))


def test_only_the_blocks_that_changed_are_drawn_again(qtbot):
    def labels(*texts):
        view.present([Paragraph(text) for text in texts])
        lines = (view.layout().itemAt(n).layout() for n in range(view.layout().count()))
        found = [line.itemAt(0).widget() for line in lines]
        assert [label.text() for label in found] == list(texts)
        return found

    view = BlockView(Context(Preferences()))
    qtbot.addWidget(view)
    first, _, last = labels("a", "b", "c")
    assert labels("a", "x", "y", "c")[::3] == [first, last]
    assert labels("a", "c") == [first, last]
    assert labels("a", "a", "c", "c")[0] is first
    assert labels() == []


def test_a_digest_taken_in_pieces_is_that_of_the_whole():
    parts = {"runs": [("ä", n) for n in range(10_001)], "checks": [], "aside": 2}
    assert digests._digest_in_pieces(parts) == digest_of(parts)


def test_a_box_on_a_reduced_picture_is_in_its_true_pixels(qtbot):
    picture, editor = io.BytesIO(), BoxEditor()
    Image.new("1", (8000, 400), "white").save(picture, "PNG")
    qtbot.addWidget(editor)
    editor.resize(808, 200)
    editor.present(picture.getvalue(), "")
    qtbot.waitUntil(lambda: editor.shown.width() == 4096)
    with qtbot.waitSignal(editor.edited) as drawn:
        QTest.mousePress(editor, LEFT, pos=QPoint(604, 90))
        QTest.mouseRelease(editor, LEFT, pos=QPoint(704, 110))
    (box,) = drawn.args[0]
    assert (box.x, box.width) == pytest.approx((6000, 1000), abs=2)
    editor.present(b"\x89PNG and no more", "There is none.")
    assert editor.text() == "This picture is damaged."


def test_the_start_page_needs_neither_the_rules_nor_the_command_line():
    program = "import sys, workbench.cli.main, workbench.gui.application; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert "workbench.gui.start_page" in loaded
    assert not {"pydantic", "typer", "numpy", "workbench.methods"} & set(loaded)


_EVERY_PART = """
import importlib, pkgutil, sys, workbench
for found in pkgutil.walk_packages(workbench.__path__, "workbench."):
    if {"gui", "page"} & set(found.name.split(".")):
        importlib.import_module(found.name)
print(*sys.modules)
"""


def test_no_part_of_the_window_loads_the_libraries_of_its_jobs():
    loaded = set(subprocess.check_output([sys.executable, "-c", _EVERY_PART], text=True).split())
    assert "workbench.gui.pages.report.page" in loaded
    assert not {"pyhanko", "weasyprint", "matplotlib", "sqlalchemy", "httpx"} & loaded
