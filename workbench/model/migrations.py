"""The version of the project format, and how a project of an earlier one is read.

The version covers all that a project stores: its statements, journal and records.
"""

from collections.abc import Callable
from typing import Any

from workbench.base.errors import Refusal

FORMAT_VERSION = 2
"""Raised with any addition, so that an earlier release refuses the project by name."""

UPGRADES: dict[int, Callable[[dict[str, Any]], dict[str, Any]]] = {}
"""By the version that it reads. A version that only adds needs no step.

A step must leave what a sign-off covers as it is, or it would void every sign-off.
"""


class NewerFormat(Refusal):
    """Not damage, so no spare copy may be opened in its place."""


def refuse_if_newer(version: int, subject: object) -> None:
    if version > FORMAT_VERSION:
        raise NewerFormat(
            f"{subject} has format version {version}, and this workbench reads up to "
            f"{FORMAT_VERSION}. Open it with a newer workbench. Nothing was changed."
        )


def upgraded(stated: Any) -> Any:
    """A project's stored JSON, as this release would have written it."""
    version = stated.get("format_version") if isinstance(stated, dict) else None
    if not isinstance(version, int) or version < 1:
        return stated
    refuse_if_newer(version, "The project")
    for earlier in range(version, FORMAT_VERSION):
        if earlier in UPGRADES:
            stated = UPGRADES[earlier](stated)
    return stated | {"format_version": FORMAT_VERSION}
