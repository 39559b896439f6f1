"""Building the wheel, and trying it and an install from git as a user would."""

import shutil
import subprocess
import tempfile
from pathlib import Path

from release_trial import Trial, outside_variables
from setup_venv import CONSTRAINTS, Environment

from workbench.base.errors import Refusal

_TOOLS = "packaging/application/requirements.txt"


def run_tool(tools: Environment, *arguments: str | Path) -> None:
    """Away from the checkout, so that only what is installed can be imported."""
    command = [tools.program("python"), *arguments]
    if subprocess.call(command, cwd=tools.folder, env=outside_variables()) != 0:
        raise Refusal("The build failed; the cause is above.")


def release_tools(root: Path) -> Environment:
    """An environment without the test tools, of which PyInstaller would bundle some."""
    tools = Environment(root, "build/tools")
    if not tools.is_usable():
        tools.create()
    tools.install("-c", CONSTRAINTS, "-r", _TOOLS)
    return tools


def build_wheel(tools: Environment) -> Path:
    """It is built from the source archive, which shows that the archive is whole."""
    dist = tools.root / "dist"
    dist.mkdir(exist_ok=True)
    print("Building the source archive and the wheel.", flush=True)
    with tempfile.TemporaryDirectory() as scratch:
        run_tool(tools, "-m", "build", "--quiet", "--outdir", scratch, tools.root)
        built = [Path(shutil.copy(file, dist)) for file in Path(scratch).iterdir()]
    return next(file for file in built if file.suffix == ".whl")


def install_wheel(tools: Environment, wheel: Path) -> None:
    tools.install("-c", CONSTRAINTS, "--no-compile", str(wheel))
    tools.install("--force-reinstall", "--no-deps", str(wheel))  # Its version may be the same.


def try_installs(root: Path, wheel: Path) -> None:
    """With no pins, as a user's pip has none. Git gives the last commit, not the working files."""
    for source in (str(wheel), f"git+{root.as_uri()}"):
        with tempfile.TemporaryDirectory(prefix="workbench-install-") as scratch:
            print(f"\nTrying pip install {source}", flush=True)
            fresh = Environment(Path(scratch))
            fresh.create()
            run_tool(fresh, "-m", "pip", "install", "--quiet", "--no-compile", source)
            trial = Trial(fresh.program("workbench"), Path(scratch))
            trial.demo()
            trial.window()
