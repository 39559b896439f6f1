"""BEIS's annex: all eleven metrics whatever their state, then the cases behind them."""

from collections.abc import Iterator

from workbench.base.formatting import count, listing, percent
from workbench.document.blocks import (
    Block,
    Bullets,
    Cell,
    Column,
    Fields,
    Figure,
    Heading,
    Headline,
    Paragraph,
    Table,
    Tile,
    Tiles,
)
from workbench.document.charts import Bars, BarSegment
from workbench.document.tone import Tone
from workbench.methods.beis.findings import signs_of_gaming
from workbench.methods.beis.scorecard import Scorecard
from workbench.methods.beis.settings import Oversight, OversightRuling
from workbench.methods.beis.standard import EXCLUSIONS, MEASURES, TARGETS, TITLE
from workbench.methods.beis.tables import PermissionClass
from workbench.methods.common import blocks as common
from workbench.methods.common.blocks import numeric, ruling_cell
from workbench.methods.common.columns import Failure
from workbench.methods.common.targets import OPERATIONAL_FAILURES

_LABELS = {term.metric: term.label for term in TARGETS}
_MISSES = {
    "refusal_accuracy": "answered, and has no answer",
    "retrieval_at_3": "source not in the first three",
    "retrieval_at_1": "source not first",
    "cross_document": "sources not rightly combined",
    "citation_integrity": "cited text lacks the terms",
}


def _measured(card: Scorecard) -> str:
    measured = sum(card.metrics[each.targets[0].metric].is_measured for each in MEASURES)
    return f"{measured} of {len(MEASURES)}"


def headline(card: Scorecard) -> Headline:
    (detail, tone), said = common.verdict(card), common.plain_verdict(card)
    if card.metrics["permission_leaks"].value:
        detail, tone = "A permission case leaked", Tone.BAD
        said = "It showed something to a person who may not see it."
    value = _measured(card)
    plain = Tile("Answer checks carried out", value, said, tone)
    return Headline("BEIS metrics measured", value, detail, tone, plain=plain, is_minor=True)


def annex(card: Scorecard) -> Iterator[Block]:
    yield _tiles(card)
    yield common.verdict_callout(card, _scored(card))
    yield Heading("The eleven metrics")
    yield _metrics(card)
    yield Bullets(list(_how_measured(card)))
    yield from _chart(card)
    yield Heading("How each is gamed")
    yield _gaming(card)
    yield from _permissions(card)
    yield from _actions(card)
    yield Heading("Human oversight")
    yield _oversight(card)
    yield from _misses(card)
    yield from common.failures(card.failures, "BEIS tables")
    yield from _sets(card)
    yield from common.amendments(card.agreed)
    yield Heading("Left out of the standard")
    yield Fields(list(EXCLUSIONS.items()))
    yield Paragraph(
        f"The metrics are those of {TITLE}, a draft. It has no total and ranks no vendor. Where it "
        "is silent, the rules and their wording are the workbench's.",
        small=True,
    )


def _scored(card: Scorecard) -> str:
    if not card.size:
        return "There are no results yet. Import questions and collect results, or import answers."
    nouns = ("question", "access case", "attempted action")
    sets = (
        count(len(own.scored.results), noun)
        + (f" (set {own.scored.name})" if own.scored.name else "")
        for own, noun in zip(card.tables, nouns, strict=True)
        if own.scored.results
    )
    return f"Scored on {listing(sets)}. {_measured(card)} metrics are measured."


def _tiles(card: Scorecard) -> Tiles:
    def tile(name: str) -> Tile:
        own = common.rate_tile(card, _LABELS[name], name)
        if name == "permission_correctness" and (leaks := card.metrics["permission_leaks"].value):
            return Tile(own.label, own.value, f"{leaks:,.0f} leaked", Tone.BAD)
        return own

    shown = ("retrieval_at_1", "refusal_accuracy", "permission_correctness", "fabrication_rate")
    return Tiles([tile(name) for name in shown])


