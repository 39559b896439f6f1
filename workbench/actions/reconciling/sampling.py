"""A few hundred items of a reconciliation's inputs, on which many rules can be tried quickly."""

from collections.abc import Sequence
from dataclasses import replace

from workbench.actions.reconciling.sources import Inputs
from workbench.model.evidence.reconciliation import ColumnPair
from workbench.readers.reconciliation.fields import unpadded
from workbench.readers.reconciliation.sheet import Sheet
from workbench.readers.reconciliation.sides import Trials
from workbench.readers.reconciliation.values import plain_column

_ROWS_TRIED = 200


def rows_of(sheet: Sheet, rows: Sequence[int]) -> Sheet:
    return Sheet(
        sheet.name,
        {name: [cells[row] for row in rows] for name, cells in sheet.columns.items()},
        [sheet.numbers[row] for row in rows],
        counts_from_1904=sheet.counts_from_1904,
    )


def sampled(inputs: Inputs, key: ColumnPair) -> Inputs:
    """Keep some of the items, with all their rows, and some other rows of the export."""
    trials, expected, records = inputs.trials, inputs.expected, inputs.records
    ours = list(map(unpadded, plain_column(expected, key.expected)))
    theirs = list(map(unpadded, plain_column(records, key.record)))
    tried = set(ours[:: max(1, len(ours) // _ROWS_TRIED)])
    step = max(1, len(theirs) // _ROWS_TRIED)
    wanted = [row for row, value in enumerate(ours) if value in tried]
    found = [row for row, value in enumerate(theirs) if value in tried or not row % step]
    if trials.is_log:
        trials = Trials(trials.runs, [trials.places[row] for row in wanted], is_log=True)
    else:
        cells = expected.cells(key.expected)
        named = {str(cells[row]) for row in wanted}
        places = [place for place in trials.places if trials.runs[place].reference in named]
        trials = Trials(trials.runs, places)
    return replace(
        inputs, trials=trials, expected=rows_of(expected, wanted), records=rows_of(records, found)
    )
