"""The OS keyring. Where there is none, or only an unsafe one, nothing is stored anywhere else."""

import sys
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

from workbench.base.errors import Refusal

if TYPE_CHECKING:
    from keyring.backend import KeyringBackend

SERVICE = "qualification-workbench"
HOW_TO_GET_ONE = {
    "win32": "Check that the Credential Manager service runs, and that policy lets you use it.",
    "darwin": "Unlock the login keychain in Keychain Access.",
}.get(sys.platform, "Install and unlock GNOME Keyring or KWallet.")

# Windows keeps 2,560 bytes for an entry, and a character can take four. A longer value is kept in
# pieces, and its own entry then holds this mark and the pieces' names.
_PIECE = 640
_IN_PIECES = "qualification-workbench pieces: "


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


def _pieces_named(stored: str | None) -> list[str]:
    if stored and stored.startswith(_IN_PIECES):
        prefix, _, number = stored.removeprefix(_IN_PIECES).partition(" ")
        return [f"piece:{prefix}:{place}" for place in range(int(number))]
    return []


def get(name: str) -> str | None:
    with _open_keyring() as store:
        stored = store.get_password(SERVICE, name)
        pieces = [store.get_password(SERVICE, piece) for piece in _pieces_named(stored)]
    if not pieces:
        return stored
    return None if None in pieces else "".join(map(str, pieces))


def put(name: str, value: str) -> None:
    entries = {name: value}
    if len(value) > _PIECE or value.startswith(_IN_PIECES):
        pieces = [value[start : start + _PIECE] for start in range(0, len(value), _PIECE)]
        mark = f"{_IN_PIECES}{uuid.uuid4().hex} {len(pieces)}"
        # The mark goes first, so that `remove` finds the pieces of a write that was cut short.
        entries = {name: mark} | dict(zip(_pieces_named(mark), pieces, strict=True))
    remove(name)  # Or Windows keeps the earlier value under another name.
    with _open_keyring() as store:
        for entry, content in entries.items():
            store.set_password(SERVICE, entry, content)
    if get(name) != value:
        raise NoKeyring("The keyring accepted a value and did not keep it.")


def remove(name: str) -> None:
    from keyring.errors import PasswordDeleteError

    with _open_keyring() as store:
        for entry in (*_pieces_named(store.get_password(SERVICE, name)), name):
            with suppress(PasswordDeleteError):
                store.delete_password(SERVICE, entry)
