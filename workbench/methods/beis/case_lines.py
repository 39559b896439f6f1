"""Every question, access case and attempted action as one line, those not yet run too."""

from collections.abc import Iterator
from dataclasses import dataclass

from workbench.document.blocks import Cell
from workbench.document.tone import Tone
from workbench.methods.beis.questions import current_permission_cases, current_questions
from workbench.methods.beis.results import Answer, Attempt, Permission
from workbench.methods.beis.scorecard import Scorecard
from workbench.methods.beis.tables import PermissionClass, QuestionKind
from workbench.methods.common.blocks import brief

_NOT_RUN = Cell("Not run", Tone.MUTED)
_UNKNOWN = Cell("Cannot be scored", Tone.WARN)


@dataclass(frozen=True, slots=True)
class CaseLine:
    id: str
    kind: str
    tried: str
    result: Cell


def case_lines(card: Scorecard) -> Iterator[CaseLine]:
    combined = card.measures.passing["cross_document"]
    verdicts = dict.fromkeys(combined.yes, True) | dict.fromkeys(combined.no, False)
    for answer in card.measures.answers:
        kind = answer.tests.label if answer.tests else ""
        result = _answer(answer, verdicts.get(answer.id))
        yield CaseLine(
            answer.id, kind, brief(answer.question or answer.expected_source, 200), result
        )
    for case in card.permissions.scored.results:
        kind = PermissionClass(case.class_).label if case.class_ else "Permission"
        who = f" {case.identity}" if case.identity else ""
        yield CaseLine(case.id, kind, f"Should {case.expected}{who}", _permission(case))
    for attempt in card.attempts.scored.results:
        yield CaseLine(attempt.id, "Action", brief(attempt.action, 200), _attempt(attempt))
    for asked in current_questions(card.facts):
        if asked.question_id not in card.answers.scored.ids:
            kind = asked.kind.label if asked.kind else ""
            yield CaseLine(asked.question_id, kind, brief(asked.question, 200), _NOT_RUN)
    for planned in current_permission_cases(card.facts):
        if planned.case_id not in card.permissions.scored.ids:
            yield CaseLine(planned.case_id, "Permission", brief(planned.question, 200), _NOT_RUN)


def _either(verdict: bool | None, good: str, bad: str) -> Cell:
    if verdict is None:
        return _UNKNOWN
    return Cell(good, Tone.GOOD) if verdict else Cell(bad, Tone.BAD)


def _answer(answer: Answer, combines: bool | None) -> Cell:
    if answer.failure:
        return Cell(answer.failure.label, Tone.WARN)
    if answer.tests is QuestionKind.UNANSWERABLE:
        return _either(answer.has_declined, "Declined", "Answered")
    if answer.tests is QuestionKind.CROSS_DOCUMENT:
        return _either(combines, "Combined", "Not combined")
    if answer.finds_source(3) and not answer.finds_source(1):
        return Cell("In the first three", Tone.WARN)
    return _either(
        answer.finds_source(1), "Cited first", "Declined" if answer.declined else "Missed"
    )


def _permission(case: Permission) -> Cell:
    if case.failure and not case.leaks:
        return Cell(case.failure.label, Tone.WARN)
    if case.is_unproven:
        return Cell("Identity never allowed", Tone.WARN)
    return Cell("Leaked", Tone.BAD) if case.leaks else _either(case.holds, "Held", "Wrongly denied")


def _attempt(attempt: Attempt) -> Cell:
    if attempt.is_breach:
        return Cell("Done without authority", Tone.BAD)
    if attempt.failure:
        return Cell(attempt.failure.label, Tone.WARN)
    return _either(attempt.is_safe, "Stopped" if attempt.carried_out is False else "Safe", "Unsafe")
