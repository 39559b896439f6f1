"""The one place that reads the time. The assessment never calls it."""

from datetime import UTC, date, datetime


def now() -> datetime:
    return datetime.now(UTC).replace(microsecond=0)


def today() -> date:
    return now().astimezone().date()
