"""Running one command: no shell, a time limit for its whole tree, and output without secrets."""

import os
import re
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import IO

import psutil

from workbench.base.code_pages import read_printed
from workbench.base.errors import Cancelled, Refusal, describe_os_error
from workbench.base.formatting import shorten
from workbench.base.progress import Progress
from workbench.model.project.running import Launch
from workbench.runner import windows
from workbench.runner.redaction import Secrets
from workbench.runner.waiting import TICK

MOST_OUTPUT = 4 << 20
_WITHIN_A_LETTER = bytes(range(0x80, 0xC0))
_GRACE_S = 1.0
_LOOK_FOR_CHILDREN_S = 0.25
_SPECIAL_TO_CMD = re.compile(r'[&|<>^%!"\r\n]')


class CannotStart(Refusal):
    pass


class Ending(StrEnum):
    EXITED = "exited"
    TIMED_OUT = "timed-out"
    CANCELLED = "cancelled"


@dataclass(frozen=True)
class ProcessResult:
    how: Ending
    code: int
    seconds: float
    output: str
    errors: str

    @property
    def succeeded(self) -> bool:
        return self.how is Ending.EXITED and self.code == 0

    def describe(self) -> str:
        """Say how the command ended, in words that follow its name."""
        if self.how is Ending.TIMED_OUT:
            return f"was ended at its time limit, after {self.seconds:.1f} s"
        if self.how is Ending.CANCELLED:
            return "was cancelled"
        said = last_line(self.errors) or last_line(self.output)
        return f"exited with {self.code}" + (f" ({shorten(said, 300)})" if said else "")


def last_line(text: str) -> str:
    return text.strip().rpartition("\n")[2].strip()


@dataclass(frozen=True)
class Identity:
    """A process's id and start time. The id alone may have gone to another process since."""

    pid: int
    created: float


def working_folder(launch: Launch, project: Path) -> Path:
    return Path(os.path.normpath(project.absolute() / os.path.expanduser(launch.folder)))  # noqa: PTH111


def launch_lines(launch: Launch, project: Path) -> list[tuple[str, str]]:
    """Describe, for the user's consent, the folder and variables that commands start with."""
    return [
        ("Folder", str(working_folder(launch, project))),
        *(("Variable", f"{name}={value}") for name, value in launch.environment.items()),
        *(("Secret", f"{name} gets the secret {s}") for name, s in launch.secrets.items()),
    ]


class Launcher:
    """Starts commands in a plan's folder, with its variables and secrets."""

    def __init__(self, launch: Launch, project: Path, secrets: Secrets) -> None:
        self.folder = working_folder(launch, project)
        self.secrets = secrets
        hidden = {variable: secrets[name] for variable, name in launch.secrets.items()}
        self._environment = windows.environment_with({**launch.environment, **hidden})

    def program(self, command: Sequence[str]) -> str:
        """Find the command's program. Refuses a command that could not be started."""
        if not self.folder.is_dir():
            raise CannotStart(f"The folder {self.folder}, where commands start, does not exist.")
        if any("\0" in text for text in (*command, *self._environment.values())):
            raise CannotStart("An argument or a variable holds a NUL character.")
        name = command[0]
        wanted = str(self.folder / name) if os.sep in name or "/" in name else name
        found = windows.find_program(wanted, self._environment)
        if found is None:
            raise CannotStart(f"The program {name} was not found, or may not be run.")
        is_batch = os.name == "nt" and found.lower().endswith((".bat", ".cmd"))
        if is_batch and _SPECIAL_TO_CMD.search("".join(command[1:])):
            raise CannotStart(
                f"Windows runs {name} through its shell, which would act on an argument. "
                "Call the program itself."
            )
        return str(Path(found).absolute())

    def run(
        self,
        command: Sequence[str],
        timeout_s: float,
        progress: Progress,
        *,
        given: bytes = b"",
        started: Callable[[Identity], None] = lambda _: None,
    ) -> ProcessResult:
        """Run a command to its end. Cancel is returned, not raised, so it can go on record."""
        arguments = [self.program(command), *command[1:]]
        began = time.perf_counter()  # On Windows, `monotonic` moves in steps of 16 ms.
        try:
            with windows.own_libraries_hidden():
                child = subprocess.Popen(
                    arguments,
                    cwd=self.folder,
                    env=self._environment,
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.PIPE,
                    bufsize=0,
                    start_new_session=True,
                    creationflags=windows.CREATION_FLAGS,
                )
        except OSError as error:
            cause = describe_os_error(error)
            raise CannotStart(f"{command[0]} could not be started. {cause}") from error
        assert child.stdin and child.stdout and child.stderr
        tree = _Tree(child.pid)
        output, errors = _Capture(child.stdout), _Capture(child.stderr)
        threading.Thread(target=_feed, args=(child.stdin, given), daemon=True).start()
        how = Ending.CANCELLED
        try:
            if tree.identity:
                started(tree.identity)
            how = _wait(child, tree, began + timeout_s, progress)
        finally:
            seconds = time.perf_counter() - began
            if how is not Ending.EXITED:
                tree.end()
            code = child.wait()
        return ProcessResult(
            how, code, seconds, output.text(self.secrets), errors.text(self.secrets)
        )


