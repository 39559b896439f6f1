"""The ticks and labels of a chart's axes: only possible values, and no label twice."""

from collections import Counter
from collections.abc import Iterable, Sequence
from decimal import ROUND_CEILING, ROUND_FLOOR, Decimal

from workbench.document.charts import Scale

_MOST_STEPS = 6
_LABEL_LENGTH = 34
_UNITS = ((10**9, "bn"), (10**6, "m"), (10**3, "k"))


def ticks(values: Iterable[float], scale: Scale) -> dict[float, str]:
    """Give round ticks that span the values, with their labels. The axis ends at the outer two."""
    possible = [min(max(value, scale.least), scale.most) for value in values] or [0]
    low, high = (Decimal(f"{end:.12g}") for end in (min(possible), max(possible)))
    if low == high:
        # One value has no span of its own, so it is shown against zero.
        low, high = min(low, Decimal(0)), max(high, Decimal(0 if low else 1))
    step = _round_step((high - low) / _MOST_STEPS)
    if scale.is_whole:
        step = max(step, Decimal(1))
    first = int((low / step).to_integral_value(ROUND_FLOOR))
    last = int((high / step).to_integral_value(ROUND_CEILING))
    places = [step * number for number in range(first, last + 1)]
    return {float(place): _label(place, step, scale) for place in places}


def _round_step(least: Decimal) -> Decimal:
    """The first of 1, 2, 5, 10, 20 and so on, at any power of ten, that is large enough."""
    steps = (Decimal(factor).scaleb(least.adjusted()) for factor in (1, 2, 5, 10))
    return next(step for step in steps if step >= least)


def _label(place: Decimal, step: Decimal, scale: Scale) -> str:
    """Write a tick exactly, so that no two are rounded to the same label."""
    suffix = ""
    if scale.is_percent:
        place, suffix = place * 100, "%"
    elif place:
        size, suffix = next((unit for unit in _UNITS if step * 2 >= unit[0]), (1, ""))
        place /= size
    return f"{place.normalize():,f}{suffix}".replace("-", "−")


def row_labels(names: Sequence[str]) -> list[str]:
    """Shorten the names of a chart's rows. If two would then read alike, all are numbered."""
    half = _LABEL_LENGTH // 2
    short = [n if len(n) <= _LABEL_LENGTH else f"{n[: half - 1]}…{n[-half:]}" for n in names]
    if max(Counter(short).values(), default=1) == 1:
        return short
    return [f"{place}. {label}" for place, label in enumerate(short, start=1)]
