"""Trials and replies that a run left in the project's folder, and that are no evidence yet.

The assessment reads no files, so it cannot say. Any of them may be the one that decides.
"""

from workbench.actions.session import Session
from workbench.base.errors import Refusal
from workbench.base.formatting import count, listing
from workbench.methods import REGISTRY
from workbench.methods.registry import METHODS
from workbench.model.project.decision import Recommendation
from workbench.runner.spool import FOLDER

TRIALS = "trials"
_PLACES = {
    TRIALS: ("*/trial.json", "interrupted trial", "interrupted trials"),
    **{
        method.name: ("*.json", f"reply for {method.called}", f"replies for {method.called}")
        for plugin, method in zip(REGISTRY, METHODS, strict=True)
        if plugin.collects
    },
}
_WAY_OUT = (
    "Finish the run, or choose ‘Record as it is’ on its Run or Collect tab "
    "(`workbench run --record-only`)."
)


def left_over(session: Session) -> dict[str, int]:
    """Count the results that wait to be recorded, in each place that has any."""
    folder = session.folder.path / FOLDER
    found = {
        place: len(list(folder.glob(f"{place}/[!.]{pattern}")))
        for place, (pattern, *_) in _PLACES.items()
    }
    return {place: number for place, number in found.items() if number}


def left_over_notice(session: Session) -> str:
    """Describe the results that wait to be recorded. Empty where there are none."""
    parts = [count(number, *_PLACES[place][1:]) for place, number in left_over(session).items()]
    return f"The assessment does not include {listing(parts)}. {_WAY_OUT}" if parts else ""


def held_back(session: Session, recommendation: Recommendation) -> str:
    """Why this recommendation cannot be relied on yet. Nothing that waits can mend a no-go."""
    notice = "" if recommendation is Recommendation.NO_GO else left_over_notice(session)
    return notice and f"A run is unfinished. {notice}"


def refuse_if_held_back(session: Session) -> None:
    """Refuse to let a sign-off leave the project while results wait. A draft may always leave."""
    signed = session.assessment.sign_off
    if signed and (obstacle := held_back(session, signed.recommendation)):
        raise Refusal(obstacle)
