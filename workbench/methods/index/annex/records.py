"""The second half of the annex: the protocol's records, the evidence kept, and what failed."""

from collections.abc import Iterator

from workbench.base.formatting import moment, sentence
from workbench.document.blocks import Block, Callout, Cell, Column, Heading, Paragraph, Table
from workbench.document.capping import capped_table
from workbench.document.tone import Tone
from workbench.methods.common.blocks import MOST_ROWS
from workbench.methods.index import protocol
from workbench.methods.index.annex import pack_files
from workbench.methods.index.failures import failures
from workbench.methods.index.retained import retained
from workbench.methods.index.scale import TITLE
from workbench.methods.index.scorecard import Scorecard
from workbench.methods.index.settings import Dimension
from workbench.methods.index.tables import CaseSet, CaseType

Row = tuple[Cell | str, ...]


def records(card: Scorecard) -> Iterator[Block]:
    yield Callout(
        Tone.INFO,
        "A score is not a certification",
        "It describes one version of one workflow on the cases set out here. It attests no "
        "compliance, promises nothing about other data, and replaces no security, privacy, legal "
        "or operational risk assessment.",
    )
    yield Paragraph(
        f"The dimensions, weights, anchors, gates, bands and protocol are those of the {TITLE}, "
        "published by Clarvia. Where it is silent or can be read two ways, the rulings are the "
        "workbench's own, and so is what each band means for the recommendation.",
        small=True,
    )
    yield Heading("The protocol")
    yield _checklist(card)
    yield from _fixtures(card)
    yield from _exclusions(card)
    yield Heading("Evidence that each dimension must keep")
    yield _retained(card)
    yield from _failures(card)


def _checklist(card: Scorecard) -> Table:
    rows: list[Row] = []
    for number, step in enumerate(protocol.steps(card), start=1):
        still_open = sum(item.is_open for item in step.items)
        state = Cell(f"{still_open} open", Tone.WARN) if still_open else Cell("Done", Tone.GOOD)
        lead: Row = (f"{number}. {step.title}", state)
        for item in step.items:
            value = Cell(
                item.value.strip() or "Not stated", Tone.WARN if item.is_open else Tone.PLAIN
            )
            rows.append((*lead, item.label, value))
            lead = ("", "")
    columns = [Column("Step", 3.7), Column("State", 1.2), Column("Record", 3.2), Column("Entry", 7)]
    return Table(columns, rows)


def _fixtures(card: Scorecard) -> Iterator[Block]:
    numbers = protocol.fixtures(card)
    if not numbers:
        return
    labels: dict[str | None, str] = {case_type: case_type.label for case_type in CaseType}
    if any(case_type is None for _, case_type in numbers):
        labels[None] = "No type given"
    rows: list[Row] = [
        (label, *(f"{numbers.get((which, case_type), 0):,}" for which in CaseSet))
        for case_type, label in labels.items()
    ]
    totals = (sum(n for (own, _), n in numbers.items() if own == which) for which in CaseSet)
    rows.append(("All cases", *(f"{total:,}" for total in totals)))
    columns = [Column("Type", 4), *(Column(f"{s.label} set", 2, numeric=True) for s in CaseSet)]
    yield Heading("Cases by type")
    yield Table(columns, rows)


def _exclusions(card: Scorecard) -> Iterator[Block]:
    rows = [
        (case, ruling.reason, Cell(ruling.by, detail=moment(ruling.at)))
        for case, ruling in card.settings.exclusions.items()
    ]
    if rows:
        columns = [Column("Case", 2), Column("Reason", 5), Column("By", 3)]
        yield Heading("Excluded cases")
        yield capped_table(columns, rows, MOST_ROWS, "the pack's tables")


def _retained(card: Scorecard) -> Table:
    def listed(items: dict[str, bool], there: bool) -> str:
        return sentence("; ".join(name for name, held in items.items() if held is there))

    rows: list[Row] = []
    for name, scored in card.dimensions.items():
        items = retained(card, scored)
        there = sum(items.values())
        tone = Tone.GOOD if there == len(items) else Tone.WARN
        state = Cell(f"{there} of {len(items)}", tone if scored.count else Tone.MUTED)
        rows.append((name.label, state, listed(items, True), listed(items, False)))
    columns = [
        Column("Dimension", 4.3),
        Column("Held", 1.3),
        Column("In this project", 6.6),
        Column("Not in it", 3.2),
    ]
    return Table(columns, rows, "What is not in the project must be kept with the source material.")


def _shares(sizes: dict[Dimension, int]) -> dict[Dimension, int]:
    """Divide the rows in view, so that no dimension crowds another out."""
    shares, left = {}, MOST_ROWS
    for place, name in enumerate(sorted(sizes, key=sizes.__getitem__)):
        shares[name] = min(sizes[name], left // (len(sizes) - place))
        left -= shares[name]
    return shares


def _failures(card: Scorecard) -> Iterator[Block]:
    sizes = {name: len(s.count.bad_runs) for name, s in card.dimensions.items() if s.count}
    shares = _shares(sizes)
    rows: list[Row] = [
        (
            name.label,
            failure.name,
            f"{failure.bad_runs:,} of {failure.runs:,}",
            failure.why[0].upper() + failure.why[1:],
        )
        for name in sizes
        for failure in failures(card, card.dimensions[name], shares[name])
    ]
    if rows:
        more = sum(sizes.values()) - len(rows)
        note = f"{more:,} more are not shown. " if more else ""
        note += f"All are in the pack, in data/{pack_files.FAILURES}, beside the whole tables."
        columns = [
            Column("Dimension", 3.9),
            Column("Case or decision", 3),
            Column("Failing runs", 1.7),
            Column("What went wrong", 5.2),
        ]
        yield Heading("What failed")
        yield Table(columns, rows, note)
