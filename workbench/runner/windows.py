"""What finding and starting a user's program takes on Windows, beyond what it takes elsewhere."""

import ctypes
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from workbench.base import cross_platform

# No console flashes up, and Ctrl+C goes to the workbench alone, which then ends the command.
CREATION_FLAGS: int = getattr(subprocess, "CREATE_NO_WINDOW", 0) | getattr(
    subprocess, "CREATE_NEW_PROCESS_GROUP", 0
)
_PROGRAM_ENDINGS = ".COM;.EXE;.BAT;.CMD"


def environment_with(variables: Mapping[str, str]) -> dict[str, str]:
    """Add variables to the environment. On Windows, `Path` and `PATH` are one variable."""
    spell = str.upper if cross_platform.WINDOWS else str
    return {spell(name): value for name, value in (*os.environ.items(), *variables.items())}


def find_program(name: str, environment: Mapping[str, str]) -> str | None:
    """Find a program by its whole path, or else on the environment's PATH alone."""
    if not cross_platform.WINDOWS:
        return shutil.which(name, path=environment.get("PATH"))
    # There, `which` tries the current folder first, and before 3.12 adds no ending to a path.
    endings = environment.get("PATHEXT", _PROGRAM_ENDINGS).lower().split(";")
    names = [name] if Path(name).suffix.lower() in endings else [name + end for end in endings]
    on_path = filter(None, environment.get("PATH", "").split(os.pathsep))
    folders = [""] if Path(name).is_absolute() else on_path
    files = (Path(folder, each) for folder in folders for each in names)
    return next((str(file) for file in files if file.is_file()), None)


@contextmanager
def own_libraries_hidden() -> Iterator[None]:
    """Keep the programs that the built application starts on Windows from inheriting its DLLs."""
    if sys.platform == "win32" and hasattr(sys, "_MEIPASS"):
        ctypes.windll.kernel32.SetDllDirectoryW(None)
        try:
            yield
        finally:
            ctypes.windll.kernel32.SetDllDirectoryW(sys._MEIPASS)
    else:
        yield
