"""Guessing how to read a run log that has the customer's own columns and words.

A word that is not known is left for a person to explain, and no column is taken for a check.
"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from workbench.model.evidence.vocabulary import CLAIMS_SUCCESS
from workbench.readers.guessing.outcome_words import kind_of_failure, with_known_words
from workbench.readers.guessing.plain_table import PlainTable, names_any, word_set
from workbench.readers.guessing.summary import totals_by_state
from workbench.readers.tables.as_logged import NEVER_RAN, RUNNING, meaning_of
from workbench.readers.tables.cells import Column
from workbench.readers.tables.grid import cell_text
from workbench.readers.tables.mapping import Mapping
from workbench.readers.tables.runs.derived import is_time_of_day, on_their_days
from workbench.readers.tables.spelling import fold
from workbench.rules.sprint.table_kinds import TRIALS

ONE_CASE = "Work items"
"""The case of a log that names none. It is the same for all, so that copies are noticed."""


_STATUS = word_set("status state outcome result ergebnis zustand statut résultat estado resultaat")
_CASE = word_set("testcase scenario testfall szenario case")
_REFERENCE = word_set("reference ref referenz référence referencia")
_ITEM = word_set(
    "invoice order item ticket claim case transaction request vorgang rechnung rechnungsnummer "
    "auftrag facture key id no nr number nummer"
)
_REASON = word_set("reason message meldung fehlermeldung grund cause motif")
_REMARK = word_set("error exception fehler details comment comments remark remarks note notes")
_KIND = word_set("type kind category typ art")
_IN_SECONDS = word_set("s sec secs seconds sekunden")
_IN_OTHER_UNITS = word_set("ms millis milliseconds min mins minutes minuten h hours days")
_NAMES = {
    "ended_at": word_set("end ended endtime finish finished completed ende endzeit beendet fin"),
    "started_at": word_set("start started starttime begin began beginn startzeit début timestamp"),
    "latency_s": word_set("duration elapsed runtime latency seconds secs dauer laufzeit durée"),
    "retries": word_set("retry retries wiederholungen"),
}
_LIMIT = word_set("max maximum limit allowed left remaining")
_TIME = word_set("time uhrzeit zeit heure hora datetime")
_DATE = word_set("date day datum tag jour fecha")
_OF_THE_RUN = word_set("run log start started process processed processing execution executed lauf")
_FIELDS = {field.name: field for field in TRIALS.fields}
_MOSTLY = 0.5
_MOST_WORDS = 40
_LIKE_AN_ID = re.compile(r"[A-Za-z]{1,8}[-_/ ]?\d[\w/-]*")


@dataclass(frozen=True)
class LogGuess:
    mapping: Mapping
    status: str
    """The column that says how each item ended. Empty where none seems to."""
    endings: Counter[str | None]
    """How many rows have each meaning. None stands for the words that are not known."""

    @property
    def is_sure(self) -> bool:
        """Whether most rows say, in known words, how a run ended."""
        return _ended_share(self.endings) > _MOSTLY

    @property
    def has_failures(self) -> bool:
        return bool(self.endings["failure"])

    @property
    def trouble(self) -> int:
        """How many rows ran and are no success."""
        return sum(n for end, n in self.endings.items() if end not in (*CLAIMS_SUCCESS, NEVER_RAN))

    @property
    def is_of_runs(self) -> bool:
        """A list of suppliers or of tasks has a status too, and no other sign of a run."""
        has_items = bool(self.mapping.columns.get("reference"))
        return self.is_sure or self.has_failures or self.has_times or has_items

    @property
    def has_times(self) -> bool:
        return bool(self.mapping.columns.keys() & _NAMES.keys())


def likeliest_log(tables: Sequence[PlainTable]) -> PlainTable | None:
    """Choose among a file's tables: one that says how runs ended, and else the longest."""
    if len(tables) == 1:
        return tables[0]
    return max(tables, key=lambda t: (guess_log(t, Mapping()).is_sure, len(t.rows)), default=None)


def guess_log(table: PlainTable, given: Mapping, split_by: str | None = None) -> LogGuess:
    """Fill in what `given` leaves open. `split_by` is the column that tells failures apart."""
    own = {name: label for name in _FIELDS for label in table.labels if fold(label) == fold(name)}
    if "case_id" in own and own["case_id"] != "case_id" and not _repeats(table, own["case_id"]):
        own["case_id"] = ""  # A case in the sense of a help desk, which is an item here.
    columns = own | given.columns
    _add(columns, "outcome", _status_column(table))
    cases = (c for c in table.named(_CASE) if fold(c) in _CASE - {"case"} or _repeats(table, c))
    _add(columns, "case_id", next((c for c in cases if c not in columns.values()), ""))
    days = given.date_column or _date_column(table)
    for name, words in _NAMES.items():
        named = [label for label in table.named(words) if not names_any(label, _LIMIT)]
        if name == "started_at":
            named += [label for label in table.labels if fold(label) in _TIME]
        fitting = (c for c in _unused(named, columns) if c != days and _fits(name, table, c, days))
        _add(columns, name, next(fitting, ""))
    times = (columns.get(name, "") for name in ("started_at", "ended_at"))
    if not any(_has_times_of_day(table, label) for label in times):
        days = given.date_column
    _add(columns, "reference", reference_column(table, set(columns.values())))
    status = columns.get("outcome", "")
    if split_by is None:
        split_by = _exception_column(table, status)
    _add(columns, "halt_reason", _reason_column(table, columns, split_by))
    constants = {}
    if not columns.get("case_id"):
        constants["case_id"] = given.case or ONE_CASE
        _add(columns, "input_id", columns.get("reference", ""))
    mapping = given.with_answers(
        kind=TRIALS.name,
        sheet=table.sheets[0] if len(table.sheets) == 1 else "",
        columns=columns,
        date_column=days,
        constants=constants | given.constants,
    )
    if status:
        mapping = with_known_words(mapping, table, split_by)
    endings = _endings(table.totals(status))
    pairs = Counter(zip(table.texts(status), table.texts(split_by), strict=False))
    for (word, kind), total in pairs.items():
        if meaning_of(word) == "success" and (worse := kind_of_failure(kind)):
            endings.update({"success": -total, worse: total})
    return LogGuess(mapping, status, endings)


