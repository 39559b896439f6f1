"""Deciding whether a table is known, adds rows, or corrects an earlier one. In doubt, ask."""

from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import Any

from workbench.actions.importing.tables.overlap import Earlier, Overlap
from workbench.base.errors import Refusal
from workbench.base.formatting import count, listing
from workbench.model.evidence.table import StoredTable
from workbench.readers.reading import ReadTable
from workbench.readers.tables.questions import Choice, NeedsAnswer, Question
from workbench.rules.rows import Rows
from workbench.rules.sprint.table_kinds import RECORD_CHECKS, STEPS, TRIALS

NOTHING = "none"
"""As the table that an import replaces: its rows are further ones."""


@dataclass
class Placement:
    corrects: Overlap | None = None
    shared: dict[int, Overlap] = field(default_factory=dict)
    """Rows that another table holds already."""
    lookalikes: set[int] = field(default_factory=set)
    """Trials that only the user's answer tells from those of another table."""

    def shared_values(self, column: str) -> list[Any]:
        values = {overlap: overlap.earlier.rows[column] for overlap in set(self.shared.values())}
        return [values[overlap][overlap.pairs[row]] for row, overlap in self.shared.items()]


def find_replaced(name: str, tables: list[StoredTable]) -> StoredTable:
    """Find a table by its id or its file's name."""
    wanted = name.strip().casefold()
    found = [
        table
        for table in tables
        if wanted in (table.id.casefold(), table.path.casefold())
        or PurePosixPath(wanted.replace("\\", "/")).name
        == PurePosixPath(table.path.casefold()).name
    ]
    if len(found) != 1:
        known = listing((f"{t.id} ({t.kind}, {t.path})" for t in tables), 20) or "none yet"
        raise Refusal(f"‘{name}’ does not name one table to replace. The tables are: {known}.")
    return found[0]


def place(
    read: ReadTable, rows: Rows, earlier: list[Earlier], replaces: str, digest: str
) -> Placement:
    """Decide which earlier table the rows correct, and which of them another table has already.

    `replaces` is the id of one of `earlier`, NOTHING, or empty where the user has not said.
    """
    every = [Overlap(read, rows, each) for each in earlier]
    overlaps = [overlap for overlap in every if overlap.pairs]
    if replaces in ("", NOTHING):
        again = (o.earlier.stored.id for o in every if _is_read_again(read, rows, o))
        replaces = next(again, replaces)
    if replaces == NOTHING and not read.format:
        return _without_copies(read, overlaps, digest)
    # A part of a merged report counts once, unless the user says that its tests ran again.
    parts = [o for o in overlaps if read.format and o.is_doubtful and not o.differing]
    overlaps = [overlap for overlap in overlaps if overlap not in parts]
    corrects: Overlap | None
    if replaces and replaces != NOTHING:
        corrects = next(o for o in every if o.earlier.stored.id == replaces)
    else:
        holder = next((o for o in overlaps if o.holds_it_all and not _is_shortened(o)), None)
        if holder:
            return Placement(shared=dict.fromkeys(holder.pairs, holder))
        corrects = _corrected(read, overlaps)
    placement = Placement(corrects)
    for overlap in overlaps:
        if overlap is not corrects:
            _share(read, overlap, overlaps, placement)
    placed = {*placement.shared, *(corrects.pairs if corrects else ())}
    for part in (part for part in parts if part is not corrects):
        if replaces == NOTHING:
            placement.lookalikes |= set(part.pairs) - placed
        else:
            placement.shared |= {row: part for row in part.pairs if row not in placed}
    return placement


def _is_read_again(read: ReadTable, rows: Rows, overlap: Overlap) -> bool:
    """Whether a method's file gives the same results again, under other ids or labels."""
    outcomes, old = read.table.kind.outcomes, overlap.earlier.rows
    if not (outcomes and overlap.is_same_file) or overlap.holds_it_all:
        return False
    return all(list(rows[name]) == list(old[name]) for name in outcomes)


