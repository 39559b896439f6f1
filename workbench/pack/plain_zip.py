"""Checking that a ZIP has a plain form, which every tool unpacks to the same files.

A ZIP describes each entry twice, in a local header and in the central directory, and tools differ
in which they believe. In the plain form the two agree, and every byte belongs to one of them, to an
entry's data or to the end records. The layout is that of PKWARE's APPNOTE.TXT.
"""

import io
import stat
import struct
import unicodedata
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import IO

from workbench.base.cross_platform import is_reserved
from workbench.base.progress import Progress
from workbench.storage.file_tree import ZIP_DAMAGE, name_of

_LOCAL_HEADER = struct.Struct("<4sHHH4xIIIHH")
_CENTRAL_HEADER = struct.Struct("<28xHHH12x")
_END = struct.Struct("<4sIHHIIH")
_ZIP64_END = struct.Struct("<4sQ4xQQQQQ")
_ZIP64_LOCATOR = struct.Struct("<4sIQ4x")
_DESCRIPTOR = b"PK\x07\x08"
_SEE_ZIP64 = 0xFFFFFFFF
_SEE_ZIP64_COUNT = 0xFFFF

_HAS_DESCRIPTOR = 0x8
_NAME_IS_UTF8 = 0x800
_PLAIN_FLAGS = 0x6 | _HAS_DESCRIPTOR | _NAME_IS_UTF8  # 0x6 is the level of compression.
_NEWEST_VERSION = 45
_DOS_FOLDER = 0x10
_DOS_LABEL_OR_LINK = 0x408

_ZIP64_FIELD = 0x0001
_UNICODE_PATH_FIELD = 0x7075
# Times, owners, rights and Java's mark. Other fields can rename an entry or make it a link.
_HARMLESS_FIELDS = {0x000A, 0x4453, 0x5455, 0x5855, 0x7855, 0x7875, 0xCAFE}
_CHUNK = 1 << 20


class _NotPlain(Exception):
    """Its text says how the archive, or one entry, departs from the plain form."""


def zip_problems(path: Path, progress: Progress) -> list[str]:
    """Describe what could make two tools unpack this archive differently."""
    with path.open("rb") as stream, zipfile.ZipFile(stream) as archive:
        members = archive.infolist()
        problems = list(_name_problems(members))
        where = path.name
        try:
            stream.seek(0)
            in_order = sorted(members, key=lambda member: member.header_offset)
            for member in progress.track("Checking the archive", in_order):
                where = name_of(member)
                _check_entry(stream, member)
            where = path.name
            _check_directory(stream, len(members), archive.start_dir)
        except _NotPlain as cause:
            problems.append(f"{where}: {cause}.")
        except ZIP_DAMAGE:
            problems.append(f"{where}: it is damaged in the archive.")
    if problems:
        problems.append(
            f"{path.name}: tools may unpack it to other files than were checked. Unpack it, and "
            "verify and read the folder."
        )
    return problems


def _name_problems(members: Sequence[zipfile.ZipInfo]) -> Iterator[str]:
    spellings: dict[str, str] = {}
    for member in members:
        name = name_of(member).removeprefix("./")
        if not name:
            continue
        parts = name.removesuffix("/").split("/")
        # Whoever zips a pack again names its outermost folder, as their own system allows.
        inner = parts[1:] if "/" in name else parts
        # As it is stored: on Windows, `zipfile` turns a backslash into a slash.
        is_odd = any(odd in member.orig_filename for odd in "\\\0") or not _folded(parts[0])
        if is_odd or any(not part or is_reserved(part) for part in inner):
            yield f"{name}: systems read this name in different ways."
            continue
        folders = ["/".join(parts[:depth]) + "/" for depth in range(1, len(parts))]
        for spelling in (*folders, name):
            other = spellings.setdefault(_folded(spelling), spelling)
            if other != spelling and not (other.endswith("/") and spelling.endswith("/")):
                yield f"{spelling}: unpacking can put it in the place of {other}."
                break


