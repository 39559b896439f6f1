"""Secrets by name. A keyring cannot list its entries, so the names alone are kept in a file."""

import re
import uuid
from pathlib import Path

from pydantic import BaseModel, ValidationError

from workbench.base.errors import Refusal, refusing_os_errors
from workbench.base.files import save_file
from workbench.base.paths import user_data
from workbench.vault import secret_store
from workbench.vault.secret_store import NoKeyring

_NAME = re.compile(r"[A-Za-z0-9_][A-Za-z0-9_.-]{0,63}")
_LONGEST = 20_000


class _Index(BaseModel):
    names: list[str] = []
    revision: str = ""


def _path() -> Path:
    return user_data() / "secret-names.json"


def _index() -> _Index:
    with refusing_os_errors("read the names of the secrets"):
        if not _path().exists():
            return _Index()
        try:
            return _Index.model_validate_json(_path().read_bytes())
        except ValidationError:
            raise Refusal(f"{_path()} is damaged. Delete it, and set each secret again.") from None


def _store_names(kept: set[str]) -> None:
    index = _Index(names=sorted(kept), revision=uuid.uuid4().hex)
    save_file(
        "store the names of the secrets", _path(), index.model_dump_json().encode(), private=True
    )


def _entry(name: str) -> str:
    return f"secret:{name}"


def names() -> list[str]:
    """List the secrets' names, without asking the keyring."""
    return _index().names


def revision() -> str:
    """A token that changes whenever a secret is set or deleted."""
    return _index().revision


def set_secret(name: str, value: str) -> None:
    if not _NAME.fullmatch(name):
        # It is not quoted: a name that is refused may be a value in the wrong place.
        raise Refusal("A secret's name has 1 to 64 letters, digits, dots, hyphens or underscores.")
    if not value.strip() or len(value) > _LONGEST:
        raise Refusal(f"A secret's value has 1 to {_LONGEST:,} characters.")
    if value.encode(errors="ignore").decode() != value:
        raise Refusal("The secret's value is not valid text.")
    alike = [other for other in names() if other.casefold() == name.casefold()]
    if alike and name not in alike:
        raise Refusal(f"There is a secret {alike[0]}. Windows cannot tell names apart by case.")
    secret_store.get(_entry(name))  # A missing or locked keyring refuses before anything changes.
    # The name goes first: a value with no name would be one that no export looks for.
    before = set(names())
    _store_names(before | {name})
    try:
        secret_store.put(_entry(name), value)
    except NoKeyring:
        _store_names(before)
        raise


def _refuse_unless_named(name: str) -> None:
    if name not in names():
        raise Refusal("There is no secret of that name. See `workbench secret list`.")


def read_secret(name: str) -> str:
    _refuse_unless_named(name)
    value = secret_store.get(_entry(name))
    if value is None:
        raise Refusal(f"The keyring no longer holds the secret {name}. Set it again, or delete it.")
    return value


def check_secret(name: str) -> str:
    """Confirm that a secret can be read, without showing it. Refuse with the cause if not."""
    read_secret(name)
    return f"The keyring holds the secret {name}, and it can be read."


def delete_secret(name: str, *, name_only: bool = False) -> None:
    """Delete a secret. `name_only` is for a keyring that is gone for good."""
    _refuse_unless_named(name)
    if not name_only:
        secret_store.remove(_entry(name))
    _store_names(set(names()) - {name})


def all_values() -> dict[str, str]:
    """Read every secret, for an export to look for. With no names, the keyring is not asked."""
    try:
        return {name: read_secret(name) for name in names()}
    except NoKeyring as refusal:
        raise Refusal(
            f"An export is checked for the values of your secrets, which cannot be read. {refusal} "
            "If that keyring is gone for good: workbench secret delete NAME --name-only"
        ) from None
