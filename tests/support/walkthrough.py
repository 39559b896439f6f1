"""The walk of docs/walkthrough.md, by clicks and keys. Run as a script, it takes its pictures:

    PYTHONPATH=tests python -m support.walkthrough

No picture may show a dialog with a path in it.
"""

import os
import subprocess
import tempfile
from pathlib import Path

from PIL import Image, ImageQt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QApplication
from pytestqt.qt_compat import qt_api
from pytestqt.qtbot import QtBot

from support.window import User

IMAGES = Path(__file__).parents[2] / "docs" / "images"
REASONS = "Supplier # is blocked for posting\nOrder # has no goods receipt"
ECONOMICS = {
    "Runs a month": "4200",
    "Manual minutes a run": "5",
    "Residual review minutes a run": "0.25",
    "Hourly rate": "38",
    "Intervention rate": "4%",
    "Minutes an intervention": "9",
    "Production cost a month": "2600",
    "Sprint cost": "14000",
    "Pilot cost": "16000",
}


def walk(user, folder, look):
    """Give the two packs. `look` is called with a name wherever the manual shows the window."""
    _save_practice_files(user, folder)
    user.new_project(folder, "Supplier invoices")
    _plan(user, look)
    _identify(user, folder / "practice-files", look)
    _class_and_cover(user, look)
    _waive_faults(user)
    _reconcile(user, look)
    _deploy_and_cost(user)
    user.step("Scrub review")
    user.wait_for(lambda: "to approve" in user.text())
    look("scrub-review")
    _decide(user, look)
    return _export(user, folder)


def _save_practice_files(user, folder):
    (action,) = (a for a in user.window.findChildren(QAction) if "practice files" in a.text())
    action.trigger()
    user.wait_for(lambda: user.dialog and "practice" in user.dialog.windowTitle())
    user.type("Save in", str(folder))
    user.click("Save")


def _plan(user, look):
    user.tab("Targets")
    user.type("Expected business exceptions", REASONS)
    look("plan")
    user.tab("Freeze and print")
    user.click("Freeze the plan")
    user.click("Freeze")


def _identify(user, files, look):
    user.step("Identification")
    user.drop(files)
    look("import")
    user.click("Import")
    assert "Files and rules" in [user.page.tabs.tabText(n) for n in range(user.page.tabs.count())]
    user.step("Identification")
    user.type("Customer", "Example Pumps (synthetic)")
    user.type("Workflow name", "Post supplier invoices")
    user.type("Application", "Example ERP")
    user.type("Application version", "12.4")
    user.choose("Substrate", "Windows")
    user.type("Environment", "Acceptance copy")
    user.type("Engine versions", "UiPath")


def _class_and_cover(user, look):
    user.step("Workflow and risk")
    user.click("Select unconfirmed")
    user.click("Confirm or change risk")
    user.type("Reason", "Only posting changes the ledger.")
    user.click("Confirm")
    user.step("Coverage")
    user.select("Coverage matrix", "Post the invoice")
    user.click("State coverage")
    user.choose("Identity check", "Yes")
    user.choose("Effect contract", "No")
    user.type("Reconciliation", "The ledger is agreed to statements each month.")
    user.click("Save")
    look("ruling")
    user.click("Make the ruling")
    user.step("Representative cases")
    look("cases")


def _waive_faults(user):
    user.step("Fault campaign")
    user.click("Gap: Required fault classes")
    user.click("Waive")
    user.type("Reason", "No faults were staged.")
    user.click("Waive")
    user.click("Make the ruling")


def _reconcile(user, look):
    user.step("Reconciliation")
    user.click("Record")
    user.click("Record")
    look("window")


def _deploy_and_cost(user):
    user.step("Deployment")
    user.choose("Most sensitive data", "Confidential")
    user.choose("Where the application is", "Only inside")
    user.tab("Operational model")
    user.type("Scheduling", "Every hour on working days")
    user.type("Halt routing", "To the accounts payable inbox")
    user.type("Who reviews", "The team lead, each morning")
    user.step("Economics")
    for label, value in ECONOMICS.items():
        user.type(f"{label}: expected", value)
    user.click("Attribute inputs")
    user.type("Source", "The customer's estimate")
    user.click("Fill in")
    user.tab("Currency")
    user.type("Currency", "EUR")


def _decide(user, look):
    user.step("Decision")
    user.tab("Boundary")
    user.type("Boundary", "This version of the robot, posting supplier invoices in Example ERP.")
    user.tab("Basis")
    user.click("Sign off")
    user.click("Sign off")
    look("decision")


def _export(user, folder):
    user.step("Report")
    user.click("Export")
    user.choose("Who is it for", "Both")
    user.type("Save in", str(folder))
    user.click("Sign and export")
    assert "Checked: intact" in user.text(), user.text()
    user.click("Close")
    return sorted(folder.glob("*-edition-*"))


def _keep(picture, name):
    """With a palette, a screenshot takes a third of the room. This method keeps the icons' hues."""
    few = picture.convert("RGB").quantize(256, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE)
    few.save(IMAGES / f"{name}.png", optimize=True)


def take_pictures(folder):
    os.environ |= {"WORKBENCH_HOME": str(folder / "home"), "QT_QPA_PLATFORM": "offscreen"}
    qt_api.set_qt_api("pyside6")
    _application = QApplication([])
    with User(QtBot(None), real_children=True) as user:

        def look(name):
            user.qtbot.wait(500)
            _keep(ImageQt.fromqimage(user.front.grab().toImage()), name)

        customers, _ = walk(user, folder, look)
    page = ["pdftoppm", "-singlefile", "-r", "100", "-png", customers / "report.pdf", folder / "1"]
    subprocess.run(page, check=True)
    _keep(Image.open(folder / "1.png"), "report")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        take_pictures(Path(scratch))
