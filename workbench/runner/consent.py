"""The user's agreement to exact commands and targets.

It is kept in the user's own data folder, for one project folder. So a project that comes from
someone else, or is copied, has none.
"""

from dataclasses import dataclass
from pathlib import Path

from workbench.base.errors import Refusal
from workbench.base.files import save_file
from workbench.base.jsonio import digest_of
from workbench.base.paths import user_data


def visible(text: str) -> str:
    """Escape line breaks, controls and direction marks, so that they can hide nothing."""
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


@dataclass(frozen=True)
class DisclosurePart:
    heading: str
    lines: tuple[tuple[str, str], ...]
    """A label, and what will be run or called."""


@dataclass(frozen=True)
class Disclosure:
    """All that a piece of work will run, call and hand over."""

    project: Path
    subject: str
    parts: tuple[DisclosurePart, ...]

    def text(self) -> str:
        lines = []
        for part in self.parts:
            lines.append(visible(part.heading))
            lines += [f"  {visible(label) + ':':<10} {visible(text)}" for label, text in part.lines]
        return "\n".join(lines)

    @property
    def _digest(self) -> bytes:
        return digest_of([[part.heading, part.lines] for part in self.parts]).encode()

    @property
    def _path(self) -> Path:
        place = ascii(str(self.project.resolve()))
        return user_data() / "agreed-runs" / digest_of([place, self.subject])

    @property
    def is_agreed(self) -> bool:
        try:
            return self._path.read_bytes() == self._digest
        except OSError:
            return False

    @property
    def has_changed(self) -> bool:
        return self._path.exists() and not self.is_agreed

    def agree(self) -> None:
        save_file("note your agreement", self._path, self._digest, private=True)

    def refuse_unless_agreed(self) -> None:
        if not self.is_agreed:
            raise Refusal("Nothing was run: you have not agreed to these commands and targets.")
