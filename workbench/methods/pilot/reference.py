"""From raters' ratings to the reference: agreement before adjudication, and outcomes after."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from workbench.base.wording import Labelled
from workbench.methods.rows import Rows
from workbench.project.pilot import AdjudicationRule
from workbench.stats.agreement import Agreement, agreement


class Basis(Labelled):
    PERSON = "person", "Adjudicated here"
    TABLE = "table", "Given in the items table"
    UNANIMOUS = "unanimous", "Unanimous ratings"
    RULE = "rule", "Settled by the rule"
    DISPUTED = "disputed", "Awaiting adjudication"
    NONE = "none", "No reference"


@dataclass(frozen=True)
class Rated:
    """One lane's ratings."""

    rows: Rows
    places: dict[str, list[int]]
    """The rows that give an outcome, by item."""
    raters: int
    agreement: Agreement
    disputed: tuple[str, ...]
    ambiguous: frozenset[str]

    def outcomes(self, item: str) -> list[str]:
        column = self.rows.columns.get("outcome", ())
        return [column[place] for place in self.places.get(item, ())]


def rated(rows: Rows) -> Rated:
    places: dict[str, list[int]] = {}
    outcomes = rows["outcome"]
    for place, item in enumerate(rows["item_id"]):
        if outcomes[place]:
            places.setdefault(item, []).append(place)
    as_set = {outcome: frozenset(outcome.split("|")) for outcome in set(outcomes) if outcome}
    units = {item: [as_set[outcomes[place]] for place in own] for item, own in places.items()}
    return Rated(
        rows,
        places,
        raters=len({rater for rater, outcome in rows.each("rater", "outcome") if outcome}),
        agreement=agreement(units.values()),
        disputed=tuple(item for item, given in units.items() if len(set(given)) > 1),
        ambiguous=frozenset(item for item, flag in rows.each("item_id", "ambiguous") if flag),
    )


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
) -> list[tuple[str | None, Basis]]:
    """A person's ruling first, then the table's own column, then the ratings under the rule."""

    def of(item: str, given: str | None) -> tuple[str | None, Basis]:
        if item in adjudicated:
            return adjudicated[item], Basis.PERSON
        return (given, Basis.TABLE) if given else settle(ratings.outcomes(item), rule)

    return [of(item, given) for item, given in items.each("item_id", "reference")]
