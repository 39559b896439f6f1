"""Building the application that needs no Python, trying it, and packing it for users."""

import platform
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from release_installer import NOTICE, make_installer
from release_trial import Trial
from release_wheel import install_wheel, run_tool
from setup_venv import Environment

from workbench import __version__
from workbench.base.errors import Refusal

NAME = "qualification-workbench"
_MAC_APP = "Qualification Workbench.app"
_WORK = "build/application"
_PARTS = Path(__file__).with_name("application")
_ICON = Path(__file__).parents[1] / "resources" / "icons" / "workbench.svg"


def pyinstaller_arguments(dist: Path, work: Path) -> list[str | Path]:
    options = ("--noconfirm", "--clean", "--log-level", "WARN")
    places = ("--distpath", dist, "--workpath", work)
    return ["-m", "PyInstaller", *options, *places, _PARTS / "workbench.spec"]


def build_app(tools: Environment, wheel: Path) -> Path:
    dist = tools.root / "dist"
    print("Installing the wheel, and building the application from it.", flush=True)
    install_wheel(tools, wheel)
    run_tool(tools, *pyinstaller_arguments(dist, tools.root / _WORK))
    if sys.platform == "darwin":
        return dist / _MAC_APP
    built = dist / NAME
    shutil.copy(built / "_internal" / NOTICE, built)
    if sys.platform == "linux":
        add_desktop_files(built)
    return built


def add_desktop_files(built: Path) -> None:
    shutil.copy(_PARTS / f"{NAME}.desktop", built)
    shutil.copy(_ICON, built / f"{NAME}.svg")
    Path(shutil.copy(_PARTS / "install.sh", built)).chmod(0o755)


def try_app(built: Path) -> None:
    """On Linux it is installed first, into a home folder of its own."""
    print("\nTrying the application, with nothing on its PATH.", flush=True)
    with tempfile.TemporaryDirectory(prefix="workbench café ") as scratch:
        inside = {"darwin": "Contents/MacOS/workbench", "win32": "workbench.exe"}
        trial = Trial(built / inside.get(sys.platform, "workbench"), Path(scratch))
        if sys.platform == "linux":
            trial.install(built / "install.sh")
        trial.doctor()
        trial.demo()
        trial.samples()
        trial.large_import()
        trial.reconcile()
        if sys.platform != "linux":
            print("NOT TRIED: the window. Open it by hand.", flush=True)
        else:
            # Before there is a signer, whose keyring the window would not reach.
            trial.window("--sample", "support-assistant")
            trial.signing()
            trial.surroundings()


def pack_app(built: Path) -> Path:
    """The one file to hand to a user."""
    stem = built.with_name(f"{NAME}-{__version__}-{platform.system()}-{platform.machine()}".lower())
    if sys.platform == "darwin":
        image = ["-volname", built.stem, "-srcfolder", str(built), "-ov", f"{stem}.dmg"]
        return _made(["hdiutil", "create", *image], Path(f"{stem}.dmg"))
    if sys.platform == "win32" and shutil.which("makensis"):
        return make_installer(built, built.parents[1] / _WORK, Path(f"{stem}-setup.exe"))
    form = "zip" if sys.platform == "win32" else "gztar"
    return Path(shutil.make_archive(str(stem), form, built.parent, built.name))


def _made(command: list[str], file: Path) -> Path:
    if subprocess.call(command) != 0:
        raise Refusal(f"{command[0]} could not make {file}; the cause is above.")
    return file
