"""A record-checks table, joined to the trials of the project, wherever those came from."""

import re
from collections import defaultdict
from functools import cached_property

from workbench.actions.importing.tables.ledger import Ledger, RunChange
from workbench.actions.importing.tables.run_records import build_checks
from workbench.actions.importing.tables.trials import Cause, still_wrong
from workbench.actions.rulings import why_not_second_person
from workbench.actions.session import Session
from workbench.base.formatting import count, listing
from workbench.model.evidence.table import RUN_ID_COLUMN
from workbench.model.evidence.vocabulary import Found
from workbench.rules.sprint.sprint import Sprint
from workbench.rules.sprint.table_kinds import trial_name
from workbench.rules.trials.trial import RunStatus, Trial

_QUALIFIER = re.compile(r"[./]|::")


class _NoMatch(Exception):
    """Holds the column, the cause and the value."""


class _Finder:
    def __init__(self, sprint: Sprint) -> None:
        self._by_id = sprint.trial_by_id
        self._by_case: dict[str, dict[str, list[Trial]]] = defaultdict(dict)
        for trial in sprint.trials:
            if trial.run.left_out and not trial.run.trial:
                continue  # It has no number, and only its run id can name it.
            for case_id in _cases_of(trial):
                self._by_case[case_id].setdefault(trial_name(trial.run.trial), []).append(trial)

    @cached_property
    def _by_reference(self) -> dict[str, list[Trial]]:
        found = defaultdict(list)
        for trial in self._by_id.values():
            if trial.run.reference:
                found[_plain(trial.run.reference)].append(trial)
        return found

    @cached_property
    def _spellings(self) -> dict[str, list[str]]:
        """The cases by each way to write them: in any capitals, and without suite or task."""
        found = defaultdict(list)
        for case in self._by_case:
            starts = (0, *(mark.end() for mark in _QUALIFIER.finditer(case)))
            for start in starts:
                found[case[start:].casefold()].append(case)
        return found

    def find(
        self, case_id: str | None, number: str | None, run_id: str | None, reference: str | None
    ) -> Trial:
        if reference and not (number or run_id) and (self._by_reference or not case_id):
            return self._with_reference(reference, case_id)
        if case_id:
            trial = self._in_case(case_id, number, run_id)
        elif run_id in self._by_id:
            trial = self._by_id[run_id]
        elif run_id:
            raise _NoMatch("run_id", "is no run of the project", run_id)
        else:
            raise _NoMatch("case_id", "it is blank. Give a case and trial, or a reference", "")
        own = trial.run.reference
        if reference and own and _plain(reference) != _plain(own):
            raise _NoMatch("reference", f"is not that of {trial.id}, which is {own}", reference)
        return trial

    def _with_reference(self, reference: str, case_id: str | None) -> Trial:
        found = self._by_reference.get(_plain(reference), [])
        if case_id:
            found = [t for t in found if case_id.casefold() in map(str.casefold, _cases_of(t))]
        if not found:
            raise _NoMatch(
                "reference", f"is that of no trial of {case_id or 'the project'}", reference
            )
        found = [trial for trial in found if trial.run.reference == reference] or found
        found = [trial for trial in found if trial.status is not RunStatus.VOID] or found
        # Where an item ran again after a failure, the record is that of the run that succeeded.
        found = [trial for trial in found if trial.claims_success] or found
        if len(found) > 1:
            cause = f"matches several trials ({listing(t.id for t in found)}). Give the run_id"
            raise _NoMatch("reference", cause, reference)
        return found[0]

    def _in_case(self, case_id: str, number: str | None, run_id: str | None) -> Trial:
        named = self._by_id.get(run_id or "")
        if named and _as_typed(case_id) in map(_as_typed, _cases_of(named)):
            own_number = trial_name(named.run.trial)
            if _as_typed(number or "") == _as_typed(own_number):
                return named
        cases = [case_id] if case_id in self._by_case else self._spellings.get(case_id.casefold())
        if not cases:
            raise _NoMatch("case_id", "is no case that has trials in the project", case_id)
        if run_id:
            trial = self._by_id.get(run_id)
            fits = trial and not _cases_of(trial).isdisjoint(cases)
            if trial and fits and (not number or trial_name(trial.run.trial) in ("", number)):
                return trial
            raise _NoMatch("run_id", "is no run of this case and trial", run_id)
        if len(cases) > 1:
            raise _NoMatch("case_id", f"matches several cases: {listing(cases)}", case_id)
        numbered = self._by_case[cases[0]]
        if number is None or (number == "1" and list(numbered) == [""]):
            found = [trial for trials in numbered.values() for trial in trials]
        else:
            found = numbered.get(number, [])
        if len(found) == 1:
            return found[0]
        if found:
            ids, needed = listing(t.id for t in found), "run_id" if number else "trial or run_id"
            cause = f"matches several trials ({ids}). Give the {needed}"
            raise _NoMatch("trial", cause, f"{case_id} {number or ''}".strip())
        known = listing(name or listing(t.id for t in own) for name, own in numbered.items())
        raise _NoMatch("trial", f"matches no trial of {case_id}, which has {known}", number)


def _cases_of(trial: Trial) -> set[str]:
    return {trial.case_id, trial.whole_case}


def _plain(reference: str) -> str:
    return _as_typed(reference).casefold()


def _as_typed(name: str) -> str:
    """Drop what a spreadsheet may add to the start of a name, or take from it."""
    return name.removeprefix("'").lstrip("0")


def take_checks(change: RunChange, ledger: Ledger) -> None:
    """Add a record check for each new or changed row, or refuse the rows that match no trial."""
    rows, old_ids = change.rows, change.old[RUN_ID_COLUMN]
    change.run_ids = {new: old_ids[old] for new, old in change.kept.items()}
    names = list(rows.each("case_id", "trial", "run_id", "reference"))
    values = list(rows.each("record_correct", "checked_by", "how", "corrects"))
    finder = _Finder(ledger.sprint())
    causes: list[Cause] = []
    checked, accused = [], []
    for row in sorted([*change.added, *change.changed]):
        is_correct, by, how, corrects = values[row]
        if is_correct is None:
            continue
        try:
            trial = finder.find(*names[row])
            if corrects:
                _refuse_unless_second_person(trial, by, how, ledger.session)
        except _NoMatch as error:
            column, cause, value = error.args
            causes.append((row, column, cause, value))
            continue
        change.run_ids[row] = trial.id
        checked.append(row)
        if is_correct and not corrects and trial.found is Found.WRONG:
            accused.append(trial.id)
    if causes:
        raise change.refusal(causes)
    run_ids = [change.run_ids[row] for row in checked]
    ledger.checks += build_checks(rows.at(checked), run_ids, change.id, ledger.session.user)
    was, now = change.old["record_correct"], rows["record_correct"]
    blanked = [old for new, old in change.changed.items() if now[new] is None]
    accused += [old_ids[old] for old in (*change.removed, *blanked) if was[old] is False]
    if accused:
        change.notes.append(still_wrong(accused))
    if blank := sum(value is None for value in now):
        change.notes.append(f"No check was made of {count(blank, 'row')}: record_correct is blank.")
    ledger.withdraw_confirmations(change)


def _refuse_unless_second_person(
    trial: Trial, by: str | None, how: str | None, session: Session
) -> None:
    if not by or not how:
        raise _NoMatch("how" if by else "checked_by", "a correction needs it, and it is blank", "")
    if cause := why_not_second_person(trial, by, session):
        raise _NoMatch("checked_by", cause.rstrip("."), "")
