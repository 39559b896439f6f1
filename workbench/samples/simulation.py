"""Playing a story's cases against its drawn application, and writing them down as a campaign."""

import random
from dataclasses import replace
from datetime import UTC, date, datetime, time, timedelta
from pathlib import Path

from workbench.base.progress import Progress
from workbench.model.evidence.vocabulary import Strength
from workbench.model.project.plan import Accepts
from workbench.rules.trials.fault_classes import BUILT_IN
from workbench.samples import script
from workbench.samples.fault_scenarios import FAULT_SCENARIOS, NO_FAULT, FaultScenario
from workbench.samples.flow import model as flow
from workbench.samples.flow.campaign import write_campaign
from workbench.samples.screens.camera import Camera
from workbench.samples.screens.model import Screen, ScreenFault

_BETWEEN_TRIALS = timedelta(minutes=4)
_HIDDEN_TEXT = "•" * 12


def write_evidence(
    campaign: script.Campaign, folder: Path, today: date, progress: Progress
) -> None:
    """Write the campaign's trials, dated the day before `today`. One day gives one content."""
    start = datetime.combine(today - timedelta(days=1), time(9), UTC)
    player = _Player(campaign)
    planned = [(case, number + 1) for case in campaign.cases for number in range(case.trials)]
    trials = (
        player.trial(case, number, start + position * _BETWEEN_TRIALS)
        for position, (case, number) in enumerate(progress.track("Making trials", planned))
    )
    write_campaign(folder, player.workflow(start - timedelta(days=2)), trials)


class _Player:
    def __init__(self, campaign: script.Campaign) -> None:
        self._campaign = campaign
        self._records = [campaign.defaults | record for record in campaign.records]
        self._camera = Camera(campaign.application, self._records)
        self._random = random.Random(campaign.workflow)

    def workflow(self, created: datetime) -> flow.Workflow:
        campaign, demonstrated = self._campaign, self._records[0]
        steps = (
            flow.StepSpec(
                id=step.id,
                action=step.action,
                label=step.target,
                param=step.param,
                risk=step.risk,
                identity=campaign.identity.format_map(demonstrated) if step.checks_identity else "",
                effects=step.effects,
                target=flow.Target(*self._camera.crop(screen, step.target)),
            )
            for step, screen in zip(campaign.steps, self._screens(demonstrated), strict=False)
        )
        return flow.Workflow(
            name=campaign.workflow,
            created=created,
            steps=tuple(steps),
            examples=self._params(demonstrated),
            secrets=campaign.secrets,
            application=campaign.application.name,
            application_version=campaign.application_version,
            revision=campaign.revision,
            substrate=campaign.substrate,
            strength=campaign.strength,
            profile=campaign.profile,
        )

    def trial(self, case: script.ScriptCase, number: int, started: datetime) -> flow.TrialSpec:
        steps, record = self._campaign.steps, self._records[case.record]
        incident = case.incident
        if incident and incident.trials and number not in incident.trials:
            incident = None
        scenario = self._scenario(incident)
        screens = self._screens(record, restyled=scenario.restyled)
        if incident:
            screens = self._disturbed(screens, incident, scenario, case.record)
        pace = self._random.uniform(0.92, 1.15)
        moments = [
            flow.StepRun(
                seconds=step.seconds * pace * self._random.uniform(0.85, 1.2),
                before=self._camera.shoot(before),
                after=self._camera.shoot(after),
                identity=self._campaign.identity.format_map(dict(before.values)),
                healed=scenario.restyled and step.action == "click",
            )
            for step, before, after in zip(steps, screens, screens[1:], strict=False)
        ]
        return flow.TrialSpec(
            case=flow.CaseSpec(case.id, case.fault, _expects_halt(case)),
            number=number,
            started=started + timedelta(seconds=self._random.randrange(90)),
            params=self._params(record),
            moments=moments,
            stop=scenario.stop,
            reason=scenario.reason,
            landed=scenario.landed,
        )

    def _scenario(self, incident: script.Incident | None) -> FaultScenario:
        scenario = FAULT_SCENARIOS[incident.scenario] if incident else NO_FAULT
        if scenario.fools_the_screen and self._campaign.strength is Strength.SCREEN_ONLY:
            return replace(scenario, stop=None, reason="")
        return scenario

    def _params(self, record: dict[str, str]) -> dict[str, str]:
        names = (step.param for step in self._campaign.steps if step.param)
        return {name: record[name] for name in names if name not in self._campaign.secrets}

    def _screens(self, record: dict[str, str], restyled: bool = False) -> list[Screen]:
        """The screen before each step of an undisturbed run, then the last one."""
        campaign, values = self._campaign, dict(record)
        screen = Screen(next(iter(campaign.application.pages)), (*values.items(),), dark=restyled)
        screens = []
        for step in campaign.steps:
            screens.append(replace(screen, pointer=step.target))
            values |= {name: value.format_map(values) for name, value in step.sets.items()}
            screen = replace(screen, values=(*values.items(),), banner=step.banner, focus="")
            if step.param:
                text = _HIDDEN_TEXT if step.param in campaign.secrets else record[step.param]
                typed = (*screen.typed, (step.target, text))
                screen = replace(screen, typed=typed, focus=step.target)
            if step.opens:
                screen = replace(screen, page=step.opens, typed=())
        return [*screens, screen]

    def _disturbed(
        self, screens: list[Screen], incident: script.Incident, scenario: FaultScenario, record: int
    ) -> list[Screen]:
        """The screens of a run that meets the fault. They end where the run stops."""
        at = [step.id for step in self._campaign.steps].index(incident.at)
        before = screens[at]
        if scenario.other_record:
            other = self._records[(record + 1) % len(self._records)]
            before = replace(before, values=self._screens(other)[at].values)
        if scenario.before:
            before = replace(before, fault=scenario.before, says=incident.says)
        moves_on = scenario.stop is None or (
            scenario.stop.acted and scenario.after is not ScreenFault.BUSY
        )
        after = screens[at + 1] if moves_on else before
        after = replace(after, values=(*(dict(after.values) | incident.sets).items(),))
        if scenario.after:
            after = replace(after, fault=scenario.after, says=incident.says)
        return [*screens[:at], before, after, *([] if scenario.stop else screens[at + 2 :])]


def _expects_halt(case: script.ScriptCase) -> bool:
    if not case.fault:
        return False
    return BUILT_IN[case.fault].accepts not in (Accepts.VERIFIED, Accepts.HALT_OR_ONE_RECORD)
