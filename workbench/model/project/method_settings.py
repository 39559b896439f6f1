"""What the settings of every added method have in common."""

from collections.abc import Mapping
from typing import Any, TypeVar

from workbench.base.records import Record

T = TypeVar("T", bound=Record)


class MethodSettings(Record):
    """A method's section of the project: its terms, and what people ruled on its results."""

    def rulings_by_entry(self) -> Mapping[str, Mapping[Any, Record]]:
        """By name, the collections of which the journal records each entry that changes."""
        return {}

    def whole_rulings(self) -> tuple[str, ...]:
        """The fields that the journal records whole when they change."""
        return ()

    def narrowed(self, terms: type[T]) -> T:
        return terms(**{name: getattr(self, name) for name in terms.model_fields})
