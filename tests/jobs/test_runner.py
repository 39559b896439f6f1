"""The job runner, with real children."""

import errno
import os
import subprocess
import sys
import time
from contextlib import closing, suppress
from functools import partial
from pathlib import Path

import psutil
import pytest
from support import child_jobs as jobs

from workbench.base.errors import Cancelled
from workbench.base.progress import Progress
from workbench.jobs.child import JobFailed
from workbench.jobs.runner import Worker, run_job

PARENT = """
from support import child_jobs
from workbench.base.progress import Progress
from workbench.jobs.runner import run_job

run_job(child_jobs.nest, Progress(lambda stage, pid, _: print(pid, flush=True)))
"""


@pytest.fixture(autouse=True)
def children_find_the_jobs(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(jobs.__file__).parents[1]), prepend=os.pathsep)


@pytest.fixture
def worker():
    with closing(Worker(grace_s=120)) as made:
        yield made


def cancelling(heard):
    """Cancels at the first report."""
    progress = Progress(lambda *step: (heard.append(step), progress.cancel()))
    return progress


def ends(pid):
    with suppress(psutil.NoSuchProcess):
        for _ in range(1200):
            if psutil.Process(pid).status() == psutil.STATUS_ZOMBIE:
                return True
            time.sleep(0.05)
        return False
    return True


def test_an_idle_child_gives_way_only_if_it_may_and_memory_is_short(worker, monkeypatch):
    job = partial(jobs.count, 3)
    monkeypatch.setattr("workbench.jobs.runner._CROWDED", 2**50)
    with closing(Worker(gives_way=True)) as modest:
        modest.run(job, Progress())
        worker.run(job, Progress())
        assert modest.memory() and worker.memory()
        monkeypatch.setattr("workbench.jobs.runner._CROWDED", 0)
        run_job(job, Progress())
        assert not modest.memory() and worker.memory()
        assert modest.run(job, Progress()) == 3


def test_progress_and_the_result_come_back():
    heard = []
    assert run_job(partial(jobs.count, 3), Progress(lambda *step: heard.append(step))) == 3
    assert heard == [("Counting", done, 3) for done in range(3)]


def test_the_child_of_one_job_ends_with_it():
    child = run_job(jobs.pid, Progress())
    assert child != os.getpid()
    assert ends(child)


def test_refusals_and_errors_of_the_system_come_back_whole(worker):
    child = worker.run(jobs.pid, Progress())
    with pytest.raises(jobs.Particular) as refused:
        worker.run(jobs.refuse, Progress())
    assert (str(refused.value), refused.value.rows) == ("Zoë.csv: mend it.", [2, 3])
    with pytest.raises(OSError, match="No space") as full:
        worker.run(jobs.fill_the_disk, Progress())
    assert (full.value.errno, full.value.filename) == (errno.ENOSPC, "pack")
    assert worker.run(jobs.pid, Progress()) == child


def test_an_unforeseen_error_is_logged_without_its_message(worker, private_home):
    with pytest.raises(JobFailed, match=r"\(KeyError\).*errors\.log") as failed:
        worker.run(jobs.fail, Progress())
    log = (private_home / "errors.log").read_text()
    assert " in fail" in log
    assert "synthetic-secret" not in log + str(failed.value)


def test_a_cancelled_job_clears_up_and_its_child_takes_the_next(worker, tmp_path):
    heard = []
    with pytest.raises(Cancelled):
        worker.run(partial(jobs.build_until_cancelled, tmp_path / "pack"), cancelling(heard))
    assert not list(tmp_path.iterdir())
    assert worker.run(jobs.pid, Progress()) == heard[0][1]
    assert worker.run(partial(jobs.count, 3), Progress()) == 3


def test_a_job_that_finishes_though_cancelled_counts(worker):
    assert worker.run(jobs.finish_though_cancelled, cancelling([])) == "done"


def test_cancel_ends_a_stuck_child_and_clears_up_for_it(tmp_path):
    heard = []
    with pytest.raises(Cancelled):
        Worker(grace_s=0).run(partial(jobs.build_and_stick, tmp_path / "pack"), cancelling(heard))
    assert ends(heard[0][1])
    assert not list(tmp_path.iterdir())


def test_a_killed_child_is_reported_cleared_up_for_and_replaced(worker, tmp_path):
    killing = Progress(lambda stage, pid, _: psutil.Process(pid).kill())
    with pytest.raises(JobFailed, match=r"Building: .* ended unexpectedly \(exit status -?\d+\)"):
        worker.run(partial(jobs.build_and_stick, tmp_path / "pack"), killing)
    assert not list(tmp_path.iterdir())
    assert worker.run(partial(jobs.count, 3), Progress()) == 3


def test_children_and_theirs_end_with_a_killed_parent():
    with subprocess.Popen([sys.executable, "-c", PARENT], stdout=subprocess.PIPE) as parent:
        try:
            grandchild = int(parent.stdout.readline())
            below = [process.pid for process in psutil.Process(parent.pid).children(recursive=True)]
        finally:
            parent.kill()
    assert grandchild in below and len(below) >= 2
    assert all(map(ends, below))


def test_a_job_that_takes_too_much_memory_is_ended():
    with pytest.raises(JobFailed, match=r"Reading big\.csv: It needs more than 80 MiB of memory"):
        Worker(memory=80 << 20).run(partial(jobs.hoard, 100), Progress())


def test_the_current_folder_is_not_on_the_import_path(tmp_path, monkeypatch):
    for name in ("pickle", "queue", "workbench"):
        (tmp_path / f"{name}.py").write_text("raise SystemExit(7)")
    monkeypatch.chdir(tmp_path)
    assert run_job(partial(jobs.count, 3), Progress()) == 3
