"""The child's end of the job runner: jobs come in on standard input, and replies go out."""

import gc
import os
import pickle
import queue
import signal
import threading
from collections.abc import Callable
from enum import StrEnum, auto
from typing import IO, Any, NoReturn

from workbench.base.errors import Cancelled, Refusal
from workbench.base.process.memory import (
    collect_rarely,
    give_back_garbage,
    give_back_large_buffers,
)
from workbench.base.process.streams import prepare_streams
from workbench.base.progress import Progress

JOB_FLAG = "--job"
"""Makes the built application, which has no `python -m`, run `main`."""


class JobFailed(Refusal):
    """The child died, took too much memory, or met an error that nobody foresaw."""


class Message(StrEnum):
    RUN = auto()
    CANCEL = auto()
    STARTED = auto()
    PROGRESS = auto()
    RESULT = auto()
    ERROR = auto()


def send(pipe: IO[bytes], kind: Message, content: object = None) -> None:
    """The content is pickled apart, so that the thread that reads the pipe runs none of it."""
    pickle.dump((kind.value, pickle.dumps(content)), pipe)
    pipe.flush()


def main() -> NoReturn:
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # Libraries print, and programs that a job starts would inherit the pipes.
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    prepare_streams()
    collect_rarely()
    give_back_large_buffers()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent hears Ctrl-C too, and decides.
    gc.freeze()  # So that clearing up after a small job takes no time.
    send(replies, Message.STARTED, os.getpid())
    jobs: queue.SimpleQueue[tuple[bytes, Progress]] = queue.SimpleQueue()

    def report(*step: Any) -> None:
        send(replies, Message.PROGRESS, step)

    threading.Thread(target=_listen, args=(requests, report, jobs.put), daemon=True).start()
    while True:
        _answer(*jobs.get(), replies)
        give_back_garbage()  # Or the next job's memory would come on top of this one's.


def _listen(
    requests: IO[bytes],
    report: Callable[..., None],
    start: Callable[[tuple[bytes, Progress]], None],
) -> NoReturn:
    """However the parent ends, the system closes its pipe, and that ends this process."""
    progress = Progress()
    try:
        while True:
            kind, content = pickle.load(requests)
            if kind == Message.CANCEL:
                progress.cancel()
            else:
                progress = Progress(report)
                start((content, progress))
    finally:
        os._exit(0)


def _answer(job: bytes, progress: Progress, replies: IO[bytes]) -> None:
    try:
        send(replies, Message.RESULT, pickle.loads(job)(progress=progress))
    except (Refusal, Cancelled) as error:
        send(replies, Message.ERROR, error)
    except Exception as error:
        from workbench.base.process.error_log import failed_library, report_unexpected

        is_about_a_file = isinstance(error, OSError) and not failed_library(error)
        failure = error if is_about_a_file else JobFailed(report_unexpected(error))
        send(replies, Message.ERROR, failure)


if __name__ == "__main__":
    from workbench.jobs import child  # Under its own name, by which its classes are pickled.

    child.main()
