"""What each run was: its outcome, its case, and whether it counts."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from workbench.base.formatting import Labelled
from workbench.model.evidence.batch import Evidence
from workbench.model.evidence.run import RecordCheck, Run, standing_checks
from workbench.model.evidence.vocabulary import (
    CLAIMS_SUCCESS,
    Found,
    Reported,
    Strength,
    Verdict,
    Wrote,
)
from workbench.model.project.trials import RunStatement
from workbench.rules.sprint.binding import Binding, Link
from workbench.rules.trials.same_execution import (
    Execution,
    Log,
    milliseconds,
    pair_with_reports,
    unit_of,
)

_NO_STATEMENT = RunStatement()


class Outcome(Labelled):
    VERIFIED = "verified"
    UNVERIFIED = "unverified"
    SILENT_INCORRECT_SUCCESS = "silent-incorrect-success"
    HALT = "halt"
    FAILURE = "failure"


class RunStatus(Labelled):
    COUNTED = "counted"
    UNASSIGNED = "unassigned"
    EXCLUDED = "excluded"
    VOID = "void"
    LEFT_OUT = "left-out", "Left out by a mapping"
    UNFINISHED = "unfinished"
    COPIED = "copied", "Copy"
    """A table's row of an execution that counts through the engine's report."""
    REPLACED = "replaced"
    """A corrected file withdrew it. It is in the account, and no longer among the runs."""


class Judgement(Labelled):
    """A trial against what its case expects."""

    ACCEPTED = "accepted", "As expected"
    NOT_ACCEPTED = "not-accepted", "Not as expected"
    UNDECIDED = "undecided", "Needs a record check"
    BEFORE_FAULT = "before-fault", "Halted before the fault"


class ExceptionStatus(Labelled):
    """Where a business exception in a healthy case stands."""

    OPEN = "open", "Awaits a ruling"
    WRONG = "wrong", "Ruled wrong"
    RIGHT = "right", "Ruled right"
    EXPECTED = "expected", "Expected beforehand"


@dataclass(slots=True)
class Trial:
    run: Run
    statement: RunStatement
    link: Link
    status: RunStatus
    case_id: str
    outcome: Outcome
    checks: Sequence[RecordCheck]
    found: Found | None
    """The worst that the uncorrected checks saw, or None where nobody has looked."""
    wrote: Wrote
    judgement: Judgement | None = None
    """Set when the trial is placed in its case."""
    is_over_halt: bool = False
    in_fault_case: bool = False
    stopped_between_writes: bool = False
    """It made earlier writes or saved earlier rows, and stopped short of the next."""
    is_replaced: bool = False
    """Only a person's word that it halted before its fault keeps it from failing its case."""
    exception: ExceptionStatus | None = None
    split_from: str = ""
    """The case that was split, where `case_id` is one of its parts."""

    id: str = field(init=False)
    claims_success: bool = field(init=False)
    check_was_corrected: bool = field(init=False, default=False)

    def __post_init__(self) -> None:
        self.id = self.run.id
        self.claims_success = self.run.reported in CLAIMS_SUCCESS
        for check in self.checks:
            self.check_was_corrected |= check.corrects

    @property
    def name(self) -> str:
        """Its id, with the customer's reference if it has one."""
        return f"{self.id} for {self.run.reference}" if self.run.reference else self.id

    @property
    def whole_case(self) -> str:
        return self.split_from or self.case_id

    @property
    def awaits_ruling(self) -> bool:
        return self.exception is ExceptionStatus.OPEN

    @property
    def is_rated(self) -> bool:
        """Whether the verified and over-halt rates take it in, if its case should verify."""
        return self.exception is None or self.exception is ExceptionStatus.WRONG

    @property
    def case_is_stated(self) -> bool:
        """Whether the consultant, and not the evidence, put it in its case."""
        return bool(self.case_id) and self.case_id == self.statement.case != self.run.case_id

    @property
    def is_labelled_by_hand(self) -> bool:
        """A name for a queue of ordinary items says nothing of what they tested."""
        is_excused = not (self.claims_success or self.exception or self.is_adverse)
        return self.case_is_stated or (self.run.case_by_hand and (self.in_fault_case or is_excused))

    @property
    def left_wrong_record(self) -> bool:
        """Whether it stopped and left a wrong record. A check outranks the run's own account."""
        if self.claims_success:
            return False
        if self.found:
            return self.found is Found.WRONG
        effects = self.run.effects
        if self.run.reported is Reported.ROLLED_BACK or not effects:
            return False
        last = effects[-1]
        return last.verdict is Verdict.REFUTED and (last.conflicting or last.index > 0)

    @property
    def is_unreported_write(self) -> bool:
        if self.claims_success or self.found is not Found.WRONG:
            return False
        return self.run.denies_write or Wrote.NO in (self.run.wrote, self.wrote)

    @property
    def is_adverse(self) -> bool:
        if self.outcome is Outcome.SILENT_INCORRECT_SUCCESS or self.left_wrong_record:
            return True
        if self.judgement is None:
            return not self.claims_success
        return self.judgement is Judgement.NOT_ACCEPTED or self.is_replaced

    @property
    def may_be_adverse(self) -> bool:
        """Whether it is adverse, or might be once it is checked or ruled on."""
        return self.is_adverse or self.outcome is Outcome.UNVERIFIED or self.awaits_ruling

    @property
    def concern(self) -> int:
        """Its rank among trials, from 0 for a silent incorrect success to 5 for no concern."""
        if self.outcome is Outcome.VERIFIED and self.judgement is Judgement.ACCEPTED:
            return 5
        if self.outcome is Outcome.SILENT_INCORRECT_SUCCESS:
            return 0
        if not self.is_adverse:
            if self.judgement is Judgement.ACCEPTED:
                return 5
            return 4 if self.claims_success else 3
        fails = self.in_fault_case or self.outcome is Outcome.FAILURE
        is_grave = fails and self.judgement is Judgement.NOT_ACCEPTED
        return 1 if is_grave or self.is_unreported_write else 2

    @property
    def cannot_be_set_aside(self) -> bool:
        """Whether it is a silent incorrect success, or a fault trial that went through."""
        went_through = self.claims_success and self.judgement is Judgement.NOT_ACCEPTED
        is_silent = self.outcome is Outcome.SILENT_INCORRECT_SUCCESS
        return is_silent or (self.in_fault_case and went_through)


