"""Every text that would leave a project, with where it stands: what a scrub review shows."""

import re
from dataclasses import dataclass

from workbench.base import clock
from workbench.base.progress import Progress
from workbench.decision.assessment import Assessment, assess
from workbench.document.text import all_text
from workbench.model.evidence.batch import Evidence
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
    where: tuple[str, ...]
    """Its first few uses: a dotted key of the project, or a record of the evidence."""
    printed: bool
    """The report prints it. Any other text leaves only in the pack's data files."""
    on_page_one: bool


@dataclass(frozen=True)
class Outgoing:
    texts: list[Placed]
    """In the order of the pages, and within a page in the order of first use."""
    originals: dict[str, str]
    """By placeholder, what it stands for. What may be a password reads `[secret]`."""


def outgoing_texts(assessment: Assessment, rules: TextRules, progress: Progress) -> Outgoing:
    """Scrub a project with fresh `rules`, as an export would, and list what would leave."""
    facts = assessment.today.facts
    numbers: dict[str, int] = {}
    # With a tag in the place of each text, the report shows which ones it prints.
    rules.show = lambda passage: f"[passage {numbers.setdefault(passage.original, len(numbers))}]"
    tagged = rebuild(facts, rules, progress)
    progress.report("Reading the report")
    report = build_report(assess(tagged), Edition(clock.now(), raw=False))
    on_page_one = _tags_in([report.title, report.author, report.cover])
    printed = on_page_one | _tags_in(report.sections)
    originals = rules.originals()
    rules.look_into_placeholders()
    texts = [
        Placed(
            passage,
            _topic(passage.places[0], facts.evidence),
            _label(passage.places[0]),
            tuple(dict.fromkeys(_in_words(place, facts.evidence) for place in passage.places)),
            printed=numbers[passage.original] in printed,
            on_page_one=numbers[passage.original] in on_page_one,
        )
        for passage in rules.passages
    ]
    order = {topic: number for number, topic in enumerate(Topic)}
    return Outgoing(sorted(texts, key=lambda text: order[text.topic]), originals)


def _tags_in(part: object) -> set[int]:
    return {int(number) for text in all_text(part) for number in _TAG.findall(text)}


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