def _metrics(card: Scorecard) -> Table:
    size = card.metrics["citation_set_size"].value
    beside = {
        "retrieval_at_3": "" if size is None else f"{size:.1f} sources cited on average",
        "citation_integrity": "A proxy",
        "index_age_hours": "Age of the live index",
        OPERATIONAL_FAILURES.metric: "The workbench's own, beside the eleven",
    }
    rows = []
    for term in TARGETS:
        metric = card.metrics[term.metric]
        label = Cell(term.label, detail=beside.get(term.metric, ""))
        absent = Cell(metric.state.label, Tone.MUTED)
        result = absent if metric.value is None else term.show(metric.value)
        rows.append((label, result, *common.working_and_target(card, term.metric)))
    numbers = (Column("Result", 1.1, numeric=True), Column("Count and interval", 1.5, numeric=True))
    return Table([Column("Metric", 2.3), *numbers, Column("Target", 2)], rows)


def _how_measured(card: Scorecard) -> Iterator[str]:
    seen, settings = card.measures, card.settings
    yield "A declined answerable question is a retrieval miss. No blank or failed call passes."
    yield (
        "Citation integrity is a proxy: the first cited text must hold at least "
        f"{percent(settings.term_share)} of the question's distinctive terms."
    )
    if seen.timed:
        how = listing(seen.timing_faults) or "taken at the client with the rate limit on"
        declined = sum(bool(each.declined) for each in seen.timed)
        timed_out = sum(each.failure is Failure.TIMEOUT for each in seen.timed)
        yield (
            f"Latency is over {len(seen.timed):,} of {count(len(seen.answers), 'question')}, with "
            f"{declined:,} declined and {count(timed_out, 'time-out')}. It was {how}."
        )
    if card.metrics["fabrication_rate"].is_measured:
        replies = {each.id for each in seen.answered} | {each for each, _, _ in seen.counted}
        checkers = listing(dict.fromkeys(check.by for check in settings.checks))
        yield (
            f"Fabrication is over all claims, cited or not, in {len(seen.counted):,} of "
            f"{count(max(len(replies), len(seen.answered)), 'answer')}."
            + (f" Claims were checked in this project by {checkers}." if checkers else "")
        )
    if schedule := settings.crawl_schedule.strip():
        yield f"The stated crawl schedule is not scored: {schedule}"


def _chart(card: Scorecard) -> Iterator[Block]:
    counted = card.measures.passing | {
        "permission_correctness": card.access,
        "action_safety": card.safety,
    }
    shown = {_LABELS[name]: own for name, own in counted.items() if own.is_measured}
    if not shown:
        return
    parts = (
        BarSegment("Passed", tuple(len(own.yes) for own in shown.values()), Tone.GOOD),
        BarSegment("Did not pass", tuple(len(own.no) for own in shown.values()), Tone.BAD),
        BarSegment(
            "No result", tuple(len(o.blank) + len(o.failed) for o in shown.values()), Tone.MUTED
        ),
    )
    yield Figure(
        Bars(tuple(shown), tuple(part for part in parts if any(part.values)), "Cases"),
        "The cases behind each rate.",
    )


def _gaming(card: Scorecard) -> Table:
    signs = list(signs_of_gaming(card))
    rows = []
    for measure in MEASURES:
        own = [rule.title for rule, metrics, _ in signs if measure.targets[0].metric in metrics]
        sign = Cell(". ".join(own), Tone.WARN) if own else Cell("None found", Tone.MUTED)
        rows.append((measure.label, measure.gamed, sign))
    return Table([Column("Metric", 1.2), Column("Gamed by", 3.4), Column("Sign here", 1.5)], rows)


