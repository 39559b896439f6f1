"""Holding a pack's files against its two manifests."""

import re
from collections.abc import Mapping

from workbench.base.cross_platform import is_clutter
from workbench.base.errors import Refusal
from workbench.base.limits import OverLimit
from workbench.base.progress import Progress
from workbench.pack import format as names
from workbench.pack.opened import OpenedPack

_LINE = re.compile(r"([0-9a-f]{64})  (.+)")
_NEEDED = (names.DECLARATION, names.MANIFEST, names.REPORT, names.SIGNER)


class Manifests:
    def __init__(self, pack: OpenedPack) -> None:
        self._pack = pack
        self.listed: dict[str, str] = {}
        self._unreadable: list[str] = []
        for name in (names.MANIFEST, names.TAG_MANIFEST):
            try:
                self.listed |= self._read(name)
            except OverLimit:
                raise
            except Refusal as refusal:
                self._unreadable.append(str(refusal))
        self.unlisted = pack.unlisted({*self.listed, names.TAG_MANIFEST, names.SIGNATURE})

    def _read(self, name: str) -> dict[str, str]:
        hashes = {}
        lines = self._pack.read(name).decode(errors="replace").splitlines()
        for number, line in enumerate(lines, start=1):
            match = _LINE.fullmatch(line)
            if match is None or (path := match[2]) in hashes:
                raise Refusal(f"{name}, line {number}: it is not a hash and a file name.")
            # The report is bound to the manifest alone, so nothing else may speak for the payload.
            if _lister(path) != name:
                raise Refusal(f"{name}, line {number}: {path} does not belong in this list.")
            hashes[path] = match[1]
        return hashes

    def problems(self, progress: Progress, known: Mapping[str, str]) -> list[str]:
        """List what is wrong. `known` gives the hashes of files that are not to be hashed whole."""
        pack, listed = self._pack, self.listed
        problems = [*self._unreadable, *pack.refused_entries()]
        problems += [f"{path}: it lies beside the pack." for path in self.unlisted.beside]
        for path in progress.track("Checking hashes", listed):
            if problem := self._problem(path, known):
                problems.append(problem)
        if not self._unreadable:
            problems += map(_was_added, self.unlisted.added)
            unsigned = (name for name in _NEEDED if name not in listed)
            problems += [f"{name}: {names.TAG_MANIFEST} does not list it." for name in unsigned]
        if names.SIGNATURE not in pack.paths:
            problems.append(f"{names.SIGNATURE}: it is missing.")
        return problems + pack.archive_problems(progress)

    def _problem(self, path: str, known: Mapping[str, str]) -> str:
        if path not in self._pack.paths:
            return f"{path}: it is missing."
        try:
            if (known.get(path) or self._pack.sha256(path)) == self.listed[path]:
                return ""
        except Refusal as refusal:
            return str(refusal)
        return f"{path}: it has changed; its hash is not the one in {_lister(path)}."


def _lister(path: str) -> str:
    return names.MANIFEST if path.startswith("data/") else names.TAG_MANIFEST


def _was_added(path: str) -> str:
    problem = f"{path}: it was added; no manifest lists it."
    if is_clutter(path.rpartition("/")[2]):
        return f"{problem} It is named like a file of Finder or Explorer, but is not like one."
    return problem
