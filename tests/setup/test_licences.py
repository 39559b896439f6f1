import re
import sys
import sysconfig

import licence_notice
import licence_sources
import licences
import pytest
from library_origins import notice_file, origin_of


@pytest.fixture(scope="module")
def used():
    packages = {name: licences.licence_of(p) for name, p in licences.dependencies().items()}
    others = (*licences.parts("shipped"), *licences.parts("native"))
    return packages | {part.name: part.licence for part in others}


def test_nothing_is_used_that_is_gpl_only_or_under_unknown_terms(used):
    assert {"weasyprint", "pyphen", "Qt"} <= used.keys()
    assert {name: terms for name, terms in used.items() if not licences.is_permitted(terms)} == {}


@pytest.mark.skipif(sys.platform != "linux", reason="other systems add packages of their own")
def test_everything_used_is_in_the_manual(used):
    listed = licences.PAGE.read_text("utf-8").splitlines()
    unlisted = [name for name, licence in used.items() if licences.row(name, licence) not in listed]
    assert unlisted == [], "run `python3 packaging/bootstrap.py pin`"


@pytest.mark.parametrize(
    ("licence", "permitted"),
    [
        ("GPL-3.0-only", False),
        ("AGPL-3.0-or-later", False),
        ("GNU General Public License v3 (GPLv3)", False),
        ("MIT AND GPL-2.0-only", False),
        ("(MIT OR Apache-2.0) AND GPL-2.0-only", False),
        ("Proprietary", False),
        ("", False),
        ("GPL-2.0-only OR LGPL-3.0-only", True),
        ("(GPL-2.0-only OR MIT) AND Zlib", True),
        ("GPL-3.0-or-later WITH GCC-exception-3.1", True),
    ],
)
def test_a_licence_is_judged_by_its_choices(licence, permitted):
    assert licences.is_permitted(licence) is permitted


@pytest.mark.parametrize(
    ("library", "stops"),
    [
        ("/usr/lib/libreadline.so.8", True),
        ("/usr/lib/libgdbm.so.6", True),
        ("{wheels}/PySide6/Qt/lib/libQt6VirtualKeyboard.so.6", True),
        ("{wheels}/PySide6/Qt6NetworkAuth.dll", True),
        ("{wheels}/PySide6/Qt/lib/libQt6PdfWidgets.so.6", False),
        ("/usr/lib/libpangoft2-1.0.so.0", False),
    ],
)
def test_a_build_stops_at_a_library_that_is_not_listed(library, stops):
    source = library.format(wheels=sysconfig.get_path("platlib"))
    assert any(licence_notice.library_objections([("", source, "BINARY")])) is stops


@pytest.fixture
def conda_library(tmp_path, monkeypatch):
    """Beside Python's own files, and no part of Python."""
    monkeypatch.setattr(sys, "base_prefix", str(tmp_path))
    (tmp_path / "conda-meta").mkdir()
    (tmp_path / "LICENSE.txt").write_text("Python's licence")
    return tmp_path / "Library" / "bin" / "glib-2.0-0.dll"


def test_a_build_stops_at_a_library_with_no_licence_text(conda_library, tmp_path):
    with pytest.raises(SystemExit, match=r"No licence text was found for .*glib-2\.0-0\.dll"):
        licence_notice.write_notice(tmp_path / "notice", [], [("", str(conda_library), "BINARY")])
    assert not (tmp_path / "notice").exists()


def test_a_notice_beside_a_library_gives_its_text(conda_library):
    conda_library.parent.mkdir(parents=True)
    notice_file(conda_library).write_text("GLib 2.88\n\nIts terms")
    assert origin_of(conda_library) == ("GLib 2.88", "Its terms")


def test_a_library_of_msys2_has_the_text_of_its_package(tmp_path):
    library, text = "ucrt64/bin/libpangoft2-1.0-0.dll", "ucrt64/share/licenses/pango/COPYING"
    files = {text: "Its terms", "var/lib/pacman/local/pango-1.56-1/files": f"{library}\n{text}\n"}
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).write_text(content)
    assert origin_of(tmp_path / library) == ("pango-1.56-1", "Its terms")


def test_a_build_stops_at_a_package_that_is_no_dependency():
    (objection,) = licence_notice.module_objections(["json", "rich.text", "pytest"])
    assert objection.startswith("pytest is no dependency")


def test_a_build_stops_at_a_package_whose_source_would_not_be_handed_on(monkeypatch):
    assert not any(licence_sources.source_objections())
    monkeypatch.setattr(licences, "with_source", lambda: ["certifi", "pyphen"])
    (objection,) = licence_sources.source_objections()
    assert "python-stdnum" in objection


def test_the_notice_names_the_revision_of_each_part_of_qt():
    said = licence_sources.where_the_source_is()
    repositories = re.findall(r"/([\w-]+)\.git  (?:[0-9a-f]{7,}|v?6\.[\d.]+)$", said, re.MULTILINE)
    assert repositories == ["qtbase", "qtsvg", "qtwebengine", "pyside-setup"]


def test_the_notice_opens_with_the_libraries_of_this_build_alone():
    binaries = [("", "bin/libglib-2.0-0.dll", "BINARY"), ("", "PySide6/Qt6Core.dll", "BINARY")]
    names = {part.name for part in licence_notice.parts_among(binaries) if part.files}
    assert names == {"GLib", "Qt"}
