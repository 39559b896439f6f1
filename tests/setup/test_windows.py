"""The parts of `bootstrap.py windows` that need no Wine. The command itself tries the rest."""

import pytest
from setup_commands import main
from windows.debian_sources import source_files
from windows.stages import stage


def test_a_stage_is_made_again_only_when_what_it_is_made_from_changes(tmp_path):
    recipe, made = tmp_path / "recipe", []

    def make(folder):
        made.append(recipe.read_text())
        (folder / made[-1]).touch()

    for content in ("first", "first", "second"):
        recipe.write_text(content)
        stage(tmp_path / "stage", [recipe], make)
    assert made == ["first", "second"]
    assert not (tmp_path / "stage" / "first").exists()


def test_a_stage_that_failed_is_not_kept(tmp_path):
    with pytest.raises(ZeroDivisionError):
        stage(tmp_path / "stage", ["recipe"], lambda _: 1 / 0)
    stage(tmp_path / "stage", ["recipe"], lambda folder: (folder / "made").touch())
    assert (tmp_path / "stage" / "made").exists()


def test_the_sources_to_hand_on_include_debians_patches(tmp_path):
    description = tmp_path / "made_1-2.dsc"
    description.write_text(
        "Source: made\nFiles:\n a1 10 made_1.orig.tar.xz\n b2 5 made_1-2.debian.tar.xz\nDgit: c3\n"
    )
    names = [file.name for file in source_files(description)]
    assert names == ["made_1-2.dsc", "made_1.orig.tar.xz", "made_1-2.debian.tar.xz"]


def test_what_apt_cannot_bring_is_asked_for_before_anything_is_made(machine, root, capsys):
    assert main(root, ["windows"]) == 2
    assert "micromamba" in capsys.readouterr().err
    assert not (root / "build").exists()
