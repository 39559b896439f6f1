"""Which edits go into the journal: the ones that can change what the evidence means."""

from collections.abc import Mapping
from typing import Any

from workbench.base.records import Record
from workbench.project.history import Terms
from workbench.project.journal import Event
from workbench.project.model import Project

_RULED_SECTIONS = ("steps", "cases", "runs", "waivers", "problems")
_INDEX_RULINGS = ("gates", "accepted", "exclusions")
_PILOT_RULINGS = (
    "earlier_registration",
    "draws",
    "assignment",
    "adjudications",
    "review_references",
    "waived_challenges",
    "stops",
)


def events_for(before: Project, after: Project, by: str) -> list[tuple[Event, dict[str, Any]]]:
    events: list[tuple[Event, dict[str, Any]]] = []
    if Terms.of(before) != Terms.of(after):
        events.append((Event.PLAN, {"by": by, "terms": Terms.of(after).stated()}))

    rulings: dict[str, Any] = {
        section: changes
        for section in _RULED_SECTIONS
        if (changes := _changes(getattr(before, section), getattr(after, section)))
    }
    earlier = _method_rulings(before)
    for key, entries in _method_rulings(after).items():
        if changes := _changes(earlier[key], entries):
            rulings[key] = changes
    for name in _PILOT_RULINGS:
        if getattr(before.pilot, name) != getattr(after.pilot, name):
            rulings[f"pilot.{name}"] = after.pilot.model_dump(mode="json", include={name})[name]
    if before.workflow.bundle != after.workflow.bundle:
        rulings["bundle"] = after.workflow.bundle
    if rulings:
        events.append((Event.RULING, {"by": by, **rulings}))

    if before.sign_off != after.sign_off:
        signed = after.sign_off.stated() if after.sign_off else None
        events.append((Event.SIGN_OFF, {"by": by, "sign_off": signed}))
    return events


def _method_rulings(project: Project) -> dict[str, Mapping[Any, Record]]:
    return {
        **{f"index.{name}": getattr(project.index, name) for name in _INDEX_RULINGS},
        "harness.vectors": {vector.vector_id: vector for vector in project.harness.vectors},
        "beis.oversight": project.beis.oversight,
        "beis.checks": {str(place): check for place, check in enumerate(project.beis.checks)},
    }


def _changes(before: Mapping[str, Record], after: Mapping[str, Record]) -> dict[str, Any]:
    """The new state of each entry that changed; None for one that was taken away."""
    if before is after:
        return {}
    return {
        key: after[key].stated() if key in after else None
        for key in {**before, **after}
        if before.get(key) != after.get(key)
    }
