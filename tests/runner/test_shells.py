"""No value is run as code, however the command is spelt."""

import shlex

import pytest
from support.outside import tool

from workbench.base.errors import Refusal
from workbench.runner.placeholders import fill_command
from workbench.runner.shells import refuse_values_in_code

VALUES = {"odd": "a; touch made $(touch made) '\"", "plain": "INV 12.50", "bundle": "/srv/post.py"}


def split(line):
    return shlex.split(line.replace("ODD", "{{odd}}").replace("PLAIN", "{{plain}}"))


@pytest.mark.parametrize(
    "line",
    [
        "sh -ce PLAIN",
        "sh -ec 'post {{ plain }}'",
        "bash -c -e PLAIN",
        "bash -c -- PLAIN",
        "bash -c -o pipefail PLAIN",
        "bash -O extglob -c PLAIN",
        "bash --rcfile a.sh -c PLAIN",
        "bash +x -c {{bundle}}",
        "/bin/rbash -c PLAIN",
        "sh PLAIN",
        "fish -c post PLAIN",
        "env A=1 sh -ce PLAIN",
        "env -S 'sh -c' PLAIN",
        "env A=1 PLAIN",
        "env BASH_ENV=PLAIN bash post.sh",
        "sudo -u robot bash -c -e PLAIN",
        "sudo -i post PLAIN",
        "sudo PLAIN",
        "timeout 5 ssh ledger.invalid post PLAIN",
        "flock lock -c PLAIN",
        "su robot --command=PLAIN",
        "some-wrapper --flag dash -ce PLAIN",
        "sh -c 'exec \"$@\"' sh bash -c PLAIN",
        "python3.12 -cPLAIN",
        "python3 -W a.py -c PLAIN",
        "python3 PLAIN.py",
        "node -p PLAIN",
        "node -e 1 PLAIN",
        "perl -e 1 PLAIN",
        "awk PLAIN",
        "powershell post.ps1 PLAIN",
        "PowerShell.EXE /Command post PLAIN",
        "pwsh -NoProfile -ec PLAIN",
        "pwsh -cwa post PLAIN",
        "powershell -Command post -File a.ps1 PLAIN",
        r"'C:\Windows\System32\CMD.exe' /d /s /c post PLAIN",
        "cmd /r post PLAIN",
        "cmd /cpost PLAIN",
        "wsl post PLAIN",
        "PLAIN",
        "sqlite3 ledger.db \"SELECT 'ODD'\"",
        "unknown-shell -c 'post ODD'",
    ],
)
def test_a_value_that_could_be_code_is_refused(line):
    with pytest.raises(Refusal, match="as code"):
        refuse_values_in_code(split(line), VALUES)


@pytest.mark.parametrize(
    "line",
    [
        "./post -c ODD --name=ODD '--memo=Invoice PLAIN'",
        "{{bundle}} ODD",
        "python3 -u {{bundle}} -c ODD",
        "python3 -m post ODD",
        "python3 cases/{{case}}.py ODD",
        "bash -e post.sh -c ODD",
        "sh -c 'post {{trial_id}}'",
        "cmd /c reset.bat",
        "sudo -n -u robot ./post ODD",
        "node post.js ODD",
        "perl -e 'print @ARGV' -- ODD",
        "powershell -NoProfile -ExecutionPolicy Bypass -File post.ps1 -Invoice ODD",
        "pwsh post.ps1 ODD",
    ],
)
def test_a_value_that_is_data_is_accepted(line):
    refuse_values_in_code(split(line), VALUES)


@pytest.mark.parametrize(
    "shell", ["sh -c", "sh -ce", "bash -c -e", "bash -euo pipefail -c", "env A=ODD nice sh -c --"]
)
def test_a_real_shell_gets_an_accepted_value_as_it_is(shell, tmp_path):
    command = split(f"{shell} 'printf %s \"$1\"' sh ODD")
    refuse_values_in_code(command, VALUES)
    printed = tool(*fill_command(command, VALUES), cwd=tmp_path, check=True).stdout
    assert printed == VALUES["odd"] and not (tmp_path / "made").exists()
