"""What rows of trials and checks say by themselves, held against what a mapping makes of them.

A mapping translates. It cannot supply a check, and what it improves or leaves out stays on record.
"""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from workbench.base.formatting import count
from workbench.model.evidence.table import TableKind
from workbench.model.evidence.vocabulary import CLAIMS_SUCCESS
from workbench.readers.tables.body import Body
from workbench.readers.tables.cells import BadCell, Column, words_of
from workbench.readers.tables.grid import cell_text
from workbench.readers.tables.layout import Layout
from workbench.readers.tables.mapping import Mapping
from workbench.readers.tables.spelling import fold
from workbench.readers.tables.trouble_words import (
    ending_of_state,
    ending_told,
    finds_wrong,
    holds_an_error,
    is_a_check,
    says_wrong,
    was_turned_away,
)
from workbench.rules.sprint.table_kinds import TRIALS
from workbench.rules.trials.acceptance import ACCEPT_VERIFIED
from workbench.rules.trials.fault_classes import BUILT_IN

LEFT_OUT = "left_out"
UNFINISHED = "unfinished"
AS_LOGGED = "as_logged"
DECLINED = "declined"
MARKS = (LEFT_OUT, UNFINISHED, AS_LOGGED, DECLINED)
"""Columns that are added to trials, and become the fields of a run that have these names."""
OWN_LABELS = "own_labels"
"""A column with each row's labels as the file has them, where the mapping gives others."""
STATED_LABEL = "stated_label"
"""A column that marks each row whose fault class or expected outcome only the mapping gives."""
CASE_BY_HAND = "case_by_hand"
"""A column that marks each row whose case a person named at import."""
STATED_DIGEST = "stated_digest"
"""A column that marks each bundle digest which only the mapping gives."""

RUNNING, NEVER_RAN, RETRIED = "running", "never ran", "retried"
_WORDS_BY_MEANING = {
    "failure": "exception exceptioned systemexception applicationexception errored crash crashed "
    "aborted abandoned stopped killed terminated cancelled canceled timeout timedout xfail "
    "unsuccessful broken fehler fehlgeschlagen abgebrochen échec erreur technischerfehler",
    "success": "completedsuccessfully erfolgreich erledigt",
    "halt": "business rejected declined",
    RUNNING: "running inprogress started processing locked suspended unfinished",
    NEVER_RAN: "new pending queued waiting scheduled deferred deleted skip skipped notrun "
    "notstarted planned todo",
    RETRIED: "retried",
}
_MEANINGS = {word: meant for meant, words in _WORDS_BY_MEANING.items() for word in words.split()}
_OUTCOMES = words_of(next(field for field in TRIALS.fields if field.name == "outcome"))
_NAMES_A_FAULT = re.compile("mismatch|wrong|incorrect|error|differ|discrepan|fehler|abweich")
_STATUS_NAMES = ("status", "state", "result", "ergebnis")
_TIME_OF_A_RUN = re.compile("start|end(ed|time|e?$)|finish|duration|dauer")
_NUMBER_OF_A_RUN = re.compile("(run|lauf|trial|attempt|execution|job|row)(id|no|nr|number)?")
_RESULTS = ("outcome", "record_correct", "halt_reason", "effect_verdict", "wrote")
_EXPECTATIONS = {
    "fault_class": re.compile("(seeded|injected)?fault(class|type)?|fehlerklasse|störung"),
    "expected": re.compile(
        "(expected|erwartet(es)?|soll)(outcome|result|status|ergebnis)?|expectation|erwartung"
    ),
}
"""With the names by which a file's column says that it holds that field."""
_LABELS = ("case_id", *_EXPECTATIONS, "bundle_digest")
_ITEM = ("case_id", "trial", "input_id", "reference")


def meaning_of(word: str) -> str | None:
    """Say what a state means: an outcome, RUNNING, NEVER_RAN or RETRIED. None if not known."""
    return _OUTCOMES.get(fold(word)) or _MEANINGS.get(fold(word))


