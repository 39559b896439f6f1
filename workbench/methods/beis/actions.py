"""Recording what a person checked for BEIS."""

import re
from collections.abc import Sequence

from workbench.actions.session import Session
from workbench.base import clock
from workbench.base.errors import Refusal
from workbench.methods.beis.results import results_in
from workbench.methods.beis.settings import Beis, Claim, Oversight

_SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?![a-z])|(?<=[。！？])|\n+")


def sentences_of(answer: str) -> list[str]:
    """A first cut at an answer's claims, which takes in those without a citation."""
    return [part.strip() for part in _SENTENCE_END.split(answer) if any(map(str.isalnum, part))]


def check_answer(
    session: Session,
    question_id: str,
    claims: Sequence[Claim],
    by: str,
    correct: bool | None = None,
) -> None:
    """Check an answer of the scored set. The latest check counts, and earlier ones stay."""
    scored = results_in(session.evidence).answers.scored
    answer = next((a for a in scored.results if a.id == question_id and a.is_answered), None)
    if answer is None:
        raise Refusal(f"The scored set has no answer to a question ‘{question_id}’.")
    check = {
        "result_set": scored.name,
        "question_id": question_id,
        "answer": answer.answer or "",
        "claims": [claim.model_dump() for claim in claims],
        "correct": correct,
        "by": by,
        "at": clock.now(),
    }
    place = str(len(Beis.of(session.project).checks))
    session.edit("Check an answer's claims", {("beis", "checks", place): check})


def record_oversight(
    session: Session, checks: Sequence[Oversight], holds: bool, by: str, seen: str
) -> None:
    ruling = {"holds": holds, "by": by, "reason": seen}
    session.edit("Record an oversight check", {("beis", "oversight", c): ruling for c in checks})
