import os
import zipfile

import pytest

from workbench.base.errors import Refusal
from workbench.storage import file_tree
from workbench.storage.file_tree import FolderTree, UnreadableFile, ZipTree, leaves_its_folder


def archive(path, entries, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(path, "w", method) as opened:
        for name, content in entries:
            opened.writestr(name, content)
    return path


@pytest.mark.parametrize("path", ["../a", "a/../../b", "/a", "C:/a", "C:a", "//host/share/a"])
def test_paths_that_leave(path):
    assert leaves_its_folder(path)


def test_dots_in_a_name_do_not_leave():
    assert not leaves_its_folder("a..b/..c")


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_only_plain_files_are_listed(tmp_path):
    (tmp_path / "file").write_text("abc")
    (tmp_path / "link").symlink_to(tmp_path / "file")
    os.mkfifo(tmp_path / "pipe")
    found = FolderTree(tmp_path)
    assert (found.sizes, set(found.refused)) == ({"file": 3}, {"link", "pipe"})


def test_one_name_spelled_twice_is_not_silently_replaced(tmp_path):
    found = ZipTree(archive(tmp_path / "a.zip", [("a/b", "one"), ("a\\b", "two")]))
    assert (found.read("a/b"), found.refused) == (
        b"one",
        {"a/b": "the archive holds this name twice"},
    )


@pytest.mark.parametrize("method", [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED])
def test_a_damaged_entry_is_that_files_problem(tmp_path, method):
    path = archive(tmp_path / "a.zip", [("a", bytes(range(256)) * 4), ("b", "whole")], method)
    content = bytearray(path.read_bytes())
    content[36:60] = b"\xff" * 24
    path.write_bytes(content)
    found = ZipTree(path)
    with pytest.raises(UnreadableFile, match=r"^a: "):
        found.sha256("a")
    assert found.read("b") == b"whole"


def test_limits_refuse_before_reading(tmp_path, monkeypatch):
    path = archive(tmp_path / "a.zip", [("a", "x" * 11)])
    monkeypatch.setattr(file_tree, "MAX_DOCUMENT_BYTES", 10)
    with pytest.raises(Refusal, match="larger than"):
        ZipTree(path).read("a")
    monkeypatch.setattr(file_tree, "MAX_UNPACKED_BYTES", 10)
    with pytest.raises(Refusal, match="unpacks to more than"):
        ZipTree(path)
