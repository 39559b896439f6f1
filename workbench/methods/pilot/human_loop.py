"""The human-loop experiment: whether the system's help makes reviewers more often right."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from workbench.methods.pilot.estimates import as_metric, difference_metric
from workbench.methods.pilot.settings import Arm
from workbench.methods.pilot.table_rows import coded, floats, held_against, mask
from workbench.rules.metric import Metric, amount
from workbench.rules.rows import Rows
from workbench.stats.crossed import Crossed
from workbench.stats.design import Mask
from workbench.stats.percentiles import percentile

CONTRASTS = (
    (Arm.EVIDENCE, Arm.HUMAN_ONLY),
    (Arm.EVIDENCE_AND_VERDICT, Arm.HUMAN_ONLY),
    (Arm.EVIDENCE_AND_VERDICT, Arm.EVIDENCE),
)


@dataclass(frozen=True)
class Loop:
    arms: dict[Arm, dict[str, Metric]]
    differences: dict[tuple[Arm, Arm], dict[str, Metric]]
    arms_of: dict[str, set[str]]
    """By reviewer."""
    unscored: int
    """Reviews with no decision or no reference."""
    overruled: int
    """Reviews whose imported reference the final adjudicator changed."""

    def metrics(self) -> dict[str, Metric]:
        groups = {f"arms.{arm}": own for arm, own in self.arms.items()}
        groups |= {f"differences.{a}_vs_{b}": own for (a, b), own in self.differences.items()}
        return {f"{group}.{n}": m for group, own in groups.items() for n, m in own.items()}


class _Reviews:
    def __init__(self, rows: Rows, adjudicated: Mapping[str, str]) -> None:
        self.rows = rows
        self.references = [adjudicated.get(i, r) for i, r in rows.each("item_id", "reference")]
        self.crossed = Crossed(coded(rows["reviewer"]), coded(rows["item_id"]))
        self.decided = mask(rows["decision"])
        self.scored = self.decided & mask(self.references)
        self.right = self._is_right("decision")
        self.suggested = self.decided & mask(rows["suggestion"]) & ~mask(rows["abstained"])
        self.followed = mask(a == b for a, b in rows.each("decision", "suggestion"))
        self.misled = self.scored & self.suggested & ~self._is_right("suggestion")
        self.began = self.scored & mask(rows["initial_decision"])
        self.began_right = self._is_right("initial_decision")
        self.seconds, self.usefulness = floats(rows["seconds"]), floats(rows["usefulness"])
        self.timed = self.decided & ~np.isnan(self.seconds)
        self.earlier, self.later = self._halves()

    def _is_right(self, column: str) -> Mask:
        pairs = zip(self.references, self.rows[column], strict=True)
        return mask(given and held_against(truth, given) == given for truth, given in pairs)

    def _halves(self) -> tuple[Mask, Mask]:
        """Split each reviewer's own sequence in an arm in two. A middle review is in neither."""
        orders: dict[tuple[str, str], list[int]] = {}
        for reviewer, arm, order in self.rows.each("reviewer", "arm", "order"):
            if order is not None:
                orders.setdefault((reviewer, arm), []).append(order)
        middles = {key: float(np.median(own)) for key, own in orders.items()}
        middle = floats([middles.get(key) for key in self.rows.each("reviewer", "arm")])
        order = floats(self.rows["order"])
        return order < middle, order > middle

    def rate(self, hit: Mask, among: Mask) -> Metric:
        return as_metric(self.crossed.rate(hit, among))

    def of_arm(self, arm: Mask) -> dict[str, Metric]:
        scored, began = arm & self.scored, arm & self.began
        usefulness = self.usefulness[arm & ~np.isnan(self.usefulness)]
        change = self.crossed.rate_difference(
            self.right, scored & self.later, scored & self.earlier
        )
        return {
            "reviewers": amount(len(set(self.rows.only("reviewer").where(arm)["reviewer"]))),
            "accuracy": self.rate(self.right, scored),
            "seconds_p50": amount(percentile(self.seconds[arm & self.timed].tolist(), 50)),
            "correction_rate": self.rate(self.right, began & ~self.began_right),
            "spoil_rate": self.rate(~self.right, began & self.began_right),
            "reliance_when_wrong": self.rate(self.followed, arm & self.misled),
            "override_rate": self.rate(~self.followed, arm & self.suggested),
            "override_when_right": self.rate(
                ~self.followed, scored & self.suggested & ~self.misled
            ),
            "usefulness": amount(float(usefulness.mean()) if len(usefulness) else None),
            "change_with_exposure": difference_metric(change),
        }

    def between(self, first: Mask, second: Mask) -> dict[str, Metric]:
        crossed, scored, timed = self.crossed, self.scored, self.timed
        found = {
            "accuracy": crossed.rate_difference(self.right, first & scored, second & scored),
            "seconds": crossed.difference(self.seconds, first & timed, second & timed),
        }
        return {name: difference_metric(difference) for name, difference in found.items()}


def measure_loop(rows: Rows, adjudicated: Mapping[str, str]) -> Loop:
    reviews, sizes = _Reviews(rows, adjudicated), Counter(rows["arm"])
    arms = {arm: mask(own == arm for own in rows["arm"]) for arm in Arm if sizes[arm.value]}
    arms_of: dict[str, set[str]] = {}
    for reviewer, arm in rows.each("reviewer", "arm"):
        arms_of.setdefault(reviewer, set()).add(arm)
    imported = zip(rows["reference"], reviews.references, strict=True)
    return Loop(
        arms={arm: reviews.of_arm(among) for arm, among in arms.items()},
        differences={
            (a, b): reviews.between(arms[a], arms[b]) for a, b in CONTRASTS if {a, b} <= arms.keys()
        },
        arms_of=arms_of,
        unscored=int((~reviews.scored).sum()),
        overruled=sum(bool(before) and before != after for before, after in imported),
    )
