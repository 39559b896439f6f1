import sys
import sysconfig

import licence_notice
import licences
import pytest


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


def test_a_build_stops_at_a_package_that_is_no_dependency():
    (objection,) = licence_notice.module_objections(["json", "rich.text", "pytest"])
    assert objection.startswith("pytest is no dependency")
