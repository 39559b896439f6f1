"""Making the scrubbed copy of a project, for a pack or any other output."""

from collections.abc import Callable, Mapping, Sequence

from workbench.actions.session import Session
from workbench.base.errors import Refusal
from workbench.base.formatting import listing
from workbench.base.progress import Progress
from workbench.decision.assessment import Assessment
from workbench.model.evidence.batch import StoredFile
from workbench.model.journal import Entry
from workbench.scrub.facts import ScrubbedCopy, scrub_assessment, text_rules
from workbench.scrub.passages import Lifting, ValueKind
from workbench.scrub.scan_targets import make_scan_targets, sensitive_values
from workbench.scrub.screenshots.pictures import burn, opened
from workbench.scrub.walk import Place, dotted
from workbench.storage import closed_project
from workbench.storage.content_store import ContentStore

_MOST_WARNINGS = 20


def refuse_if_closed(session: Session) -> None:
    if closed_project.is_closed(session.folder.path):
        raise Refusal(
            f"There is nothing to work from: {closed_project.explain(session.folder.path)}."
        )


def scrubbed_copy(
    assessment: Assessment,
    journal: Sequence[Entry],
    files: Sequence[StoredFile],
    store: ContentStore,
    secrets: Mapping[str, str],
    progress: Progress,
    *,
    picture: Callable[[str], str] = lambda _: "",
    economics: bool = True,
) -> ScrubbedCopy:
    values = sensitive_values(assessment.facts.evidence, files, store, progress)
    progress.report("Scrubbing")
    scan_targets = make_scan_targets(assessment.facts, journal, values, secrets.values())
    del values  # There are several for each row of a table.
    rules = text_rules(assessment, journal, scan_targets, picture)
    rules.keeps_every_passage = False
    return scrub_assessment(assessment, rules, progress, economics=economics)


def masking_warnings(scrubbed: ScrubbedCopy) -> list[str]:
    rules = scrubbed.rules
    by_key: dict[str, dict[str, None]] = {}
    standing = [
        (passage, mask)
        for passage in rules.passages
        if passage.kind is ValueKind.OWN
        for mask in passage.masks
        if mask.stands(approved=passage.approved)
    ]
    for passage, mask in standing:
        for place in _where_written(passage.places):
            by_key.setdefault(dotted(place), {})[mask.concern.describe(mask.found)] = None
    warnings = [
        rules.without_secrets(f"Masked in the copy of {key}: {listing(found)}.")
        for key, found in list(by_key.items())[:_MOST_WARNINGS]
    ]
    if len(by_key) > _MOST_WARNINGS:
        more = len(by_key) - _MOST_WARNINGS
        warnings.append(f"Text was masked in {more:,} more places. The scrub review lists them.")
    if any(mask.lifting is not Lifting.NEVER for _, mask in standing):
        warnings.append(
            "To keep a harmless word, approve its text or release the word: in the scrub review, "
            "or with `workbench scrub approve` and `workbench scrub release`."
        )
    if rules.met_a_secret:
        warnings.append("The project holds a keyring value. It was scrubbed from this copy.")
    return warnings


def _where_written(places: Sequence[Place]) -> Sequence[Place]:
    """A sign-off and the history repeat a field's text, and nobody can edit it there."""
    fields = [place for place in places if place[0] == "project" and place[1] != "sign_off"]
    return fields or places[:1]


def logo_of(assessment: Assessment, store: ContentStore, *, raw: bool) -> bytes:
    logo = assessment.project.branding.logo
    if not logo:
        return b""
    content = store.read(logo)
    try:
        # project.json can name any stored file as the logo, so a raw pack's is checked too.
        with opened(content):
            return content if raw else burn(content)
    except Refusal as error:
        raise Refusal(f"branding.logo: {error} Choose the logo again.") from error
