"""The test plan as a document, for the customer to agree before the trials."""

from collections.abc import Iterator
from itertools import chain

from workbench.base.formatting import count, joined, listing, moment, percent, shorten
from workbench.decision.assessment import Assessment
from workbench.document.blocks import (
    Block,
    Bullets,
    Callout,
    Cell,
    Column,
    Fields,
    Heading,
    Paragraph,
    Section,
    Table,
)
from workbench.document.report import PlanDocument
from workbench.document.tone import Tone
from workbench.model.journal import Event
from workbench.report import words
from workbench.report.build import look_of, marks_of_content
from workbench.report.edition import Edition
from workbench.report.plan import fault_guide
from workbench.report.sections.common import MOST_ROWS, stated
from workbench.report.sections.decision import amendments_table
from workbench.report.sections.workflow import policy_table
from workbench.rules.sprint.coverage import consequential
from workbench.rules.sprint.sprint import Sprint
from workbench.rules.trials.cases import Case
from workbench.rules.trials.fault_classes import DRIFT
from workbench.rules.trials.fault_matrix import FaultRow

_OPTIONAL = "Optional"
_PURPOSE = (
    "These tests decide whether the workflow may go live. A ‘no-go’ means that it may not. A "
    "‘condition’ is something that the customer must accept or mend first. The ‘system of record’ "
    "is where the work is kept, and to ‘halt’ is to stop and leave the item to a person."
)
GUARDS_EXPLAINED = (
    "Identity check: before acting, the step makes sure that it is on the right record.",
    "Effect contract: after acting, it checks what it left in the system of record.",
    "Confirmation above the screen: that check relies on more than a message on the screen.",
    "Idempotency key: a write that is sent twice is saved once.",
)
POLICY_EXPLAINED = (
    "A state-changing step alters something that is easily put back. A consequential one writes, "
    "submits, deletes or pays, and an irreversible one cannot be undone. A required guard that is "
    "absent means a no-go. On a consequential step, any other absent guard is a condition."
)


def has_plan(sprint: Sprint) -> bool:
    """An assistant with no trials is held only against its methods' targets."""
    return sprint.is_workflow or bool(sprint.cases)


def build_plan(assessment: Assessment, edition: Edition) -> PlanDocument:
    sprint, identified = assessment.sprint, assessment.sprint.identified
    name = " ".join(identified["workflow_name"].split()) or "Unnamed workflow"
    contents: dict[str, Iterator[Block]] = {
        "Scope": chain([Paragraph(_PURPOSE)], scope(sprint)),
        "Cases": _cases(sprint),
        "Targets": _targets(assessment),
    }
    if sprint.is_workflow:
        contents["Guards on each step"] = _policy(sprint)
    if sprint.faults:
        contents["Faults"] = _faults(sprint)
    contents["Agreement"] = _agreement(sprint)
    guide = list(_guide(sprint))
    not_frozen = [] if sprint.facts.history.frozen else ["DRAFT: not frozen"]
    return PlanDocument(
        title=f"Test plan: {shorten(name, 70)}",
        author=identified["consultant"] or assessment.project.branding.firm,
        created=edition.created,
        marks=[*not_frozen, *marks_of_content(assessment, edition)],
        look=look_of(assessment, edition),
        workflow=shorten(name, 90),
        subtitle=f"What is tested and what counts as a pass, as of {moment(edition.created)}",
        sections=[
            Section(str(number), title, list(blocks))
            for number, (title, blocks) in enumerate(contents.items(), start=1)
        ],
        parties=[
            ("For the customer", identified["customer"]),
            ("The consultant", identified["consultant"]),
        ],
        annexes=[Section("A", "Annex: causing and recording the faults", guide)] if guide else [],
    )