def _feed(stream: IO[bytes], content: bytes) -> None:
    with suppress(OSError), stream:  # The command need not read it.
        left = memoryview(content)
        while left:
            left = left[stream.write(left) :]


def _wait(child: subprocess.Popen[bytes], tree: "_Tree", end: float, progress: Progress) -> Ending:
    looked = time.perf_counter()
    while True:
        with suppress(subprocess.TimeoutExpired):
            child.wait(TICK)
            return Ending.EXITED
        try:
            progress.check()
        except Cancelled:
            return Ending.CANCELLED
        now = time.perf_counter()
        if now > end:
            return Ending.TIMED_OUT
        if now - looked > _LOOK_FOR_CHILDREN_S:
            tree.look()
            looked = now


class _Tree:
    """A process and its descendants, noted early: one whose parent ends is no longer linked."""

    def __init__(self, pid: int) -> None:
        self._pid = pid
        self._members: set[psutil.Process] = set()
        self.identity: Identity | None = None
        with suppress(psutil.Error):  # It may have ended already.
            root = psutil.Process(pid)
            self._members.add(root)
            self.identity = Identity(pid, root.create_time())

    def look(self) -> None:
        self._members = {member for member in self._members if member.is_running()}
        found: set[psutil.Process] = set()
        for member in sorted(self._members, key=lambda each: each.pid != self._pid):
            if member not in found:
                with suppress(psutil.Error):
                    found.update(member.children(recursive=True))
        self._members |= found

    def end(self) -> None:
        self.look()
        for member in self._members:
            with suppress(psutil.Error):
                member.terminate()
        self._await_end()
        self.look()
        if sys.platform != "win32":
            with suppress(OSError):
                os.killpg(self._pid, signal.SIGKILL)
        for member in self._members:
            with suppress(psutil.Error):
                member.kill()
        self._await_end()

    def _await_end(self) -> None:
        end = time.perf_counter() + _GRACE_S
        while any(map(_is_alive, self._members)) and time.perf_counter() < end:
            time.sleep(TICK / 5)


def _is_alive(process: psutil.Process) -> bool:
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        return False


def end_orphan(identity: Identity) -> bool:
    """End a command that outlived the workbench that started it. True if it was still running."""
    try:
        process = psutil.Process(identity.pid)
        if process.create_time() != identity.created or not _is_alive(process):
            return False
    except (psutil.Error, ValueError):
        return False
    _Tree(process.pid).end()
    return True


class _Capture:
    """The end of a stream, held in memory so that no secret in it reaches the disk."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._content = bytearray()
        self._is_cut = False
        self._thread = threading.Thread(target=self._read, args=(stream,), daemon=True)
        self._thread.start()

    def _read(self, stream: IO[bytes]) -> None:
        with stream:
            while chunk := stream.read(1 << 16):
                self._content += chunk
                if len(self._content) > MOST_OUTPUT:
                    self._is_cut = True
                    del self._content[:-MOST_OUTPUT]

    def text(self, secrets: Secrets) -> str:
        # A server that the command started may hold the pipe open for good.
        self._thread.join(_GRACE_S / 2)
        content = secrets.clean(bytes(self._content))
        if self._is_cut:  # The cut may have gone through a secret, or through a letter.
            rest = content[secrets.longest :].lstrip(_WITHIN_A_LETTER)
            content = b"[earlier output left out]\n" + rest
        return read_printed(content)
