"""What a release holds. `bootstrap.py wheel` and `app` try the finished ones, which is slow."""

import importlib
import os
import subprocess
import sys
import zipfile

import pytest
from hatchling.builders.sdist import SdistBuilder
from hatchling.builders.wheel import WheelBuilder
from PIL import Image
from release_app import add_desktop_files
from release_trial import MANY_FILES

from workbench.jobs.bulk_files import FEW_FILES

NAME = "qualification-workbench"
DATA = ("resources", "report_templates", "sample_projects")

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="it is how Linux does it")


def files_under(root, *folders):
    found = (path for folder in folders for path in (root / folder).rglob("*") if path.is_file())
    return {path.relative_to(root).as_posix() for path in found if "__pycache__" not in path.parts}


def test_the_wheel_holds_every_shipped_file_and_nothing_else(checkout, tmp_path):
    (wheel,) = WheelBuilder(str(checkout)).build(directory=str(tmp_path), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        held = {name for name in archive.namelist() if ".dist-info/" not in name}
    data = {f"workbench/_data/{name}" for name in files_under(checkout, *DATA)}
    assert held == files_under(checkout, "workbench") | data


def test_the_source_archive_holds_all_that_a_build_needs(checkout):
    included = SdistBuilder(str(checkout)).recurse_included_files()
    held = {file.distribution_path.replace(os.sep, "/") for file in included}
    assert files_under(checkout, "workbench", "packaging", *DATA) <= held
    assert not [name for name in held if name.startswith((".venv/", "build/", "dist/"))]


@pytest.fixture
def application_module(checkout, monkeypatch):
    monkeypatch.syspath_prepend(checkout / "packaging" / "application")
    return lambda name: importlib.reload(importlib.import_module(name))


@pytest.mark.parametrize(("ending", "side"), [(".ico", 256), (".icns", 1024)])
def test_the_icon_is_drawn_for_other_systems(application_module, checkout, tmp_path, ending, side):
    drawing = checkout / "resources" / "icons" / "workbench.svg"
    with Image.open(
        application_module("icons").write_icon(drawing, tmp_path / f"i{ending}")
    ) as icon:
        assert icon.size == (side, side)
        picture = icon.convert("RGBA")
    assert picture.getpixel((0, 0))[3] == 0
    assert picture.getpixel((side // 2, side // 20)) == (0x1F, 0x5F, 0xAE, 255)


@linux_only
@pytest.mark.parametrize("own", [{}, {"LD_LIBRARY_PATH": "/opt/robot", "QT_PLUGIN_PATH": "/qt"}])
def test_the_application_gives_the_user_s_variables_back(application_module, monkeypatch, own):
    started = {"LD_LIBRARY_PATH": "/app/_internal", "_PYI_ARCHIVE_FILE": "/app/workbench"}
    kept = {"LD_LIBRARY_PATH_ORIG": own["LD_LIBRARY_PATH"]} if own else {}
    with monkeypatch.context() as patch:
        patch.setattr(os, "environ", own | started | kept)
        surroundings = application_module("surroundings")
        os.environ.update(QT_PLUGIN_PATH="/app/_internal/plugins")
        surroundings.restore()
        assert os.environ == own


@pytest.fixture
def home(tmp_path):
    return tmp_path / 'Zoë "5%" $HOME'


@pytest.fixture
def installer(tmp_path, home):
    built = tmp_path / "built"
    built.mkdir()
    (built / "workbench").write_text("#!/bin/sh\necho started\n")
    (built / "workbench").chmod(0o755)
    add_desktop_files(built)

    def run(*arguments, folder=built):
        variables = {"HOME": str(home), "PATH": os.defpath}
        subprocess.run([folder / "install.sh", *arguments], env=variables, check=True)

    return run


@linux_only
def test_installing_again_and_uninstalling_leave_only_the_user_s_own(installer, home):
    key = home / ".local" / "share" / NAME / "signer.pem"
    key.parent.mkdir(parents=True)
    key.touch()
    installed = home / ".local" / "lib" / NAME
    installer()
    installer(folder=installed)

    assert subprocess.check_output([home / ".local/bin/workbench"]) == b"started\n"
    assert (home / f".local/share/icons/hicolor/scalable/apps/{NAME}.svg").is_file()
    entry = (home / f".local/share/applications/{NAME}.desktop").read_text("utf-8")
    quoted = r'Zoë \\"5%%\\" \\$HOME'
    assert entry.endswith(f'\nExec="{home.parent}/{quoted}/.local/lib/{NAME}/workbench" %f\n')

    installer("--uninstall", folder=installed)
    assert [path for path in home.rglob("*") if not path.is_dir()] == [key]


@linux_only
def test_another_program_named_workbench_is_left_alone(installer, home):
    other = home / ".local" / "bin" / "workbench"
    other.parent.mkdir(parents=True)
    other.write_text("mine")
    installer()
    installer("--uninstall")
    assert other.read_text() == "mine"


def test_the_trial_imports_enough_files_to_start_the_copiers():
    assert MANY_FILES > FEW_FILES