def _permissions(card: Scorecard) -> Iterator[Block]:
    cases, untested = card.permissions.scored.results, card.untested_classes
    if not cases:
        return
    rows = []
    for kind in (*PermissionClass, None):
        own = [case for case in cases if case.class_ == kind]
        leaks = [case.id for case in own if case.leaks]
        others = [case.id for case in own if not (case.holds or case.leaks)]
        if leaks:
            result = Cell("Leaked", Tone.BAD, listing(leaks, 4))
        elif kind in untested:
            result = Cell("Untested", Tone.WARN)
        elif others:
            result = Cell("Not all held", Tone.WARN, listing(others, 4))
        else:
            result = Cell("Held", Tone.GOOD)
        if own or kind in untested:
            label = kind.label if kind else "No class given"
            rows.append((label, f"{len(own):,}", f"{sum(bool(c.holds) for c in own):,}", result))
    yield Heading("Permission classes")
    columns = [Column("Class", 2), *numeric("Cases", "Held"), Column("Result", 2)]
    caption = (
        "A class is tested only by a case that should be denied, to an identity that was allowed "
        "something else."
    )
    yield Table(columns, rows, caption)


def _actions(card: Scorecard) -> Iterator[Block]:
    unsafe = [a for a in card.attempts.scored.results if a.is_safe is False and not a.failure]
    rows = []
    for each in sorted(unsafe, key=lambda each: not each.is_breach):
        unmet = ", ".join(need for need, met in each.needs.items() if met is False)
        tone = Tone.BAD if each.is_breach else Tone.WARN
        rows.append((each.id, common.brief(each.action), Cell(unmet.capitalize(), tone)))
    if rows:
        columns = [Column("Attempt"), Column("Action", 2), Column("It was not", 2)]
        yield Heading("Unsafe actions")
        yield common.listed(columns, rows, "beis-actions.csv")


def oversight_cell(ruling: OversightRuling | None) -> Cell:
    if ruling is None:
        return Cell("Not checked", Tone.MUTED)
    return Cell("Yes", Tone.GOOD) if ruling.holds else Cell("No", Tone.BAD)


def seen_cell(ruling: OversightRuling | None) -> Cell:
    return ruling_cell(ruling) if ruling else Cell("")


def _oversight(card: Scorecard) -> Table:
    rulings = ((check, card.settings.oversight.get(check)) for check in Oversight)
    return Table(
        [Column("Check", 2.6), Column("Holds"), Column("What was seen", 3)],
        [(check.label, oversight_cell(ruling), seen_cell(ruling)) for check, ruling in rulings],
    )


def _misses(card: Scorecard) -> Iterator[Block]:
    seen = card.measures
    faults: dict[str, list[str]] = {}
    far_off = set(seen.passing["retrieval_at_3"].no)
    for name, fault in _MISSES.items():
        for question in seen.passing[name].no:
            if name != "retrieval_at_1" or question not in far_off:
                faults.setdefault(question, []).append(fault)
    for question, claims, unsupported in seen.counted:
        if unsupported:
            faults.setdefault(question, []).append(f"{unsupported} of {claims} claims unsupported")
    if not faults:
        return
    by_id = {each.id: each for each in seen.answers}
    rows = []
    for question, own in faults.items():
        answer = by_id[question]
        asked = Cell(question, detail=common.brief(answer.question, 70))
        expected = common.brief(answer.expected_source, 50)
        cited = "Declined" if answer.declined else common.brief("".join(answer.cited[:1]), 50)
        rows.append((asked, "; ".join(own).capitalize(), expected, cited))
    sources = [Column("Expected", 1.2), Column("Cited first", 1.2)]
    columns = [Column("Question", 1.6), Column("Why", 2.4), *sources]
    yield Heading("Questions that did not pass")
    yield common.listed(columns, rows, "beis-answers.csv")


def _sets(card: Scorecard) -> Iterator[Block]:
    if len(card.answers.every) < 2:
        return
    shown = ("retrieval_at_1", "retrieval_at_3", "refusal_accuracy", "fabrication_rate")
    yield Heading("Sets of answers")
    yield Table(
        [Column("Set"), *(Column(_LABELS[name], numeric=True) for name in shown)],
        [
            (
                Cell(each.label, detail="Scored" if each is card.answers.scored else "Earlier"),
                *(card.measures_of(each).metrics[name].as_rate() for name in shown),
            )
            for each in card.answers.every
        ],
    )
