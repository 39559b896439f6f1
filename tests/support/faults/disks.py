"""A small disk that really fills up, and can be made read-only."""

import os
import shutil
from contextlib import contextmanager, suppress

import pytest

from support.outside import is_installed, tool

PAGE = 4096
_FULL = "No space left|not enough space|Disk full|disk has free"


def _succeeds(*command):
    return is_installed(command[0]) and tool(*command).returncode == 0


class Disk:
    """A tmpfs where we may mount one. Elsewhere, a limit on file size and permissions stand in."""

    def __init__(self, path):
        path.mkdir()
        self.path = path
        self.is_mounted = _succeeds("mount", "-t", "tmpfs", "-o", "size=16m", "tmpfs", path)
        self.full = _FULL if self.is_mounted else "File too large"
        """A pattern for how a refusal names the cause."""

    def remove(self):
        if self.is_mounted:
            assert _succeeds("umount", "--lazy", self.path)

    @contextmanager
    def with_room(self, room):
        if not self.is_mounted:
            resource = pytest.importorskip("resource", reason="Windows has no small disk to fill")
            limits = resource.getrlimit(resource.RLIMIT_FSIZE)
            resource.setrlimit(resource.RLIMIT_FSIZE, (room, limits[1]))
            try:
                yield
            finally:
                resource.setrlimit(resource.RLIMIT_FSIZE, limits)
            return
        ballast = self.path / "ballast"
        ballast.write_bytes(bytes(shutil.disk_usage(self.path).free - room))
        try:
            yield
        finally:
            ballast.unlink()

    @contextmanager
    def read_only(self):
        if os.name == "nt" and not self.is_mounted:
            pytest.skip("Windows has no read-only disk to mount")
        if self.is_mounted:
            lock, unlock = (("mount", "-o", f"remount,{mode}") for mode in ("ro", "rw"))
        else:
            lock, unlock = (("chmod", "-R", mode) for mode in ("a-w", "u+w"))
        assert _succeeds(*lock, self.path)
        try:
            with suppress(OSError):
                (self.path / "probe").touch()
                pytest.skip("root can write anywhere, and may not mount here")
            yield
        finally:
            _succeeds(*unlock, self.path)
