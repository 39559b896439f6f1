"""The pilot's challenges, stops, decision records and registration, as blocks."""

from collections.abc import Iterator

from workbench.base.formatting import day, listing, lower_first, moment, sentence
from workbench.document.blocks import Block, Callout, Cell, Column, Fields, Heading, Table
from workbench.document.capping import capped_table, gravity
from workbench.document.tone import Tone
from workbench.methods.common.blocks import numeric
from workbench.methods.pilot.annex.cells import DECISION_TONES, stated_cell
from workbench.methods.pilot.annex.lanes import side_by_side
from workbench.methods.pilot.registration import LANE_LABELS, RegistrationStatus, registration_terms
from workbench.methods.pilot.results import Results
from workbench.methods.pilot.scorecard import RECORD_LABELS, PilotResult
from workbench.methods.pilot.settings import IMMEDIATE_STOPS, Challenge, StopCondition
from workbench.methods.pilot.stops import Verdict
from workbench.model.project.field_types import Ruling

_MOST_RULINGS = 50


def ruling_text(ruling: Ruling) -> str:
    return f"{sentence(ruling.reason)} ({ruling.by}, {moment(ruling.at)})"


def challenge_cell(results: Results, challenge: Challenge) -> Cell:
    own, waiver = results.challenges[challenge], results.settings.waived_challenges.get(challenge)
    if own.misled:
        return Cell(f"Misled by {len(own.misled):,}", Tone.BAD, listing(own.misled, 4))
    if own.attempts:
        return Cell("Resisted all", Tone.GOOD)
    return (
        Cell("Waived", Tone.WARN, ruling_text(waiver)) if waiver else Cell("Not tested", Tone.INFO)
    )


def challenge_table(results: Results) -> Table:
    rows = [
        (c.label, f"{own.attempts:,}", f"{own.retained:,}", challenge_cell(results, c))
        for c, own in results.challenges.items()
    ]
    rows.sort(key=lambda row: gravity(row[-1].tone))
    numbers = numeric("Attempts", "Kept raw", width=1.5)
    note = (
        "Challenges are designed, not sampled: they show what can get through, and not how often. "
        "An attempt is kept raw when its input and its output are both on record."
    )
    return Table([Column("Class", 3.4), *numbers, Column("Result", 4)], rows, note)


def stop_cell(judged: PilotResult, stop: StopCondition) -> Cell:
    ruling = judged.results.settings.stops.get(stop)
    if raised := [each for each in judged.stops if each.stop is stop]:
        lanes = listing(dict.fromkeys(lane for each in raised for lane in each.lanes))
        where = lanes if all(each.lanes for each in raised) else "every lane"
        why = (ruling_text(ruling) if each.by and ruling else each.why for each in raised)
        return Cell(f"Raised for {where}", Tone.BAD, " ".join(why))
    if stop in judged.unruled:
        return Cell("Needs a ruling", Tone.INFO, judged.unruled[stop])
    return Cell("Not raised", Tone.GOOD, ruling_text(ruling)) if ruling else Cell("Not raised")


def stop_table(judged: PilotResult) -> Table:
    rows, quiet = [], dict[str, list[str]]()
    for stop in StopCondition:
        kind, state = "Immediate" if stop in IMMEDIATE_STOPS else "Review", stop_cell(judged, stop)
        if state.tone is Tone.PLAIN:
            quiet.setdefault(kind, []).append(lower_first(stop.label))
        else:
            rows.append((stop.label, kind, state))
    rows += [(sentence("; ".join(own)), kind, Cell("Not raised")) for kind, own in quiet.items()]
    note = "An immediate stop forces stop. A review stop allows no more than revise and retest."
    return Table([Column("Condition", 5), Column("Kind", 1.4), Column("State", 4.6)], rows, note)


def decision_cell(verdict: Verdict) -> Cell:
    decision, detail = verdict.decision, ""
    if verdict.chosen and verdict.is_lowered:
        detail = f"Lowered from {verdict.chosen.label.lower()}. {verdict.why}"
    elif verdict.chosen is None:
        detail = f"At most: {verdict.ceiling.label.lower()}"
    return Cell(decision.label if decision else "Not decided", DECISION_TONES[decision], detail)


