"""The quick way to read a time gives what the full reader does, or leaves the cell to it."""

from datetime import UTC

import pytest

from workbench.readers.tables.times import read_time, usual_instant, usual_local_instants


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


@pytest.mark.parametrize("day", ["3/2/2026", "13/2/2026", "02.03.2026"])
@pytest.mark.parametrize("clock", ["12:00:05 AM", "12:30 PM", "9:05:59 PM", "13:00:00 PM", "0:07"])
@pytest.mark.parametrize("order", [None, "mdy"])
def test_a_usual_local_time_is_read_as_any_other(day, clock, order):
    text = f"{day} {clock}"
    assert usual_local_instants(text, order) == read_time(text, UTC, order)


@pytest.mark.parametrize(
    "text", ["31/31/2026 9:00", "3/2.2026 9:00", "3/2/2026 24:00", "3/2/2026 9:00 AM +02:00"]
)
def test_any_other_local_time_is_left_to_the_full_reader(text):
    assert usual_local_instants(text, None) is None
