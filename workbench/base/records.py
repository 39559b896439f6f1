"""The base of every stored model, and the kinds of text that a model may hold.

Each text field says where its text comes from. Scrubbing acts on that alone, so a field that
says nothing cannot leave the customer.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from enum import Enum, auto
from typing import Annotated, Any, TypeVar, cast, dataclass_transform

from pydantic import BaseModel, ConfigDict, ValidationError
from pydantic.dataclasses import dataclass

from workbench.base.errors import Refusal

T = TypeVar("T")


class Origin(Enum):
    AUTHORED = auto()
    """Written by the consultant for the report."""
    NAME = auto()
    """Names a thing in the evidence, such as an item or a rater. Rules compare these."""
    DESCRIPTIVE = auto()
    """Describes the workflow or a run, as a case's name does. It leaves word by word."""
    OBSERVED = auto()
    """Came from the application, its parameters, a path or a URL."""
    DIGEST = auto()
    """A hash of something that may be guessable."""
    BUNDLE_DIGEST = auto()
    """The hash by which a bundle is named in public."""
    IMAGE = auto()
    """The hash of a stored picture."""
    GENERATED = auto()
    """Made by the workbench, from no user's text."""

    __hash__ = object.__hash__  # Enum's own is slow, and every text is looked up by its origin.


class Noun(str):
    """What a field's placeholders are called, as in `Annotated[Observed, Noun("reference")]`.

    It is one word in lower case.
    """

    __slots__ = ()


Authored = Annotated[str, Origin.AUTHORED]
Name = Annotated[str, Origin.NAME]
Descriptive = Annotated[str, Origin.DESCRIPTIVE]
CaseName = Annotated[Descriptive, Noun("case")]
FaultName = Annotated[Descriptive, Noun("fault")]
StepName = Annotated[Descriptive, Noun("step")]
Observed = Annotated[str, Origin.OBSERVED]
Digest = Annotated[str, Origin.DIGEST]
BundleDigest = Annotated[str, Origin.BUNDLE_DIGEST]
Image = Annotated[str, Origin.IMAGE]
Generated = Annotated[str, Origin.GENERATED]


RECORD_CONFIG = ConfigDict(extra="forbid", allow_inf_nan=False, defer_build=True)


class Record(BaseModel):
    model_config = ConfigDict(**RECORD_CONFIG, frozen=True)

    def dump_non_defaults(self) -> dict[str, Any]:
        """The fields that differ from their defaults, so that adding a field changes no digest."""
        return self.model_dump(mode="json", exclude_defaults=True)


@dataclass_transform(frozen_default=True, kw_only_default=True)
def light_record(cls: type[T]) -> type[T]:
    """Make a validated dataclass with slots, for records that a project holds very many of.

    It takes a fifth of the memory of a `Record`. Copy one with `dataclasses.replace`.
    """
    made = dataclass(cls, frozen=True, slots=True, kw_only=True, config=RECORD_CONFIG)
    return cast(type[T], made)


def first_error(error: ValidationError) -> tuple[str, str]:
    """The dotted place and the cause of a validation error, without the offending value."""
    detail = error.errors(include_url=False, include_input=False)[0]
    place = ".".join(str(part) for part in detail["loc"])
    cause = detail["msg"].removeprefix("Value error, ").replace("Input should", "This should")
    cause = cause.replace("a valid tuple", "a list")
    if detail["type"] in ("extra_forbidden", "unexpected_keyword_argument"):
        cause = "There is no such key"
    elif detail["type"] == "missing":
        cause = "This is needed"
    elif detail["type"] in ("model_type", "dataclass_type", "dict_type"):
        cause = "This should be an object, with keys and values"
    return place, cause


def describe_invalid(error: ValidationError) -> str:
    place, cause = first_error(error)
    return f"{place}: {cause}" if place else cause


@contextmanager
def refusing_invalid(where: object) -> Iterator[None]:
    """Turn a validation error into a refusal that names the file and the place in it."""
    try:
        yield
    except ValidationError as error:
        raise Refusal(f"{where}: {describe_invalid(error)}.") from error
