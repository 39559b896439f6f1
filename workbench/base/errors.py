"""Errors that a user can cause and mend."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any


class Refusal(Exception):
    """The work was not done and nothing changed. The message names the place and the cause."""

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle it whole, whatever arguments a subclass takes, so that it can leave a job."""
        return _restored, (type(self), self.args), vars(self)


def _restored(kind: type[Refusal], args: tuple[Any, ...]) -> Refusal:
    return kind.__new__(kind, *args)


class Cancelled(Exception):
    """The user stopped the work."""


def describe_os_error(error: OSError) -> str:
    cause = error.strerror or str(error)
    return f"{error.filename}: {cause}" if error.filename else cause


@contextmanager
def refusing_os_errors(doing: str) -> Iterator[None]:
    """Turn a full disk, a read-only folder and the like into a refusal."""
    try:
        yield
    except OSError as error:
        raise Refusal(f"Could not {doing}. {describe_os_error(error)}") from error
