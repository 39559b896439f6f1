"""Each run's case, and what that case expected, when the run came in."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from workbench.base.formatting import count, listing
from workbench.model.evidence.run import Run
from workbench.model.evidence.split import CaseSplit
from workbench.model.evidence.vocabulary import CLAIMS_SUCCESS, Expected
from workbench.model.facts import Facts
from workbench.model.journal import Event
from workbench.model.timeline import CaseLabel
from workbench.rules.as_found.ruling import RulingSummary
from workbench.rules.finding import refs
from workbench.rules.sprint.sprint import Sprint
from workbench.rules.trials.cases import Case
from workbench.rules.trials.trial import RunStatus


class _Label(NamedTuple):
    """A `CaseLabel` as a tuple, which is quick enough to compare for every run."""

    fault_class: str = ""
    expected: Expected = Expected.VERIFIED

    @classmethod
    def of(cls, label: CaseLabel | None) -> "_Label":
        return cls(label.fault_class, label.expected) if label else cls()


_DEFAULT = _Label()
_FirstLabel = tuple[str, _Label | None]
"""A run's first case, and that case's label then. None where the journal does not tell."""


def restore_labels(
    runs: Sequence[Run], facts: Facts, sprint: Sprint
) -> tuple[list[Run], list[RulingSummary]]:
    """Write its first case and label into each run that counts under another now."""
    first = _first_labels(runs, facts, sprint)
    now = {case.id: _label_of_case(case) for case in sprint.cases}
    labels_then: dict[str, set[_Label | None]] = {}
    for case_id, label in set(first.values()):
        labels_then.setdefault(case_id, set()).add(label)

    restored, moved, relabelled = [], [], {}
    trial_by_id = sprint.trial_by_id
    for run in runs:
        case_id, label = first.get(run.id, ("", None))
        trial = trial_by_id.get(run.id)
        is_moved = bool(case_id and trial and trial.whole_case != case_id)
        # A split moves nothing, yet a label on one of its parts is a new label for those runs.
        case_now = trial.case_id if trial and not is_moved else case_id
        is_relabelled = label is not None and label != now.get(case_now)
        if is_moved:
            moved.append(run.id)
            run = replace(run, case_id=case_id)
        if label and is_relabelled:
            if new := now.get(case_now):
                relabelled[case_now] = f"{case_now} from {_words(label)} to {_words(new)}"
            # Runs that came in under different labels are judged apart.
            name = case_id if len(labels_then[case_id]) == 1 else f"{case_id} ({_words(label)})"
            expected = None if label.fault_class else label.expected
            run = replace(run, case_id=name, fault_class=label.fault_class, expected=expected)
        restored.append(run)
    return restored, list(_rulings(moved, relabelled))


def _rulings(moved: list[str], relabelled: dict[str, str]) -> Iterator[RulingSummary]:
    if relabelled:
        text = f"the expected outcome changed for {listing(relabelled.values())}"
        yield RulingSummary(text, refs("case", relabelled), is_plan=True)
    if moved:
        text = f"{count(len(moved), 'run')} moved to another case ({listing(moved, 4)})"
        yield RulingSummary(text, refs("run", moved))


def _words(label: _Label) -> str:
    return f"the fault {label.fault_class}" if label.fault_class else label.expected.value


def _label_of_case(case: Case) -> _Label:
    if case.fault:
        return _Label(fault_class=case.fault.id)
    return _DEFAULT if case.expects_verified else _Label(expected=Expected.HALT)


def _first_labels(runs: Sequence[Run], facts: Facts, sprint: Sprint) -> dict[str, _FirstLabel]:
    """Replay the timeline. The bundle's word on a case outranks any other, and is left alone."""
    history, chosen = facts.history, sprint.binding.chosen
    default = _DEFAULT if history.timeline and not history.carried_unrecorded else None
    replay = _Replay(default, facts.evidence.splits)
    void = {trial.id for trial in sprint.tally.by_status[RunStatus.VOID]}
    attested = chosen.attested if chosen else {}

    def ours(some: Sequence[Run]) -> list[Run]:
        return [run for run in some if run.id not in void and run.report_sha256 not in attested]

    totals, arrived = (each.runs for each in facts.evidence.imports), 0
    for entry in history.timeline:
        replay.stated |= {name: _Label.of(label) for name, label in entry.cases.items()}
        replay.assign(entry.runs)
        if entry.event is Event.IMPORT:
            total = next(totals, arrived)
            replay.arrive(ours(runs[arrived:total]))
            if void:
                replay.shown |= {
                    r.case_id for r in runs[arrived:total] if r.fault_class or r.expected
                }
            arrived = total
    replay.arrive(ours(runs[arrived:]))
    declared = chosen.cases if chosen else {}
    if not declared:
        return replay.first
    return {
        run_id: (case_id, None if case_id in declared else label)
        for run_id, (case_id, label) in replay.first.items()
    }


class _Replay:
    """The labels in force, as the timeline is read from its start."""

    def __init__(self, default: _Label | None, splits: Sequence[CaseSplit]) -> None:
        self._parts = [part for split in splits for part in split.parts.items()]
        self.stated: dict[str, _Label] = {}
        self.first: dict[str, _FirstLabel] = {}
        self.shown: set[str] = set()
        """The cases that the runs of any bundle have labelled."""
        self._default = default
        self._in_evidence: dict[str, _Label] = {}
        self._assigned: dict[str, str] = {}
        self._loose: set[str] = set()

    def assign(self, cases: dict[str, str]) -> None:
        self._assigned |= cases
        for run_id, case_id in cases.items():
            if case_id and run_id in self._loose:
                self._loose.remove(run_id)
                self.first[run_id] = self._in_force(case_id)

    def arrive(self, runs: list[Run]) -> None:
        for run in runs:
            if (run.fault_class or run.expected) and run.case_id not in self._in_evidence:
                expected = None if run.fault_class else run.expected
                label = _Label(run.fault_class, expected or _DEFAULT.expected)
                self._in_evidence[run.case_id] = self._as_planned(run.case_id, label)
        in_force = cache(self._in_force)
        for run in runs:
            if case_id := run.case_id or self._assigned.get(run.id):
                self.first[run.id] = in_force(case_id)
            else:
                self._loose.add(run.id)
        self._hold_to_parts(runs)

    def _as_planned(self, case_id: str, label: _Label) -> _Label:
        """A file cannot change what the plan expects of a case. It may name the fault of a halt."""
        # Of a case that evidence has labelled, a statement gives only the description.
        planned = label if case_id in self.shown else self.stated.get(case_id, label)
        is_halt = label.fault_class and planned == _Label(expected=Expected.HALT)
        return label if is_halt else planned

    def _hold_to_parts(self, runs: list[Run]) -> None:
        """Keep a success under its part's label. A halt or failure stays under the whole case's.

        A column may follow from the outcome, so a part's label can never excuse what comes in.
        """
        labelled = [(self.stated.get(part, _DEFAULT), ids) for part, ids in self._parts]
        labels = {run: label for label, ids in labelled if label != _DEFAULT for run in ids}
        for run in runs if labels else ():
            if run.id in labels and run.reported in CLAIMS_SUCCESS:
                self.first[run.id] = (run.case_id, labels[run.id])

    def _in_force(self, case_id: str) -> _FirstLabel:
        label = self._in_evidence.get(case_id) or self.stated.get(case_id) or self._default
        return case_id, label
