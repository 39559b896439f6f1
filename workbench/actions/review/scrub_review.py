"""The scrub review: what would leave, and the consultant's approvals.

`survey` takes time and may run as a job. The edits run where the session lives, and
can be undone. Screenshots are in `screenshot_review`.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from workbench.actions.exporting.scrubbed_copy import refuse_if_closed
from workbench.actions.review.review_texts import (
    Group,
    ReviewText,
    group_key,
    grouped,
    review_text,
)
from workbench.actions.session import Session
from workbench.base.errors import Refusal
from workbench.base.formatting import count
from workbench.base.progress import Progress
from workbench.scrub.facts import text_rules
from workbench.scrub.hits import Concern, release_key
from workbench.scrub.outgoing import Placed, outgoing_texts
from workbench.scrub.passages import Lifting, ValueKind
from workbench.scrub.scan_targets import (
    ScanTargets,
    make_scan_targets,
    named_parties,
    sensitive_values,
)
from workbench.vault import secrets

MOST_OF_A_FIELD = 1_000
KEY_LENGTH = 8
"""How much of a key is printed, and is needed to name a text or a group."""


@dataclass(frozen=True)
class TextHit:
    """Something that is masked in the consultant's own text, or was released."""

    key: str
    """The dotted key of the field."""
    found: str
    concern: Concern
    released: bool
    can_be_released: bool


@dataclass(frozen=True)
class ScrubListing:
    groups: list[Group]
    warnings: list[str]
    unlisted: int
    """How many texts of the data files are not in the groups."""

    @property
    def texts(self) -> list[ReviewText]:
        return [text for group in self.groups for text in group.texts]

    @property
    def values(self) -> list[ReviewText]:
        """The texts of the evidence."""
        return [text for text in self.texts if text.kind is not ValueKind.OWN]

    @property
    def own_texts(self) -> list[ReviewText]:
        return [text for text in self.texts if text.kind is ValueKind.OWN]

    @property
    def hits(self) -> list[TextHit]:
        return hits_in(self.own_texts)


def hits_in(own_texts: Iterable[ReviewText]) -> list[TextHit]:
    return [
        TextHit(key, mask.found, mask.concern, mask.released, mask.lifting is not Lifting.NEVER)
        for text in own_texts
        for key in text.where
        for mask in text.masks
        if mask.released or mask.stands(approved=text.approved)
    ]


@dataclass(frozen=True)
class ScrubSurvey(ScrubListing):
    scan_targets: ScanTargets
    basis: tuple[Any, ...]
    """What the scan targets were made from."""


@dataclass(frozen=True)
class Outgoing:
    """What would leave, for one who lists it a text at a time: a queue has too many to hold."""

    groups: dict[str, list[Placed]]
    """By title."""
    listed: Callable[[Placed], ReviewText]
    warnings: list[str]
    unlisted: int
    scan_targets: ScanTargets
    basis: tuple[Any, ...]


def survey(
    session: Session,
    progress: Progress,
    earlier: ScrubSurvey | None = None,
    choose: Callable[[list[Placed]], list[Placed]] = list,
) -> ScrubSurvey:
    found = find_outgoing(session, progress, earlier, choose)
    groups = [
        Group(title, texts[0].printed, list(map(found.listed, texts)))
        for title, texts in found.groups.items()
    ]
    return ScrubSurvey(groups, found.warnings, found.unlisted, found.scan_targets, found.basis)


def find_outgoing(
    session: Session,
    progress: Progress,
    earlier: ScrubSurvey | None = None,
    choose: Callable[[list[Placed]], list[Placed]] = list,
) -> Outgoing:
    """Find what would leave. Given the last survey, it reads the evidence again only if needed.

    Looking into a text takes long, and a queue has several for each item, so `choose` picks some.
    """
    refuse_if_closed(session)
    facts, basis = session.facts, _basis(session)
    if earlier and earlier.basis == basis and not earlier.warnings:
        scan_targets, warnings = earlier.scan_targets, earlier.warnings
    else:
        scan_targets, warnings = scan_targets_of(session, progress)
    progress.report("Scrubbing")
    rules = text_rules(session.assessment, session.folder.journal.entries, scan_targets)
    session.forget_assessment()  # That of the scrubbed copy needs the room.
    outgoing = outgoing_texts(facts, rules, progress)
    chosen = choose(outgoing)
    for placed in progress.track("Listing the text", chosen):
        rules.look_into(placed.passage)
    listed = partial(review_text, rules=rules, evidence=facts.evidence)
    unlisted = len(outgoing) - len(chosen)
    return Outgoing(grouped(chosen), listed, warnings, unlisted, scan_targets, basis)


def _basis(session: Session) -> tuple[Any, ...]:
    project = session.project
    people = (project.identification.consultant, named_parties(project))
    stated = (project.scrub.words, project.running, project.as_of, people)
    return session.evidence.imports, stated, secrets.revision()


