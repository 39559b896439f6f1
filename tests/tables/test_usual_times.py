"""The quick way to read a time gives what the full reader does, or leaves the cell to it."""

from datetime import UTC

import pytest

from workbench.readers.tables.times import read_time, usual_instant


@pytest.mark.parametrize("day", ["2026-03-31 ", "2026-03-31T", "0001-01-01T"])
@pytest.mark.parametrize("clock", ["00:00:00", "23:59:59.999", "09:05:10.000", "09:05:10.020"])
@pytest.mark.parametrize("zone", ["", "Z"])
def test_a_usual_time_is_read_as_any_other(day, clock, zone):
    assert usual_instant(day + clock + zone) == read_time(day + clock + zone, UTC, None)


@pytest.mark.parametrize(
    "text",
    [
        "2026-02-30 09:00:00",
        "2026-03-31 25:00:00",
        "2026-03-31 09:00:00+02:00",
        "2026-03-31 09:00:00.1236",
        "2026-03-31 09:00:00\n",
    ],
)
def test_any_other_time_is_left_to_the_full_reader(text):
    assert usual_instant(text) is None
