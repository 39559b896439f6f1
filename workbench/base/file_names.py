"""Making names for new files."""

from dataclasses import dataclass
from pathlib import Path

from workbench.base.cross_platform import is_reserved


def hyphenated(text: str) -> str:
    return "-".join("".join(c if c.isalnum() else " " for c in text.lower()).split())


def file_name(text: str) -> str:
    name = hyphenated(text)[:60] or "qualification"
    return f"{name}-1" if is_reserved(name) else name


def unused(path: Path) -> Path:
    """Return the path, with a number added if it exists already."""
    candidate, copy = path, 1
    while candidate.exists():
        copy += 1
        candidate = path.with_name(f"{path.stem}-{copy}{path.suffix}")
    return candidate


@dataclass(frozen=True)
class InFolder:
    """A place for a file that names itself, once it is known what its name may show."""

    folder: Path
    suffix: str = ""

    def named(self, stem: str) -> Path:
        return unused(self.folder / f"{stem}{self.suffix}")
