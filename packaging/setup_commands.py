"""The commands of bootstrap.py."""

import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from release_app import build_app, pack_app, try_app
from release_wheel import build_wheel, release_tools, try_installs
from setup_system import in_ci, install_system_packages
from setup_venv import Environment
from setup_verapdf import provide_verapdf
from windows.command import build_and_try, run_tests
from windows.conda import require_micromamba

from workbench.base import system_packages
from workbench.base.errors import Refusal, refusing_os_errors

USAGE = """\
Usage: python3 packaging/bootstrap.py COMMAND

  demo [ARGS]  Install what is missing, then run `workbench demo ARGS`
  test [ARGS]  Install the test tools too, then run the checks and `pytest ARGS`.
               With --quick: rules, readers, scrubbing and storage, and no mypy
  install      Install what is missing and say how to start the workbench
  wheel        Build the wheel into dist/, then try it and an install from git
  app          Build the application that needs no Python into dist/, and try it
  windows      On Debian, build the Windows installer into dist/, and try it under Wine.
               With --test [ARGS]: run `pytest ARGS` under Wine instead
  pin          Rewrite packaging/constraints.txt and docs/licences.md from .venv.
               Use Python 3.11 on Linux: newer Pythons need fewer packages"""

RELEASE_PURPOSES = ("setup", "report", "window", "display", "release")

STATIC_CHECKS: tuple[tuple[str, ...], ...] = (
    ("ruff", "check", "."),
    ("ruff", "format", "--check", "."),
    ("mypy",),
    ("lint-imports",),
)


def main(root: Path, arguments: list[str]) -> int:
    try:
        with refusing_os_errors("set up the workbench"):
            return _dispatch(Environment(root), arguments)
    except Refusal as refusal:
        print(refusal, file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130


def _dispatch(environment: Environment, arguments: list[str]) -> int:
    system_packages.expose_homebrew_libraries()
    match arguments:
        case ["demo", *rest]:
            return demo(environment, rest)
        case ["test", *rest]:
            return test(environment, rest)
        case ["install"]:
            return install(environment)
        case ["wheel"]:
            return wheel(environment.root)
        case ["app"]:
            return app(environment.root)
        case ["windows"]:
            return build_and_try(_windows_tools(environment.root))
        case ["windows", "--test", *rest]:
            return run_tests(_windows_tools(environment.root), rest)
        case ["pin"]:
            return pin(environment)
        case ["-h" | "--help"]:
            print(USAGE)
            return 0
    raise Refusal(USAGE)


def demo(environment: Environment, arguments: list[str]) -> int:
    purposes = set(system_packages.product_purposes())
    if any(argument.partition("=")[0] == "--out" for argument in arguments):
        purposes.discard("display")
    _prepare(environment, purposes)
    # Stay in the caller's folder, which a relative --out refers to.
    return subprocess.call([environment.program("workbench"), "demo", *arguments])


def install(environment: Environment) -> int:
    _prepare(environment, set(system_packages.product_purposes()))
    program = str(environment.program("workbench"))
    # workbench.base.shell needs a package, and this Python has none.
    quoted = f'"{program}"' if sys.platform == "win32" else shlex.quote(program)
    print(f"Installed. Start the workbench with:\n\n    {quoted}")
    return 0


def test(environment: Environment, arguments: list[str]) -> int:
    purposes = {*system_packages.product_purposes(), "test"}
    # Someone who cannot install the outside verifiers can still run the other tests. CI may not.
    optional = set() if in_ci() else {"test", "display"}
    if not environment.is_usable():
        install_system_packages({"setup"})
        environment.create()
    _install_for_tests(environment, purposes, optional)
    return _check(environment, arguments)


def _install_for_tests(environment: Environment, purposes: set[str], optional: set[str]) -> None:
    steps = [
        partial(install_system_packages, purposes, optional),
        partial(environment.install_project, for_tests=True),
        partial(provide_verapdf, environment.tools),
    ]
    if in_ci():  # Nobody is asked anything there, so the three can run at once.
        with ThreadPoolExecutor(len(steps)) as pool:
            for started in [pool.submit(step) for step in steps]:
                started.result()
    else:
        for step in steps:
            step()


def _check(environment: Environment, arguments: list[str]) -> int:
    """The static checks run beside pytest. Its output is held back, so that its summary is last."""
    pytest = ["pytest", "-n", "2", "--dist", "worksteal"]
    checks = list(STATIC_CHECKS)
    if "--quick" in arguments:
        pytest += ["-m", "quick"]
        checks.remove(("mypy",))  # Without its cache, it would take longer than these tests.
    pytest += [argument for argument in arguments if argument != "--quick"]
    with subprocess.Popen(
        [environment.program("pytest"), *pytest[1:]],
        cwd=environment.root,
        env={"PY_COLORS": str(int(sys.stdout.isatty()))} | environment.variables(),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        bufsize=0,
    ) as tests:
        failed = [check for check in checks if not _passes(environment, *check)]
        for check in failed:
            print(f"FAILED: {shlex.join(check)}")
        print(f"\n$ {shlex.join(pytest)}", flush=True)
        assert tests.stdout
        while chunk := tests.stdout.read(1 << 16):
            sys.stdout.buffer.write(chunk)
            sys.stdout.flush()
    return 0 if tests.returncode == 0 and not failed else 1


def wheel(root: Path) -> int:
    install_system_packages(RELEASE_PURPOSES)
    built = build_wheel(release_tools(root))
    try_installs(root, built)
    print(f"\nBuilt and tried {built}")
    return 0


def app(root: Path) -> int:
    install_system_packages(RELEASE_PURPOSES)
    tools = release_tools(root)
    built = build_app(tools, build_wheel(tools))
    try_app(built)
    print(f"\nBuilt and tried {pack_app(built)}")
    return 0


def _windows_tools(root: Path) -> Environment:
    if sys.platform != "linux":
        raise Refusal("This command is for Linux. On Windows, `app` builds the installer.")
    require_micromamba()
    install_system_packages((*RELEASE_PURPOSES, "windows"))
    return release_tools(root)


def pin(environment: Environment) -> int:
    if not environment.is_usable():
        raise Refusal(
            "There is no working .venv to read versions from. Run the test command first."
        )
    python, here = environment.program("python"), Path(__file__).parent
    status = subprocess.call([python, here / "setup_pins.py", environment.root])
    return status or subprocess.call([python, here / "licences.py"])


def _prepare(environment: Environment, purposes: set[str]) -> None:
    usable = environment.is_usable()
    install_system_packages(purposes if usable else purposes | {"setup"})
    if not usable:
        environment.create()
    environment.install_project(for_tests=False)


def _passes(environment: Environment, program: str, *arguments: str) -> bool:
    print(f"\n$ {shlex.join([program, *arguments])}", flush=True)
    command = [str(environment.program(program)), *arguments]
    return subprocess.call(command, cwd=environment.root, env=environment.variables()) == 0
