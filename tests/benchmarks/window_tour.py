"""The process that `window_speed.py` measures: the real entry point, and a tour of the window.

It prints each activity as it begins, and at last its figures as JSON.
"""

import json
import os
import sys
import time
import traceback
from contextlib import suppress
from pathlib import Path

from benchmarks.window_watch import TimedUser, pause
from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QApplication,
    QCheckBox,
    QComboBox,
    QLineEdit,
    QPlainTextEdit,
    QTableView,
)
from shiboken6 import isValid

from workbench.cli.main import main as workbench
from workbench.gui.tasks import DebouncedTask, is_any_running
from workbench.gui.window import MainWindow

MANY_ROWS = 100
QUEUE_FILES = ("queue-items.csv", "work-list.csv", "ledger.csv")


def is_queue(user):
    """Whether the project holds a reconciled queue, and not an engine's runs."""
    return bool(user.assessment.sprint.run_results.reconciled.standing)


def rest(user):
    """Until background work has ended, and the charts in view are drawn."""
    from workbench.gui.widgets.chart import ChartView

    charts = [view.canvas for view in user.window.findChildren(ChartView)]
    user.wait_for(lambda: not any(task.is_busy for task in user.window.findChildren(DebouncedTask)))
    user.wait_for(
        lambda: not is_any_running() and all(c.is_current for c in filter(isValid, charts))
    )


def key(widget, name):
    return lambda: QTest.keyClick(widget, name)


def confirm(user):
    return user.dialog.confirm.click


def select_first(table, rows, column=0):
    table.view.setFocus()
    table.select(table.model.shown_ids[:rows])
    current = table.view.currentIndex().siblingAtColumn(column)
    selecting = table.view.selectionModel()
    selecting.setCurrentIndex(current, selecting.SelectionFlag.NoUpdate)
    pause(50)


def go(user, step, tab=""):
    with user.doing(f"show {step}"):
        user.step(step)
        if tab:
            user.tab(tab)


def show_pages(user, prefix="show"):
    for topic in user.window.workspace.topics:
        if topic.label == "Report":
            continue  # Its preview is part of the export.
        with user.doing(f"{prefix} {topic.label}"):
            user.step(topic.label)
            rest(user)
            tabs = user.page.tabs
            for place in filter(tabs.isTabVisible, range(1, tabs.count())):
                tabs.setCurrentIndex(place)
                pause(50)
                rest(user)
            tabs.setCurrentIndex(0)


def work_table(user, name, words):
    table = user.table(name)
    view, header = table.view, table.view.horizontalHeader()
    with user.doing(f"sort {name}"):
        for section in (*range(header.count()), -1):
            header.setSortIndicator(section, Qt.SortOrder.DescendingOrder)
            pause(20)
            user.wait_for(lambda: not table.is_busy)
    with user.doing(f"filter {name}"):
        for letter in words:
            QTest.keyClicks(table.filter, letter)
            pause(60)
        user.wait_for(lambda: not table.is_busy)
        table.filter.clear()
    with user.doing(f"scroll and select all of {name}"):
        view.setFocus()
        for _ in range(10):
            QTest.keyClick(view, Qt.Key.Key_PageDown)
            pause(20)
        view.selectAll()
        pause(50)
        view.clearSelection()


def use_tables(user):
    go(user, "Representative cases", "Cases")
    work_table(user, "Cases", "verified")
    go(user, "Representative cases", "All runs")
    work_table(user, "Runs", "verified")
    with user.doing("copy the whole of Runs"):
        user.table("Runs").copy(whole=True)
        rest(user)
    with user.doing("open and walk through trials"):
        select_first(user.table("Runs"), 1)
        user.click("View")
        for _ in range(5):
            user.click("Next")
        user.click("Close")
    if is_queue(user):
        go(user, "Reconciliation", "Differences")
        work_table(user, "Differences", "missing")
        with user.doing("open a difference's trial"):
            select_first(user.table("Differences"), 1)
            user.click("Open the trial")
            user.click("Close")


def type_into(user, name, field, text):
    """Leaving the field saves at once, as a pause in typing would."""
    editor = user.find(field, QLineEdit, QPlainTextEdit)
    editor.setFocus()
    editor.selectAll()
    QTest.keyClicks(editor, text)
    pause(30)
    user.edit(name, key(editor, Qt.Key.Key_Tab))


