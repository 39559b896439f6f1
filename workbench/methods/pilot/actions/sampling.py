"""The pilot's two random draws: its sample, and its reviewers' arms. Both follow from a seed."""

import json
import math
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from workbench.actions.importing.import_plan import (
    ImportPlan,
    commit_import,
    plan_import,
    store_files,
)
from workbench.actions.session import Session
from workbench.base.errors import Refusal
from workbench.base.files import sha256_bytes
from workbench.base.formatting import count, listing
from workbench.base.progress import Progress
from workbench.methods.pilot.actions.files import distinct_names, read_plain, shuffled
from workbench.methods.pilot.settings import Arm, Assignment, Draw, StratumDrawn
from workbench.methods.pilot.tables import DEVELOPMENT, ITEMS, REVIEWS, TEST
from workbench.model.evidence.table import TableKind

_ONE_STRATUM = "all"
_LEAST_IN_A_STRATUM = 2
"""With fewer test items, a stratum has no variance."""
_CARRIED = ("cluster", "content")
Item = dict[str, Any]


@dataclass(frozen=True)
class SamplePlan:
    lane: str
    size: int
    seed: int
    oversample: Mapping[str, float] = field(default_factory=dict)
    """How many times as often each named stratum is drawn."""
    development: float = 0.2
    """The share of the sample that is set aside for development."""


def oversampling(texts: Iterable[str]) -> dict[str, float]:
    """Read each stratum's factor from texts such as high_value=4."""
    factors = {}
    for text in filter(str.strip, texts):
        name, _, factor = text.rpartition("=")
        try:
            factors[name.strip()] = float(factor)
        except ValueError:
            name = ""
        if not name.strip():
            raise Refusal(f"‘{text.strip()}’ should be a stratum and a factor, as in high_value=4.")
    return factors


def allocate(sizes: Mapping[str, int], plan: SamplePlan) -> dict[str, int]:
    """Divide the sample in proportion to size times factor. A stratum may be taken whole."""
    shares = {name: size * plan.oversample.get(name, 1) for name, size in sorted(sizes.items())}
    taken: dict[str, int] = {}
    while shares:
        left, whole = plan.size - sum(taken.values()), sum(shares.values())
        wanted = {name: left * share / whole for name, share in shares.items()}
        full = [name for name in shares if wanted[name] >= sizes[name]]
        if not full:
            taken |= {name: math.floor(size) for name, size in wanted.items()}
            by_remainder = sorted(wanted, key=lambda name: taken[name] - wanted[name])
            for name in by_remainder[: plan.size - sum(taken.values())]:
                taken[name] += 1
            break
        taken |= {name: sizes[name] for name in full}
        shares = {name: share for name, share in shares.items() if name not in full}
    return {name: taken[name] for name in sorted(sizes)}


def draw(population: Sequence[Item], plan: SamplePlan, used: Mapping[str, str]) -> list[Item]:
    """Draw the sample. An item keeps the split that `used` says it has in another lane."""
    strata: dict[str, dict[str, Item]] = {}
    for item in population:
        strata.setdefault(item.get("stratum") or _ONE_STRATUM, {})[item["item_id"]] = item
    _check(plan, {name: len(own) for name, own in strata.items()})
    sample: list[Item] = []
    for name, size in allocate({n: len(own) for n, own in strata.items()}, plan).items():
        for item_id in shuffled(strata[name], plan.seed, "draw")[:size]:
            carried = {
                n: strata[name][item_id][n] for n in _CARRIED if strata[name][item_id].get(n)
            }
            sample.append({"item_id": item_id, "lane": plan.lane, "stratum": name, **carried})
    _split(sample, plan, used)
    drawn = Counter((item["stratum"], item["split"]) for item in sample)
    thin = [n for n, own in strata.items() if drawn[n, TEST] < min(_LEAST_IN_A_STRATUM, len(own))]
    if thin:
        raise Refusal(
            f"The test split would have too few items of {listing(thin)}. Draw more, oversample "
            "there, or set less aside for development."
        )
    for item in sample:
        item["weight"] = len(strata[item["stratum"]]) / drawn[item["stratum"], item["split"]]
    return sample


def _check(plan: SamplePlan, sizes: Mapping[str, int]) -> None:
    whole = sum(sizes.values())
    if not 1 <= plan.size <= whole:
        raise Refusal(f"A sample of {plan.size:,} cannot be drawn from {count(whole, 'item')}.")
    if not 0 <= plan.development < 1:
        raise Refusal("The share for development must be at least 0, and less than 1.")
    for name, factor in plan.oversample.items():
        if name not in sizes:
            raise Refusal(f"There is no stratum ‘{name}’. The strata are: {listing(sizes, 20)}.")
        if not 0 < factor <= 1e6:
            raise Refusal(f"The factor for {name} must be above 0, and at most a million.")


