"""Jobs for the runner's tests. A child imports them, so this module imports little."""

import errno
import os
import threading
from functools import partial

from workbench.base.errors import Refusal
from workbench.base.staging import staging


class Particular(Refusal):
    def __init__(self, name, *, rows):
        super().__init__(f"{name}: mend it.")
        self.rows = rows


def count(to, progress):
    print("A library may print.")
    return sum(progress.track("Counting", range(to)))


def pid(progress):
    return os.getpid()


def refuse(progress):
    raise Particular("Zoë.csv", rows=[2, 3])


def fill_the_disk(progress):
    raise OSError(errno.ENOSPC, "No space left on device", "pack")


def fail(progress):
    raise KeyError("synthetic-" + "secret")


def wait_for_ever(progress):
    progress.report("Waiting", os.getpid())
    threading.Event().wait()


def nest(progress):
    from workbench.jobs.runner import run_job

    run_job(wait_for_ever, progress)


def _spin_holding_the_interpreter(progress):
    sum(range(10**15))


def _check_for_ever(progress):
    while not threading.Event().wait(0.01):
        progress.check()


def _build(then, target, progress):
    with staging(target) as staged:
        staged.write_text("half built")
        progress.report("Building", os.getpid())
        then(progress)


build_until_cancelled = partial(_build, _check_for_ever)
build_and_stick = partial(_build, _spin_holding_the_interpreter)


def finish_though_cancelled(progress):
    progress.report("Putting it in place")
    while not progress.is_cancelled:
        threading.Event().wait(0.01)
    return "done"


def hoard(mebibytes, progress):
    progress.report("Reading big.csv")
    held = b"x" * (mebibytes << 20)
    threading.Event().wait()
    return held
