import ast
import subprocess
import sys
from ctypes.macholib import dyld
from importlib.util import find_spec
from pathlib import Path

import pytest
from setup_system import PURPOSES, missing

from workbench.base.system_packages import install_command, library_files, mac_links

APT = "apt-get install -y --no-install-recommends"


def test_the_apt_command_is_one_that_a_shell_runs(machine):
    machine.add_package_manager("apt-get")
    machine.add_sudo()
    machine.lacks("libpango-1.0", "libxcb-icccm", "pdfsig")

    command = install_command(missing(PURPOSES))
    assert (
        command == f"sudo apt-get update && sudo {APT} libpango-1.0-0 libxcb-icccm4 poppler-utils"
    )
    subprocess.run(["/bin/sh", "-c", command], check=True)
    assert missing(PURPOSES) == []


def test_a_mac_is_told_only_of_pango(machine):
    machine.runs("Darwin")
    machine.lacks("libpango-1.0", "libharfbuzz", "libEGL", "Xvfb", "gnome-keyring-daemon")

    needs = missing(PURPOSES)
    assert [need.name for need in needs] == ["libpango-1.0", "libharfbuzz"]
    assert install_command(needs).startswith("brew install pango  # ")


@pytest.mark.parametrize("name", ["libgobject-2.0-0.dll", "gobject-2.0-0.dll"])
def test_windows_libraries_are_found_under_either_compiler_s_name(machine, monkeypatch, name):
    machine.runs("Windows")
    monkeypatch.setenv("WEASYPRINT_DLL_DIRECTORIES", "one;two")
    assert str(Path("two", name)) in library_files("gobject-2.0", 0)


def test_weasyprint_finds_each_library_of_the_mac_application(tmp_path, monkeypatch):
    """By macOS's own search in `ctypes`, to which PyInstaller adds the application's folder."""
    for name in mac_links():
        (tmp_path / name).touch()
    monkeypatch.setattr(dyld, "DEFAULT_LIBRARY_FALLBACK", [str(tmp_path)])
    monkeypatch.delenv("DYLD_FALLBACK_LIBRARY_PATH", raising=False)
    source = Path(find_spec("weasyprint").origin).parent / "text" / "ffi.py"
    calls = [
        [name.value for name in node.args[1:]]
        for node in ast.walk(ast.parse(source.read_text("utf-8")))
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "_dlopen"
        if not node.keywords  # The others are optional.
    ]

    def is_found(name):
        try:
            return bool(dyld.dyld_find(f"lib{name}.dylib"))
        except ValueError:
            return False

    assert len(calls) >= 5
    assert [names for names in calls if not any(map(is_found, names))] == []


def test_only_the_purposes_asked_for_are_reported(machine):
    machine.lacks("libpango-1.0", "libEGL")
    assert missing(["window"]) == [("libEGL", "libegl1")]
    assert missing(["test"]) == []
    with pytest.raises(KeyError, match="unknown"):
        missing(["unknown"])


@pytest.mark.skipif(sys.platform != "linux", reason="uses the Linux loader")
def test_a_library_that_exists_but_does_not_load_is_missing(checkout, tmp_path):
    """This also shows that the module works with no package installed (-S)."""
    code = (
        "from workbench.base.system_packages import missing\n"
        "print([need.name for need in missing(['report'])])"
    )

    def reported():
        command = [sys.executable, "-S", "-c", code]
        variables = {"LD_LIBRARY_PATH": str(tmp_path)}
        return subprocess.check_output(command, cwd=checkout, env=variables, text=True).strip()

    assert reported() == "[]"
    (tmp_path / "libharfbuzz-subset.so.0").write_text("damaged")
    assert reported() == "['libharfbuzz-subset']"


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux packages the parts separately")
def test_libreoffice_writer_does_not_stand_for_calc(tmp_path, monkeypatch):
    for name in ("soffice", "swriter"):
        (tmp_path / name).touch(mode=0o755)
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin" / "soffice").symlink_to(tmp_path / "soffice")
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))

    names = [need.name for need in missing(["test"])]
    assert "LibreOffice Calc" in names
    assert "LibreOffice Writer" not in names
