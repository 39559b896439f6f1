"""The trials held against an export of the system of record: the rules, and what they found."""

from datetime import datetime
from decimal import Decimal
from typing import Annotated, Literal, Self

from pydantic import Field, NonNegativeInt

from workbench.base.formatting import Labelled
from workbench.base.records import (
    Authored,
    BundleDigest,
    Digest,
    Generated,
    Name,
    Noun,
    Observed,
    Record,
    light_record,
)
from workbench.model.evidence.run import CheckSource, RecordCheck
from workbench.model.evidence.split import ColumnName
from workbench.model.evidence.vocabulary import Found

Reference = Annotated[Observed, Noun("reference")]
_Value = Annotated[Observed, Noun("value")]
_Money = Annotated[Observed, Noun("amount")]
Places = tuple[NonNegativeInt, ...]
"""Runs by their places in the evidence, which never change. Ids would take four times the room."""


class ValueKind(Labelled):
    TEXT = "text"
    AMOUNT = "amount"
    DATE = "date"


class ColumnPair(Record):
    """A column of the expected records, and the column of the export that should say the same."""

    expected: ColumnName
    record: ColumnName
    kind: ValueKind | None = None
    """None lets the values decide. A stored reconciliation has what they decided."""
    padded: bool | None = None
    """Zeros in front of a number mean nothing. None lets the values decide."""
    tolerance: Decimal | None = Field(default=None, ge=0)
    """An amount, a number of days, or for text how many characters are compared."""
    is_percent: bool = False
    """The tolerance is a percentage of the expected amount."""
    opposite_sign: bool = False
    """The system of record holds the amount with the other sign."""


class RowFilter(Record):
    """Picks the rows that have one of the values in a column, whatever its case or spacing."""

    column: ColumnName
    values: tuple[_Value, ...] = Field(min_length=1)
    excludes: bool = False
    """It picks all the other rows."""


class Period(Record):
    """Picks the rows of a span of time, as the export writes its times. Both ends belong to it."""

    column: ColumnName
    start: datetime | None = None
    end: datetime | None = None


class FileForm(Record):
    """What the two files cannot be trusted to show by themselves. All of it is optional."""

    expected_sheet: Observed = ""
    records_sheet: Observed = ""
    encoding: Name = ""
    decimal_mark: Literal["point", "comma"] | None = None
    """For a column whose values all leave it open. So is `date_order`."""
    date_order: Literal["dmy", "mdy", "ymd"] | None = None


class MatchingRules(Record):
    keys: tuple[ColumnPair, ...] = ()
    fields: tuple[ColumnPair, ...] = ()
    where: tuple[RowFilter, ...] = ()
    """With `period`, picks the robot's records. A row must pass them all."""
    period: Period | None = None
    negative_mark: RowFilter | None = None
    """Picks the export's rows whose amounts are negative, where a column says debit or credit."""
    sums_lines: bool = False
    """The rows that share a key are the lines of one record, and their amounts add up."""
    document: ColumnName = ""
    """The export's column that tells one record's lines from those of a second posting."""
    reversals: bool = False
    """A record with the opposite amount cancels one with the same key."""
    reversal_mark: RowFilter | None = None
    """Picks the export's rows that are reversals, whatever their sign."""
    decline: RowFilter | None = None
    """Picks the expected items that the robot should decline."""
    form: FileForm = FileForm()


class DifferenceKind(Labelled):
    """The lists of a reconciliation, the gravest first."""

    MISSING = "missing"
    DUPLICATED = "duplicated"
    DIFFERENT = "different"
    WRITTEN_DESPITE_HALT = "written_despite_halt", "Written despite a halt"
    UNEXPECTED = "unexpected"
    NOT_ATTEMPTED = "not_attempted", "Never attempted"
    UNCLEAR = "unclear"
    """The form of a value leaves room for both answers, so the trial stays unchecked."""


EXPLAINABLE = (DifferenceKind.UNEXPECTED, DifferenceKind.NOT_ATTEMPTED)
"""The differences that belong to no trial. A person may explain them."""


@light_record
class FieldValues:
    """One field of an item, side by side as the two files write it."""

    column: ColumnName
    expected: _Value = ""
    found: _Value = ""
    differs: bool = False


