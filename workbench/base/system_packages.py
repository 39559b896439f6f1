"""What the workbench needs from the operating system, and the command that installs it.

The set-up script imports this before anything is installed, so it uses the standard library only.
"""

import ctypes
import ctypes.util
import importlib.util
import os
import platform
import shlex
import shutil
import sys
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

PURPOSES = {
    "report": "write the PDF report",
    "window": "run the window",
    "display": "show the window on X11",
    "test": "run the tests",
    "release": "build and try a release",
    "setup": "make a virtual environment",
}

_INSTALL = {
    "apt-get": "apt-get install -y --no-install-recommends",
    "dnf": "dnf install -y --setopt=install_weak_deps=False",
    "zypper": "zypper --non-interactive install --no-recommends",
    "pacman": "pacman -S --needed --noconfirm",
    "brew": "brew install",
    "msys2": "pacman -S --needed",
}
_LINUX_FAMILIES = {"debian": "apt-get", "fedora": "dnf", "suse": "zypper", "arch": "pacman"}
_HOMEBREW_LIBRARIES = ("/opt/homebrew/lib", "/usr/local/lib")
_MSYS2_LIBRARIES = r"C:\msys64\ucrt64\bin;C:\msys64\mingw64\bin"
_MSYS2_PREFIX = "mingw-w64-ucrt-x86_64-"


@dataclass(frozen=True)
class Need:
    name: str
    purpose: str
    is_present: Callable[[], bool] = field(compare=False, repr=False)
    packages: Mapping[str, str] = field(compare=False, repr=False)
    """The package for each package manager. macOS and Windows need only what they have one for."""


def expose_homebrew_libraries() -> None:
    """Let this process and its children find Homebrew's Pango, which macOS does not look for."""
    if platform.system() == "Darwin" and not hasattr(sys, "_MEIPASS"):
        chosen = os.environ.get("DYLD_FALLBACK_LIBRARY_PATH", "").split(":")
        folders = dict.fromkeys(filter(None, [*chosen, *_HOMEBREW_LIBRARIES, "/usr/lib"]))
        os.environ["DYLD_FALLBACK_LIBRARY_PATH"] = ":".join(folders)


def library_files(stem: str, version: int) -> list[str]:
    """The names under which the system's loader may find a library."""
    built_in = getattr(sys, "_MEIPASS", None)
    if platform.system() == "Darwin":
        if built_in:
            return [str(Path(built_in, f"lib{stem}.{version}.dylib"))]
        expose_homebrew_libraries()
        found = ctypes.util.find_library(stem)
        return [found] if found else []
    if platform.system() == "Windows":
        # WeasyPrint looks in the same folders.
        folders = os.environ.get("WEASYPRINT_DLL_DIRECTORIES", _MSYS2_LIBRARIES).split(";")
        folders = [built_in] if built_in else folders
        return [str(Path(folder, f"lib{stem}-{version}.dll")) for folder in folders]
    return [f"lib{stem}.so.{version}"]


def _loads(stem: str, version: int) -> bool:
    for file in library_files(stem, version):
        with suppress(OSError):
            ctypes.CDLL(file)
            return True
    return False


def _library(purpose: str, stem: str, version: int, apt: str, pacman: str) -> Need:
    # RPM systems resolve a library's own name, whatever they call its package.
    capability = f"lib{stem}.so.{version}()(64bit)"
    packages = {"apt-get": apt, "pacman": pacman, "dnf": capability, "zypper": capability}
    if purpose == "report":
        # Pango brings the rest. Qt's wheels need nothing more on these two systems.
        packages |= {"brew": "pango", "msys2": f"{_MSYS2_PREFIX}pango"}
    return Need(f"lib{stem}", purpose, partial(_loads, stem, version), packages)


