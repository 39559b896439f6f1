import json
import os
import shlex
import shutil
import subprocess
import sys

import pytest

from workbench.base import cross_platform
from workbench.base.shell import STOP_PARSING, command_line, own_arguments
from workbench.cli.main import run

ORDINARY = [r"C:\R&D\Zoë Roth", "by=O'Neill", "a|b", "x,y;z", "@a", "#1 (b)", "95%", "-a.b", "{a}"]
AWKWARD = ["%PATH% & b", 'say "a & b"', "$(exit) `n", "“a”", "", "C:\\a b\\", '\\"']


@pytest.mark.parametrize(
    ("word", "spelled"),
    [
        (r"C:\Projects\claims", r"C:\Projects\claims"),
        (r"C:\Users\Zoë Roth\claims", r'"C:\Users\Zoë Roth\claims"'),
        (r"C:\R&D", r"C:\R^&D"),
        ("O'Neill", "O'Neill"),
        ("%PATH%", "^%PATH^%"),
    ],
)
def test_a_command_is_quoted_for_cmd_on_windows(monkeypatch, word, spelled):
    monkeypatch.setattr(cross_platform, "WINDOWS", True)
    assert command_line(["workbench", word]) == f"workbench {spelled}"


def test_a_command_is_quoted_for_sh_elsewhere(monkeypatch):
    monkeypatch.setattr(cross_platform, "WINDOWS", False)
    words = ["workbench", "O'Neill & $HOME", ""]
    assert shlex.split(command_line(words)) == words


def test_powershell_is_stopped_only_from_reading_what_it_would_change(monkeypatch):
    monkeypatch.setattr(cross_platform, "WINDOWS", True)
    assert own_arguments(["set", r"C:\R&D", "by=A B", "a=1"]) == r'set "C:\R&D" "by=A B" a=1'
    assert STOP_PARSING not in own_arguments(ORDINARY)
    assert all(own_arguments([word]).startswith(STOP_PARSING) for word in AWKWARD)


def test_the_word_that_stops_powershell_means_nothing_to_the_workbench(tmp_path):
    assert run([STOP_PARSING, "new", STOP_PARSING, str(tmp_path / "made")]) == 0
    assert (tmp_path / "made").is_dir()


def _received(shell, words, tmp_path):
    echo = tmp_path / "echo.py"
    echo.write_text("import json, sys; print(json.dumps(sys.argv[1:]))")
    line = f"{command_line([sys.executable, echo])} {own_arguments(words)}"
    ran = subprocess.run([*shell, line] if shell else line, shell=not shell, capture_output=True)
    return [word for word in json.loads(ran.stdout) if word != STOP_PARSING]


@pytest.mark.parametrize("words", [ORDINARY, AWKWARD], ids=ascii)
def test_the_systems_own_shell_hands_over_the_very_words(words, tmp_path):
    assert _received([], words, tmp_path) == words


@pytest.mark.parametrize("words", [ORDINARY, AWKWARD], ids=ascii)
def test_powershell_hands_over_the_very_words(words, tmp_path, monkeypatch):
    program = shutil.which("pwsh") or shutil.which("powershell")
    if not program or "WINELOADER" in os.environ:  # Wine's does nothing.
        pytest.skip("PowerShell is not installed")
    if words is AWKWARD and os.name != "nt":
        pytest.skip("only on Windows does PowerShell pass on a command line whole")
    monkeypatch.setattr(cross_platform, "WINDOWS", True)
    assert _received([program, "-NoProfile", "-Command"], words, tmp_path) == words
