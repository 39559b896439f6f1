"""Which pictures the report prints, and under which numbers. No result depends on them."""

from collections.abc import Iterator
from dataclasses import dataclass
from operator import attrgetter

from workbench.model.attachments import attachments_of
from workbench.model.evidence.batch import KeptFile
from workbench.model.evidence.run import StepResult
from workbench.rules.sprint.sprint import Sprint
from workbench.rules.trials.trial import RunStatus, Trial

MOST_BY_DEFAULT = 12
"""Of screenshots, and of attached pictures. The consultant may choose any number more."""


@dataclass(frozen=True, slots=True)
class Candidate:
    """An attached picture, or a run's screenshots of one step. It holds none of their text."""

    id: str
    """The attachment's or the run's."""
    run_id: str
    """Empty for a picture that is attached to something else."""
    pictures: tuple[tuple[str, str], ...]
    """Each one's label and hash."""
    step: int | None = None
    """The step's place in the run. None for an attached picture."""
    by_default: bool = False


def candidates(sprint: Sprint) -> list[Candidate]:
    """List all that could be printed: the gravest runs first, and what has no run last."""
    attached: dict[str, list[Candidate]] = {}
    room = MOST_BY_DEFAULT
    for file, trial in _attached_pictures(sprint):
        by_default = bool(room and trial and trial.is_adverse)
        room -= by_default
        run_id, pictures = trial.id if trial else "", (("", file.sha256),)
        candidate = Candidate(file.id, run_id, pictures, by_default=by_default)
        attached.setdefault(run_id, []).append(candidate)

    listed = []
    kinds: set[object] = set()
    pictured = (trial for trial in sprint.trials if trial.run.steps or trial.id in attached)
    for trial in sorted(pictured, key=attrgetter("concern")):
        if (place := _telling_step(trial, sprint.run_results.inputs.writing_steps)) is not None:
            kind = _kind_of(trial, sprint)
            by_default = bool(kind) and kind not in kinds and len(kinds) < MOST_BY_DEFAULT
            if by_default:
                kinds.add(kind)
            shots = tuple(_screenshots(trial.run.steps[place]))
            listed.append(Candidate(trial.id, trial.id, shots, place, by_default))
        listed += attached.get(trial.id, ())
    return [*listed, *attached.get("", ())]


def printed(sprint: Sprint) -> dict[int, Candidate]:
    """Give the exhibits by number: the defaults, but for what the consultant chose otherwise."""
    choices = sprint.facts.project.exhibits
    chosen = (each for each in candidates(sprint) if choices.get(each.id, each.by_default))
    return dict(enumerate(chosen, start=1))


def _attached_pictures(sprint: Sprint) -> list[tuple[KeptFile, Trial | None]]:
    found = [
        (each.file, sprint.trial_by_id.get(each.run))
        for each in attachments_of(sprint.facts)
        if each.file.is_picture
    ]
    return sorted(found, key=lambda pair: pair[1].concern if pair[1] else 0)


def _kind_of(trial: Trial, sprint: Sprint) -> tuple[object, ...]:
    """Give what like adverse trials share. Empty for one that does not tell against the bundle."""
    counts = trial.status is RunStatus.COUNTED or trial.cannot_be_set_aside
    if not (counts and trial.is_adverse) or trial.status is RunStatus.VOID:
        return ()
    case, stop = sprint.case_by_id.get(trial.case_id), trial.run.stop
    fault = case.fault.id if case and case.fault else ""
    return trial.outcome, trial.left_wrong_record, fault, stop and stop.cause


def _screenshots(step: StepResult) -> Iterator[tuple[str, str]]:
    moments = (("Before", step.before), ("After", step.after))
    return ((label, sha256) for label, sha256 in moments if sha256)


def _telling_step(trial: Trial, writing_steps: frozenset[str]) -> int | None:
    """Find where it stopped, or else its last write, or else its last step with a screenshot."""

    def rank(place: int) -> tuple[bool, bool, int]:
        step = trial.run.steps[place]
        stopped = not step.ok and not trial.claims_success
        return stopped, step.acted and step.step_id in writing_steps, place

    pictured = (place for place, step in enumerate(trial.run.steps) if step.before or step.after)
    return max(pictured, key=rank, default=None)