def undo_and_redo(user, what, *, judges=False):
    user.edit(f"undo {what}", user.menus.undo.trigger, judges=judges)
    user.edit(f"redo {what}", user.menus.redo.trigger, judges=judges)


def rule_on_runs(user, rows, many):
    table = user.table("Runs")
    with user.doing("fill in a ruling"):
        table.select(table.model.shown_ids[-rows:])
        pause(50)
        user.click("Record check")
        user.choose("What was there", user.dialog.findChild(QComboBox).itemText(1))
        user.type("How", "Read the ledger")
    user.edit(f"record a check of {many}", confirm(user), judges=True)
    with user.doing("fill in a ruling"):
        user.click("Exclude")
        user.type("Reason", "The rig failed")
    user.edit(f"exclude {many}", confirm(user), judges=True)
    undo_and_redo(user, "an exclusion", judges=True)


def edit_cells(user, name, rows, text):
    table = user.table("Planned faults")
    select_first(table, rows, column=1)
    QGuiApplication.clipboard().setText(text)
    user.edit(name, table.paste, judges=True)


def confirm_risk(user):
    go(user, "Workflow and risk", "Steps")
    select_first(user.table("Steps"), MANY_ROWS)
    with user.doing("fill in a ruling"):
        user.click("Confirm or change risk")
        user.type("Reason", "Agreed in the workshop")
    user.edit("confirm the risk of every step", confirm(user))


def explain_a_difference(user):
    go(user, "Reconciliation", "Differences")
    table = user.table("Differences")
    rows = zip(table.model.shown_ids, table.model.shown, strict=True)
    with user.doing("fill in a ruling"):
        table.select([next(row_id for row_id, each in rows if each.kind == "unexpected")])
        user.click("Explain")
        user.type("Reason", "A clerk posted it")
    user.edit("explain a difference", confirm(user))


def make_rulings(user):
    go(user, "Representative cases", "All runs")
    rule_on_runs(user, 1, "one run")
    rule_on_runs(user, MANY_ROWS, f"{MANY_ROWS} runs")
    go(user, "Plan", "Faults")
    edit_cells(user, "a table cell", 1, "No")
    edit_cells(user, "a cell of every row", MANY_ROWS, "Yes")


def make_edits(user):
    go(user, "Identification", "Details")
    type_into(user, "type on Identification", "Customer", "Another customer")
    undo_and_redo(user, "typing")
    (explain_a_difference if is_queue(user) else confirm_risk)(user)
    go(user, "Plan", "Policy")
    user.edit("change the policy", user.find("Irreversible", QCheckBox).click)
    go(user, "Plan", "Targets")
    type_into(user, "change a target", "Valid trials a case", "5")
    go(user, "Deployment", "Operational model")
    type_into(user, "type on Deployment", "Scheduling", "Every night")
    go(user, "Economics", "Inputs")
    for volume in ("1200", "1300"):
        type_into(user, "type on Economics", "Runs", volume)
    go(user, "Decision", "Boundary and limits")
    type_into(user, "type on Decision", "Boundary", "Invoices under the limit")
    go(user, "Decision", "Write-ups")
    type_into(user, "type in a write-up", "What", "It posted twice")
    go(user, "Decision", "Boundary and limits")
    type_into(user, "give a ground for a no-go", "Own grounds", "The owner has left")
    assert user.assessment.recommendation == "no-go"
    user.edit("undo the no-go", user.menus.undo.trigger)


def review_scrub(user):
    with user.doing("show Scrub review"):
        user.step("Scrub review")
        rest(user)
    texts = user.page.texts
    with user.doing("go to a masked text"):
        texts.view.setFocus()
        pause(100)  # Only what was painted can be approved.
        if texts.approve.text().startswith("Go to"):
            texts.approve.click()
    user.edit("approve a page of text", key(texts.view, Qt.Key.Key_A))
    with user.doing("list the data files' text"):
        texts.data_files.setChecked(True)
        rest(user)
    with user.doing("filter the text"):
        for letter in "inv":
            QTest.keyClicks(texts.search, letter)
            pause(60)
        texts.search.clear()
    if not is_queue(user):
        review_screenshots(user)
    go(user, "Scrub review", "Word list")
    type_into(user, "type in the word list", "Word list", "Zanzibar")
    with user.doing("follow the word list"):
        rest(user)


