"""Blinded sheets for raters, reviewers and the final adjudicator, and reading them back.

An item's id may hint at its stratum or its answer, so a sheet names it by a code. Each person has
other codes and another order, which keeps sheets from being compared line by line.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from workbench.actions.importing.import_plan import commit_import
from workbench.actions.session import Session
from workbench.base.errors import Refusal
from workbench.base.formatting import count, listing
from workbench.base.progress import Progress
from workbench.methods.pilot.actions.files import distinct_names, read_plain, write_new
from workbench.methods.pilot.actions.sampling import store_rows
from workbench.methods.pilot.actions.workbook import sheet_to_fill
from workbench.methods.pilot.results import measure
from workbench.methods.pilot.settings import Arm, Pilot
from workbench.methods.pilot.table_rows import current_rows
from workbench.methods.pilot.tables import ITEMS, RATINGS, REVIEWS, TEST
from workbench.rules.rows import Rows
from workbench.scrub.facts import project_salt
from workbench.scrub.text import salted

_RATER, _REVIEWER, _ADJUDICATOR = "rater", "reviewer", "adjudicator"
_ANSWERS = {
    _RATER: ("outcome", "ambiguous", "evidence", "reason"),
    _REVIEWER: ("initial_decision", "decision", "seconds", "usefulness"),
    _ADJUDICATOR: ("outcome", "reason"),
}
_SHOWN = {
    Arm.HUMAN_ONLY: ("content",),
    Arm.EVIDENCE: ("content", "retrieved"),
    Arm.EVIDENCE_AND_VERDICT: ("content", "retrieved", "suggestion", "rationale"),
}
_SEVERAL = "Where several outcomes are reasonable, write them as a|b."
_INSTRUCTIONS = {
    _RATER: f"Rate each item on your own. {_SEVERAL} Under ambiguous, write yes or no.",
    _REVIEWER: "Decide each item from the top down. Usefulness is from 1 (none) to 5 (great).",
    _ADJUDICATOR: f"Give the right outcome of each item, and why. {_SEVERAL}",
}
Item = dict[str, Any]


@dataclass(frozen=True)
class ReadBack:
    ratings: int
    reviews: int
    adjudications: int
    blank: int

    def describe(self) -> str:
        read = {"rating": self.ratings, "review": self.reviews, "adjudication": self.adjudications}
        said = listing(count(number, noun) for noun, number in read.items() if number)
        blank = f" Left blank: {count(self.blank, 'row')}." if self.blank else ""
        return f"Read {said}.{blank}"


def _as_items(rows: Rows) -> list[Item]:
    return [dict(zip(rows.columns, row, strict=True)) for row in rows.each(*rows.columns)]


def _coded(session: Session, role: str, person: str, items: Iterable[Item]) -> dict[str, Item]:
    """Give the items their codes, and sort by them, which is as good as random."""
    salt = project_salt(session.folder.journal.entries)
    by_code = {
        "K" + salted(salt, repr((role, person, item["lane"], item["item_id"])))[:14].upper(): item
        for item in items
    }
    return dict(sorted(by_code.items()))


def _sheet(role: str, person: str, coded: dict[str, Item], shown: Sequence[str]) -> bytes:
    if blank := [item["item_id"] for item in coded.values() if not item.get("content")]:
        raise Refusal(
            f"There is nothing to show for {count(len(blank), 'item')} ({listing(blank, 4)}). "
            "Import them with a content column."
        )
    rows = [(code, person, *(item.get(n) or "" for n in shown)) for code, item in coded.items()]
    return sheet_to_fill(_INSTRUCTIONS[role], ("code", role, *shown, *_ANSWERS[role]), rows)


def _file(folder: Path, role: str, place: int, person: str) -> Path:
    words = "".join(c if c.isalnum() else " " for c in person.lower()).split()
    return folder / f"{role}-{place}-{'-'.join(words)[:40]}-RAW.xlsx"


def _items(session: Session, lane: str = "") -> list[Item]:
    every = _as_items(current_rows(session.assessment.facts, ITEMS))
    if not (own := [item for item in every if lane in ("", item["lane"])]):
        lanes = listing(dict.fromkeys(item["lane"] for item in every), 20) or "none yet"
        raise Refusal(f"There are no such items. Draw or import them. The lanes are: {lanes}.")
    return own


def write_items(session: Session, out: Path) -> list[Path]:
    """Write the items for whoever runs the system, to fill in its answers for import."""
    if out.suffix.lower() != ".xlsx":
        raise Refusal(f"{out}: the name of this file must end in .xlsx.")
    given = ("item_id", "lane", "split", "stratum", "weight", "cluster", "content")
    answers = (
        "candidate",
        "predicted",
        "confidence",
        "retrieved",
        "rationale",
        "latency_s",
        "cost",
    )
    rows = [[item.get(name) or "" for name in given] for item in _items(session)]
    instruction = "Fill in the system's answers, and import this file. No rater may see it."
    return write_new(session, {out: sheet_to_fill(instruction, (*given, *answers), rows)})


def write_rating_sheets(
    session: Session, raters: Iterable[str], folder: Path, lane: str = ""
) -> list[Path]:
    """Write raters' sheets, with no answer, confidence, reference, stratum, split or rating."""
    items = _items(session, lane)
    sheets = {
        _file(folder, _RATER, place, rater): _sheet(
            _RATER, rater, _coded(session, _RATER, rater, items), ("lane", "content")
        )
        for place, rater in enumerate(distinct_names(raters, _RATER), start=1)
    }
    return write_new(session, sheets)


def _for_review(session: Session) -> list[Item]:
    """Test items with their reference, and the system's answer where it gave one."""
    items = []
    for result in measure(session.assessment.facts).lanes.values():
        lane = result.lane
        for item, answered in zip(_as_items(lane.test), lane.answered, strict=True):
            items.append(item | {"suggestion": item["predicted"] if answered else None})
    return items


