"""Comparing a pack's assessment with the one that its facts give again.

All that the pack says must follow from the facts, but for wording. All that its rules version
defines must be in it. What a later release adds is not asked of an earlier pack.
"""

import math
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cache
from typing import Any

from workbench.base.paths import shipped
from workbench.rules.finding import Severity

BY_METRIC = ("metrics", "changes.metrics")
"""The objects whose keys are the names of metrics."""

_TOLERANCE = 1e-9


@dataclass(frozen=True)
class Definition:
    """What one rules version puts in an assessment. In a shape, * is any entry or metric."""

    keys: Mapping[str, list[str]]
    """By the shape of their object."""
    wording: Mapping[str, list[str]]
    """Likewise the keys that are not compared, since their words may improve."""
    metrics: list[str]
    findings: list[str]

    def has_key(self, shape: str, key: str) -> bool:
        if shape in BY_METRIC:
            return any(fnmatchcase(key, pattern) for pattern in self.metrics)
        return key in self.keys.get(shape, ())

    def has_finding(self, finding: dict[str, Any]) -> bool:
        """Only a note can be a later addition. Any other finding decides something."""
        return finding["severity"] != Severity.NOTE or finding["code"] in self.findings


@cache
def definition_of(rules_version: int) -> Definition:
    """Each version's entry adds to those before it."""
    entries = tomllib.loads(shipped("resources", "rules.toml").read_text("utf-8"))
    own = [entry for version, entry in entries.items() if int(version) <= rules_version]

    def words(part: str) -> list[str]:
        return [word for entry in own for word in entry.get(part, "").split()]

    def by_shape(part: str) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for entry in own:
            for shape, keys in entry.get(part, {}).items():
                found.setdefault(shape, []).extend(keys.split())
        return found

    return Definition(by_shape("keys"), by_shape("wording"), words("metrics"), words("findings"))


def differences(packed: Any, recomputed: dict[str, Any]) -> Iterator[str]:
    """Each place where the packed JSON departs from the recomputed one."""
    return _differences(packed, recomputed, definition_of(recomputed["rules_version"]), "", "")


def _differences(
    packed: Any, recomputed: Any, defined: Definition, place: str, shape: str
) -> Iterator[str]:
    if isinstance(packed, dict) and isinstance(recomputed, dict):
        for key in {**packed, **recomputed}:
            if key in defined.wording.get(shape, ()):
                continue
            if key not in recomputed:
                yield f"{_within(place, key)} is not given by the facts"
            elif key in packed:
                inner = _within(place, key), _within(shape, "*" if shape in BY_METRIC else key)
                yield from _differences(packed[key], recomputed[key], defined, *inner)
            elif defined.has_key(shape, key):
                yield f"{_within(place, key)} is missing"
    elif isinstance(packed, list) and isinstance(recomputed, list):
        if shape == "findings" and len(packed) < len(recomputed):
            recomputed = [finding for finding in recomputed if defined.has_finding(finding)]
        if len(packed) != len(recomputed):
            yield f"{place} has {len(packed)} entries, and the facts give {len(recomputed)}"
            return
        for index, (ours, theirs) in enumerate(zip(packed, recomputed, strict=True)):
            yield from _differences(ours, theirs, defined, f"{place}[{index}]", f"{shape}.*")
    elif not _same(packed, recomputed):
        yield f"{place} is {_shown(packed)}, and the facts give {_shown(recomputed)}"


def _within(outer: str, key: str) -> str:
    return f"{outer}.{key}" if outer else key


def _same(packed: Any, recomputed: Any) -> bool:
    if isinstance(packed, bool) or isinstance(recomputed, bool):
        return packed is recomputed
    if isinstance(packed, float) or isinstance(recomputed, float):
        try:
            return math.isclose(packed, recomputed, rel_tol=1e-15, abs_tol=_TOLERANCE)
        except (TypeError, OverflowError):
            return False
    return bool(packed == recomputed)


def _shown(value: Any) -> str:
    return "nothing" if value is None else str(value)[:60]
