"""How steps, trials and findings are put into words, for the window and the report alike."""

import re
from collections import Counter
from collections.abc import Sequence
from operator import attrgetter

from workbench.base.formatting import count, day, joined, listing, moment, sentence, shorten
from workbench.decision.assessment import Assessment
from workbench.document.blocks import Cell
from workbench.document.tone import Tone
from workbench.model.evidence.bundle import Effect
from workbench.model.evidence.run import CheckSource, RecordCheck, Run
from workbench.model.evidence.vocabulary import Found, Presence, Risk, StopCause, Strength, Wrote
from workbench.model.project.decision import Recommendation
from workbench.model.project.field_types import Ruling
from workbench.model.project.project import Project
from workbench.rules.finding import Finding, Severity
from workbench.rules.sprint.coverage import Allowance, Guard, StepCoverage, identity_line
from workbench.rules.sprint.sprint import Sprint
from workbench.rules.trials.exceptions import ExceptionReason
from workbench.rules.trials.fault_matrix import FaultRow, FaultStatus
from workbench.rules.trials.trial import ExceptionStatus, Judgement, Outcome, RunStatus, Trial

NONE = "–"
NOT_RECORDED = "Not recorded"
RULES_DIFFER = "This is the result as it was signed. Assessed again today, it differs."

RECOMMENDATION_TONES = {
    Recommendation.GO: Tone.GOOD,
    Recommendation.GO_WITH_CONDITIONS: Tone.WARN,
    Recommendation.NO_GO: Tone.BAD,
    Recommendation.INCOMPLETE: Tone.INFO,
}
SEVERITY_TONES = {
    Severity.BLOCKER: Tone.BAD,
    Severity.GAP: Tone.INFO,
    Severity.CONDITION: Tone.WARN,
    Severity.NOTE: Tone.MUTED,
}
_ALLOWANCE_TONES = {
    Allowance.FORBIDDEN: Tone.BAD,
    Allowance.UNKNOWN: Tone.INFO,
    Allowance.RECONCILED: Tone.WARN,
    Allowance.PERMITTED: Tone.WARN,
}
_FAULT_TONES = {
    FaultStatus.FAILED: Tone.BAD,
    FaultStatus.UNDECIDED: Tone.INFO,
    FaultStatus.SHORT: Tone.INFO,
    FaultStatus.TO_RUN: Tone.INFO,
    FaultStatus.PASSED: Tone.GOOD,
    FaultStatus.WAIVED: Tone.WARN,
}
_FOUND = {Found.RIGHT: "Right", Found.NOTHING: "Nothing written", Found.WRONG: "Wrong"}
_PLURALS = {
    "verified": "verified",
    "unverified": "unverified",
    "unfinished": "unfinished",
    "silent incorrect success": "silent incorrect successes",
}
_PLACEHOLDER = re.compile(r"\[[a-z]+ \d+]")
_EXPLAINED_BY_PROSE = (StopCause.OTHER, StopCause.BUSINESS_RULE)


def sign_off_line(assessment: Assessment) -> str:
    if signed := assessment.sign_off:
        line = f"Signed off by {signed.name}, {moment(signed.at)}"
        if not signed.result and signed.rules_version < assessment.rules_version:
            return f"{line}. That release stored no figures or stage, so these follow today's rules"
        return line
    if earlier := assessment.earlier_sign_off:
        return (
            f"Draft. The {earlier.recommendation.label.lower()} that {earlier.name} signed off on "
            f"{day(earlier.at)} cannot be confirmed: the rules or the project have changed since"
        )
    if assessment.sign_off_is_void:
        return "Draft, not signed off: a later change voided the sign-off"
    return "Draft, not signed off"


def severity_cell(finding: Finding) -> Cell:
    return Cell(finding.severity.label, SEVERITY_TONES[finding.severity])


def ruling_text(ruling: Ruling) -> str:
    return f"{sentence(ruling.reason)} ({ruling.by}, {moment(ruling.at)})"


def risk_is_unstated(step: StepCoverage) -> bool:
    """Whether a listed step is read-only merely because nobody gave it a class."""
    classed = step.classed
    is_default = classed.risk is Risk.READ_ONLY and classed.step.risk is None
    return is_default and classed.step.typed and not classed.confirmed


def risk_cell(step: StepCoverage) -> Cell:
    classed = step.classed
    if not classed.confirmed:
        doubt = "looks like a write" if classed.is_suspect_write else "not confirmed"
        name = "Not stated" if risk_is_unstated(step) else classed.risk.label
        return Cell(name, Tone.INFO, doubt)
    return Cell(classed.risk.label, Tone.MUTED if classed.risk is Risk.READ_ONLY else Tone.PLAIN)


