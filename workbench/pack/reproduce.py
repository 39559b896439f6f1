"""Computing a pack's assessment again from its facts, and comparing the two."""

import math
from collections.abc import Iterator
from typing import Any

from workbench.decision.assessment import RULES_VERSION, assess

RULES = {RULES_VERSION: assess}
"""Every rule version that a release has written into a pack stays here."""

_TOLERANCE = 1e-9
# Wording may improve between releases. States, counts, codes and references may not differ.
_PROSE = frozenset({"title", "message", "action", "note"})


def differences(packed: Any, recomputed: Any, place: str = "") -> Iterator[str]:
    """Each place where the packed JSON departs from the recomputed one."""
    if isinstance(packed, dict) and isinstance(recomputed, dict):
        for key in {**packed, **recomputed}:
            if key in _PROSE:
                continue
            inner = f"{place}.{key}" if place else key
            if key not in packed or key not in recomputed:
                yield f"{inner} is {'missing' if key not in packed else 'not given by the facts'}"
            else:
                yield from differences(packed[key], recomputed[key], inner)
    elif isinstance(packed, list) and isinstance(recomputed, list):
        if len(packed) != len(recomputed):
            yield f"{place} has {len(packed)} entries, and the facts give {len(recomputed)}"
            return
        for index, pair in enumerate(zip(packed, recomputed, strict=True)):
            yield from differences(*pair, f"{place}[{index}]")
    elif not _same(packed, recomputed):
        yield f"{place} is {_shown(packed)}, and the facts give {_shown(recomputed)}"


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
