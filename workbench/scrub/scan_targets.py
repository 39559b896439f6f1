"""Everything that one project's exports are scanned for."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from workbench.base.paths import login_name
from workbench.base.progress import Progress
from workbench.base.records import Origin
from workbench.model.evidence.batch import Evidence, StoredFile
from workbench.model.facts import Facts
from workbench.model.journal import Entry, Event
from workbench.model.project.project import Project
from workbench.scrub.folding import fold
from workbench.scrub.harvest import Collector, Values
from workbench.scrub.hits import Concern
from workbench.scrub.tables import observed_cells
from workbench.scrub.walk import Place, Walk
from workbench.scrub.watchlist import Watchlist
from workbench.storage.content_store import ContentStore


@dataclass(frozen=True)
class ScanTargets:
    watchlist: Watchlist
    logins: frozenset[str]


def sensitive_values(
    evidence: Evidence, files: Sequence[StoredFile], store: ContentStore, progress: Progress
) -> Values:
    collector = Collector(_labels(evidence))
    collector.read(files, store, progress)
    for table in evidence.tables:
        for cell in set(observed_cells(table, store)):
            collector.add(cell, Concern.FRAGMENT)
    collector.read_names(files, store, progress)
    collector.add_names("\n".join(run.case_id for run in evidence.runs))
    # A screen shows the name of its application, and labels a field as its parameter is called.
    captions = {fold(bundle.setting.application) for bundle in evidence.bundles}
    captions |= {fold(p.name) for bundle in evidence.bundles for p in bundle.parameters}
    return {
        value: concern
        for value, concern in collector.values.items()
        if concern is Concern.TYPED or fold(value) not in captions
    }


def _labels(evidence: Evidence) -> set[str]:
    """What the workflow and its parts are called."""
    labels = set()

    def note(text: str, origin: Origin | None, place: Place) -> str:
        if origin is Origin.NAME or "setting" in place:
            labels.add(text)
        return text

    for bundle in evidence.bundles:
        Walk(note, {}).rebuild(bundle)
    return labels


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


def named_parties(project: Project) -> str:
    """Whom and what the report is about, folded. Folders and test suites are named after them."""
    given = project.identification
    names = [given.customer, given.consultant, given.workflow_name, given.application]
    names += [project.sign_off.name] if project.sign_off else []
    return "\0".join(map(fold, names))


def make_scan_targets(
    facts: Facts, journal: Sequence[Entry], values: Values, secrets: Iterable[str]
) -> ScanTargets:
    logins, parties = _logins(facts, journal), named_parties(facts.project)
    watched = [
        *(
            (v, why)
            for v, why in values.items()
            if why is not Concern.NAME or fold(v) not in parties
        ),
        *((value, Concern.SECRET) for value in secrets),
        *((word, Concern.WORD) for word in facts.project.scrub.words),
        *((name, Concern.LOGIN) for name in logins),
    ]
    return ScanTargets(Watchlist(watched), logins)