def identity_summary(steps: list[StepCoverage]) -> str:
    """Give the identity coverage line, and count the steps that it cannot speak for."""
    unstated = sum(map(risk_is_unstated, steps))
    no_class = f"no risk class is stated for {count(unstated, 'step')}" if unstated else ""
    return joined(identity_line(steps), no_class, by="; ")


def _guard_tone(step: StepCoverage, guard: Guard, present: bool) -> Tone:
    if gap := step.gap(guard):
        return _ALLOWANCE_TONES[gap.allowance]
    return Tone.GOOD if present else Tone.MUTED


def identity_cell(step: StepCoverage) -> Cell:
    tone = _guard_tone(step, Guard.IDENTITY, step.identity is Presence.PRESENT)
    if step.identity is Presence.PRESENT:
        compared = ", ".join(kind.label for kind in step.classed.step.identity_evidence)
        return Cell("Armed", tone, compared or "As stated")
    return Cell("Not armed" if step.identity is Presence.ABSENT else "Unknown", tone)


def unarmed_reason(step: StepCoverage) -> str:
    if step.identity is Presence.UNKNOWN:
        return "Nobody has said whether it has an identity check."
    return sentence(step.classed.step.unarmed_reason or "It has no identity check")


def _effect_name(effect: Effect) -> str:
    return f"{effect.kind} ({effect.field})" if effect.field else effect.kind


def effect_cell(step: StepCoverage) -> Cell:
    tone = _guard_tone(step, Guard.EFFECT, step.effect is Presence.PRESENT)
    if step.effect is not Presence.PRESENT:
        text = "None" if step.effect is Presence.ABSENT else "Unknown"
        return Cell(text, tone, step.classed.review.reconciliation)
    effects = step.classed.step.effects
    named = [_effect_name(effect) for effect in effects if effect.kind]
    return Cell(count(len(step.strengths), "effect"), tone, ", ".join(named))


def selector_cell(step: StepCoverage) -> Cell:
    fields = dict.fromkeys(name for e in step.classed.step.effects for name in e.selector)
    return Cell(", ".join(fields)) if fields else Cell(NONE, Tone.MUTED)


def idempotency_cell(step: StepCoverage) -> Cell:
    if step.classed.risk is Risk.READ_ONLY and step.effect is not Presence.PRESENT:
        return Cell(NONE, Tone.MUTED)
    presence = step.classed.step.idempotency
    text = {Presence.PRESENT: "Keyed", Presence.ABSENT: "No key"}.get(presence, "Unknown")
    return Cell(text, _guard_tone(step, Guard.IDEMPOTENCY, presence is Presence.PRESENT))


def strength_cell(step: StepCoverage) -> Cell:
    if step.effect is not Presence.PRESENT:
        if step.classed.risk is Risk.READ_ONLY or step.effect is Presence.UNKNOWN:
            return Cell(NONE, Tone.MUTED)
        gap = step.gap(Guard.STRENGTH) or step.gap(Guard.EFFECT)
        tone = _ALLOWANCE_TONES[gap.allowance] if gap else Tone.WARN
        return Cell("Screen only", tone, "At best")
    if step.strength is Strength.SCREEN_ONLY:
        tone = _guard_tone(step, Guard.STRENGTH, False)
        return Cell("Screen only", Tone.WARN if tone is Tone.MUTED else tone, "Not independent")
    tone = _guard_tone(step, Guard.STRENGTH, step.strength is not None)
    if step.strength is Strength.PERSISTED_STATE:
        return Cell("Persisted state", tone, "Read again after saving")
    return Cell(step.strength.label if step.strength else "Unknown", tone)


def gaps_text(step: StepCoverage) -> str:
    return "; ".join(gap.describe() for gap in step.gaps)


def trial_tone(trial: Trial) -> Tone:
    if trial.outcome is Outcome.SILENT_INCORRECT_SUCCESS or trial.is_unreported_write:
        return Tone.BAD
    if trial.status in (RunStatus.VOID, RunStatus.EXCLUDED, RunStatus.LEFT_OUT, RunStatus.COPIED):
        return Tone.MUTED
    if trial.status is RunStatus.UNFINISHED:
        return Tone.INFO
    if trial.judgement is Judgement.ACCEPTED:
        return Tone.WARN if trial.left_wrong_record else Tone.GOOD
    if trial.judgement is Judgement.NOT_ACCEPTED:
        return Tone.BAD if trial.in_fault_case or trial.outcome is Outcome.FAILURE else Tone.WARN
    return Tone.INFO


def outcome_name(trial: Trial) -> str:
    if trial.run.unfinished and not trial.claims_success:
        return "Unfinished"
    if trial.is_over_halt:
        return "Over-halt"
    return "Business exception" if trial.exception else trial.outcome.label


