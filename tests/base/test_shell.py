import shlex

import pytest

from workbench.base import cross_platform
from workbench.base.shell import command_line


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
