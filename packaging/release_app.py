"""Building the application that needs no Python, trying it, and packing it for users."""

import platform
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from release_trial import Trial
from release_wheel import run_tool
from setup_venv import CONSTRAINTS, Environment

from workbench import __version__
from workbench.base.errors import Refusal

_NAME = "qualification-workbench"
_MAC_APP = "Qualification Workbench.app"
_PARTS = Path(__file__).with_name("application")
_ICON = Path(__file__).parents[1] / "resources" / "icons" / "workbench.svg"


def build_app(tools: Environment, wheel: Path) -> Path:
    dist = tools.root / "dist"
    print("Installing the wheel, and building the application from it.", flush=True)
    tools.install("-c", CONSTRAINTS, "--no-compile", str(wheel))
    tools.install("--force-reinstall", "--no-deps", str(wheel))  # Its version may be the same.
    places = ("--distpath", dist, "--workpath", tools.root / "build" / "application")
    options = ("--noconfirm", "--clean", "--log-level", "WARN", *places)
    run_tool(tools, "-m", "PyInstaller", *options, _PARTS / "workbench.spec")
    if sys.platform == "darwin":
        return dist / _MAC_APP
    built = dist / _NAME
    shutil.copy(built / "_internal" / "THIRD-PARTY-LICENCES.txt", built)
    if sys.platform == "linux":
        add_desktop_files(built)
    return built


def add_desktop_files(built: Path) -> None:
    shutil.copy(_PARTS / f"{_NAME}.desktop", built)
    shutil.copy(_ICON, built / f"{_NAME}.svg")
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
        # Before there is a signer, whose keyring the window would not reach.
        trial.window("--sample", "support-assistant")
        if sys.platform == "linux":
            trial.signing()
            trial.surroundings()


def pack_app(built: Path) -> Path:
    """The one file to hand to a user."""
    stem = built.with_name(
        f"{_NAME}-{__version__}-{platform.system()}-{platform.machine()}".lower()
    )
    if sys.platform == "darwin":
        image = ["-volname", built.stem, "-srcfolder", str(built), "-ov", f"{stem}.dmg"]
        return _made(["hdiutil", "create", *image], Path(f"{stem}.dmg"))
    if sys.platform == "win32" and shutil.which("iscc"):
        defined = [f"/DVersion={__version__}", f"/DBuilt={built}", f"/O{stem.parent}"]
        command = ["iscc", "/Q", *defined, f"/F{stem.name}", str(_PARTS / "installer.iss")]
        return _made(command, Path(f"{stem}.exe"))
    form = "zip" if sys.platform == "win32" else "gztar"
    return Path(shutil.make_archive(str(stem), form, built.parent, built.name))


def _made(command: list[str], file: Path) -> Path:
    if subprocess.call(command) != 0:
        raise Refusal(f"{command[0]} could not make {file}; the cause is above.")
    return file
