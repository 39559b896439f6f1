"""The part of the licence notice that says where to get the source of LGPL and MPL parts."""

import re
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path

import licences

TITLE = "Where the source is"

_ASKS_FOR_SOURCE = re.compile(r"LGPL|Lesser|MPL|Mozilla")
_QT_WHEELS = ("pyside6-essentials", "pyside6-pdf", "shiboken6")
# By the name in the bill of materials that Qt's wheels carry.
_QT_REPOSITORIES = {"qtbase": "qtbase", "qtsvg": "qtsvg", "qtpdf": "qtwebengine"}
_TEXT = """\
Qt and PySide6 are The Qt Company's own builds. Their source does not come with the application.
It is in these Git repositories, at the revisions that the builds record:

{qt}

The source archives of these Python packages are on the Python Package Index:

{packages}

Every other library under the LGPL has a section below with its version and its distributor.

A Windows installer that was built on Debian comes with a file whose name ends in -sources.zip.
That holds the source of those packages and libraries, and so of every such part but Qt and PySide6.
"""


def where_the_source_is() -> str:
    packages = (f"  {name} {metadata.version(name)}" for name in licences.with_source())
    return _TEXT.format(qt="\n".join(_qt_revisions()), packages="\n".join(packages))


def source_objections() -> Iterator[str]:
    known = {*licences.with_source(), *_QT_WHEELS}
    for name, package in licences.dependencies().items():
        if name not in known and _ASKS_FOR_SOURCE.search(licences.licence_of(package)):
            yield f"The source of {name} must be handed on. List it in packaging/licences.toml."


def _qt_revisions() -> Iterator[str]:
    files = (file for wheel in _QT_WHEELS for file in metadata.files(wheel) or ())
    bills = "".join(Path(f.locate()).read_text("utf-8") for f in files if f.suffix == ".spdx")
    for name, repository in _QT_REPOSITORIES.items():
        if not (revision := re.search(rf"spdxdocs/{name}-([\w.]+)", bills)):
            raise SystemExit(f"Qt's wheels do not say from which revision {name} was built.")
        yield f"  https://code.qt.io/qt/{repository}.git  {revision[1]}"
    yield f"  https://code.qt.io/pyside/pyside-setup.git  v{metadata.version('shiboken6')}"
