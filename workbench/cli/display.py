"""Showing the window. Only here is Qt loaded, and nothing of the command line is needed for it."""

import os
import sys
from pathlib import Path

from workbench.base import system_packages
from workbench.base.errors import Refusal


def has_display() -> bool:
    return sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY")))


def show_window(path: Path | None = None, sample: str = "") -> int:
    if not has_display() and not os.environ.get("QT_QPA_PLATFORM"):
        raise Refusal("The window needs a display, and there is none. See `workbench --help`.")
    try:
        from workbench.gui.application import run_window
    except ImportError as error:
        raise Refusal(f"Qt cannot be loaded ({error}). Run `workbench doctor`.") from error
    # Qt aborts the process where its X11 plug-in lacks a library, so that is looked for first.
    if "QT_QPA_PLATFORM" not in os.environ and "display" in system_packages.product_purposes():
        absent = system_packages.missing(["display"])
        if absent:
            command = system_packages.install_command(absent)
            raise Refusal(f"The window needs more system libraries. Install them with: {command}")
    return run_window(path, sample)
