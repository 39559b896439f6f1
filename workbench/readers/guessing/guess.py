"""What a file seems to be, and what can be done with it."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from workbench.base.errors import Refusal
from workbench.base.formatting import Labelled, count, listing, sentence
from workbench.readers.tables.mapping import Mapping
from workbench.readers.tables.questions import NeedsAnswer

_MOST_ROWS_ALIKE = 3


class Use(Labelled):
    """Where the command line can do the same, the value is that of `--as`."""

    EVIDENCE = "evidence", "Evidence"
    RUN_LOG = "run-log"
    EXPECTED = "expected", "Expected records"
    RECORDS = "records", "System of record"
    BUNDLE = "bundle", "Bundle (the robot)"
    ATTACHMENT = "attachment"
    LEAVE_OUT = "leave-out"


@dataclass
class Guess:
    key: str
    """The same whenever the same paths are read."""
    shown: str
    seems: str
    why: str
    uses: tuple[Use, ...]
    """What can be chosen. The first is proposed."""
    file: Path | None = None
    """Where it is on disk. `member` is its path in that file, where that is a ZIP."""
    member: str = ""
    sheet: str = ""
    like_sheets: list[str] = field(default_factory=list)
    """The further sheets that have the same columns."""
    noun: str = "file"
    """What several like it are called."""
    is_table: bool = False
    mapping: Mapping | None = None
    """How it would be read as a run log, where its columns had to be guessed."""
    columns: tuple[str, ...] = ()
    chosen: Use | None = None
    needs: Refusal | None = None
    """What stands in the way of its use."""

    @property
    def use(self) -> Use:
        return self.chosen or self.uses[0]

    def what_it_needs(self) -> str:
        needs = self.needs
        if not isinstance(needs, NeedsAnswer):
            return sentence(str(needs or "").removeprefix(f"{self.shown}: "))
        if needs.questions:
            return needs.questions[0].text
        rows = count(len({error.row for error in needs.errors}), "row")
        status = self.mapping.columns.get("outcome") if self.mapping else None
        words = dict.fromkeys(
            f"‘{e.value}’" for e in needs.errors if e.column == status and e.value
        )
        if words:
            return f"Choose a meaning for {listing(words, 4)} in ‘{status}’."
        return f"{rows} cannot be read, such as {needs.errors[0].describe()}."


def common_part(mapping: Mapping) -> Mapping:
    """Give an import's mapping without those that single tables have."""
    common = mapping.model_dump(include=set(Mapping.model_fields), exclude_defaults=True)
    return Mapping.model_validate(common)


def grouped(guesses: Iterable[Guess]) -> list[list[Guess]]:
    """Put like files together where they are many, such as a folder of screenshots."""
    alike: dict[object, list[Guess]] = {}
    for guess in guesses:
        alike.setdefault((guess.seems, guess.uses, guess.columns), []).append(guess)
    groups = []
    for group in alike.values():
        groups += [group] if len(group) > _MOST_ROWS_ALIKE else [[guess] for guess in group]
    return sorted(groups, key=lambda group: _rank(group[0]))


def _rank(guess: Guess) -> tuple[bool, int]:
    """The run log leads, since all else is held against it."""
    return guess.uses[0] is not Use.RUN_LOG, list(Use).index(guess.uses[0])
