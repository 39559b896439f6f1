"""Install missing system packages with apt, with consent, or say what is needed."""

import importlib.util
import os
import platform
import shlex
import shutil
import subprocess
import sys
from collections.abc import Collection
from pathlib import Path

from workbench.base import system_packages
from workbench.base.errors import Refusal
from workbench.base.system_packages import Need

PURPOSES = {
    "report": "write the PDF report",
    "window": "run the window",
    "display": "show the window on X11",
    "test": "run the tests",
    "release": "build and try a release",
    "windows": "build the Windows installer and try it",
    "setup": "make a virtual environment",
}

_ENSUREPIP = Need("ensurepip", f"python3.{sys.version_info.minor}-venv")
_WRITER = Need("LibreOffice Writer", "libreoffice-writer")
_CALC = Need("LibreOffice Calc", "libreoffice-calc")
_OFFICE_PARTS = {_WRITER: "swriter", _CALC: "scalc"}
_KEYRING = (Need("dbus-run-session", "dbus"), Need("gnome-keyring-daemon", "gnome-keyring"))
_TOOLS = {
    "setup": (_ENSUREPIP,),
    "test": (
        Need("pdfsig", "poppler-utils"),
        Need("certutil", "libnss3-tools"),
        Need("openssl", "openssl"),
        Need("zip", "zip"),
        Need("bsdtar", "libarchive-tools"),
        Need("7z", "p7zip-full"),
        *_KEYRING,
        _WRITER,
        _CALC,
    ),
    "release": (
        *_KEYRING,
        Need("objdump", "binutils"),
        Need("Xvfb", "xvfb"),
        Need("xdotool", "xdotool"),
        Need("desktop-file-validate", "desktop-file-utils"),
    ),
    "windows": (
        Need("wine", "wine"),  # It brings wine64.
        Need("makensis", "nsis"),
        Need("x86_64-w64-mingw32-g++-win32", "g++-mingw-w64-x86-64-win32"),
        Need("gcc", "gcc"),
        Need("meson", "meson"),
        Need("ninja", "ninja-build"),
        Need("pkg-config", "pkgconf"),
        Need("gperf", "gperf"),
        Need("dpkg-source", "dpkg-dev"),
        Need("pdffonts", "poppler-utils"),
    ),
}


def in_ci() -> bool:
    return os.environ.get("CI", "").lower() not in ("", "0", "false")


def has_tool(tool: Need) -> bool:
    if tool == _ENSUREPIP:
        importlib.invalidate_caches()  # It may have just arrived.
        return importlib.util.find_spec(tool.name) is not None
    if part := _OFFICE_PARTS.get(tool):
        # Writer and Calc are packaged apart from the program that starts them.
        office = shutil.which("soffice")
        return office is not None and Path(office).resolve().with_name(part).exists()
    return shutil.which(tool.name) is not None


def missing(purposes: Collection[str]) -> list[Need]:
    """The libraries and tools for these purposes that this system lacks."""
    needs = []
    for purpose in sorted(purposes):
        if purpose not in _TOOLS:
            needs += system_packages.missing([purpose])
        elif platform.system() == "Linux":
            needs += [tool for tool in _TOOLS[purpose] if not has_tool(tool)]
    return needs


def install_system_packages(purposes: Collection[str], optional: Collection[str] = ()) -> None:
    """Refuse if anything is still missing afterwards, unless its purpose is optional."""
    needs = missing(purposes)
    if not needs:
        return
    for purpose in sorted(purposes):
        if names := ", ".join(need.name for need in missing([purpose])):
            print(f"Needed to {PURPOSES[purpose]}: {names}", flush=True)
    obstacle = _obstacle(needs) or _install(needs)

    remaining = missing(purposes)
    if not remaining:
        return
    names = ", ".join(dict.fromkeys(need.name for need in remaining))
    advice = (
        f"{obstacle or 'apt reported success, but something is still missing.'}\n"
        f"Missing: {names}\nRun this, then try again:\n\n"
        f"    {system_packages.install_command(remaining)}\n"
    )
    if missing(set(purposes) - set(optional)):
        raise Refusal(advice)
    print(f"{advice}\nGoing on without them. Tests that use them will skip or fail.", flush=True)


def _obstacle(needs: list[Need]) -> str | None:
    """Why the packages may not be installed from here, if there is a reason."""
    if platform.system() != "Linux" or not shutil.which("apt-get"):
        return "Only apt is used to install them, and this system has none."
    if not system_packages.is_root() and not shutil.which("sudo"):
        return "Installing them needs root, and there is no sudo."
    if system_packages.is_root() or in_ci():
        return None
    if sys.stdin is None or not sys.stdin.isatty():
        return "There is no terminal on which to ask before installing them."
    return None if _agrees(needs) else "Nothing was installed."


def _agrees(needs: list[Need]) -> bool:
    print(f"\n    {system_packages.install_command(needs)}\n")
    try:
        return input("Run this now? [y/N] ").strip().lower() in ("y", "yes")
    except EOFError:
        return False


def _install(needs: list[Need]) -> str | None:
    """Run apt, and say what failed, if anything."""
    sudo = [] if system_packages.is_root() else ["sudo"]
    variables = {**os.environ, "DEBIAN_FRONTEND": "noninteractive"}
    status = 0
    # Only the last step counts: one unreachable source fails an update but seldom the install.
    for step in system_packages.apt_steps(needs):
        print(f"\n$ {shlex.join([*sudo, *step])}", flush=True)
        status = subprocess.call([*sudo, *step], env=variables)
    return f"The installation failed with exit status {status}." if status else None
