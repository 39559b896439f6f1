"""The OS keyring. Where there is none, or only an unsafe one, nothing is stored anywhere else."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

from workbench.base.errors import Refusal

if TYPE_CHECKING:
    from keyring.backend import KeyringBackend

SERVICE = "qualification-workbench"
HOW_TO_GET_ONE = "On Linux, install and unlock GNOME Keyring or KWallet."


class NoKeyring(Refusal):
    pass


def _why_unsafe(backend: "KeyringBackend") -> str:
    name = f"{type(backend).__module__}.{type(backend).__name__}"
    if name.startswith("keyring.backends.fail"):
        return "This machine has no keyring"
    if name.startswith("keyring.backends.null"):
        return "The keyring is switched off: its null backend drops whatever is stored"
    if name.startswith("keyrings.alt") or "plain" in name.lower():
        return f"The keyring backend {name} keeps secrets in a plain or weakly protected file"
    return ""


def backend() -> "KeyringBackend":
    """Choose the first keyring backend that is safe, or refuse."""
    import keyring
    from keyring.backends.chainer import ChainerBackend

    try:
        chosen = keyring.get_keyring()
        candidates = list(chosen.backends) if isinstance(chosen, ChainerBackend) else [chosen]
    except Exception as error:  # Any installed package may be named as the backend.
        raise NoKeyring(
            f"The configured keyring cannot start ({error}). {HOW_TO_GET_ONE}"
        ) from error
    safe = next((candidate for candidate in candidates if not _why_unsafe(candidate)), None)
    if safe is None:
        raise NoKeyring(f"{_why_unsafe(candidates[0])}. {HOW_TO_GET_ONE}")
    if hasattr(safe, "persist"):
        safe.persist = "local machine"  # Windows would otherwise copy it to every domain machine.
    return safe


@contextmanager
def _open_keyring() -> Iterator["KeyringBackend"]:
    from keyring.errors import KeyringLocked

    chosen = backend()
    try:
        yield chosen
    except KeyringLocked as error:
        raise NoKeyring("The keyring is locked. Unlock it and try again.") from error
    except Exception as error:
        # Only the error's type is shown: a backend's message might quote the secret.
        cause = type(error).__name__
        raise NoKeyring(f"The keyring did not answer ({cause}). {HOW_TO_GET_ONE}") from None


def get(name: str) -> str | None:
    with _open_keyring() as store:
        return store.get_password(SERVICE, name)


def put(name: str, value: str) -> None:
    with _open_keyring() as store:
        store.set_password(SERVICE, name, value)
    if get(name) != value:
        raise NoKeyring("The keyring accepted a value and did not keep it.")


def remove(name: str) -> None:
    from keyring.errors import PasswordDeleteError

    with _open_keyring() as store, suppress(PasswordDeleteError):
        store.delete_password(SERVICE, name)
