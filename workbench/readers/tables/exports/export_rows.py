"""The rows of a tool's export as trials: one process, each execution once, and retries joined."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from typing import Any

from workbench.base.formatting import count, listing
from workbench.model.evidence.vocabulary import CLAIMS_SUCCESS, NotCounted
from workbench.readers.tables.as_logged import (
    LEFT_OUT,
    NEVER_RAN,
    RETRIED,
    UNFINISHED,
    meaning_of,
)
from workbench.readers.tables.body import Body
from workbench.readers.tables.cells import BadCell, Column
from workbench.readers.tables.exports.retry_chains import Attempt, find_chains
from workbench.readers.tables.grid import cell_text, each_cell
from workbench.readers.tables.layout import Layout
from workbench.readers.tables.mapping import Executions, Mapping, presets
from workbench.readers.tables.questions import Choice, Question, RowError
from workbench.readers.tables.runs.executions import EXECUTION_ID
from workbench.readers.tables.spelling import fold
from workbench.readers.tables.times import Precision, precision_of
from workbench.rules.sprint.table_kinds import TRIALS

ATTEMPTS = "attempts"
"""A column with the ids of all of an item's attempts, joined by |, where it has several."""
PROCESS = "process"
TOOL = "tool"
"""A column that marks the rows of exports. Another tool may use the same ids."""
CASE_IS_DEFAULT = "case_is_default"
"""A column: yes where the case is named after the process, and no where the user named it."""

_ALL = "all"
_ROUNDED_NUMBER = re.compile(r"\d(?:[.,]\d+)?E\+\d+", re.IGNORECASE)
_MINUTES_ONLY = re.compile(r"\d\d:\d\d[.,]\d")
_AMERICAN_TIME = re.compile(r"\d\d?/\d\d?/\d{2,4},? [\d:.]+\s?[AP]M", re.IGNORECASE)
_TIMES = ("started_at", "ended_at")


def _id_in(text: str) -> str | None:
    """A spreadsheet writes a long id as 1.23E+11, and pandas writes 7 as 7.0."""
    text = text.removesuffix(".0").casefold()
    return None if "+" in text and _ROUNDED_NUMBER.fullmatch(text) else text or None


@dataclass
class Export:
    """What reading an export has to tell."""

    title: str
    notes: list[str] = field(default_factory=list)
    errors: list[RowError] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)
    not_counted: Counter[NotCounted] = field(default_factory=Counter)
    left_out: int = 0
    """The rows that are no trials of their own."""


