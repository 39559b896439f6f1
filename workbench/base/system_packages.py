"""The system libraries that the workbench needs, and the command that installs them.

The set-up script imports this before anything is installed, so it uses the standard library only.
"""

import ctypes
import ctypes.util
import os
import platform
import shutil
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple


class Need(NamedTuple):
    """A library or a program, and its package in Debian."""

    name: str
    package: str


# A library's name, its major version and its package.
_REPORT = (
    ("gobject-2.0", 0, "libglib2.0-0"),
    ("pango-1.0", 0, "libpango-1.0-0"),
    ("pangoft2-1.0", 0, "libpangoft2-1.0-0"),
    ("harfbuzz", 0, "libharfbuzz0b"),
    ("harfbuzz-subset", 0, "libharfbuzz-subset0"),
    ("fontconfig", 1, "libfontconfig1"),
)
_WINDOW = (
    ("EGL", 1, "libegl1"),
    ("GL", 1, "libgl1"),
    ("X11", 6, "libx11-6"),
    ("brotlidec", 1, "libbrotli1"),
    ("dbus-1", 3, "libdbus-1-3"),
    ("fontconfig", 1, "libfontconfig1"),
    ("freetype", 6, "libfreetype6"),
    ("glib-2.0", 0, "libglib2.0-0"),
    ("gssapi_krb5", 2, "libgssapi-krb5-2"),
    ("gthread-2.0", 0, "libglib2.0-0"),
    ("xkbcommon", 0, "libxkbcommon0"),
    ("zstd", 1, "libzstd1"),
)
_DISPLAY = (
    ("X11-xcb", 1, "libx11-xcb1"),
    ("xcb", 1, "libxcb1"),
    ("xcb-cursor", 0, "libxcb-cursor0"),
    ("xcb-icccm", 4, "libxcb-icccm4"),
    ("xcb-image", 0, "libxcb-image0"),
    ("xcb-keysyms", 1, "libxcb-keysyms1"),
    ("xcb-randr", 0, "libxcb-randr0"),
    ("xcb-render", 0, "libxcb-render0"),
    ("xcb-render-util", 0, "libxcb-render-util0"),
    ("xcb-shape", 0, "libxcb-shape0"),
    ("xcb-shm", 0, "libxcb-shm0"),
    ("xcb-sync", 1, "libxcb-sync1"),
    ("xcb-util", 1, "libxcb-util1"),
    ("xcb-xfixes", 0, "libxcb-xfixes0"),
    ("xcb-xkb", 1, "libxcb-xkb1"),
    ("xkbcommon-x11", 0, "libxkbcommon-x11-0"),
)
LIBRARIES = {"report": _REPORT, "window": _WINDOW, "display": _DISPLAY}

_HOMEBREW_LIBRARIES = ("/opt/homebrew/lib", "/usr/local/lib")
_MSYS2_LIBRARIES = r"C:\msys64\ucrt64\bin;C:\msys64\mingw64\bin"
_PANGO = {
    "Darwin": "brew install pango  # with Homebrew, from brew.sh",
    "Windows": "pacman -S mingw-w64-ucrt-x86_64-pango  # in the UCRT64 shell of MSYS2 (msys2.org)",
}


def expose_homebrew_libraries() -> None:
    """Let this process and its children find Homebrew's Pango, which macOS does not look for."""
    if platform.system() == "Darwin" and not hasattr(sys, "_MEIPASS"):
        chosen = os.environ.get("DYLD_FALLBACK_LIBRARY_PATH", "").split(":")
        folders = dict.fromkeys(filter(None, [*chosen, *_HOMEBREW_LIBRARIES, "/usr/lib"]))
        os.environ["DYLD_FALLBACK_LIBRARY_PATH"] = ":".join(folders)


def expose_report_libraries() -> None:
    """Let WeasyPrint find Pango. Call it only in the layout's process, as it changes `PATH`."""
    expose_homebrew_libraries()
    if platform.system() == "Windows":
        # A name such as gobject-2.0-0 seems to have an ending, and is then sought on PATH alone.
        os.environ["PATH"] = ";".join([*_dll_folders(), os.environ.get("PATH", "")])


def _dll_folders() -> list[str]:
    if built_in := getattr(sys, "_MEIPASS", None):
        return [built_in]
    return os.environ.get("WEASYPRINT_DLL_DIRECTORIES", _MSYS2_LIBRARIES).split(";")


def library_files(stem: str, version: int) -> list[str]:
    """The names under which the system's loader may find a library."""
    if platform.system() == "Darwin":
        expose_homebrew_libraries()
        found = ctypes.util.find_library(stem)
        return [found] if found else []
    if platform.system() == "Windows":
        # MinGW's name, and then the two that Microsoft's compiler gives.
        names = (f"lib{stem}-{version}.dll", f"{stem}-{version}.dll", f"{stem}.dll")
        return [str(Path(folder, name)) for folder in _dll_folders() for name in names]
    return [f"lib{stem}.so.{version}"]


def mac_links() -> dict[str, str]:
    """The plain name by which WeasyPrint asks for each library, and the file that it links to."""
    return {f"lib{stem}.dylib": f"lib{stem}.{version}.dylib" for stem, version, _ in _REPORT}


def loads(stem: str, version: int) -> bool:
    for file in library_files(stem, version):
        with suppress(OSError):
            ctypes.CDLL(file)
            return True
    return False


def product_purposes() -> list[str]:
    """The keys of `LIBRARIES` that running the workbench needs here."""
    return ["report", "window", "display"] if os.environ.get("DISPLAY") else ["report", "window"]


def missing(purposes: Iterable[str]) -> list[Need]:
    """The libraries for these purposes that do not load. Qt needs none but on Linux."""
    return [
        Need(f"lib{stem}", package)
        for purpose in purposes
        for stem, version, package in LIBRARIES[purpose]
        if (purpose == "report" or platform.system() == "Linux") and not loads(stem, version)
    ]


def is_root() -> bool:
    return hasattr(os, "geteuid") and os.geteuid() == 0


def apt_steps(needs: Iterable[Need]) -> list[list[str]]:
    """The commands that install these, without sudo."""
    install = ["apt-get", "install", "-y", "--no-install-recommends"]
    return [["apt-get", "update"], install + sorted({need.package for need in needs})]


def install_command(needs: list[Need]) -> str:
    """The shell command that installs these here. Advice is given as a shell comment."""
    if platform.system() in _PANGO:
        return _PANGO[platform.system()]
    if not shutil.which("apt-get"):
        names = ", ".join(dict.fromkeys(need.name for need in needs))
        return f"# Install these with your system's package manager: {names}"
    steps = [" ".join(step) for step in apt_steps(needs)]
    if is_root():
        return " && ".join(steps)
    if shutil.which("sudo"):
        return " && ".join(f"sudo {step}" for step in steps)
    return f'su - root -c "{" && ".join(steps)}"'
