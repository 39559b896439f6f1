"""The order of the work: the runtime, the application, the installer, and then the trial."""

import shutil
from functools import partial
from pathlib import Path

from release_app import NAME, pyinstaller_arguments
from release_installer import NOTICE, SCRIPT, make_installer
from release_wheel import build_wheel, install_wheel
from setup_venv import Environment

from windows.notices import describe_inside_of_qt
from windows.runtime import Runtime
from windows.sources import pack_sources
from windows.stages import stage, stamp
from windows.suite import run_suite
from windows.trial import try_installer
from windows.wine import new_wine, windows_path
from workbench import __version__

_PACKAGING = Path(__file__).parents[1]
_STEM = f"{NAME}-{__version__}-windows-x86_64"
_SETUP = f"{_STEM}-setup.exe"


def build_and_try(tools: Environment) -> int:
    runtime = Runtime(tools)
    runtime.prepare()
    wheel = build_wheel(tools)
    application = stage(
        runtime.cache / "application",
        [wheel, *runtime.stamps, *_recipe_files()],
        partial(_make_application, runtime, wheel),
    )
    installer = stage(
        runtime.cache / "installer",
        [stamp(application), SCRIPT],
        lambda folder: make_installer(application / NAME, application / "work", folder / _SETUP),
    )

    sources = pack_sources(runtime, application / NAME / NOTICE, installer / f"{_STEM}-sources.zip")

    install_wheel(tools, wheel)  # Linux's own workbench, to exchange packs with.
    try_installer(installer / _SETUP, application / NAME, runtime)

    # Only now, so that dist/ never holds an installer that failed.
    dist = tools.root / "dist"
    for file in (installer / _SETUP, sources):
        shutil.copy(file, dist)
    print(f"\nBuilt and tried {dist / _SETUP}\nHand on {sources.name} with it.")
    return 0


def run_tests(tools: Environment, arguments: list[str]) -> int:
    runtime = Runtime(tools)
    runtime.prepare()
    return run_suite(runtime, build_wheel(tools), arguments)


def _recipe_files() -> list[Path]:
    patterns = ("application/**/*.py", "application/*.spec", "application/*.conf", "li*.*")
    return sorted(file for pattern in patterns for file in _PACKAGING.glob(pattern))


def _make_application(runtime: Runtime, wheel: Path, folder: Path) -> None:
    for text in ("LGPL-3", "GPL-3"):  # Where the licence notice looks for them on Windows.
        shutil.copy(f"/usr/share/common-licenses/{text}", runtime.cache.with_name(f"{text}.txt"))
    describe_inside_of_qt(runtime.cache.with_name("inside-Qt.txt"), folder / "debian")
    runtime.unpack([wheel], folder / "wheel")
    with new_wine(runtime.shims) as wine:
        arguments = pyinstaller_arguments(folder, folder / "work")
        runtime.python(wine, *arguments, PYTHONPATH=windows_path(folder / "wheel"))
    shutil.copy(folder / NAME / "_internal" / NOTICE, folder / NAME)