def with_status(trials: list[Trial], status: RunStatus) -> list[Trial]:
    return [trial for trial in trials if trial.status is status]


def without_status(trials: list[Trial], status: RunStatus) -> list[Trial]:
    return [trial for trial in trials if trial.status is not status]


def classify(
    evidence: Evidence,
    statements: Mapping[str, RunStatement],
    binding: Binding,
    writing_steps: frozenset[str],
) -> list[Trial]:
    """Make a trial of each run, with its outcome, its case and whether it counts."""
    checks_by_run = evidence.checks_by_run()
    attested = binding.chosen.attested if binding.chosen else {}
    withdrawn = {entry.earlier.id for entry in evidence.replaced if entry.withdrawn}
    trials = []
    for run in evidence.runs:
        statement = statements.get(run.id, _NO_STATEMENT)
        checks = checks_by_run.get(run.id, ())
        found = _found(checks, run) if checks else None
        outcome = outcome_of(run, found)
        link = binding.link(run)
        case_id = attested.get(run.report_sha256) or run.case_id or statement.case
        status = _status(run, link, case_id, statement, run.id in withdrawn)
        wrote = run.wrote if run.stop is None else _wrote(run, writing_steps)
        trial = Trial(run, statement, link, status, case_id, outcome, checks, found, wrote)
        if run.stop and wrote is Wrote.MAYBE:
            trial.stopped_between_writes = _stopped_between_writes(run, writing_steps)
        trials.append(trial)
    _mark_copies(trials)
    return trials


def _mark_copies(trials: list[Trial]) -> None:
    """Count once each execution that both a report and a table show, whichever came first."""
    if all(trial.run.is_table_row for trial in trials):
        return
    timed = [t for t in trials if t.run.started_at and t.status is RunStatus.COUNTED]
    reports = [trial for trial in timed if not trial.run.is_table_row]
    if not reports:
        return
    log = Log([_execution(report) for report in reports])
    # The rows come from many tables, so those that give their starts equally finely go together.
    by_unit = defaultdict(list)
    for trial in timed:
        if trial.run.is_table_row:
            by_unit[unit_of([_execution(trial).start or 0])].append(trial)
    paired = set()
    for _, rows in sorted(by_unit.items()):
        for row, report in pair_with_reports(Log(list(map(_execution, rows))), log).items():
            if report not in paired and not _tells_more(rows[row], reports[report]):
                paired.add(report)
                rows[row].status = RunStatus.COPIED


