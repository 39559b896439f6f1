"""Like trials, counted together and described once. Each one's own row is in trials.csv."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from operator import attrgetter

from workbench.base.formatting import count, joined, listing, lower_first, sentence
from workbench.document.blocks import Block, Cell, Column, Heading, Table
from workbench.model.evidence.vocabulary import Found
from workbench.report import words
from workbench.report.edition import Edition
from workbench.report.sections.common import Row
from workbench.rules.finding import refs
from workbench.rules.sprint.sprint import Sprint
from workbench.rules.trials.trial import Judgement, Outcome, Trial

MOST_NAMED = 200
"""Adverse trials that a table names."""
_MOST_GROUPS = 40
_MOST_REASONS = 3
_MOST_LINES = 4
_LEAST_NAMED = 3
_NAMED_IN_FULL = 6
_RECORDS = {
    None: "record not checked",
    Found.RIGHT: "record right",
    Found.NOTHING: "nothing written",
    Found.WRONG: "record wrong",
}
_USUAL_WORDS = {
    Outcome.VERIFIED: ("verified", "success"),
    Outcome.UNVERIFIED: ("success",),
    Outcome.SILENT_INCORRECT_SUCCESS: ("verified", "success"),
    Outcome.HALT: ("halt", "halted", "business exception"),
    Outcome.FAILURE: ("failure", "failed"),
}

Group = list[Trial]


def like_trials(trials: Iterable[Trial], sprint: Sprint) -> list[Group]:
    """Group the trials that ended alike: the gravest group first, and then the largest."""
    covered = sprint.tally.samples.covered
    groups: dict[object, Group] = {}
    for trial in trials:
        run, stop = trial.run, trial.run.stop
        ending = (
            (trial.case_id, trial.status, trial.outcome, trial.judgement, trial.concern),
            (trial.is_over_halt, trial.exception, trial.found, trial.wrote, trial.id in covered),
            (run.reported, run.as_logged, run.engine_outcome, run.profile, run.unfinished),
            (stop.cause, stop.step_id) if stop else None,
            words.effects_text(trial, sprint) if run.effects or run.steps else "",
            trial.left_wrong_record,
        )
        groups.setdefault(ending, []).append(trial)
    parts = [part for group in groups.values() for part in _by_reason(group)]
    return sorted(parts, key=lambda group: (group[0].concern, -len(group)))


def _by_reason(group: Group) -> list[Group]:
    """Part a group by its stated reasons, unless they are many, as when each names its item."""
    parts: dict[str, Group] = {}
    for trial in group:
        parts.setdefault(words.stop_text(trial), []).append(trial)
    return list(parts.values()) if len(parts) <= _MOST_REASONS else [group]


def reasons_text(group: Group, sprint: Sprint) -> str:
    """The violated expectation. Of many different ones, the commonest."""
    reasons = Counter(words.stop_text(trial, sprint) for trial in group)
    if len(reasons) == 1:
        return next(iter(reasons))
    commonest = "; ".join(f"{text} ({n:,})" for text, n in reasons.most_common(2) if text)
    return f"{len(reasons):,} different reasons, such as: {commonest}"


def _tool_text(trial: Trial) -> str:
    """What the tool itself reported, where that is not plain from the outcome."""
    said = words.tool_outcome(trial.run)
    if said == words.NOT_RECORDED or said.lower() in _USUAL_WORDS.get(trial.outcome, ()):
        return ""
    return f"the tool said ‘{lower_first(said)}’"


def evidence_text(trial: Trial, sprint: Sprint) -> str:
    """What the record check, the effect checks and the tool had to say."""
    record = _RECORDS[trial.found]
    if trial.outcome is Outcome.SILENT_INCORRECT_SUCCESS:
        is_absent = trial.found is Found.NOTHING
        record = f"reported as done, yet the record is {'missing' if is_absent else 'wrong'}"
    elif trial.id in sprint.tally.samples.covered:
        record = "the random sample stands in for a record check"
    label, effects = "effects", words.effects_text(trial, sprint)
    if trial.is_adverse:
        label, effects = "the run's own checks", words.effects_by_verdict(trial, sprint)
    effects = f"{label}: {lower_first(effects)}" if effects else ""
    return joined(record, effects, _tool_text(trial), by="; ")


def _full_name(trial: Trial) -> str:
    reference = words.reference_of(trial)
    return f"{reference} ({trial.id})" if reference else trial.id


def names(trials: Sequence[Trial], most: int, name: Callable[[Trial], str] = _full_name) -> str:
    """Name so many trials, and count the rest."""
    more = [f"{len(trials) - most:,} more"] if len(trials) > most else []
    return listing([*map(name, trials[:most]), *more], most + 1)


def others_cell(trials: Sequence[Trial], sprint: Sprint, *, named: bool = False) -> Cell:
    """Describe the trials that are not adverse, with a line for each way in which they ended."""
    others = [trial for trial in trials if not trial.is_adverse]
    groups = like_trials(others, sprint)
    lines = []
    for group in groups[:_MOST_LINES]:
        first = group[0]
        remark = "" if first.judgement is Judgement.UNDECIDED else words.outcome_cell(first).detail
        reason = "" if first.exception else reasons_text(group, sprint)
        line = joined(*map(sentence, (reason, remark, evidence_text(first, sprint))), by=" ")
        is_all = len(group) == len(trials)
        lines.append(line if is_all else f"{words.observed_text(group)}: {line}")
    if rest := sum(map(len, groups[_MOST_LINES:])):
        lines.append(f"{count(rest, 'more trial')}: see trials.csv.")
    if adverse := len(trials) - len(others):
        lines.insert(0, f"{adverse:,} went wrong: see above.")
    return Cell("\n".join(lines) or words.NONE, detail=names(others, 3) if named else "")


def adverse_trials(trials: Iterable[Trial], sprint: Sprint, edition: Edition) -> Iterator[Block]:
    if table := adverse_table(trials, sprint, edition, MOST_NAMED):
        yield Heading("Trials that went wrong")
        yield table


def adverse_table(
    trials: Iterable[Trial], sprint: Sprint, edition: Edition, most_named: int
) -> Table | None:
    """Tabulate the adverse trials, if any. The worst are named, and all are counted."""
    groups = like_trials(filter(attrgetter("is_adverse"), trials), sprint)
    if not groups:
        return None
    shown, cut = groups[:_MOST_GROUPS], groups[_MOST_GROUPS:]
    budget = _name_budget(shown, most_named)
    rows = [_adverse_row(g, most, sprint, edition) for g, most in zip(shown, budget, strict=True)]
    rest = [trial for group in cut for trial in group]
    note = f"Not in the table: {words.observed_text(rest)}. " if rest else ""
    is_whole = sum(budget) == sum(map(len, groups))
    columns = [
        Column("Outcome and case", 2.6),
        Column("Trials", 0.95, numeric=True),
        Column("What happened, and to which", 9),
    ]
    return Table(columns, rows, "" if is_whole else f"{note}trials.csv names every one.")


def _name_budget(groups: list[Group], total: int) -> list[int]:
    """Say how many of each group to name: a few of each, then the gravest, evenly among equals."""
    budget = [min(len(group), _LEAST_NAMED) for group in groups]
    for concern in sorted({group[0].concern for group in groups}):
        equals = [place for place, group in enumerate(groups) if group[0].concern == concern]
        # The smallest go first, so that what they do not need is left for the others.
        for waiting, place in reversed(list(enumerate(equals, start=1))):
            share = max(0, total - sum(budget)) // waiting
            budget[place] = min(len(groups[place]), budget[place] + share)
    return budget


def _adverse_row(group: Group, most: int, sprint: Sprint, edition: Edition) -> Row:
    def short_name(trial: Trial) -> str:
        # A reviewer's references are placeholders, so the run's id says more.
        return (edition.raw and trial.run.reference) or trial.id

    first, exhibits = group[0], edition.see(refs("run", (trial.id for trial in group)))
    items = dict.fromkeys(edition.items[trial.id] for trial in group if trial.id in edition.items)
    worked_on = f"worked on {listing(items, _NAMED_IN_FULL)}" if items else ""
    parts = (worked_on, reasons_text(group, sprint), evidence_text(first, sprint), exhibits)
    happened = joined(*map(sentence, parts), by=" ")
    if most <= _NAMED_IN_FULL:
        told = Cell(f"{happened}\n{names(group, most)}")
    else:
        told = Cell(happened, detail=names(group, most, short_name))
    outcome, fault = words.outcome_cell(first), sprint.case_by_id[first.case_id].fault
    case = f"{first.case_id} ({fault.label.lower()})" if fault else first.case_id
    return replace(outcome, detail=joined(outcome.detail, case, by="\n")), f"{len(group):,}", told
