"""An added method's section of the project, and how the models get one for each method."""

from collections.abc import Callable, Mapping
from typing import Any, ClassVar, Self, TypeVar

from pydantic import create_model

from workbench.base.process.plugins import plugins
from workbench.base.records import Record

T = TypeVar("T", bound=Record)


class MethodTerms(Record):
    """What a method's results are held against. The freeze covers these."""

    SECTION: ClassVar[str]

    enabled: bool = False
    informational: bool = False

    @classmethod
    def of(cls, owner: Record) -> Self:
        """This method's section of a project, or of the terms on record."""
        section: Self = getattr(owner, cls.SECTION)
        return section


class MethodAnswers(Record):
    """What the timeline keeps of a method's rulings: their own fields, less all free text."""


class MethodSettings(MethodTerms):
    """A method's section of the project: its terms, and what people ruled on its results."""

    CARRIED_OVER: ClassVar[tuple[str, ...]] = ()
    """The fields, beside the terms, that a new round starts with."""
    ANSWERS: ClassVar[type[MethodAnswers]] = MethodAnswers

    @property
    def terms(self) -> MethodTerms:
        raise NotImplementedError

    def rulings_by_entry(self) -> Mapping[str, Mapping[Any, Record]]:
        """By name, the collections of which the journal records each entry that changes."""
        return {}

    def whole_rulings(self) -> tuple[str, ...]:
        """The fields that the journal records whole when they change."""
        return ()

    def attachments(self) -> list[tuple[str, str]]:
        """The name and SHA-256 of each document in the store on which its statements rest."""
        return []

    def for_next_round(self) -> Self:
        """A copy without the rulings on results, which belong to this round."""
        kept = (*type(self.terms).model_fields, *self.CARRIED_OVER)
        return type(self)(**{name: getattr(self, name) for name in kept})

    def without_placeholders(self, is_placeholder: Callable[[str], bool]) -> Self:
        """A copy without the entries whose names scrubbing has replaced."""
        return self

    def narrowed(self, terms: type[T]) -> T:
        return terms(**{name: getattr(self, name) for name in terms.model_fields})


def blank_settings() -> dict[str, MethodSettings]:
    """Each registered method's section, as a new project has it."""
    return {plugin.name: plugin.load("settings").SETTINGS() for plugin in plugins()}


def with_sections(defaults: Mapping[str, Record]) -> Callable[[type[T]], type[T]]:
    """Make a class decorator that gives a model a further field for each of `defaults`."""
    fields: dict[str, Any] = {name: (type(value), value) for name, value in defaults.items()}
    return lambda model: create_model(
        model.__name__, __base__=model, __module__=model.__module__, __doc__=model.__doc__, **fields
    )
