"""The openadapt-flow preset, against the engine itself and its own mock clinic on loopback.

It runs only where WORKBENCH_TEST_FLOW names an environment that holds the engine, and
PLAYWRIGHT_BROWSERS_PATH a browser for it. docs/architecture.md has the commands.
"""

import os
import subprocess
from pathlib import Path

import pytest
from support.ledger_app import run_campaign
from support.status import figures, status

from workbench.actions.importing.import_plan import import_paths
from workbench.runner.presets import FLOW_STAYS_LOCAL

ENGINE = Path(os.environ.get("WORKBENCH_TEST_FLOW", "")) / "bin"
pytestmark = pytest.mark.skipif(
    not os.environ.get("WORKBENCH_TEST_FLOW"), reason="WORKBENCH_TEST_FLOW names no engine"
)

NOTE = "Synthetic follow-up in two weeks"
SERVE = (
    "import sys; from openadapt_flow.mockmed.fault_server import serve;"
    "print(serve()[0], flush=True); sys.stdin.read()"
)
RESET = (
    "import sys, urllib.request as web;"
    "web.build_opener(web.ProxyHandler({})).open(sys.argv[1], b'{}')"
)


@pytest.fixture
def environment(tmp_path):
    (tmp_path / "home").mkdir()
    return os.environ | FLOW_STAYS_LOCAL | {"HOME": str(tmp_path / "home")}


@pytest.fixture
def clinic(environment):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([ENGINE / "python", "-c", SERVE], env=environment, **pipes) as server:
        yield server.stdout.readline().strip()


def test_the_preset_verifies_a_saved_note_and_catches_one_that_is_not_saved(
    session, clinic, environment, tmp_path, python
):
    recording, bundle = tmp_path / "recording", tmp_path / "bundle"
    for arguments in (
        ["demo-record", "--out", recording, "--note-text", NOTE, "--param-name", "note"],
        ["compile", recording, "--out", bundle, "--name", "clinic-note"],
    ):
        made = [ENGINE / "openadapt-flow", *arguments]
        subprocess.run(made, env=environment, cwd=tmp_path, check=True, timeout=600)
    import_paths(session, [bundle])

    check = {"via": "http", "url": f"{clinic}api/db", "records": "records"}
    plan = {
        "tool": "openadapt-flow",
        "flow": {"program": str(ENGINE / "openadapt-flow"), "url": f"{clinic}?fault=ok"},
        "folder": str(tmp_path),
        "bundle": "bundle",
        "environment": {"HOME": environment["HOME"]},
        "reset": python(RESET, f"{clinic}api/reset"),
        "check": check | {"fields": {"note": "{{note}}"}},
        "cases": {"saved": {"parameters": {"note": "Review in {{trial}} weeks"}}},
    }
    session.edit("Plan", {"running.campaign": plan})
    assert run_campaign(session).problems == []
    assert figures(session, "trials", "verified") == (3, 3)

    # The clinic now shows its banner, and stores nothing.
    lossy = {"flow.url": f"{clinic}?fault=no_persist", "cases.lost.parameters": {"note": NOTE}}
    session.edit("Plan", {f"running.campaign.{key}": value for key, value in lossy.items()})
    assert run_campaign(session).problems == []
    assert figures(session, "trials", "silent_incorrect_successes") == (6, 3)
    assert status(session)["recommendation"] == "no-go"
    for trial in session.assessment.sprint.trials:
        assert trial.link == "bundle-digest" and trial.run.steps[0].before
