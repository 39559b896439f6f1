"""Findings from what the engine says of its own runs."""

from collections.abc import Iterator

from workbench.model.evidence.vocabulary import EngineOutcome, Profile, Reported
from workbench.rules.finding import SPRINT_RULES, Finding
from workbench.rules.trials.findings import about_trials
from workbench.rules.trials.tally import Tally
from workbench.rules.trials.trial import Trial

_NOT_FOR_PRODUCTION = (Profile.DEMO, Profile.OTHER)


def engine_left_unverified(trial: Trial) -> bool:
    """Whether the engine finished the run, awaits no later check, and did not verify it."""
    run = trial.run
    is_unverified = run.engine_outcome is EngineOutcome.COMPLETED_UNVERIFIED
    return is_unverified and run.reported is not Reported.AWAITING_CHECK


def engine_findings(tally: Tally) -> Iterator[Finding]:
    told = [trial for trial in tally.counted if trial.run.profile or trial.run.engine_outcome]
    yield from about_trials(
        SPRINT_RULES["profile-not-for-production"],
        [trial for trial in told if trial.run.profile in _NOT_FOR_PRODUCTION],
        "The engine made {trials} under its demo profile, or under one that is not known to "
        "enforce the guards of production.",
    )
    # Under the demo profile the engine verifies nothing, and the finding above says so.
    others = (trial for trial in told if trial.run.profile is not Profile.DEMO)
    yield from about_trials(
        SPRINT_RULES["engine-does-not-verify"],
        list(filter(engine_left_unverified, others)),
        "The engine itself called {trials} unverified. Only a check from outside the run "
        "can confirm such a run.",
    )
