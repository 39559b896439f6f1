"""Standard streams that behave alike on every system."""

import errno
import io
import os
import sys
from typing import Any

from workbench.base import cross_platform


class _Pipe(io.FileIO):
    """Windows reports a reader that has gone, as with `| more`, as an invalid argument."""

    def write(self, data: Any) -> int:
        try:
            return super().write(data)
        except OSError as error:
            if error.errno == errno.EINVAL:
                raise BrokenPipeError(errno.EPIPE, os.strerror(errno.EPIPE)) from error
            raise


def prepare_streams() -> None:
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        stream = getattr(sys, name)
        if stream is None:  # A windowed program on Windows has none.
            setattr(sys, name, open(os.devnull, mode, encoding="utf-8"))  # noqa: PTH123, SIM115
        elif (
            cross_platform.WINDOWS and isinstance(stream, io.TextIOWrapper) and not stream.isatty()
        ):
            # A pipe would get the system's code page, which lacks most of the world's letters.
            encoding = "utf-8-sig" if mode == "r" else "utf-8"
            stream.reconfigure(encoding=encoding, errors=stream.errors)
            if stream is sys.__stdout__:
                pipe = io.BufferedWriter(_Pipe(stream.fileno(), mode, closefd=False))
                sys.stdout = io.TextIOWrapper(
                    pipe, encoding, stream.errors, line_buffering=stream.write_through
                )
