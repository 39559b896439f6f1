"""Looking at each file that the engine's reader left, to say what it seems to be and why."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import PurePosixPath

from workbench.base.errors import Refusal
from workbench.base.formatting import count, listing, sentence
from workbench.base.progress import Progress
from workbench.model.evidence.batch import FileRole, Recognised, UnreadEvidence
from workbench.model.evidence.vocabulary import CLAIMS_SUCCESS
from workbench.readers.file_types import DOCUMENTS, PACKAGES, PICTURES
from workbench.readers.guessing import records
from workbench.readers.guessing.error_list import unread_errors
from workbench.readers.guessing.guess import Guess, Use, common_part
from workbench.readers.guessing.plain_table import PlainTable, tables_in
from workbench.readers.guessing.run_log import LogGuess, guess_log, likeliest_log, reference_column
from workbench.readers.keeping import grids_of
from workbench.readers.reading import LooseFile, Reading, ReadTable
from workbench.readers.results.formats import FORMATS, RESULT_SUFFIXES
from workbench.readers.source import Source, name_of
from workbench.readers.tables.as_logged import NEVER_RAN
from workbench.readers.tables.files import TABLE_SUFFIXES
from workbench.readers.tables.layout import find_layout
from workbench.readers.tables.mapping import Mapping, for_file
from workbench.readers.tables.questions import NeedsAnswer
from workbench.readers.tables.trouble_words import asks_if_right, is_a_check
from workbench.readers.tabular import read_named_table, read_tables_among
from workbench.readers.uncounted import (
    unguarded_steps,
    unread_results,
    went_through,
    wrong_by_checks,
    wrong_records,
)
from workbench.rules.sprint.table_kinds import TRIALS

_OF_A_TABLE = (Use.RUN_LOG, Use.EXPECTED, Use.RECORDS, Use.ATTACHMENT, Use.LEAVE_OUT)
_OF_ANY_FILE = (Use.BUNDLE, Use.ATTACHMENT, Use.LEAVE_OUT)
_RUN_LOG = "A run log"
_LOCK_FILES = ("~$", ".~lock")


@dataclass
class Seen:
    """A guess, with what was read to make it."""

    file: LooseFile
    guess: Guess
    read: Reading = field(default_factory=Reading)
    """What the table readers made of this file alone."""
    is_recognised: bool = False
    table: PlainTable | None = None
    log: LogGuess | None = None
    other_sheets: list[str] = field(default_factory=list)
    """The sheets that hold other tables than `table`."""
    is_repeat: bool = False
    """It seems to repeat runs that are read from another file, with no more trouble."""

    def settle(self, seems: str, why: str, proposed: Use, uses: Iterable[Use]) -> None:
        self.guess.seems, self.guess.why = seems, why
        self.guess.uses = tuple(dict.fromkeys((proposed, *uses)))

    def unread(self, kept_as: FileRole | None) -> list[UnreadEvidence]:
        """Make the record of a file that seems to be evidence, and from which nothing is read."""
        table, log = self.table, self.log
        if self.is_recognised and not self.read.tables:  # One bad cell must not hide the others.
            damaged = replace(self, guess=replace(self.guess))
            _try_as_plain_table(damaged, Mapping(), PurePosixPath(self.file.path).suffix.lower())
            table, log = damaged.table, damaged.log if damaged.log and damaged.log.is_sure else None
        is_compared = kept_as in (FileRole.EXPECTED, FileRole.RECORDS)
        # A work list or a ledger may hold the business's own checks, such as of credit.
        is_check = asks_if_right if is_compared else is_a_check
        doubted = wrong_by_checks(table, is_check) if table else 0
        if not (self.is_recognised or (self.guess.seems == _RUN_LOG and log and log.is_of_runs)):
            if not doubted:
                return self._as_list_of_errors(kept_as)
            log = None
        of_methods = [
            unread_results(read.table, read.shown, read.sha256, read.sheet)
            for read in self.read.tables
        ]
        parts = [*chain(*of_methods), *self.read.unread]
        parts = [part.model_copy(update={"kept_as": kept_as}) for part in parts]
        if of_methods and all(of_methods):
            return parts
        endings = log.endings if log else _outcomes(self.read.tables)
        runs = endings.total() - endings[NEVER_RAN]
        unread = UnreadEvidence(
            what=Recognised.RUNS if runs else Recognised.TABLE,
            path=self.file.shown,
            sha256=self._sha256(),
            runs=runs,
            unsuccessful=runs - _successes(endings),
            wrong_records=doubted + sum(wrong_records(read.table) for read in self.read.tables),
            went_through=sum(went_through(read.table) for read in self.read.tables),
            unguarded=sum(unguarded_steps(read.table) for read in self.read.tables),
            kept_as=kept_as,
            is_repeat=self.is_repeat,
        )
        return [unread, *parts]

    def _as_list_of_errors(self, kept_as: FileRole | None) -> list[UnreadEvidence]:
        if self.table is None or kept_as is FileRole.RECORDS:
            return []
        name = self.table.sheets[0] or name_of(self.file.path)
        found = unread_errors(self.table, name, self.file.shown, self._sha256())
        return [each.model_copy(update={"kept_as": kept_as}) for each in found]

    def _sha256(self) -> str:
        return Source.of_one(self.file, Reading()).sha256(self.file.path)


@dataclass(frozen=True)
class _Log:
    """A run log, for telling whether another file only repeats it."""

    name: str
    items: set[str]
    trouble: int
    """How many of its rows are no success."""
    columns: list[str] = field(default_factory=list)

    @classmethod
    def recognised(cls, seen: Seen) -> "_Log":
        endings, items = _outcomes(seen.read.tables), records.as_keys(_references_read(seen.read))
        return cls(name_of(seen.file.path), items, endings.total() - _successes(endings))

    def repeats(self, other: "_Log") -> bool:
        """A file with the same columns is a further part, and one with more trouble says more."""
        is_of_its_items = 2 * len(self.items & other.items) > len(self.items)
        return is_of_its_items and self.columns != other.columns and self.trouble <= other.trouble


def look_at_files(
    files: Sequence[LooseFile],
    mapping: Mapping,
    references: Collection[str],
    progress: Progress,
    earlier: Reading | None = None,
) -> list[Seen]:
    """`references` are those of the runs that are known already.

    `earlier` is what the table readers made of these files, with this mapping.
    """
    earlier = earlier or Reading()
    # A file with sheets may have more to tell than its tables.
    whole_files = {(read.file, read.member): read for read in earlier.tables if not read.sheet}
    every = [
        _as_read_before(file, whole_files.get(file.on_disk))
        or _look_at(file, mapping, progress, earlier)
        for file in progress.track("Looking at files", files)
    ]
    _settle_tables(every, references)
    return every


def read_alone(seen: Seen, mapping: Mapping, progress: Progress, *, is_named: bool) -> Reading:
    """Give one file to the table readers."""
    file, reading = seen.file, Reading(unknown=seen.read.unknown)
    source = Source.of_one(file, reading)
    if is_named:
        read_named_table(source, file.path, mapping, progress)
    else:
        read_tables_among(source, mapping, progress)
    return reading


def _as_read_before(file: LooseFile, read: ReadTable | None) -> Seen | None:
    if read is None:
        return None
    guess = Guess(file.key, file.shown, "", "", (), *file.on_disk)
    seen = Seen(file, guess, Reading(tables=[read]), is_recognised=True)
    source = Source.of_one(file, seen.read)
    if (file.shown, source.sha256(file.path)) != (read.path, read.sha256):
        return None
    source.take(file.path, FileRole.TABLE, read.sha256, name_of(file.path))
    _describe_recognised(seen, [read])
    return seen


def _look_at(file: LooseFile, mapping: Mapping, progress: Progress, earlier: Reading) -> Seen:
    guess = Guess(file.key, file.shown, "", "", (), *file.on_disk)
    seen = Seen(file, guess, Reading(unknown=earlier.unknown))
    suffix = PurePosixPath(file.path).suffix.lower()
    if name_of(file.path).startswith(_LOCK_FILES) or not file.tree.sizes[file.path]:
        seen.settle("An empty or temporary file", "There is nothing in it.", Use.LEAVE_OUT, ())
    elif suffix in PICTURES:
        seen.settle("A picture", "It is kept as it is.", Use.ATTACHMENT, [Use.LEAVE_OUT])
        seen.guess.noun = "picture"
    elif suffix in DOCUMENTS:
        seen.settle("A document", "It is kept as it is.", Use.ATTACHMENT, _OF_ANY_FILE)
    elif suffix in (*PACKAGES, ".zip"):
        seen.settle("A robot's package", "It is known by its hash.", Use.BUNDLE, _OF_ANY_FILE)
    else:
        seen.settle(
            "A file of no known kind", "Nothing is read from it.", Use.LEAVE_OUT, _OF_ANY_FILE
        )
        if file.is_named or suffix in (*TABLE_SUFFIXES, *RESULT_SUFFIXES, ".txt"):
            _try_readers(seen, mapping, progress)
        if suffix in (*TABLE_SUFFIXES, ".txt") and not seen.is_recognised:
            _try_as_plain_table(seen, mapping, suffix)
    return seen


def _try_readers(seen: Seen, mapping: Mapping, progress: Progress) -> None:
    guess, file = seen.guess, seen.file
    is_mapped = bool(for_file(mapping, *file.on_disk)[1])
    try:
        seen.read = read_alone(seen, mapping, progress, is_named=file.is_named or is_mapped)
        guess.needs = next(iter(seen.read.unanswered), None)
    except NeedsAnswer as needs:
        if is_mapped or needs.questions[0].option not in ("kind", "columns"):
            guess.needs = needs
    except Refusal as refusal:
        if not file.path.lower().endswith(".txt"):
            guess.needs = refusal
    seen.is_recognised = bool(guess.needs or seen.read.tables)
    if isinstance(guess.needs, NeedsAnswer):
        guess.sheet, guess.is_table = guess.needs.sheet, bool(seen.read.unanswered) or is_mapped
        why = "Its columns or its format are known."
        seen.settle("A known table", why, Use.EVIDENCE, _OF_A_TABLE[1:])
    elif guess.needs:
        why = "It may be evidence, so mend it or choose to leave it out."
        seen.settle("A file that cannot be read", why, Use.EVIDENCE, _OF_ANY_FILE)
    elif seen.read.tables:
        _describe_recognised(seen, seen.read.tables)


def _describe_recognised(seen: Seen, tables: list[ReadTable]) -> None:
    first = tables[0]
    seen.guess.sheet, seen.guess.is_table = first.sheet, len(tables) == 1 and not first.format
    others = _OF_A_TABLE[3:] if first.format else _OF_A_TABLE[1:]
    if all(read.table.kind is TRIALS for read in tables):
        seems = _RUN_LOG
        if first.format:
            seems = FORMATS[first.format]
        elif first.table.export:
            seems = first.table.export
        seen.settle(seems, _in_words(_outcomes(tables)), Use.RUN_LOG, others)
    else:
        held = (f"{count(len(t.table.numbers), 'row')} of {t.table.kind.name}" for t in tables)
        seen.settle("A known table", f"It has {listing(held)}.", Use.EVIDENCE, others)


def _outcomes(tables: Iterable[ReadTable]) -> Counter[str | None]:
    of_trials = (read.table for read in tables if read.table.kind is TRIALS)
    return Counter(outcome for table in of_trials for outcome in table.column("outcome"))


def _in_words(endings: Counter[str | None]) -> str:
    return f"{count(endings.total(), 'run')}, {_successes(endings):,} reported as a success."


def _successes(endings: Counter[str | None]) -> int:
    return sum(total for ending, total in endings.items() if ending in CLAIMS_SUCCESS)


def _try_as_plain_table(seen: Seen, mapping: Mapping, suffix: str) -> None:
    source = Source.of_one(seen.file, seen.read)
    try:
        tables = tables_in(grids_of(source, seen.file.path, mapping))
    except Refusal as refusal:
        if suffix not in (".json", ".txt"):
            cause = sentence(str(refusal).removeprefix(f"{seen.file.shown}: "))
            seen.settle("A table that cannot be read", cause, Use.LEAVE_OUT, [Use.ATTACHMENT])
        return
    table = likeliest_log(tables)
    if table and suffix == ".txt" and not _is_filled(table):
        table = None  # Notes with a comma or two in them.
    if table is None:
        if suffix == ".txt":
            seen.settle("A document", "It is kept as it is.", Use.ATTACHMENT, _OF_ANY_FILE)
        return
    log = guess_log(table, common_part(mapping))
    if suffix == ".json" and not (log.status or seen.file.is_named):
        return  # Tools leave many JSON files that hold a list and are no table.
    seen.table, seen.log = table, log
    guess = seen.guess
    guess.is_table, guess.mapping = True, seen.log.mapping
    guess.sheet, *guess.like_sheets = seen.table.sheets
    seen.other_sheets = [name for other in tables if other is not table for name in other.sheets]
    guess.columns = tuple(seen.table.labels)


def _is_filled(table: PlainTable) -> bool:
    """Whether most rows have more than one cell."""
    with_more = sum(sum(cell != "" for cell in row) > 1 for row in table.rows)
    return 2 * with_more > len(table.rows)


def _settle_tables(every: Sequence[Seen], known: Collection[str]) -> None:
    """Say what each table of no known kind is. That depends on the others."""
    has_references = bool(known) or any(any(_references_read(seen.read)) for seen in every)
    tables = [(seen, seen.table, seen.log) for seen in every if seen.table and seen.log]
    has_log = has_references or any(log.is_sure and log.has_times for _, _, log in tables)
    signs_of = {seen.guess.key: _signs(seen, table) for seen, table, _ in tables}
    logs = [_Log.recognised(seen) for seen in every if seen.read.tables]
    # Of two tables of the same items, the log is the one less like a ledger, or with more trouble.
    tables.sort(key=lambda each: (max(signs_of[each[0].guess.key].weight, 0), -each[2].trouble))
    rest = []
    for seen, table, log in tables:
        signs = signs_of[seen.guess.key]
        own = table.texts(log.mapping.columns.get("reference", ""))
        this = _Log(name_of(seen.file.path), records.as_keys(own), log.trouble, table.labels)
        repeated = next((other for other in logs if this.repeats(other)), None)
        # A ledger or a work list may have a status too.
        is_harmless = not (log.has_times or log.has_failures)
        is_other = is_harmless and signs.weight != 0 and (has_log or not log.is_sure)
        is_other |= bool(repeated) and signs.are_enough
        if _lacks_a_column(seen, table, log):
            continue
        if log.status and not is_other and (log.is_sure or not is_harmless or not has_log):
            why = f"‘{log.status}’ says how each of its {count(len(table.rows), 'row')} ended"
            why += f": {_successes(log.endings):,} with a success." if log.is_sure else "."
            if repeated:
                seen.is_repeat = True
                why += f" {repeated.name} has the same items, which would count twice."
            seen.settle(_RUN_LOG, why, Use.ATTACHMENT if repeated else Use.RUN_LOG, _OF_A_TABLE)
            logs.append(this)
        else:
            rest.append((seen, table, signs))
    if rest:
        _settle_records(rest, records.as_keys(known).union(*(each.items for each in logs)))


def _signs(seen: Seen, table: PlainTable) -> records.Signs:
    return records.signs_of_records(table, name_of(seen.file.path))


def _lacks_a_column(seen: Seen, table: PlainTable, log: LogGuess) -> bool:
    """Settle a table most of whose columns are those of a kind other than trials."""
    layout = find_layout(table.layout.grid, Mapping())
    kind = layout.kind
    if kind is None or not layout.missing or 2 * len(layout.places) <= len(table.labels):
        return False
    if kind is TRIALS and log.status:
        return False
    seen.guess.mapping = Mapping(kind=kind.name, sheet=seen.guess.sheet)
    why = f"It looks like a {kind.name} table, but has no {layout.missing[0]} column."
    proposed = Use.EVIDENCE if seen.file.is_named else Use.LEAVE_OUT
    seen.settle("A table with a column missing", why, proposed, [Use.EVIDENCE, *_OF_A_TABLE[1:]])
    return True


def _settle_records(rest: list[tuple[Seen, PlainTable, records.Signs]], keys: set[str]) -> None:
    related = []
    for seen, table, signs in rest:
        label, shared = records.references_shared(table, keys)
        if shared:
            why = f"‘{label}’ holds {shared:,} of the runs' references."
            related.append((seen, table, signs, why))
        elif signs.weight or (not keys and reference_column(table, set())):
            related.append((seen, table, signs, ""))
        else:
            why = "No column says how a run ended, or holds the runs' references."
            seen.settle("A table", why, Use.ATTACHMENT, _OF_A_TABLE)
    picked = records.which_are_records([each[1] for each in related], [each[2] for each in related])
    for (seen, table, signs, link), is_records in zip(related, picked, strict=True):
        if is_records:
            why = f"{records.why_records(table, signs)} {link}".strip()
            seen.settle("An export of the system of record", why, Use.RECORDS, _OF_A_TABLE)
        else:
            why = f"{count(len(table.rows), 'row')} of items to be done. {link}".strip()
            seen.settle("A work list", why, Use.EXPECTED, _OF_A_TABLE)


def _references_read(reading: Reading) -> Iterable[str]:
    for read in reading.tables:
        if read.table.kind is TRIALS:
            yield from filter(None, read.table.column("reference"))
