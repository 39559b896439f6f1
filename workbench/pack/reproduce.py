"""Comparing a pack's assessment with the one that its facts give under today's rules.

Under the same rules, the two must be equal in everything but wording.
"""

from collections.abc import Iterator
from typing import Any

from pydantic_core import to_json

from workbench.decision.signed_result import is_close

# In these paths, * is any entry of a list, or any metric.
_BY_METRIC = ("metrics", "changes.metrics")
_WORDING = frozenset(
    {
        "metrics.*.note",
        "findings.*.title",
        "findings.*.message",
        "findings.*.action",
        "conditions.*.title",
        "conditions.*.action",
        "as_found.rulings",
        "changes.plan.*.title",
        "changes.blockers.*.title",
        "changes.conditions.*.title",
    }
)


def differences(packed: Any, recomputed: Any, place: str = "", path: str = "") -> Iterator[str]:
    """Describe each place where the packed JSON departs from the recomputed one."""
    if isinstance(packed, dict) and isinstance(recomputed, dict):
        for key in {**packed, **recomputed}:
            inner_place = _within(place, key)
            inner_path = _within(path, "*" if path in _BY_METRIC else key)
            if inner_path in _WORDING:
                continue
            if key not in recomputed:
                yield f"{inner_place} is not given by the facts"
            elif key not in packed:
                yield f"{inner_place} is missing"
            else:
                yield from differences(packed[key], recomputed[key], inner_place, inner_path)
    elif isinstance(packed, list) and isinstance(recomputed, list):
        if len(packed) != len(recomputed):
            yield f"{place} has {len(packed)} entries, and the facts give {len(recomputed)}"
            return
        if to_json(packed) == to_json(recomputed):  # Quick, and unlike == it tells true from 1.
            return
        for index, (ours, theirs) in enumerate(zip(packed, recomputed, strict=True)):
            yield from differences(ours, theirs, f"{place}[{index}]", f"{path}.*")
    elif not _same(packed, recomputed):
        yield f"{place} is {_shown(packed)}, and the facts give {_shown(recomputed)}"


def detail_differences(packed: dict[str, Any], recomputed: Any) -> Iterator[str]:
    """Compare all that a result of earlier rules says beside its findings. Keys may be added."""
    said = {key: value for key, value in packed.items() if key not in ("rules_version", "findings")}
    said["metrics"] = {
        name: {part: value for part, value in metric.items() if value is not None}
        for name, metric in packed["metrics"].items()
    }
    return differences(said, _without_added_keys(recomputed, said))


def _without_added_keys(recomputed: Any, packed: Any) -> Any:
    if isinstance(packed, dict) and isinstance(recomputed, dict):
        shared = (key for key in packed if key in recomputed)
        return {key: _without_added_keys(recomputed[key], packed[key]) for key in shared}
    if isinstance(packed, list) and isinstance(recomputed, list) and len(packed) == len(recomputed):
        return list(map(_without_added_keys, recomputed, packed))
    return recomputed


def _within(outer: str, key: str) -> str:
    return f"{outer}.{key}" if outer else key


def _same(packed: Any, recomputed: Any) -> bool:
    if isinstance(packed, bool) or isinstance(recomputed, bool):
        return packed is recomputed
    if isinstance(packed, float) or isinstance(recomputed, float):
        return is_close(packed, recomputed)
    return bool(packed == recomputed)


def _shown(value: Any) -> str:
    return "nothing" if value is None else str(value)[:60]