def _folded(path: str) -> str:
    """A path without the differences that Windows or macOS ignores."""
    if not path.isascii():
        visible = (letter for letter in path if unicodedata.category(letter) != "Cf")
        path = unicodedata.normalize("NFKD", "".join(visible))
    parts = path.upper().casefold().removesuffix("/").split("/")
    return "/".join(part.rstrip(". ") for part in parts)


def _check_entry(stream: IO[bytes], member: zipfile.ZipInfo) -> None:
    """Check the entry that must start at the stream's position, and read to its end."""
    if stream.tell() != member.header_offset:
        raise _NotPlain("it does not start where the archive's listed contents leave off")
    _check_kind(member)
    _extra_fields(member.extra, member)
    _check_local_header(stream, member)
    if member.compress_type == zipfile.ZIP_DEFLATED:
        _check_deflated(stream, member)
    else:
        _check_stored(stream, member)
    if member.flag_bits & _HAS_DESCRIPTOR:
        _check_descriptor(stream, member)


def _check_kind(member: zipfile.ZipInfo) -> None:
    is_usual = member.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
    if not is_usual or member.flag_bits & ~_PLAIN_FLAGS or member.extract_version > _NEWEST_VERSION:
        raise _NotPlain("it is not packed by the usual method")
    if member.volume:
        raise _NotPlain("it is said to lie in another part of a split archive")
    kind, attributes = stat.S_IFMT(member.external_attr >> 16), member.external_attr
    if member.filename.endswith("/"):
        if member.file_size:
            raise _NotPlain("it is named as a folder, but has content")
        is_plain = kind in (0, stat.S_IFDIR)
    else:
        is_plain = kind in (0, stat.S_IFREG) and not attributes & _DOS_FOLDER
    if not is_plain or attributes & _DOS_LABEL_OR_LINK:
        raise _NotPlain("it is marked as a link, or as something else than its name says")


def _extra_fields(extra: bytes, member: zipfile.ZipInfo) -> dict[int, bytes]:
    """Split a header's extra fields, of which none may change what is unpacked."""
    fields: dict[int, bytes] = {}
    while extra:
        kind, size = struct.unpack_from("<HH", extra)
        content, extra = extra[4 : 4 + size], extra[4 + size :]
        if len(content) < size or kind in fields:
            raise _NotPlain("its header has a field that is cut short or given twice")
        if kind == _UNICODE_PATH_FIELD:
            if content[5:] != name_of(member).encode():
                raise _NotPlain("its Unicode Path field gives it another name")
        elif kind != _ZIP64_FIELD and kind not in _HARMLESS_FIELDS:
            raise _NotPlain(f"its header has a field that only some tools read ({kind:#06x})")
        fields[kind] = content
    return fields


def _check_local_header(stream: IO[bytes], member: zipfile.ZipInfo) -> None:
    header = _LOCAL_HEADER.unpack(stream.read(_LOCAL_HEADER.size))
    signature, _, flags, method, crc, packed, size, name_length, extra_length = header
    name = stream.read(name_length).decode("utf-8" if flags & _NAME_IS_UTF8 else "cp437")
    zip64 = io.BytesIO(_extra_fields(stream.read(extra_length), member).get(_ZIP64_FIELD, b""))
    if size == _SEE_ZIP64:
        (size,) = struct.unpack("<Q", zip64.read(8))
    if packed == _SEE_ZIP64:
        (packed,) = struct.unpack("<Q", zip64.read(8))
    if flags & _HAS_DESCRIPTOR:  # These may then be left at zero.
        crc, packed, size = (
            crc or member.CRC,
            packed or member.compress_size,
            size or member.file_size,
        )
    if (
        (signature, name) != (b"PK\x03\x04", member.orig_filename)
        or (flags, method) != (member.flag_bits, member.compress_type)
        or (crc, packed, size) != (member.CRC, member.compress_size, member.file_size)
    ):
        raise _NotPlain("its own header and the archive's directory describe it differently")


