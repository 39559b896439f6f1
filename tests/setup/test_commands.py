import shlex
import subprocess
import sys

import pytest
from setup_commands import main
from support import tiers

PIP = "python -m pip install --quiet -c packaging/constraints.txt"
PYTEST = "pytest -n 2 --dist worksteal"
CHECKS = ["ruff check .", "ruff format --check .", "mypy", "lint-imports"]

# Lays out what `micromamba create -q -y -p PREFIX` would, with a python that must stay hidden.
MICROMAMBA = """\
PATH=/usr/bin:/bin
mkdir -p "$5/bin"
printf '#!/bin/sh\\necho "veraPDF on $JAVACMD: $1"\\n' > "$5/bin/verapdf"
touch "$5/bin/python" "$5/bin/openssl"
chmod +x "$5"/bin/*"""


def test_demo_passes_on_its_arguments_folder_and_exit_status(machine, root, programs, monkeypatch):
    machine.add_program("workbench", ': > "$3"; exit 7', programs)
    monkeypatch.chdir(machine.folder)

    assert main(root, ["demo", "--out", "my pack"]) == 7
    assert machine.calls()[-2:] == [f"{PIP} -e .", "workbench demo --out my pack"]
    assert (machine.folder / "my pack").exists()


def test_install_says_how_to_start(root, programs, capsys):
    assert main(root, ["install"]) == 0
    assert shlex.split(capsys.readouterr().out.splitlines()[-1]) == [str(programs / "workbench")]


@pytest.mark.parametrize(
    ("display", "arguments", "status"), [("", [], 0), (":7", [], 2), (":7", ["--out=pack"], 0)]
)
def test_x11_libraries_are_needed_only_to_show_a_window(
    machine, root, programs, monkeypatch, display, arguments, status
):
    machine.lacks("libxcb-cursor")
    monkeypatch.setenv("DISPLAY", display)
    assert main(root, ["demo", *arguments]) == status


def test_debians_venv_package_is_asked_for_before_anything_is_made(machine, root, capsys):
    machine.add_package_manager("apt-get")
    machine.lacks("ensurepip")

    assert main(root, ["demo"]) == 2
    assert f"python3.{sys.version_info.minor}-venv" in capsys.readouterr().err
    assert not (root / ".venv").exists()


@pytest.mark.parametrize("ci", ["", "true"])
def test_every_check_runs_once_all_is_installed(machine, root, programs, monkeypatch, ci):
    monkeypatch.setenv("CI", ci)
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    machine.add_program("pytest", '[ -z "$PYTHONDONTWRITEBYTECODE" ]', programs)

    assert main(root, ["test", "-k", "pack"]) == 0
    assert machine.calls()[-6] == f"{PIP} --no-compile -e .[test]"
    assert set(machine.calls()[-5:]) == {*CHECKS, f"{PYTEST} -k pack"}


def test_the_quick_tier_chooses_by_its_marker_and_leaves_out_mypy(machine, root, programs):
    assert main(root, ["test", "--quick", "-x"]) == 0
    assert set(machine.calls()[-4:]) == {*CHECKS, f"{PYTEST} -m quick -x"} - {"mypy"}


def test_each_entry_of_the_tiers_names_a_test(checkout):
    for entry in (*tiers.PDF, *tiers.QUICK, *tiers.SLOW):
        path, _, name = entry.partition("::")
        assert (checkout / "tests" / path).exists(), entry
        assert not name or f"def {name}" in (checkout / "tests" / path).read_text("utf-8"), entry


@pytest.mark.parametrize("failing", ["ruff", "mypy", "lint-imports", "pytest"])
def test_any_failure_fails_the_run_but_all_run_and_pytest_ends_it(
    machine, root, programs, capfd, failing
):
    machine.add_program(failing, "echo '3 passed'; exit 5", programs)

    assert main(root, ["test"]) == 1
    assert set(machine.calls()[-5:]) == {*CHECKS, PYTEST}
    printed = capfd.readouterr()
    assert printed.out.endswith(f"$ {PYTEST}\n3 passed\n")
    assert printed.err == ""
    assert (f"FAILED: {failing}" in printed.out) == (failing != "pytest")


@pytest.mark.parametrize(("ci", "status"), [("", 0), ("true", 2)])
def test_only_ci_insists_on_the_outside_verifiers(
    machine, root, programs, monkeypatch, capsys, ci, status
):
    machine.add_package_manager("apt-get")
    machine.lacks("LibreOffice Calc")
    monkeypatch.setenv("CI", ci)

    assert main(root, ["test"]) == status
    assert "--no-install-recommends libreoffice-calc" in "".join(capsys.readouterr())


def test_verapdf_is_installed_once_and_hides_no_other_program(machine, root, programs, capfd):
    machine.add_program("micromamba", MICROMAMBA)
    machine.add_program(
        "pytest", "verapdf a.pdf; command -v python; ! command -v openssl", programs
    )
    prefix = root / ".venv" / "tools" / "verapdf"

    assert main(root, ["test"]) == 0
    assert main(root, ["test"]) == 0
    assert machine.calls("micromamba") == [
        f"micromamba create -q -y -p {prefix} -c conda-forge verapdf"
    ]
    assert capfd.readouterr().out.splitlines()[-2:] == [
        f"veraPDF on {prefix}/bin/java: a.pdf",
        str(programs / "python"),
    ]


def test_a_verapdf_on_the_path_is_used(machine, root, programs):
    machine.add_program("micromamba")
    machine.add_program("verapdf")
    assert main(root, ["test"]) == 0
    assert machine.calls("micromamba") == []


@pytest.mark.parametrize("script", ["exit 1", "exit 0"])
def test_a_verapdf_that_does_not_arrive_is_reported_but_not_fatal(
    machine, root, programs, capsys, script
):
    machine.add_program("micromamba", script)
    assert main(root, ["test"]) == 0
    assert "Could not install veraPDF" in capsys.readouterr().out


@pytest.mark.parametrize("arguments", [[], ["tests"], ["install", "more"]])
def test_a_wrong_command_gets_the_usage_with_no_package_installed(checkout, tmp_path, arguments):
    command = [sys.executable, "-S", checkout / "packaging" / "bootstrap.py", *arguments]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 2
    assert result.stderr.startswith("Usage:")


def test_an_old_python_is_told_so_before_any_new_syntax_is_read(checkout):
    script = checkout / "packaging" / "bootstrap.py"
    code = (
        "import runpy, sys\n"
        "sys.version_info, sys.version = (3, 10, 4), '3.10.4 (main)'\n"
        "sys.modules['setup_commands'] = None\n"
        "runpy.run_path(sys.argv[1], run_name='__main__')"
    )
    result = subprocess.run([sys.executable, "-c", code, script], capture_output=True, text=True)
    assert result.returncode == 1
    assert "needs Python 3.11 or later, and this is Python 3.10.4" in result.stderr
