"""Where each DLL came from and under which terms, and the sources that go with the installer."""

import shutil
from pathlib import Path

from library_origins import notice_file

from windows.conda import Package, installed_packages
from windows.debian_sources import download_copyrights, source_files
from windows.pango import BUILT

_DOCS = Path("/usr/share/doc")
_OF_DEBIANS_QT = """\
Below are the notices that Debian gathered for an earlier Qt. They also cover code that the
application does not hold, and they lack whatever Qt has taken in since.
"""


def describe_conda_libraries(python: Path, pango: Path) -> None:
    """A package gets no notice if it has no licence text, or if its source would be needed.

    That stops a build that bundles it.
    """
    lacking = {"libfreetype6": [pango / "freetype" / "docs" / "FTL.TXT"]}
    for package in installed_packages(python):
        if "LGPL" in package.licence:
            continue
        texts = lacking.get(package.name) or _texts_of(package)
        if texts or package.licence == "blessing":  # SQLite is in the public domain.
            for library in package.libraries:
                _write(library, f"{package.name} {package.version}", package.origin(), texts)


def _texts_of(package: Package) -> list[Path]:
    files = (file for file in sorted(package.info.glob("licenses/**/*")) if file.is_file())
    return [file for file in files if file.suffix.lower() not in (".rtf", ".docx")]


def describe_built_libraries(pango: Path, descriptions: dict[str, Path]) -> None:
    (pango / "sources").mkdir()
    for name, (_, libraries) in BUILT.items():
        origin = (
            f"Built with Meson from Debian's source package {descriptions[name].name}, with its "
            "patches.\nThat source is in the archive of sources that goes with the installer.\n"
            "It is linked with MinGW-w64's start-up code, whose notice comes last."
        )
        texts = [pango / name / "COPYING", pango / name / "debian" / "copyright"]
        texts.append(_DOCS / "mingw-w64-common" / "copyright")
        for library in libraries:
            title = descriptions[name].stem.replace("_", " ")
            _write(pango / "bin" / Path(library).name, title, origin, texts)
        for file in source_files(descriptions[name]):
            shutil.copy(file, pango / "sources")


def describe_inside_of_qt(out: Path, downloads: Path) -> None:
    copyrights = download_copyrights(["qt6-base", "qt6-webengine"], downloads)
    texts = (f"From {name}:\n\n{text}" for name, text in copyrights.items())
    out.write_text("\n".join([_OF_DEBIANS_QT, *texts]), "utf-8")


def _write(library: Path, title: str, origin: str, texts: list[Path]) -> None:
    parts = [title, origin, *(text.read_text("utf-8", "replace") for text in texts)]
    notice_file(library).write_text("\n\n".join(parts), "utf-8")