def write_review_sheets(session: Session, lane: str, each: int, folder: Path) -> list[Path]:
    """Write each reviewer a sheet of `each` random test items, as their arm may see them."""
    assignment = Pilot.of(session.project).assignment
    if assignment is None:
        raise Refusal("Assign the reviewers to their arms first.")
    _items(session, lane)
    items = [item for item in _for_review(session) if item["lane"] == lane]
    if not 1 <= each <= len(items):
        raise Refusal(
            f"The lane has {count(len(items), 'test item')}, so no sheet can have {each}."
        )
    if not any(item["suggestion"] for item in items):
        raise Refusal("Import the system's answers first. One arm is shown them.")
    sheets = {}
    for place, (reviewer, arm) in enumerate(assignment.arms.items(), start=1):
        own = dict(list(_coded(session, _REVIEWER, reviewer, items).items())[:each])
        path = _file(folder, _REVIEWER, place, reviewer)
        sheets[path] = _sheet(_REVIEWER, reviewer, own, _SHOWN[arm])
    return write_new(session, sheets)


def _reviewed(session: Session) -> list[Item]:
    reviewed = set(current_rows(session.assessment.facts, REVIEWS)["item_id"])
    items = _as_items(current_rows(session.assessment.facts, ITEMS))
    found = {i["item_id"]: i for i in items if i["item_id"] in reviewed and i["split"] == TEST}
    return [found.get(item, {"item_id": item}) | {"lane": ""} for item in sorted(reviewed)]


def write_adjudicator_sheet(session: Session, adjudicator: str, folder: Path) -> list[Path]:
    """Write a sheet of each reviewed item once, with no arm, reviewer, suggestion or decision."""
    (name,), items = distinct_names([adjudicator], _ADJUDICATOR), _reviewed(session)
    if not items:
        raise Refusal("No reviews have been imported, so there is nothing to adjudicate.")
    sheet = _sheet(_ADJUDICATOR, name, _coded(session, _ADJUDICATOR, name, items), ("content",))
    return write_new(session, {_file(folder, _ADJUDICATOR, 1, name): sheet})


def _filled(session: Session, path: Path) -> Iterator[tuple[str, str, int, Item, dict[str, str]]]:
    """Each row's role, person, place on the sheet as written, item and answers."""
    rows = read_plain(path, ["code"]).rows
    role = next((role for role in _ANSWERS if any(role in row for row in rows.values())), None)
    if role is None:
        raise Refusal(f"{path}: it is no sheet of a rater, a reviewer or an adjudicator.")
    source = {_RATER: _items, _REVIEWER: _for_review, _ADJUDICATOR: _reviewed}[role]
    items, known = source(session), dict[str, dict[str, Item]]()
    places = {code: n for n, code in enumerate(sorted(r.get("code", "") for r in rows.values()), 1)}
    seen = set()
    for number, row in rows.items():
        person, code = row.get(role, ""), row.get("code", "")
        if person not in known:
            known[person] = _coded(session, role, person, items)
        if code not in known[person] or code in seen:
            raise Refusal(
                f"{path}, row {number}: its code is repeated, or is not one that this project gave "
                f"to that {role}. The first two columns must stay as they were."
            )
        seen.add(code)
        answers = {name: row[name] for name in _ANSWERS[role] if row.get(name)}
        yield role, person, places[code], known[person][code], answers


def read_sheets(session: Session, paths: Sequence[Path]) -> ReadBack:
    """Read filled sheets of one kind into the project, all or none."""
    return prepare_sheets(session, paths, Progress())()


def prepare_sheets(
    session: Session, paths: Sequence[Path], progress: Progress
) -> Callable[[], ReadBack]:
    """The slow part, fit for a worker thread. Call the result where the session lives."""
    session.refuse_if_read_only()
    rows = [
        row for path in progress.track("Reading sheets", paths) for row in _filled(session, path)
    ]
    if len({role for role, *_ in rows}) > 1:
        raise Refusal("Read the sheets of raters, reviewers and the adjudicator separately.")
    assignment = Pilot.of(session.project).assignment
    ratings, reviews, rulings = [], [], {}
    for role, person, place, item, answers in rows:
        named = {"item_id": item["item_id"], role: person}
        if role == _RATER and "outcome" in answers:
            ratings.append(named | {"lane": item["lane"]} | answers)
        elif role == _REVIEWER and "decision" in answers:
            if assignment is None or person not in assignment.arms:
                raise Refusal(f"{person} is in no arm of the assignment on record.")
            arm = assignment.arms[person]
            shown = item["suggestion"] if "suggestion" in _SHOWN[arm] else None
            given = {"order": place, "reference": item["reference"], "suggestion": shown}
            reviews.append(named | {"arm": arm.value} | given | answers)
        elif role == _ADJUDICATOR and "outcome" in answers:
            rulings["pilot", "review_references", item["item_id"]] = {
                "outcomes": [answers["outcome"]],
                "by": person,
                "reason": answers.get("reason", "From a blinded sheet"),
            }
    stored = None
    if ratings:
        stored = store_rows(session, RATINGS, ratings, "ratings", progress)
    elif reviews:
        stored = store_rows(session, REVIEWS, reviews, "reviews", progress)
    elif not rulings:
        raise Refusal("No row of these sheets has been filled in.")
    sizes = (len(ratings), len(reviews), len(rulings))

    def commit() -> ReadBack:
        if stored:
            commit_import(session, stored)
        else:
            session.edit("Read the adjudicator's sheet", rulings)
        return ReadBack(*sizes, blank=len(rows) - sum(sizes))

    return commit
