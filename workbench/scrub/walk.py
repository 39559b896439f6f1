"""Rebuilding a record with each text passed through a function, by the origin of its field."""

import dataclasses
import types
from collections.abc import Callable, Mapping, Sequence
from datetime import date
from decimal import Decimal
from enum import Enum, EnumType
from functools import cache
from operator import attrgetter
from typing import (
    Annotated,
    Any,
    Literal,
    TypeVar,
    Union,
    cast,
    get_args,
    get_origin,
    get_type_hints,
)

from pydantic import BaseModel
from pydantic.dataclasses import is_pydantic_dataclass

from workbench.base.errors import Refusal
from workbench.base.records import Noun, Origin

M = TypeVar("M")
Place = tuple[str | int, ...]
OnText = Callable[[str, Origin | None, Place, str], str]
"""Gets a text, its origin or None where the field names none, its place and its field's noun."""

_HOLDS_NO_TEXT = (bool, int, float, Decimal, Enum, date, types.NoneType)


@cache
def fields_of(model: Any) -> dict[str, Any]:
    hints = get_type_hints(model, include_extras=True)
    return {name: hints[name] for name in model.__pydantic_fields__}


@cache
def unwrap(kind: Any) -> tuple[Any, Origin | None]:
    """The type without its annotations and its `| None`, and the origin among them."""
    origin = None
    while True:
        options = [option for option in get_args(kind) if option is not types.NoneType]
        if get_origin(kind) is Annotated:
            origin = next((mark for mark in options if isinstance(mark, Origin)), origin)
        elif get_origin(kind) not in (Union, types.UnionType) or len(options) > 1:
            return kind, origin
        kind = options[0]


def _noun_of(kind: Any) -> str:
    parts = get_args(kind)
    nouns = (part if isinstance(part, Noun) else _noun_of(part) for part in reversed(parts))
    return str(next(filter(None, nouns), ""))


_Step = Callable[[Any, Place], Any]


class Walk:
    """Rebuilds records text by text.

    `special` rebuilds the fields that their type does not describe, from their whole record.
    """

    def __init__(
        self,
        on_text: OnText,
        special: Mapping[tuple[type, str], Callable[[Any, Place], Any]],
    ) -> None:
        self._on_text = on_text
        self._special = special
        self._plans: dict[type, list[tuple[str, _Step, bool]]] = {}
        self.dates: set[date] = set()
        """Those that it met. They leave as they are."""

    def rebuild(self, record: M, place: Place = ()) -> M:
        update = {}
        for name, step, takes_record in self._plan(type(record)):
            value = getattr(record, name)
            if value:
                update[name] = step(record if takes_record else value, (*place, name))
        copy: Any = record
        if isinstance(record, BaseModel):
            copy = record.model_copy(update=update)
        elif update:
            copy = dataclasses.replace(copy, **update)
        return cast(M, copy)

    def rebuild_as_columns(
        self, records: Sequence[Any], place: Place, first: int
    ) -> dict[str, list[Any]]:
        """Rebuild like records, numbered from `first`. A field that none of them fills is skipped.

        The texts are still met record by record, which is the order of their placeholders.
        """
        model: Any = type(records[0])
        columns = {name: list(map(attrgetter(name), records)) for name in fields_of(model)}
        filled = [(columns[each[0]], *each) for each in self._plan(model) if any(columns[each[0]])]
        for row, record in enumerate(records):
            here = (*place, first + row)
            for column, name, step, takes_record in filled:
                if value := column[row]:
                    column[row] = step(record if takes_record else value, (*here, name))
        return columns

    def _plan(self, model: type) -> list[tuple[str, _Step, bool]]:
        if model not in self._plans:
            plan = []
            for name, annotated in fields_of(model).items():
                special, kind = self._special.get((model, name)), unwrap(annotated)[0]
                is_choice = isinstance(kind, EnumType) and not special
                if kind not in (bool, int, float) and not is_choice:
                    plan.append((name, special or self._step(annotated), special is not None))
            self._plans[model] = plan
        return self._plans[model]

    def _step(self, annotated: Any) -> _Step:
        kind, origin = unwrap(annotated)
        inner = get_args(kind)
        if kind is str:
            noun = _noun_of(annotated)
            return lambda text, place: text and self._on_text(text, origin, place, noun)
        if get_origin(kind) is Literal:
            return lambda choice, _: choice
        if get_origin(kind) is tuple and inner[1:] == (...,):
            item = self._step(inner[0])
            return lambda items, place: tuple(item(v, (*place, n)) for n, v in enumerate(items))
        if get_origin(kind) is dict:
            key, item = map(self._step, inner)
            return lambda items, place: {
                key(k, place): item(v, (*place, k)) for k, v in items.items()
            }
        return self._by_value

    def _by_value(self, value: Any, place: Place) -> Any:
        if isinstance(value, BaseModel) or is_pydantic_dataclass(type(value)):
            return self.rebuild(value, place)
        if isinstance(value, date):
            self.dates.add(date(value.year, value.month, value.day))
        if isinstance(value, _HOLDS_NO_TEXT):
            return value
        raise Refusal(f"The workbench has no rule for scrubbing {field_name(place)}.")


def field_name(place: Place) -> str:
    last = place[-1]
    return last if isinstance(last, str) else field_name(place[:-1])


def dotted(place: Place) -> str:
    """Write a place in the project as `workbench set` takes it."""
    parts = place[1:] if place[:1] == ("project",) else place
    return ".".join(f'"{part}"' if "." in str(part) else str(part) for part in parts)
