import subprocess
import sys

import pytest

from workbench.base import system_packages
from workbench.base.system_packages import install_command, missing

APT = "apt-get install -y --no-install-recommends"
RPM = "/usr/bin/pdfsig 'libpango-1.0.so.0()(64bit)' 'libxcb-icccm.so.4()(64bit)'"
EVERY_PURPOSE = list(system_packages.PURPOSES)


@pytest.mark.parametrize(
    ("manager", "command"),
    [
        (
            "apt-get",
            f"sudo apt-get update && sudo {APT} libpango-1.0-0 libxcb-icccm4 poppler-utils",
        ),
        ("dnf", f"sudo dnf install -y --setopt=install_weak_deps=False {RPM}"),
        ("zypper", f"sudo zypper --non-interactive install --no-recommends {RPM}"),
        ("pacman", "sudo pacman -S --needed --noconfirm pango poppler xcb-util-wm"),
    ],
)
def test_each_linux_package_manager_has_a_command_that_a_shell_runs(machine, manager, command):
    machine.add_package_manager(manager)
    machine.add_sudo()
    machine.lacks("libpango-1.0", "libxcb-icccm", "pdfsig")

    assert install_command(missing(EVERY_PURPOSE)) == command
    subprocess.run(["/bin/sh", "-c", command], check=True)
    assert missing(EVERY_PURPOSE) == []


def test_homebrew_is_asked_only_for_what_a_mac_needs_and_without_sudo(machine):
    machine.runs("Darwin")
    machine.add_sudo()
    machine.lacks("libpango-1.0", "libharfbuzz", "libEGL", "pdfsig", "gnome-keyring-daemon")

    needs = missing(EVERY_PURPOSE)
    assert [need.name for need in needs] == ["libpango-1.0", "libharfbuzz", "pdfsig"]
    assert "after installing Homebrew" in install_command(needs)
    machine.add_package_manager("brew")
    assert install_command(needs) == "brew install pango poppler"


def test_the_distributions_own_package_manager_goes_first(machine):
    machine.add_package_manager("apt-get")
    machine.add_package_manager("dnf")
    machine.runs("Linux", ID="rocky", ID_LIKE="rhel centos fedora")
    assert system_packages.package_manager() == "dnf"


def test_every_linux_package_manager_has_a_package_for_every_need():
    for need in system_packages.NEEDS:
        if need.purpose != "setup":
            assert {"apt-get", "dnf", "zypper", "pacman"} <= need.packages.keys(), need.name


def test_only_the_purposes_asked_for_are_reported(machine):
    machine.lacks("libpango-1.0", "libEGL")
    assert [(need.name, need.purpose) for need in missing(["window"])] == [("libEGL", "window")]
    assert install_command(missing(["test"])) == ""
    with pytest.raises(ValueError, match="windows"):
        missing(["windows"])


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
