"""Reading and changing a project by key, with the same checks for the window and scripts."""

import difflib
import re
import types
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Annotated, Any, Union, get_args, get_origin

from pydantic import BaseModel, ValidationError

from workbench.base.errors import Refusal
from workbench.base.jsonio import parse_json
from workbench.base.records import first_error
from workbench.model.project.project import Project

Key = tuple[str, ...]
_PART = re.compile(r'"([^"]*)"|((?:\\\.|[^."])+)')


class Remove:
    """As a value: put the default back, or take the entry out of its list or table."""


class InvalidValue(Refusal):
    def __init__(self, key: str, cause: str) -> None:
        super().__init__(f"{key}: {cause}.")
        self.cause = cause


def to_key(key: str | Key) -> Key:
    """Split at dots. A dot between double quotes or after a backslash belongs to its part."""
    if isinstance(key, tuple):
        return key
    return tuple(quoted or plain.replace("\\.", ".") for quoted, plain in _PART.findall(key))


@dataclass(frozen=True)
class Slot:
    """A place in the project and the type of what it holds."""

    key: Key
    type: Any
    optional: bool

    @property
    def main(self) -> "Slot":
        """Where a record stands for one main value, the place of that value."""
        field = getattr(self.type, "MAIN", None)
        return slot_at((*self.key, field)) if field else self


def _bare(annotation: Any) -> tuple[Any, bool]:
    if get_origin(annotation) is Annotated:
        return _bare(get_args(annotation)[0])
    if get_origin(annotation) in (Union, types.UnionType):
        (inner,) = (option for option in get_args(annotation) if option is not type(None))
        return _bare(inner)[0], True
    return annotation, False


def _is_model(kind: Any) -> bool:
    return isinstance(kind, type) and issubclass(kind, BaseModel)


@lru_cache(maxsize=1024)  # Every field of the window asks after each edit.
def slot_at(key: Key) -> Slot:
    kind: Any = Project
    optional = False
    for depth, part in enumerate(key):
        if _is_model(kind) and part in kind.model_fields:
            inner = kind.model_fields[part].annotation
        elif get_origin(kind) is dict:
            inner = get_args(kind)[1]
        elif get_origin(kind) is tuple and part.isdecimal():
            inner = get_args(kind)[0]
        else:
            raise InvalidValue(".".join(key), _no_such_key(kind, key[:depth], part))
        kind, optional = _bare(inner)
    return Slot(key, kind, optional)


def _no_such_key(kind: Any, parent: Key, part: str) -> str:
    if get_origin(kind) is tuple:
        return f"{'.'.join(parent)} is a list, whose entries are numbered from 0"
    if not _is_model(kind):
        return f"There is no such key; {'.'.join(parent)} holds a single value"
    close = difflib.get_close_matches(part, kind.model_fields, n=1)
    if close:
        return f"There is no such key. The nearest is {'.'.join((*parent, close[0]))}"
    return f"There is no such key. The keys here are {', '.join(kind.model_fields)}"


def value_at(project: Project, key: str | Key) -> Any:
    """The value at a key, or None where an entry on the way to it does not exist."""
    node: Any = project
    for part in slot_at(to_key(key)).key:
        if isinstance(node, dict):
            node = node.get(part)
        elif isinstance(node, tuple):
            node = node[int(part)] if int(part) < len(node) else None
        elif node is not None:
            node = getattr(node, part)
    return node


def from_text(key: Key, text: str) -> tuple[Key, Any]:
    """What a value typed on the command line means at a key. Records and lists are JSON."""
    slot = slot_at(key)
    if not text.lstrip().startswith("{"):
        slot = slot.main
    if slot.type is str:
        return slot.key, text
    if text.strip() in ("", "null"):
        return slot.key, Remove
    is_list = get_origin(slot.type) is tuple
    if is_list and _bare(get_args(slot.type)[0])[0] is str and not text.lstrip().startswith("["):
        return slot.key, [line for line in text.splitlines() if line.strip()]
    if is_list or get_origin(slot.type) is dict or _is_model(slot.type):
        try:
            return slot.key, parse_json(text.encode(errors="replace"))
        except Refusal as error:
            raise InvalidValue(".".join(key), f"This takes JSON, but {error}") from error
    return slot.key, text.strip()


def from_fields(key: Key, words: Iterable[str]) -> dict[str, Any]:
    """A record that is typed as words of the form FIELD=VALUE, which need no JSON."""
    record: dict[str, Any] = {}
    given: set[Key] = set()
    for word in words:
        name, equals, text = word.partition("=")
        if not (equals and to_key(name)):
            cause = f"‘{word}’ is not FIELD=VALUE. Put a value with spaces in double quotes"
            raise InvalidValue(".".join(key), cause)
        place, value = from_text((*key, *to_key(name)), text)
        if any(place[: len(other)] == other[: len(place)] for other in given):
            raise InvalidValue(".".join(place), "This is given twice")
        given.add(place)
        _put(record, place, value, within=key)
    return record


def takes_fields(key: Key, words: Sequence[str]) -> bool:
    """Whether the words are the fields of a record, and not one value that has a = in it."""
    slot = slot_at(key)
    if len(words) == 1:
        return _is_model(slot.main.type) and re.match(r"[\w.]+=", words[0]) is not None
    if not _is_model(slot.type):
        raise InvalidValue(".".join(key), "This takes one value. Put it in double quotes")
    return True


def changed(project: Project, changes: Mapping[Key, Any]) -> Project:
    """A copy with the changes made. Only the sections that they touch are validated again."""
    sections = {slot_at(key).key[0] for key in changes}
    data = project.model_dump(include=sections)
    for key, value in changes.items():
        _refuse_broken_text(key, value)
        _put(data, key, value)
    head = project.model_dump(include={"format_version", "id", "as_of"})
    try:
        validated = Project.model_validate(head | data)
    except ValidationError as error:
        raise InvalidValue(*first_error(error)) from error
    return project.model_copy(update={name: getattr(validated, name) for name in sections})


def _refuse_broken_text(key: Key, value: Any) -> None:
    try:
        "".join((*key, *_texts_in(value))).encode()
    except UnicodeEncodeError as error:
        raise InvalidValue(ascii(".".join(key)), "This is not valid text") from error


def _texts_in(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict):
        yield from _texts_in(list(value.items()))
    elif isinstance(value, list | tuple):
        for item in value:
            yield from _texts_in(item)


def _put(data: dict[str, Any], key: Key, value: Any, within: Key = ()) -> None:
    """`data` is what lies at `within`."""
    node: Any = data
    for depth, part in enumerate(key[len(within) : -1], start=len(within) + 1):
        is_list = get_origin(slot_at(key[:depth]).type) is tuple
        place = _place(node, part, key)
        child = node[place] if isinstance(node, list) else node.get(place)
        if child is None and value is Remove:
            return
        node[place] = list(child or ()) if is_list else dict(child or {})
        node = node[place]
    place = _place(node, key[-1], key)
    if value is not Remove:
        node[place] = value
    elif isinstance(node, list):
        del node[int(place)]
    else:
        node.pop(place, None)


def _place(node: Any, part: str, key: Key) -> Any:
    """A dictionary key or a list index. One past the end of a list adds an entry."""
    if not isinstance(node, list):
        return part
    if int(part) > len(node):
        raise InvalidValue(".".join(key), f"The next free entry of this list is {len(node)}")
    if int(part) == len(node):
        node.append(None)
    return int(part)
