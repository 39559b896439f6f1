"""Running the window's jobs without a child, which takes a second to load the rules."""

import pickle
from unittest.mock import patch

from workbench.base.errors import Refusal
from workbench.jobs.runner import Worker


def _sent(value):
    return pickle.loads(pickle.dumps(value))


def jobs_in_this_process():
    """A job, its result and its refusal are still pickled. Layout and charts keep their child."""

    def run(worker, job, progress, in_child=Worker.run):
        if not job.func.__module__.startswith(("workbench.actions", "workbench.samples")):
            return in_child(worker, job, progress)
        try:
            return _sent(_sent(job)(progress=progress))
        except Refusal as refusal:
            raise _sent(refusal) from refusal

    return patch.object(Worker, "run", run)
