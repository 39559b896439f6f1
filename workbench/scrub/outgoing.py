"""Every text that would leave a project, with where it stands: what a scrub review shows."""

import re
import sys
from dataclasses import dataclass

from workbench.base import clock
from workbench.base.progress import Progress
from workbench.decision.assessment import assess
from workbench.document.text import all_text
from workbench.model.evidence.batch import Evidence
from workbench.model.facts import Facts
from workbench.report.build import build_report
from workbench.report.customer.write_ups import PARTS
from workbench.report.edition import Edition
from workbench.rules.finding import Topic
from workbench.rules.sprint.identification import LABELS
from workbench.scrub.facts import rebuild
from workbench.scrub.passages import Passage
from workbench.scrub.text import TextRules
from workbench.scrub.walk import Place, dotted, field_name

_TOPICS = {
    **{topic.value: topic for topic in Topic},
    **dict.fromkeys(("steps", "parameters", "exclusions", "bundles"), Topic.WORKFLOW),
    **dict.fromkeys(("runs", "checks", "splits", "exceptions"), Topic.CASES),
    **dict.fromkeys(("plan", "waivers"), Topic.FAULTS),
    **dict.fromkeys(("sign_off", "acceptances"), Topic.DECISION),
    **dict.fromkeys(("setting", "imports", "problems", "kept"), Topic.IDENTIFICATION),
    **dict.fromkeys(("earlier", "signed"), Topic.COMPARE),
    **dict.fromkeys(("reconciliations", "explanations"), Topic.RECONCILIATION),
    "branding": Topic.REPORT,
}
_CALLED = {
    ("stop", "reason"): "Halt reason",
    ("runs", "case_id"): "Case name",
    ("runs", "declined_for"): "Business exception",
    ("cases", "id"): "Case name",
    ("cases", "description"): "Case description",
    ("steps", "id"): "Step name",
    ("steps", "description"): "Step description",
    ("parameters", "name"): "Parameter",
    ("problems", "cause"): "Problem with a file",
    ("imports", "by"): "Imported by",
}
_TAG = re.compile(r"\[passage (\d+)\]", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Placed:
    """A passage, and where a reader meets it."""

    passage: Passage
    topic: Topic
    """The page of its first use."""
    label: str
    """The field of its first use, in words."""
    printed: bool
    """The report prints it. Any other text leaves only in the pack's data files."""
    on_page_one: bool


def outgoing_texts(facts: Facts, rules: TextRules, progress: Progress) -> list[Placed]:
    """Scrub a project with fresh `rules`, as an export would, and list what would leave.

    The list is in the order of the pages, and within a page in the order of first use.
    """
    on_page_one, printed = _printed_texts(facts, rules, progress)
    texts = [
        Placed(
            passage,
            _topic(passage.places[0], facts.evidence),
            sys.intern(_label(passage.places[0])),
            printed=passage.original in printed,
            on_page_one=passage.original in on_page_one,
        )
        for passage in rules.passages
    ]
    order = {topic: number for number, topic in enumerate(Topic)}
    return sorted(texts, key=lambda text: order[text.topic])


def _printed_texts(facts: Facts, rules: TextRules, progress: Progress) -> tuple[set[str], set[str]]:
    """Give the texts of page one, and those of the whole report."""
    tags: dict[str, str] = {}
    # With a tag in the place of each text, the report shows which ones it prints.
    rules.show = lambda passage: tags.setdefault(passage.original, f"[passage {len(tags)}]")
    rules.hides_digests = False  # A queue has two for each item, and this copy never leaves.
    tagged = rebuild(facts, rules, progress)
    rules.keep_only_passages()
    originals = list(tags)
    tags.clear()
    progress.report("Reading the report")
    report = build_report(assess(tagged), Edition(clock.now(), raw=False))

    def texts_in(part: object) -> set[str]:
        numbers = {int(number) for text in all_text(part) for number in _TAG.findall(text)}
        return {originals[number] for number in numbers if number < len(originals)}

    on_page_one = texts_in([report.title, report.author, report.cover])
    return on_page_one, on_page_one | texts_in(report.sections)


def uses_of(passage: Passage, evidence: Evidence) -> list[str]:
    """Name its first few uses: each a dotted key of the project, or a record of the evidence."""
    return list(dict.fromkeys(_in_words(place, evidence) for place in passage.places))


def _topic(place: Place, evidence: Evidence) -> Topic:
    if place[:2] == ("evidence", "tables"):
        method = evidence.tables[int(place[2])].kind.partition("-")[0]
        return _TOPICS.get(method, Topic.CASES)
    # A bundle holds the setting and the cases as well as the steps.
    parts = (*place[3:4], place[1]) if place[:2] == ("evidence", "bundles") else place[1:]
    return next((_TOPICS[part] for part in map(str, parts) if part in _TOPICS), Topic.DECISION)


def _label(place: Place) -> str:
    name = field_name(place)
    if place[:2] == ("evidence", "bundles") and place[3] == "steps" and name == "description":
        return f"Step {int(place[4]) + 1}: description"
    if place[:3] == ("project", "decision", "write_ups"):
        return f"Write-up: {PARTS[name].lower()}"
    owner = next((part for part in reversed(place[:-1]) if isinstance(part, str)), "")
    return _CALLED.get((owner, name)) or LABELS.get(name) or name.replace("_", " ").capitalize()


def _in_words(place: Place, evidence: Evidence) -> str:
    if place[0] != "evidence":
        return dotted(place)
    group, number = str(place[1]), int(place[2])
    record = getattr(evidence, group)[number]
    owner = getattr(record, "id", "") or f"{group.removesuffix('s').capitalize()} {number + 1}"
    return f"{owner}: {field_name(place).replace('_', ' ')}"