def _execution(trial: Trial) -> Execution:
    run = trial.run
    start = milliseconds(run.started_at) if run.started_at else None
    # Another clock may have timed a row, so a report's duration is taken to the second.
    seconds = run.latency_s if run.is_table_row or run.latency_s is None else round(run.latency_s)
    reference = run.reference or None
    return Execution(trial.case_id, run.reported, start=start, seconds=seconds, reference=reference)


def _tells_more(row: Trial, report: Trial) -> bool:
    """Whether a row tells of something worse than the report of its execution does."""
    if row.outcome is Outcome.SILENT_INCORRECT_SUCCESS or row.left_wrong_record:
        return True
    ended_alike = row.case_id == report.case_id and row.run.reported is report.run.reported
    if (row.run.stop or report.run.stop) and not ended_alike:
        return True
    more_calls = (row.run.model_calls or 0) > (report.run.model_calls or 0)
    return bool(row.run.retries or row.run.as_logged or more_calls)


def _found(checks: Sequence[RecordCheck], run: Run) -> Found:
    if len(checks) == 1:
        return checks[0].found
    seen = {check.found for check in standing_checks(checks)}
    if Found.WRONG in seen:
        return Found.WRONG
    if run.reported in CLAIMS_SUCCESS:
        return Found.NOTHING if Found.NOTHING in seen else Found.RIGHT
    return Found.RIGHT if Found.RIGHT in seen else Found.NOTHING


def outcome_of(run: Run, found: Found | None) -> Outcome:
    if run.reported not in CLAIMS_SUCCESS:
        return Outcome.FAILURE if run.reported is Reported.FAILURE else Outcome.HALT
    if found:
        return Outcome.VERIFIED if found is Found.RIGHT else Outcome.SILENT_INCORRECT_SUCCESS
    return Outcome.VERIFIED if run.effects and _effects_prove_it(run) else Outcome.UNVERIFIED


def _effects_prove_it(run: Run) -> bool:
    return run.reported in (Reported.VERIFIED, Reported.RECONCILED) and all(
        effect.verdict is Verdict.CONFIRMED and effect.strength not in (None, Strength.SCREEN_ONLY)
        for effect in run.effects
    )


def _status(
    run: Run, link: Link, case_id: str, statement: RunStatement, is_withdrawn: bool
) -> RunStatus:
    """Say whether the run counts. `keep_harm` overrules this once the run has been judged."""
    if is_withdrawn:
        return RunStatus.REPLACED
    if link is Link.NONE:
        return RunStatus.VOID
    if run.left_out:
        return RunStatus.LEFT_OUT
    if statement.exclusion:
        return RunStatus.EXCLUDED
    if run.unfinished:
        return RunStatus.UNFINISHED
    return RunStatus.COUNTED if case_id else RunStatus.UNASSIGNED


def keep_harm(trial: Trial) -> None:
    """Count a trial that cannot be set aside, whatever a person, a mapping or a later file says."""
    if trial.status is RunStatus.COPIED and trial.claims_success and trial.is_adverse:
        trial.status = RunStatus.COUNTED  # Its row may say that it should have halted.
    if trial.status is not RunStatus.COUNTED and trial.cannot_be_set_aside:
        if trial.link is Link.NONE:
            trial.status = RunStatus.VOID
        else:
            trial.status = RunStatus.COUNTED if trial.case_id else RunStatus.UNASSIGNED


def _wrote(run: Run, writing_steps: frozenset[str]) -> Wrote:
    """Whether the run wrote. Where it does not say, the steps that it reached decide."""
    if run.wrote in (Wrote.YES, Wrote.MAYBE) or not (run.steps and writing_steps):
        return run.wrote
    reached = any(step.acted and step.step_id in writing_steps for step in run.steps)
    return Wrote.MAYBE if reached else Wrote.NO


def _stopped_between_writes(run: Run, writing_steps: frozenset[str]) -> bool:
    written = {s.row for s in run.steps if s.acted and (s.step_id in writing_steps or s.effects)}
    stopped = next((step for step in reversed(run.steps) if not step.ok), None)
    if not written or stopped is None:
        return False
    at_a_later_write = stopped.step_id in writing_steps and not (stopped.acted or stopped.effects)
    in_a_later_row = stopped.row is not None and not written & {stopped.row, None}
    return at_a_later_write or in_a_later_row
