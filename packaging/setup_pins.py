"""Write the constraints file. Unlike the other set-up files, this one runs inside .venv."""

import sys
import tomllib
from importlib import metadata
from itertools import chain
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

_HEADER = "# Written by `python3 packaging/bootstrap.py pin`.\n"


def declared_requirements(root: Path) -> list[Requirement]:
    project = tomllib.loads((root / "pyproject.toml").read_text("utf-8"))["project"]
    optional = project.get("optional-dependencies", {})
    # The set-up script never installs text recognition, which is some 300 MB.
    extras = [lines for name, lines in optional.items() if name != "ocr"]
    return [Requirement(line) for line in chain(project["dependencies"], *extras)]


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


def main(root: Path) -> int:
    try:
        versions = installed_versions(declared_requirements(root))
    except LookupError as error:
        print(f"{error} Install it into .venv, then pin again.", file=sys.stderr)
        return 2
    lines = [f"{name}=={version}\n" for name, version in sorted(versions.items())]
    constraints = root / "packaging" / "constraints.txt"
    constraints.write_text(_HEADER + "".join(lines), "utf-8", newline="\n")
    print(f"Pinned {len(lines)} packages in {constraints}")
    return 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
