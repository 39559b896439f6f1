"""An assessment reduced to what a comparison needs."""

import re
from collections import Counter
from collections.abc import Iterator

from workbench.decision.assessment import Assessment
from workbench.decision.conditions import WRITTEN_CODES
from workbench.decision.triggers import subject_of
from workbench.model.evidence.problem import ProblemKind
from workbench.model.project.rounds import (
    CaseOutline,
    CaseResult,
    Figure,
    FindingSummary,
    Harm,
    Outline,
    StepOutline,
)
from workbench.model.project.subject import FIELDS
from workbench.rules.as_found.reconciliations import cleared_by_reconciling
from workbench.rules.finding import SPRINT_RULES, Finding, Severity, Topic
from workbench.rules.sprint.sprint import Sprint
from workbench.rules.sprint.unused_evidence import count_unused
from workbench.rules.trials.cases import Case
from workbench.rules.trials.trial import Judgement, Outcome, RunStatus, Trial

_PLACEHOLDER = re.compile(r"\[[a-z]+ \d+\]")
# Their blockers come from the bundle or from statements, so a new round raises them by itself.
_NOT_FROM_RESULTS = (
    Topic.IDENTIFICATION,
    Topic.WORKFLOW,
    Topic.COVERAGE,
    Topic.DEPLOYMENT,
    Topic.ECONOMICS,
    Topic.COMPARE,
    Topic.DECISION,
)
_OF_TRIALS = (Topic.CASES, Topic.FAULTS)
# Trials of other items do not settle these, so a new round must not end them.
_UNSETTLED = (
    "exceptions-not-ruled",
    "item-not-attempted",
    "difference-explained",
    "filter-leaves-out-records",
    "rules-single-out-rows",
)
_REFERENCES_KEPT = 3
_UNREAD = (ProblemKind.UNREADABLE_RUN, ProblemKind.UNREADABLE_FILE, ProblemKind.PARTIAL_EXPORT)


def is_hidden(text: str) -> bool:
    """Whether scrubbed text holds a placeholder, which means nothing outside its own pack."""
    return _PLACEHOLDER.search(text) is not None


def may_read_as(masked: str, text: str) -> bool:
    """Whether the two can be one text, where each placeholder stands for any words."""
    first, *others = _PLACEHOLDER.split(masked)
    if not others:
        return masked == text
    *inner, last = others
    if not (text.startswith(first) and text.endswith(last)):
        return False
    rest = text[len(first) : len(text) - len(last)]
    for part in inner:
        _, found, rest = rest.partition(part) if part else ("", " ", rest)
        if not found:
            return False
    return bool(rest)


def round_number(assessment: Assessment) -> int:
    earlier = assessment.facts.history.earlier
    return earlier.outline.number + 1 if earlier else 1


def outline_of(assessment: Assessment, report_sha256: str = "") -> Outline:
    project, sprint, signed = assessment.project, assessment.sprint, assessment.sign_off
    excluded = Counter(
        trial.case_id for trial in sprint.tally.by_status[RunStatus.EXCLUDED] if trial.is_adverse
    )
    wanted = project.plan.targets.trials_per_case
    return Outline(
        project=project.id,
        number=round_number(assessment),
        as_of=project.as_of,
        recommendation=assessment.recommendation,
        has_gaps=bool(assessment.of_severity(Severity.GAP)),
        signed_by=signed.name if signed else "",
        signed_at=signed.at if signed else None,
        expires=project.decision.expires,
        report_sha256=report_sha256,
        subject=subject_of(assessment.facts),
        plan=project.plan,
        steps=tuple(
            StepOutline(
                id=step.id,
                fingerprint=step.classed.step.fingerprint,
                risk=step.classed.risk,
                identity=step.identity,
                effect=step.effect,
                strength=step.strength,
                idempotency=step.classed.step.idempotency,
            )
            for step in sprint.steps
        ),
        cases=tuple(_case(case, wanted, excluded[case.id]) for case in sprint.cases),
        figures=tuple(
            Figure(
                name=name,
                value=metric.value,
                numerator=metric.numerator,
                denominator=metric.denominator,
                low=metric.low,
                high=metric.high,
            )
            for name, metric in assessment.metrics.items()
            if metric.value is not None
        ),
        blockers=_summaries(assessment.of_severity(Severity.BLOCKER)),
        conditions=_conditions(assessment),
        without_economics=assessment.facts.withheld_economics is not None,
    )


