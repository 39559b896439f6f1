"""What people decide in a pilot."""

from collections.abc import Sequence
from datetime import date
from pathlib import Path

from workbench.actions.session import Session
from workbench.base import clock
from workbench.base.errors import Refusal, refusing_os_errors
from workbench.base.formatting import count, day, listing
from workbench.base.limits import read_document
from workbench.methods.pilot.results import measure
from workbench.methods.pilot.scorecard import judge
from workbench.methods.pilot.settings import Challenge, Pilot, StopCondition


def add_lane(session: Session, name: str, unit: str) -> None:
    name = name.strip()
    if not name or name in Pilot.of(session.project).lanes:
        raise Refusal("A lane needs a name that no other lane has.")
    session.edit("Add a lane", {"pilot.enabled": True, ("pilot", "lanes", name, "unit"): unit})


def adjudicate(
    session: Session, lane: str, items: Sequence[str], outcomes: Sequence[str], by: str, reason: str
) -> None:
    """Rule on items. Several outcomes are a response set, of which the first is the best."""
    lanes = measure(session.assessment.facts).lanes
    if lane not in lanes:
        raise Refusal(f"There is no lane ‘{lane}’. The lanes are: {listing(lanes, 20) or 'none'}.")
    known = set(lanes[lane].lane.items["item_id"])
    if unknown := [item for item in items if item not in known]:
        raise Refusal(f"The items table has no {listing(unknown)} in the lane {lane}.")
    ruling = {"outcomes": list(outcomes), "by": by, "reason": reason}
    changes = {("pilot", "adjudications", lane, item): ruling for item in items}
    session.edit(f"Adjudicate {count(len(items), 'item')}", changes)


def rule_on_stop(
    session: Session, stop: StopCondition, raised: bool, lanes: Sequence[str], by: str, reason: str
) -> None:
    judged = judge(session.assessment.facts, session.assessment.sprint)
    from_evidence = [each.why for each in judged.stops if each.stop is stop and not each.by]
    if from_evidence and not raised:
        raise Refusal(f"The evidence raises this stop, so nobody can lower it. {from_evidence[0]}")
    if unknown := [lane for lane in lanes if lane not in judged.verdicts]:
        raise Refusal(f"There is no lane {listing(unknown)}.")
    ruling = {"raised": raised, "lanes": list(lanes), "by": by, "reason": reason}
    session.edit("Rule on a stop", {("pilot", "stops", stop.value): ruling})


def waive_challenges(session: Session, classes: Sequence[Challenge], by: str, reason: str) -> None:
    ruling = {"by": by, "reason": reason}
    changes = {("pilot", "waived_challenges", each.value): ruling for each in classes}
    session.edit("Waive a challenge class", changes)


def attach_registration(
    session: Session, document: Path, registered: date, opened: date, by: str
) -> None:
    """Store an earlier registration as evidence. Its dates are the word of the person named."""
    session.refuse_if_read_only()
    if registered > opened:
        raise Refusal("A registration counts only if it was made before the test set was opened.")
    first = measure(session.assessment.facts).registered.opened
    latest = first.at.date() if first else clock.today()
    if opened > latest:
        raise Refusal(f"The test set cannot have been opened later than {day(latest)}.")
    if not by.strip():
        raise Refusal("Say who vouches for the dates.")
    with refusing_os_errors(f"attach {document}"):
        content = read_document(document)
    attached = {
        "registered": registered,
        "opened": opened,
        "document": document.name,
        "by": by,
        "reason": "Registered outside this project",
    }
    with session.folder.storing_file(content) as sha256:
        changes = {"pilot.earlier_registration": attached | {"sha256": sha256}}
        session.edit("Attach the registration", changes)
