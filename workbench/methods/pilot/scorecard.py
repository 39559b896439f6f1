"""The pilot's results with their stops and lane decisions."""

from dataclasses import dataclass

from workbench.methods.common.definitions import definition
from workbench.methods.pilot.results import Results, measure
from workbench.methods.pilot.settings import LaneDecision, StopCondition
from workbench.methods.pilot.stops import Raised, Verdict, ceiling, raised_stops, warning_signs
from workbench.model.facts import Facts
from workbench.rules.sprint.sprint import Sprint

RECORD_LABELS: dict[str, str] = definition("pilot")["labels"]["decision_record"]


@dataclass(frozen=True)
class PilotResult:
    results: Results
    stops: list[Raised]
    unruled: dict[StopCondition, str]
    """Warning signs that nobody has looked into."""
    verdicts: dict[str, Verdict]

    def decided(self, decision: LaneDecision) -> list[str]:
        return [lane for lane, verdict in self.verdicts.items() if verdict.decision is decision]

    @property
    def rules_out_production(self) -> str:
        in_use = self.decided(LaneDecision.ADVISORY) + self.decided(LaneDecision.AUTHORITY_REVIEW)
        if in_use or self.results.registered.informational:
            return ""
        return "no lane of the measurement pilot goes beyond shadow"


def judge(facts: Facts, sprint: Sprint) -> PilotResult:
    results = measure(facts)
    stops = raised_stops(results)
    settled = {*results.settings.stops, *(raised.stop for raised in stops)}
    signs = warning_signs(results, sprint.binding)
    unruled = {stop: why for stop, why in signs.items() if stop not in settled}
    verdicts = {
        name: Verdict(*ceiling(results, result, stops), result.record.decision)
        for name, result in results.lanes.items()
    }
    return PilotResult(results, stops, unruled, verdicts)
