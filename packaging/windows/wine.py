"""A new, empty Windows for one user, as far as Wine is one."""

import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from release_window import running, screen

from windows.conda import conda_environment
from windows.pango import TOOLS
from windows.stages import run

SHIMS = Path(__file__).with_name("shims.c")
ICU = "78"
"""Any version will do. It is a part of the names of ICU's functions."""

# Wine offers no downloads, waits in no debugger and adds nothing to the Linux menus.
_OVERRIDES = "mscoree,mshtml,winedbg.exe,winemenubuilder.exe=;ucrtbase,mscms=n,b"


def windows_path(path: Path) -> str:
    return "Z:" + str(path).replace("/", "\\")


@dataclass(frozen=True)
class Wine:
    drive: Path
    """Where drive C: is."""
    user: str
    variables: dict[str, str]

    @property
    def profile(self) -> Path:
        return self.drive / "users" / self.user

    def run(self, *command: str | Path, **variables: str) -> str:
        return run("wine", *command, cwd=self.drive, variables=self.variables | variables)


@contextmanager
def new_wine(shims: Path, user: str = "builder") -> Iterator[Wine]:
    """It is outside the checkout, since its drive Z: is a link to the whole file system."""
    with tempfile.TemporaryDirectory(prefix="workbench-wine-") as scratch, screen() as display:
        prefix = Path(scratch, "prefix")
        prefix.mkdir()
        variables = {
            "PATH": os.environ["PATH"],
            "HOME": scratch,  # Wine links the user's Documents to it.
            "USER": user,
            "DISPLAY": display,
            "LC_ALL": "C.UTF-8",
            "WINEPREFIX": str(prefix),
            "WINEDEBUG": "-all",
            "WINEDLLOVERRIDES": _OVERRIDES,
        }

        def quietly(*command: str, check: bool = True) -> None:
            # Wine's services live on, and would hold a pipe open.
            nowhere = subprocess.DEVNULL
            subprocess.run(
                command, env=variables, check=check, stdin=nowhere, stdout=nowhere, stderr=nowhere
            )

        try:
            quietly("wineserver", "--persistent")
            quietly("wine", "wineboot")
            quietly("wine", "winecfg", "-v", "win10")
            for shim in shims.glob("*.dll"):
                installed = prefix / "drive_c" / "windows" / "system32" / shim.name
                installed.unlink(missing_ok=True)  # Wine's own may be in use.
                shutil.copy(shim, installed)
            # Otherwise the first program to need a desktop starts one, which inherits its pipes.
            with running(["wine", "notepad"], variables, subprocess.DEVNULL):
                yield Wine(prefix / "drive_c", user, variables)
        finally:
            quietly("wineserver", "--kill", check=False)  # Only this prefix's programs.
            quietly("wineserver", "--wait", check=False)


def build_shims(folder: Path) -> None:
    conda = folder / "conda"
    conda_environment(conda, [f"icu={ICU}", "ucrt"])
    shutil.copy(conda / "ucrtbase.dll", folder)  # Wine's lacks the complex numbers that NumPy uses.
    for part in ("icuuc", "icudt"):
        shutil.copy(conda / "Library" / "bin" / f"{part}{ICU}.dll", folder)
    shutil.rmtree(conda)

    compiler = (f"{TOOLS}gcc", "-shared")
    for name in ("bcryptprimitives", "mscms"):
        run(*compiler, f"-DSHIM_{name}", SHIMS, "-ladvapi32", "-o", folder / f"{name}.dll")
    # Qt uses the ICU that is a part of Windows, whose names have no version.
    exported = run(f"{TOOLS}objdump", "--private-headers", folder / f"icuuc{ICU}.dll")
    names = sorted(set(re.findall(rf"\] (ucnv_\w+)_{ICU}$", exported, re.MULTILINE)))
    forwards = "".join(f"{name} = icuuc{ICU}.{name}_{ICU}\n" for name in names)
    (folder / "icuuc.def").write_text(f"EXPORTS\n{forwards}", "ascii")
    run(*compiler, folder / "icuuc.def", "-o", folder / "icuuc.dll")
