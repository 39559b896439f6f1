"""Which package a native library came in, and that package's licence texts."""

import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

IS_TEXT = re.compile(r"(licen[cs]e|copying|notice|copyright)(?!.*\.pyc?$)", re.IGNORECASE)


class Origin(NamedTuple):
    title: str
    text: str


def read(files: Iterable[Path]) -> str:
    return "\n\n".join(dict.fromkeys(file.read_text("utf-8", "replace") for file in files))


def texts_in(folder: Path, pattern: str = "*") -> list[Path]:
    return sorted(f for f in folder.glob(pattern) if IS_TEXT.match(f.name) and f.is_file())


def notice_file(library: Path) -> Path:
    """For a library that no package manager answers for: a title, an empty line, and the text."""
    return library.with_name(f"{library.name}.notice")


def python_origin() -> Origin:
    homes = (Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix))
    texts = (file for home in homes for file in texts_in(home))
    return Origin(f"Python {sys.version.split()[0]}", read(texts))


def origin_of(library: Path) -> Origin | None:
    """None unless a licence text is found."""
    finders = (_stated, _debian, _homebrew, _msys2, _by_folder_name, _python)
    return next((found for find in finders if (found := find(library)) and found.text), None)


def _stated(library: Path) -> Origin | None:
    if not notice_file(library).is_file():
        return None
    title, _, text = read([notice_file(library)]).partition("\n\n")
    return Origin(title, text)


def _debian(library: Path) -> Origin | None:
    def dpkg(*arguments: str) -> str:
        return subprocess.run(["dpkg-query", *arguments], capture_output=True, text=True).stdout

    if not shutil.which("dpkg-query"):
        return None
    # By the end of its path, because /lib and /usr/lib are one folder under two names.
    package = dpkg("--search", f"*/{library.parent.name}/{library.name}").partition(":")[0]
    if not package:
        return None
    fields = "--showformat=${Package} ${Version}\n${source:Package}=${source:Version}\n"
    title, source, *_ = dpkg("--show", fields, package).splitlines()
    text = read(texts_in(Path("/usr/share/doc", package)))
    return Origin(title, text and f"For its source: apt-get source {source}\n\n{text}")


def _homebrew(library: Path) -> Origin | None:
    home = library.parents[1]
    if "Cellar" not in home.parts:
        return None
    texts = [*texts_in(home), *sorted(home.glob("LGPL*"))]
    return Origin(f"{home.parent.name} {home.name}", read(texts))


def _msys2(library: Path) -> Origin | None:
    """pacman lists each package's files, from the folder that holds `ucrt64`."""
    root = library.parent.parent.parent
    for listing in root.glob("var/lib/pacman/local/*/files"):
        names = listing.read_text("utf-8").splitlines()
        if library.relative_to(root).as_posix() in names:
            texts = (root / name for name in names if "/share/licenses/" in name)
            return Origin(listing.parent.name, read(filter(Path.is_file, texts)))
    return None


def _by_folder_name(library: Path) -> Origin:
    """Fedora and Arch keep a folder for each package, mostly named like its library."""
    stem = re.split(r"[\W\d_]", library.name.removeprefix("lib"))[0]
    folder = library.parents[1] / "share" / "licenses"
    return Origin(library.name, read(texts_in(folder, f"*{stem}*/*")))


def _python(library: Path) -> Origin | None:
    """Python's licence covers what python.org ships with it. Conda's folder holds anything."""
    home = Path(sys.base_prefix).resolve()
    is_own = library.is_relative_to(home) and not (home / "conda-meta").exists()
    return python_origin() if is_own else None
