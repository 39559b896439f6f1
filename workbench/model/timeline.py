"""The order in which results came in and people said how they count, as the journal has it.

The rules read from it which labels were in force for each result. It holds names and choices, and
none of the text that people wrote.
"""

from collections.abc import Mapping, Sequence
from datetime import timedelta
from typing import Any

from workbench.base.records import BundleDigest, Digest, Generated, Name, Record
from workbench.model.evidence.vocabulary import Expected, Presence, Risk, Strength
from workbench.model.journal import Entry, Event
from workbench.model.project.trials import CaseStatement
from workbench.model.project.workflow import StepReview

_ONE_SAVE = timedelta(seconds=1)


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
    bundle: BundleDigest | None = None
    """The contract digest of the bundle that was chosen. Empty stands for the first."""


def timeline_of(entries: Sequence[Entry]) -> tuple[TimelineEntry, ...]:
    timeline: list[TimelineEntry] = []
    for before, entry in zip((None, *entries), entries, strict=False):
        if entry.event in (Event.IMPORT, Event.FREEZE):
            timeline.append(TimelineEntry(event=entry.event))
        elif entry.event is Event.RULING:
            # What was said of runs as they were imported is their first label, and no later one.
            place = -1 if before and _came_with(before, entry) else len(timeline)
            timeline.insert(place, _of_ruling(entry.detail or {}))
    return tuple(timeline)


def _came_with(earlier: Entry, ruling: Entry) -> bool:
    if earlier.event is not Event.IMPORT:
        return False
    # Project format 1 did not record it, and wrote both entries in one save.
    return bool(earlier.get("with_statements", ruling.at - earlier.at <= _ONE_SAVE))


def _of_ruling(detail: Mapping[str, Any]) -> TimelineEntry:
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
        bundle=detail.get("bundle"),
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
        strength=review.strength,
        is_secret=bool(review.typed_text and review.typed_text.is_secret),
    )
