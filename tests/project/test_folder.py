"""The project on disk, through crashes, full disks and second writers."""

import errno
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support import engine
from support.disk import edit_json, fingerprint, truncate
from support.status import status, take

from workbench.actions.session import Session
from workbench.base import files
from workbench.base.errors import Refusal

RATE = "plan.targets.verified_rate"


@pytest.fixture
def folder(session):
    """A closed project with two journal entries."""
    session.edit("Edit", {RATE: 0.95, "identification.customer": "Żabka 商店"})
    session.close()
    return session.folder.path


def disk_full(*_):
    raise OSError(errno.ENOSPC, "No space left on device")


def rate_in(folder):
    with Session.open(folder, write=False) as opened:
        return opened.project.plan.targets.verified_rate


def test_a_moved_project_needs_nothing_it_left_behind(session, tmp_path):
    engine.write_campaign(tmp_path / "campaign")
    take(session, tmp_path / "campaign")
    report = next((tmp_path / "campaign").rglob("run/report.json")).read_bytes()
    session.close()
    shutil.rmtree(tmp_path / "campaign")
    with Session.open(session.folder.path.rename(tmp_path / "moved")) as moved:
        assert status(moved) == status(session)
        assert moved.folder.store.read(engine.sha256(report)) == report


@pytest.mark.parametrize(("owner", "name"), [(os, "fsync"), (Path, "replace")])
def test_a_failed_save_changes_nothing(session, monkeypatch, owner, name):
    before = fingerprint(session.folder.path)
    with monkeypatch.context() as patch:
        patch.setattr(owner, name, disk_full)
        with pytest.raises(Refusal, match="No space left"):
            session.edit("Edit", {RATE: 0.5})
    assert fingerprint(session.folder.path) == before
    assert (session.project.plan.targets.verified_rate, session.undoable) == (0.9, None)
    session.edit("Edit", {RATE: 0.6})
    assert rate_in(session.folder.path) == 0.6


def test_an_error_after_the_file_is_in_place_leaves_a_project_that_opens(session, monkeypatch):
    def fail_once_in_place(folder):
        if b"verified_rate" in (folder / "project.json").read_bytes():
            disk_full()

    monkeypatch.setattr(files, "sync_folder", fail_once_in_place)
    session.edit("Edit", {RATE: 0.5})
    assert rate_in(session.folder.path) == 0.5


def test_a_crash_between_journal_and_project_keeps_the_import(session, tmp_path):
    path = session.folder.path / "project.json"
    earlier = path.read_bytes()
    engine.write_run(tmp_path / "one", engine.report())
    take(session, tmp_path / "one")
    session.close()
    path.write_bytes(earlier)
    with Session.open(path.parent) as opened:
        assert len(opened.evidence.runs) == 1


@pytest.mark.parametrize(
    ("alter", "cause"),
    [
        (lambda lines: [lines[0], lines[1].replace(b"0.95", b"0.55")], "line 2: .*changed"),
        (lambda lines: [lines[0], lines[1].replace(b'"plan",', b'"freeze",')], "line 2: .*changed"),
        (lambda lines: lines[::-1], "line 1: .*changed"),
        (lambda lines: lines[1:], "line 1: .*changed"),
        (lambda lines: [lines[0], b"note\n", lines[1]], "line 2: .*not a journal entry"),
        (lambda lines: lines[:1], "lacks entries"),
    ],
)
def test_an_altered_journal_is_refused(folder, alter, cause):
    journal = folder / "journal.jsonl"
    journal.write_bytes(b"".join(alter(journal.read_bytes().splitlines(keepends=True))))
    with pytest.raises(Refusal, match=cause):
        Session.open(folder)


@pytest.mark.parametrize(
    "alter",
    [
        lambda content: content + b'{"number":3,"at":"20',
        lambda content: content.rstrip(),
        lambda content: content.replace(b"\n", b"\r\n"),
    ],
    ids=["torn", "no last line end", "windows line ends"],
)
def test_the_journal_carries_on(folder, alter):
    journal = folder / "journal.jsonl"
    journal.write_bytes(alter(journal.read_bytes()))
    with Session.open(folder) as opened:
        opened.edit("Edit", {RATE: 0.99})
    with Session.open(folder) as opened:
        assert [entry.number for entry in opened.folder.journal.entries] == [1, 2, 3]


@pytest.mark.parametrize("damage", [truncate, lambda path: edit_json(path, {"plan": 7})])
def test_the_last_good_copy_is_opened_and_the_damaged_one_kept(folder, damage):
    damage(folder / "project.json")
    damaged = (folder / "project.json").read_bytes()
    with Session.open(folder) as opened:
        assert "last good copy" in opened.notice
        assert opened.project.identification.customer == "Żabka 商店"
        opened.edit("Edit", {RATE: 0.99})
    assert [path.read_bytes() for path in folder.glob("project.damaged-*")] == [damaged]
    assert rate_in(folder) == 0.99


def test_a_deleted_project_file_is_recovered(folder):
    (folder / "project.json").unlink()
    assert rate_in(folder) == 0.95


def test_with_no_good_copy_the_damage_is_named(folder):
    for path in folder.glob("project*.json"):
        truncate(path)
    with pytest.raises(Refusal, match=r"project\.json: it is cut short"):
        Session.open(folder)


def test_a_newer_format_is_refused_and_untouched(folder):
    edit_json(folder / "project.json", {"format_version": 99, "added_later": True})
    (folder / ".lock").unlink(missing_ok=True)
    before = fingerprint(folder)
    with pytest.raises(Refusal, match=r"format version 99.*newer workbench"):
        Session.open(folder)
    assert fingerprint(folder) == before


def test_another_tools_folder_is_neither_opened_nor_overwritten(tmp_path):
    engine.write(tmp_path / "theirs/project.json", {"revision": 3})
    before = fingerprint(tmp_path)
    with pytest.raises(Refusal, match="not a workbench project"):
        Session.open(tmp_path / "theirs")
    with pytest.raises(Refusal, match="not empty"):
        Session.create(tmp_path / "theirs")
    assert fingerprint(tmp_path) == before


def test_a_second_writer_reads_only_until_the_first_closes(session, tmp_path):
    path = session.folder.path
    with Session.open(path) as second:
        with pytest.raises(Refusal, match="another window"):
            second.edit("Edit", {RATE: 0.5})
        with pytest.raises(Refusal, match="another window"):
            take(second, tmp_path)
    script = (
        "import pathlib, sys; from workbench.actions.session import Session;"
        "print(Session.open(pathlib.Path(sys.argv[1])).read_only)"
    )
    assert b"another window" in subprocess.check_output([sys.executable, "-c", script, path])
    session.close()
    with Session.open(path) as third:
        assert third.read_only == ""


def test_a_changed_stored_file_is_noticed_and_importing_again_mends_it(session, tmp_path):
    digest = engine.write_run(tmp_path / "one", engine.report())
    take(session, tmp_path / "one")
    store = session.folder.store
    truncate(store.path(digest))
    with pytest.raises(Refusal, match="changed since it was imported"):
        store.read(digest)
    take(session, tmp_path / "one")
    assert store.read(digest)
