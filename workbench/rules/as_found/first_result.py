"""What had been stated when the first result of the bundle under qualification came in."""

from dataclasses import dataclass, field

from workbench.model.facts import Facts
from workbench.model.journal import Event
from workbench.model.timeline import CaseLabel, StepVersion, TimelineEntry
from workbench.rules.sprint.sprint import Sprint
from workbench.rules.trials.trial import RunStatus


@dataclass
class FirstResult:
    is_unrecorded: bool
    """The round began with statements that its journal does not hold."""
    tables: int = 0
    """How many tables the project held, with that import."""
    cases: dict[str, CaseLabel | None] = field(default_factory=dict)
    waivers: dict[str, bool | None] = field(default_factory=dict)
    reviews: dict[str, StepVersion] = field(default_factory=dict)
    later: tuple[TimelineEntry, ...] = ()
    """The timeline after it."""


def first_result(sprint: Sprint) -> FirstResult | None:
    """Give None where there is no result yet, or no record of when it came."""
    history, evidence = sprint.facts.history, sprint.facts.evidence
    void = {trial.id for trial in sprint.tally.by_status[RunStatus.VOID]}
    place = next((n for n, run in enumerate(evidence.runs) if run.id not in void), None)
    if place is None:
        return None
    found, imports = FirstResult(history.carried_unrecorded), iter(evidence.imports)
    for number, entry in enumerate(history.timeline, start=1):
        found.cases |= entry.cases
        found.waivers |= entry.waivers
        found.reviews |= entry.reviews
        imported = next(imports, None) if entry.event is Event.IMPORT else None
        if imported and imported.runs > place:
            found.tables, found.later = imported.tables, history.timeline[number:]
            return found
    return None


def since_any_result(facts: Facts) -> tuple[TimelineEntry, ...]:
    """Give the timeline after the first import of runs, or of a table that is no list of steps."""
    evidence, timeline = facts.evidence, facts.history.timeline
    places = (n for n, entry in enumerate(timeline) if entry.event is Event.IMPORT)
    for place, imported in zip(places, evidence.imports, strict=False):
        if imported.runs or any(not table.steps for table in evidence.tables[: imported.tables]):
            return timeline[place + 1 :]
    return ()
