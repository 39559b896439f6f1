"""Where a project lies, and who else has it open."""

import json
import os
import shutil
import subprocess
import sys

import pytest
from PySide6.QtWidgets import QLineEdit
from support import engine
from support.disk import copy_of, files_in, fingerprint, zip_of
from support.faults.stories import state_of

from workbench.actions.session import Session
from workbench.base.errors import Refusal
from workbench.pack.verify import verify

CUSTOMER = "identification.customer"
COMMANDS = """
import json, sys
from workbench.cli.main import run

for arguments in json.load(sys.stdin):
    assert run([sys.argv[1] + a[1:] if a[0] == "@" else a for a in arguments]) == 0, arguments
"""
TYPIST = """
import sys
from pathlib import Path
from workbench.actions.session import Session

with Session.open(Path(sys.argv[1])) as session:
    print("open", flush=True)
    for number in range(10**6):
        session.edit("Edit", {"plan.targets.verified_rate": 0.5 + number % 2 / 4})
"""


def test_a_read_only_project_can_be_read_and_exported_and_says_why(go, disk, workbench, user):
    project = copy_of(go.project, disk.path / "project")
    with disk.read_only():
        assert workbench("status", project, "--require", "go").code == 0
        refused = workbench("set", project, CUSTOMER, "Other")
        assert refused.code == 2 and "its folder cannot be written" in refused.err
        user.open(project)
        assert "Read-only: its folder cannot be written" in user.text()
        user.step("Identification")
        assert user.find("Customer", QLineEdit).isReadOnly()
        pack = disk.path.with_name("pack")
        ran = workbench("export", project, "--out", pack, "--raw", "--one-time-key")
    assert ran.code == 0 and "journal will not record this export" in ran.err
    assert verify(pack).passed


def test_beside_a_process_that_keeps_saving_the_window_and_commands_only_read(
    tmp_path, workbench, user
):
    Session.create(project := tmp_path / "project").close()
    with subprocess.Popen([sys.executable, "-c", TYPIST, project], stdout=subprocess.PIPE) as first:
        try:
            assert first.stdout.readline().strip() == b"open"
            refused = workbench("set", project, CUSTOMER, "Second")
            assert refused.code == 2 and "open in another window or command" in refused.err
            user.open(project)
            assert "Read-only: it is open in another window or command" in user.text()
            for _ in range(10):
                with Session.open(project, write=False) as reader:
                    journalled = reader.folder.journal.entries[-1].get("terms", {})
                    assert journalled.get("plan") == reader.project.dump_non_defaults().get("plan")
                    assert reader.notice == ""
            assert first.poll() is None
        finally:
            first.kill()
    assert workbench("set", project, CUSTOMER, "Second").code == 0


def test_a_zipped_project_works_elsewhere_without_its_empty_folders(tmp_path, workbench):
    engine.write_campaign(tmp_path / "campaign")
    workbench("new", tmp_path / "project")
    for place, step in enumerate((("import", tmp_path / "campaign"), ("freeze",))):
        project = tmp_path / "project"
        before = state_of(tmp_path)["project"]
        archive = zip_of(project, tmp_path.with_name(f"{tmp_path.name}-{place}.zip"))
        shutil.rmtree(project)
        shutil.unpack_archive(archive, project)
        assert state_of(tmp_path)["project"] == before
        assert workbench(step[0], project, *step[1:]).code == 0


def test_spaces_and_accents_in_every_path_under_the_c_locale(tmp_path, workbench):
    home = tmp_path / "Société Générale #1 (é\u0301tude) 100%"
    engine.write_run(home / "runs" / "ça va", engine.report())
    (home / "runs" / "essais réels.csv").write_text("case_id,trial,outcome\nA,1,success\n")
    lines = [
        ["new", "@/project"],
        ["import", "@/project", "@/runs"],
        ["status", "@/project"],
        ["write", "@/project", "coverage-csv", "--out", "@/coverage.csv"],
    ]
    ran = subprocess.run(
        [sys.executable, "-c", COMMANDS, home],
        input=json.dumps(lines).encode(),
        env=os.environ | {"LC_ALL": "C", "WORKBENCH_HOME": str(home / "données")},
        capture_output=True,
    )
    assert ran.returncode == 0, ran.stderr
    moved = (home / "project").rename(tmp_path / "déplacé ici")
    with Session.open(moved) as session:
        paths = [file.path for file in session.folder.files()]
    assert {"runs/ça va/report.json", "runs/essais réels.csv"} <= set(paths)


def test_a_project_that_is_moved_while_open_says_so_and_is_not_made_anew(session, tmp_path):
    moved = session.folder.path.rename(tmp_path / "moved")
    with pytest.raises(Refusal, match="Put it back"):
        session.edit("Edit", {CUSTOMER: "Example Ltd"})
    moved.rename(session.folder.path)
    session.edit("Edit", {CUSTOMER: "Example Ltd"})


def test_nothing_depends_on_the_cache(project, workbench):
    expected, cache = workbench("status", project, "--json"), project / "cache"
    cache.mkdir(exist_ok=True)
    for path in [*files_in(cache), cache / "index.json", cache / "rubbish"]:
        path.write_bytes(b'{"recommendation": "no-go", \xff')
    assert workbench("status", project, "--json") == expected
    shutil.rmtree(cache)
    before = fingerprint(project / "evidence")
    assert workbench("status", project, "--json") == expected
    assert workbench("set", project, "branding.firm", "Firm").code == 0
    assert fingerprint(project / "evidence") == before
