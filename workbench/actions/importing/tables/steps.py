"""A steps table as the steps of a workflow whose bundle lists none."""

from workbench.base.jsonio import digest_of
from workbench.model.evidence.bundle import Step
from workbench.model.evidence.vocabulary import Presence
from workbench.model.project.workflow import TypedStep
from workbench.rules.rows import Rows

_PRESENCE = {True: Presence.PRESENT, False: Presence.ABSENT}


def steps_of_rows(rows: Rows) -> tuple[Step, ...]:
    steps = []
    for values in rows.each(*rows.columns):
        fields = {
            name: _PRESENCE[value] if isinstance(value, bool) else value
            for name, value in zip(rows.columns, values, strict=True)
            if value is not None
        }
        step = TypedStep.model_validate(fields).as_step()
        # A class that was confirmed must not outlive a correction that proposes another.
        fingerprint = digest_of([step.fingerprint, step.risk, step.effect])
        steps.append(step.model_copy(update={"fingerprint": fingerprint}))
    return tuple(steps)
