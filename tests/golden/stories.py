"""Finds the stories under scenarios/, and plays one."""

import importlib
import inspect
from pathlib import Path

from golden.driver import driving
from golden.lines import lines_of

SEPARATOR = " / "


def stories():
    """Each story by its name. A module has generator functions, or lists them in `STORIES`."""
    found = {}
    for path in sorted(Path(__file__).with_name("scenarios").glob("[a-z]*.py")):
        module = importlib.import_module(f"golden.scenarios.{path.stem}")
        own = {
            name.replace("_", " "): function
            for name, function in vars(module).items()
            if inspect.isgeneratorfunction(function) and not name.startswith("_")
        }
        for name, story in (own | getattr(module, "STORIES", {})).items():
            found[path.stem + SEPARATOR + name] = story
    return found


def story_of(scenario):
    return scenario.rpartition(SEPARATOR)[0]


def play(name, story, folder):
    """The results of each of the story's scenarios, by the scenario's name."""
    results = {}
    with driving(folder) as project:
        for label in story(project):
            scenario = name + SEPARATOR + label
            if scenario in results:
                raise ValueError(f"Two scenarios are named {scenario}")
            results[scenario] = lines_of(project.status())
    return results