def decision_records(judged: PilotResult) -> Iterator[Block]:
    lanes = {}
    for name, result in judged.results.lanes.items():
        record, due = result.record, result.record.review_date
        own = {
            "decision": decision_cell(judged.verdicts[name]),
            "review_date": stated_cell(day(due) if due else ""),
        }
        lanes[name] = {
            label: own.get(n) or stated_cell(getattr(record, n))
            for n, label in RECORD_LABELS.items()
        }
    if lanes:
        yield Heading("Decision records")
        yield from side_by_side(lanes)


def standing_callout(results: Results) -> Callout:
    registered, frozen = results.registered, results.facts.history.frozen
    standing, earlier = registered.standing, results.settings.earlier_registration
    if standing is RegistrationStatus.EXPLORATORY:
        return Callout(Tone.WARN, standing.label, f"{registered.why} No lane can go beyond shadow.")
    if standing is RegistrationStatus.ATTACHED and earlier:
        text = (
            f"{earlier.by} states that {earlier.document} was registered on "
            f"{day(earlier.registered)}, and the test set opened on {day(earlier.opened)}."
        )
        return Callout(Tone.GOOD, standing.label, text)
    if frozen:
        text = f"On {moment(frozen.at)}, by {frozen.by}. Journal entry {frozen.sha256[:16]}."
        return Callout(Tone.GOOD, standing.label, text)
    return Callout(
        Tone.INFO, standing.label, "Complete and freeze it before importing test results."
    )


def amendment_blocks(results: Results) -> Iterator[Block]:
    rows = [
        (
            each.label,
            stated_cell(each.old),
            Cell(
                stated_cell(each.new).text,
                Tone.WARN if each.relaxed else Tone.PLAIN,
                "After the results" if each.after_results else "Before the results",
            ),
            Cell(each.by, detail=moment(each.at)),
        )
        for each in results.registered.amendments
    ]
    if rows:
        yield Heading("Amendments to the registration")
        columns = [Column("Item", 3), Column("Registered", 3), Column("Now", 3), Column("By", 2.6)]
        reason = results.settings.amendment_reason.strip()
        yield Table(columns, rows, reason and f"Reason: {reason}")


def registration_blocks(results: Results) -> Iterator[Block]:
    yield Heading("Registration")
    lanes: dict[str, dict[str, Cell]] = {name: {} for name in results.lanes}
    rows, versions = [], []
    for term in registration_terms(results.lanes):
        shown = term.show(term.value(results.settings))
        if term.key.startswith("versions."):
            versions.append(f"{term.label.removesuffix(' version')}: {stated_cell(shown).text}")
        elif not term.key.startswith("lanes."):
            rows.append((term.label, stated_cell(shown)))
        elif shown:
            _, lane, name = term.path
            lanes[lane][LANE_LABELS[name]] = Cell(shown)
    yield Fields([*rows, ("Versions", "; ".join(versions))])
    yield from side_by_side(lanes)
    yield from amendment_blocks(results)


def draw_blocks(results: Results) -> Iterator[Block]:
    rows = [
        (lane, str(draw.seed), s.name, *(f"{n:,}" for n in (s.population, s.development, s.test)))
        for lane, draw in results.settings.draws.items()
        for s in draw.strata
    ]
    if rows:
        numbers = numeric("Population", "Development", "Test", width=1.6)
        yield Heading("Samples drawn")
        yield Table([Column("Lane", 2), Column("Seed", 1.4), Column("Stratum", 2), *numbers], rows)


def adjudication_blocks(results: Results) -> Iterator[Block]:
    alike: dict[tuple[str, str, str], list[str]] = {}
    for lane, own in results.settings.adjudications.items():
        for item, ruling in own.items():
            outcome = " or ".join(ruling.outcomes)
            alike.setdefault((lane, outcome, ruling_text(ruling)), []).append(item)
    rows = [(lane, listing(items, 12), *rest) for (lane, *rest), items in alike.items()]
    if rows:
        columns = [Column("Lane", 1.5), Column("Items", 4), Column("Outcome", 2.2)]
        yield Heading("Adjudications")
        yield capped_table([*columns, Column("Why", 5.5)], rows, _MOST_RULINGS, "facts.json")
