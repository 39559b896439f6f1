"""Python for Windows with the pinned packages, and running it under Wine."""

import json
import re
import shutil
import tomllib
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

from setup_venv import CONSTRAINTS, Environment

from windows import conda, notices, pango
from windows.debian_sources import download_sources
from windows.stages import run, stage, stamp
from windows.wine import SHIMS, Wine, build_shims, new_wine, windows_path

_HERE = Path(__file__).parent
_BUILD_TOOLS = (_HERE.parent / "application" / "requirements.txt", _HERE / "requirements.txt")
_FOR_WINDOWS = ("--platform=win_amd64", f"--python-version={conda.PYTHON}", "--only-binary=:all:")
_SOURCE_ONLY = ("bagit==",)


@dataclass(frozen=True)
class Runtime:
    tools: Environment

    @property
    def cache(self) -> Path:
        return self.tools.root / "build" / "windows"

    @property
    def shims(self) -> Path:
        return self.cache / "shims"

    @property
    def pango(self) -> Path:
        return self.cache / "pango"

    @property
    def home(self) -> Path:
        return self.cache / "python" / "conda"

    @property
    def stamps(self) -> list[Path]:
        return [stamp(self.pango), stamp(self.home.parent)]

    def prepare(self) -> None:
        stage(self.shims, [SHIMS, _HERE / "wine.py"], build_shims)
        recipes = [_HERE / "conda.py", _HERE / "notices.py"]
        stage(self.pango, [*recipes, _HERE / "pango.py", pango.NO_TRANSLATIONS], self._make_pango)
        pins = (self.tools.root / CONSTRAINTS, *_BUILD_TOOLS)
        stage(self.home.parent, [*recipes, *self.requirements(), *pins], self._make_python)

    def requirements(self, extra: str = "") -> list[str]:
        project = tomllib.loads((self.tools.root / "pyproject.toml").read_text("utf-8"))["project"]
        return list(project["optional-dependencies"][extra] if extra else project["dependencies"])

    def variables(self) -> dict[str, str]:
        folders = [self.pango / "bin", self.home / "Library" / "bin", self.home]
        libraries = ";".join(map(windows_path, folders))
        return {
            "WINEPATH": libraries,
            "WEASYPRINT_DLL_DIRECTORIES": libraries,
            # Not FONTCONFIG_FILE, which the Linux Fontconfig under Wine would fail to open.
            "FONTCONFIG_PATH": windows_path(self.pango / "fontconfig" / "build"),
        }

    def python(self, wine: Wine, *arguments: str | Path, **variables: str) -> str:
        given = [windows_path(each) if isinstance(each, Path) else each for each in arguments]
        program = windows_path(self.home / "python.exe")
        return wine.run(program, *given, **self.variables(), **variables)

    def install(self, wine: Wine, needs: list[str], target: Path) -> None:
        """Only pip on Windows knows what Windows needs. It can choose among pinned wheels alone."""
        wheels, chosen = self.cache / "wheels", self.cache / "chosen.json"
        files = (self.tools.root / CONSTRAINTS, *_BUILD_TOOLS)
        pins: list[str | Path] = [part for file in files for part in ("--constraint", file)]
        choose = ("-m", "pip", "install", "--dry-run", "--no-index", "--find-links", wheels)
        self.python(wine, *choose, *pins, "--report", chosen, *needs)
        urls = (each["download_info"]["url"] for each in json.loads(chosen.read_bytes())["install"])
        self.unpack([wheels / unquote(url.rpartition("/")[2]) for url in urls], target)

    def unpack(self, wheels: list[Path], target: Path) -> None:
        """Linux's pip does this many times faster than Wine's."""
        options = ("--no-index", "--no-deps", "--no-compile", "--upgrade", "--target", target)
        self._pip("install", *_FOR_WINDOWS, *options, *wheels)

    def _pip(self, *arguments: str | Path) -> None:
        run(self.tools.program("python"), "-m", "pip", *arguments)

    def _make_pango(self, folder: Path) -> None:
        conda.conda_environment(folder / "conda", conda.TO_COMPILE_WITH)
        sources = download_sources([*pango.BUILT, *pango.FOR_HEADERS], folder / "debian")
        pango.build_pango(folder, sources, folder / "conda")
        notices.describe_built_libraries(folder, sources)
        shutil.rmtree(folder / "conda")

    def _make_python(self, folder: Path) -> None:
        conda.conda_environment(self.home, conda.PACKAGES)
        notices.describe_conda_libraries(self.home, self.pango)
        self._download_wheels()
        with new_wine(self.shims) as wine:
            needs = [*self.requirements(), "pyinstaller"]
            self.install(wine, needs, self.home / "Lib" / "site-packages")

    def _download_wheels(self) -> None:
        files = (self.tools.root / CONSTRAINTS, *_BUILD_TOOLS)
        lines = [line for file in files for line in file.read_text("utf-8").splitlines()]
        wheels = self.cache / "wheels"
        kept = {_pin_of(wheel) for wheel in wheels.glob("*.whl")}
        pins = {line for line in lines if not line.startswith("#")} - kept
        sources = {pin for pin in pins if pin.startswith(_SOURCE_ONLY)}
        if pins - sources:
            self._pip(
                "download", "--no-deps", *_FOR_WINDOWS, "--dest", wheels, *sorted(pins - sources)
            )
        if sources:
            self._pip("wheel", "--no-deps", "--wheel-dir", wheels, *sources)


def _pin_of(wheel: Path) -> str:
    name, version, *_ = wheel.name.split("-")
    return f"{re.sub('[_.]', '-', name).lower()}=={version}"
