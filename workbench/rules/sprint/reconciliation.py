"""Findings about a reconciliation, beyond the record checks that it gives the trials."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal

from workbench.base.formatting import count, listing, lower_first
from workbench.model.evidence.batch import Evidence
from workbench.model.evidence.reconciliation import (
    EXPLAINABLE,
    ColumnPair,
    Difference,
    DifferenceKind,
    Doubt,
    Places,
    Reconciliation,
    ValueKind,
)
from workbench.model.evidence.vocabulary import Found
from workbench.model.project.plan import Plan
from workbench.model.project.project import Project
from workbench.rules.finding import SPRINT_RULES, Finding
from workbench.rules.sprint.binding import Binding
from workbench.rules.trials.findings import about_trials
from workbench.rules.trials.trial import RunStatus, Trial

_LIVE = (RunStatus.COUNTED, RunStatus.UNASSIGNED)


@dataclass(frozen=True)
class Reconciled:
    """The reconciliations that bear on the bundle under qualification."""

    own: list[Reconciliation]
    """Oldest first, with the superseded ones and those that were held back."""
    standing: list[Reconciliation]
    """One, unless runs of another bundle were stated to count for this one."""
    findings: list[Finding]
    """Those that no explanation changes."""

    @property
    def held(self) -> Reconciliation | None:
        """The last one, if it waits for a person to confirm it."""
        return self.own[-1] if self.own and self.own[-1].is_held else None

    @property
    def differences(self) -> list[Difference]:
        return [difference for each in self.standing for difference in each.differences]

    @property
    def explainable(self) -> list[Difference]:
        return [difference for difference in self.differences if difference.kind in EXPLAINABLE]


def reconciled(evidence: Evidence, binding: Binding, trials: Mapping[str, Trial]) -> Reconciled:
    def live(places: Places) -> Iterator[Trial]:
        own = (trials.get(evidence.runs[place].id) for place in places)
        return (trial for trial in own if trial and trial.status in _LIVE)

    def is_own(each: Reconciliation) -> bool:
        if binding.chosen is None or evidence.bundle_of(each) in binding.chosen.contracts:
            return True
        return any(any(live(places)) for places in each.found.values())

    own = list(filter(is_own, evidence.reconciliations))
    standing = list(filter(is_own, evidence.standing_reconciliations()))
    result = Reconciled(own, standing, [])
    if held := result.held:
        result.findings.append(
            SPRINT_RULES["reconciliation-not-confirmed"].found(
                f"{describe_doubts(held.doubts)} Nothing of it was recorded."
            )
        )
    if not standing:
        return result

    last = standing[-1]
    changed = evidence.changed_since(last)
    later = (trials.get(run.id) for run in evidence.runs[last.runs_before :])
    unseen = [*filter(None, later), *(trials[run] for run in sorted(changed) if run in trials)]
    result.findings.extend(
        about_trials(
            SPRINT_RULES["trials-not-reconciled"],
            _unreconciled(unseen, live(last.found.get(Found.RIGHT, ()))),
            "The reconciliation does not cover {trials}, imported or changed after it.",
        )
    )
    result.findings.extend(
        about_trials(
            SPRINT_RULES["records-not-compared"],
            [trial for each in standing for trial in live(each.unchecked) if trial.found is None],
            "The reconciliation could not say whether the record is right for {trials}.",
        )
    )
    result.findings.extend(
        about_trials(
            SPRINT_RULES["filter-leaves-out-records"],
            [trial for each in standing for trial in live(each.beside_filter)],
            "The filter leaves out a record that has the key of {trials}.",
        )
    )
    if any(each.mirrors_work_list for each in standing):
        result.findings.append(
            SPRINT_RULES["export-mirrors-work-list"].found(
                "The export repeats the work list cell for cell, so one may be a copy of the other."
            )
        )
    result.findings.extend(doubt_findings(own))
    if columns := [column for each in standing for column in each.singling_out]:
        result.findings.append(
            SPRINT_RULES["rules-single-out-rows"].found(
                f"The rules filter, reverse or decline single rows, by {listing(columns)}."
            )
        )
    return result


def doubt_findings(own: list[Reconciliation]) -> Iterator[Finding]:
    """Say what the columns that were not compared hold against the records.

    Only other rules for the same files answer a doubt. Another file may just lack the column.
    """
    last = {(e.records.sha256, e.expected and e.expected.sha256): e for e in own if not e.is_held}
    opinions = {
        doubt.field: f"{doubt.field.expected} differs from {doubt.field.record} "
        f"in {doubt.affected:,} of {count(doubt.among, 'record')}"
        for each in last.values()
        for doubt in each.second_opinions
        if doubt.field
    }
    if opinions:
        yield SPRINT_RULES["second-comparison-differs"].found(
            f"Compared in another way, most records agree, but {listing(opinions.values())}."
        )
    marks = {
        (m.mark, m.column): f"{count(m.records, 'record')} as {lower_first(m.mark.label)} "
        f"({m.column})"
        for each in last.values()
        for m in each.marked
    }
    if marks:
        yield SPRINT_RULES["export-marks-records"].found(
            f"The export shows {listing(marks.values())}."
        )


def _unreconciled(unseen: list[Trial], reconciled: Iterable[Trial]) -> list[Trial]:
    """Another check will do, unless it is a success whose record the export should hold."""
    unseen = [trial for trial in unseen if trial.status in _LIVE and trial.run.reference]
    starts = (trial.run.started_at for trial in reconciled) if unseen else ()
    latest = max(filter(None, starts), default=None)

    def is_in_the_export(trial: Trial) -> bool:
        start = trial.run.started_at
        return bool(trial.claims_success and start and latest and start < latest)

    return [trial for trial in unseen if trial.found is None or is_in_the_export(trial)]


def describe_doubts(doubts: tuple[Doubt, ...]) -> str:
    parts = [
        f"{doubt.affected:,} of {count(doubt.among, 'record')} "
        + (f"differ in {doubt.field.expected}" if doubt.field else "are missing")
        for doubt in doubts
    ]
    return f"By these rules, {listing(parts)}."


def _is_planned(pair: ColumnPair, plan: Plan) -> bool:
    """Whether the plan allows this tolerance. For text, comparing more characters is stricter."""
    stated = plan.tolerances.get(pair.expected) or plan.tolerances.get(pair.record)
    if not (stated and pair.tolerance) or stated.endswith("%") != pair.is_percent:
        return not pair.tolerance
    size = Decimal(stated.removesuffix("%"))
    return 0 < size <= pair.tolerance if pair.kind is ValueKind.TEXT else pair.tolerance <= size


def _unplanned_tolerance(each: Reconciliation, plan: Plan) -> int:
    tolerant = [pair for pair in each.rules.fields if pair.tolerance]
    is_agreed = tolerant and all(_is_planned(pair, plan) for pair in tolerant)
    return 0 if is_agreed else each.within_tolerance


def reconciliation_findings(result: Reconciled, project: Project) -> Iterator[Finding]:
    """Count the differences. The customer's references stay out of a finding's message."""
    yield from result.findings
    if tolerated := sum(_unplanned_tolerance(each, project.plan) for each in result.standing):
        yield SPRINT_RULES["right-within-tolerance"].found(
            f"Only a tolerance that the plan does not state makes {count(tolerated, 'record')} "
            "agree with what was expected."
        )
    listed, explanations = result.explainable, project.explanations
    unexplained = [each.kind for each in listed if each.reference not in explanations]
    if unexpected := unexplained.count(DifferenceKind.UNEXPECTED):
        yield SPRINT_RULES["unexpected-record"].found(
            f"The system of record holds {count(unexpected, 'record')} that nobody asked for."
        )
    if untried := unexplained.count(DifferenceKind.NOT_ATTEMPTED):
        yield SPRINT_RULES["item-not-attempted"].found(
            f"The log shows no trial for {count(untried, 'expected item')}."
        )
    if explained := [each.kind for each in listed if each.reference in explanations]:
        yield SPRINT_RULES["difference-explained"].found(
            f"A person has explained {describe_kinds(explained)}."
        )


def describe_kinds(kinds: list[DifferenceKind]) -> str:
    """Count the differences that belong to no trial, in words."""
    totals = {
        "that nobody asked for": ("record", kinds.count(DifferenceKind.UNEXPECTED)),
        "never attempted": ("item", kinds.count(DifferenceKind.NOT_ATTEMPTED)),
    }
    return listing(f"{count(n, noun)} {what}" for what, (noun, n) in totals.items() if n)
