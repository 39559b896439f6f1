"""A method is one folder and one line of the registry, and no other code names it."""

import ast
import re
import subprocess
import sys
from functools import cache
from pathlib import Path

import pytest

import workbench
from workbench.methods import REGISTRY

HERE, SOURCE = Path(__file__).parent, Path(workbench.__file__).parent
NAMES = [plugin.name for plugin in REGISTRY]
WITH_THE_TOY = """
import sys, pytest
from workbench import methods

methods.__path__.append(sys.argv[1])
methods.REGISTRY += (methods.Plugin("toy", "Toy method", has_commands=True),)
sys.exit(pytest.main(["-q", "-p", "no:cacheprovider", sys.argv[2]]))
"""
# These are ordinary words too: a list's index, and the pilot that follows a sprint.
ORDINARY = {"index", "pilot"}


def test_a_toy_method_gets_all_that_the_others_do():
    command = [sys.executable, "-c", WITH_THE_TOY, HERE / "added", HERE / "toy_checks.py"]
    ran = subprocess.run(command, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stdout + ran.stderr
    assert "5 passed" in ran.stdout


def test_the_table_of_commands_loads_no_method_s_settings_or_rules():
    program = "import sys, workbench.cli.app; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert "workbench.methods.pilot.commands" in loaded
    assert not {"pydantic", "numpy", "workbench.model", "workbench.rules"} & set(loaded)


@cache
def constants(source):
    return [node.value for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Constant)]


def mentions(source, name):
    """Where the source imports the method, reads its section, or has its keys or its title."""
    label = next(plugin.label for plugin in REGISTRY if plugin.name == name)
    patterns = [
        re.escape(label),
        rf"methods\.{name}\b",
        rf"(project|terms|running|Topic)\.{name}\b(?!\()",
        rf"[\"']{name}(\.(?!html)|-)[a-z]",
    ]
    if name not in ORDINARY:
        patterns.append(name)
    # The one `attrgetter("index")` reads an effect's place in its step.
    source = re.sub(r"attrgetter\(.*?\)", "None", source)
    # A go allows a pilot or production. That stage is no method.
    source = source.replace('PILOT = "pilot"', "PILOT = None")
    found = [match[0] for match in re.finditer("|".join(patterns), source, re.IGNORECASE)]
    return found + [name for constant in constants(source) if constant == name]


@pytest.mark.parametrize(
    "line",
    [
        "from workbench.methods.index.tables import CASES",
        "facts.project.index.exclusions",
        "key = 'index.cost_budget'",
        "kind = 'index-cases'",
        "name == 'index'",
        "say('The Reliability Index is off')",
    ],
)
def test_each_way_of_naming_a_method_is_seen(line):
    assert mentions(line, "index")


@pytest.mark.parametrize("name", NAMES)
def test_no_module_outside_its_folder_names_a_method(name):
    free = (SOURCE / "samples", *(SOURCE / "methods" / each for each in NAMES))
    paths = (
        path
        for path in SOURCE.rglob("*.py")
        if not any(map(path.is_relative_to, free)) and path != SOURCE / "methods" / "__init__.py"
    )
    found = {path: mentions(path.read_text("utf-8"), name) for path in paths}
    assert {path: each for path, each in found.items() if each} == {}