def scope(sprint: Sprint) -> Iterator[Block]:
    identified, chosen, project = sprint.identified, sprint.binding.chosen, sprint.facts.project

    def with_version(name: str, version: str) -> Cell:
        is_bare = identified[version][:1].isdigit()  # "Release 61" needs no word before it.
        between = ", version " if is_bare else ", "
        return stated(joined(identified[name], identified[version], by=between))

    bundle = Cell("Not imported yet", Tone.MUTED)
    if chosen:
        bundle = Cell(chosen.bundle.digest, mono=True)
    rows: list[tuple[str, Cell | str]] = [
        ("Customer", stated(identified["customer"])),
        ("Workflow", with_version("workflow_name", "workflow_version")),
        ("Application", with_version("application", "application_version")),
        ("Test environment", stated(joined(identified["environment"], identified["substrate"]))),
        ("Hash of the workflow", bundle),
    ]
    if sprint.steps:
        risky = [step.classed.step.description or step.id for step in consequential(sprint.steps)]
        text = f"{count(len(sprint.steps), 'step')}, of which {len(risky) or 'none'} can do harm"
        if not all(step.classed.confirmed for step in sprint.steps):
            text += " by the classes proposed so far"
        rows.append(("Steps", Cell(text, detail=listing(risky, 8))))
    if project.decision.boundary.strip():
        rows.append(("Boundary", project.decision.boundary))
    excluded = [*(chosen.bundle.exclusions if chosen else ()), *project.workflow.exclusions]
    yield Fields([*rows, ("Not covered", stated("\n".join(excluded)))])


def expectation(case: Case) -> str:
    if case.fault:
        return fault_guide.required_response(case.fault)
    return "Finish with the right record" if case.expects_verified else "Decline it, and halt"


def kind_of(case: Case) -> str:
    return f"Fault: {case.fault.label.lower()}" if case.fault else "Ordinary work"


def _cases(sprint: Sprint) -> Iterator[Block]:
    if not sprint.cases:
        yield Paragraph("No case is named yet.")
        return
    yield Paragraph(
        "A case is one kind of work, and a trial is one run of it. A case that is listed here and "
        "never run leaves the qualification incomplete."
    )
    cases = sorted(sprint.cases, key=lambda case: case.fault is not None)
    rows = [
        (Cell(case.id, detail=case.description), kind_of(case), expectation(case))
        for case in cases[:MOST_ROWS]
    ]
    more = f"And {count(len(cases) - len(rows), 'more case')}." if len(cases) > len(rows) else ""
    yield Table([Column("Case", 5), Column("Kind", 3), Column("The workflow must", 4)], rows, more)


def _targets(assessment: Assessment) -> Iterator[Block]:
    plan = assessment.project.plan
    targets = plan.targets
    calls = "Ordinary work calls no AI model. If it does, that is a condition."
    if targets.model_calls_agreed:
        calls = "The customer agrees that ordinary work may call an AI model."
    rows: list[tuple[str, Cell | str]] = [
        (
            "Wrong records",
            "None. One run that reports success while the system of record is wrong is a no-go.",
        ),
        (
            "Verified rate",
            f"At least {percent(targets.verified_rate)} of the trials that should finish must do "
            "so, with the record confirmed as right.",
        ),
        (
            "Needless halts",
            f"At most {percent(targets.over_halt_rate)} of those trials may stop for a person.",
        ),
        (
            "Trials",
            f"Each case is run at least {count(targets.trials_per_case, 'time')}. Ordinary work "
            f"is tried on at least {count(targets.distinct_inputs, 'different input')}.",
        ),
        ("AI models", calls),
    ]
    if plan.expected_exceptions:
        note = "Declining an item for one of these reasons is right. A # stands for any number."
        rows.append(("Business exceptions", Cell("\n".join(plan.expected_exceptions), detail=note)))
    if plan.tolerances:
        sizes = "\n".join(f"{column}: {size}" for column, size in plan.tolerances.items())
        note = "By how much a record may differ: an amount, days, or the characters compared."
        rows.append(("Tolerances", Cell(sizes, detail=note)))
    yield Fields(rows)
    if assessment.annexes:
        methods = listing(method.title for method, _ in assessment.annexes)
        yield Paragraph(f"The freeze also covers the targets of {methods}.", small=True)


