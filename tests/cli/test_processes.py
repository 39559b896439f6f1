"""The command line as a process of its own."""

import json
import os
import subprocess
import sys
from pathlib import Path

from support.disk import copy_of
from support.engine import write_campaign
from support.packs import empty_specimen, pages_of

WITHOUT_THE_WINDOW = """
import sys
from workbench.cli.main import run

for line in sys.argv[1:]:
    assert run(line.split()) == 0, line
run(["doctor"])
print("Qt:", [name for name in sys.modules if name.startswith(("PySide6", "shiboken6"))])
"""


def python(*arguments, **options):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
    return subprocess.run([sys.executable, *arguments], text=True, timeout=300, **options)


def test_the_demo_and_the_other_commands_run_without_qt(tmp_path):
    write_campaign(tmp_path / "evidence")
    lines = (
        "demo --out demo",
        "verify demo --json",
        "new project",
        "import project evidence",
        "set project economics.runs_per_month 10",
        "get project",
        "status project",
    )
    ran = python("-c", WITHOUT_THE_WINDOW, *lines, cwd=tmp_path)
    assert ran.returncode == 0, ran.stderr
    assert ran.stdout.endswith("Qt: []\n")
    assert "Recommendation:     Go\n" in ran.stdout
    assert f"Report: {Path('demo/report.pdf')}" in ran.stdout
    assert all("SYNTHETIC SAMPLE" in page for page in pages_of(tmp_path / "demo/report.pdf"))


def test_a_failed_check_prints_json_alone_and_fails_even_unread(tmp_path, tmp_path_factory):
    pack = copy_of(empty_specimen(tmp_path_factory.getbasetemp()).pack, tmp_path / "pack")
    (pack / "report.pdf").write_bytes(b"%PDF-1.7 and no more")
    ran = python("-m", "workbench", "verify", pack, "--json")
    assert (ran.returncode, ran.stderr) == (1, "")
    assert json.loads(ran.stdout)["signed"] is False

    reading, writing = os.pipe()
    os.close(reading)
    unread = python("-m", "workbench", "verify", pack, "--json", stdout=writing)
    os.close(writing)
    assert (unread.returncode, unread.stderr) == (1, "")


def test_a_terminal_that_knows_only_ascii(tmp_path, workbench):
    workbench("new", "project")
    workbench("set", "project", "identification.workflow_name", "請求書")
    narrow = os.environ | {"PYTHONIOENCODING": "ascii"}
    ran = python("-m", "workbench", "status", "project", env=narrow, encoding="utf-8")
    # On Windows, a pipe always gets UTF-8.
    assert (ran.returncode, ran.stdout[:3]) == (0, "請求書" if os.name == "nt" else "???")
