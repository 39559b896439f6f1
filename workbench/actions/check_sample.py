"""Drawing a random sample of the reported successes that nobody has checked."""

import random
import secrets
from collections import Counter
from collections.abc import Iterator

from workbench.actions.session import Session
from workbench.base.errors import Refusal
from workbench.model.history import CheckSample
from workbench.model.journal import Event
from workbench.rules.sprint.sprint import Sprint
from workbench.rules.trials.trial import Outcome, RunStatus, Trial

DEFAULT_SIZE = 59
"""The fewest right records that bound the share of wrong ones at 5%, with 95% confidence."""
_LEAST_IN_A_CASE = 3


def can_be_sampled(sprint: Sprint) -> Iterator[Trial]:
    """The unchecked successes that came in after the last draw. No run is drawn for twice."""
    facts = sprint.facts
    start = max((sample.end for sample in facts.history.samples), default=0)
    trials = (sprint.trial_by_id.get(run.id) for run in facts.evidence.runs[start:])
    return (
        trial
        for trial in trials
        if trial and trial.outcome is Outcome.UNVERIFIED and trial.status is not RunStatus.VOID
    )


def draw_sample(session: Session, size: int = DEFAULT_SIZE) -> CheckSample:
    """Draw the sample and put it on record. Nobody chooses the seed, and it cannot be undone."""
    sprint = session.assessment.sprint
    population = list(can_be_sampled(sprint))
    if size < 1:
        raise Refusal("A sample needs at least one run.")
    if not population and sprint.facts.history.samples:
        raise Refusal("A sample has been drawn already, and no unchecked success came in since.")
    if not population:
        raise Refusal("No reported success awaits a check, so there is nothing to draw from.")
    seed = secrets.randbits(32)
    random.Random(seed).shuffle(population)
    drawn = population[:size]

    checked = (trial for trial in sprint.tally.counted if trial.claims_success and trial.found)
    in_case = Counter(trial.case_id for trial in (*drawn, *checked))
    added = []
    for trial in population[size:]:
        if in_case[trial.case_id] < _LEAST_IN_A_CASE:
            in_case[trial.case_id] += 1
            added.append(trial)
    sample = CheckSample(
        seed=seed,
        start=max((sample.end for sample in sprint.facts.history.samples), default=0),
        end=len(session.evidence.runs),
        drawn=tuple(sorted(trial.id for trial in drawn)),
        added=tuple(sorted(trial.id for trial in added)),
    )
    session.record([(Event.SAMPLE, {"by": session.user, "sample": sample.dump_non_defaults()})])
    return sample