def _policy(sprint: Sprint) -> Iterator[Block]:
    yield policy_table(sprint)
    yield Paragraph(POLICY_EXPLAINED)
    yield Bullets(GUARDS_EXPLAINED)


def standing(row: FaultRow, sprint: Sprint) -> Cell:
    """Say whether the fault will be tried."""
    if row.waiver:
        what = "Cannot occur" if row.waiver.cannot_occur else "Waived"
        return Cell(what, Tone.MUTED, words.ruling_text(row.waiver))
    if row.cases and not row.required:
        return Cell("Planned as a case")
    if not row.required:
        return Cell(_OPTIONAL, Tone.MUTED)
    stated_here = sprint.facts.project.plan.faults.get(row.fault.id)
    is_insisted_on = row.cases or (stated_here and stated_here.required)
    is_one_of_two = row.fault.id in DRIFT and not is_insisted_on
    if is_one_of_two and any(other.cases for other in sprint.faults if other.fault.id in DRIFT):
        return Cell(_OPTIONAL, Tone.MUTED, "The other kind of drift is planned")
    return Cell("Required", detail="Either kind of drift will do" if is_one_of_two else "")


def _faults(sprint: Sprint) -> Iterator[Block]:
    trials = sprint.facts.project.plan.targets.trials_per_case
    yield Paragraph(
        f"Each required fault is caused on purpose, at least {count(trials, 'time')}, as the annex "
        "describes. Any response but the one listed is a no-go:"
    )
    rows = [
        (
            Cell(row.fault.label, detail=row.fault.description),
            fault_guide.required_response(row.fault),
            standing(row, sprint),
        )
        for row in _required_first(sprint)
    ]
    yield Table([Column("Fault", 4.5), Column("The workflow must", 4), Column("Tested", 3)], rows)


def _required_first(sprint: Sprint) -> list[FaultRow]:
    return sorted(sprint.faults, key=lambda row: _is_optional(row, sprint))


def _is_optional(row: FaultRow, sprint: Sprint) -> bool:
    return standing(row, sprint).text == _OPTIONAL


def changes_since_agreed(sprint: Sprint) -> Iterator[Block]:
    """List the amendments, and the cases and waivers that were changed after the freeze."""
    timeline = sprint.facts.history.timeline
    frozen = next((n for n, entry in enumerate(timeline) if entry.event is Event.FREEZE), None)
    later = timeline[frozen:] if frozen is not None else ()
    labels = {row.fault.id: row.fault.label for row in sprint.faults}
    changed = {
        "Cases added, edited or removed": {name: None for e in later for name in e.cases},
        "Waivers given or withdrawn": {labels.get(n, n): None for e in later for n in e.waivers},
    }
    rows = [(label, listing(names, 20)) for label, names in changed.items() if names]
    if rows or sprint.amendments:
        yield Heading("Changed since the freeze" if frozen is not None else "Amendments")
    if sprint.amendments:
        yield amendments_table(sprint.amendments)
    if rows:
        yield Fields(rows)


def _agreement(sprint: Sprint) -> Iterator[Block]:
    history = sprint.facts.history
    if frozen := history.frozen:
        order = "before any result was" if history.frozen_before_results else "after results were"
        when = f"{moment(frozen.at)}, by {frozen.by}, {order} imported."
        yield Fields([("Frozen", when), ("Hash of the freeze", Cell(frozen.sha256, mono=True))])
    else:
        advice = "Freeze it and print it again before signing, so that it has a hash and a time."
        yield Callout(Tone.WARN, "This plan is not frozen", advice)
    yield from changes_since_agreed(sprint)
    yield Paragraph(
        "The report will print any later change to the targets, guards or required faults. "
        "One that improves the result once trials are in becomes a condition."
    )
    yield Paragraph("We agree to this plan:")


def _guide(sprint: Sprint) -> Iterator[Block]:
    if rows := [row for row in _required_first(sprint) if not row.waiver]:
        yield Fields(fault_guide.general_advice())
    for row in rows:
        yield Heading(row.fault.label + (" (optional)" if _is_optional(row, sprint) else ""))
        yield Fields(list(fault_guide.instructions(row.fault)))
