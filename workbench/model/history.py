"""What the journal says about the plan, as typed facts for the assessment."""

from collections.abc import Sequence
from datetime import datetime

from pydantic import Field

from workbench.base.records import Authored, Descriptive, Digest, Generated, Record
from workbench.model.journal import Entry, Event
from workbench.model.project.economics import Thresholds
from workbench.model.project.method_settings import blank_settings, with_sections
from workbench.model.project.plan import Plan
from workbench.model.project.project import Project
from workbench.model.project.rounds import EarlierRound, Signed
from workbench.model.timeline import TimelineEntry, timeline_of

_BLANK = {name: settings.terms for name, settings in blank_settings().items()}


@with_sections(_BLANK)
class Terms(Record):
    """Everything that results are held against."""

    plan: Plan = Plan()
    thresholds: Thresholds = Thresholds()

    @classmethod
    def of(cls, project: Project) -> "Terms":
        methods = {name: getattr(project, name).terms for name in _BLANK}
        return cls(plan=project.plan, thresholds=project.economics.thresholds, **methods)


class Snapshot(Record):
    """The terms as they stood at one moment."""

    terms: Terms
    at: datetime
    by: Authored = ""
    sha256: Digest = ""
    """The hash of the journal entry."""
    tables: tuple[Generated, ...] = ()
    """For an import: the kinds of added methods' tables that it brought."""
    after_freeze: bool = False
    """Known for `table_imports` only."""


class CheckSample(Record):
    """A random draw from the unchecked successes among some of the runs."""

    seed: int
    start: int
    end: int
    """With `start`, the places in the evidence of the runs that it was drawn from."""
    drawn: tuple[Generated, ...] = Field(min_length=1)
    added: tuple[Generated, ...] = ()
    """Further runs, so that each case has enough checks. The bound does not count them."""


class History(Record):
    frozen: Snapshot | None = None
    frozen_before_results: bool = False
    results: tuple[Snapshot, ...] = ()
    """Each distinct set of terms under which runs, or tables of a new kind, were imported."""
    changes: tuple[Snapshot, ...] = ()
    """The terms after each change that followed the freeze or the first results."""
    signed: tuple[Signed, ...] = ()
    """Every sign-off that was made in this round."""
    earlier: EarlierRound | None = None
    table_imports: tuple[Snapshot, ...] = ()
    """Every import of an added method's tables, in order."""
    timeline: tuple[TimelineEntry, ...] = ()
    """Empty in a pack of format 1."""
    carried_unrecorded: bool = False
    """A round of project format 1, whose journal lacks the statements that it began with."""
    samples: tuple[CheckSample, ...] = ()
    wrong_exceptions: tuple[Descriptive, ...] = ()
    """Each reason of business exceptions that was ever ruled wrong."""

    @property
    def agreed(self) -> Snapshot | None:
        """The earlier of the freeze and the first results. Later changes are amendments."""
        if self.frozen_before_results:
            return self.frozen
        return self.results[0] if self.results else None


def history_of(entries: Sequence[Entry]) -> History:
    frozen = None
    frozen_before_results = False
    results: list[Snapshot] = []
    changes: list[Snapshot] = []
    table_imports: list[Snapshot] = []
    signed: list[Signed] = []
    earlier = None
    for entry in entries:
        if entry.event is Event.ROUND:
            earlier = EarlierRound.model_validate(entry.get("earlier"))
        elif entry.event is Event.SIGN_OFF and "subject" in (entry.get("sign_off") or {}):
            given = entry.get("sign_off")
            signed.append(Signed(**{k: v for k, v in given.items() if k in Signed.model_fields}))
        if entry.get("terms") is None:
            continue
        terms = Terms.model_validate(entry.get("terms"))
        tables = tuple(entry.get("tables", ()))
        snapshot = Snapshot(
            terms=terms, at=entry.at, by=entry.get("by", ""), sha256=entry.hash, tables=tables
        )
        if tables:
            table_imports.append(snapshot.model_copy(update={"after_freeze": frozen is not None}))
        is_new = all((terms, tables) != (seen.terms, seen.tables) for seen in results)
        if entry.event is Event.FREEZE and frozen is None:
            frozen, frozen_before_results = snapshot, not results
        elif entry.event is Event.IMPORT and is_new:
            results.append(snapshot)
        elif entry.event is Event.PLAN and (frozen or results):
            changes.append(snapshot)
    return History(
        frozen=frozen,
        frozen_before_results=frozen_before_results,
        results=tuple(results),
        changes=tuple(changes),
        signed=tuple(signed),
        earlier=earlier,
        table_imports=tuple(table_imports),
        timeline=timeline_of(entries),
        carried_unrecorded=any(
            entry.event is Event.ROUND and not entry.get("with_statements") for entry in entries
        ),
        samples=tuple(entry.get("sample") for entry in entries if entry.event is Event.SAMPLE),
        wrong_exceptions=_wrong_exceptions(entries),
    )


def _wrong_exceptions(entries: Sequence[Entry]) -> tuple[str, ...]:
    rulings = (ruling for entry in entries for ruling in entry.get("exceptions", {}).items())
    return tuple({reason: None for reason, stored in rulings if stored and not stored["is_right"]})
