"""The questions that say how to read a run log, in plain words."""

from collections.abc import Callable
from functools import partial
from typing import Protocol

from PySide6.QtWidgets import QGridLayout, QWidget

from workbench.actions.importing.table_preview import Preview
from workbench.base.formatting import shorten
from workbench.gui.widgets import basic
from workbench.gui.widgets.basic import Text, column, named
from workbench.gui.widgets.inputs import Choice
from workbench.readers.guessing import outcome_words
from workbench.readers.guessing.outcome_words import DECLINED, LEAVE_OUT
from workbench.readers.guessing.run_log import ONE_CASE
from workbench.readers.tables.as_logged import RUNNING, meaning_of
from workbench.readers.tables.mapping import Mapping
from workbench.readers.tables.spelling import fold

_ENDED = "Which column says how it ended?"
_SPLIT = "Does a second column say what kind of failure it was?"
_DAY = "If those are times of day, which has the date?"
QUESTIONS = {
    "reference": ("Which column names the item, such as an invoice?", "None"),
    "halt_reason": ("Which column says what went wrong?", "None"),
    "started_at": ("Which column says when it started?", "None"),
    "ended_at": ("Which column says when it finished?", "None"),
    "latency_s": ("Which column gives the seconds it took?", "None"),
    "case_id": ("Which column names the test case?", "None: the log is one case"),
}
_MEANINGS = (
    ("Succeeded", "success"),
    ("Business exception", DECLINED),
    ("Failed", "failure"),
    ("Stopped safely", "halt"),
    ("Refused to start", "refusal"),
    ("Succeeded, tool verified it", "verified"),
    ("Succeeded, tool reconciled it", "reconciled"),
)
_CHOICE_WIDTH = 210


class Change(Protocol):
    def __call__(self, mapping: Mapping, split_by: str | None, *, guess: bool = False) -> None:
        """Show a new mapping. With `guess`, what it leaves open is guessed first."""


class LogQuestions(QWidget):
    """For one sheet's header. `mapping` gives the one in force, which may be ahead of the view."""

    def __init__(self, header: list[str], mapping: Callable[[], Mapping], change: Change) -> None:
        super().__init__()
        self._header, self._mapping, self._change = header, mapping, change
        self._columns: dict[str, Choice] = {}
        self._words, others = QGridLayout(), QGridLayout()
        self._listed: list[tuple[str, str]] = []
        self._meanings: list[Choice] = []
        top, split = QGridLayout(), QGridLayout()
        self._ended = self._add_column(top, _ENDED, "Choose", "strong")
        self._ended.activated.connect(self._ended_chosen)
        self._split = self._add_column(split, _SPLIT, "No")
        self._split.activated.connect(self._split_chosen)
        for name, (question, otherwise) in QUESTIONS.items():
            self._columns[name] = self._add_column(others, question, otherwise)
            self._columns[name].activated.connect(partial(self._column_chosen, name))
            if name == "ended_at":
                self._day = self._add_column(others, _DAY, "None")
                self._day.activated.connect(self._day_chosen)
        for grid in (top, self._words, split, others):
            grid.setVerticalSpacing(4)
        self.setLayout(column(top, split, self._words, others, gap=4))

    def _add_column(
        self, grid: QGridLayout, question: str, otherwise: str, role: str = ""
    ) -> Choice:
        options = [(otherwise, ""), *((title, title) for title in self._header)]
        return _add_choice(grid, Text(question, role), named(Choice(options), question))

    def present(self, preview: Preview) -> None:
        mapping = preview.mapping
        self._ended.choose(preview.sources.get("outcome", ""))
        self._split.choose(preview.split_by)
        self._day.choose(mapping.date_column)
        for name, choice in self._columns.items():
            choice.choose(preview.sources.get(name, ""))
        if list(preview.endings) != self._listed:
            self._list_words(preview)
        for (word, kind), choice in zip(self._listed, self._meanings, strict=True):
            if kind:
                choice.choose(outcome_words.split_meaning(mapping, word, preview.split_by, kind))
            else:
                choice.choose(outcome_words.meaning_in(mapping, word))

    def _list_words(self, preview: Preview) -> None:
        basic.clear(self._words)
        self._listed, self._meanings = list(preview.endings), []
        for (word, kind), total in preview.endings.items():
            said = shorten(word, 40) or "A blank"
            if kind:
                label, name = f"with ‘{shorten(kind, 30)}’ ({total:,})", f"{said} with {kind}"
                options = [(f"As any ‘{shorten(said, 14)}’", ""), *_MEANINGS]
            else:
                label, name = f"‘{said}’ ({total:,}) means", said
                unsaid = _if_not_chosen(word, preview.mapping)
                options = [(unsaid, ""), *_MEANINGS, ("Never ran: leave out", LEAVE_OUT)]
            text = Text(label)
            text.setContentsMargins(40 if kind else 18, 0, 0, 0)
            choice = _add_choice(self._words, text, named(Choice(options), name))
            choice.activated.connect(partial(self._meaning_chosen, word, kind, choice))
            self._meanings.append(choice)

    def _ended_chosen(self) -> None:
        mapping = outcome_words.without_words(self._mapping())
        columns = mapping.columns | {"outcome": self._ended.value}
        self._change(mapping.model_copy(update={"columns": columns}), None, guess=True)

    def _split_chosen(self) -> None:
        self._change(outcome_words.without_split(self._mapping()), self._split.value, guess=True)

    def _day_chosen(self) -> None:
        mapping = self._mapping().model_copy(update={"date_column": self._day.value})
        self._change(mapping, self._split.value)

    def _meaning_chosen(self, word: str, kind: str, choice: Choice, _place: int) -> None:
        mapping, split_by = self._mapping(), self._split.value
        if kind:
            mapping = outcome_words.with_split_meaning(mapping, word, split_by, kind, choice.value)
        else:
            mapping = outcome_words.with_meaning(mapping, word, choice.value)
        self._change(mapping, split_by)

    def _column_chosen(self, name: str, _place: int) -> None:
        mapping, label = self._mapping(), self._columns[name].value
        columns, constants = mapping.columns | {name: label}, dict(mapping.constants)
        if name == "reference" and columns.get("input_id") == mapping.columns.get(name):
            columns["input_id"] = label
        if name == "case_id" and not label:
            constants.setdefault(name, ONE_CASE)
        elif name == "case_id":
            constants.pop(name, None)
        update = {"columns": columns, "constants": constants}
        self._change(mapping.model_copy(update=update), self._split.value)


def _if_not_chosen(word: str, mapping: Mapping) -> str:
    """A state that holds no result needs no meaning, and must not look like an open question."""
    if meaning_of(word) == RUNNING:
        return "Not finished"
    states = mapping.executions
    if states and fold(word) in map(fold, (*states.unfinished, *states.not_started)):
        return "No result of its own"
    return "Choose"


def _add_choice(grid: QGridLayout, label: Text, choice: Choice) -> Choice:
    place = grid.rowCount()
    choice.setFixedWidth(_CHOICE_WIDTH)
    grid.addWidget(label, place, 0)
    grid.addWidget(choice, place, 1)
    return choice
