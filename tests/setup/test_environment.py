import shutil

import pytest
from setup_venv import Environment

from workbench.base.errors import Refusal


def installs(machine):
    return [call.split()[-1] for call in machine.calls("python -m pip install")]


@pytest.mark.parametrize("changed", ["pyproject.toml", "packaging/constraints.txt"])
def test_packages_are_installed_again_only_after_a_change(machine, root, programs, changed):
    environment = Environment(root)
    environment.install_project(for_tests=False)
    environment.install_project(for_tests=False)
    assert installs(machine) == ["."]

    (root / changed).write_text("# changed\n")
    environment.install_project(for_tests=False)
    assert installs(machine) == [".", "."]


def test_the_test_install_serves_the_demo_but_not_the_reverse(machine, root, programs):
    for for_tests in (False, True, False, True):
        Environment(root).install_project(for_tests=for_tests)
    assert installs(machine) == [".", ".[test]"]


def test_a_failed_install_names_its_command_and_is_tried_again(machine, root, programs):
    environment = Environment(root)
    environment.install_project(for_tests=False)
    machine.add_program("python", "exit 1", programs)
    with pytest.raises(Refusal, match=r"-m pip install .* -e '\.\[test\]'"):
        environment.install_project(for_tests=True)

    machine.add_program("python", folder=programs)
    environment.install_project(for_tests=False)
    assert installs(machine) == [".", ".[test]", "."]


@pytest.mark.parametrize(
    "pip", ["exit 1", 'echo "pip 24.0 from ${0%/bin/pip}/lib/pip (python 3.10)"']
)
def test_a_broken_or_old_environment_is_not_used(machine, root, programs, pip):
    assert Environment(root).is_usable()
    machine.add_program("pip", pip, programs)
    assert not Environment(root).is_usable()


def test_a_real_environment_is_remade_and_is_not_used_once_copied_or_moved(root, tmp_path):
    original, copy = Environment(root), Environment(tmp_path / "copy")
    leftover = original.folder / "lib" / "leftover"
    leftover.mkdir(parents=True)
    assert not original.is_usable()

    original.create()
    assert original.is_usable()
    assert not leftover.exists()

    shutil.copytree(root, copy.root, symlinks=True)
    assert not copy.is_usable()
    shutil.rmtree(root)
    assert not copy.is_usable()


def test_a_folder_of_other_files_is_never_cleared(root):
    notes = root / ".venv" / "notes.txt"
    notes.parent.mkdir()
    notes.write_text("mine")
    with pytest.raises(Refusal, match="Move it away"):
        Environment(root).create()
    assert notes.read_text() == "mine"


def test_a_linked_environment_is_never_cleared(root, tmp_path):
    settings = tmp_path / "elsewhere" / "pyvenv.cfg"
    settings.parent.mkdir()
    settings.write_text("mine")
    (root / ".venv").symlink_to(settings.parent)
    with pytest.raises(Refusal, match="Move it away"):
        Environment(root).create()
    assert settings.read_text() == "mine"