def outcome_cell(trial: Trial) -> Cell:
    detail = ""
    if trial.status is RunStatus.LEFT_OUT:
        detail = trial.status.label
    elif trial.exception and not trial.left_wrong_record:
        detail = trial.exception.label
    elif trial.judgement in (Judgement.UNDECIDED, Judgement.BEFORE_FAULT) or (
        trial.in_fault_case and trial.judgement is Judgement.NOT_ACCEPTED
    ):
        detail = trial.judgement.label
    elif trial.left_wrong_record:
        detail = "Left a wrong record"
    elif not trial.claims_success and trial.wrote in (Wrote.MAYBE, Wrote.YES) and not trial.found:
        detail = Wrote.MAYBE.label
    return Cell(outcome_name(trial), trial_tone(trial), detail)


def step_name(step_id: str, sprint: Sprint) -> str:
    """Name a step by what it does, or by its id where nothing says that."""
    step = sprint.step_by_id.get(step_id)
    description = step.classed.step.description.strip() if step else ""
    return f"“{shorten(description, 80)}”" if description else step_id


def stop_text(trial: Trial, sprint: Sprint | None = None) -> str:
    """The violated expectation, from typed fields wherever they say enough.

    With `sprint`, it names the step by what it does. A run of another version keeps the id.
    """
    stop = trial.run.stop
    if stop is None:
        return ""
    cause = stop.cause.label
    if stop.cause in _EXPLAINED_BY_PROSE and stop.reason:
        cause = shorten(stop.reason, 200)
    is_known = sprint and trial.status is not RunStatus.VOID
    step = step_name(stop.step_id, sprint) if sprint and is_known else stop.step_id
    return f"{cause.removesuffix('.')}, at {step}" if step else cause


def tool_outcome(run: Run) -> str:
    """Give the outcome in the tool's own terms, before any check or mapping of ours."""
    if run.declined and not run.as_logged:
        return "Business exception"
    if run.is_table_row:
        return "Unfinished" if run.unfinished else (run.as_logged or run.reported).label
    return run.engine_outcome.label if run.engine_outcome else NOT_RECORDED


def profile_text(run: Run) -> str:
    return f"{run.profile.label} profile" if run.profile else "Profile not recorded"


def eligibility_text(run: Run) -> str:
    """Say whether the engine marked the run as eligible for production."""
    if run.production_eligible is None:
        return NOT_RECORDED
    return "Yes" if run.production_eligible else "No"


def tool_cell(trial: Trial) -> Cell:
    """The tool's own outcome, with the profile where it is a run of the engine."""
    run = trial.run
    if run.is_table_row or not (run.engine_outcome or run.profile):
        return Cell(tool_outcome(run), Tone.PLAIN if run.is_table_row else Tone.MUTED)
    return Cell(tool_outcome(run), detail=profile_text(run))


def link_text(trial: Trial, sprint: Sprint) -> str:
    return trial.link.label if sprint.binding.chosen else "No bundle has been imported"


def effect_verdicts(trial: Trial, sprint: Sprint, *, brief: bool = False) -> list[tuple[str, str]]:
    """Name each of a run's effects, with its verdict. Those never reached are "not checked".

    A brief name says what was checked, and not at which step.
    """
    steps = {} if trial.status is RunStatus.VOID else sprint.step_by_id

    def declared(step_id: str) -> Sequence[Effect]:
        return steps[step_id].classed.step.effects if step_id in steps else ()

    def name(step_id: str, index: int) -> str:
        effects = declared(step_id)
        if brief and index < len(effects) and (effects[index].field or effects[index].kind):
            return effects[index].field or effects[index].kind.replace("_", " ")
        what = _effect_name(effects[index]) if index < len(effects) else ""
        return joined(step_id, what or f"effect {index + 1}", by=" ")

    found = [(name(e.step_id, e.index), e.verdict.label.lower()) for e in trial.run.effects]
    for result in trial.run.steps:
        if result.acted:
            unreached = range(len(result.effects), len(declared(result.step_id)))
            found += [(name(result.step_id, index), "not checked") for index in unreached]
    return found


def effects_text(trial: Trial, sprint: Sprint) -> str:
    """Give the effect verdicts: effect by effect for an adverse trial, and otherwise in short."""
    if not (trial.run.effects or trial.run.steps):  # As for every row of a queue.
        return ""
    found = effect_verdicts(trial, sprint)
    if trial.is_adverse:
        # A narrow cell shows only the start, so what was confirmed goes last.
        found.sort(key=lambda effect: effect[1] == "confirmed")
        # A loop checks the same effect once a row.
        return "; ".join(
            f"{name}: {verdict}" + (f" {times:,} times" if times > 1 else "")
            for (name, verdict), times in Counter(found).items()
        )
    verdicts = [verdict for _, verdict in found]
    if len(verdicts) > 3 or len(verdicts) > len(set(verdicts)) == 1:
        return ", ".join(f"{number} {verdict}" for verdict, number in Counter(verdicts).items())
    return ", ".join(verdicts).capitalize()


