"""The runs, records and steps that a finding is about, and what the evidence says of each."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from workbench.base.formatting import count, joined, listing, sentence, shorten
from workbench.model.evidence.reconciliation import Difference, DifferenceKind
from workbench.model.evidence.vocabulary import Found, StopCause
from workbench.report.words import step_name
from workbench.rules.finding import Finding
from workbench.rules.sprint.coverage import Allowance, Guard, StepCoverage
from workbench.rules.sprint.sprint import Sprint
from workbench.rules.trials.trial import Outcome, Trial

_KINDS = {
    DifferenceKind.MISSING: "reported as done, but there is no record",
    DifferenceKind.DUPLICATED: "entered more than once",
    DifferenceKind.DIFFERENT: "entered with a wrong value",
    DifferenceKind.WRITTEN_DESPITE_HALT: "the run stopped, yet there is a record",
    DifferenceKind.UNEXPECTED: "a record that nobody asked for",
    DifferenceKind.NOT_ATTEMPTED: "on the work list, but never attempted",
    DifferenceKind.UNCLEAR: "a value can be read in two ways",
}
_SAFEGUARDS = {
    Guard.IDENTITY: "check that the right record is open",
    Guard.EFFECT: "check that the change was saved",
    Guard.STRENGTH: "confirm the change anywhere but on the screen",
    Guard.IDEMPOTENCY: "guard against entering an item twice",
}
_ABOUT_SAFEGUARDS = ("coverage-absent", "coverage-gap-permitted", "reconciliation-stands-in")
ABOUT_WRONG_RECORDS = (
    "silent-incorrect-success",
    "unreported-write",
    "halt-left-wrong-record",
    "unexpected-record",
)
_LONGEST_VALUE, _LONGEST_NAME, _ROOM_A_NAME = 60, 40, 22
_CURRENCY_LAST = re.compile(r"([-−]?\d[\d.,]*[.,]\d\d) ([A-Z]{3})")


@dataclass(frozen=True)
class Affected:
    trials: list[Trial]
    differences: list[Difference]
    """Those of the trials, or else the ones that belong to no trial."""
    steps: list[StepCoverage]
    """Those that lack a safeguard."""

    @property
    def wrong_trials(self) -> list[Trial]:
        return [trial for trial in self.trials if has_wrong_record(trial)]

    @property
    def wrong_records(self) -> int:
        """Count each record once, though several runs may have worked on it."""
        unasked = (d.reference for d in self.differences if d.kind is DifferenceKind.UNEXPECTED)
        return len({*(t.run.reference or t.id for t in self.wrong_trials), *unasked})


def has_wrong_record(trial: Trial) -> bool:
    is_silent = trial.claims_success and trial.found in (Found.WRONG, Found.NOTHING)
    return is_silent or trial.left_wrong_record


def _named(finding: Finding, kind: str) -> list[str]:
    parts = (ref.partition(":") for ref in dict.fromkeys(finding.evidence))
    return [name for lead, _, name in parts if lead == kind]


def affected_by(finding: Finding, sprint: Sprint) -> Affected:
    trials = [sprint.trial_by_id[n] for n in _named(finding, "run") if n in sprint.trial_by_id]
    for case in filter(None, map(sprint.case_by_id.get, _named(finding, "case"))):
        trials += (trial for trial in case.trials if trial.is_adverse)
    reconciled, explained = sprint.run_results.reconciled, sprint.facts.project.explanations
    if finding.code == "unexpected-record":
        unexpected = (d for d in reconciled.explainable if d.kind is DifferenceKind.UNEXPECTED)
        differences = [each for each in unexpected if each.reference not in explained]
    elif finding.code == "difference-explained":
        differences = [each for each in reconciled.explainable if each.reference in explained]
    else:
        # A check that a second person corrected leaves its difference on record.
        ids = {trial.id for trial in trials if trial.found is not Found.RIGHT}
        differences = [each for each in reconciled.differences if ids.intersection(each.runs)]
    steps = _named(finding, "step") if finding.code in _ABOUT_SAFEGUARDS else []
    return Affected(trials, differences, list(filter(None, map(sprint.step_by_id.get, steps))))


def wrong_records_in(findings: Iterable[Finding], sprint: Sprint) -> Affected:
    """Gather every wrong record that a finding stands for."""
    each = [affected_by(f, sprint) for f in findings if f.code in ABOUT_WRONG_RECORDS]
    trials = {trial.id: trial for found in each for trial in found.wrong_trials}
    differences = {id(d): d for found in each for d in found.differences}
    return Affected(list(trials.values()), list(differences.values()), [])


def _value(text: str) -> str:
    """Put a currency first, as everywhere in the report. The digits stay as they were written."""
    if amount := _CURRENCY_LAST.fullmatch(text):
        text = f"{amount[2]} {amount[1]}"
    return shorten(text, _LONGEST_VALUE) or "blank"


def _difference_line(difference: Difference, *, raw: bool) -> str:
    what = _KINDS[difference.kind]
    if not raw:
        return f"{listing(difference.runs, 3)}: {what}." if difference.runs else sentence(what)
    values = [
        f"{value.column} is {_value(value.found)} in your system, "
        f"but {_value(value.expected)} in the source"
        for value in difference.values
        if value.differs
    ]
    if values and difference.kind is DifferenceKind.DIFFERENT:
        what = "; ".join(values)
    elif difference.kind is DifferenceKind.DUPLICATED and difference.records > 1:
        what = (
            "entered twice" if difference.records == 2 else f"entered {difference.records:,} times"
        )
    stake = f" ({difference.stake} at stake)" if difference.stake else ""
    return f"{shorten(difference.reference, _LONGEST_NAME)}: {what}{stake}."


def _ending(trial: Trial) -> str:
    if trial.run.unfinished and not trial.claims_success:
        return "never finished"
    if trial.claims_success:
        return {
            Found.NOTHING: "reported as done, but nothing was saved",
            Found.WRONG: "reported as done, but the record is wrong",
            Found.RIGHT: "completed",
            None: "reported as done, and not checked in your records",
        }[trial.found]
    ended = "declined" if trial.run.declined else "stopped"
    ended = "failed" if trial.outcome is Outcome.FAILURE else ended
    return f"{ended}, and left a wrong or incomplete record" if trial.left_wrong_record else ended


def _names(names: list[str], most: int) -> str:
    """List fewer of them where they are long, so that what became of them stays in view."""
    short = [shorten(name, _LONGEST_NAME) for name in names]
    lists = (listing(short, limit) for limit in range(most + 2, 2, -1))
    return next((text for text in lists if len(text) <= most * _ROOM_A_NAME), listing(short, 2))


def _own_names(trials: list[Trial], items: Mapping[str, str]) -> list[str]:
    """Tests may use one input several times, and each of those runs counts as a record."""
    runs = Counter(items[trial.id] for trial in trials if trial.id in items)
    named = [f"{item} in {n:,} runs" if n > 1 else item for item, n in runs.items()]
    return [*named, *(t.run.reference or t.id for t in trials if t.id not in items)]


def item_lines(affected: Affected, most: int, items: Mapping[str, str], *, raw: bool) -> list[str]:
    """Say what became of each item, in at most so many lines and one that counts the rest.

    Only the customer's own edition has references and values. The other names the runs.
    """
    told = {run for difference in affected.differences for run in difference.runs}
    alike = defaultdict(list)
    for trial in sorted(affected.trials, key=lambda trial: trial.concern):
        if trial.id not in told:
            ending = joined(_ending(trial), "(staged fault)" if trial.in_fault_case else "", by=" ")
            alike[ending].append(trial)
    lines = [(_difference_line(each, raw=raw), 1) for each in affected.differences[:most]]
    for ending, trials in alike.items():
        names = _own_names(trials, items) if raw else [trial.id for trial in trials]
        lines.append((f"{_names(list(dict.fromkeys(names)), most)}: {ending}.", len(trials)))
    rest = len(affected.differences[most:]) + sum(number for _, number in lines[most:])
    return [*(line for line, _ in lines[:most]), *([f"And {rest:,} more."] if rest else [])]


def _step_name(step_id: str, sprint: Sprint) -> str:
    name = step_name(step_id, sprint)
    return f"step {name}" if name == step_id else f"the step {name}"


def step_line(step: StepCoverage, sprint: Sprint) -> str:
    def lacks(verb: str, *, is_known: bool) -> str:
        gaps = (gap for gap in step.gaps if (gap.allowance is not Allowance.UNKNOWN) is is_known)
        missing = listing((_SAFEGUARDS[gap.guard] for gap in gaps), joiner="or")
        return f"{verb} {missing}" if missing else ""

    said = lacks("does not", is_known=True), lacks("is not known to", is_known=False)
    return sentence(f"{_step_name(step.id, sprint)} {joined(*said, by=', and ')}")


def situation_lines(trials: Iterable[Trial], sprint: Sprint, most: int) -> list[str]:
    """Describe the cases in which the runs were made, the commonest first."""
    totals = Counter(trial.case_id for trial in trials if trial.case_id in sprint.case_by_id)
    lines = []
    for name, number in totals.most_common(most):
        case = sprint.case_by_id[name]
        described = case.description.strip() or (case.fault.description if case.fault else "")
        kind = "with a staged fault" if case.fault else "of ordinary work"
        what = f": {sentence(shorten(described, 240))}" if described else f", in the case {name}."
        lines.append(f"{count(number, 'run')} {kind}{what}")
    rest = len(totals) - len(lines)
    return [*lines, *([f"And {count(rest, 'other case')}."] if rest else [])]


def stop_lines(trials: Iterable[Trial], sprint: Sprint, most: int) -> list[str]:
    """Count the reasons that the tool gave for stopping, the commonest first."""
    reasons = Counter[str]()
    for trial in trials:
        if (stop := trial.run.stop) and (stop.reason or stop.cause is not StopCause.OTHER):
            is_typed = stop.cause not in (StopCause.OTHER, StopCause.BUSINESS_RULE, StopCause.CRASH)
            quoted = f"“{shorten(trial.run.declined_for or stop.reason, 200).removesuffix('.')}”"
            why = stop.cause.label if is_typed or not stop.reason else quoted
            reasons[
                joined(why, f"at {_step_name(stop.step_id, sprint)}" if stop.step_id else "")
            ] += 1
    lines = [f"{sentence(why)} ({count(n, 'run')})" for why, n in reasons.most_common(most)]
    rest = len(reasons) - len(lines)
    return [*lines, *([f"And {count(rest, 'other reason')}."] if rest else [])]
