"""Reading and writing one dotted key as text, for the command line."""

from decimal import Decimal
from typing import Any, get_origin

import pydantic_core
from pydantic.fields import FieldInfo

from workbench.actions.rulings import find_bundle
from workbench.actions.session import Session
from workbench.base.errors import Refusal
from workbench.model.keys import (
    InvalidValue,
    Key,
    from_fields,
    from_text,
    slot_at,
    takes_fields,
    to_key,
    value_at,
)

_KEPT_BY_THE_WORKBENCH = {
    "format_version": "The workbench keeps it",
    "id": "The workbench keeps it",
    "as_of": "The workbench keeps it",
    "kind": "It is chosen when the project is made",
    "synthetic": "It is fixed when the project is made",
    "splits": "Use `workbench split`",
    "sign_off": "Use `workbench sign-off`",
    "acceptances": "Use `workbench accept`, or record an acceptance on the Decision page",
}


def set_value(session: Session, dotted: str, text: str, *more: str) -> None:
    """The value is one text, or a record's fields as FIELD=VALUE."""
    key = to_key(dotted)
    if not key:
        raise Refusal("Give a key, such as identification.customer.")
    if key[0] in _KEPT_BY_THE_WORKBENCH:
        raise Refusal(f"{key[0]} cannot be set. {_KEPT_BY_THE_WORKBENCH[key[0]]}.")
    if takes_fields(key, [text, *more]):
        value: Any = from_fields(key, [text, *more])
    else:
        key, value = from_text(key, text)
    is_of_a_run = len(key) == 3 and (key[0], key[2]) == ("runs", "bundle")
    if text and (key == ("workflow", "bundle") or is_of_a_run):
        value = find_bundle(session, text)
    if key == ("branding", "logo") and text:
        raise Refusal("branding.logo is chosen on the Report page.")
    try:
        session.edit(f"Set {dotted}", {key: value})
    except InvalidValue as refusal:
        if keys := _keys_of_record(key):
            raise Refusal(f"{refusal} The keys here are {keys}.") from refusal
        raise


def _keys_of_record(key: Key) -> str:
    """Name the fields of the record at a key, or of each record in the list there."""
    slot = slot_at(key)
    kind = slot_at((*key, "0")).type if get_origin(slot.type) is tuple else slot.type
    fields: dict[str, FieldInfo] = getattr(kind, "model_fields", {})
    return ", ".join(
        f"{name} (needed)" if field.is_required() else name for name, field in fields.items()
    )


def get_value(session: Session, dotted: str = "") -> Any:
    """Read a key as plain JSON. An identification field left to the evidence gives that value."""
    key = slot_at(to_key(dotted)).main.key
    value = value_at(session.project, key)
    if len(key) == 2 and key[0] == "identification" and not value:
        identified = session.assessment.sprint.identified
        value = identified.substrate if key[1] == "substrate" else identified[key[1]]
    if isinstance(value, Decimal):
        return int(value) if value == int(value) else float(value)
    return pydantic_core.to_jsonable_python(value)
