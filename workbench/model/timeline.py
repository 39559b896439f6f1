"""The order in which results came in and people said how they count, as the journal has it.

The rules read from it which labels were in force for each result. It holds names and choices, and
none of the text that people wrote.
"""

from collections.abc import Mapping, Sequence
from datetime import timedelta
from typing import Any

from workbench.base.records import BundleDigest, Digest, Generated, Name, Record
from workbench.model.evidence.vocabulary import Expected, Presence, Risk, Strength, Substrate
from workbench.model.journal import Entry, Event
from workbench.model.project.deployment import DataClass, Reach
from workbench.model.project.economics import Economics
from workbench.model.project.method_settings import blank_settings, with_sections
from workbench.model.project.trials import CaseStatement
from workbench.model.project.workflow import StepReview

_ONE_SAVE = timedelta(seconds=1)
_METHODS = blank_settings()


class CaseLabel(Record):
    """What a case expects: its fault class, or else its outcome."""

    fault_class: Name = ""
    expected: Expected = Expected.VERIFIED


class StepVersion(Record):
    """What was said of a step's risk and guards at one time."""

    fingerprint: Digest = ""
    risk: Risk | None = None
    identity: Presence = Presence.UNKNOWN
    effect: Presence = Presence.UNKNOWN
    idempotency: Presence = Presence.UNKNOWN
    strength: Strength | None = None
    is_secret: bool = False


@with_sections({name: settings.ANSWERS() for name, settings in _METHODS.items()})
class Answers(Record):
    """What one edit said in each added method's section."""


class Exposure(Record):
    """What decides which lanes may be used."""

    data_class: DataClass | None = None
    reach: Reach | None = None


class TimelineEntry(Record):
    """An import, the freeze, or what one edit changed. None stands for a removed entry."""

    event: Event
    cases: dict[Name, CaseLabel | None] = {}
    runs: dict[Generated, Name] = {}
    """The case that each of these runs was given."""
    waivers: dict[Name, bool | None] = {}
    """For each waived fault class, whether it was said that it cannot occur."""
    reviews: dict[Name, StepVersion] = {}
    replaced_steps: dict[Name, StepVersion] = {}
    """Typed steps as they were before this edit."""
    replaced_substrate: Substrate | None = None
    """The substrate that had been stated before this edit, unless that was a browser."""
    replaced_exposure: Exposure | None = None
    """Likewise the data class and the reach."""
    replaced_economics: Economics | None = None
    """The figures before this edit, where they missed an agreed threshold."""
    bundle: BundleDigest | None = None
    """The contract digest of the bundle that was chosen. Empty stands for the first."""
    answers: Answers | None = None


def timeline_of(entries: Sequence[Entry]) -> tuple[TimelineEntry, ...]:
    timeline: list[TimelineEntry] = []
    recorded: dict[str, Any] = {}
    for before, entry in zip((None, *entries), entries, strict=False):
        if entry.event in (Event.IMPORT, Event.FREEZE):
            timeline.append(TimelineEntry(event=entry.event))
        elif entry.event is Event.RULING:
            # What was said of runs as they were imported is their first label, and no later one.
            place = -1 if before and _came_with(before, entry) else len(timeline)
            detail = entry.detail or {}
            timeline.insert(place, _of_ruling(detail, _answers(detail, recorded)))
            recorded |= detail
    return tuple(timeline)


def _came_with(earlier: Entry, ruling: Entry) -> bool:
    if earlier.event is not Event.IMPORT:
        return False
    # Project format 1 did not record it, and wrote both entries in one save.
    return bool(earlier.get("with_statements", ruling.at - earlier.at <= _ONE_SAVE))


def _answers(detail: Mapping[str, Any], earlier: Mapping[str, Any]) -> Answers | None:
    """Keep of the methods' rulings only the fields that their `ANSWERS` declare."""
    said: dict[str, dict[str, Any]] = {}
    for key, stored in detail.items():
        method, _, field = key.partition(".")
        if method in _METHODS and field in _METHODS[method].ANSWERS.model_fields:
            is_whole = field in _METHODS[method].whole_rulings()
            changes = _changed_entries(earlier.get(key, {}), stored) if is_whole else stored
            said.setdefault(method, {})[field] = changes
    return Answers.model_validate(said, extra="ignore") if said else None


def _changed_entries(old: Mapping[str, Any], new: Any) -> Any:
    """Of a collection of records, the entries that differ. A single record is given whole."""
    if new is None or not all(isinstance(entry, dict) for entry in new.values()):
        return new
    keys = (key for key in {**old, **new} if old.get(key) != new.get(key))
    return {key: _changed_entries(old.get(key, {}), new.get(key)) for key in keys}


def _of_ruling(detail: Mapping[str, Any], answers: Answers | None) -> TimelineEntry:
    def section(name: str) -> Mapping[str, Any]:
        return dict(detail.get(name, {}))

    return TimelineEntry(
        event=Event.RULING,
        cases={
            name: None if stored is None else label_of(CaseStatement(**stored))
            for name, stored in section("cases").items()
        },
        runs={run: (stored or {}).get("case", "") for run, stored in section("runs").items()},
        waivers={
            name: None if stored is None else stored.get("cannot_occur", False)
            for name, stored in section("waivers").items()
        },
        reviews={
            name: _version_of(StepReview(**(stored or {})))
            for name, stored in section("steps").items()
        },
        replaced_steps=dict(section("replaced_steps")),
        replaced_substrate=detail.get("replaced_substrate"),
        replaced_exposure=detail.get("replaced_exposure"),
        replaced_economics=detail.get("replaced_economics"),
        bundle=detail.get("bundle"),
        answers=answers,
    )


def label_of(case: CaseStatement) -> CaseLabel:
    if case.fault_class:
        return CaseLabel(fault_class=case.fault_class)
    return CaseLabel(expected=case.expected)


def _version_of(review: StepReview) -> StepVersion:
    return StepVersion(
        fingerprint=review.fingerprint,
        risk=review.risk.risk if review.risk else None,
        identity=review.identity,
        effect=review.effect,
        idempotency=review.idempotency,
        strength=review.strength,
        is_secret=bool(review.typed_text and review.typed_text.is_secret),
    )
