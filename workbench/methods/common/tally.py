"""Counting results that pass, fail, or do not say."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from workbench.methods.common.result_sets import R
from workbench.rules.metric import NOT_MEASURED, Metric, rate


@dataclass(frozen=True)
class Tally:
    """Ids, by the answer to one yes-or-no question."""

    yes: list[str] = field(default_factory=list)
    no: list[str] = field(default_factory=list)
    blank: list[str] = field(default_factory=list)
    failed: list[str] = field(default_factory=list)
    """The call gave no result."""

    @property
    def size(self) -> int:
        return len(self.yes) + len(self.no) + len(self.blank) + len(self.failed)

    @property
    def is_measured(self) -> bool:
        return bool(self.yes or self.no)

    @property
    def gaps(self) -> list[str]:
        """Blanks in a figure that is measured. Where all are blank, it is simply not measured."""
        return self.blank if self.is_measured else []

    def passing(self) -> Metric:
        """The share of all that are a yes. For where more is better, so blanks cannot pass."""
        return rate(len(self.yes), self.size) if self.is_measured else NOT_MEASURED

    def at_best(self) -> float:
        """`passing`, if every blank turned out to be a yes."""
        return (len(self.yes) + len(self.blank)) / (self.size or 1)

    def among_known(self) -> Metric:
        """The share of yeses among the known. For where less is better, so blanks cannot help."""
        return rate(len(self.yes), len(self.yes) + len(self.no))


def tally(results: Iterable[R], ask: Callable[[R], bool | None]) -> Tally:
    found = Tally()
    by_answer = {True: found.yes, False: found.no, None: found.blank}
    for result in results:
        (found.failed if result.failure else by_answer[ask(result)]).append(result.id)
    return found
