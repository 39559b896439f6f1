"""A ZIP verifies only if every common tool unpacks it to the files that were checked."""

import io
import struct
import zipfile
import zlib

import pytest
from support.disk import files_in, zip_of
from support.outside import require, tool
from support.packs import flipped

from workbench.base.progress import Progress
from workbench.pack.plain_zip import zip_problems

FILES = {"report.pdf": b"the signed report", "data/facts.json": b"{}" * 50}
OTHER = b"%PDF-1.7 another report"
APPLE_DOUBLE = b"\x00\x05\x16\x07\x00\x02\x00\x00Mac OS X        \x00\x00"
BROWSED = {
    ".DS_Store": b"\x00\x00\x00\x01Bud1",
    "._report.pdf": APPLE_DOUBLE,
    "data/Thumbs.db": b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1",
    "data/runs/desktop.ini": "[ViewState]\r\nFolderType=Generic\r\n".encode("utf-16"),
}


class Pipe(io.BytesIO):
    """Written to this, each entry has its sizes after its data, as Finder writes them."""

    def seek(self, *_):
        raise OSError


def entry(name, **fields):
    member = zipfile.ZipInfo(name)
    for field, value in fields.items():
        setattr(member, field, value)
    return member


def archive(*more, files=FILES, target=io.BytesIO, comment=b""):
    with zipfile.ZipFile(written := target(), "w", zipfile.ZIP_DEFLATED) as writing:
        writing.comment = comment
        for name, content in (*files.items(), *more):
            writing.writestr(name, content)
    return written.getvalue()


def unicode_path(name, other):
    content = struct.pack("<BI", 1, zlib.crc32(name.encode())) + other.encode()
    return entry(name, extra=struct.pack("<HH", 0x7075, len(content)) + content)


