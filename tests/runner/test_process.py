"""Commands: their time limit, their output, and what their ending means."""

import base64
import html
import json
import os
import re
from urllib.parse import quote, quote_plus

import psutil
import pytest

from workbench.base.errors import Cancelled
from workbench.base.progress import Progress
from workbench.model.project.running import Launch
from workbench.runner.process import (
    MOST_OUTPUT,
    Ending,
    Identity,
    Launcher,
    ProcessResult,
    end_orphan,
)
from workbench.runner.redaction import Secrets
from workbench.runner.trial_record import said_by

SECRET = 'pä55/"word" & more'
# The grandchild leaves the process group, and ignores a polite request to end.
GRANDCHILD = (
    "import os, signal, time; signal.signal(signal.SIGTERM, signal.SIG_IGN);"
    "print(os.getpid(), flush=True); open('ready', 'w'); time.sleep(60)"
)
PARENT = "import subprocess, sys; subprocess.run(sys.argv[1:], start_new_session=True)"


@pytest.fixture
def launcher(tmp_path):
    return Launcher(Launch(secrets={"TOKEN": "t"}), tmp_path, Secrets({"t": SECRET}))


@pytest.mark.parametrize("how", [Ending.TIMED_OUT, Ending.CANCELLED])
def test_the_whole_tree_is_ended(launcher, python, tmp_path, how, monkeypatch):
    monkeypatch.setattr("workbench.runner.process._GRACE_S", 0.3)

    class OnceReady(Progress):
        def check(self):
            while not (tmp_path / "ready").exists():
                pass
            if how is Ending.CANCELLED:
                raise Cancelled

    ended = launcher.run(python(PARENT, *python(GRANDCHILD)), 0.01, OnceReady())
    assert ended.how is how
    pid = int(ended.output)
    assert not psutil.pid_exists(pid) or psutil.Process(pid).status() == psutil.STATUS_ZOMBIE


def test_a_process_that_took_over_the_id_is_left_alone(python):
    with psutil.Popen(python("import time; time.sleep(60)")) as other:
        assert not end_orphan(Identity(other.pid, other.create_time() - 5))
        assert other.poll() is None
        assert end_orphan(Identity(other.pid, other.create_time()))


def test_a_flood_of_output_keeps_its_end_and_no_part_of_a_secret(launcher, python):
    flood = "import os; print(os.environ['TOKEN'] * 300_000); print('the end')"
    output = launcher.run(python(flood), 60, Progress()).output
    assert len(output) <= MOST_OUTPUT and output.endswith(f"the end{os.linesep}")
    assert "more" not in output


@pytest.mark.parametrize(
    "spelling",
    [
        SECRET,
        json.dumps(SECRET)[1:-1],
        json.dumps(json.dumps(SECRET)[1:-1])[1:-1],
        json.dumps(SECRET)[1:-1].replace("&", r"\u0026").replace("e4", "E4"),
        quote(SECRET),
        quote_plus(SECRET).lower(),
        html.escape(SECRET),
        ascii(SECRET)[1:-1],
        repr(SECRET.encode())[2:-1],
        base64.b64encode(SECRET.encode()).decode(),
    ],
)
def test_a_secret_is_found_as_programs_spell_it(spelling):
    assert Secrets({"t": SECRET}).clean_text(f"<{spelling.rstrip('=')}>") == "<[secret t]>"


@pytest.mark.parametrize("user", ["al", "bob", "anna"])
def test_a_password_is_found_in_a_basic_credential(user):
    header = base64.b64encode(f"{user}:{SECRET}".encode()).decode()
    before, _, after = Secrets({"t": SECRET}).clean_text(header).partition("[secret t]")
    assert len(before) <= 8 and len(after) <= 4


def test_a_mark_is_not_searched_for_another_secret():
    known = Secrets({"a": SECRET, "b": "secret"})
    assert known.clean_text(f"{SECRET} secret") == "[secret a] [secret b]"
    assert known.clean(SECRET.encode("utf-16-le")).decode("utf-16-le") == "[secret a]"


def test_a_token_is_found_without_its_scheme():
    assert Secrets({"t": "Bearer 5f1c9a77e2"}).clean_text("bad 5f1c9a77e2") == "bad [secret t]"


@pytest.mark.parametrize(
    ("code", "output", "outcome", "wrote"),
    [
        (0, "done", "success", "unknown"),
        (3, "", "halt", "unknown"),
        (1, "", "failure", "maybe"),
        (0, 'log\n{"outcome": "halt", "wrote": "no"}\n', "halt", "no"),
        (0, '{"outcome": "failure"}', "failure", "maybe"),
        (1, '{"outcome": "success"}', "failure", "maybe"),
        (0, '{"outcome": "perhaps"}', "failure", "maybe"),
        (0, '{"outcome": "success", "cost": -1}', "failure", "maybe"),
    ],
)
def test_what_an_ending_means(code, output, outcome, wrote):
    said = said_by(ProcessResult(Ending.EXITED, code, 1, output, ""), halt_codes=(3,))
    assert (said.outcome, said.wrote) == (outcome, wrote)


def test_a_robot_that_prints_in_a_windows_code_page_gives_no_secret_away(launcher, python):
    robot = (
        "import json, os, sys; token = os.environ['TOKEN'];"
        "sys.stdout.buffer.write(f'login failed for {token}'.encode('cp1252'));"
        "sys.stderr.buffer.write(json.dumps(token, ensure_ascii=False).encode('cp850'))"
    )
    ended = launcher.run(python(robot), 60, Progress())
    assert re.fullmatch(r"login failed for \[secret \w+\]", ended.output)
    assert re.fullmatch(r'"\[secret \w+\]"', ended.errors)


@pytest.mark.parametrize("page", ["utf-8", "cp1252", "cp437"])
def test_on_windows_a_robots_accents_are_kept(page, launcher, python, monkeypatch):
    if os.name != "nt":
        monkeypatch.setattr("workbench.base.code_pages._OF_THIS_SYSTEM", ("cp1252", "cp437"))
    lines = ["Müller", "Größe geändert", "facture payée", "café"]
    lines += [] if page == "cp437" else ["£12 – 14 €, “José’s” Škoda"]
    printed = "\n".join(lines).encode(page)
    ended = launcher.run(python(f"import os; os.write(1, {printed!r})"), 60, Progress())
    assert ended.output.splitlines() == lines
