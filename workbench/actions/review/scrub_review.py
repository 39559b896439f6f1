"""The scrub review: what would leave, and the consultant's approvals.

`survey` takes time and may run as a job. The edits run where the session lives, and
can be undone. Screenshots are in `screenshot_review`.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from workbench.actions.exporting.scrubbed_copy import refuse_if_closed
from workbench.actions.session import Session
from workbench.base.errors import Refusal
from workbench.base.formatting import count
from workbench.base.progress import Progress
from workbench.decision.assessment import Assessment
from workbench.model.evidence.batch import Evidence
from workbench.rules.sprint.identification import LABELS
from workbench.scrub.facts import rebuild, text_rules
from workbench.scrub.hits import Concern, release_key
from workbench.scrub.passages import ValueKind, approval_key
from workbench.scrub.scan_targets import (
    ScanTargets,
    make_scan_targets,
    named_parties,
    sensitive_values,
)
from workbench.scrub.text import OwnHit, Value
from workbench.scrub.vocabulary import is_plain
from workbench.scrub.walk import Place, dotted, field_name
from workbench.vault import secrets

_ON_PAGE_ONE = ("workflow_name", "workflow_version", "application", "application_version")


@dataclass(frozen=True)
class ValueGroup:
    """One distinct text of the evidence. Approving it approves every use."""

    key: str
    kind: ValueKind
    original: str
    """With any keyring value hidden."""
    placeholder: str
    count: int
    where: tuple[str, ...]
    """The first few uses, in words."""
    approved: bool
    obstacle: str
    """Why it cannot be approved; empty where it can."""
    caution: str
    """What the scan sees in it, for the consultant to weigh before approving."""

    @property
    def can_be_approved(self) -> bool:
        return not self.obstacle


@dataclass(frozen=True)
class TextHit:
    """Something sensitive in the consultant's own text. It is masked unless released."""

    key: str
    """The dotted key of the field."""
    text: str
    found: str
    concern: Concern
    released: bool
    can_be_released: bool


@dataclass(frozen=True)
class ScrubListing:
    values: list[ValueGroup]
    hits: list[TextHit]
    words: tuple[str, ...]
    warnings: list[str]


@dataclass(frozen=True)
class ScrubSurvey(ScrubListing):
    scan_targets: ScanTargets
    basis: tuple[Any, ...]
    """What the scan targets were made from."""


def survey(session: Session, progress: Progress, earlier: ScrubSurvey | None = None) -> ScrubSurvey:
    """Find what would leave. Given the last survey, it reads the evidence again only if needed."""
    refuse_if_closed(session)
    assessment, journal = session.assessment, list(session.folder.journal.entries)
    facts, project = assessment.facts, assessment.project
    people = (project.identification.consultant, named_parties(project))
    basis = (facts.evidence.imports, project.scrub.words, people, secrets.revision())
    warnings: list[str] = []
    if earlier and earlier.basis == basis and not earlier.warnings:
        scan_targets = earlier.scan_targets
    else:
        try:
            values = secrets.all_values()
        except Refusal as refusal:
            values, warnings = {}, [str(refusal)]
        files, store = session.folder.files(), session.folder.store
        seen = sensitive_values(facts.evidence, files, store, progress)
        scan_targets = make_scan_targets(facts, journal, seen, values.values())
    progress.report("Scrubbing")
    rules = text_rules(assessment, journal, scan_targets)
    rebuild(facts, rules, progress)

    groups = []
    for value in progress.track("Grouping values", rules.values.values()):
        group = _group(value, facts.evidence, scan_targets)
        if value.obstacle is Concern.SECRET:
            group = replace(group, original=rules.without_secrets(value.original))
        groups.append(group)
    groups.sort(key=lambda group: list(ValueKind).index(group.kind))
    hide = rules.without_secrets
    hits = [_hit(own, hide(own.key), hide(own.text)) for own in rules.own_hits]
    return ScrubSurvey(groups, hits, project.scrub.words, warnings, scan_targets, basis)


