"""Sections 3 and 4: the steps, their risk, and the coverage matrix."""

from collections.abc import Iterator
from itertools import groupby

from workbench.base.formatting import count, day, joined, listing, shorten
from workbench.document.blocks import Block, Callout, Cell, Column, Fields, Paragraph, Table
from workbench.document.tone import Tone
from workbench.model.evidence.bundle import Parameter
from workbench.model.evidence.vocabulary import Presence, Risk
from workbench.model.project.workflow import TypedParameter
from workbench.report import figures, words
from workbench.report.sections.common import Row, capped, stated
from workbench.rules.sprint.coverage import (
    Guard,
    StepCoverage,
    consequential,
    needs_of,
)
from workbench.rules.sprint.sprint import Sprint

_MOST_STEPS = 100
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
    return sorted(steps, key=lambda step: (not step.gaps, step.classed.risk is Risk.READ_ONLY))


def inventory(sprint: Sprint) -> Iterator[Block]:
    if sprint.steps:
        yield from _steps(sprint.steps)
    elif sprint.is_workflow:
        yield Paragraph("No steps are known.")
    for step in sprint.steps:
        if ruling := step.classed.review.typed_text:
            what = "is a secret, stored in clear" if ruling.is_secret else "is no secret"
            yield Paragraph(f"The text typed by {step.id} {what}. {words.ruling_text(ruling)}")

    by_kind: dict[str, list[str]] = {}
    for name, type_name, kind in parameter_rows(sprint):
        typed = "" if type_name in (words.NONE, "string") else f" ({type_name})"
        by_kind.setdefault(str(kind), []).append(f"{name}{typed}")
    parameters = "\n".join(f"{kind}: {', '.join(own)}" for kind, own in by_kind.items())
    in_bundle = sprint.binding.chosen.bundle.exclusions if sprint.binding.chosen else ()
    exclusions = joined(*in_bundle, *sprint.facts.project.workflow.exclusions, by="\n")
    yield Fields(
        [("Parameters and secrets", stated(parameters)), ("Exclusions", stated(exclusions))]
    )


def _steps(steps: list[StepCoverage]) -> Iterator[Block]:
    weighty = [_step_name(step) for step in consequential(steps)]
    which = f": {listing(weighty, 12)}" if weighty else ""
    known, rest = "", ""
    if unstated := sum(map(words.risk_is_unstated, steps)):
        known, rest = "known to be ", f" No risk class is stated for {count(unstated, 'step')}."
    yield Paragraph(
        f"The workflow has {count(len(steps), 'step')}, with {len(weighty) or 'none'} "
        f"{known}consequential or irreversible{which}.{rest}"
    )
    shown, note = steps, ""
    if len(steps) > _MOST_STEPS:
        kept = {step.id for step in _riskiest_first(steps)[:_MOST_STEPS]}
        shown = [step for step in steps if step.id in kept]
        note = f"{count(len(steps) - len(kept), 'more step')} in coverage-matrix.csv, none riskier."
    rows: list[Row] = [
        ("\n".join(map(_step_text, alike)), *classed)
        for classed, alike in groupby(shown, key=_class_and_reason)
    ]
    others = dict.fromkeys(_confirmed_by(step) for step in steps if _is_routine(step))
    if who := listing(filter(None, others)):
        note = joined(f"The read-only steps were confirmed by {who}.", note, by=" ")
    yield Table(
        [Column("Step and action", 5.8), Column("Risk class", 1.7), Column("Why", 4.7)], rows, note
    )


def _step_cell(step: StepCoverage) -> Cell:
    described = shorten(step.classed.step.description, 60)
    return Cell(described, detail=step.id) if described else Cell(step.id)


def _step_name(step: StepCoverage) -> str:
    named = _step_cell(step)
    return f"{named.text} ({named.detail})" if named.detail else named.text


def _step_text(step: StepCoverage) -> str:
    given = step.classed.step
    action = joined(given.action, "for each row" if given.in_loop else "")
    if given.description.lower().startswith(action.lower()):
        return joined(step.id, given.description, by=": ")
    what = f"{given.description} ({action})" if given.description else action
    return f"{step.id}: {what}"


def _confirmed_by(step: StepCoverage) -> str:
    ruling = step.classed.review.risk
    return f"{ruling.by} ({day(ruling.at)})" if ruling else step.classed.confirmed_by


def _is_routine(step: StepCoverage) -> bool:
    """Whether it is read-only, and nothing ever suggested otherwise."""
    classed = step.classed
    return classed.risk is classed.proposed is Risk.READ_ONLY and not classed.is_suspect_write