def _split(sample: list[Item], plan: SamplePlan, used: Mapping[str, str]) -> None:
    """Give each item its split, within each stratum and never through a cluster."""
    units: dict[str, list[Item]] = {}
    for item in sample:
        unit = f"cluster {item['cluster']}" if "cluster" in item else f"item {item['item_id']}"
        units.setdefault(unit, []).append(item)
    by_stratum: dict[str, list[str]] = {}
    for unit, items in units.items():
        by_stratum.setdefault(items[0]["stratum"], []).append(unit)
    for own in by_stratum.values():
        set_aside = int(len(own) * plan.development + 0.5)
        for place, unit in enumerate(shuffled(own, plan.seed, "split")):
            earlier = next((used[i["item_id"]] for i in units[unit] if i["item_id"] in used), None)
            for item in units[unit]:
                drawn = earlier or (DEVELOPMENT if place < set_aside else TEST)
                item["split"] = used.get(item["item_id"], drawn)


def draw_sample(session: Session, population: Path, plan: SamplePlan) -> Draw:
    """Draw a lane's items from a table of the population, and put them on record."""
    return prepare_draw(session, population, plan, Progress())()


def prepare_draw(
    session: Session, population: Path, plan: SamplePlan, progress: Progress
) -> Callable[[], Draw]:
    """The slow part, fit for a worker thread. Call the result where the session lives."""
    session.refuse_if_read_only()
    if not plan.lane or plan.lane != plan.lane.strip():
        raise Refusal("A lane needs a name, with no space at either end.")
    known = [
        row
        for table in session.evidence.current_tables(ITEMS.name)
        for row in table.rows("lane", "item_id", "split")
    ]
    if any(lane == plan.lane for lane, _, _ in known):
        raise Refusal(
            f"The lane {plan.lane} has its items. A second draw would let the better sample be "
            "chosen, so draw it for a lane of another name."
        )
    progress.report("Reading the population")
    table, seen = read_plain(population, ["item_id"]), dict[str, int]()
    for number, row in table.rows.items():
        if not row.get("item_id"):
            raise Refusal(f"{population}, row {number}: item_id is blank.")
        if seen.setdefault(row["item_id"], number) != number:
            raise Refusal(
                f"{population}, row {number}: its item is in row {seen[row['item_id']]} too."
            )
    progress.report("Drawing")
    rows = list(table.rows.values())
    sample = draw(rows, plan, {item: split or TEST for _, item, split in known})
    record = record_of(rows, sample, plan.seed, table.sha256)
    stored = store_rows(session, ITEMS, sample, "sample", progress)

    def commit() -> Draw:
        commit_import(session, stored)
        session.edit("Record the draw", {("pilot", "draws", plan.lane): record.dump_non_defaults()})
        return record

    return commit


def record_of(population: Sequence[Item], sample: Sequence[Item], seed: int, sha256: str) -> Draw:
    sizes = Counter(item.get("stratum") or _ONE_STRATUM for item in population)
    drawn = Counter((item["stratum"], item["split"]) for item in sample)
    strata = tuple(
        StratumDrawn(
            name=n, population=size, development=drawn[n, DEVELOPMENT], test=drawn[n, TEST]
        )
        for n, size in sorted(sizes.items())
    )
    return Draw(seed=seed, population_sha256=sha256, strata=strata)


def store_rows(
    session: Session, kind: TableKind, rows: Sequence[Item], name: str, progress: Progress
) -> ImportPlan:
    """Store rows for `commit_import`, as JSON, in which text stays exactly as it is."""
    content = json.dumps(list(rows), indent=1).encode()
    with TemporaryDirectory(prefix="workbench-pilot-", ignore_cleanup_errors=True) as scratch:
        path = Path(scratch, f"{name}-{sha256_bytes(content)[:8]}.json")
        path.write_bytes(content)
        with plan_import(session, [path], progress, kind.name) as plan:
            store_files(session, plan, progress)
    return plan


def assignment_of(reviewers: Iterable[str], seed: int) -> Assignment:
    """Draw one arm for each reviewer, so that help seen in one cannot carry over to another."""
    names, arms = distinct_names(reviewers, "reviewer"), shuffled(Arm, seed, "arms")
    if len(names) < 2 * len(arms):
        raise Refusal("Each of the three arms needs two reviewers or more, so name at least six.")
    drawn = shuffled(names, seed, "reviewers")
    arm_of = {name: Arm(arms[place % len(arms)]) for place, name in enumerate(drawn)}
    return Assignment(seed=seed, arms={name: arm_of[name] for name in names})


def assign_reviewers(session: Session, reviewers: Iterable[str], seed: int) -> Assignment:
    if any(table.kind == REVIEWS.name for table in session.evidence.tables):
        raise Refusal("Reviews have been imported, so it is too late to assign their arms.")
    assignment = assignment_of(reviewers, seed)
    session.edit(
        "Assign the reviewers",
        {"pilot.assignment": assignment.dump_non_defaults(), "pilot.enabled": True},
    )
    return assignment
