"""The few figures on page one, with labels that need no glossary.

Each takes its value and tone from the tile that the window shows, and words the rest anew.
"""

from dataclasses import replace
from decimal import Decimal

from workbench.base.formatting import count, joined, percent, sentence
from workbench.decision.assessment import Assessment
from workbench.document.blocks import Tile
from workbench.document.tone import Tone
from workbench.report import figures
from workbench.report.words import risk_is_unstated
from workbench.rules.metric import Metric
from workbench.rules.sprint.coverage import consequential
from workbench.rules.sprint.sprint import Sprint
from workbench.rules.trials.fault_matrix import FaultStatus

_USUAL, _MOST = 4, 5
_SILENT = "Wrong, yet reported done"
_VERIFIED = "Ordinary work done right"
_OVER_HALTS = "Needless stops"
_SIGNED_LABELS = {
    "sprint.silent_incorrect_successes": _SILENT,
    "sprint.verified_rate": _VERIFIED,
    "sprint.over_halt_rate": _OVER_HALTS,
    "sprint.trials": "Test runs",
    "sprint.effect_coverage": "Risky steps that check their result",
    "economics.payback_months": "Months to pay back, as expected",
}


def customer_tiles(assessment: Assessment) -> list[Tile]:
    """Choose four figures, or five where so many are adverse."""
    tiles = _most_telling_first(assessment)
    adverse = sum(tile.tone in (Tone.BAD, Tone.WARN) for tile in tiles)
    return figures.keep_adverse_tiles(tiles, _MOST if adverse > _USUAL else _USUAL)


def _most_telling_first(assessment: Assessment) -> list[Tile]:
    if assessment.rule_changes:
        return figures.signed_tiles(assessment.metrics, _SIGNED_LABELS)
    sprint = assessment.sprint
    headlines = [annex.headline for _, annex in assessment.annexes]
    major = [each.plain for each in headlines if not each.is_minor]
    minor = [each.plain for each in headlines if each.is_minor]
    if not sprint.is_workflow:
        return [*major, _payback(sprint), *minor]
    main = [_silent(sprint), _verified(sprint), _faults(sprint), _payback(sprint)]
    return [*main, _over_halts(sprint), *major, _guarded(sprint), *minor]


def _worded(tile: Tile, label: str, *sentences: str) -> Tile:
    return replace(tile, label=label, detail=joined(*map(sentence, sentences), by="\n"))


def _likely_range(metric: Metric) -> str:
    return f"Likely range {metric.as_interval()}" if metric.as_interval() else ""


def _silent(sprint: Sprint) -> Tile:
    tile, unchecked = figures.silent_tile(sprint), sprint.tally.unchecked_successes
    if loose := figures.silent_without_case(sprint):
        return _worded(tile, _SILENT, f"We found {len(loose):,} in runs outside the planned tests")
    if not sprint.tally.metrics["silent_incorrect_successes"].is_measured:
        reported = count(unchecked, "reported success", "reported successes")
        said = (
            f"{reported} had no check in your records" if unchecked else "No run reported success"
        )
        return _worded(tile, _SILENT, said)
    more = f"{unchecked:,} more had no check" if unchecked else ""
    return _worded(tile, _SILENT, "Of the reported successes that we checked in your records", more)


def _verified(sprint: Sprint) -> Tile:
    tile, tally = figures.verified_tile(sprint), sprint.tally
    metric, unchecked = tally.metrics["verified_rate"], len(tally.unchecked)
    target = f"target {percent(sprint.facts.project.plan.targets.verified_rate)}"
    if not metric.is_measured:
        return _worded(tile, _VERIFIED, target)
    if sprint.against_targets.awaits_checks:
        runs = f"{unchecked:,} of {len(tally.should_verify):,} runs unchecked"
        return _worded(tile, _VERIFIED, f"{runs}; {target}")
    runs = joined(
        f"{metric.as_share()} runs",
        f"{len(tally.samples.covered):,} of them by a sample" if tally.samples.covered else "",
        f"{unchecked:,} unchecked" if unchecked else "",
    )
    likely = "" if figures.is_upper_bound(sprint) else _likely_range(metric)
    return _worded(tile, _VERIFIED, f"{runs}; {target}", likely)


def _over_halts(sprint: Sprint) -> Tile:
    metric = sprint.tally.metrics["over_halt_rate"]
    rate = f"{metric.as_rate()} of runs" if metric.is_measured else ""
    limit = f"limit {percent(sprint.facts.project.plan.targets.over_halt_rate)}"
    tile = figures.over_halt_tile(sprint)
    return _worded(tile, _OVER_HALTS, joined(rate, limit, by="; "), _likely_range(metric))


def _faults(sprint: Sprint) -> Tile:
    staged = sum(row.is_exercised for row in sprint.faults)
    waived = sum(row.status is FaultStatus.WAIVED for row in sprint.faults)
    wrong = sum(trial.left_wrong_record for row in sprint.faults for trial in row.trials)
    tile = _worded(
        figures.fault_tile(sprint),
        "Staged faults handled",
        f"{count(staged, 'kind')} of fault, caused on purpose" if staged else "No fault was staged",
        f"We left out {count(waived, 'kind')}" if waived else "",
        f"{count(wrong, 'run')} still left a wrong record" if wrong else "",
    )
    # A stop that the rules accept may still leave a wrong record, which is nothing green.
    return replace(tile, tone=Tone.WARN) if wrong and tile.tone is Tone.GOOD else tile


def _guarded(sprint: Sprint) -> Tile:
    tile, steps = figures.guarded_tile(sprint), consequential(sprint.steps)
    unstated = sum(map(risk_is_unstated, sprint.steps))
    unrated = f"Nobody has rated the risk of {count(unstated, 'step')}" if unstated else ""
    if not steps:
        return _worded(tile, "Risky steps", unrated)
    if tile.tone is Tone.INFO:
        tile = replace(tile, value="Not known")  # "0 of 1" would say that a safeguard is absent.
    meaning = "A risky step saves, submits or pays"
    return _worded(tile, "Risky steps safeguarded", meaning, unrated)


def _months(months: Decimal | None) -> str:
    """A forecast is not good to the hundredth of a month."""
    return "Never" if months is None else f"{max(months, Decimal('0.1')):,.1f} months"


def _payback(sprint: Sprint) -> Tile:
    tile, model, label = figures.economics_tiles(sprint)[-1], sprint.economics, "To pay back"
    if sprint.facts.withheld_economics:
        return _worded(tile, label, "This copy leaves the economics out")
    if model is None:
        return _worded(tile, label, "Some costs or savings were not given")
    tile = replace(tile, value=_months(model.conservative.payback_months))
    if not model.has_worse_case:
        return _worded(tile, label, "As expected", "No worse case was given")
    expected = _months(model.expected.payback_months).lower()
    return _worded(tile, label, "A cautious forecast", f"Expected: {expected}")