def scan_targets_of(session: Session, progress: Progress) -> tuple[ScanTargets, list[str]]:
    """Also gives a warning where the keyring cannot be read."""
    refuse_if_closed(session)
    try:
        values, warnings = secrets.all_values(), []
    except Refusal as refusal:
        values, warnings = {}, [str(refusal)]
    facts, folder = session.assessment.facts, session.folder
    seen = sensitive_values(facts.evidence, folder.files(), folder.store, progress)
    return make_scan_targets(facts, folder.journal.entries, seen, values.values()), warnings


def printed_texts(texts: list[Placed]) -> list[Placed]:
    return [text for text in texts if text.printed]


def texts_named_by(keys: Iterable[str], texts: list[Placed]) -> list[Placed]:
    """Choose each text whose key, or whose group's, starts as one of these does."""
    starts = {key[:KEY_LENGTH] for key in keys}
    chosen = []
    for title, group in grouped(texts).items():
        if group_key(title, (text.passage.key for text in group))[:KEY_LENGTH] in starts:
            chosen += group
        else:
            chosen += [text for text in group if text.passage.key[:KEY_LENGTH] in starts]
    return chosen


last_surveys: dict[Path, ScrubSurvey] = {}
"""By project. They stay in the worker's process, as the scan targets hold the keyring's values."""


def list_for_review(
    session: Session, progress: Progress, words: Sequence[str] = ()
) -> ScrubListing:
    """The survey as a job. Of a field with very many texts, it lists some that hold the words."""
    path, choose = session.folder.path, partial(_few_of_each_field, words)
    if path in last_surveys and last_surveys[path].basis != _basis(session):
        del last_surveys[path]  # Its scan targets are large, and are about to be made anew.
    found = last_surveys[path] = survey(session, progress, last_surveys.get(path), choose)
    return ScrubListing(found.groups, found.warnings, found.unlisted)


def _few_of_each_field(words: Sequence[str], texts: list[Placed]) -> list[Placed]:
    """A queue's data files have a text for each item, which the window has no room for."""
    totals = Counter((text.topic, text.label) for text in texts if not text.printed)
    room = {field: MOST_OF_A_FIELD for field, total in totals.items() if total > MOST_OF_A_FIELD}

    def is_listed(text: Placed) -> bool:
        field, passage = (text.topic, text.label), text.passage
        if text.printed or field not in room:
            return True
        searched = f"{text.label} {passage.original} {passage.placeholder}".casefold()
        if room[field] and all(word in searched for word in words):
            room[field] -= 1
            return True
        return False

    return list(filter(is_listed, texts))


def find_texts(listing: ScrubListing, keys: Iterable[str]) -> list[ReviewText]:
    """Find the texts that these keys name. A group's key names those that an approval changes."""
    named = {text.key: [text] for text in listing.texts}
    for group in listing.groups:
        named[group.key] = [text for text in group.texts if text.is_approved_with_its_group]
    by_start: dict[str, list[str]] = {}
    for whole in named:
        by_start.setdefault(whole[:KEY_LENGTH], []).append(whole)
    found = {}
    for key in keys:
        matching = [whole for whole in by_start.get(key[:KEY_LENGTH], ()) if whole.startswith(key)]
        if len(matching) != 1:
            raise Refusal(
                f"No one text or group has the key {key}. A key changes when a text is changed or "
                "added, so read `workbench scrub list` again."
            )
        found.update({text.key: text for text in named[matching[0]]})
    return list(found.values())


def approve_values(session: Session, texts: Sequence[ReviewText]) -> None:
    """Approve all of these or none. The scrub also ignores an approval of what may never leave."""
    for text in texts:
        if not text.can_be_approved:
            raise Refusal(f"{text.placeholder} cannot be approved. {text.obstacle}")
    approved = {*session.project.scrub.approved, *(text.key for text in texts)}
    session.edit(f"Approve {count(len(texts), 'text')}", {"scrub.approved": sorted(approved)})


def revoke_values(session: Session, texts: Sequence[ReviewText]) -> None:
    approved = set(session.project.scrub.approved) - {text.key for text in texts}
    session.edit(f"Withdraw {count(len(texts), 'approval')}", {"scrub.approved": sorted(approved)})


def refuse_unless_releasable(targets: ScanTargets, texts: Iterable[str]) -> None:
    for text in texts:
        for hit in targets.watchlist.find(f"({text})"):
            if not hit.can_be_released:
                raise Refusal(f"That holds {hit.concern.label}, which cannot be released.")


def release(session: Session, found: Iterable[str]) -> None:
    """Let these pass everywhere. It has no effect on typed text, secrets or listed words."""
    released = {*session.project.scrub.released, *map(release_key, found)}
    session.edit("Release from the scan", {"scrub.released": sorted(released)})


def unrelease(session: Session, found: Iterable[str]) -> None:
    released = set(session.project.scrub.released) - set(map(release_key, found))
    session.edit("Mask again", {"scrub.released": sorted(released)})