@dataclass(frozen=True)
class _Observation:
    """A field that says what was seen."""

    stands: Callable[[Any], bool]
    """Whether no mapping may take this value from a row."""
    needs_cell: Callable[[Any], bool] = lambda _value: False
    """Whether only a cell of the row can give this value."""


_OBSERVATIONS = {
    "record_correct": _Observation(lambda v: v is False, lambda v: v is True),
    "effect_verdict": _Observation(lambda v: v != "confirmed", lambda v: v == "confirmed"),
    "strength": _Observation(lambda v: v == "screen-only"),
    "wrote": _Observation(lambda v: v != "no", lambda v: v == "no"),
    "input_id": _Observation(bool, bool),
    "model_calls": _Observation(bool),
    "retries": _Observation(bool),
}


class LoggedRows:
    """Amends `columns`, which hold the mapped values of every row of the body."""

    def __init__(
        self,
        kind: TableKind,
        layout: Layout,
        body: Body,
        mapping: Mapping,
        columns: dict[str, list[Any]],
    ) -> None:
        self._fields = {field.name: field for field in kind.fields}
        self._layout, self._body, self._mapping, self._columns = layout, body, mapping, columns
        self._size = len(body.rows)
        self._literal = mapping.model_copy(update={"values": {}})
        overridden = (name for override in mapping.overrides for name in override.then)
        self._amended = {*mapping.values, *mapping.constants, *overridden}
        self._mapped = {*mapping.columns, *self._amended}

    def _column(self, name: str) -> list[Any]:
        return self._columns.setdefault(name, [None] * self._size)

    def _read(self, name: str, place: int | None, mapping: Mapping) -> list[Any]:
        if place is None:
            return [None] * self._size
        return Column(self._fields[name], self._body.column(place), mapping).values(None)[0]

    def _own_place(self, name: str) -> int | None:
        """The column that has the field's name, unless it is read as another, else its own."""
        place = self._layout.place_of(name)
        if place is None or place in self._layout.places.values():
            return self._layout.places.get(name)
        return place

    def _shares_a_column(self, name: str, others: tuple[str, ...]) -> bool:
        places = self._layout.places
        return name in places and any(places.get(o) == places[name] for o in others if o != name)

    def restore_observations(self) -> list[str]:
        """Put back what the mapping took from the rows, and blank what it made up. Gives notes."""
        notes = []
        for name, rule in _OBSERVATIONS.items():
            if name in self._mapped and name in self._fields:
                notes += self._restore(name, rule)
        self._restore_worded_checks()
        self._restore_references()
        return notes

    def _restore_references(self) -> None:
        """Without its references, one item that was run again and again would pass for many."""
        own, place = self._own_place("reference"), self._layout.places.get("reference")
        if own != place and place in (
            None,
            self._layout.places.get("trial"),
            self._layout.place_of("trial"),
        ):
            self._columns["reference"] = self._read("reference", own, self._literal)

    def _restore_worded_checks(self) -> None:
        """A check that says "No - posted twice" is a no, if a mapping rewords or skips it too."""
        place = self._layout.places.get("record_correct")
        if place is None or not ("record_correct" in self._amended or self._body.skipped):
            return
        cells, values = self._body.column(place), self._column("record_correct")
        wrong = {cell for cell in set(cells) if says_wrong(cell_text(cell))}
        for row, cell in enumerate(cells if wrong else ()):
            if cell in wrong:
                values[row] = False

    def skips_single_rows(self) -> bool:
        names = ("trial", "input_id", "reference", "record_correct", "checked_by")
        own = {self._layout.places.get(name) for name in names} - {None}
        return not own.isdisjoint(map(self._layout.place_of, self._mapping.skip))

    def doubted_successes(self, wanted: list[bool]) -> int:
        """Count the passes that a column such as QA check calls wrong, and that is not read."""
        rows = set[int]()
        for place in self._layout.unread():
            if is_a_check(title := self._layout.names[place]):
                cells = self._body.column(place)
                wrong = {cell for cell in set(cells) if finds_wrong(title, cell_text(cell))}
                rows.update(row for row, cell in enumerate(cells if wrong else ()) if cell in wrong)
        return sum(wanted[row] and self._may_pass(row) for row in rows)

    def undue_successes(self, wanted: list[bool]) -> int:
        """Count the successes that should have halted, by a column such as Injected fault."""
        rows = set[int]()
        for place in self._layout.unread():
            for name, pattern in _EXPECTATIONS.items():
                if pattern.fullmatch(fold(self._layout.names[place])):
                    said = enumerate(self._read(name, place, self._literal))
                    rows.update(row for row, value in said if is_to_halt(value))
        return sum(wanted[row] and self._may_pass(row) for row in rows)

    def _may_pass(self, row: int) -> bool:
        is_success = "outcome" not in self._fields or self._column("outcome")[row] in CLAIMS_SUCCESS
        return is_success and not self._is_wrong(row)

    def _is_of_the_run(self, name: str, place: int) -> bool:
        """A run's number is no input, and a log's own status is no check of the record."""
        title, titles = fold(self._layout.names[place]), map(fold, self._layout.names)
        if name == "record_correct":
            return title in _STATUS_NAMES and any(map(_TIME_OF_A_RUN.match, titles))
        is_reference = place == self._layout.places.get("reference")
        return name == "input_id" and not is_reference and bool(_NUMBER_OF_A_RUN.fullmatch(title))

    def _restore(self, name: str, rule: _Observation) -> list[str]:
        place, values = self._layout.places.get(name), self._column(name)
        others = ("outcome", "trial", "started_at")
        is_borrowed = self._shares_a_column(name, others) or (
            place is not None
            and (place in map(self._layout.place_of, others) or self._is_of_the_run(name, place))
        )
        if not (name in self._amended or is_borrowed or self._own_place(name) != place):
            return []  # Its column is read as it stands.
        literal = self._read(name, place, self._literal)
        translated = self._read(name, place, self._mapping)
        # In a column such as Mismatch, no is the good word.
        is_inverted = place is not None and _NAMES_A_FAULT.search(fold(self._layout.names[place]))
        seen = [translated] if is_inverted and name == "record_correct" else [translated, literal]
        if self._own_place(name) != place:
            seen.append(self._read(name, self._own_place(name), self._literal))
        restored = blanked = 0
        nothing = (None,) * (len(seen) + 1)
        for row, cells in enumerate(zip(values, *reversed(seen), strict=True)):
            if cells == nothing:
                continue
            value, *own = cells
            standing = next((v for v in own if _is_value(v) and rule.stands(v)), None)
            has_cell = literal[row] is not None and translated[row] == value and not is_borrowed
            if standing is not None and not (is_borrowed and rule.needs_cell(standing)):
                if value != standing:
                    values[row] = standing
                    restored += 1
            elif _is_value(value) and rule.needs_cell(value) and not has_cell:
                values[row] = None
                blanked += 1
        notes = []
        if restored:
            notes.append(
                f"The {name} of {count(restored, 'row')} stays as the file has it. "
                "A mapping cannot change what was seen."
            )
        if blanked:
            notes.append(
                f"The {name} that the mapping gives {count(blanked, 'row')} was not taken. "
                "It needs a column of its own, with a value in each row."
            )
        return notes

    def _meanings(self, place: int | None, *, loosely: bool = False) -> list[Any]:
        """What the words of a column say of how a run ended. None where they are not known."""
        if place is None:
            return [None] * self._size
        cells = self._body.column(place)
        words = list(dict.fromkeys(cells))
        read = Column(self._fields["outcome"], words, self._literal).values(None)[0]
        known = {
            cell: value if _is_value(value) else _MEANINGS.get(fold(cell_text(cell)))
            for cell, value in zip(words, read, strict=True)
        }
        if loosely:
            known = {c: meant or ending_of_state(cell_text(c)) for c, meant in known.items()}
        return list(map(known.__getitem__, cells))

    def _logged_outcomes(self) -> list[Any]:
        places = self._layout.places
        sources: set[int | None]
        if "outcome" in places:
            sources = {places["outcome"], self._own_place("outcome")}
        else:  # A constant gives it, so any column that is not read may say otherwise.
            sources = set(self._layout.unread())
        columns = [self._meanings(place, loosely="outcome" in places) for place in sources]
        columns += self._failures_in_unread_status()
        if len(columns) == 1:
            return columns[0]
        return [
            min((c[row] for c in columns if c[row]), key=CLAIMS_SUCCESS.__contains__, default=None)
            for row in range(self._size)
        ]

    def _failures_in_unread_status(self) -> list[list[Any]]:
        """A success that is read from another column does not hide a Status that says Failed."""
        outcomes = self._column("outcome")
        return [
            [
                own if own == "failure" and _is_value(read) and read in CLAIMS_SUCCESS else None
                for own, read in zip(self._meanings(place), outcomes, strict=True)
            ]
            for place in self._unread_status()
        ]

    def _unread_status(self) -> list[int]:
        return [p for p in self._layout.unread() if fold(self._layout.names[p]) in _STATUS_NAMES]

    def mark_outcomes(self) -> list[bool]:
        """Mark the trials that are unfinished, reworded or left out. Says which rows to keep."""
        outcomes = self._column("outcome")
        is_amended = self._mapped or self._body.skipped or self._unread_status()
        if not (is_amended or BadCell in set(map(type, outcomes))):
            return [True] * self._size
        logged = self._logged_outcomes()
        reasons = {self._layout.place_of(n) for o in self._mapping.overrides for n in o.when}
        kinds = list(map(self._meanings, reasons))
        wanted, retried = [True] * self._size, []
        for row, number in enumerate(self._body.numbers):
            outcome, own = outcomes[row], logged[row]
            is_unread = type(outcome) is BadCell
            if own == RUNNING and (is_unread or outcome == "failure"):
                outcomes[row], self._column(UNFINISHED)[row] = "failure", True
            elif number in self._body.skipped:
                self._column(LEFT_OUT)[row] = True
                if own == RETRIED:
                    retried.append(row)
                wanted[row] = own != NEVER_RAN or self._is_wrong(row) or self._was_tried(row)
                outcomes[row] = _ending(own) or ("failure" if is_unread else outcome)
                if is_unread and own is None:
                    self._column(UNFINISHED)[row] = True
            elif not is_unread and own and own != outcome:
                # A tool may call a business exception failed, and name its kind in another column.
                is_halt = outcome == "halt" and any(kind[row] == "halt" for kind in kinds)
                if not is_halt and self._is_improved(row, _ending(own) or "failure"):
                    self._column(AS_LOGGED)[row] = _ending(own) or "failure"
        for row in self._counted_as_retries(retried):
            wanted[row] = False
        return wanted

    def _is_wrong(self, row: int) -> bool:
        return "record_correct" in self._columns and self._columns["record_correct"][row] is False

    def _was_tried(self, row: int) -> bool:
        """A row with a time, a retry or an error was run, whatever its state is called."""
        names = ("started_at", "ended_at", "latency_s", "retries", "halt_reason")
        values = (self._columns[name][row] if name in self._columns else None for name in names)
        *signs, reason = (value if _is_value(value) else None for value in values)
        cells = self._body.rows[row]
        errors = (holds_an_error(title, cell_text(cells[n])) for n, title in self._error_columns)
        place = self._layout.places.get("outcome")
        state = "" if place is None else cell_text(cells[place])
        is_told = reason and (ending_told(reason) or was_turned_away(state, reason))
        return any(signs) or bool(is_told) or any(errors)

    @cached_property
    def _error_columns(self) -> list[tuple[int, str]]:
        return [(n, title) for n, title in enumerate(self._layout.names) if ending_told(title)]

    def _is_improved(self, row: int, own: str) -> bool:
        outcome = self._columns["outcome"][row]
        if outcome == "failure":
            return own in CLAIMS_SUCCESS and self._is_wrong(row)
        if own == "failure":
            return True
        # In a fault case a halt is the better word, so both directions count.
        return (own in CLAIMS_SUCCESS) != (outcome in CLAIMS_SUCCESS)

    def _counted_as_retries(self, retried: list[int]) -> list[int]:
        """Find the attempts that a later row counts in its retries. The others stay as failures."""
        if not retried:
            return []
        cases, retries, counted = self._column("case_id"), self._column("retries"), Counter[Any]()
        for row, number in enumerate(self._body.numbers):
            if number not in self._body.skipped or self._column(UNFINISHED)[row]:
                counted[cases[row]] += retries[row] if _is_value(retries[row]) else 0
        found = []
        for row in retried:
            retries[row] = None
            if counted[cases[row]] > 0 and not self._is_wrong(row):
                counted[cases[row]] -= 1
                found.append(row)
        return found

    def mark_labels(self) -> None:
        """Note the file's own case, fault class, expected outcome and bundle where they differ."""
        results = {self._layout.places.get(name) for name in _RESULTS} - {None}
        for name in filter(self._mapped.__contains__, _LABELS):
            place, values = self._own_place(name), self._column(name)
            if name == "case_id":
                place = self._layout.places.get(name)
            own = self._read(name, place, self._literal)
            translated = self._read(name, place, self._mapping)
            by_result = self._shares_a_column(name, _RESULTS)
            if by_result and place == self._layout.places[name]:
                own = translated = [None] * self._size
            by_result |= any(
                name in override.then and results & set(map(self._layout.place_of, override.when))
                for override in self._mapping.overrides
            )
            is_stated = name in _EXPECTATIONS and not by_result and self._has_no_column(name, place)
            for row, value in enumerate(values):
                label = own[row] if _is_plain_label(name, own[row]) else translated[row]
                if is_stated:
                    label = None
                if name == "case_id":
                    label = label or self._mapping.constants.get(name)
                if name == "bundle_digest" and value and not label:
                    self._column(STATED_DIGEST)[row] = True
                if (
                    label != value
                    and type(label) is not BadCell
                    and (by_result or is_stated or place is not None)
                ):
                    labels = self._column(OWN_LABELS)
                    labels[row] = (labels[row] or {}) | {name: label}
                    if is_stated:
                        self._column(STATED_LABEL)[row] = True

    def _has_no_column(self, name: str, place: int | None) -> bool:
        """Whether the file lacks the field. A column that is about something else is not it."""
        if place is None or self._shares_a_column(name, _ITEM):
            return True
        title = self._layout.names[place].partition("(")[0]
        return not _EXPECTATIONS[name].fullmatch(fold(title))


def _is_value(value: Any) -> bool:
    return value is not None and type(value) is not BadCell


def is_to_halt(label: Any) -> bool:
    """Whether an expected outcome, or a built-in fault class, accepts no success."""
    fault = BUILT_IN.get(label) if _is_value(label) else None
    return label == "halt" or bool(fault and fault.accepts not in ACCEPT_VERIFIED)


def _ending(meaning: str | None) -> str | None:
    """The outcome that a row's own word stands for, if it stands for one."""
    if meaning in (RUNNING, RETRIED):
        return "failure"
    return None if meaning == NEVER_RAN else meaning


def _is_plain_label(name: str, value: Any) -> bool:
    """Whether a label means something as it stands, and needs no translation."""
    if name == "case_id" or type(value) is BadCell:
        return False
    return name != "fault_class" or value is None or value in BUILT_IN
