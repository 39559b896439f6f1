"""The full licence texts for the application, from what a build has really gathered."""

import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from importlib import metadata
from pathlib import Path

import licences
from packaging.utils import canonicalize_name

from workbench.base.paths import shipped

Binary = tuple[str, str, str]
"""PyInstaller's record of one: its name in the application, where it came from, and its kind."""

_IS_TEXT = re.compile(r"(licen[cs]e|copying|notice|copyright)(?!.*\.pyc?$)", re.IGNORECASE)
_COMMON = Path("/usr/share/common-licenses")
_QT_TEXTS = ("LGPL-3", "GPL-3")  # Qt's wheels carry none. The first builds on the second.
_INTRODUCTION = """\
The Qualification Workbench carries the work of others, under the licences below.

Where a part offers a choice, it is used under a licence other than the GPL. Parts under the
LGPL are unchanged, separate files in the application's folder, and may be replaced. Their source
comes from each project or from the system's packages, at the version named. Qt's source, with
the notices of what Qt itself contains (such as ICU and PDFium), is at https://code.qt.io.
"""


def write_notice(out: Path, modules: Iterable[str], binaries: list[Binary]) -> None:
    if objections := [*module_objections(modules), *library_objections(binaries)]:
        raise SystemExit("\n".join(objections))
    sections = dict([*_shipped(), *_packages(), *_system_libraries(binaries)])
    cited = re.findall(rf"{_COMMON.as_posix()}/([\w.-]*\w)", "".join(sections.values()))
    names = {*_QT_TEXTS, *(name for name in cited if (_COMMON / name).is_file())}
    sections |= {name: _common_text(name) for name in sorted(names)}
    summary = "".join(f"\n{part.name}: {part.licence}" for part in licences.parts("native"))
    rule = "=" * 79
    texts = (f"\n\n{rule}\n{title}\n{rule}\n\n{text}" for title, text in sections.items())
    out.write_text(_INTRODUCTION + summary + "".join(texts), "utf-8")


def module_objections(modules: Iterable[str]) -> Iterator[str]:
    listed = licences.dependencies()
    for name, package in listed.items():
        if not licences.is_permitted(licence := licences.licence_of(package)):
            yield f"{name} is under {licence or 'no known licence'}, and may not be bundled."
    known = {*listed, "qualification-workbench", "pyinstaller", "pyinstaller-hooks-contrib"}
    owners = metadata.packages_distributions()
    for top in sorted({module.partition(".")[0] for module in modules} & owners.keys()):
        if known.isdisjoint(map(canonicalize_name, owners[top])):
            yield f"{top} is no dependency. Declare it, or exclude it in workbench.spec."


def library_objections(binaries: Iterable[Binary]) -> Iterator[str]:
    """A wheel answers for the libraries inside it. Qt's do not: some of its modules are GPL."""
    patterns = [part.files for part in licences.parts("native") if part.files]
    listed = re.compile(f"(lib)?({'|'.join(patterns)})", re.IGNORECASE)
    for _, source, kind in binaries:
        name = Path(source).name
        is_qt = name.startswith(("libQt", "Qt"))
        if kind == "BINARY" and (is_qt or not _is_from_a_wheel(source)) and not listed.match(name):
            yield f"{source} is not in packaging/licences.toml. List it there, or leave it out."


def _is_from_a_wheel(source: str) -> bool:
    return Path(source).is_relative_to(sysconfig.get_path("platlib"))


def _read(files: Iterable[Path]) -> str:
    return "\n\n".join(dict.fromkeys(file.read_text("utf-8", "replace") for file in files))


def _texts_in(folder: Path, pattern: str = "*") -> list[Path]:
    return sorted(f for f in folder.glob(pattern) if _IS_TEXT.match(f.name) and f.is_file())


def _shipped() -> Iterator[tuple[str, str]]:
    yield "Fonts and icons", _read(_texts_in(shipped("resources"), "*/*"))
    homes = (Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix))
    yield f"Python {sys.version.split()[0]}", _read(f for home in homes for f in _texts_in(home))


def _packages() -> Iterator[tuple[str, str]]:
    for package in (*licences.dependencies().values(), metadata.distribution("pyinstaller")):
        files = [
            Path(file.locate())
            for file in package.files or ()
            if _IS_TEXT.match(file.name) or file.name == "README_hyph_en_US.txt"
        ]
        text = _read(files) or f"{licences.licence_of(package)}. The text is at this file's end."
        yield f"{package.name} {package.version}", text


def _system_libraries(binaries: list[Binary]) -> Iterator[tuple[str, str]]:
    for _, source, kind in binaries:
        if kind == "BINARY" and not _is_from_a_wheel(source):
            name, files = _origin(Path(source).resolve())
            if files:
                yield name, _read(files)
            elif not Path(source).is_relative_to(sys.base_prefix):
                print(f"WARNING: no licence text was found for {source}", file=sys.stderr)


def _origin(library: Path) -> tuple[str, list[Path]]:
    """The system package that a library came in, and its licence files."""
    if shutil.which("dpkg-query"):
        # By the end of its path, because /lib and /usr/lib are one folder under two names.
        package = _dpkg("--search", f"*/{library.parent.name}/{library.name}").partition(":")[0]
        if package:
            title = _dpkg("--show", "--showformat=${Package} ${Version}\n", package)
            return title.partition("\n")[0], _texts_in(Path("/usr/share/doc", package))
    home = library.parents[1]
    if "Cellar" in home.parts:
        return f"{home.parent.name} {home.name}", _texts_in(home)
    # MSYS2, Fedora and Arch keep a folder for each package, mostly named like its library.
    stem = re.split(r"[\W\d_]", library.name.removeprefix("lib"))[0]
    return library.name, _texts_in(home / "share" / "licenses", f"*{stem}*/*")


def _dpkg(*arguments: str) -> str:
    return subprocess.run(["dpkg-query", *arguments], capture_output=True, text=True).stdout


def _common_text(name: str) -> str:
    by_hand = licences.ROOT / "build" / f"{name}.txt"
    for file in (_COMMON / name, by_hand):
        if file.is_file():
            return _read([file])
    raise SystemExit(f"Qt needs the text of the {name}. Save it from www.gnu.org as {by_hand}.")
