"""The table of commands. Each loads what it needs only when it runs."""

import difflib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Annotated

import typer

from workbench import __version__
from workbench.base.errors import Refusal
from workbench.base.shell import STOP_PARSING
from workbench.cli import (
    importing,
    machine,
    packs,
    projects,
    reconciling,
    rounds,
    running,
    sampling,
    scrubbing,
    splitting,
    window,
)
from workbench.cli.console import say
from workbench.methods import REGISTRY

app = typer.Typer(
    name="workbench",
    help=(
        "Decide, with signed evidence, whether one automated workflow may go into production.\n\n"
        "With no command, or with the PATH of a project or pack, the window opens."
    ),
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)

_COMMANDS: dict[str, Callable[..., None]] = {
    "open": window.open_window,
    "demo": window.demo,
    "new": projects.new,
    "import": importing.import_evidence,
    "attach": importing.attach,
    "template": importing.template,
    "mappings": importing.mappings,
    "reconcile": reconciling.reconcile,
    "set": projects.set_key,
    "get": projects.get_key,
    "run": running.run,
    "sample": sampling.sample,
    "split": splitting.split,
    "status": projects.status,
    "freeze": projects.freeze,
    "sign-off": projects.sign_off,
    "export": packs.export,
    "verify": packs.verify,
    "accept": packs.accept,
    "write": packs.write,
    "new-round": rounds.new_round,
    "signed-copy": rounds.signed_copy,
    "diff": rounds.diff,
    "close-out": scrubbing.close_out,
    "doctor": machine.doctor,
}
_GROUPS = {
    "signer": machine.signer_app,
    "secret": machine.secret_app,
    "scrub": scrubbing.scrub_app,
    **{plugin.name: plugin.load("commands").app for plugin in REGISTRY if plugin.has_commands},
}

for _name, _command in _COMMANDS.items():
    # A value such as -500 is no option.
    app.command(_name, context_settings={"ignore_unknown_options": _name == "set"})(_command)
for _name, _group in _GROUPS.items():
    app.add_typer(_group, name=_name)


def _show_version(wanted: bool) -> None:
    if wanted:
        say(f"Qualification Workbench {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Print the version.")
    ] = False,
) -> None:
    pass


@cache
def _parser() -> Callable[..., object]:
    """Calling `app` itself would read every command's signature again."""
    return typer.main.get_command(app)


def dispatch(arguments: list[str]) -> int:
    arguments = [word for word in arguments if word != STOP_PARSING] or ["--help"]
    known = [*_COMMANDS, *_GROUPS]
    if arguments[0] not in known and not arguments[0].startswith("-"):
        if not Path(arguments[0]).exists():
            close = difflib.get_close_matches(arguments[0], known, n=1)
            hint = f"Did you mean ‘{close[0]}’?" if close else "See `workbench --help`."
            raise Refusal(f"‘{arguments[0]}’ is no command, and no such path exists. {hint}")
        arguments = ["open", *arguments]
    if arguments[0] == "set" and arguments[-1].startswith("- ") and "--" not in arguments:
        # A list in Markdown would be read as short options, and any h in it as -h.
        arguments = [*arguments[:-1], "--", arguments[-1]]
    try:
        _parser()(arguments, prog_name="workbench")
    except SystemExit as end:
        return end.code if isinstance(end.code, int) else 0
    return 0