def _program(purpose: str, name: str, apt: str, pacman: str, brew: str | None = None) -> Need:
    file = f"/usr/bin/{name}"
    packages = {"apt-get": apt, "pacman": pacman, "dnf": file, "zypper": file}
    if brew:
        packages["brew"] = brew
    return Need(name, purpose, lambda: shutil.which(name) is not None, packages)


def _has_office_part(part: str) -> bool:
    office = shutil.which("soffice")
    if office is None:
        return False
    # Linux distributions package Writer and Calc apart from the program that starts them.
    return platform.system() != "Linux" or Path(office).resolve().with_name(f"s{part}").exists()


def _office(part: str) -> Need:
    packages = dict.fromkeys(["apt-get", "dnf", "zypper"], f"libreoffice-{part}")
    packages |= {"pacman": "libreoffice-still", "brew": "libreoffice"}
    return Need(f"LibreOffice {part.title()}", "test", partial(_has_office_part, part), packages)


REPORT_LIBRARIES = (
    ("gobject-2.0", 0, "libglib2.0-0", "glib2"),
    ("pango-1.0", 0, "libpango-1.0-0", "pango"),
    ("pangoft2-1.0", 0, "libpangoft2-1.0-0", "pango"),
    ("harfbuzz", 0, "libharfbuzz0b", "harfbuzz"),
    ("harfbuzz-subset", 0, "libharfbuzz-subset0", "harfbuzz"),
    ("fontconfig", 1, "libfontconfig1", "fontconfig"),
)

NEEDS = (
    *(_library("report", *library) for library in REPORT_LIBRARIES),
    _library("window", "EGL", 1, "libegl1", "libglvnd"),
    _library("window", "GL", 1, "libgl1", "libglvnd"),
    _library("window", "X11", 6, "libx11-6", "libx11"),
    _library("window", "brotlidec", 1, "libbrotli1", "brotli"),
    _library("window", "dbus-1", 3, "libdbus-1-3", "dbus"),
    _library("window", "fontconfig", 1, "libfontconfig1", "fontconfig"),
    _library("window", "freetype", 6, "libfreetype6", "freetype2"),
    _library("window", "glib-2.0", 0, "libglib2.0-0", "glib2"),
    _library("window", "gssapi_krb5", 2, "libgssapi-krb5-2", "krb5"),
    _library("window", "gthread-2.0", 0, "libglib2.0-0", "glib2"),
    _library("window", "xkbcommon", 0, "libxkbcommon0", "libxkbcommon"),
    _library("window", "zstd", 1, "libzstd1", "zstd"),
    _library("display", "X11-xcb", 1, "libx11-xcb1", "libx11"),
    _library("display", "xcb", 1, "libxcb1", "libxcb"),
    _library("display", "xcb-cursor", 0, "libxcb-cursor0", "xcb-util-cursor"),
    _library("display", "xcb-icccm", 4, "libxcb-icccm4", "xcb-util-wm"),
    _library("display", "xcb-image", 0, "libxcb-image0", "xcb-util-image"),
    _library("display", "xcb-keysyms", 1, "libxcb-keysyms1", "xcb-util-keysyms"),
    _library("display", "xcb-randr", 0, "libxcb-randr0", "libxcb"),
    _library("display", "xcb-render", 0, "libxcb-render0", "libxcb"),
    _library("display", "xcb-render-util", 0, "libxcb-render-util0", "xcb-util-renderutil"),
    _library("display", "xcb-shape", 0, "libxcb-shape0", "libxcb"),
    _library("display", "xcb-shm", 0, "libxcb-shm0", "libxcb"),
    _library("display", "xcb-sync", 1, "libxcb-sync1", "libxcb"),
    _library("display", "xcb-util", 1, "libxcb-util1", "xcb-util"),
    _library("display", "xcb-xfixes", 0, "libxcb-xfixes0", "libxcb"),
    _library("display", "xcb-xkb", 1, "libxcb-xkb1", "libxcb"),
    _library("display", "xkbcommon-x11", 0, "libxkbcommon-x11-0", "libxkbcommon-x11"),
    _program("test", "pdfsig", "poppler-utils", "poppler", brew="poppler"),
    _program("test", "openssl", "openssl", "openssl", brew="openssl"),
    _program("test", "dbus-run-session", "dbus", "dbus"),
    _program("test", "gnome-keyring-daemon", "gnome-keyring", "gnome-keyring"),
    _office("writer"),
    _office("calc"),
    _program("release", "dbus-run-session", "dbus", "dbus"),
    _program("release", "gnome-keyring-daemon", "gnome-keyring", "gnome-keyring"),
    _program("release", "objdump", "binutils", "binutils"),
    _program("release", "Xvfb", "xvfb", "xorg-server-xvfb"),
    _program("release", "xdotool", "xdotool", "xdotool"),
    _program("release", "desktop-file-validate", "desktop-file-utils", "desktop-file-utils"),
    Need(
        "ensurepip",
        "setup",
        lambda: importlib.util.find_spec("ensurepip") is not None,
        {"apt-get": f"python3.{sys.version_info.minor}-venv"},
    ),
)