@light_record
class Difference:
    kind: DifferenceKind
    reference: Reference
    runs: tuple[Generated, ...] = ()
    values: tuple[FieldValues, ...] = ()
    records: int = 0
    """How many the export holds for it."""
    rows: tuple[int, ...] = ()
    """The first of their row numbers in the export."""
    left_out: int = 0
    """Further rows with its key, which the filter leaves out."""
    near: Reference = ""
    """For a missing record and an unexpected one that may be the same: the other's reference."""
    stake: _Money = ""
    """The money at stake. It is text, so that it does not leave in a scrubbed pack."""


class Doubt(Record):
    """Differences for which the rules may be to blame, and not the robot."""

    field: ColumnPair | None = None
    """The field that differs. None where most records are missing."""
    affected: int
    among: int


class Mark(Labelled):
    """What a column of the export says against a record."""

    NOT_STANDING = "not-standing", "Cancelled or not posted"
    BY_A_PERSON = "by-a-person", "Not the robot's"
    OTHER_SIDE = "other-side", "Posted to the other side"
    TOO_EARLY = "too-early", "Older than the first trial"
    MISSING = "missing", "Missing for a success that was set aside"


class MarkedRecords(Record):
    mark: Mark
    column: ColumnName
    records: int


class ComparedFile(Record):
    name: Annotated[Observed, Noun("file")]
    sha256: Digest
    rows: int


class PassedOver(Record):
    """What the proposed rules find in the same files, and the chosen rules do not."""

    wrong: Places = ()
    columns: tuple[ColumnName, ...] = ()
    """The columns in which those runs' records differ, or the unclear ones' may."""
    unclear: Places = ()
    unexpected: tuple[Reference, ...] = ()


class Reconciliation(Record):
    at: datetime
    by: Authored
    bundle: BundleDigest = ""
    """The contract digest of the bundle under qualification. Empty where there was none yet."""
    rules: MatchingRules
    expected: ComparedFile | None = None
    """None where the log's own columns served."""
    records: ComparedFile
    not_compared: tuple[ColumnName, ...] = ()
    """The work list's other columns."""
    runs_before: int = 0
    """How many runs the project held. So are `checks_before` and `replaced_before`."""
    checks_before: int = 0
    replaced_before: int = 0

    doubts: tuple[Doubt, ...] = ()
    """Where most records are missing, or differ in one field."""
    is_held: bool = False
    """Nobody confirmed it in spite of its doubts, so it holds no result."""
    found: dict[Found, Places] = {}
    """The record checks that it made."""
    unchecked: Places = ()
    """Reported successes whose record is there, and was not shown to be right or wrong."""
    to_decline: Places = ()
    beside_filter: Places = ()
    """Trials with a record that the filter leaves out, and that the robot may have written."""
    differences: tuple[Difference, ...] = ()
    stakes: dict[DifferenceKind, _Money] = {}
    total_stake: _Money = ""
    """Of the wrong records. A near miss counts once."""
    items: int = 0
    """How many references the expected records and the trials have between them."""
    right: int = 0
    """Those whose record is there once, as expected."""
    within_tolerance: int = 0
    """Those among them that only a tolerance makes right."""
    left_out: int = 0
    """Rows of the export that the filter leaves out."""
    cancelled: int = 0
    """Records that a reversal cancels."""
    singling_out: tuple[ColumnName, ...] = ()
    """The columns by which a rule names single rows, as a document number does."""
    passed_over: PassedOver = PassedOver()
    second_opinions: tuple[Doubt, ...] = ()
    """Other ways to compare a field, which agree for most records and not for all."""
    marked: tuple[MarkedRecords, ...] = ()
    """Records that pass the filter, and that a column which is not compared speaks against."""
    mirrors_work_list: bool = False
    """The export repeats the work list cell for cell, so one may be a copy of the other."""
    worse: tuple[Digest, ...] = ()
    """The kept files that no result has used, and that by these rules give a worse one or none."""
    agreeing: tuple[Digest, ...] = ()
    """The other kept files that no result has used."""

    def of_kind(self, kind: DifferenceKind) -> list[Difference]:
        return [difference for difference in self.differences if difference.kind is kind]

    def without_confirming(self, places: set[int]) -> Self:
        """Move these runs from the right ones to the unchecked."""
        right = tuple(place for place in self.found.get(Found.RIGHT, ()) if place not in places)
        unchecked = (*self.unchecked, *sorted(places))
        return self.model_copy(
            update={"found": self.found | {Found.RIGHT: right}, "unchecked": unchecked}
        )

    def check(self, found: Found, run_id: str = "") -> RecordCheck:
        source = CheckSource.RECONCILIATION
        return RecordCheck(
            run_id=run_id, found=found, source=source, recorded_by=self.by, at=self.at
        )
