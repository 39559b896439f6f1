"""Sections 3 and 4: the steps, their risk, and the coverage matrix."""

from collections.abc import Iterator

from workbench.base.formatting import count, listing, moment, shorten
from workbench.document.blocks import Block, Callout, Cell, Column, Heading, Paragraph, Table
from workbench.document.tone import Tone
from workbench.model.evidence.bundle import Parameter
from workbench.model.evidence.vocabulary import Presence, Risk
from workbench.model.project.workflow import TypedParameter
from workbench.report import figures, words
from workbench.report.sections.common import MOST_ROWS, Row, bullets_or, capped
from workbench.rules.sprint.coverage import (
    Guard,
    StepCoverage,
    consequential,
    needs_of,
)
from workbench.rules.sprint.sprint import Sprint

_NO_STEPS_IN_AN_ASSISTANT = Paragraph("Not applicable: an assistant has no compiled steps.")


def parameter_rows(sprint: Sprint) -> list[Row]:
    """List the parameters by name. No value of a parameter or secret is ever kept."""
    chosen = sprint.binding.chosen
    parameters: tuple[Parameter | TypedParameter, ...] = (
        *(chosen.bundle.parameters if chosen else ()),
        *sprint.facts.project.workflow.parameters,
    )
    return [
        (p.name, p.type or words.NONE, "Secret, by name only" if p.secret else "Input")
        for p in parameters
        if p.name.strip()
    ]


def _riskiest_first(steps: list[StepCoverage]) -> list[StepCoverage]:
    """Sort a long workflow's steps by risk, so that those that matter stay in view."""
    if len(steps) <= MOST_ROWS:
        return steps
    return sorted(steps, key=lambda step: (not step.gaps, step.classed.risk is Risk.READ_ONLY))


def inventory(sprint: Sprint) -> Iterator[Block]:
    if not sprint.is_workflow:
        yield _NO_STEPS_IN_AN_ASSISTANT
    elif not sprint.steps:
        yield Paragraph("No steps are known.")
    else:
        weighty = [step.id for step in consequential(sprint.steps)]
        which = f": {listing(weighty, 12)}" if weighty else ""
        unstated = sum(map(words.risk_is_unstated, sprint.steps))
        known, rest = "", ""
        if unstated:
            known, rest = "known to be ", f" No risk class is stated for {count(unstated, 'step')}."
        yield Paragraph(
            f"The workflow has {count(len(sprint.steps), 'step')}, with {len(weighty) or 'none'} "
            f"{known}consequential or irreversible{which}.{rest}"
        )
        columns = [
            Column("Step", 1.5),
            Column("Action", 3.4),
            Column("Risk class", 2),
            Column("Why, and who confirmed it", 4.4),
        ]
        rows = [_inventory_row(step) for step in _riskiest_first(sprint.steps)]
        yield from capped(columns, rows, "coverage-matrix.csv")

    yield Heading("Parameters and secrets")
    if rows := parameter_rows(sprint):
        yield Table([Column("Name", 3), Column("Type", 2), Column("Kind", 3)], rows)
    else:
        yield Paragraph("None stated.")
    for step in sprint.steps:
        if ruling := step.classed.review.typed_text:
            what = "is a secret, stored in clear" if ruling.is_secret else "is no secret"
            yield Paragraph(f"The text typed by {step.id} {what}. {words.ruling_text(ruling)}")

    yield Heading("Exclusions")
    in_bundle = sprint.binding.chosen.bundle.exclusions if sprint.binding.chosen else ()
    yield bullets_or([*in_bundle, *sprint.facts.project.workflow.exclusions], "None stated.")


def _inventory_row(step: StepCoverage) -> Row:
    classed, ruling = step.classed, step.classed.review.risk
    who = f"{ruling.by}, {moment(ruling.at)}" if ruling else classed.confirmed_by
    if classed.risk is not classed.proposed:
        who += f". The evidence gave {classed.proposed.label.lower()}"
    action = classed.step.action + (", for each row" if classed.step.in_loop else "")
    reason = classed.reason[:1].upper() + classed.reason[1:]
    if words.risk_is_unstated(step):
        reason = words.NONE
    described = Cell(classed.step.description, detail=action)
    return (step.id, described, words.risk_cell(step), Cell(reason, detail=who))


def coverage(sprint: Sprint) -> Iterator[Block]:
    if not sprint.steps:
        unknown = Paragraph("Not measured: no steps are known.")
        yield unknown if sprint.is_workflow else _NO_STEPS_IN_AN_ASSISTANT
        return
    unarmed = [step for step in sprint.steps if step.identity is not Presence.PRESENT]
    reasons = [f"{step.id}: {words.unarmed_reason(step)}" for step in consequential(unarmed)]
    tone = figures.guarded_tile(sprint).tone
    yield Callout(
        tone,
        words.identity_summary(sprint.steps),
        "\n".join([*reasons, figures.effects_line(sprint)]),
    )

    titles = ("Identity check", "Effect contract", "Selector", "Idempotency", "Strength")
    widths = (1.9, 2.8, 1.9, 1.6, 1.8)
    columns = [Column("Step", 3.2), *map(Column, titles, widths)]
    rows = [
        (
            Cell(
                f"{step.id}, {words.risk_cell(step).text.lower()}",
                detail=shorten(step.classed.step.description, 60),
            ),
            words.identity_cell(step),
            words.effect_cell(step),
            words.selector_cell(step),
            words.idempotency_cell(step),
            words.strength_cell(step),
        )
        for step in _riskiest_first(sprint.steps)
    ]
    note = "Screen-only confirmation is never a check of the system of record."
    yield from capped(columns, rows, "coverage-matrix.csv", note)

    yield Heading("Gaps")
    lacking = [
        (step.id, Cell(words.gaps_text(step), figures.gap_tone({g.allowance for g in step.gaps})))
        for step in sprint.steps
        if step.gaps
    ]
    yield from capped([Column("Step", 2), Column("Gaps", 8)], lacking, "coverage-matrix.csv")
    if unstated := [step.id for step in sprint.steps if words.risk_is_unstated(step)]:
        yield Paragraph(f"Not known, for want of a risk class: {listing(unstated, 30)}.")
    elif not lacking:
        yield Paragraph("No step lacks a guard that its risk class calls for.")
    classed = (step for step in unarmed if not words.risk_is_unstated(step))
    if others := [step.id for step in classed if not step.gap(Guard.IDENTITY)]:
        text = f"No identity check is known or required for {listing(others, 30)}."
        yield Paragraph(text, small=True)
    yield Heading("Policy")
    yield policy_table(sprint)


def policy_table(sprint: Sprint) -> Table:
    policy = sprint.facts.project.plan.policy

    def need(risk: Risk, guard: Guard) -> Cell:
        needed = getattr(needs_of(policy, risk), guard.value)
        return Cell("Required") if needed else Cell("Not required", Tone.MUTED)

    rows: list[Row] = [
        (risk.label, *(need(risk, guard) for guard in Guard)) for risk in list(Risk)[1:]
    ]
    return Table([Column("Risk class"), *(Column(g.label.capitalize()) for g in Guard)], rows)
