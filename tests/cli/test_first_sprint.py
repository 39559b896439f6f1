"""A first sprint by the command line, on the practice files, with only what the commands print."""

import json
import os
import re
import shlex
from pathlib import Path

import mslex
import pytest

PACKAGE = "sent/PostSupplierInvoices.1.4.2.nupkg"


@pytest.fixture
def project(workbench):
    assert workbench("demo", "--files", "sent").code == 0
    workbench("new", "p")
    return "p"


def _findings(workbench, project="p"):
    status = json.loads(workbench("status", project, "--json").out)
    return {finding["code"]: finding for finding in status["findings"]}


def _example(workbench, code):
    said = workbench("status", "p").out.partition(f"[{code}]")[2].partition("\n\n")[0]
    (command,) = re.findall("For example: workbench (.+)", said)
    for blank, value in ("DIR", "p"), ("CLASS", "consequential"), ("present|absent", "present"):
        command = command.replace(blank, value)
    assert not re.search(r"[{}]|--%", command)  # Every shell takes it as it is.
    return (mslex.split if os.name == "nt" else shlex.split)(command)


def test_the_practice_files_never_go_among_other_files(workbench, tmp_path):
    (tmp_path / "sent").mkdir()
    (tmp_path / "sent" / "ledger-synthetic.csv").write_text("mine")
    ran = workbench("demo", "--files", "sent")
    assert ran.code == 2 and "not empty" in ran.err
    assert [path.read_text() for path in (tmp_path / "sent").iterdir()] == ["mine"]


def test_a_queues_bookkeeping_needs_no_guard(workbench, project):
    workbench("import", project, PACKAGE)
    assert _findings(workbench)["coverage-unknown"]["evidence"] == ["step:Main/Click_2"]


@pytest.mark.parametrize(
    ("source", "code"),
    [
        ("sent/queue-synthetic.csv", "no-steps"),
        ("sent/queue-synthetic.csv", "exceptions-not-ruled"),
        ("sent/queue-synthetic.csv", "fault-class-not-exercised"),
        (PACKAGE, "unconfirmed-risk"),
        (PACKAGE, "coverage-unknown"),
    ],
)
def test_the_example_under_a_gap_answers_it(workbench, project, source, code):
    workbench("import", project, source)
    before = _findings(workbench)[code]
    ran = workbench(*_example(workbench, code))
    assert ran.code == 0, ran.err
    assert _findings(workbench).get(code) != before


@pytest.mark.parametrize(
    ("key", "value", "said"),
    [
        ("exceptions.Blocked", '{"by": "A"}', "by (needed), reason (needed)"),
        ("workflow.steps", '["Post"]', "with keys and values. The keys here are step_id (needed)"),
        ("waivers.drift", '{"by": "A", "reason": "B"}', "benign_drift"),
    ],
)
def test_a_refused_record_says_what_would_be_taken(workbench, project, key, value, said):
    ran = workbench("set", project, key, value)
    assert ran.code == 2 and said in ran.err


def test_the_walkthroughs_commands_reach_a_verified_no_go(workbench):
    page = (Path(__file__).parents[2] / "docs" / "walkthrough.md").read_text("utf-8")
    script = page.partition("```sh\n")[2].partition("```")[0].replace("\\\n", "")
    for line in script.splitlines():
        ran = workbench(*shlex.split(line)[1:])
        assert ran.code == 0, (line, ran.err)
    assert re.search("Recommendation: +No-go", ran.out)
    assert len(_findings(workbench, "invoices")["silent-incorrect-success"]["evidence"]) == 3