def _without_copies(read: ReadTable, overlaps: list[Overlap], digest: str) -> Placement:
    """Place rows that the user calls further ones. A trial that is a copy counts once even so."""
    placement, kind = Placement(), read.table.kind
    for overlap in overlaps:
        if overlap.earlier.stored.digest == digest:
            placement.corrects = overlap  # An earlier import counted some of its rows once.
        elif kind is TRIALS:
            if differing := sorted(overlap.differing.intersection(overlap.copies)):
                raise _question(read, overlap, overlaps, differing)
            placement.shared |= dict.fromkeys(overlap.copies, overlap)
            placement.lookalikes.update(overlap.lookalikes)
        elif kind.outcomes and kind.key:
            # A method's rows are joined by their exact keys, and these would be further results.
            placement.shared |= dict.fromkeys(overlap.respelled(kind.key), overlap)
    return placement


def _is_shortened(overlap: Overlap) -> bool:
    """Whether it is the same file, with some of its rows taken out."""
    return bool(overlap.removed) and overlap.has_same_name and overlap.covers_most


def _corrected(read: ReadTable, overlaps: list[Overlap]) -> Overlap | None:
    likely = [overlap for overlap in overlaps if _is_correction(read, overlap, len(overlaps))]
    if len(likely) > 1:
        likely = [overlap for overlap in likely if overlap.changed]
    return likely[0] if len(likely) == 1 else None


def _is_correction(read: ReadTable, overlap: Overlap, rivals: int) -> bool:
    if overlap.earlier.is_in_this_import:
        return False  # Nothing says which of the two is the later.
    if not overlap.has_same_format or (overlap.is_doubtful and overlap.changed):
        return False
    if overlap.finishes_runs:
        return True
    if not overlap.differing:
        return _is_shortened(overlap) or (not overlap.removed and rivals == 1)
    if read.format:
        return True  # The tool's own ids show that these are the same executions.
    if not overlap.covers_most or overlap.drops_a_column:
        return False
    if read.table.kind is STEPS:
        return overlap.has_same_name or overlap.mostly_agrees
    if read.table.kind is RECORD_CHECKS:
        return overlap.has_same_name
    if overlap.same_executions is None:
        return overlap.has_same_name and overlap.mostly_agrees
    return overlap.same_executions


def _share(read: ReadTable, overlap: Overlap, rivals: list[Overlap], placement: Placement) -> None:
    own = placement.corrects.pairs if placement.corrects else {}
    rows = [row for row in overlap.pairs if row not in own]
    differing = [row for row in rows if row in overlap.differing or overlap.is_doubtful]
    kind = read.table.kind
    if differing and kind is TRIALS and not read.format and overlap.ran_at_other_times:
        return
    if differing and kind is not RECORD_CHECKS:  # Checks add up, and the worst one stands.
        raise _question(read, overlap, rivals, differing)
    alike = (row for row in rows if row not in overlap.differing)
    placement.shared |= dict.fromkeys(alike, overlap)


def _question(
    read: ReadTable, overlap: Overlap, rivals: list[Overlap], differing: list[int]
) -> NeedsAnswer:
    key = "id" if read.format else listing(read.table.kind.key)
    numbers = listing(str(read.table.numbers[row]) for row in differing)
    text = (
        f"{count(len(differing), 'row')} ({numbers}) repeat the {key} of rows in "
        f"{overlap.earlier.label}, with other values. Is this a correction?"
    )
    are_copies = read.table.kind is TRIALS and any(row in overlap.copies for row in differing)
    if are_copies or overlap.is_doubtful:
        text = (
            f"{count(len(differing), 'row')} ({numbers}) {'are' if are_copies else 'may be'} "
            f"executions that {overlap.earlier.label} holds too, written down otherwise. "
            "Is this a correction?"
        )
    choices = [
        Choice(rival.earlier.stored.id, f"it takes the place of all of {rival.earlier.stored.path}")
        for rival in rivals
        if not rival.earlier.is_in_this_import
    ]
    if read.table.kind is not STEPS and not read.format and not are_copies:
        choices.append(Choice(NOTHING, "these are further rows, and both tables count"))
    how = ""
    if overlap.earlier.is_in_this_import:
        how = "Import only the right one, or the earlier one first."
        if any(choice.value == NOTHING for choice in choices):
            how += " If both count, give --replaces none."
    question = Question("replaces", text, tuple(choices), how)
    return NeedsAnswer(
        read.shown, questions=[question], path=read.file, member=read.member, sheet=read.sheet
    )