last_surveys: dict[Path, ScrubSurvey] = {}
"""By project. They stay in the worker's process, as the scan targets hold the keyring's values."""


def list_for_review(session: Session, progress: Progress) -> ScrubListing:
    """The survey as a job."""
    path = session.folder.path
    found = last_surveys[path] = survey(session, progress, last_surveys.get(path))
    return ScrubListing(found.values, found.hits, found.words, found.warnings)


def _group(value: Value, evidence: Evidence, scan_targets: ScanTargets) -> ValueGroup:
    obstacle = caution = ""
    if value.obstacle:
        obstacle = f"It holds {value.obstacle.label}."
    elif not value.can_be_approved:
        obstacle = "It reads like a placeholder."
    elif hits := scan_targets.watchlist.find(value.original):
        caution = f"It holds {min(hits, key=lambda hit: hit.concern.rank).describe()}."
    return ValueGroup(
        key=approval_key(value.original),
        kind=value.kind,
        original=value.original,
        placeholder=value.placeholder,
        count=value.count,
        where=tuple(dict.fromkeys(_in_words(place, evidence) for place in value.places)),
        approved=value.approved,
        obstacle=obstacle,
        caution=caution,
    )


def _in_words(place: Place, evidence: Evidence) -> str:
    if place[0] != "evidence":
        return dotted(place)
    group, number = str(place[1]), int(place[2])
    record = getattr(evidence, group)[number]
    owner = getattr(record, "id", "") or f"{group.removesuffix('s').capitalize()} {number + 1}"
    return f"{owner}: {field_name(place).replace('_', ' ')}"


def _hit(own: OwnHit, key: str, text: str) -> TextHit:
    hit = own.hit
    found = "[secret]" if hit.concern is Concern.SECRET else hit.found
    return TextHit(key, text, found, hit.concern, own.released, hit.can_be_released)


def approve_values(session: Session, groups: Sequence[ValueGroup]) -> None:
    """Approve all of these or none. The scrub also ignores an approval of what may never leave."""
    for group in groups:
        if not group.can_be_approved:
            raise Refusal(f"{group.placeholder} cannot be approved. {group.obstacle}")
    approved = {*session.project.scrub.approved, *(group.key for group in groups)}
    session.edit(f"Approve {count(len(groups), 'value')}", {"scrub.approved": sorted(approved)})


def revoke_values(session: Session, groups: Sequence[ValueGroup]) -> None:
    approved = set(session.project.scrub.approved) - {group.key for group in groups}
    session.edit(f"Withdraw {count(len(groups), 'approval')}", {"scrub.approved": sorted(approved)})


def refuse_unless_releasable(found: ScrubSurvey, texts: Iterable[str]) -> None:
    for text in texts:
        for hit in found.scan_targets.watchlist.find(f"({text})"):
            if not hit.can_be_released:
                raise Refusal(f"That holds {hit.concern.label}, which cannot be released.")


def release(session: Session, found: Iterable[str]) -> None:
    """Let these pass everywhere. It has no effect on typed text, secrets or listed words."""
    released = {*session.project.scrub.released, *map(release_key, found)}
    session.edit("Release from the scan", {"scrub.released": sorted(released)})


def unrelease(session: Session, found: Iterable[str]) -> None:
    released = set(session.project.scrub.released) - set(map(release_key, found))
    session.edit("Mask again", {"scrub.released": sorted(released)})


def hidden_identification(assessment: Assessment) -> dict[str, str]:
    """Find the fields that page one would print as placeholders: by label, each approval key."""
    approved = set(assessment.project.scrub.approved)
    fields = {name: assessment.sprint.identified.fields[name] for name in _ON_PAGE_ONE}
    return {
        LABELS[name]: approval_key(given.in_evidence)
        for name, given in fields.items()
        if given.in_evidence
        and not given.stated
        and not is_plain(given.in_evidence, name)
        and approval_key(given.in_evidence) not in approved
    }
