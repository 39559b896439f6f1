"""The slow steps of the build. Each has a folder, kept until what it is made from changes."""

import hashlib
import shlex
import shutil
import subprocess
import time
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

from workbench.base.errors import Refusal

_STAMP = "made-from.txt"
_LAST_LINES = 40


def stage(folder: Path, made_from: Iterable[str | Path], make: Callable[[Path], object]) -> Path:
    """A path in `made_from` stands for the file's content."""
    contents = (
        each.read_bytes() if isinstance(each, Path) else each.encode() for each in made_from
    )
    # Conda and Meson write the folder's own path into what they make.
    digest = hashlib.sha256(b"\0".join([bytes(folder), *contents])).hexdigest()
    if stamp(folder).is_file() and stamp(folder).read_text("ascii") == digest:
        print(f"{folder.name}: kept from an earlier run", flush=True)
        return folder
    print(f"{folder.name}: making it", flush=True)
    started = time.monotonic()
    if folder.exists():
        stamp(folder).unlink(missing_ok=True)  # A half-removed stage is not a finished one.
        shutil.rmtree(folder)
    folder.mkdir(parents=True)
    make(folder)
    stamp(folder).write_text(digest, "ascii")
    print(f"{folder.name}: made in {time.monotonic() - started:.0f} s", flush=True)
    return folder


def stamp(folder: Path) -> Path:
    """What a later stage is made from, when it uses this one."""
    return folder / _STAMP


def run(
    *command: str | Path, cwd: Path | None = None, variables: Mapping[str, str] | None = None
) -> str:
    """What the tool prints is shown only if it fails."""
    done = subprocess.run(
        command,
        cwd=cwd,
        env=variables,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
    if done.returncode != 0:
        said = "\n".join(f"{done.stdout}{done.stderr}".splitlines()[-_LAST_LINES:])
        raise Refusal(f"{said}\n\nFAILED: {shlex.join(map(str, command))} gave {done.returncode}")
    return done.stdout
