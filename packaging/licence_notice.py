"""The full licence texts for the application, from what a build has really gathered."""

import re
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from importlib import metadata
from pathlib import Path

import licence_sources
import licences
from library_origins import IS_TEXT, notice_file, origin_of, python_origin, read, texts_in
from packaging.utils import canonicalize_name

from workbench.base.paths import shipped

Binary = tuple[str, str, str]
"""PyInstaller's record of one: its name in the application, where it came from, and its kind."""

_COMMON = Path("/usr/share/common-licenses")
_QT_TEXTS = ("LGPL-3", "GPL-3")  # Qt's wheels carry none. The first builds on the second.
_INSIDE_QT = """\
Qt holds the work of others, such as PDFium, PCRE2, HarfBuzz, FreeType, libpng and libjpeg-turbo.
This software is based in part on the work of the Independent JPEG Group. Qt's wheels carry none of
their notices. Those of this very version are in Qt's source, and in its documentation under
"Third-Party Code Used in Qt".
"""
_INTRODUCTION = """\
The Qualification Workbench carries the work of others, under the licences below.

Where a part offers a choice, it is used under a licence other than the GPL. Portions of this
software are copyright The FreeType Project (www.freetype.org). All rights reserved.

Parts under the LGPL are separate files in the application's folder. You may replace them, and
you may examine the application in order to debug your replacements. They are as their projects
or distributors made them, at the versions named below. The first section of the full notice says
where their source is. If you hand the application on, their licences ask you to hand that on too.
"""


def write_notice(out: Path, modules: Iterable[str], binaries: list[Binary]) -> None:
    if objections := [
        *module_objections(modules),
        *licence_sources.source_objections(),
        *library_objections(binaries),
        *text_objections(binaries),
    ]:
        raise SystemExit("\n".join(objections))
    origins = filter(None, map(origin_of, _outside_wheels(binaries)))
    sections = {licence_sources.TITLE: licence_sources.where_the_source_is()}
    sections |= dict([*_shipped(), *_packages(), _inside_qt(), *origins])
    cited = re.findall(rf"{_COMMON.as_posix()}/([\w.-]*\w)", "".join(sections.values()))
    names = {*_QT_TEXTS, *(name for name in cited if (_COMMON / name).is_file())}
    sections |= {name: _common_text(name) for name in sorted(names)}
    summary = "".join(f"\n{part.name}: {part.licence}" for part in parts_among(binaries))
    rule = "=" * 79
    texts = (f"\n\n{rule}\n{title}\n{rule}\n\n{text}" for title, text in sections.items())
    out.write_text(_INTRODUCTION + summary + "".join(texts), "utf-8")


def parts_among(binaries: list[Binary]) -> Iterator[licences.Part]:
    """The list is for every system. One build holds only some of it."""
    names = [Path(source).name for _, source, kind in binaries if kind == "BINARY"]
    for part in licences.parts("native"):
        if part.files:
            pattern = re.compile(f"(lib)?({part.files})", re.IGNORECASE)
            if any(map(pattern.match, names)):
                yield part
        elif "Windows" not in part.name or sys.platform == "win32":
            yield part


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


def text_objections(binaries: Iterable[Binary]) -> Iterator[str]:
    for library in _outside_wheels(binaries):
        if not origin_of(library):
            yield (
                f"No licence text was found for {library}. Write its name and version, an empty "
                f"line and the text into {notice_file(library)}, or leave it out."
            )


def _is_from_a_wheel(source: str) -> bool:
    return Path(source).is_relative_to(sysconfig.get_path("platlib"))


def _outside_wheels(binaries: Iterable[Binary]) -> list[Path]:
    libraries = (source for _, source, kind in binaries if kind == "BINARY")
    return [Path(source).resolve() for source in libraries if not _is_from_a_wheel(source)]


def _shipped() -> Iterator[tuple[str, str]]:
    yield "Fonts and icons", read(texts_in(shipped("resources"), "*/*"))
    yield python_origin()


def _packages() -> Iterator[tuple[str, str]]:
    for package in (*licences.dependencies().values(), metadata.distribution("pyinstaller")):
        files = [
            Path(file.locate())
            for file in package.files or ()
            if IS_TEXT.match(file.name) or file.name == "README_hyph_en_US.txt"
        ]
        text = read(files) or f"{licences.licence_of(package)}. The text is at this file's end."
        yield f"{package.name} {package.version}", text


def _inside_qt() -> tuple[str, str]:
    gathered = (licences.ROOT / "build").glob("inside-Qt.txt")  # By `bootstrap.py windows`.
    return "Inside Qt", f"{_INSIDE_QT}\n{read(gathered)}"


def _common_text(name: str) -> str:
    by_hand = licences.ROOT / "build" / f"{name}.txt"
    for file in (_COMMON / name, by_hand):
        if file.is_file():
            return read([file])
    raise SystemExit(f"Qt needs the text of the {name}. Save it from www.gnu.org as {by_hand}.")
