import re
import sys
from importlib import metadata

import pytest
import setup_pins
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

REPIN = "run `python3 packaging/bootstrap.py pin`"


@pytest.fixture
def lines(checkout):
    return (checkout / "packaging" / "constraints.txt").read_text().splitlines()


@pytest.fixture
def pins(lines):
    return dict(line.split("==") for line in lines[1:])


@pytest.fixture
def library(tmp_path, monkeypatch):
    """Made-up installed distributions."""
    for name, version, requires in [
        ("Made_Up.App", "2.0", ["made-core[fast]", "made-old; python_version < '3'"]),
        ("made-core", "1.1", ["made-fast; extra == 'fast'", "made-docs; extra == 'docs'"]),
        ("made-fast", "0.3", ["made-core"]),
        ("made-docs", "4", []),
        ("made-checker", "5", []),
        ("made-stray", "6", []),
    ]:
        folder = tmp_path / "site" / f"{re.sub('[-.]', '_', name)}-{version}.dist-info"
        folder.mkdir(parents=True)
        needs = "".join(f"Requires-Dist: {line}\n" for line in requires)
        (folder / "METADATA").write_text(f"Name: {name}\nVersion: {version}\n{needs}")
    monkeypatch.syspath_prepend(tmp_path / "site")


def declare(root, dependency):
    (root / "pyproject.toml").write_text(
        f'[project]\ndependencies = ["{dependency}"]\n'
        'optional-dependencies.test = ["made-checker"]\n'
    )


def test_the_constraints_hold_only_names_and_versions(lines):
    assert lines[0] == "# Written by `python3 packaging/bootstrap.py pin`."
    assert [line for line in lines[1:] if not re.fullmatch(r"[a-z0-9-]+==\d[\w.]*", line)] == []


def test_every_declared_dependency_is_pinned_within_its_range(checkout, pins):
    for requirement in setup_pins.declared_requirements(checkout):
        version = pins.get(canonicalize_name(requirement.name))
        assert version, f"{requirement} is not pinned: {REPIN}"
        assert version in requirement.specifier, f"{requirement} is pinned to {version}: {REPIN}"


@pytest.mark.skipif(sys.platform != "linux", reason="other systems add packages of their own")
def test_what_the_dependencies_need_is_pinned_too(checkout, pins):
    needed = setup_pins.installed_versions(setup_pins.declared_requirements(checkout))
    assert needed.keys() - pins.keys() == set(), REPIN


def test_pin_follows_extras_and_markers_and_leaves_out_the_rest(root, library):
    declare(root, "Made_Up.App>=2")
    assert setup_pins.main(root) == 0
    assert (root / "packaging" / "constraints.txt").read_text().splitlines()[1:] == [
        "made-checker==5",
        "made-core==1.1",
        "made-fast==0.3",
        "made-up-app==2.0",
    ]


def test_what_windows_needs_is_pinned_too(checkout, pins):
    windows = {"sys_platform": "win32", "platform_system": "Windows", "os_name": "nt", "extra": ""}
    for name in setup_pins.installed_versions(setup_pins.declared_requirements(checkout)):
        for need in map(Requirement, metadata.requires(name) or []):
            if need.marker and need.marker.evaluate(windows):
                assert canonicalize_name(need.name) in pins, f"{name} needs {need} on Windows"


def test_pin_keeps_what_only_windows_needs(root, library):
    constraints = root / "packaging" / "constraints.txt"
    constraints.write_text("colorama==0.1\nrich==1\n")
    declare(root, "made-docs")
    assert setup_pins.main(root) == 0
    assert constraints.read_text().split()[-3:] == [
        "colorama==0.1",
        "made-checker==5",
        "made-docs==4",
    ]


@pytest.mark.parametrize(
    ("dependency", "cause"),
    [("made-absent", "is not installed"), ("made-core>=2", "1.1 is installed")],
)
def test_pin_refuses_an_environment_that_falls_short(root, library, capsys, dependency, cause):
    declare(root, dependency)
    assert setup_pins.main(root) == 2
    assert f"{dependency} is needed, but {cause}" in capsys.readouterr().err
    assert (root / "packaging" / "constraints.txt").read_text() == "rich==1\n"
