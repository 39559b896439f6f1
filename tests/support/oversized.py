"""Files that are over a limit, and yet cheap to write."""

import json
import struct
import sys
import zipfile
import zlib
from contextlib import contextmanager

from workbench.base import limits

LOWERED = 2**20
"""Stands in for 512 MiB, which the messages still name."""


@contextmanager
def lowered_size_limit():
    usual = limits.MAX_DOCUMENT_BYTES
    _set_size_limit(LOWERED)
    try:
        yield
    finally:
        _set_size_limit(usual)  # Also in the modules that were loaded meanwhile.


def _set_size_limit(size):
    for name, module in list(sys.modules.items()):
        if name.startswith("workbench.") and "MAX_DOCUMENT_BYTES" in vars(module):
            module.MAX_DOCUMENT_BYTES = size
    assert size == limits.MAX_DOCUMENT_BYTES


def too_large(path, start=b""):
    """A file that is one byte over the lowered limit."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(start.ljust(LOWERED + 1))
    return path


def deepened(document, levels):
    """A JSON object's text, with one more key that makes it so many levels deep."""
    lists = "[" * (levels - 1) + "]" * (levels - 1)
    return f'{json.dumps(document)[:-1]}, "extra": {lists}}}'


def archive(path, members, stated=None, method=zipfile.ZIP_DEFLATED):
    """`stated` gives, by name, a size for the archive to claim in place of the true one."""
    with zipfile.ZipFile(path, "w", method, compresslevel=1) as writing:
        for name, content in members.items():
            writing.writestr(name, content)
        for name, size in (stated or {}).items():
            writing.getinfo(name).file_size = size
    return path


def members_of(path):
    with zipfile.ZipFile(path) as reading:
        return {name: reading.read(name) for name in reading.namelist()}


def understated(path, members, name, mebibytes=400):
    """An archive whose entry claims to be as in `members`, and goes on for that much more."""
    packer = zlib.compressobj(wbits=-zlib.MAX_WBITS)
    start, block = (
        packer.compress(part) + packer.flush(zlib.Z_FULL_FLUSH)
        for part in (members[name], b" " * 2**20)
    )
    with zipfile.ZipFile(path, "w") as writing:
        for each, content in (members | {name: start + block * mebibytes + packer.flush()}).items():
            writing.writestr(each, content)
        entry = writing.getinfo(name)
        entry.compress_type, entry.file_size = zipfile.ZIP_DEFLATED, len(members[name])
    return path


def blank_png(width, height):
    """A whole, valid picture of one bit a pixel."""

    def chunk(kind, data):
        check = zlib.crc32(kind + data)
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", check)

    header = struct.pack(">IIBBBBB", width, height, 1, 0, 0, 0, 0)
    pixels = zlib.compress(bytes((1 + (width + 7) // 8) * height), 1)
    parts = chunk(b"IHDR", header), chunk(b"IDAT", pixels), chunk(b"IEND", b"")
    return b"\x89PNG\r\n\x1a\n" + b"".join(parts)
