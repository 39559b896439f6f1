"""Finding the gravest state in which a method's results stood before people ruled on them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, time
from typing import Any

from workbench.base.formatting import count, listing
from workbench.methods.common.table_versions import (
    Labels,
    RowKeys,
    before_corrections,
    each_set_alone,
    without_late_labels,
    without_lookalikes,
    without_repeats,
)
from workbench.methods.method import Annex, Assess
from workbench.model.evidence.batch import Evidence
from workbench.model.evidence.table import TableKind
from workbench.model.facts import Facts
from workbench.model.journal import Event
from workbench.model.project.method_settings import MethodSettings
from workbench.model.timeline import TimelineEntry
from workbench.rules.as_found.ruling import RulingSummary
from workbench.rules.finding import Severity

_DECIDING = (Severity.BLOCKER, Severity.GAP, Severity.CONDITION)


@dataclass(frozen=True)
class Version:
    """The facts with some rulings taken back."""

    facts: Facts
    rulings: tuple[str, ...] = ()
    must_block: bool = False
    """It may simply be less complete than what followed, so only a further blocker counts."""

    def before(self, ruling: str, facts: Facts, *, must_block: bool = False) -> "Version":
        return Version(facts, (*self.rulings, ruling), self.must_block or must_block)


TakeBack = Callable[[Version], Iterable[Version]]
"""Gives each earlier version that one kind of ruling has changed into this one."""


def gravest_version(
    facts: Facts, steps: Iterable[TakeBack], assess: Assess, own_code: str
) -> tuple[Facts, list[RulingSummary]]:
    """Take back the rulings whose absence is gravest. None, where they only made things worse.

    `own_code` is the method's own condition on adverse results that no longer show.
    """
    versions = [Version(facts)]
    for take_back in steps:
        versions += [earlier for version in versions for earlier in take_back(version)]
    if len(versions) == 1:
        return facts, []

    def gravity(annex: Annex[Any]) -> list[int]:
        severities = [each.severity for each in annex.findings if each.code != own_code]
        return [severities.count(severity) for severity in _DECIDING]

    now = assess(facts)
    least, graver = gravity(now), []
    for version in versions[1:]:
        annex = assess(version.facts)
        own = gravity(annex)
        if version.must_block:
            counts = own[0] > least[0]
        else:
            counts = own > least or (own == least and annex.metrics != now.metrics)
        if counts:
            graver.append((own, version))
    if not graver:
        return facts, []
    _, found = max(graver, key=lambda pair: pair[0])
    is_reported = any(each.code == own_code for each in now.findings)
    return found.facts, [RulingSummary(text, (), is_reported) for text in found.rulings]


def with_evidence(facts: Facts, evidence: Evidence) -> Facts:
    return facts.model_copy(update={"evidence": evidence})


def with_settings(facts: Facts, settings: MethodSettings, **changes: Any) -> Facts:
    section = {settings.SECTION: settings.model_copy(update=changes)}
    return facts.model_copy(update={"project": facts.project.model_copy(update=section)})


def corrections(keys: RowKeys) -> TakeBack:
    def take_back(version: Version) -> Iterator[Version]:
        for tables, evidence in before_corrections(version.facts.evidence, keys):
            text = f"rows of {listing(tables)} changed or dropped by a corrected file or a mapping"
            yield version.before(text, with_evidence(version.facts, evidence))

    return take_back


def late_labels(labels: Labels, noun: str, what: str, *, must_block: bool = False) -> TakeBack:
    def take_back(version: Version) -> Iterator[Version]:
        if found := without_late_labels(version.facts.evidence, labels):
            number, evidence = found
            facts = with_evidence(version.facts, evidence)
            yield version.before(f"{count(number, noun)} {what}", facts, must_block=must_block)

    return take_back


def lookalikes(kinds: Iterable[TableKind]) -> TakeBack:
    """Take back rows that may be copies. It knows them by their places, so it is the first step."""
    names = tuple(kind.name for kind in kinds)

    def take_back(version: Version) -> Iterator[Version]:
        if found := without_lookalikes(version.facts.evidence, names):
            number, evidence = found
            text = f"{count(number, 'result')} added that may be copies, or repeat only some items"
            yield version.before(text, with_evidence(version.facts, evidence), must_block=True)

    return take_back


def repeats(kind: str, key: tuple[str, ...], result: str, noun: str) -> TakeBack:
    """Take back second results, which would thin the failures among the first."""

    def take_back(version: Version) -> Iterator[Version]:
        if found := without_repeats(version.facts.evidence, kind, key, result):
            number, evidence = found
            facts = with_evidence(version.facts, evidence)
            yield version.before(f"{count(number, noun)} counted again", facts, must_block=True)

    return take_back


def newer_sets(kind: str, scored: Callable[[Facts], str]) -> TakeBack:
    """Take back the sets that superseded another. One from another bundle is rightly gone."""

    def take_back(version: Version) -> Iterator[Version]:
        facts = version.facts
        sets = each_set_alone(facts.evidence, kind)
        newest = scored(facts) if sets else ""
        bundles = {name: bundle_at(facts, place) for name, place, _ in sets}
        same = {bundles.get(newest), facts.project.workflow.bundle or _first_bundle(facts)}
        for name, _, evidence in sets:
            if name != newest and bundles[name] in same:
                older = f"the set {name}" if name else "the unnamed set"
                text = f"{older} of {kind} superseded on the same configuration"
                yield version.before(text, with_evidence(facts, evidence), must_block=True)

    return take_back


def _first_bundle(facts: Facts) -> str:
    return facts.evidence.bundles[0].contract if facts.evidence.bundles else ""


def bundle_at(facts: Facts, place: int) -> str:
    """The contract digest of the bundle for which the table in this place was imported."""
    before, _ = timeline_around(facts, place)
    chosen = ["", *(entry.bundle for entry in before if entry.bundle is not None)]
    return chosen[-1] or _first_bundle(facts)


def timeline_around(
    facts: Facts, place: int
) -> tuple[Sequence[TimelineEntry], Sequence[TimelineEntry]]:
    """Split the timeline at the import of the table in this place. In doubt, it came first."""
    timeline = facts.history.timeline
    numbers = (number for number, entry in enumerate(timeline) if entry.event is Event.IMPORT)
    imports = zip(numbers, facts.evidence.imports, strict=False)
    at = next((number for number, imported in imports if imported.tables > place), 0)
    return timeline[:at], timeline[at:]


def answers_in(timeline: Iterable[TimelineEntry], section: str) -> list[Any]:
    """What each edit said in one method's section, as its `ANSWERS` keep it."""
    return [getattr(entry.answers, section) for entry in timeline if entry.answers]


def recalled(facts: Facts) -> dict[str, Any]:
    """The author, reason and time for a ruling of which the timeline keeps only the answer."""
    at = datetime.combine(facts.project.as_of, time.min, UTC)
    return {"by": "The journal", "reason": "An earlier answer", "at": at}
