"""Importing what an open project needs, on a task's thread, so that no first click waits for it."""

import pkgutil
import threading
from collections.abc import Iterator
from importlib import import_module

import shiboken6

import workbench.gui
from workbench.base.progress import Progress
from workbench.gui.preferences import Preferences

_IMPORTED_ON_FIRST_USE = ("markdown_it",)
_importing = threading.Lock()
_imported = threading.Event()


def is_everything_imported() -> bool:
    return _imported.is_set()


def import_everything(progress: Progress) -> None:
    with _importing:
        for name in _modules():
            progress.check()
            import_module(name)
    _imported.set()


def warm_up_widgets(preferences: Preferences) -> None:
    """Qt takes ten times as long over its first table, so make one that nobody waits for."""
    from workbench.gui.context import Context
    from workbench.gui.widgets.table.row_table import RowTable

    context = Context(preferences)
    table = RowTable[object](context, "", [])
    context.setParent(table)
    shiboken6.delete(table)


def _modules() -> Iterator[str]:
    from workbench.methods.registry import METHODS

    for module in pkgutil.walk_packages(workbench.gui.__path__, "workbench.gui."):
        yield module.name
    for method in METHODS:
        yield f"workbench.methods.{method.topic.value}.page"
    yield from _IMPORTED_ON_FIRST_USE
