"""A library that is installed but does not load, as when its DLL is damaged or blocked."""

import os
import subprocess
import sys

import pytest

CAUSE = "DLL load failed"


def run_with_broken(library, error, folder, *arguments):
    (folder / "broken" / library).mkdir(parents=True)
    (folder / "broken" / library / "__init__.py").write_text(f"raise {error}({CAUSE!r})")
    path = os.pathsep.join([str(folder / "broken"), *sys.path])
    return subprocess.run(
        [sys.executable, "-m", "workbench", *arguments],
        env=os.environ | {"PYTHONPATH": path},
        cwd=folder,
        capture_output=True,
        encoding="utf-8",
    )


@pytest.mark.parametrize("error", ["OSError", "ImportError"])
def test_a_command_names_the_library(tmp_path, error):
    ran = run_with_broken("pydantic", error, tmp_path, "new", "project")
    assert ran.returncode
    assert f"The library pydantic could not be loaded: {CAUSE}" in ran.stderr


def test_doctor_names_the_library_that_stops_a_page_and_the_log_has_its_line(
    tmp_path, private_home
):
    ran = run_with_broken("weasyprint", "OSError", tmp_path, "doctor")
    assert ran.returncode == 1
    assert f"The library weasyprint could not be loaded: {CAUSE}" in ran.stdout
    log = (private_home / "errors.log").read_text()
    assert "weasyprint:1 in <module>" in log and CAUSE not in log
