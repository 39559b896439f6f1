"""Working out a result from a large table once, however often the project is edited."""

import weakref
from collections.abc import Callable, Hashable
from functools import wraps
from typing import Any, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])
_SETTINGS_KEPT = 4


def cache_by_identity(function: Function) -> Function:
    """Cache a pure function of an immutable source, or a tuple of them, and hashable settings.

    Sources are told apart by identity, since hashing one would cost as much as the work. Results
    go when their source does, so a result must not hold its source.
    """
    by_sources: dict[tuple[int, ...], dict[Hashable, Any]] = {}

    @wraps(function)
    def cached(source: Any, *settings: Hashable) -> Any:
        sources = source if isinstance(source, tuple) else (source,)
        key = tuple(map(id, sources))
        if key not in by_sources:
            by_sources[key] = {}
            for each in sources:
                weakref.finalize(each, by_sources.pop, key, None)
        results = by_sources[key]
        try:
            return results[settings]
        except KeyError:
            pass
        for oldest in list(results)[: 1 - _SETTINGS_KEPT]:
            results.pop(oldest, None)
        result = results[settings] = function(source, *settings)
        return result

    return cast(Function, cached)