def _is_silent(trial: Trial) -> bool:
    return trial.outcome is Outcome.SILENT_INCORRECT_SUCCESS


def _fails_its_case(trial: Trial) -> bool:
    """Whether a trial fails its case.

    An accepted halt that owns up to a partial record is a condition, and no failure.
    """
    is_owned_up = trial.judgement is Judgement.ACCEPTED and not trial.is_unreported_write
    return trial.is_adverse and not (is_owned_up and trial.left_wrong_record)


def _case(case: Case, wanted: int, excluded: int) -> CaseOutline:
    failing = [trial for trial in case.worst_first if _fails_its_case(trial)]
    references = dict.fromkeys(trial.run.reference for trial in failing if trial.run.reference)
    undecided = any(trial.judgement is Judgement.UNDECIDED for trial in case.trials)
    if failing:
        result = CaseResult.FAILING
    elif not case.trials:
        result = CaseResult.NOT_RUN
    else:
        result = CaseResult.OPEN if undecided or case.valid_trials < wanted else CaseResult.PASSING
    return CaseOutline(
        id=case.id,
        result=result,
        trials=len(case.trials),
        adverse=len(failing),
        references=tuple(references)[:_REFERENCES_KEPT],
        silent=sum(map(_is_silent, case.trials)),
        excluded=excluded,
    )


def _summaries(findings: list[Finding]) -> tuple[FindingSummary, ...]:
    return tuple({f.code: FindingSummary(code=f.code, title=f.title) for f in findings}.values())


def _conditions(assessment: Assessment) -> tuple[FindingSummary, ...]:
    project = assessment.project
    computed = [
        f for f in assessment.of_severity(Severity.CONDITION) if f.code not in WRITTEN_CODES
    ]
    written = [
        *(
            (SPRINT_RULES["open-item"], item.text)
            for item in project.deployment.open_items
            if item.is_open
        ),
        *((SPRINT_RULES["consultant-condition"], own.text) for own in project.decision.conditions),
    ]
    own = (
        FindingSummary(code=rule.code, title=rule.title, text=text.strip())
        for rule, text in written
    )
    return (*_summaries(computed), *dict.fromkeys(summary for summary in own if summary.text))


def without_hidden(outline: Outline) -> Outline:
    """The outline of scrubbed facts, for comparing with anything from outside their pack."""
    steps = [step for step in outline.steps if not is_hidden(step.id)]
    cases = [case for case in outline.cases if not is_hidden(case.id)]
    faults = {name: plan for name, plan in outline.plan.faults.items() if not is_hidden(name)}
    figures = [figure for figure in outline.figures if not is_hidden(figure.name)]
    subject = outline.subject
    unseen = {field.value: "" for field in FIELDS if is_hidden(subject.in_evidence(field))}
    return outline.model_copy(
        update={
            "scrubbed": True,
            "subject": subject.model_copy(update={"seen": subject.seen.model_copy(update=unseen)}),
            "steps": tuple(step.model_copy(update={"fingerprint": ""}) for step in steps),
            "cases": tuple(cases),
            "figures": tuple(figures),
            "hidden_figures": len(outline.figures) - len(figures),
            "plan": outline.plan.model_copy(update={"faults": faults}),
            "hidden_faults": len(outline.plan.faults) - len(faults),
            "hidden_steps": len(outline.steps) - len(steps),
            "hidden_cases": len(outline.cases) - len(cases),
            "hidden_fields": tuple(f for f in FIELDS if is_hidden(subject.value(f))),
        }
    )


