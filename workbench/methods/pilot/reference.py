"""From raters' ratings to the reference: agreement before adjudication, and outcomes after."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import compress

from workbench.base.formatting import Labelled
from workbench.methods.pilot.settings import AdjudicationRule
from workbench.rules.rows import Rows
from workbench.stats.agreement import agreement


class Basis(Labelled):
    PERSON = "person", "Adjudicated here"
    TABLE = "table", "Given in the items table"
    UNANIMOUS = "unanimous", "Unanimous ratings"
    RULE = "rule", "Settled by the rule"
    DISPUTED = "disputed", "Awaiting adjudication"
    NONE = "none", "No reference"


class Rated:
    """One lane's ratings."""

    def __init__(self, rows: Rows) -> None:
        self.rows = rows
        outcomes = rows["outcome"]
        # One character a rating. A list for each of many items would keep the collector busy.
        letters: dict[frozenset[str], str] = {}
        letter_of = {
            outcome: letters.setdefault(frozenset(outcome.split("|")), chr(len(letters)))
            for outcome in dict.fromkeys(filter(None, outcomes))
        }
        given: dict[str, str] = {}
        for item, outcome in compress(rows.each("item_id", "outcome"), outcomes):
            given[item] = given.get(item, "") + letter_of[outcome]
        self.items = given.keys()
        self.raters = len(set(compress(rows["rater"], outcomes)))
        self.agreement = agreement(given.values())
        self.disputed = tuple(item for item, own in given.items() if own.strip(own[0]))
        self.ambiguous = frozenset(compress(rows["item_id"], rows["ambiguous"]))

    @cached_property
    def places(self) -> dict[str, list[int]]:
        """The rows that give an outcome, by item."""
        places: dict[str, list[int]] = {}
        for place, item in compress(enumerate(self.rows["item_id"]), self.rows["outcome"]):
            places.setdefault(item, []).append(place)
        return places

    def outcomes(self, item: str) -> list[str]:
        column = self.rows.columns.get("outcome", ())
        return [column[place] for place in self.places.get(item, ())]


def settle(outcomes: Sequence[str], rule: AdjudicationRule) -> tuple[str | None, Basis]:
    """The reference that the ratings alone give."""
    if not outcomes:
        return None, Basis.NONE
    votes = Counter(frozenset(outcome.split("|")) for outcome in outcomes)
    leading, most = votes.most_common(1)[0]
    first = next(outcome for outcome in outcomes if frozenset(outcome.split("|")) == leading)
    if len(votes) == 1:
        return first, Basis.UNANIMOUS
    if rule is AdjudicationRule.MAJORITY and 2 * most > len(outcomes):
        return first, Basis.RULE
    if rule is AdjudicationRule.RESPONSE_SET:
        named = Counter(part for outcome in outcomes for part in outcome.split("|"))
        return "|".join(part for part, _ in named.most_common()), Basis.RULE
    return None, Basis.DISPUTED


def references(
    items: Rows, ratings: Rated, rule: AdjudicationRule, adjudicated: Mapping[str, str]
) -> tuple[list[str | None], list[Basis]]:
    """Find each item's reference: a person's ruling, else the table's, else the ratings'."""
    found, bases = list(items["reference"]), [Basis.TABLE] * len(items)
    for place, item in enumerate(items["item_id"]):
        if item in adjudicated:
            found[place], bases[place] = adjudicated[item], Basis.PERSON
        elif not found[place]:
            found[place], bases[place] = settle(ratings.outcomes(item), rule)
    return found, bases
