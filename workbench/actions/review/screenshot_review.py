"""The scrub review of screenshots: boxes, approvals, similar frames and text recognition.

Functions that take a `Progress`, and those that read a picture, may run on a worker thread.
"""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain
from typing import Any

from workbench.actions.review.scrub_review import last_surveys, survey
from workbench.actions.session import Session
from workbench.base.errors import Refusal
from workbench.base.files import sha256_bytes
from workbench.base.formatting import count, joined
from workbench.base.progress import Progress
from workbench.decision.exhibits import printed
from workbench.model.evidence.batch import Evidence, FileRole
from workbench.model.project.scrubbing import Box, PictureReview, picture_approval
from workbench.rules.sprint.sprint import Sprint
from workbench.scrub.screenshots import ocr
from workbench.scrub.screenshots.pictures import Likeness, burn, likeness

_NO_REVIEW = PictureReview()
_LIKENESSES: dict[str, Likeness] = {}
"""By the picture's hash, so an entry is never out of date."""


@dataclass(frozen=True, slots=True)
class Use:
    run_id: str
    """Empty for the picture of a step's target in a bundle. An attachment gives its own id."""
    step_id: str
    moment: str
    """Before, after or target. An attachment gives its file's name."""


@dataclass(frozen=True, slots=True)
class Screenshot:
    """A picture and its uses in the evidence, which no edit outdates."""

    sha256: str
    uses: list[Use]

    @property
    def first_use(self) -> str:
        first = self.uses[0]
        return joined(first.run_id or "Bundle", first.step_id, first.moment)


@dataclass(frozen=True)
class Proposal:
    box: Box
    text: str
    why: str
    """What the scan sees in the text."""


def screenshots(session: Session, progress: Progress | None = None) -> list[Screenshot]:
    """List each distinct picture once, in order of first use. It reads no file."""
    evidence = session.evidence
    uses: dict[str, list[Use]] = {}
    for run in (progress or Progress()).track("Listing screenshots", evidence.runs):
        for result in run.steps:
            uses.setdefault(result.before, []).append(Use(run.id, result.step_id, "before"))
            uses.setdefault(result.after, []).append(Use(run.id, result.step_id, "after"))
    for bundle in evidence.bundles:
        for step in bundle.steps:
            uses.setdefault(step.image, []).append(Use("", step.id, "target"))
    for file in evidence.kept_as(FileRole.ATTACHMENT):
        if file.is_picture:
            uses.setdefault(file.sha256, []).append(Use(file.id, "", file.name))
    return [Screenshot(sha256, used) for sha256, used in uses.items() if sha256]


def exhibit_names(sprint: Sprint) -> dict[str, str]:
    """By its hash, name each picture that the report prints, as in "Exhibit 2, before"."""
    names: dict[str, str] = {}
    for number, exhibit in printed(sprint).items():
        for label, sha256 in exhibit.pictures:
            names.setdefault(sha256, joined(f"Exhibit {number}", label.lower()))
    return names


def boxes_of(session: Session, sha256: str) -> tuple[Box, ...]:
    return session.project.scrub.pictures.get(sha256, _NO_REVIEW).boxes


def preview(session: Session, sha256: str) -> bytes:
    """The very PNG that a pack would hold."""
    return _burnt(session.folder.store.read(sha256), boxes_of(session, sha256))


# An approval asks again for the picture that was just shown.
_burnt = lru_cache(maxsize=2)(burn)


def _key(sha256: str) -> tuple[str, ...]:
    return ("scrub", "pictures", sha256)


def _with_boxes(session: Session, sha256: str, boxes: Iterable[Box]) -> dict[str, Any]:
    review = session.project.scrub.pictures.get(sha256, _NO_REVIEW)
    return {
        "boxes": [box.dump_non_defaults() for box in dict.fromkeys(boxes)],
        "approval": review.approval,
    }


