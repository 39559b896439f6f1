"""Which requalification triggers have fired since a sign-off."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from workbench.base.formatting import listing, shorten
from workbench.model.evidence.bundle import Setting
from workbench.model.facts import Facts
from workbench.model.project.identification import Identification
from workbench.model.project.subject import FIELDS, Subject, Trigger
from workbench.rules.sprint.binding import bind


@dataclass(frozen=True)
class FiredTrigger:
    trigger: Trigger
    old: str
    new: str

    def shown(self, value: str) -> str:
        if self.trigger is Trigger.BUNDLE:
            return value[:12] or "none"
        return shorten(" ".join(value.split()), 80) or "not stated"

    def describe(self) -> str:
        return f"{self.trigger.label.lower()} from {self.shown(self.old)} to {self.shown(self.new)}"


def describe_all(fired: Iterable[FiredTrigger]) -> str:
    return listing((each.describe() for each in fired), len(Trigger))


def subject_of(facts: Facts) -> Subject:
    chosen, evidence = bind(facts).chosen, facts.evidence
    setting = chosen.bundle.setting if chosen else Setting()
    names = {field.value for field in FIELDS}
    return Subject(
        contract=chosen.bundle.contract if chosen else "",
        digest=chosen.bundle.digest if chosen else "",
        given=Identification(**facts.project.identification.model_dump(include=names)),
        seen=Setting(**setting.model_dump(include=names)),
        bundles=len(evidence.bundles),
        runs=len(evidence.runs),
        tables=len(evidence.tables),
    )


def differences(old: Subject, new: Subject) -> list[FiredTrigger]:
    values = (FiredTrigger(trigger, old.value(trigger), new.value(trigger)) for trigger in Trigger)
    return [fired for fired in values if fired.old != fired.new]


def fired_since(signed: Subject, facts: Facts) -> list[FiredTrigger]:
    """List the triggers that have fired since this subject was signed, each once and in order."""
    first: dict[Trigger, FiredTrigger] = {}
    for fired in (*differences(signed, subject_of(facts)), *_in_later_bundles(signed, facts)):
        first.setdefault(fired.trigger, fired)
    return [first[trigger] for trigger in Trigger if trigger in first]


def _in_later_bundles(signed: Subject, facts: Facts) -> Iterator[FiredTrigger]:
    """Find triggers in bundles that came after the sign-off.

    An import changes neither the chosen bundle nor its versions, yet may bring newer ones.
    """
    bundles = facts.evidence.bundles
    known = {bundle.contract for bundle in bundles[: signed.bundles]}
    for bundle in bundles[signed.bundles :]:
        if bundle.damaged:
            continue
        if bundle.contract not in known:
            yield FiredTrigger(Trigger.BUNDLE, signed.contract, bundle.contract)
        later = Subject(seen=bundle.setting)
        for field in FIELDS:
            old, new = signed.in_evidence(field), later.in_evidence(field)
            if old and new and old != new:
                yield FiredTrigger(field, old, new)


def fired_triggers(facts: Facts) -> list[FiredTrigger]:
    """List the triggers fired since the last sign-off, whether or not it still stands."""
    signed = facts.history.signed
    return fired_since(signed[-1].subject, facts) if signed else []