def _chunks(stream: IO[bytes], size: int) -> Iterator[bytes]:
    while size and (chunk := stream.read(min(size, _CHUNK))):
        size -= len(chunk)
        yield chunk


def _check_deflated(stream: IO[bytes], member: zipfile.ZipInfo) -> None:
    """Python stops at the listed size. Other tools stop where the compressed data ends."""
    inflater, size = zlib.decompressobj(-zlib.MAX_WBITS), 0
    for chunk in _chunks(stream, member.compress_size):
        piece = inflater.decompress(chunk, _CHUNK)
        while piece and size <= member.file_size:
            size += len(piece)
            piece = b"" if inflater.eof else inflater.decompress(inflater.unconsumed_tail, _CHUNK)
        if inflater.unused_data or size > member.file_size:
            raise _NotPlain("it holds more than the archive's directory says")
    if size != member.file_size or not inflater.eof:
        raise _NotPlain("it holds less than the archive's directory says")


def _check_stored(stream: IO[bytes], member: zipfile.ZipInfo) -> None:
    if member.compress_size != member.file_size:
        raise _NotPlain("it has two different sizes")
    if not member.flag_bits & _HAS_DESCRIPTOR:
        stream.seek(member.compress_size, io.SEEK_CUR)
        return
    # A tool that streams finds the end of such an entry by searching for the descriptor.
    tail = b""
    for chunk in _chunks(stream, member.compress_size):
        if _DESCRIPTOR in tail + chunk:
            raise _NotPlain("some tools would take it to end early")
        tail = chunk[-3:]


def _check_descriptor(stream: IO[bytes], member: zipfile.ZipInfo) -> None:
    start, found = stream.tell(), stream.read(28)
    for layout in (struct.Struct("<4sIII2s"), struct.Struct("<4sIQQ2s")):
        expected = (_DESCRIPTOR, member.CRC, member.compress_size, member.file_size, b"PK")
        if layout.unpack_from(found) == expected:
            stream.seek(start + layout.size - len(b"PK"))
            return
    raise _NotPlain("what follows its data does not agree with the archive's directory")


def _check_directory(stream: IO[bytes], entries: int, start: int) -> None:
    """Check that the directory follows the last entry, and that only the end records follow it."""
    if stream.tell() != start:
        raise _NotPlain("it holds data that its directory does not list")
    for _ in range(entries):
        stream.seek(sum(_CENTRAL_HEADER.unpack(stream.read(_CENTRAL_HEADER.size))), io.SEEK_CUR)
    end = stream.tell()
    expected = (entries, entries, end - start, start)
    rest = stream.read(_CHUNK)
    is_zip64 = rest.startswith(b"PK\x06\x06")
    if is_zip64:
        record = _ZIP64_END.unpack_from(rest)[1:]
        locator = _ZIP64_LOCATOR.unpack_from(rest, _ZIP64_END.size)
        if record != (_ZIP64_END.size - 12, 0, *expected) or locator != (b"PK\x06\x07", 0, end):
            raise _NotPlain("its end record does not describe its directory")
        rest = rest[_ZIP64_END.size + _ZIP64_LOCATOR.size :]
    signature, disks, *stated, comment_length = _END.unpack_from(rest)
    deferred = (_SEE_ZIP64_COUNT, _SEE_ZIP64_COUNT, _SEE_ZIP64, _SEE_ZIP64)
    agrees = all(
        value == right or (is_zip64 and value == mark)
        for value, right, mark in zip(stated, expected, deferred, strict=True)
    )
    if signature != b"PK\x05\x06" or disks or not agrees:
        raise _NotPlain("its end record does not describe its directory")
    comment = rest[_END.size :]
    if len(comment) != comment_length or not comment.isascii() or b"\0" in comment:
        raise _NotPlain("it has data after its end")
