"""What Windows and macOS would do to files, as far as it can be staged on any system."""

import io
import ntpath
import os
from pathlib import PureWindowsPath
from types import SimpleNamespace

import pytest

from workbench.base import cross_platform
from workbench.base.errors import Refusal
from workbench.base.process import streams
from workbench.runner import windows as systems


@pytest.fixture
def windows(monkeypatch):
    monkeypatch.setattr(cross_platform, "WINDOWS", True)
    monkeypatch.setattr(cross_platform, "os", SimpleNamespace(path=ntpath))


@pytest.fixture
def waits(monkeypatch):
    waited = []
    monkeypatch.setattr(cross_platform, "time", SimpleNamespace(sleep=waited.append))
    return waited


def held(step, times, winerror=32):
    """`step`, failing at first as it does on Windows while another program has the file open."""
    failures = iter(range(times))

    def attempt(*arguments, **options):
        if next(failures, None) is None:
            return step(*arguments, **options)
        error = PermissionError(13, "The file is being used by another process")
        error.winerror = winerror
        raise error

    return attempt


def test_a_file_held_for_a_moment_is_replaced_all_the_same(tmp_path, waits):
    (tmp_path / "new").write_text("new")
    cross_platform.retry_if_locked(held(os.replace, 3), tmp_path / "new", tmp_path / "old")
    assert (tmp_path / "old").read_text() == "new"
    assert len(waits) == 3


@pytest.mark.parametrize(("winerror", "longest_s"), [(32, 2), (None, 0)])
def test_a_lasting_or_another_error_is_raised(waits, winerror, longest_s):
    with pytest.raises(PermissionError):
        cross_platform.retry_if_locked(held(print, 100, winerror))
    assert sum(waits) <= longest_s


def test_a_tree_goes_though_read_only_and_held_but_not_what_it_links_to(
    tmp_path, monkeypatch, waits
):
    inner, kept = tmp_path / "tree" / "inner", tmp_path / "kept"
    inner.mkdir(parents=True)
    kept.touch(0o400)
    (inner / "file").touch(0o400)
    (inner / "link").symlink_to(kept)
    inner.chmod(0o500)
    monkeypatch.setattr(os, "unlink", held(os.unlink, 2))

    cross_platform.remove_tree(tmp_path / "tree")
    assert list(tmp_path.iterdir()) == [kept]
    assert not kept.stat().st_mode & 0o222


def test_a_tree_that_cannot_go_is_an_error_unless_that_is_waived(tmp_path):
    cross_platform.remove_tree(tmp_path / "absent", ignore_errors=True)
    with pytest.raises(FileNotFoundError):
        cross_platform.remove_tree(tmp_path / "absent")


@pytest.mark.parametrize(
    ("path", "opened_as"),
    [
        ("C:\\runs/a", "C:\\runs\\a"),
        ("C:\\runs/" + "a" * 250, "\\\\?\\C:\\runs\\" + "a" * 250),
        ("\\\\nas\\share/" + "a" * 250, "\\\\?\\UNC\\nas\\share\\" + "a" * 250),
        ("\\\\?\\C:\\" + "a" * 250, "\\\\?\\C:\\" + "a" * 250),
    ],
    ids=["short", "long", "on a share", "already extended"],
)
def test_a_long_windows_path_gets_the_extended_form(windows, path, opened_as):
    assert cross_platform.long_path(path) == opened_as


@pytest.mark.parametrize(("tag", "is_link"), [(0xA0000003, True), (0x9000001A, False), (0, False)])
def test_a_junction_is_a_link_and_a_onedrive_placeholder_is_not(windows, tag, is_link):
    status = SimpleNamespace(st_reparse_tag=tag)
    entry = SimpleNamespace(is_symlink=lambda: False, stat=lambda follow_symlinks: status)
    assert cross_platform.is_link(entry) is is_link


def test_a_folder_that_was_only_looked_at_is_vacant(tmp_path):
    for name in (".DS_Store", "Thumbs.db", "Desktop.ini", "._notes", "notes"):
        (tmp_path / name).touch()
    with pytest.raises(OSError, match="not empty"):
        cross_platform.remove_vacant(tmp_path)
    assert len(list(tmp_path.iterdir())) == 5

    (tmp_path / "notes").unlink()
    cross_platform.remove_vacant(tmp_path)
    assert not tmp_path.exists()


@pytest.mark.parametrize("name", ["nul", "Con.zip", "COM1 .txt", "q3.", "q3 ", "q3: final.zip"])
def test_windows_is_not_given_a_name_that_it_would_change_or_swallow(windows, name):
    cross_platform.refuse_reserved(PureWindowsPath("C:/console/../null.zip"))
    with pytest.raises(Refusal, match="does not allow"):
        cross_platform.refuse_reserved(PureWindowsPath("C:/work", name))


def test_a_windowed_program_gets_streams_and_a_windows_pipe_gets_utf_8(
    windows, monkeypatch, tmp_path
):
    piped_in = io.TextIOWrapper(io.BytesIO("pä55".encode("utf-8-sig")), "cp1252")
    piped_out = (tmp_path / "out").open("w", encoding="cp1252")
    system = SimpleNamespace(stdin=piped_in, stdout=piped_out, __stdout__=piped_out, stderr=None)
    monkeypatch.setattr(streams, "sys", system)

    streams.prepare_streams()
    with piped_out, system.stdout:
        system.stdout.write("請求 " + system.stdin.read())
    assert (tmp_path / "out").read_bytes() == "請求 pä55".encode()
    with system.stderr:
        assert system.stderr.write("請求") == 2


def test_windows_finds_a_program_by_its_ending_and_never_in_the_current_folder(
    windows, tmp_path, monkeypatch
):
    tools = tmp_path / "tools"
    tools.mkdir()
    for file in (tools / "robot", tools / "robot.exe", tmp_path / "robot.exe"):
        file.touch()
    monkeypatch.chdir(tmp_path)
    environment = systems.environment_with({"Path": str(tools)})

    assert "Path" not in environment
    for name in ("robot", "robot.exe", str(tools / "robot")):
        assert systems.find_program(name, environment) == str(tools / "robot.exe")
    assert systems.find_program("robot", {"PATH": ""}) is None
