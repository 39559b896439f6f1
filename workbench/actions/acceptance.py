"""The customer's acceptance of an exported report: as stated, or by their countersignature."""

from datetime import date
from typing import TYPE_CHECKING, Any

from workbench.actions.session import Session
from workbench.base import clock
from workbench.base.errors import Refusal
from workbench.model.journal import Entry, Event
from workbench.model.keys import changed
from workbench.model.project.decision import Acceptance

if TYPE_CHECKING:
    from workbench.pack.verification import Verification


def final_exports(session: Session) -> list[Entry]:
    """List the exports that a customer could accept, newest first."""
    entries = reversed(session.folder.journal.entries)
    return [entry for entry in entries if entry.event is Event.EXPORT and not entry.get("draft")]


def record_acceptance(
    session: Session, name: str, role: str, on: date | None, report_sha256: str
) -> None:
    """Record that the customer accepted a report in some way other than signing it."""
    _record(session, {"name": name, "role": role, "date": on, "report_sha256": report_sha256})


def record_countersignature(session: Session, returned: "Verification") -> Acceptance:
    """Record the acceptance that a returned report shows. The same one is recorded only once."""
    from workbench.vault.certificates import fingerprint, holder, position

    if not returned.passed:
        raise Refusal(f"The report does not verify. {' '.join(returned.problems)}")
    second = returned.countersignature
    if second is None:
        raise Refusal("Nobody has signed the report in the field for the customer.")
    if second.certificate == returned.certificate:
        raise Refusal("It was countersigned with the key that issued it, not by the customer.")
    signed = {
        "report_sha256": returned.report_sha256,
        "fingerprint": fingerprint(second.certificate),
    }
    for earlier in session.project.acceptances:
        if earlier.model_dump(include=set(signed)) == signed:
            return earlier
    who = {
        "name": holder(second.certificate),
        "role": position(second.certificate) or "For the customer",
        "date": second.signed_at.date() if second.signed_at else clock.today(),
    }
    _record(session, who | signed)
    return session.project.acceptances[-1]


def _record(session: Session, acceptance: dict[str, Any]) -> None:
    exported = {entry.get("report_sha256") for entry in final_exports(session)}
    if acceptance["report_sha256"] not in exported:
        raise Refusal(
            "The customer can accept only a signed-off report exported from this project."
        )
    place = ("acceptances", str(len(session.project.acceptances)))
    project = changed(session.project, {place: acceptance})
    detail = {"by": session.user, "acceptance": project.acceptances[-1].dump_non_defaults()}
    session.record([(Event.ACCEPTANCE, detail)], project=project)