def reference_column(table: PlainTable, taken: set[str]) -> str:
    """Find the column that names each item."""

    def looks_like_ids(label: str) -> bool:
        sample = table.sample(label)
        return all(_LIKE_AN_ID.fullmatch(cell_text(cell).strip()) for cell in sample)

    def counts_rows(label: str) -> bool:
        return table.texts(label, 3) in (["1", "2", "3"], ["0", "1", "2"])

    def is_a_date(label: str) -> bool:
        return names_any(label, ("date", "time", "datum", "amount", "total"))

    items = table.named(_ITEM)
    in_order = [
        *table.named(_REFERENCE),
        *sorted(items, key=lambda label: not names_any(label, _ITEM - {"key", "id"})),
        *filter(looks_like_ids, table.labels),
    ]
    for label in in_order:
        is_other = label in taken or counts_rows(label) or is_a_date(label)
        if not is_other and table.distinct_share(label) > _MOSTLY:
            return label
    return ""


def _add(columns: dict[str, str], name: str, label: str) -> None:
    if label:
        columns.setdefault(name, label)


def _unused(labels: list[str], columns: dict[str, str]) -> list[str]:
    return [label for label in labels if label not in columns.values()]


def _repeats(table: PlainTable, label: str) -> bool:
    """Whether every row has a value here, and rows share them as trials share a case."""
    return table.distinct_share(label) <= _MOSTLY and all(table.texts(label))


def _endings(totals: Counter[str]) -> Counter[str | None]:
    endings = Counter[str | None]()
    for word, total in totals.items():
        endings[meaning_of(word)] += total
    return endings


def _ended_share(endings: Counter[str | None]) -> float:
    ran = endings.total() - endings[NEVER_RAN]
    return (ran - endings[None] - endings[RUNNING]) / ran if ran else 0


def _status_column(table: PlainTable) -> str:
    """Choose by the words in a column. Of two such, the one that tells of more trouble counts."""
    if totals_by_state(table) is not None:
        return ""
    ranks = {}
    for label in table.labels:
        if 0 < len(set(table.sample(label))) <= _MOST_WORDS:
            endings, is_named = _endings(table.totals(label)), names_any(label, _STATUS)
            is_known = _ended_share(endings) > _MOSTLY
            has_begun = endings[NEVER_RAN] < endings.total()
            if is_known or (is_named and has_begun):
                trouble = endings.total() - endings["success"] - endings["verified"]
                ranks[label] = (is_known, is_named, trouble)
    return max(ranks, key=ranks.__getitem__, default="")


def _exception_column(table: PlainTable, status: str) -> str:
    """Find the column that tells business exceptions from the others."""
    for label in table.named(_KIND | _REMARK):
        words = table.totals(label)
        is_telling = any(map(kind_of_failure, words))
        if label != status and len(words) <= _MOST_WORDS and is_telling:
            return label
    return ""


def _reason_column(table: PlainTable, columns: dict[str, str], split_by: str) -> str:
    named = _unused([*table.named(_REASON), *table.named(_REMARK)], columns)
    in_words = (label for label in named if label != split_by and not names_any(label, _KIND))
    return next((label for label in in_words if any(table.texts(label))), "")


def _has_times_of_day(table: PlainTable, label: str) -> bool:
    return bool(label) and any(map(is_time_of_day, table.sample(label)))


def _date_column(table: PlainTable) -> str:
    """Find the day of each run, where its times have none. An invoice's date is not that."""
    if not any(_has_times_of_day(table, label) for label in table.labels):
        return ""
    own = (c for c in table.named(_DATE) if fold(c) in _DATE or names_any(c, _OF_THE_RUN))
    return next((label for label in own if _fits("started_at", table, label, "")), "")


def _fits(name: str, table: PlainTable, label: str, days: str) -> bool:
    """Whether a column can be read as this field, at most after a question on its notation."""
    sample = table.sample(label)
    if name == "latency_s" and not names_any(label, _IN_SECONDS):
        # A bare number could be in any unit.
        has_units = all(re.search(r"[:a-z]", cell_text(cell)) for cell in sample)
        if names_any(label, _IN_OTHER_UNITS) or not has_units:
            return False
    if days and name in ("started_at", "ended_at"):
        sample = on_their_days(table.cells(label, len(sample)), table.cells(days, len(sample)))
    column = Column(_FIELDS[name], sample, Mapping())
    return bool(sample) and (not column.values(None)[1] or column.is_ambiguous)