def set_boxes(session: Session, sha256: str, boxes: Sequence[Box]) -> None:
    """Replace a picture's boxes. If they have changed, it needs approving again."""
    session.edit("Change the boxes", {_key(sha256): _with_boxes(session, sha256, boxes)})


def add_boxes(session: Session, pictures: Sequence[str], boxes: Sequence[Box]) -> None:
    """Add the same boxes to several pictures. Each keeps the boxes that it has."""
    changes = {
        _key(sha256): _with_boxes(session, sha256, (*boxes_of(session, sha256), *boxes))
        for sha256 in pictures
    }
    session.edit(f"Add boxes to {count(len(pictures), 'screenshot')}", changes)


def _are_pictures(evidence: Evidence, hashes: Iterable[str]) -> bool:
    """Whether `screenshots` would list them all. Making that list would slow each approval."""
    known = (
        (result.before for run in evidence.runs for result in run.steps),
        (result.after for run in evidence.runs for result in run.steps),
        (step.image for bundle in evidence.bundles for step in bundle.steps),
        (file.sha256 for file in evidence.kept_as(FileRole.ATTACHMENT) if file.is_picture),
    )
    return not set(hashes).difference(filter(None, chain(*known)))


def approve_pictures(session: Session, pictures: Sequence[str], shown: Mapping[str, str]) -> None:
    """Approve all of these or none. Each must have been shown exactly as it would now leave.

    `shown` has, by picture, the SHA-256 of the `preview` that the person was given.
    """
    if not _are_pictures(session.evidence, pictures):
        raise Refusal(
            "Only a picture of this project's runs, bundles or attachments can be approved."
        )
    pictures = [sha256 for sha256 in pictures if not session.project.scrub.approves_picture(sha256)]
    unseen = [
        sha256
        for sha256 in pictures
        if sha256 not in shown or shown[sha256] != sha256_bytes(preview(session, sha256))
    ]
    if unseen:
        raise Refusal(
            f"Nothing was approved: you have not been shown {count(len(unseen), 'screenshot')} "
            "with the present boxes. Look at each one first."
        )
    changes = {
        (*_key(sha256), "approval"): picture_approval(sha256, boxes_of(session, sha256))
        for sha256 in pictures
    }
    session.edit(f"Approve {count(len(pictures), 'screenshot')}", changes)


def revoke_pictures(session: Session, pictures: Sequence[str]) -> None:
    reviewed = session.project.scrub.pictures
    changes = {(*_key(sha256), "approval"): "" for sha256 in pictures if sha256 in reviewed}
    session.edit(f"Withdraw {count(len(changes), 'approval')}", changes)


def _likeness(session: Session, sha256: str) -> Likeness:
    if sha256 not in _LIKENESSES:
        _LIKENESSES[sha256] = likeness(session.folder.store.read(sha256))
    return _LIKENESSES[sha256]


def similar_frames(session: Session, sha256: str, progress: Progress) -> list[str]:
    """The other pictures of the same size and layout. Their text may well differ."""
    model, found = _likeness(session, sha256), []
    for shot in progress.track("Comparing screenshots", screenshots(session)):
        with suppress(Refusal):  # A picture that cannot be read is like no other.
            if shot.sha256 != sha256 and model.resembles(_likeness(session, shot.sha256)):
                found.append(shot.sha256)
    return found


def find_sensitive_text(session: Session, sha256: str, progress: Progress) -> list[Proposal]:
    """Find the sensitive lines that the boxes leave in view, as a job of the survey's worker."""
    found = last_surveys.get(session.folder.path) or survey(session, progress)
    progress.report("Reading the screenshot")
    proposals = []
    for line in ocr.read_lines(preview(session, sha256)):
        if hits := found.scan_targets.watchlist.find(line.text):
            gravest = min(hits, key=lambda hit: hit.concern.rank)
            proposals.append(Proposal(line.box, line.text, gravest.concern.label))
    return proposals
