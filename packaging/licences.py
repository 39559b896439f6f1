"""Whose work the workbench uses, and under which licence. Runs where its packages are installed."""

import re
import sys
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from setup_pins import installed_versions

ROOT = Path(__file__).resolve().parents[1]
PAGE = ROOT / "docs" / "licences.md"
_LISTED = tomllib.loads(Path(__file__).with_name("licences.toml").read_text("utf-8"))
_GENERATED = "<!-- The rest is written by `python3 packaging/bootstrap.py pin`. -->\n"

_PERMITTED = re.compile(
    r"MIT|0?BSD|Apache|ISC|Zlib|CC0|PSF|Python Software Foundation|MPL|Mozilla|OFL|Unicode|FTL"
    r"|HPND|X11|AFL|bzip2|libpng|Public domain|LGPL|GNU Lesser|Microsoft runtime"
    r"|.* WITH .*exception",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Part:
    """Something that is no Python package, and so has no metadata to read."""

    name: str
    licence: str
    files: str = ""
    """For a native library, a pattern for the start of its files' names."""


def parts(kind: str) -> list[Part]:
    return [Part(name, *entry) for name, entry in _LISTED[kind].items()]


def with_source() -> list[str]:
    return list(_LISTED["with_source"])


def dependencies() -> dict[str, metadata.Distribution]:
    """All that the product needs, directly or not, and none of the test tools."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    needed = installed_versions([Requirement(line) for line in project["dependencies"]])
    return {name: metadata.distribution(name) for name in sorted(needed)}


def licence_of(package: metadata.Distribution) -> str:
    """Packages state it in one of three fields, of which the last may hold the whole text."""
    facts = package.metadata
    if expression := facts.get_all("License-Expression"):
        return str(expression[0])
    classified = [c for c in facts.get_all("Classifier", []) if c.startswith("License ::")]
    names = [classifier.rpartition(":: ")[2] for classifier in classified]
    stated = "".join(facts.get_all("License", [])).strip()
    return " OR ".join(names) or stated.partition("\n")[0]


def is_permitted(licence: str) -> bool:
    """Whether a program under any terms may carry it. What is not recognised is not."""
    while inner := re.search(r"(?:^|(?<=AND )|(?<=OR )|(?<=\())\(([^()]*)\)", licence):
        licence = licence.replace(inner[0], "MIT" if is_permitted(inner[1]) else "other")
    return any(
        all(_PERMITTED.match(term) for term in choice.split(" AND "))
        for choice in licence.split(" OR ")
    )


def row(name: str, licence: str) -> str:
    return f"| {name} | {licence} |"


def _tables() -> Iterator[str]:
    packages = [Part(name, licence_of(package)) for name, package in dependencies().items()]
    for heading, listed in (
        ("Fonts and icons", parts("shipped")),
        ("Python packages", packages),
        ("Only in the built application", parts("native")),
    ):
        yield from ("", f"## {heading}", "", row("Name", "Licence"), "|---|---|")
        yield from (row(part.name, part.licence) for part in listed)


def write_page() -> None:
    introduction = PAGE.read_text("utf-8").partition(_GENERATED)[0]
    PAGE.write_text(introduction + _GENERATED + "\n".join(_tables()) + "\n", "utf-8", newline="\n")


if __name__ == "__main__":
    write_page()
    print(f"Listed the licences in {PAGE}", file=sys.stderr)
