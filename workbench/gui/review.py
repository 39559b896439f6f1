"""Checking a pack from the window."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QWidget

from workbench.gui.context import Context
from workbench.gui.dialogs.form import tell
from workbench.gui.preferences import Preferences
from workbench.gui.tasks import run_task
from workbench.pack.verdict import ANSWERS, Verification
from workbench.pack.verify import verify


def review_pack(
    parent: QWidget, preferences: Preferences, path: Path, show: Callable[[Context], None]
) -> None:
    def done(result: Verification) -> None:
        words = {True: "yes", False: "NO", None: "not checked"}
        answers = [f"{label}: {words[getattr(result, name)]}" for name, label in ANSWERS.items()]
        tell(parent, path.name, "\n".join([*result.cautions(), *answers, *result.problems]))

    run_task(parent, "Checking the pack", lambda progress: verify(path, (), progress), done)