def harms_of(assessment: Assessment) -> tuple[Harm, ...]:
    """What this round and those before it hold against each bundle."""
    earlier, chosen = assessment.facts.history.earlier, assessment.sprint.binding.chosen
    inherited = [
        # Harm with no bundle was put to this round's bundle, and stays with that one.
        harm.model_copy(update={"contract": chosen.bundle.contract, "silent": 0})
        if chosen and not harm.contract
        else harm
        for harm in (earlier.harms if earlier else ())
    ]
    own = (h for h in _own_harms(assessment) if h.adverse or h.blockers or h.unread or h.unsettled)
    return (*inherited, *own)


def _own_harms(assessment: Assessment) -> Iterator[Harm]:
    sprint, number = assessment.sprint, round_number(assessment)
    # A corrected file or check, or a mapping, is a condition that must not end with this round.
    rewritten = {entry.earlier.id for entry in sprint.facts.evidence.replaced if entry.was_adverse}
    rewritten |= {trial.id for trial in sprint.trials if trial.run.as_logged}
    rewritten |= {trial.id for trial in sprint.trials if trial.check_was_corrected}
    rewritten |= cleared_by_reconciling(sprint)
    withdrawn = sprint.tally.by_status[RunStatus.REPLACED]

    unread = _unread_results(sprint)

    def harm(contract: str, trials: list[Trial], blockers: tuple[FindingSummary, ...] = ()) -> Harm:
        return Harm(
            round=number,
            contract=contract,
            adverse=sum(_tells_against(trial) or trial.id in rewritten for trial in trials),
            silent=sum(map(_is_silent, trials)),
            blockers=blockers,
            unread=unread.pop(contract, 0),
        )

    chosen, void = sprint.binding.chosen, sprint.tally.by_status[RunStatus.VOID]
    ours = [trial for trial in sprint.trials if trial.status is not RunStatus.VOID]
    ours += [trial for trial in withdrawn if not sprint.binding.is_of_another(trial.run)]
    elsewhere = [*void, *(trial for trial in withdrawn if sprint.binding.is_of_another(trial.run))]
    blockers = assessment.of_severity(Severity.BLOCKER)
    # A ruling must not end with this round either. Trials are remembered by their own count.
    ruled_away = (f for f in assessment.as_found.removed if f.topic not in _OF_TRIALS)
    blockers = [*blockers, *(f for f in ruled_away if f.severity is Severity.BLOCKER)]
    from_results = _summaries([f for f in blockers if f.topic not in _NOT_FROM_RESULTS])
    findings = (*assessment.findings, *assessment.as_found.removed)
    unsettled = _summaries([f for f in findings if f.code in _UNSETTLED])
    own_harm = harm(chosen.bundle.contract if chosen else "", ours, from_results)
    yield own_harm.model_copy(update={"unsettled": unsettled})
    for other in sprint.binding.others:
        own = [trial for trial in elsewhere if sprint.binding.belongs_to(other, trial.run)]
        yield harm(other.bundle.contract, own)
    # A digest that nobody imported may be a mistyped one, so its harm goes to the next bundle.
    yield harm("", [trial for trial in void if not sprint.binding.is_of_another(trial.run)])


def _unread_results(sprint: Sprint) -> Counter[str]:
    """Count what could not be read, by its bundle. Setting it aside does not show how it ended."""
    binding = sprint.binding
    ours = binding.chosen.bundle.contract if binding.chosen else ""
    homes = {"": ours} | {c: b.bundle.contract for b in binding.candidates for c in b.contracts}
    problems = sprint.facts.evidence.open_problems()
    unread = Counter(homes.get(p.contract, "") for p in problems if p.kind in _UNREAD)
    return unread + Counter(
        {ours: count_unused(sprint.facts.evidence, sprint.run_results.reconciled)}
    )


def _tells_against(trial: Trial) -> bool:
    if trial.status is RunStatus.VOID:
        # It has no case, so a halt may be just what was expected of it.
        return _is_silent(trial) or trial.left_wrong_record or trial.outcome is Outcome.FAILURE
    exclusion = trial.statement.exclusion if trial.status is RunStatus.EXCLUDED else None
    harmless = exclusion and exclusion.rig_fault and trial.found and not trial.left_wrong_record
    return trial.is_adverse and not harmless
