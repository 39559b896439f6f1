"""An assessment reduced to what a comparison needs."""

import re
from collections import Counter

from workbench.decision.assessment import Assessment
from workbench.decision.conditions import WRITTEN_CODES
from workbench.decision.triggers import subject_of
from workbench.model.project.rounds import (
    CaseOutline,
    CaseResult,
    Figure,
    FindingSummary,
    Outline,
    StepOutline,
)
from workbench.model.project.subject import FIELDS
from workbench.rules.finding import SPRINT_RULES, Finding, Severity
from workbench.rules.trials.cases import Case
from workbench.rules.trials.trial import Judgement, Outcome, RunStatus, Trial

_PLACEHOLDER = re.compile(r"\[[a-z]+ \d+\]")
_REFERENCES_KEPT = 3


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
        blockers=summaries(assessment.of_severity(Severity.BLOCKER)),
        conditions=_conditions(assessment),
        without_economics=assessment.facts.withheld_economics is not None,
    )


def is_silent(trial: Trial) -> bool:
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
        silent=sum(map(is_silent, case.trials)),
        excluded=excluded,
    )


def summaries(findings: list[Finding]) -> tuple[FindingSummary, ...]:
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
    return (*summaries(computed), *dict.fromkeys(summary for summary in own if summary.text))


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
