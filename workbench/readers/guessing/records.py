"""Telling the expected records from the export of the system of record."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from workbench.base.formatting import count, listing
from workbench.readers.guessing.plain_table import PlainTable, names_any, word_set
from workbench.readers.tables.grid import often_repeat
from workbench.readers.tables.spelling import fold_each

_POSTING = word_set(
    "document doc posting posted voucher journal beleg belegnummer belegnr buchung buchungsnummer"
)
_USER = word_set(
    "user username userid createdby enteredby postedby changedby benutzer erfasser utilisateur "
    "usuario gebruiker"
)
_OF_THE_SYSTEM = word_set("erp sap crm ledger journal posted postings buchungen actual actuals")
_OF_THE_WORK = word_set("work worklist expected input inputs todo backlog batch arbeitsliste soll")
_SHARED = 0.3
_ENOUGH_SIGNS = 2


@dataclass(frozen=True)
class Signs:
    """What speaks for a table being an export of the system of record."""

    weight: int
    reasons: list[str]

    @property
    def are_enough(self) -> bool:
        return self.weight >= _ENOUGH_SIGNS


def signs_of_records(table: PlainTable, file_name: str) -> Signs:
    weight, reasons = 0, []
    postings = [c for c in table.named(_POSTING) if not names_any(c, ("type", "date"))]
    for found, what in ((postings, "posting numbers"), (table.named(_USER), "users")):
        if found:
            weight += 2
            reasons.append(f"{what} (‘{found[0]}’)")
    stem = file_name.rpartition(".")[0]
    if names_any(stem, _OF_THE_SYSTEM):
        weight += 3
        reasons.append("the name of an export")
    if names_any(stem, _OF_THE_WORK):
        weight -= 3
    return Signs(weight, reasons)


def references_shared(table: PlainTable, references: set[str]) -> tuple[str, int]:
    """Find the column that holds many of these references, and how many. They are `as_keys`."""
    if not references:
        return "", 0
    best, most = "", int(_SHARED * min(len(references), len(table.rows)))
    for label in table.labels:
        # To beat a column that holds nearly all, one of the first few rows must hold one too.
        if best and references.isdisjoint(as_keys(table.texts(label, len(table.rows) - most))):
            continue
        texts = table.texts(label)
        keys = as_keys(set(texts) if often_repeat(texts) else texts)
        if (held := len(references & keys)) > most:
            best, most = label, held
    return (best, most) if best else ("", 0)


def as_keys(references: Iterable[str]) -> set[str]:
    """Normalise references, and leave out the blanks. Systems pad numbers with zeros."""
    keys = {folded.lstrip("0") for folded in fold_each(list(references))}
    keys.discard("")
    return keys


def which_are_records(tables: Sequence[PlainTable], signs: Sequence[Signs]) -> list[bool]:
    """Pick the table with the most signs, or else the longest, and any with the same columns."""
    if not tables:
        return []
    best = max(range(len(tables)), key=lambda n: (signs[n].weight, len(tables[n].rows)))
    alike = [table.labels == tables[best].labels for table in tables]
    if signs[best].are_enough or (signs[best].weight >= 0 and not all(alike)):
        return alike
    return [False] * len(tables)


def why_records(table: PlainTable, signs: Signs) -> str:
    has = listing(signs.reasons) or "no sign of being a work list, and more rows than the other"
    return f"{count(len(table.rows), 'row')}, with {has}."
