"""The names that scripts rely on, beside the keys of the JSON. Each is a line of text."""

from enum import EnumType
from typing import Literal, get_args, get_origin, get_type_hints

import typer.main

import workbench
from workbench.base.paths import shipped
from workbench.cli.app import app
from workbench.readers.results.formats import FORMATS
from workbench.readers.tables.kinds import table_kinds
from workbench.rules.trials.fault_classes import BUILT_IN
from workbench.samples.catalog import samples


def commands(command=None, name="workbench"):
    command = command or typer.main.get_command(app)
    yield name, command
    for word, inner in getattr(command, "commands", {}).items():
        yield from commands(inner, f"{name} {word}")


def _command_lines():
    for name, command in commands():
        yield name
        arguments = [p for p in command.params if p.param_type_name == "argument"]
        for parameter in command.params:
            is_argument = parameter in arguments
            words = [f"<{arguments.index(parameter) + 1}>"] if is_argument else parameter.opts
            facts = list(_facts_of(parameter, get_type_hints(command.callback)[parameter.name]))
            yield from (f"{name} {word}{fact}" for word in words for fact in facts)


def _facts_of(parameter, annotation):
    yield "" if getattr(parameter, "is_flag", False) else " takes a value"
    yield " is required" if parameter.required else " is optional"
    if parameter.default:
        yield f" defaults to {parameter.default}"
    if parameter.multiple or parameter.nargs == -1:
        yield " repeats"
    for kind in (annotation, *get_args(annotation)):
        if isinstance(kind, EnumType):
            yield from (f" takes {choice.value}" for choice in kind)
        elif get_origin(kind) is Literal:
            yield from (f" takes {choice}" for choice in get_args(kind))


def _table_lines():
    for kind in table_kinds().values():
        for column in (*kind.fields, *kind.derived):
            lead = f"table {kind.name} {column.name}"
            yield f"{lead} is {'required' if column.required else 'optional'}"
            yield f"{lead} holds {column.type}"
            yield from (f"{lead} takes {choice}" for choice in column.choices)


def surface():
    return [
        *_command_lines(),
        *_table_lines(),
        *(f"results {name}" for name in FORMATS),
        *(f"fault class {name}" for name in BUILT_IN),
        *(f"sample {sample.name}" for sample in samples()),
        *(f"mapping {path.stem}" for path in shipped("resources", "mappings").glob("*.json")),
        *(f"python {name}" for name in workbench.__all__),
    ]


def lost(old, new):
    """What a script for the old surface could stumble over in the new."""
    holds = {*new, *(line.replace(" is optional", " is required") for line in new)}
    known = {*old, *(" ".join(line.split()[:2]) for line in old if line.startswith("table "))}
    demands = (line for line in new if line.endswith(" is required") and line not in known)
    return [
        *(f"No longer so: {line}" for line in old if line not in holds),
        # A new command or kind of table may require what it likes.
        *(f"Newly so: {line}" for line in demands if line.rsplit(" ", 3)[0] in known),
    ]