class ExportRows:
    """Amends `columns`, which hold the mapped values of every row of the body."""

    def __init__(
        self, layout: Layout, body: Body, mapping: Mapping, columns: dict[str, list[Any]]
    ) -> None:
        self._layout, self._body, self._mapping, self._columns = layout, body, mapping, columns
        self._named = mapping.executions or Executions()
        self._size = len(body.rows)
        self._states = self._texts(layout.places.get("outcome"))
        self.export = Export(mapping.description.partition(". ")[0].rstrip(".") or "An export")

    def read(self, wanted: list[bool]) -> list[bool]:
        """Say which of the wanted rows are still trials."""
        marks = self._column(LEFT_OUT)
        rows = before = [row for row in range(self._size) if wanted[row] and not marks[row]]
        self._name_executions()
        self._blank_cut_times()
        self._read_american_times()
        rows = self._of_chosen_process(rows)
        self._mark_unfinished(rows)
        rows = self._without_waiting(self._join_retries(self._without_copies(rows)))
        self._time_them(rows)
        self.export.left_out = len(before) - len(rows)
        dropped = {row for row in set(before).difference(rows) if not marks[row]}
        self._forgive_bad_cells(dropped)
        return [is_wanted and row not in dropped for row, is_wanted in enumerate(wanted)]

    def _forgive_bad_cells(self, rows: set[int]) -> None:
        """Blank the bad cells of rows that are no trials, but for a check, which may be a no."""
        for name in self._columns.keys() - {"record_correct"}:
            column = self._columns[name]
            for row in (row for row in rows if type(column[row]) is BadCell):
                column[row] = None

    def _column(self, name: str) -> list[Any]:
        if name not in self._columns:
            self._columns[name] = [None] * self._size
        return self._columns[name]

    def _values(self, name: str) -> list[Any]:
        """A field's values, with blanks for the bad cells, which are reported elsewhere."""
        if name not in self._columns:
            return [None] * self._size
        values = self._columns[name]
        if BadCell not in set(map(type, values)):
            return values.copy()
        return [None if type(value) is BadCell else value for value in values]

    def _texts(self, place: int | None) -> list[str]:
        if place is None:
            return [""] * self._size
        cells = self._body.column(place)
        texts = cells if set(map(type, cells)) == {str} else map(cell_text, cells)
        return list(map(partial(unicodedata.normalize, "NFC"), map(str.strip, texts)))

    def _labelled(self, label: str) -> list[str]:
        return self._texts(self._layout.place_of(label) if label else None)

    def _ids(self, label: str) -> list[str | None]:
        return each_cell(_id_in, self._labelled(label))

    def _name_executions(self) -> None:
        ids, attempt = self._ids(self._named.id), self._named.attempt
        trials = {self._layout.place_of("trial"), self._layout.places.get("trial")} - {None}
        if attempt and self._layout.place_of(attempt) in trials:
            text = f"The mapping takes ‘{attempt}’ for the attempt, and that column numbers trials."
            self.export.questions.append(Question("columns", text, how="Name another column."))
        for row, text in enumerate(self._labelled(attempt) if attempt else ()):
            if text.isdecimal() and len(text) < 10 and int(text) > 1:
                self._column("retries")[row] = int(text) - 1
                ids[row] = ids[row] and f"{ids[row]}#{int(text)}"
        self._columns[EXECUTION_ID] = ids
        self._columns[TOOL] = [self._mapping.constants.get("case_id", TOOL)] * self._size

    def _blank_cut_times(self) -> None:
        """Blank the times of which a spreadsheet has kept only the minutes, such as 03:55.2."""
        cut = set()
        for name in filter(self._layout.places.__contains__, _TIMES):
            values, place = self._columns[name], self._layout.places[name]
            if BadCell not in map(type, values):
                continue
            for row in (row for row, value in enumerate(values) if type(value) is BadCell):
                if _MINUTES_ONLY.fullmatch(cell_text(self._body.rows[row][place])):
                    values[row] = None
                    cut.add(row)
        if cut:
            self.export.notes.append(
                f"The times of {count(len(cut), 'row')} have lost their day and hour, as happens "
                "when a spreadsheet saves the file, and were not read. The original has them."
            )

    def _read_american_times(self) -> None:
        """Read 3/2/2026 9:00 AM month first, as these tools write it, where no cell settles it."""
        if not self._mapping.recognise or self._mapping.date_order:
            return
        month_first, example = self._mapping.model_copy(update={"date_order": "mdy"}), ""
        for time in (
            f for f in TRIALS.fields if f.name in _TIMES and f.name in self._layout.places
        ):
            if BadCell not in map(type, self._columns[time.name]):
                continue
            cells = self._body.column(self._layout.places[time.name])
            values = zip(cells, self._columns[time.name], strict=True)
            unread = [cell_text(cell) for cell, value in values if type(value) is BadCell]
            if unread and all(map(_AMERICAN_TIME.fullmatch, unread)):
                read, has_bad = Column(time, cells, month_first).values(None)
                if not has_bad:
                    self._columns[time.name], example = read, unread[0]
        if example:
            self.export.notes.append(
                f"Times such as {example} were read month first. If the day is first, import it "
                "again with that order of dates (--date-order dmy)."
            )

    def _of_chosen_process(self, rows: list[int]) -> list[int]:
        names = self._labelled(self._named.process_name)
        ids = self._labelled(self._named.process)
        processes = [own or name or None for own, name in zip(ids, names, strict=True)]
        self._columns[PROCESS] = processes
        self._name_cases(names)
        totals = Counter(processes[row] for row in rows)
        if not any(totals) or self._mapping.system.casefold() == _ALL:
            return rows
        labels = {process: process or "unnamed" for process in totals}
        labels |= {processes[row]: names[row] for row in rows if names[row]}
        chosen = self._ask_which(labels, totals)
        others = [row for row in rows if processes[row] not in chosen]
        if not others:
            return rows
        each = (f"{labels[p]} ({n:,})" for p, n in totals.items() if p not in chosen)
        self.export.notes.append(f"Left out, being of another process: {listing(each, 10)}.")
        checks, left_out = self._values("record_correct"), 0
        is_tools_own, outcomes = self._is_process_of_preset(), self._column("outcome")
        for row in others:
            if meaning_of(self._states[row]) == NEVER_RAN:
                continue
            if is_tools_own and checks[row] is not False:
                left_out += 1
            else:  # Any column could be named, so these are judged as rows that a mapping skips.
                self._column(LEFT_OUT)[row] = True
                outcomes[row] = "failure" if type(outcomes[row]) is BadCell else outcomes[row]
        self.export.not_counted[NotCounted.LEFT_OUT] += left_out
        return [row for row in rows if processes[row] in chosen]

    def _name_cases(self, names: list[str]) -> None:
        if "case_id" not in self._layout.places:
            given, cases = self._mapping.case, zip(names, self._column("case_id"), strict=True)
            self._columns["case_id"] = [given or name or case for name, case in cases]
            self._columns[CASE_IS_DEFAULT] = [not given] * self._size

    def _ask_which(self, labels: dict[str | None, str], totals: Counter[str | None]) -> list[Any]:
        """Give the process that the user chose. Until then it is all of them, with a question."""
        ordered = sorted(labels, key=lambda process: (labels[process].casefold(), process or ""))
        answer, page = self._mapping.system, self._layout.grid.page
        chosen = [
            p for p in ordered if answer.casefold() in (labels[p].casefold(), p and p.lower())
        ]
        chosen = chosen or [p for n, p in enumerate(ordered, start=1) if answer == str(n)]
        if len(ordered) == 1:
            if answer and not chosen:  # The answer may be meant for another file of this import.
                self.export.notes.append(f"All of it is of {labels[ordered[0]]}, and was taken.")
            return ordered
        if len(chosen) == 1 or (answer and not chosen and page and page.total > page.rows):
            return chosen  # One page of several may have no row of it.
        namesakes = Counter(labels.values())
        names = {p: labels[p] if namesakes[labels[p]] == 1 else str(p) for p in ordered}
        choices = [Choice(names[p], f"{names[p]}: {count(totals[p], 'row')}") for p in ordered]
        choices.append(Choice(_ALL, "all: each is a case of this workflow"))
        text = f"Its rows are of {len(ordered)} processes or queues. Which is under test?"
        if answer:
            text = f"‘{answer}’ names no one process or queue of this file. Which is under test?"
        self.export.questions.append(Question("system", text, tuple(choices)))
        return ordered

    def _is_process_of_preset(self) -> bool:
        """Whether the columns that tell processes apart are those that a shipped preset names."""

        def spellings(mapping: Mapping) -> set[str]:
            named = mapping.executions or Executions()
            labels = filter(None, (named.process, named.process_name))
            return {fold(name) for label in labels for name in mapping.spellings_of(label)}

        return spellings(self._mapping) <= set().union(*map(spellings, presets()))

    def _mark_unfinished(self, rows: list[int]) -> None:
        """Mark the rows with no result. In a recognised file, so is any state that is not known."""
        outcomes, mapping = self._column("outcome"), self._mapping
        no_result = set(map(fold, (*self._named.unfinished, *self._named.not_started)))
        listed = set(map(fold, mapping.values.get("outcome", {})))
        by_override = any(o.then.get("outcome") in CLAIMS_SUCCESS for o in mapping.overrides)
        folded = {state: fold(state) for state in set(self._states)}
        ids, starts = self._columns[EXECUTION_ID], self._values("started_at")
        has_either, unknown = any(ids) or any(starts), Counter[str]()
        for row in rows:
            state, outcome = folded[self._states[row]], outcomes[row]
            if state not in no_result:
                is_unlisted = bool(listed) and state not in listed and not by_override
                is_unknown = type(outcome) is BadCell or (is_unlisted and outcome in CLAIMS_SUCCESS)
                if not (mapping.recognise and is_unknown):
                    continue
                if type(outcome) is BadCell and not (ids[row] or starts[row]) and has_either:
                    continue  # It may be no execution at all, such as a footer, and is refused.
                unknown[self._states[row] or "blank"] += 1
            outcomes[row], self._column(UNFINISHED)[row] = "failure", True
        if unknown:
            each = listing((f"{state} ({n:,})" for state, n in unknown.items()), 10)
            self.export.notes.append(f"Taken as unfinished, their state being unknown: {each}.")

    def _without_copies(self, rows: list[int]) -> list[int]:
        """Keep one row for each id, as where pages that overlap were joined into one file."""
        ids, processes = self._columns[EXECUTION_ID], self._columns[PROCESS]
        if len(set(ids)) == len(ids):
            return rows
        repeated = {each for each, times in Counter(ids).items() if each and times > 1}
        if not repeated:
            return rows
        unfinished, checks = self._values(UNFINISHED), self._values("record_correct")
        results = list(zip(self._values("outcome"), self._values("started_at"), strict=True))
        suspects = [row for row in rows if ids[row] in repeated]
        suspects.sort(key=lambda row: (checks[row] is not False, bool(unfinished[row])))
        kept: dict[tuple[Any, Any], int] = {}
        copies = set()
        for row in suspects:
            first = kept.setdefault((processes[row], ids[row]), row)
            if first != row and (unfinished[row] or results[row] == results[first]):
                copies.add(row)
            elif first != row:
                cause = f"it has the id of row {self._body.numbers[first]}, and another result"
                self.export.errors.append(
                    RowError(self._body.numbers[row], "", f"{cause} or start")
                )
        if copies:
            self.export.notes.append(f"Counted once, by their ids: {count(len(copies), 'row')}.")
            self.export.not_counted[NotCounted.COPIED] += len(copies)
        return [row for row in rows if row not in copies]

    def _tools_own(self, label_in: Callable[[Mapping], str]) -> list[str | None]:
        """Read the columns that a shipped preset reads so. No mapping can pass them over."""
        names = (n for p in presets() if label_in(p) for n in p.spellings_of(label_in(p)))
        columns = [self._ids(name) for name in names if self._layout.place_of(name) is not None]
        if len(columns) == 1:
            return columns[0]
        return [
            next(filter(None, cells)) if any(cells) else None
            for cells in zip(*columns, strict=True)
        ]

    def _restore_retries(self) -> None:
        for row, text in enumerate(self._tools_own(lambda each: each.columns.get("retries", ""))):
            if text and text != "0" and text.isdecimal() and len(text) < 10:
                self._column("retries")[row] = int(text)

    def _join_retries(self, rows: list[int]) -> list[int]:
        self._restore_retries()
        own = self._tools_own(lambda preset: (preset.executions or Executions()).retry_of)
        retries, retry_of = self._values("retries"), own or self._ids(self._named.retry_of)
        retried = {state for state in set(self._states) if meaning_of(state) == RETRIED}
        if not (retried or any(retries) or any(retry_of)):
            return rows
        ids, processes = self._columns[EXECUTION_ID], self._columns[PROCESS]
        inputs, starts = self._values("input_id"), self._values("started_at")
        items = [own or ref for own, ref in zip(inputs, self._values("reference"), strict=True)]
        results = zip(self._values("outcome"), self._values("record_correct"), strict=True)
        failed = [bool(o) and o not in CLAIMS_SUCCESS and ok is not False for o, ok in results]
        awaited = {items[row] for row in rows if self._states[row] in retried} - {None}
        attempts = [
            Attempt(
                row=row,
                id=ids[row],
                retry_of=retry_of[row],
                item=(processes[row], items[row]) if items[row] else None,
                retries=retries[row] or 0,
                started=starts[row] or "",
                may_be_retried=failed[row],
                awaits_retry=self._states[row] in retried,
            )
            for row in rows
            if failed[row] or retries[row] or retry_of[row] or items[row] in awaited
        ]
        joined = set[int]()
        for chain in (c for group in self._by_case(attempts) for c in find_chains(group)):
            last = chain.last.row
            joined.update(attempt.row for attempt in chain.earlier)
            if type(self._column("retries")[last]) is not BadCell:
                self._column("retries")[last] = chain.retries
            self._column(ATTEMPTS)[last] = "|".join(chain.ids) or None
            if "input_id" in self._columns and chain.earlier:
                self._columns["input_id"][last] = inputs[chain.earlier[0].row] or inputs[last]
        return [row for row in rows if row not in joined]

    def _by_case(self, attempts: list[Attempt]) -> Iterable[list[Attempt]]:
        """Keep the cases apart, so that one's failure cannot pass for another's retry."""
        cases, groups = self._values("case_id"), defaultdict(list)
        for attempt in attempts:
            groups[cases[attempt.row]].append(attempt)
        return groups.values()

    def _without_waiting(self, rows: list[int]) -> list[int]:
        """Drop the items that nothing has tried yet. They are no executions."""
        listed = set(map(fold, self._named.not_started))
        starts, retries = self._values("started_at"), self._values("retries")
        # The word alone is not enough, or a mapping could call a failure not started.
        plausible = (NEVER_RAN, None) if any(starts) else (NEVER_RAN,)
        states = {s for s in set(self._states) if fold(s) in listed and meaning_of(s) in plausible}
        if not states:
            return rows
        checks, ends, reasons = map(self._values, ("record_correct", "ended_at", "halt_reason"))
        # Where an item was deleted after it failed, its exception may be all that is left.
        kinds = [self._labelled(name) for each in self._mapping.overrides for name in each.when]
        waiting = {
            row
            for row in rows
            if self._states[row] in states
            and not (
                starts[row] or ends[row] or retries[row] or reasons[row] or checks[row] is False
            )
            and not any(meaning_of(kind[row]) in ("failure", "halt") for kind in kinds)
        }
        if waiting:
            totals = Counter(self._states[row] for row in sorted(waiting))
            each = listing(f"{state} ({n:,})" for state, n in totals.items())
            self.export.notes.append(f"Never started, and so no trials: {each}.")
        return [row for row in rows if row not in waiting]

    def _time_them(self, rows: list[int]) -> None:
        """Take each latency from the start and the end, where those were given to the second."""
        starts, ends = map(self._values, _TIMES)
        latencies, unfinished = self._column("latency_s"), self._values(UNFINISHED)
        has_seconds = any(precision_of(t) >= Precision.SECOND for t in (*starts, *ends) if t)
        for row in rows:
            start, end = starts[row], ends[row]
            if unfinished[row] or (start and not end and latencies[row] == 0):
                latencies[row] = None
            elif has_seconds and start and end:
                took = datetime.fromisoformat(end) - datetime.fromisoformat(start)
                if took.days >= 0:
                    latencies[row] = took.total_seconds()
