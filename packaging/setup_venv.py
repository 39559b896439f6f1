"""The checkout's virtual environment: make it, mend it and keep its packages current."""

import compileall
import hashlib
import os
import re
import shlex
import subprocess
import venv
from dataclasses import dataclass
from pathlib import Path

from workbench.base.errors import Refusal

CONSTRAINTS = "packaging/constraints.txt"

_WINDOWS = os.name == "nt"
_STAMP = "installed.txt"
_OWN_ENTRIES = {"bin", "include", "lib", "lib64", "scripts", "share", "tools", _STAMP}
_PIP_VERSION = re.compile(r"pip \S+ from (?P<folder>.+) \(python 3\.(?P<minor>\d+)\)")


@dataclass(frozen=True)
class Environment:
    root: Path
    name: str = ".venv"

    @property
    def folder(self) -> Path:
        return self.root / self.name

    @property
    def tools(self) -> Path:
        return self.folder / "tools"

    def program(self, name: str) -> Path:
        return self.folder / (f"Scripts/{name}.exe" if _WINDOWS else f"bin/{name}")

    def variables(self) -> dict[str, str]:
        """The environment variables for the checks, with this environment's programs first."""
        own, tools = self.program("python").parent, self.tools / "bin"
        path = os.pathsep.join([str(own), os.environ.get("PATH", os.defpath), str(tools)])
        variables = {**os.environ, "PATH": path, "VIRTUAL_ENV": str(self.folder)}
        # The tests start hundreds of processes, and each would compile all that it imports.
        variables.pop("PYTHONDONTWRITEBYTECODE", None)
        return variables

    def is_usable(self) -> bool:
        # Scripts hold their interpreter's full path: moved ones fail, copied ones run the original.
        try:
            answer = subprocess.run(
                [self.program("pip"), "--version"],
                capture_output=True,
                encoding="utf-8",
                errors="surrogateescape",
                env={**os.environ, "PYTHONUTF8": "1"},
            )
        except OSError:
            return False
        pip = _PIP_VERSION.search(answer.stdout)
        return (
            pip is not None
            and int(pip["minor"]) >= 11
            and Path(pip["folder"]).resolve().is_relative_to(self.folder.resolve())
            and self.program("python").exists()
        )

    def create(self) -> None:
        if os.path.lexists(self.folder):
            if not self._may_be_cleared():
                raise Refusal(
                    f"{self.folder} is not a working virtual environment, and may hold something "
                    "of yours. Move it away, then try again."
                )
            print(f"{self.name} is broken, moved or too old. Making it again.", flush=True)
        else:
            print(f"Making a virtual environment in {self.name}", flush=True)
        try:
            venv.create(self.folder, clear=True, symlinks=not _WINDOWS, with_pip=True)
        except subprocess.CalledProcessError as error:
            output = (error.output or b"").decode(errors="replace")
            raise Refusal(f"Could not put pip into {self.folder}.\n{output}") from error

    def _may_be_cleared(self) -> bool:
        if self.folder.is_symlink() or not self.folder.is_dir():
            return False
        entries = {entry.name.lower() for entry in self.folder.iterdir()}
        return "pyvenv.cfg" in entries or entries <= _OWN_ENTRIES

    def install_project(self, *, for_tests: bool) -> None:
        """Install the checkout in editable form, unless the same was installed before."""
        target = ".[test]" if for_tests else "."
        stamp, digest = self.folder / _STAMP, self._requirements_digest()
        installed = stamp.read_text("ascii", "replace") if stamp.exists() else ""
        current = installed in (f"{digest} {target}", f"{digest} .[test]")
        if current and self.program("workbench").exists():
            return

        # An interrupted install must not be taken for a finished one.
        stamp.unlink(missing_ok=True)
        print("Installing the Python packages. The first time, this takes a while.", flush=True)
        # Compiling every module takes longer than installing, and the tests import few of them.
        self.install("-c", CONSTRAINTS, *["--no-compile"] * for_tests, "-e", target)
        compileall.compile_dir(self.root / "workbench", quiet=2)
        stamp.write_text(f"{digest} {target}", "ascii")

    def install(self, *arguments: str) -> None:
        command = [str(self.program("python")), "-m", "pip", "install", "--quiet", *arguments]
        if subprocess.call(command, cwd=self.root) != 0:
            raise Refusal(
                "Could not install the Python packages; pip gives the cause above. "
                f"The command, in {self.root}, was:\n\n    {shlex.join(command)}\n"
            )

    def _requirements_digest(self) -> str:
        files = [(self.root / name).read_bytes() for name in ("pyproject.toml", CONSTRAINTS)]
        return hashlib.sha256(b"\0".join(files)).hexdigest()
