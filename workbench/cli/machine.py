"""Commands about this machine: its signing identity, its secrets, and its health."""

from pathlib import Path
from typing import Annotated

import typer

from workbench.base.errors import Refusal
from workbench.cli.console import aside, read_secret, say, say_json, warn
from workbench.cli.projects import AsJson
from workbench.document.tone import Tone

signer_app = typer.Typer(help="Make, import or show the signing identity.", no_args_is_help=True)
secret_app = typer.Typer(help="Keep secrets in the OS keyring, by name.", no_args_is_help=True)
SecretName = Annotated[str, typer.Argument(metavar="NAME")]
Replace = Annotated[bool, typer.Option("--replace", help="Take the place of the present signer.")]


@signer_app.command("create")
def create_signer(
    name: Annotated[str, typer.Option(help="The name on the certificate.")],
    replace: Replace = False,
) -> None:
    """Make a key and a self-made certificate."""
    from workbench.vault import signer

    signer.create_signer(name, replace=replace)
    show_signer()


@signer_app.command("import")
def import_signer(
    file: Annotated[Path, typer.Argument(help="A PKCS#12 file (.p12 or .pfx).")],
    replace: Replace = False,
) -> None:
    """Take the firm's key and chain. The passphrase is read from a prompt or standard input."""
    from workbench.vault import signer

    if not file.is_file():
        raise Refusal(f"{file} does not exist.")
    signer.import_signer(file, read_secret(f"Passphrase of {file.name}: "), replace=replace)
    show_signer()


@signer_app.command("show")
def show_signer(as_json: AsJson = False) -> None:
    """Print the signer, and the fingerprint to give to reviewers."""
    from workbench.vault import signer
    from workbench.vault.certificates import fingerprint, holder, is_self_made

    certificate = signer.current_certificate()
    if certificate is None:
        raise Refusal("There is no signing identity yet. See `workbench signer create --help`.")
    facts: signer.IdentityJson = {
        "name": holder(certificate),
        "issuer": "self-made" if is_self_made(certificate) else certificate.issuer.rfc4514_string(),
        "expires": certificate.not_valid_after_utc.date().isoformat(),
        "fingerprint": fingerprint(certificate),
        "certificate": str(signer.certificate_path()),
    }
    if as_json:
        say_json(facts)
    else:
        for label, value in facts.items():
            say(f"{label.capitalize() + ':':<14}{value}")
    if warning := signer.expiry_warning(certificate):
        warn(warning)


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


def doctor() -> None:
    """Check libraries, fonts, keyring and signer, and print the command that mends each."""
    from workbench.actions.doctor import Health, diagnose

    tones = {Health.OK: Tone.GOOD, Health.LIMITED: Tone.WARN, Health.BROKEN: Tone.BAD}
    found = list(diagnose())
    for item in found:
        say((f"{item.health.label:<9}", tones[item.health]), f"{item.subject}: {item.detail}")
        if item.remedy:
            say(f"{'':<9}To mend it: {item.remedy}")
    if any(item.health is Health.BROKEN for item in found):
        raise typer.Exit(1)
