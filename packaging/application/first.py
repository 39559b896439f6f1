"""Runs ahead of PyInstaller's own start-up hooks, which set variables for Qt and matplotlib."""

import surroundings  # noqa: F401
