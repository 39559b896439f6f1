"""Install missing system packages, with consent, or say how to."""

import importlib
import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Collection

from workbench.base import system_packages
from workbench.base.errors import Refusal
from workbench.base.system_packages import Need


def in_ci() -> bool:
    return os.environ.get("CI", "").lower() not in ("", "0", "false")


def install_system_packages(purposes: Collection[str], optional: Collection[str] = ()) -> None:
    """Refuse if anything is still missing afterwards, unless its purpose is optional."""
    needs = system_packages.missing(purposes)
    if not needs:
        return
    print(_describe(needs), flush=True)
    obstacle = _obstacle(needs) or _install(needs)

    importlib.invalidate_caches()  # ensurepip may have just arrived
    remaining = system_packages.missing(purposes)
    if not remaining:
        return
    names = ", ".join(dict.fromkeys(need.name for need in remaining))
    advice = (
        f"{obstacle or 'The package manager reported success, but something is still missing.'}\n"
        f"Missing: {names}\nRun this, then try again:\n\n"
        f"    {system_packages.install_command(remaining)}\n"
    )
    if any(need.purpose not in optional for need in remaining):
        raise Refusal(advice)
    print(f"{advice}\nGoing on without them. Tests that use them will skip or fail.", flush=True)


def _describe(needs: list[Need]) -> str:
    lines = []
    for purpose, job in system_packages.PURPOSES.items():
        if names := [need.name for need in needs if need.purpose == purpose]:
            lines.append(f"Needed to {job}: {', '.join(names)}")
    return "\n".join(lines)


def _obstacle(needs: list[Need]) -> str | None:
    """Why the packages may not be installed from here, if there is a reason."""
    steps = system_packages.install_steps(needs)
    if system_packages.package_manager() == "msys2":
        return "On Windows these libraries come from MSYS2."
    if not steps or not shutil.which(steps[0][0]):
        return "No package manager that can install them was found."
    if system_packages.needs_elevation() and not shutil.which("sudo"):
        return "Installing them needs root, and there is no sudo."
    if system_packages.is_root() or in_ci():
        return None
    if sys.stdin is None or not sys.stdin.isatty():
        return "There is no terminal on which to ask before installing them."
    return None if _agrees(needs) else "Nothing was installed."


def _agrees(needs: list[Need]) -> bool:
    print(f"\n    {system_packages.install_command(needs)}\n")
    try:
        return input("Run this now? [y/N] ").strip().lower() in ("y", "yes")
    except EOFError:
        return False


def _install(needs: list[Need]) -> str | None:
    """Run the package manager, and say what failed, if anything."""
    sudo = ["sudo"] if system_packages.needs_elevation() else []
    variables = {**os.environ, "DEBIAN_FRONTEND": "noninteractive"}
    status = 0
    # Only the last step counts: one unreachable source fails an update but seldom the install.
    for step in system_packages.install_steps(needs):
        print(f"\n$ {shlex.join([*sudo, *step])}", flush=True)
        status = subprocess.call([*sudo, *step], env=variables)
    return f"The installation failed with exit status {status}." if status else None
