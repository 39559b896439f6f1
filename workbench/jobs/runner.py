"""Running jobs in a child process, with progress, Cancel and a cap on memory.

A job is a function of a module, or a `partial` of one, that takes the keyword `progress`. It and
its result are pickled, and travel through pipes only.

`multiprocessing` is not used, because its children start with the current folder on their import
path, and it cannot keep a console window from opening on Windows.
"""

import io
import pickle
import queue
import subprocess
import sys
import threading
import time
import weakref
from collections.abc import Callable
from contextlib import closing, suppress
from typing import TypeVar

import psutil

from workbench.base.errors import Cancelled
from workbench.base.process.memory import give_back_freed_memory
from workbench.base.progress import Progress
from workbench.base.staging import clear_abandoned
from workbench.jobs.child import JOB_FLAG, JobFailed, Message, send

T = TypeVar("T")
Job = Callable[..., T]

_POLL_S = 0.05
_GRACE_S = 2.0
_SHARE_OF_MEMORY = 0.75
_CROWDED = 500 * 2**20
"""Once this process and the children that give way hold more, the idle ones are ended."""
_giving_way: "weakref.WeakSet[Worker]" = weakref.WeakSet()
_listing = threading.Lock()


class Worker:
    """A child that runs one job at a time. It starts when needed, and stays until it is closed."""

    def __init__(
        self, *, grace_s: float = _GRACE_S, memory: int = 0, gives_way: bool = False
    ) -> None:
        """A cancelled job has `grace_s` to stop by itself. `memory` is the cap, in bytes.

        With `gives_way`, the idle child is ended where another job needs the room. What a job
        leaves in it may serve the next one, which must also do without.
        """
        self._grace_s = grace_s
        self._memory = memory or int(psutil.virtual_memory().total * _SHARE_OF_MEMORY)
        self._child: _Child | None = None
        self._turn = threading.Lock()
        if gives_way:
            with _listing:
                _giving_way.add(self)

    def run(self, job: Job[T], progress: Progress) -> T:
        """Wait for the job's result, or raise what it raised. One that ends in time counts."""
        with self._turn:
            progress.check()
            give_back_freed_memory()
            _make_room()
            child = self._child
            if child is None or child.process.poll() is not None:
                self.close()
                child = self._child = _Child()
            try:
                child.send(Message.RUN, job)
                kind, content = self._await_reply(child, progress)
            except BaseException:
                self.close()
                clear_abandoned()  # What the child was building.
                raise
        if kind == Message.ERROR:
            raise pickle.loads(content)
        result: T = pickle.load(_Frames(content))
        return result

    def close(self) -> None:
        """End the child, whatever it is doing. A later job starts another."""
        child, self._child = self._child, None
        if child:
            child.kill()

    def close_in_background(self) -> None:
        """As `close`, without the wait while the system takes a large child's memory back."""
        child, self._child = self._child, None
        if child:
            threading.Thread(target=child.kill, name="workbench job's end").start()

    def memory(self) -> int:
        child = self._child
        return child.memory() if child else 0

    def close_if_idle(self) -> None:
        if self._turn.acquire(blocking=False):
            try:
                self.close()
            finally:
                self._turn.release()

    def _await_reply(self, child: "_Child", progress: Progress) -> tuple[str, bytes]:
        stage, deadline = "", None
        while True:
            if deadline is None and progress.is_cancelled:
                child.send(Message.CANCEL)
                deadline = time.monotonic() + self._grace_s
            if deadline is not None and time.monotonic() >= deadline:
                raise Cancelled
            if child.replies.empty():
                _make_room()  # This job has grown, or another has just stopped.
            if child.replies.empty() and child.memory() > self._memory:
                raise JobFailed(f"{stage}It needs more than {self._memory >> 20:,} MiB of memory.")
            try:
                reply = child.replies.get(timeout=_POLL_S)
            except queue.Empty:
                continue
            if reply is None:
                progress.check()
                raise JobFailed(
                    f"{stage}The process that did the work ended unexpectedly (exit status "
                    f"{child.process.wait()}). The machine may be short of memory."
                )
            if reply[0] != Message.PROGRESS:
                return reply
            step = pickle.loads(reply[1])
            stage = f"{step[0]}: "
            with suppress(Cancelled):
                progress.report(*step)


def _make_room() -> None:
    with _listing:
        workers = list(_giving_way)
    held = sum(map(Worker.memory, workers))
    if held and held + psutil.Process().memory_info().rss > _CROWDED:
        for worker in workers:
            worker.close_if_idle()


class _Frames(io.BytesIO):
    """Each frame of a pickle is read through Python code, where other threads get their turn."""

    def read(self, size: int | None = -1) -> bytes:
        return super().read(size)


def run_job(job: Job[T], progress: Progress) -> T:
    """Run one job in a child of its own, which gives all its memory back afterwards."""
    with closing(Worker()) as worker:
        return worker.run(job, progress)


class _Child:
    def __init__(self) -> None:
        # -P keeps the current folder, which may be anyone's, off the import path.
        python = [] if getattr(sys, "frozen", False) else ["-P", "-m", "workbench.jobs.child"]
        self.process = subprocess.Popen(
            [sys.executable, *python, JOB_FLAG],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        self.replies: queue.SimpleQueue[tuple[str, bytes] | None] = queue.SimpleQueue()
        """None comes last, once the child has ended."""
        self._python = psutil.Process(self.process.pid)
        self._reader = threading.Thread(target=self._read, name="workbench job", daemon=True)
        self._reader.start()

    def _read(self) -> None:
        assert self.process.stdout
        with suppress(EOFError, OSError, pickle.UnpicklingError, psutil.Error), self.process.stdout:
            # On Windows, a virtual environment's python.exe only starts the real one.
            self._python = psutil.Process(pickle.loads(pickle.load(self.process.stdout)[1]))
            while True:
                self.replies.put(pickle.load(self.process.stdout))
        self.replies.put(None)

    def send(self, kind: Message, content: object = None) -> None:
        assert self.process.stdin
        with suppress(OSError, ValueError):  # The child has ended, which its replies will show.
            send(self.process.stdin, kind, content)

    def memory(self) -> int:
        with suppress(psutil.Error):
            return int(self._python.memory_info().rss)
        return 0

    def kill(self) -> None:
        """Its own children go too, so that none writes on into what is then cleared up."""
        with suppress(psutil.Error):
            for process in (*self._python.children(recursive=True), self._python):
                with suppress(psutil.Error):
                    process.kill()
        self.process.kill()
        self.process.wait()
        assert self.process.stdin
        with suppress(OSError):
            self.process.stdin.close()