def product_purposes() -> list[str]:
    """The purposes that running the workbench has here."""
    return ["report", "window", "display"] if os.environ.get("DISPLAY") else ["report", "window"]


def missing(purposes: Iterable[str]) -> list[Need]:
    """What these purposes need and this system lacks. Each library is really loaded."""
    wanted = set(purposes)
    if unknown := wanted - PURPOSES.keys():
        raise ValueError(f"Unknown purposes: {', '.join(sorted(unknown))}")
    needs = [need for need in NEEDS if need.purpose in wanted]
    if (manager := package_manager()) in ("brew", "msys2"):
        needs = [need for need in needs if manager in need.packages]
    return [need for need in needs if not need.is_present()]


def package_manager() -> str | None:
    """This system's package manager. On macOS and Windows it may not be installed yet."""
    if platform.system() == "Darwin":
        return "brew"
    if platform.system() == "Windows":
        return "msys2"
    try:
        release = platform.freedesktop_os_release()
    except OSError:
        release = {}
    # Distributions ship each other's package managers, so the system's own goes first.
    families = f"{release.get('ID', '')} {release.get('ID_LIKE', '')}".split()
    own = [_LINUX_FAMILIES[family] for family in families if family in _LINUX_FAMILIES]
    return next((name for name in [*own, *_LINUX_FAMILIES.values()] if shutil.which(name)), None)


def is_root() -> bool:
    return hasattr(os, "geteuid") and os.geteuid() == 0


def needs_elevation() -> bool:
    return package_manager() not in ("brew", "msys2") and not is_root()


def install_steps(needs: Iterable[Need]) -> list[list[str]]:
    """The commands that install these, without sudo; none where no package is known."""
    manager = package_manager()
    if manager is None:
        return []
    packages = sorted({need.packages[manager] for need in needs if manager in need.packages})
    if not packages:
        return []
    install = [*_INSTALL[manager].split(), *packages]
    return [["apt-get", "update"], install] if manager == "apt-get" else [install]


def install_command(needs: Iterable[Need]) -> str:
    """The shell command that installs these here. Advice is given as a shell comment."""
    needs = list(needs)
    if not needs:
        return ""
    steps = [shlex.join(step) for step in install_steps(needs)]
    if not steps:
        names = ", ".join(dict.fromkeys(need.name for need in needs))
        return f"# Install these with your system's package manager: {names}"
    command = " && ".join(steps)
    if package_manager() == "msys2":
        return f"{command}  # in the UCRT64 shell of MSYS2, from www.msys2.org"
    if package_manager() == "brew" and not shutil.which("brew"):
        return f"{command}  # after installing Homebrew, from brew.sh"
    if not needs_elevation():
        return command
    if shutil.which("sudo"):
        return " && ".join(f"sudo {step}" for step in steps)
    return f'su - root -c "{command}"'