def with_directory_changed(change, *more):
    with zipfile.ZipFile(written := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as writing:
        for name, content in (*more, *FILES.items()):
            writing.writestr(name, content)
        change(writing.filelist)
    return written.getvalue()


def with_data(data, content):
    """An entry that is listed as the deflated `content`, and holds `data`."""
    stored = bytearray(archive((entry("x"), data), files={}))
    for start in (8, stored.rindex(b"PK\x01\x02") + 10):
        struct.pack_into("<H4xIII", stored, start, 8, zlib.crc32(content), len(data), len(content))
    return bytes(stored)


def in_second_volume(content):
    return flipped(content, content.index(b"PK\x01\x02") + 34)


def deflated(content):
    return zlib.compress(content, wbits=-15)


def problems_in(content, tmp_path):
    (tmp_path / "pack.zip").write_bytes(content)
    return "\n".join(zip_problems(tmp_path / "pack.zip", Progress()))


NOT_PLAIN = {
    "another name": (archive((unicode_path("x", "report.pdf"), OTHER)), "Unicode Path"),
    "another name, in the local header alone": (
        with_directory_changed(
            lambda members: setattr(members[0], "extra", b""), (unicode_path("x", "y"), OTHER)
        ),
        "Unicode Path",
    ),
    "a field that makes a link": (archive((entry("x", extra=b"nu\0\0"), b"")), "0x756e"),
    "headers that disagree": (archive().replace(b"report.pdf", b"resort.pdf", 1), "differently"),
    "an unlisted first entry": (
        with_directory_changed(lambda members: members.pop(0), ("x", OTHER)),
        "does not start where",
    ),
    "an unlisted last entry": (with_directory_changed(list.pop), "does not list"),
    "an archive before": (archive() + archive(), "does not start where"),
    "data after": (archive() + OTHER, "after its end"),
    "an entry in the comment": (archive(comment=archive()[:60]), "after its end"),
    "another volume": (in_second_volume(archive()), "split archive"),
    "a wrong count": (archive()[:-14] + b"\1\0\1\0" + archive()[-10:], "end record"),
    "an entry after compressed data": (with_data(deflated(b"a") + archive(), b"a"), "holds more"),
    "more than its listed size": (with_data(deflated(b"a" + OTHER), b"a"), "holds more"),
    "an early descriptor": (archive((entry("x"), b"PK\7\x08"), target=Pipe), "end early"),
    "a folder with content": (archive(("data/", OTHER)), "has content"),
    "a folder that is a link": (archive((entry("x/", external_attr=0o120777 << 16), b"")), "link"),
    "a file marked as a folder": (archive((entry("x", external_attr=0x10), b"")), "marked as"),
    "a folder in a file's place": (archive(("report.pdf/", b"")), "place of report.pdf"),
    "another case": (archive(("REPORT.pdf", OTHER)), "place of report.pdf"),
    "another normal form": (archive(("\xe9", b""), ("e\u0301", b"")), "place of \xe9"),
    "a folder's trailing dot": (archive(("data./facts.json", b"")), "place of data/facts.json"),
    "a trailing dot": (archive(("report.pdf.", OTHER)), "different ways"),
    "a backslash": (archive((entry("", filename="data\\facts.json"), b"")), "different ways"),
    "a stream": (archive(("report.pdf::$DATA", OTHER)), "different ways"),
    "a zero byte": (archive((entry("", filename="x\0y"), b"")), "different ways"),
}


@pytest.mark.parametrize("name", NOT_PLAIN)
def test_what_tools_could_unpack_differently(name, tmp_path):
    content, cause = NOT_PLAIN[name]
    assert cause in problems_in(content, tmp_path)


def test_what_they_unpack_alike(tmp_path, monkeypatch):
    named = [("Acme Inc./", b""), (unicode_path("\xe9", "\xe9"), b""), ("./x", b"")]
    long = ("long", bytes(3 << 20))
    assert problems_in(archive(*named, long, comment=b"For review"), tmp_path) == ""
    assert problems_in(archive(*named, target=Pipe), tmp_path) == ""
    assert problems_in(with_data(deflated(b"a"), b"a"), tmp_path) == ""
    monkeypatch.setattr(zipfile, "ZIP64_LIMIT", 20)
    for target in (io.BytesIO, Pipe):
        assert b"PK\6\6" in (content := archive(target=target))
        assert problems_in(content, tmp_path) == ""


def test_a_pack_in_an_archive_that_is_not_plain_is_not_intact(go, failure, tmp_path):
    zipped = go.write(tmp_path / "pack.zip")
    with zipfile.ZipFile(zipped, "a") as adding:
        adding.writestr(unicode_path(".DS_Store", "report.pdf"), b"another report")
    found = failure(zipped)
    assert found["intact"] is False and "Unicode Path" in found["problems"]


@pytest.mark.parametrize(
    "command",
    [
        "zip -qr ../pack.zip .",
        "zip -qr -fz ../pack.zip .",
        "zip -qr - . | cat > ../pack.zip",
        "cd .. && mv pack 'Prüfung Inc.' && zip -qr pack.zip Pr*",
        "bsdtar -a -cf ../pack.zip .",
        "7z a ../pack.zip .",
    ],
)
def test_a_pack_zipped_again_by_hand(command, pack, workbench, tmp_path):
    require("zip" if command.startswith("cd") else command.split()[0])
    tool("sh", "-c", command, cwd=pack, check=True)
    assert workbench("verify", tmp_path / "pack.zip", "--json").json["problems"] == []


def test_a_pack_zipped_as_finder_does(go, workbench, tmp_path):
    files = {"The pack/": b"", "__MACOSX/": b"", "__MACOSX/._The pack": APPLE_DOUBLE}
    for path in files_in(go.pack):
        files[f"The pack/{path.relative_to(go.pack).as_posix()}"] = path.read_bytes()
    files["__MACOSX/The pack/._report.pdf"] = APPLE_DOUBLE
    (tmp_path / "pack.zip").write_bytes(archive(files=files, target=Pipe))
    ran = workbench("verify", tmp_path / "pack.zip", "--json")
    assert (ran.code, ran.json["not_covered"]) == (0, [n for n in files if "/._" in n])


@pytest.mark.parametrize("zipped", [False, True])
def test_a_browsed_pack_is_intact_and_names_what_is_not_covered(zipped, pack, workbench, tmp_path):
    for name, content in BROWSED.items():
        (pack / name).write_bytes(content)
    path = zip_of(pack, tmp_path / "pack.zip", top="top/") if zipped else pack
    ran = workbench("verify", path, "--json", "--require", "go")
    assert (ran.code, ran.json["intact"], ran.json["not_covered"]) == (0, True, [*BROWSED])
    assert all(name in workbench("verify", path).out for name in BROWSED)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("Thumbs.db", OTHER),
        (".DS_Store", BROWSED[".DS_Store"] + archive()),
        ("desktop.ini", b"Go. " * 2000),
        ("._report.pdf", b"another report"),
        ("._report.pdf", APPLE_DOUBLE + OTHER),
        ("._final.pdf", APPLE_DOUBLE),
        ("__MACOSX/._report.pdf", OTHER),
        ("Approved for production/.DS_Store", BROWSED[".DS_Store"]),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_such_a_name_hides_nothing(name, content, pack, failure, tmp_path):
    (pack / name).parent.mkdir(exist_ok=True)
    (pack / name).write_bytes(content)
    for path in (pack, zip_of(pack, tmp_path / "pack.zip")):
        found = failure(path)
        assert f"{name}: it was added" in found["problems"] and found["not_covered"] == []