def review_screenshots(user):
    go(user, "Scrub review", "Screenshots")
    work_table(user, "Screenshots", "after")
    with user.doing("show a screenshot"):
        select_first(user.table("Screenshots"), 1)
        rest(user)
    user.edit("approve a screenshot", key(user.find("Screenshots", QTableView), Qt.Key.Key_A))


def export_as(user, kind, out):
    with user.doing(f"preview the {kind.lower()} report"):
        user.step("Report")
        user.choose("Edition", kind)
        user.wait_for(lambda: not user.page.preview.is_busy)
        assert user.page.preview.prepared, user.page.preview.refusal
    with user.doing(f"export the {kind.lower()} pack"):
        user.click("Export")
        user.type("Save in", str(out.parent))
        user.type("Name", out.name)
        user.click("Sign and export")
        assert "Checked: intact" in user.text(), user.text()
        user.click("Close")


def export_and_review(user, scratch):
    go(user, "Report", "Branding")
    pause(1500)
    type_into(user, "type while the preview is made", "Firm", "A firm")
    export_as(user, "Reviewer", scratch / "scrubbed")
    export_as(user, "Customer", scratch / "raw")
    with user.doing("compare with a pack"):
        user.menus.compare()
        user.click("Choose a folder")
        user.pick_path(scratch / "raw")
        rest(user)
        assert user.window.context.compared, user.text()
    go(user, "Identification", "Details")
    with user.doing("verify a pack"):
        user.open(scratch / "raw")
        assert user.window.context.review.verification.passed
    show_pages(user, "review")


def import_all(user, evidence, scratch):
    needs_reconciling = is_queue(user)
    with user.doing("close"):
        user.window.show_start()
        rest(user)
    with user.doing("make a project"):
        user.new_project(scratch, "imported")
    with user.doing("preview an import"):
        user.drop(*([evidence / name for name in QUEUE_FILES] if needs_reconciling else [evidence]))
    with user.doing("import"):
        user.click("Import")
        assert user.assessment.facts.evidence.runs, user.text()
    if needs_reconciling:
        with user.doing("record a reconciliation"):
            user.click("Record")
            user.click("Record")
            assert is_queue(user), user.text()


def tour(user, evidence, scratch, parts):
    pause(100)
    user.wait_for(lambda: not is_any_running())
    with user.doing("open the project"):
        user.open(scratch / "project")
    with user.doing("look at the first page"):
        pause(3000)
    for part, walk in (
        ("pages", show_pages),
        ("tables", use_tables),
        ("rulings", make_rulings),
        ("edits", make_edits),
        ("scrub", review_scrub),
        ("export", lambda user: export_and_review(user, scratch)),
        ("import", lambda user: import_all(user, evidence, scratch)),
    ):
        if part in parts:
            walk(user)
    if not user.window.context.read_only:
        with user.doing("begin a preview"):
            user.step("Report")
            pause(2000)


def main(evidence, scratch, *parts):
    figures = {}

    def drive():
        (window,) = (w for w in QApplication.topLevelWidgets() if isinstance(w, MainWindow))
        user = TimedUser(window)
        sys.excepthook = fail
        tour(user, Path(evidence), Path(scratch), parts)
        user.activity, figures["quit_at"] = "quit during a preview", time.time()
        window.close()
        user.beat()
        figures.update(
            platform=QGuiApplication.platformName(),
            edit_ms=user.edits.by_activity,
            judging_edit_ms=user.judging_edits.by_activity,
            freeze_ms=user.freezes.by_activity,
        )

    def fail(*error):
        traceback.print_exception(*error)
        os._exit(1)

    def driven_exec(app, run_loop=QApplication.exec):
        QTimer.singleShot(0, drive)
        return run_loop()

    QApplication.exec = driven_exec
    del sys.argv[1:]
    with suppress(SystemExit):
        workbench()
    print(json.dumps(figures))


if __name__ == "__main__":
    main(*sys.argv[1:])
