"""Starting the workbench again as a child process, for one kind of work."""

import subprocess
import sys

from workbench.jobs.lifetime import child_environment

RENDER_REPORT = "--render-report"
COPY_FILES = "--copy-files"
DRAW_CHARTS = "--draw-charts"


def start_child(flag: str, *, hear_errors: bool = False) -> "subprocess.Popen[bytes]":
    """It reads its work on standard input and answers on standard output."""
    # -P keeps the current folder, which may be anyone's, off the child's import path.
    python = [] if getattr(sys, "frozen", False) else ["-P", "-m", "workbench"]
    return subprocess.Popen(
        [sys.executable, *python, flag],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE if hear_errors else subprocess.DEVNULL,
        env=child_environment(),
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )
