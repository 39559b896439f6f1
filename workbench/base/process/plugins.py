"""Loading the added methods by name, so that no layer has to import one."""

from importlib import import_module
from types import ModuleType
from typing import NamedTuple


class Plugin(NamedTuple):
    """One line of the registry in `methods/__init__.py`."""

    name: str
    """Its folder, its section of the project, and the prefix of its metrics."""
    label: str
    """What the window calls it."""
    has_commands: bool = False
    collects: bool = False
    """It can ask the system under test for its results."""

    def load(self, part: str) -> ModuleType:
        """Import one module of the method's folder."""
        return import_module(f"workbench.methods.{self.name}.{part}")


def plugins() -> tuple[Plugin, ...]:
    registry: tuple[Plugin, ...] = import_module("workbench.methods").REGISTRY
    return registry
