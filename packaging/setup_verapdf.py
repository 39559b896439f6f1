"""veraPDF, with which the tests check PDF/A. Debian has no package for it; conda-forge has."""

import os
import shlex
import shutil
import subprocess
from pathlib import Path

_SKIPPED = "The PDF/A tests will be skipped."


def provide_verapdf(tools: Path) -> None:
    """Put a launcher in ``tools/bin`` if that is needed and possible. Failure is only reported."""
    launcher = tools / "bin" / "verapdf"
    if shutil.which("verapdf") or launcher.exists():
        return
    if os.name == "nt" or not shutil.which("micromamba"):
        print(f"veraPDF is not on PATH, and micromamba cannot install it. {_SKIPPED}", flush=True)
        return

    print("Installing veraPDF with micromamba.", flush=True)
    prefix = tools / "verapdf"
    shutil.rmtree(prefix, ignore_errors=True)  # left by an interrupted install
    command = [
        "micromamba",
        "create",
        "-q",
        "-y",
        "-p",
        str(prefix),
        "-c",
        "conda-forge",
        "verapdf",
    ]
    try:
        subprocess.run(command, check=True)
        _write_launcher(launcher, prefix)
    except (OSError, subprocess.CalledProcessError) as error:
        print(f"Could not install veraPDF: {error}\n{_SKIPPED}", flush=True)


def _write_launcher(launcher: Path, prefix: Path) -> None:
    # The prefix's own bin folder stays off PATH: its openssl and others would hide the system's.
    java = shlex.quote(str(prefix / "bin" / "java"))
    verapdf = shlex.quote(str((prefix / "bin" / "verapdf").resolve(strict=True)))
    launcher.parent.mkdir(exist_ok=True)
    launcher.write_text(f'#!/bin/sh\nJAVACMD={java} exec {verapdf} "$@"\n', "utf-8")
    launcher.chmod(0o755)
