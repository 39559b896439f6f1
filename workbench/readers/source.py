"""One folder or archive being read: its files, and what has been taken from it or found wrong."""

import bisect
from collections.abc import Container, Iterable
from typing import Any

from workbench.base.cross_platform import is_clutter
from workbench.base.errors import Refusal
from workbench.base.jsonio import parse_json
from workbench.base.limits import OverLimit, naming
from workbench.model.evidence.batch import FileRole
from workbench.model.evidence.problem import Problem, ProblemKind
from workbench.readers.reading import LooseFile, Reading, Skipped, TakenFile
from workbench.readers.tables.grid import Grid
from workbench.readers.tables.mapping import Mapping
from workbench.storage.file_tree import Tree, UnreadableFile

_KEY_SUFFIXES = (".key", ".pem", ".p12", ".pfx")


def folder_of(path: str) -> str:
    """The containing folder with its closing slash; empty at the top."""
    return path.rstrip("/").rpartition("/")[0] + "/" if "/" in path.rstrip("/") else ""


def name_of(path: str) -> str:
    return path.rstrip("/").rpartition("/")[2]


def is_key_file(path: str) -> bool:
    return path.lower().endswith(_KEY_SUFFIXES)


def is_left_by_a_desktop(path: str) -> bool:
    """Such files come and go as folders are looked at, and must change no digest."""
    return "__MACOSX/" in path or is_clutter(path.rpartition("/")[2])


class Source:
    def __init__(
        self, tree: Tree, reading: Reading, label: str, above: tuple[str, ...] = (), only: str = ""
    ) -> None:
        """`above` names the folders that lead to the tree. With `only`, it has that one file."""
        self.tree = tree
        self.reading = reading
        self.above = above
        self._label = label
        paths = [only] if only else tree.sizes
        self._paths = sorted(path for path in paths if not is_left_by_a_desktop(path))
        self._by_name: dict[str, list[str]] = {}
        self._index()
        self._taken: set[str] = set()
        self.problem_indexes: dict[tuple[ProblemKind, str], int] = {}
        """Where each problem of this source is in the reading."""
        self.listed: dict[str, str] = {}
        """The hash that the evidence itself gives for a file."""
        self.listed_screenshots: list[tuple[str, str, str, str]] = []
        """Each with its listed hash, what lists it and the contract. They are checked last."""

    @classmethod
    def of_one(cls, file: LooseFile, reading: Reading) -> "Source":
        label = file.shown.removesuffix(file.path).rstrip("/")
        return cls(file.tree, reading, label, only=file.path)

    def loose(self, path: str, *, is_named: bool = False) -> LooseFile:
        return LooseFile(self.tree, path, self.shown(path), is_named)

    def _index(self) -> None:
        self._by_name.clear()
        for path in self._paths:
            self._by_name.setdefault(path.rpartition("/")[2], []).append(path)

    def shown(self, path: str) -> str:
        return f"{self._label}/{path}".strip("/")

    def under(self, folder: str) -> list[str]:
        start = bisect.bisect_left(self._paths, folder)
        end = bisect.bisect_left(self._paths, folder + "\U0010ffff")
        return self._paths[start:end]

    def folders_holding(self, *names: str) -> list[str]:
        paths = sorted(path for name in names for path in self._by_name.get(name, ()))
        return list(dict.fromkeys(map(folder_of, paths)))

    def json(self, path: str) -> Any:
        content = self.tree.read(path)
        try:
            return parse_json(content)
        except OverLimit as error:
            raise naming(self.shown(path), error) from error
        except Refusal as error:
            raise UnreadableFile(path, str(error)) from error

    def sha256(self, path: str) -> str:
        """Empty where the file is missing or cannot be read."""
        try:
            return self.tree.sha256(path) if path in self.tree else ""
        except UnreadableFile:
            return ""

    def grids_parsed(self, path: str, mapping: Mapping) -> list[Grid]:
        """Give a file's sheets if the table readers have left them, and else none."""
        left = self.reading.unknown.get(self.sha256(path)) if self.reading.unknown else None
        return left.grids if left and (left.path, left.mapping) == (path, mapping) else []

    def take(self, path: str, role: FileRole, owner: str = "", name: str = "") -> None:
        if path in self._taken or path not in self.tree or is_key_file(path):
            return
        self._taken.add(path)
        try:
            sha256 = self.tree.sha256(path)
        except UnreadableFile as error:
            self.reading.skipped.append(Skipped(self.shown(path), error.cause))
            return
        size = self.tree.sizes[path]
        self.reading.files.append(
            TakenFile(self.tree, path, self.shown(path), sha256, size, role, owner, name)
        )

    def problem(self, kind: ProblemKind, path: str, cause: str, **about: str) -> None:
        """Record a problem, once for each file however many lists name it."""
        if (kind, path) not in self.problem_indexes:
            self.problem_indexes[kind, path] = len(self.reading.problems)
            self.reading.problems.append(
                Problem(kind=kind, path=self.shown(path), cause=cause, **about)
            )

    def has_problem(self, kind: ProblemKind, path: str) -> bool:
        return (kind, path) in self.problem_indexes

    def skip_folder(self, folder: str, reason: str) -> None:
        self._paths = [path for path in self._paths if not path.startswith(folder)]
        self._index()
        self.reading.skipped.append(Skipped(self.shown(folder), reason))

    def forget(self, paths: Container[str]) -> None:
        """Hide files from the readers that come next, even those that look for them by name."""
        self._paths = [path for path in self._paths if path not in paths]
        self._index()

    def offer_again(self, paths: Iterable[str]) -> None:
        """Let the next reader take these files too, in a role of its own."""
        self._taken.difference_update(paths)

    def leave_out(self, path: str) -> None:
        """Neither store this file nor list it as skipped: it is accounted for in another way."""
        self._taken.add(path)

    def untaken(self) -> list[str]:
        return [path for path in self._paths if path not in self._taken]

    def skip_the_rest(self) -> None:
        for path in self.untaken():
            reason = "a key is never imported" if is_key_file(path) else "it is not known evidence"
            self.reading.skipped.append(Skipped(self.shown(path), reason))
        for path, reason in self.tree.refused.items():
            self.reading.skipped.append(Skipped(self.shown(path), reason))
