"""Write the constraints file. Unlike the other set-up files, this one runs inside .venv."""

import sys
import tomllib
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

WINDOWS_ONLY = ("colorama", "pywin32-ctypes")
"""They are not installed on Linux, so their pins are changed by hand."""

_HEADER = "# Written by `python3 packaging/bootstrap.py pin`.\n"


def declared_requirements(root: Path) -> list[Requirement]:
    project = tomllib.loads((root / "pyproject.toml").read_text("utf-8"))["project"]
    # The set-up script installs no other extra.
    for_tests = project.get("optional-dependencies", {}).get("test", [])
    return [Requirement(line) for line in (*project["dependencies"], *for_tests)]


def installed_versions(requirements: list[Requirement]) -> dict[str, str]:
    """The versions of these and of everything they need, leaving out whatever else is installed."""
    versions: dict[str, str] = {}
    followed: set[tuple[str, str]] = set()
    waiting = [requirement for requirement in requirements if _applies(requirement, "")]
    while waiting:
        requirement = waiting.pop()
        name = canonicalize_name(requirement.name)
        distribution = _installed(requirement)
        versions[name] = distribution.version
        for extra in ("", *requirement.extras):
            if (name, extra) not in followed:
                followed.add((name, extra))
                needed = map(Requirement, distribution.requires or [])
                waiting.extend(each for each in needed if _applies(each, extra))
    return versions


def _applies(requirement: Requirement, extra: str) -> bool:
    return requirement.marker is None or requirement.marker.evaluate({"extra": extra})


def _installed(requirement: Requirement) -> metadata.Distribution:
    try:
        distribution = metadata.distribution(requirement.name)
    except metadata.PackageNotFoundError:
        raise LookupError(f"{requirement} is needed, but is not installed.") from None
    if not requirement.specifier.contains(distribution.version, prereleases=True):
        raise LookupError(f"{requirement} is needed, but {distribution.version} is installed.")
    return distribution


def _kept_pins(constraints: Path) -> dict[str, str]:
    pins = (line.partition("==") for line in constraints.read_text("utf-8").splitlines())
    return {name: version for name, _, version in pins if name in WINDOWS_ONLY}


def main(root: Path) -> int:
    try:
        versions = installed_versions(declared_requirements(root))
    except LookupError as error:
        print(f"{error} Install it into .venv, then pin again.", file=sys.stderr)
        return 2
    constraints = root / "packaging" / "constraints.txt"
    versions = _kept_pins(constraints) | versions
    lines = [f"{name}=={version}\n" for name, version in sorted(versions.items())]
    constraints.write_text(_HEADER + "".join(lines), "utf-8", newline="\n")
    print(f"Pinned {len(lines)} packages in {constraints}")
    return 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
