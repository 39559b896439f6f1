"""Running other people's programs. Under Wine, those of the Linux around it are used."""

import ctypes
import os
import re
import shlex
import shutil
import subprocess
import tempfile
import time
from functools import cache
from pathlib import Path

import pytest

IS_WINE = os.name == "nt" and hasattr(ctypes.windll.ntdll, "wine_get_version")

_PATIENCE_S = 200


@cache
def _is_on_linux(name):
    return _run_on_linux(["command", "-v", name]).returncode == 0


def is_installed(name):
    return bool(shutil.which(name)) or (IS_WINE and _is_on_linux(name))


def require(name):
    if not is_installed(name):
        pytest.skip(f"{name} is not installed")


def tool(name, *arguments, cwd=None, check=False):
    """Run a program, or skip the test where it is not installed."""
    require(name)
    command = [name, *map(str, arguments)]
    if shutil.which(name):
        ran = subprocess.run(command, cwd=cwd, capture_output=True, text=True, timeout=300)
    else:
        ran = _run_on_linux(command, cwd)
    assert not (check and ran.returncode), ran
    return ran


def _as_on_linux(word):
    """For a path on one of Wine's drives: alone, after an option's =, or as an address."""
    if not (found := re.fullmatch(r"(.*=|)(file://|)/?([CZ]):([\\/].*)", str(word))):
        return word
    option, scheme, drive, rest = found.groups()
    top = f"{os.environ['WINEPREFIX']}/drive_c" if drive == "C" else ""
    return option + scheme + top + rest.replace("\\", "/")


def _run_on_linux(command, cwd=None):
    """Wine starts a Linux program, but cannot wait for it. So a script leaves files."""
    with tempfile.TemporaryDirectory() as folder:
        script, out, err, code = (Path(folder, name) for name in ("script", "out", "err", "code"))

        def quoted(*words):
            return shlex.join(map(_as_on_linux, words))

        script.write_text(
            "unset TEMP TMP PYTHONPATH PYTHONUSERBASE\n"
            f"(cd {quoted(Path(cwd or '').resolve())} && {quoted(*command)})"
            f" </dev/null >{quoted(out)} 2>{quoted(err)}\necho $? >{quoted(code)}\n",
            "utf-8",
            newline="\n",
        )
        nowhere = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
        subprocess.run(["start", "/unix", "/bin/sh", _as_on_linux(script)], **nowhere)
        end = time.monotonic() + _PATIENCE_S
        while not (code.exists() and code.read_bytes()):
            assert time.monotonic() < end, f"{command} did not end"
            time.sleep(0.02)
        said = (file.read_text("utf-8", "replace") for file in (out, err))
        return subprocess.CompletedProcess(command, int(code.read_bytes()), *said)
