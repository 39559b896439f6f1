"""Commands for secrets in the OS keyring. No value is ever an argument, or printed."""

from typing import Annotated

import typer

from workbench.base.errors import Refusal
from workbench.cli.console import aside, read_secret, say, say_json
from workbench.cli.projects import AsJson

secret_app = typer.Typer(help="Keep secrets in the OS keyring, by name.", no_args_is_help=True)
SecretName = Annotated[str, typer.Argument(metavar="NAME")]


# Left to itself, the parser would quote a value that was given as an argument.
@secret_app.command(
    "set", context_settings={"allow_extra_args": True, "ignore_unknown_options": True}
)
def set_secret(context: typer.Context, name: SecretName) -> None:
    """Store a value, which is read from a hidden prompt or standard input."""
    from workbench.vault import secrets

    if context.args:
        raise Refusal(
            "Give only the name. Others can see a command line, so the value is read from a "
            "prompt or standard input. If you typed one here, have it changed."
        )
    secrets.set_secret(name, read_secret("Value: "))
    say(f"Stored the secret {name}")


@secret_app.command("list")
def list_secrets(as_json: AsJson = False) -> None:
    """Print the names."""
    from workbench.vault import secrets

    names = secrets.names()
    if as_json:
        say_json(names)
    elif names:
        say("\n".join(names))
    else:
        aside("There are no secrets.")


@secret_app.command("test")
def test_secret(name: SecretName) -> None:
    """Check that the keyring gives this secret, without showing it."""
    from workbench.vault import secrets

    say(secrets.check_secret(name))


@secret_app.command("delete")
def delete_secret(
    name: SecretName,
    name_only: Annotated[
        bool, typer.Option("--name-only", help="The keyring is gone: only forget the name.")
    ] = False,
) -> None:
    """Remove a secret. Exports are then no longer checked for its value."""
    from workbench.vault import secrets

    secrets.delete_secret(name, name_only=name_only)
    say(f"{'Forgot the name' if name_only else 'Deleted the secret'} {name}")