def _class_and_reason(step: StepCoverage) -> tuple[Cell, Cell]:
    classed = step.classed
    who = "" if _is_routine(step) else _confirmed_by(step)
    if classed.risk is not classed.proposed:
        who += f". The evidence gave {classed.proposed.label.lower()}"
    reason = classed.reason[:1].upper() + classed.reason[1:]
    if words.risk_is_unstated(step):
        reason = words.NONE
    return words.risk_cell(step), Cell(reason, detail=who)


def _needs_no_row(step: StepCoverage) -> bool:
    """Whether it has no guard and lacks none, so that its row would be empty."""
    has_guard = Presence.PRESENT in (step.identity, step.effect)
    return step.classed.risk is Risk.READ_ONLY and not (has_guard or step.gaps)


def coverage(sprint: Sprint) -> Iterator[Block]:
    if not sprint.steps:
        unknown = Paragraph("Not measured: no steps are known.")
        yield unknown if sprint.is_workflow else _NO_STEPS_IN_AN_ASSISTANT
        return
    unarmed = [step for step in sprint.steps if step.identity is not Presence.PRESENT]
    reasons = [f"{_step_name(s)}: {words.unarmed_reason(s)}" for s in consequential(unarmed)]
    guarded, lines = figures.guarded_tile(sprint), [*reasons, figures.effects_line(sprint)]
    title = words.identity_summary(sprint.steps)
    if guarded.term == "guarded" and guarded.tone is not Tone.INFO:
        # Page one gives this count, and an identity check is only one of the safeguards.
        lines.insert(0, f"{title}.")
        title = f"Consequential steps with every safeguard: {guarded.value}"
    yield Callout(guarded.tone, title, "\n".join(lines))
    # Some tools name a step by its path, which has no space to break at.
    step_width = min(3.8, 1.9 + max(len(step.id) for step in sprint.steps) / 12)
    lacking = [
        (
            _step_cell(step),
            Cell(words.gaps_text(step), figures.gap_tone({g.allowance for g in step.gaps})),
        )
        for step in sprint.steps
        if step.gaps
    ]
    yield from capped(
        [Column("Step", step_width), Column("Gaps", 11)], lacking, "coverage-matrix.csv"
    )

    titles = ("Identity check", "Effect contract", "Selector", "Idempotency", "Strength")
    columns = [Column("Step", step_width), *map(Column, titles, (2.2, 3.3, 1.9, 1.75, 1.9))]
    rows = [
        (
            _step_cell(step),
            words.identity_cell(step),
            words.effect_cell(step),
            words.selector_cell(step),
            words.idempotency_cell(step),
            words.strength_cell(step),
        )
        for step in _riskiest_first(sprint.steps)
        if not _needs_no_row(step)
    ]
    yield from capped(columns, rows, "coverage-matrix.csv")
    yield Paragraph(" ".join(_coverage_notes(sprint)), small=True)


def _coverage_notes(sprint: Sprint) -> Iterator[str]:
    steps = sprint.steps
    if unstated := [step.id for step in steps if words.risk_is_unstated(step)]:
        yield f"Gaps are not known, for want of a risk class: {listing(unstated, 30)}."
    elif not any(step.gaps for step in steps):
        yield "Gaps: none. No step lacks a guard that its risk class calls for."
    if plain := [s.id for s in steps if _needs_no_row(s) and not words.risk_is_unstated(s)]:
        named = listing((words.step_name(step_id, sprint) for step_id in plain), 30)
        yield f"No identity check or effect contract is known or needed: {named}."
    if any(words.strength_cell(step).text == "Screen only" for step in steps):
        yield "Screen-only confirmation is never a check of the system of record."
    by_needs: dict[str, list[str]] = {}
    for risk in list(Risk)[1:]:
        needs = needs_of(sprint.facts.project.plan.policy, risk)
        guards = listing(guard.label for guard in Guard if getattr(needs, guard.value))
        by_needs.setdefault(guards or "nothing", []).append(risk.label.lower())
    for guards, risks in by_needs.items():
        yield f"Policy requires of {listing(risks)} steps: {guards}."


def policy_table(sprint: Sprint) -> Table:
    policy = sprint.facts.project.plan.policy

    def need(risk: Risk, guard: Guard) -> Cell:
        needed = getattr(needs_of(policy, risk), guard.value)
        return Cell("Required") if needed else Cell("Not required", Tone.MUTED)

    rows: list[Row] = [
        (risk.label, *(need(risk, guard) for guard in Guard)) for risk in list(Risk)[1:]
    ]
    return Table([Column("Risk class"), *(Column(g.label.capitalize()) for g in Guard)], rows)
