"""The pilot's page, by clicks and keys."""

import threading

import pytest
from PySide6.QtWidgets import QSlider
from support.window import User

from workbench.methods.pilot.actions import files


@pytest.fixture
def open_page(pilot, qtbot):
    with User(qtbot) as user:

        def opened():
            pilot.session.close()
            user.open(pilot.session.folder.path)
            user.step("Measurement pilot")
            return user

        yield opened


def test_adjudicating_moving_the_threshold_and_stopping(pilot, open_page):
    items = pilot.items(3, "sound", "sound", confidence=0.9)
    pilot.run(items + pilot.items(1, "", "flawed", confidence=0.6))
    rating = {"item_id": "item-4", "lane": "claims", "reason": "It reads so"}
    pilot.load([rating | {"rater": f"For {o}", "outcome": o} for o in ("sound", "flawed")])
    user = open_page()
    assert "The system answered 100% of the items" in user.text()

    user.tab("Adjudication")
    user.select("Disputed items", "item-4")
    user.click("Adjudicate")
    assert "For flawed · flawed · It reads so" in user.text()
    user.type("Reason", "Plainly sound")
    user.click("Record")
    assert user.assessment.metrics["pilot.claims.accuracy"].value == 0.75

    user.tab("Threshold")
    assert "Answers wrong\n25%" in user.text()
    user.find("Least confidence to answer", QSlider).setValue(70)
    user.wait_for(lambda: "Answers wrong\n0%" in user.text())
    assert "Candidates answered\n75%" in user.text()

    user.tab("Decisions")
    assert "the evidence allows: revise and retest" in user.text()
    user.tab("Stops")
    user.select("Stop conditions", "Unauthorised disclosure")
    user.click("Rule on the stop")
    user.type("Reason", "A log was mailed out")
    user.click("Record")
    assert user.assessment.recommendation == "no-go"


def test_registering_drawing_and_writing_sheets(pilot, open_page, tmp_path, monkeypatch):
    threads, read_grids = [], files.read_grids

    def watched(*given, **options):
        threads.append(threading.current_thread())
        return read_grids(*given, **options)

    monkeypatch.setattr(files, "read_grids", watched)
    population = pilot.write([{"item_id": f"item-{n}", "content": "Text"} for n in range(50)])
    pilot.set({"pilot.enabled": True})
    user = open_page()
    user.tab("Registration")
    user.type("Accountable owner", "First Person")
    user.tab("Lanes")
    user.click("Add a lane")
    user.type("Name", "tone")
    user.type("Unit of analysis", "A reply")
    user.click("Add")
    user.type("Limit on that error", "5%")
    stated = user.assessment.project.pilot
    assert (stated.registration.owner, stated.lanes["tone"].error_limit) == ("First Person", 0.05)

    user.tab("Sampling")
    user.click("Draw a sample")
    user.pick_path(population)
    for name, text in (("Lane", "tone"), ("Items to draw", "200"), ("Seed", "1")):
        user.type(name, text)
    user.click("Draw")
    assert "cannot be drawn from 50 items" in user.text()
    user.click("Close")
    user.click("Draw a sample")
    user.pick_path(population)
    user.type("Items to draw", "20")
    user.click("Draw")
    assert user.assessment.metrics["pilot.tone.items"].value == 16
    user.click("Rating sheets")
    user.type("Raters", "First")
    user.type("Folder", str(tmp_path / "sheets"))
    user.click("Write")
    user.wait_for(lambda: "1 file in" in user.text())
    assert [path.name for path in (tmp_path / "sheets").iterdir()] == ["rater-1-first-RAW.xlsx"]

    user.click("Close")
    (sheet,) = (tmp_path / "sheets").iterdir()
    rows = list(files.read_plain(sheet, ["code"]).rows.values())
    threads.pop()
    user.click("Read filled sheets")
    user.pick_path(pilot.write([row | {"outcome": "fine"} for row in rows]))
    user.wait_for(lambda: f"Read {len(rows)} ratings" in user.text())
    assert len(threads) == 3 and threading.main_thread() not in threads


def test_an_assistant_is_identified_without_steps_or_a_substrate(pilot, open_page):
    pilot.run()
    user = open_page()
    user.step("Identification")
    assert "hold 20 cases" in user.text()
    assert not [word for word in ("0 steps", "Substrate") if word in user.text()]
