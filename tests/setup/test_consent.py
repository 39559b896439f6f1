import pytest
from setup_system import install_system_packages

from workbench.base.errors import Refusal

INSTALL = "apt-get install -y --no-install-recommends libpango-1.0-0"
WITH_SUDO = f"sudo apt-get update && sudo {INSTALL}"


@pytest.fixture
def debian(machine):
    machine.add_package_manager("apt-get")
    machine.add_sudo()
    machine.lacks("libpango-1.0")
    return machine


def refusal():
    with pytest.raises(Refusal) as raised:
        install_system_packages(["report"])
    return str(raised.value)


def test_nothing_is_said_or_run_when_nothing_is_missing(debian, capsys):
    install_system_packages(["window"])
    assert debian.calls() == []
    assert capsys.readouterr().out == ""


def test_a_user_sees_the_command_before_agreeing_to_it(debian, capsys):
    debian.types("y\n")
    install_system_packages(["report"])

    before, question, _ = capsys.readouterr().out.partition("Run this now?")
    assert question
    assert WITH_SUDO in before
    assert debian.calls("sudo") == ["sudo apt-get update", f"sudo {INSTALL}"]


@pytest.mark.parametrize("answer", ["n\n", "\n", "", "yes but later\n"])
def test_anything_but_yes_installs_nothing(debian, answer):
    debian.types(answer)
    assert WITH_SUDO in refusal()
    assert debian.calls() == []


@pytest.mark.parametrize("ci", ["", "false", "0"])
def test_piped_input_is_not_consent(debian, monkeypatch, ci):
    monkeypatch.setenv("CI", ci)
    message = refusal()
    assert "no terminal" in message
    assert WITH_SUDO in message
    assert debian.calls() == []


def test_root_is_not_asked_and_uses_no_sudo(debian):
    debian.become_root()
    install_system_packages(["report"])
    assert debian.calls() == ["apt-get update", INSTALL]


def test_ci_is_not_asked(debian, monkeypatch):
    monkeypatch.setenv("CI", "true")
    install_system_packages(["report"])
    assert debian.calls("sudo") == ["sudo apt-get update", f"sudo {INSTALL}"]


def test_without_sudo_the_command_uses_su(debian):
    (debian.bin / "sudo").unlink()
    debian.types("y\n")
    assert f'su - root -c "apt-get update && {INSTALL}"' in refusal()
    assert debian.calls() == []


@pytest.mark.parametrize(("status", "cause"), [(100, "exit status 100"), (0, "still missing")])
def test_an_install_that_does_not_help_is_refused_with_the_command(debian, status, cause):
    debian.add_program("apt-get", f"exit {status}")
    debian.types("y\n")
    message = refusal()
    assert cause in message
    assert WITH_SUDO in message


def test_a_failed_update_does_not_stop_the_install(debian):
    debian.add_package_manager("apt-get", update_status=100)
    debian.become_root()
    install_system_packages(["report"])
    assert debian.calls() == ["apt-get update", INSTALL]


def test_an_unknown_system_is_told_the_names(machine):
    machine.lacks("libpango-1.0")
    assert "your system's package manager: libpango-1.0" in refusal()


def test_windows_gets_advice_and_nothing_is_run(machine, monkeypatch):
    monkeypatch.setenv("CI", "true")
    machine.runs("Windows")
    machine.add_package_manager("pacman")
    machine.lacks("libpango-1.0")
    assert "pacman -S mingw-w64-ucrt-x86_64-pango  # in the UCRT64 shell" in refusal()
    assert machine.calls() == []
