"""Which edits go into the journal: the ones that can change what the evidence means."""

from collections.abc import Iterator, Mapping
from typing import Any

from workbench.base.records import Record
from workbench.methods.registry import METHODS
from workbench.model.evidence.vocabulary import Substrate
from workbench.model.history import Terms
from workbench.model.journal import Event
from workbench.model.project.method_settings import MethodSettings
from workbench.model.project.project import Project
from workbench.model.timeline import Exposure
from workbench.rules.as_found.economics import blocking_figures
from workbench.rules.as_found.steps import version_of_step

_RULED_SECTIONS = ("steps", "cases", "runs", "exceptions", "waivers", "problems", "explanations")


def events_for(before: Project, after: Project, by: str) -> list[tuple[Event, dict[str, Any]]]:
    events: list[tuple[Event, dict[str, Any]]] = []
    if Terms.of(before) != Terms.of(after):
        events.append((Event.PLAN, {"by": by, "terms": Terms.of(after).dump_non_defaults()}))

    rulings: dict[str, Any] = {
        section: changes
        for section in _RULED_SECTIONS
        if (changes := _changes(getattr(before, section), getattr(after, section)))
    }
    for method in METHODS:
        section = method.topic.value
        ruled = _method_rulings(getattr(before, section), getattr(after, section))
        rulings |= {f"{section}.{name}": changes for name, changes in ruled}
    if replaced := _replaced_steps(before, after):
        rulings["replaced_steps"] = replaced
    if before.workflow.bundle != after.workflow.bundle:
        rulings["bundle"] = after.workflow.bundle
    was, now = before.identification.substrate, after.identification.substrate
    if was and was not in (Substrate.BROWSER, now):
        rulings["replaced_substrate"] = was.value
    stated = {name: getattr(before.deployment, name) for name in Exposure.model_fields}
    if any(value not in (None, getattr(after.deployment, name)) for name, value in stated.items()):
        rulings["replaced_exposure"] = Exposure(**stated).dump_non_defaults()
    if before.economics != after.economics and (figures := blocking_figures(before.economics)):
        rulings["replaced_economics"] = figures.dump_non_defaults()
    if rulings:
        events.append((Event.RULING, {"by": by, **rulings}))

    if before.sign_off != after.sign_off:
        signed = after.sign_off.dump_non_defaults() if after.sign_off else None
        events.append((Event.SIGN_OFF, {"by": by, "sign_off": signed}))
    return events


def _replaced_steps(before: Project, after: Project) -> dict[str, Any]:
    """The typed steps whose risk or guards have changed, or which are gone, as they were."""
    if before.workflow.steps == after.workflow.steps:
        return {}
    old, new = (
        {step.step_id: version_of_step(step.as_step()) for step in project.workflow.steps}
        for project in (before, after)
    )
    return {name: was.dump_non_defaults() for name, was in old.items() if new.get(name) != was}


def _method_rulings(before: MethodSettings, after: MethodSettings) -> Iterator[tuple[str, Any]]:
    if before is after:
        return
    earlier = before.rulings_by_entry()
    for name, entries in after.rulings_by_entry().items():
        if changes := _changes(earlier[name], entries):
            yield name, changes
    for name in after.whole_rulings():
        if getattr(before, name) != getattr(after, name):
            yield name, after.model_dump(mode="json", include={name})[name]


def _changes(before: Mapping[str, Record], after: Mapping[str, Record]) -> dict[str, Any]:
    """The new state of each entry that changed; None for one that was taken away."""
    if before is after:
        return {}
    return {
        key: after[key].dump_non_defaults() if key in after else None
        for key in {**before, **after}
        if before.get(key) != after.get(key)
    }
