"""A disk that fills up at each stage of the work. Nothing is lost, and with room it all works."""

import os
import re

import pytest
from PySide6.QtWidgets import QLineEdit
from support import engine
from support.disk import copy_of
from support.faults.disks import PAGE
from support.faults.stories import NAMES, come_back, listing_of, state_of, story

from workbench.actions.exporting import export
from workbench.actions.session import Session
from workbench.base.errors import Refusal
from workbench.pack.verify import verify
from workbench.storage import closed_project

IS_THOROUGH = "WORKBENCH_KILLS" in os.environ
QUICK = ("create", "save", "import-table", "export-zip", "side-output")


def rooms():
    """A page more each time, and then larger strides, since a pack has hundreds."""
    pages = 0
    while True:
        yield pages * PAGE
        pages += 1 + (pages // 32 if IS_THOROUGH else pages // 8 * 32)


@pytest.mark.parametrize("name", NAMES if IS_THOROUGH else QUICK)
def test_each_step_is_refused_whole_until_there_is_room(name, base, disk):
    told, home = story(name, base), disk.path / "home"
    for done, step in enumerate(told.begin(home)):
        for room in rooms():
            try:
                with disk.with_room(room):
                    step()
                break
            except Refusal as refusal:
                assert re.search(disk.full, str(refusal))
            if closed_project.is_unfinished(home / "project"):
                break  # It is past the point of return, and coming back finishes it.
            assert listing_of(home) == told.listings[done], room
            assert state_of(home) == told.states[done], room
        assert room > 0
        come_back(home)
        assert state_of(home) == told.states[done + 1]


def test_a_pack_on_another_disk_stands_when_the_journal_has_no_room(
    go, disk, tmp_path, workbench, monkeypatch
):
    if not disk.is_mounted:
        pytest.skip("this needs two disks")
    project = copy_of(go.project, disk.path / "project")
    monkeypatch.setattr(export, "_compose", lambda *_: lambda: go.prepared)
    with disk.with_room(0):
        ran = workbench("export", project, "--out", tmp_path / "pack", "--raw", "--one-time-key")
    assert ran.code == 0 and "journal does not record it" in ran.err
    assert verify(tmp_path / "pack").passed


def test_the_window_keeps_what_was_typed_and_goes_on_once_there_is_room(user, disk, tmp_path):
    engine.write_campaign(tmp_path / "campaign")
    project = disk.path / "project"
    Session.create(project).close()
    user.open(project)
    user.step("Identification")
    before = listing_of(project)
    with disk.with_room(0):
        user.type("Customer", "Example Ltd")
        assert "Not saved. Customer ‘Example Ltd’" in user.text()
        assert re.search(disk.full, user.text())
        user.drop(tmp_path / "campaign")
        user.click("Import")
        assert re.search(disk.full, user.text())
        user.click("Close")
    assert listing_of(project) == before
    assert user.find("Customer", QLineEdit).text() == "Example Ltd"
    user.import_(tmp_path / "campaign")
    user.press("Ctrl+W")
    with Session.open(project) as session:
        assert session.project.identification.customer == "Example Ltd"
        assert len(session.evidence.runs) == 3
