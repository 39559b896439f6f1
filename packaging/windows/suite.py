"""Running the checkout's tests with Python for Windows."""

import subprocess
import sys
from pathlib import Path

from windows.conda import PYTHON
from windows.runtime import Runtime
from windows.stages import stage
from windows.wine import new_wine, windows_path


def run_suite(runtime: Runtime, wheel: Path, arguments: list[str]) -> int:
    root, test_tools = runtime.tools.root, runtime.cache / "test-tools"
    needs = [*runtime.requirements("test"), "psycopg-binary"]  # Windows has no libpq.
    # As a user's own packages, which PyInstaller therefore never sees.
    own = {"PYTHONUSERBASE": windows_path(test_tools)}
    packages = test_tools / f"Python{PYTHON.replace('.', '')}" / "site-packages"
    with new_wine(runtime.shims) as wine:
        stage(
            test_tools, [*needs, *runtime.stamps], lambda _: runtime.install(wine, needs, packages)
        )
        runtime.unpack([wheel], packages)  # For its metadata. The checkout's code comes first.
        with subprocess.Popen(
            ["wine", windows_path(runtime.home / "python.exe"), "-m", "pytest", *arguments],
            cwd=root,
            env=wine.variables | runtime.variables() | own | {"PYTHONPATH": windows_path(root)},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,  # Under Wine, Python cannot start with a file as its output.
            stderr=subprocess.STDOUT,
            bufsize=0,
        ) as tests:
            assert tests.stdout
            while chunk := tests.stdout.read(1 << 16):
                sys.stdout.buffer.write(chunk)
                sys.stdout.flush()
    return tests.returncode