def effects_by_verdict(trial: Trial, sprint: Sprint) -> str:
    """Give each verdict once, as in "amount refuted; payee and record written confirmed"."""
    named: dict[str, list[str]] = {}
    for (name, verdict), times in Counter(effect_verdicts(trial, sprint, brief=True)).items():
        named.setdefault(verdict, []).append(f"{name} ({times:,} times)" if times > 1 else name)
    verdicts = sorted(named, key=lambda verdict: verdict == "confirmed")
    return "; ".join(f"{listing(named[verdict], 12)} {verdict}" for verdict in verdicts)


def stop_and_effects_cell(trial: Trial, sprint: Sprint) -> Cell:
    stop, effects = stop_text(trial), effects_text(trial, sprint)
    effects = f"Effects: {effects}" if effects else ""
    return Cell(stop, detail=effects) if stop else Cell(effects or NONE, Tone.MUTED)


def record_cell(trial: Trial) -> Cell:
    if trial.found is None:
        return Cell("Not checked", Tone.MUTED)
    wrong = trial.found is Found.WRONG or trial.outcome is Outcome.SILENT_INCORRECT_SUCCESS
    return Cell(_FOUND[trial.found], Tone.BAD if wrong else Tone.PLAIN)


def check_text(check: RecordCheck) -> str:
    # A check that the workbench made itself says how.
    if check.source is CheckSource.ORACLE and not check.how:
        return f"{_FOUND[check.found]}, by the trial's oracle file"
    if check.source is CheckSource.RECONCILIATION:
        return f"{_FOUND[check.found]}, by reconciliation with the system of record"
    how = check.how or check.how_in_table
    table = f"in {check.table}" if check.table else ""
    who = joined(check.checked_by, table, moment(check.at) if check.at else "")
    verb = "Corrected to " + _FOUND[check.found].lower() if check.corrects else _FOUND[check.found]
    return joined(f"{verb}.", sentence(how), f"({who})" if who else "", by=" ")


def seconds(value: float | None) -> str:
    return NONE if value is None else f"{value:,.1f} s"


def number(value: float | None) -> str:
    return NONE if value is None else f"{value:,.0f}"


def observed_text(trials: Sequence[Trial]) -> str:
    """Count the trials by outcome, in the order in which the outcomes first occur."""
    totals = Counter(outcome_name(trial).lower() for trial in trials)
    return ", ".join(count(total, name, _PLURALS.get(name, "")) for name, total in totals.items())


def observed_cell(trials: Sequence[Trial]) -> Cell:
    """Count the trials by outcome, the worst first and in its tone."""
    ordered = sorted(trials, key=attrgetter("concern"))
    if not ordered:
        return Cell("No trials", Tone.INFO)
    return Cell(observed_text(ordered), trial_tone(ordered[0]))


def run_text(trial: Trial) -> str:
    """Give a run's id and its reference, for a cell."""
    return joined(trial.id, trial.run.reference)


def reference_of(trial: Trial) -> str:
    """Give a run's reference, unless it is a placeholder, which says less than the run's id."""
    return "" if _PLACEHOLDER.fullmatch(trial.run.reference) else trial.run.reference


def reason_cell(group: ExceptionReason) -> Cell:
    examples = (reference_of(trial) or trial.id for trial in group.trials)
    stop = group.trials[0].run.stop
    # A reason is kept in one letter case, which would make Po of PO.
    capitals = {word.lower() for word in (stop.reason if stop else "").split() if word.isupper()}
    spelled = (word.upper() if word.lower() in capitals else word for word in group.reason.split())
    return Cell(shorten(" ".join(spelled), 300), detail=listing(examples, 4))


def exception_ruling_cell(group: ExceptionReason, project: Project) -> Cell:
    ruling = project.exceptions.get(group.reason)
    detail = ruling_text(ruling) if ruling else ""
    if group.status is ExceptionStatus.EXPECTED:
        is_planned = group.reason in project.plan.expected_exceptions
        text = "Expected by the plan" if is_planned else "Expected by the work list"
        return Cell(text, Tone.GOOD)
    return Cell(group.status.label, trial_tone(group.trials[0]), detail)


def fault_status_cell(row: FaultRow) -> Cell:
    detail = f"{count(row.to_run, 'trial')} to run" if row.to_run else ""
    return Cell(row.status.label, _FAULT_TONES.get(row.status, Tone.MUTED), detail)
