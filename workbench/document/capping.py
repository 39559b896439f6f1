"""Cutting a long table short. Its adverse rows come first, so that no right one hides them."""

from collections.abc import Sequence

from workbench.base.formatting import joined
from workbench.document.blocks import Cell, Column, Table
from workbench.document.tone import Tone

_ADVERSE = (Tone.BAD, Tone.WARN)
_GRAVEST_FIRST = (*_ADVERSE, Tone.INFO)


def gravity(tone: Tone) -> int:
    """Rank a tone for sorting: bad, then a warning, then what is open, then all the rest."""
    return _GRAVEST_FIRST.index(tone) if tone in _GRAVEST_FIRST else len(_GRAVEST_FIRST)


def _row_gravity(row: Sequence[Cell | str]) -> int:
    tones = (value.tone for value in row if isinstance(value, Cell))
    return min(map(gravity, tones), default=gravity(Tone.PLAIN))


def capped_table(
    columns: Sequence[Column],
    rows: Sequence[Sequence[Cell | str]],
    most: int,
    whole: str,
    note: str = "",
) -> Table:
    """Make a table of at most so many rows. `whole` names the file that has them all.

    A row is as grave as its gravest cell. Rows keep their order if they all fit.
    """
    if len(rows) <= most:
        return Table(columns, rows, note)
    ordered = sorted(rows, key=_row_gravity)
    adverse = sum(_row_gravity(row) < len(_ADVERSE) for row in ordered[most:])
    among = f", {adverse:,} of them adverse" if adverse else ""
    cut = f"{len(rows) - most:,} more rows are in {whole}{among}."
    return Table(columns, ordered[:most], joined(cut, note, by=" "))
