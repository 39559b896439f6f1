"""Ending a real process at a chosen change to the file system, or part-way through a write.

The process is forked from the test's, so it has nothing to load. An audit hook sees each change
before it is made. For a torn write, the kernel's limit on file size stops the write short.
Windows has neither: there a new Python is sent the work, and the file is cut short afterwards.
"""

import io
import json
import os
import re
import signal
import subprocess
import sys
import threading
import traceback
from collections import Counter
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path

import cloudpickle
import pytest

from support.pdf import rendering
from workbench.actions.exporting.export import PreparedExport
from workbench.jobs.lifetime import stop_as_on_ctrl_c

if os.name != "nt":
    import resource

KILL = getattr(signal, "SIGKILL", 9)
"""Windows has no such signal. It ends the process at once, with this number as its exit code."""

_CHANGES = {"open", "os.mkdir", "os.rename", "os.remove", "os.rmdir", "os.truncate"}
_PATIENCE_S = 120


@dataclass(frozen=True)
class Moment:
    kind: str
    """The operation and its file, less whatever differs from one run to the next."""
    nth: int
    size: int = 0
    """For a write: how large the file may grow before the process is ended."""


def _change(event, arguments):
    """The kind and the path of a change to the file system; None for any other event."""
    if event not in _CHANGES or isinstance(arguments[0], int):
        return None
    path = os.fsdecode(arguments[0])
    is_read = event == "open" and not arguments[2] & (os.O_WRONLY | os.O_RDWR)
    if is_read or "__pycache__" in path or path == os.devnull:
        return None
    name = re.sub(r"[0-9a-f]{8,}|^[0-9a-f]{2}$|\d+", "#", Path(path).name)
    return f"{event} {name}", path


def _size(path):
    return Path(path).stat().st_size if Path(path).is_file() else 0


def _work_and_exit(work, writing):
    code = 1
    try:
        with rendering(real=False):
            work(lambda value: os.write(writing, json.dumps(value).encode() + b"\n"))
        code = 0
    except KeyboardInterrupt:
        code = 130
    except BaseException:
        os.write(2, traceback.format_exc().encode())
    finally:
        os._exit(code)


class _Pickler(cloudpickle.Pickler):
    def reducer_override(self, value):
        if isinstance(value, PreparedExport):  # It holds locks, a key and compiled matchers.
            pytest.skip("Windows cannot fork, and a prepared export cannot be sent to a process")
        return super().reducer_override(value)


def _spawned(work):
    _Pickler(pickled := io.BytesIO()).dump(lambda: _work_and_exit(work, 1))
    path = os.pathsep.join(sys.path)
    start = "import pickle, sys; pickle.load(sys.stdin.buffer)()"
    ran = subprocess.run(
        [sys.executable, "-c", start],
        input=pickled.getvalue(),
        stdout=subprocess.PIPE,
        env=os.environ | {"PYTHONPATH": path},
        timeout=_PATIENCE_S,
    )
    return [json.loads(line) for line in ran.stdout.splitlines()], ran.returncode


def _in_a_process(work):
    """`work` is given a function that sends us a value. Returns those, and the exit code."""
    if os.name == "nt":
        return _spawned(work)
    reading, writing = os.pipe()
    if not (pid := os.fork()):
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
        signal.alarm(_PATIENCE_S)
        _work_and_exit(work, writing)
    os.close(writing)
    with os.fdopen(reading) as pipe:
        sent = [json.loads(line) for line in pipe]
    return sent, os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])


def survey(steps):
    """Run the steps whole. Gives each change as its kind, and its file's size before and after."""

    def work(send):
        last, one_at_a_time = [], threading.Lock()  # Several threads wait for the disk.

        def hook(event, arguments):
            if change := _change(event, arguments):
                with one_at_a_time:
                    if last:
                        send([last[0], last[2], _size(last[1])])
                    last[:] = [*change, _size(change[1])]

        sys.addaudithook(hook)
        for step in steps:
            step()
        sys.audit("os.remove", "the end")

    changes, code = _in_a_process(work)
    assert code == 0
    return changes


def moments(changes, random, *, torn=True):
    """Without end. Each kind has its turn, so the one rename that commits is not drowned out."""
    seen, kinds = Counter(), {}
    for kind, before, after in changes:
        seen[kind] += 1
        kinds.setdefault((kind, "before"), []).append(Moment(kind, seen[kind]))
        if torn and kind.startswith("open") and after > before + 1:
            part = Moment(kind, seen[kind], random.randrange(before + 1, after))
            kinds.setdefault((kind, "within"), []).append(part)
    turns = [random.sample(kinds[kind], len(kinds[kind])) for kind in sorted(kinds)]
    random.shuffle(turns)
    while any(turns):
        yield from [turn.pop() for turn in turns if turn]
    yield from cycle(moment for found in kinds.values() for moment in found)


def _signal_ourselves(number):
    if number == KILL:
        os.kill(os.getpid(), number)
    signal.raise_signal(number)  # On Windows, `os.kill` would let no handler run.


def end_at(moment, steps, by=KILL):
    """Returns how many steps had finished, and so been acknowledged, when the signal came."""

    def work(send):
        seen, state, torn = Counter(), set(), []
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        signal.signal(signal.SIGINT, signal.default_int_handler)
        stop_as_on_ctrl_c()

        def end():
            state.add("sent")
            send("signal")
            for path in torn:
                os.truncate(path, min(moment.size, _size(path)))
            _signal_ourselves(by)

        def hook(event, arguments):
            if "sent" in state or not (change := _change(event, arguments)):
                return
            seen[change[0]] += 1
            if "torn" in state:
                end()  # Before the failed write can be cleared up.
            elif (change[0], seen[change[0]]) == (moment.kind, moment.nth):
                if not moment.size:
                    end()
                state.add("torn")
                if os.name == "nt":
                    torn.append(change[1])
                else:
                    resource.setrlimit(resource.RLIMIT_FSIZE, (moment.size, moment.size))

        sys.addaudithook(hook)
        for step in steps:
            step()
            if torn:
                end()  # The write was the step's last change.
            send("done")

    sent, code = _in_a_process(work)
    assert "signal" in sent, f"{moment} never came"
    assert abs(code) == (KILL if by == KILL else 130)
    return sent.count("done")
