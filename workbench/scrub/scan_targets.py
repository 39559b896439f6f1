"""Everything that one project's texts are searched for, and what they may say all the same."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain

from workbench.base import clock
from workbench.base.paths import login_name
from workbench.base.progress import Progress
from workbench.base.records import Origin
from workbench.model.evidence.batch import Evidence, StoredFile
from workbench.model.facts import Facts
from workbench.model.journal import Entry, Event
from workbench.model.project.project import Project
from workbench.scrub.allow_list.dates import dates_in
from workbench.scrub.allow_list.dictionary import is_ordinary
from workbench.scrub.allow_list.unlisted import Known, unlisted
from workbench.scrub.allow_list.words import is_listed, words_in
from workbench.scrub.folding import fold
from workbench.scrub.harvest import Collector, Values
from workbench.scrub.hits import Concern
from workbench.scrub.walk import Place, Walk
from workbench.scrub.watchlist import Watchlist
from workbench.storage.content_store import ContentStore

_QUOTED = re.compile(r"(?<!\w)'([^']+)'(?!\w)")
_PART_OF_COMMAND = re.compile(r"""[^\s=:/\\?&'"{}]+""")


@dataclass(frozen=True)
class ScanTargets:
    watchlist: Watchlist
    logins: frozenset[str] = frozenset()
    parties: tuple[str, ...] = ()
    """Whom and what the report is about, as stated."""
    known: Known = field(default_factory=lambda: Known(clock.today()))


def sensitive_values(
    evidence: Evidence, files: Sequence[StoredFile], store: ContentStore, progress: Progress
) -> Values:
    collector = Collector(_labels(evidence))
    collector.read(files, store, progress)
    for table in evidence.tables:
        collector.read_table(table, store)
    for reference in {run.reference for run in evidence.runs}:
        collector.add_reference(reference)
    for difference in (each for one in evidence.reconciliations for each in one.differences):
        sides = (text for values in difference.values for text in (values.expected, values.found))
        for text in (difference.reference, difference.stake, *sides):
            collector.add_cell(text)
    collector.read_names(files, store, progress)
    collector.add_names("\n".join({run.case_id: None for run in evidence.runs}))
    captions = _captions(evidence)
    if not captions:
        return collector.values
    return {
        value: concern
        for value, concern in collector.values.items()
        if concern is Concern.TYPED or fold(value) not in captions
    }


def _labels(evidence: Evidence) -> set[str]:
    """What the workflow and its parts are called, and what its runs say of themselves."""
    labels = {run.stop.reason for run in evidence.runs if run.stop}

    def note(text: str, origin: Origin | None, place: Place, noun: str) -> str:
        if origin in (Origin.NAME, Origin.DESCRIPTIVE):
            labels.add(text)
        return text

    for bundle in evidence.bundles:
        Walk(note, {}).rebuild(bundle)
    return labels


def _captions(evidence: Evidence) -> set[str]:
    """What a screen shows that is no record's: its application, its fields and its buttons."""
    captions, nothing_known = set(), Known(clock.today())
    for bundle in evidence.bundles:
        captions |= {bundle.setting.application, *(each.name for each in bundle.parameters)}
        for step in bundle.steps:
            labels = _QUOTED.findall(step.description)
            captions |= {each for each in labels if not unlisted(f"Click '{each}'", nothing_known)}
    return set(map(fold, captions))


def _logins(facts: Facts, journal: Sequence[Entry]) -> frozenset[str]:
    """Collect login names.

    Until a consultant is named, entries carry a login name, perhaps another machine's.
    """
    names = {login_name()}
    for entry in journal:
        by = str(entry.get("by", ""))
        if entry.event is Event.CREATED or len(by.split()) == 1:
            names.add(by)
    return frozenset(names - {"", facts.project.identification.consultant.strip()})


def named_parties(project: Project) -> tuple[str, ...]:
    """Give the stated parties, signers, workflow and application."""
    given = project.identification
    names = [given.customer, given.workflow_name, given.application, project.branding.firm]
    return tuple(filter(None, map(str.strip, [*names, *_signers(project)])))


def _signers(project: Project) -> list[str]:
    names = [project.identification.consultant, *(each.name for each in project.acceptances)]
    return [*names, project.sign_off.name] if project.sign_off else names


def _product_names(evidence: Evidence) -> Iterator[str]:
    """Give the words, such as MockMed, that leave anyway as the name of a bundle's application."""
    for bundle in evidence.bundles:
        for word in words_in(bundle.setting.application):
            if is_listed(word) and not is_ordinary(word.lower()):
                yield word


def _plan_values(project: Project) -> Iterator[str]:
    """Give the run plan's texts, and their parts: its hosts, accounts, keys and inputs."""
    texts: list[str] = []

    def note(text: str, origin: Origin | None, place: Place, noun: str) -> str:
        if origin is Origin.OBSERVED:
            texts.append(text)
        return text

    Walk(note, {}).rebuild(project.running)
    for text in texts:
        yield from (text, *_PART_OF_COMMAND.findall(text))


def make_scan_targets(
    facts: Facts, journal: Sequence[Entry], values: Values, secrets: Iterable[str]
) -> ScanTargets:
    project, logins = facts.project, _logins(facts, journal)
    parties = named_parties(project)
    names = (value for value, why in values.items() if why is Concern.NAME and " " not in value)
    days = (value for value, why in values.items() if why is Concern.KNOWN_DATE)
    products = (word for word in _product_names(facts.evidence) if word not in values)
    known = Known(
        project.as_of,
        names={fold(word) for name in names for word in words_in(name)},
        dates={day for text in days for written in dates_in(text) for day in written.readings},
        stated={fold(word) for party in (*parties, *products) for word in words_in(party)},
        signers={fold(word) for name in _signers(project) for word in words_in(name)},
    )
    others = [
        *((value, Concern.PLAN) for value in _plan_values(project)),
        *((value, Concern.SECRET) for value in secrets),
        *((word, Concern.WORD) for word in project.scrub.words),
        *((name, Concern.LOGIN) for name in logins),
    ]
    return ScanTargets(Watchlist(chain(values.items(), others)), logins, parties, known)
