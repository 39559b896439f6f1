"""A pretend machine, on which every program that set-up could start is a stand-in."""

import io
import os
import platform
import shlex
import sys
from pathlib import Path

import pytest

from workbench.base import system_packages

CHECKOUT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(CHECKOUT / "packaging"))


class Terminal(io.StringIO):
    def isatty(self):
        return True


class Machine:
    """Starts as an ordinary user's Linux, with no terminal, no programs and nothing missing."""

    def __init__(self, folder, monkeypatch):
        self.folder = folder
        self.bin = folder / "bin"
        self.bin.mkdir(parents=True)
        self._monkeypatch = monkeypatch
        self._log = folder / "calls"
        self._log.touch()
        self._installed = folder / "installed"
        monkeypatch.setenv("PATH", str(self.bin))
        monkeypatch.setenv("DYLD_FALLBACK_LIBRARY_PATH", "")
        monkeypatch.delenv("CI", raising=False)
        monkeypatch.delenv("DISPLAY", raising=False)
        monkeypatch.setattr(os, "geteuid", lambda: 1000)
        monkeypatch.setattr(sys, "stdin", io.StringIO("y\n"))
        self.runs("Linux")
        self.lacks()

    def runs(self, system):
        self._monkeypatch.setattr(platform, "system", lambda: system)

    def lacks(self, *names):
        """These stay missing until a package manager has installed something."""
        import setup_system

        def has(name):
            return name not in names or self._installed.exists()

        self._monkeypatch.setattr(system_packages, "loads", lambda stem, _: has(f"lib{stem}"))
        self._monkeypatch.setattr(setup_system, "has_tool", lambda tool: has(tool.name))

    def become_root(self):
        self._monkeypatch.setattr(os, "geteuid", lambda: 0)

    def types(self, answer):
        self._monkeypatch.setattr(sys, "stdin", Terminal(answer))

    def add_program(self, name, script="", folder=None):
        program = (folder or self.bin) / name
        program.parent.mkdir(parents=True, exist_ok=True)
        record = f'echo "{name}${{1+ $*}}" >> {shlex.quote(str(self._log))}'
        program.write_text(f"#!/bin/sh\n{record}\n{script}\n")
        program.chmod(0o755)

    def add_package_manager(self, name, update_status=0):
        installs = f": > {shlex.quote(str(self._installed))}"
        self.add_program(name, f'[ "$1" = update ] && exit {update_status}\n{installs}')

    def add_sudo(self):
        self.add_program("sudo", 'exec "$@"')

    def calls(self, program=""):
        return [line for line in self._log.read_text().splitlines() if line.startswith(program)]


@pytest.fixture
def machine(tmp_path, monkeypatch):
    if os.name == "nt":
        pytest.skip("the stand-in programs are shell scripts")
    return Machine(tmp_path / "machine", monkeypatch)


@pytest.fixture
def checkout():
    return CHECKOUT


@pytest.fixture
def root(tmp_path):
    """The files of a checkout that set-up reads, under a name that needs quoting."""
    folder = tmp_path / "my café"
    (folder / "packaging").mkdir(parents=True)
    (folder / "pyproject.toml").write_text("[project]\n")
    (folder / "packaging" / "constraints.txt").write_text("rich==1\n")
    return folder


@pytest.fixture
def programs(machine, root):
    """The bin folder of a working stand-in .venv."""
    folder = root / ".venv" / "bin"
    for name in ("python", "workbench", "ruff", "mypy", "lint-imports"):
        machine.add_program(name, folder=folder)
    machine.add_program("pip", f"echo 'pip 24.0 from {root}/.venv/lib/pip (python 3.11)'", folder)
    machine.add_program("pytest", "echo '3 passed'", folder)
    return folder
