"""The consultant's sign-off, and the customer's later acceptance of a report."""

from typing import Any

import pydantic_core

from workbench.actions.rulings import corrected_by
from workbench.actions.running.pending_results import held_back
from workbench.actions.session import Session
from workbench.base import clock
from workbench.base.errors import Refusal, refusing_os_errors
from workbench.base.formatting import day, listing
from workbench.base.progress import Progress
from workbench.decision.assessment import Assessment, assess
from workbench.decision.assessment_json import to_json
from workbench.decision.conditions import conditions_of
from workbench.decision.triggers import subject_of
from workbench.model.keys import Remove, changed
from workbench.model.project.decision import Recommendation
from workbench.model.project.rounds import Signed


def obstacle_in(session: Session, recommendation: Recommendation) -> str:
    """Say why this recommendation cannot be signed off now; empty where it can."""
    if unfinished := held_back(session, recommendation):
        return unfinished
    assessment = session.assessment.today
    if recommendation not in assessment.may_sign:
        if assessment.computed is Recommendation.INCOMPLETE:
            return "The sprint is incomplete. Close its gaps, or sign it off as a no-go."
        if assessment.computed is Recommendation.GO:
            return "There is no condition. Record one, and the recommendation will follow."
        return (
            f"The evidence gives {assessment.computed.label.lower()}. "
            "A sign-off may be stricter than that, never more lenient."
        )
    if recommendation is Recommendation.NO_GO:
        return ""
    unowned = [c.title.lower() for c in conditions_of(assessment) if not c.is_owned]
    if unowned:
        return f"Each condition needs an owner and a date. Still open: {listing(unowned)}."
    expires = assessment.project.decision.expires
    if expires and expires < clock.today():
        return f"The expiry date, {day(expires)}, has passed."
    return ""


def check_stored_evidence(session: Session, progress: Progress) -> None:
    """Refuse if a stored file has changed. It reads them all, so the window uses a worker."""
    session.folder.refuse_if_records_changed(table.rows_sha256 for table in session.evidence.tables)
    session.folder.store.refuse_if_changed(session.folder.files(), progress)


def sign_off(
    session: Session,
    name: str,
    role: str = "",
    recommendation: Recommendation | None = None,
    reason: str = "",
    *,
    evidence_is_checked: bool = False,
    progress: Progress | None = None,
) -> None:
    """Sign off on today's result, or a stricter one, and store the assessment that was signed."""
    session.refuse_if_read_only()
    assessment = session.assessment.today
    recommendation = recommendation or assessment.computed
    if obstacle := obstacle_in(session, recommendation):
        raise Refusal(obstacle)
    corrected = corrected_by(assessment.sprint, name)
    if corrected and recommendation is not Recommendation.NO_GO:
        raise Refusal(
            f"{name} corrected the check of {listing(corrected)}, and so cannot sign a go that "
            "rests on it. Have another person check and correct it, or sign."
        )
    overrules = assessment.computed not in (recommendation, Recommendation.INCOMPLETE)
    if overrules and not reason.strip():
        raise Refusal("Say why the recommendation is stricter than the evidence gives.")
    if not evidence_is_checked:
        check_stored_evidence(session, progress or Progress())
    excused = {"change_reason": assessment.project.decision.change_reason.strip()}
    signed: dict[str, Any] = {
        "name": name,
        "role": role.strip(),
        "recommendation": recommendation,
        "reason": reason.strip(),
        "at": clock.now(),
        "covers": assessment.inputs_digest,
        "rules_version": assessment.rules_version,
        "subject": subject_of(assessment.facts).model_copy(update=excused),
    }
    result = pydantic_core.to_json(to_json(_once_signed(assessment, signed)))
    with refusing_os_errors("store the signed result"), session.folder.storing_import():
        signed["result"] = session.folder.store.put(result)
    session.edit("Sign off", {"sign_off": signed})


def _once_signed(assessment: Assessment, sign_off: dict[str, Any]) -> Assessment:
    """Assess the project as it will stand with this sign-off on record."""
    facts = assessment.facts
    project = changed(facts.project, {("sign_off",): sign_off})
    on_record = Signed(**{name: sign_off[name] for name in Signed.model_fields})
    history = facts.history.model_copy(update={"signed": (*facts.history.signed, on_record)})
    return assess(facts.model_copy(update={"project": project, "history": history}), assessment)


def withdraw_sign_off(session: Session) -> None:
    session.edit("Withdraw the sign-off", {"sign_off": Remove})
