"""Whole tables as rows of plain values, and as CSV in which text stays text."""

from collections.abc import Iterable, Iterator, Sequence

from workbench.base.csvio import Sheet, Value
from workbench.model.evidence.run import CheckSource
from workbench.report import words
from workbench.report.reconciliation_words import remark, side_by_side
from workbench.rules.sprint.sprint import Sprint


def coverage_sheet(sprint: Sprint) -> Sheet:
    header = (
        "step_id action description risk risk_confirmed_by identity_check identity_evidence "
        "effect effect_contract selector idempotency strength gaps"
    )
    rows: Sheet = [header.split()]
    for step in sprint.steps:
        given = step.classed.step
        rows.append(
            (
                step.id,
                given.action,
                given.description,
                "" if words.risk_is_unstated(step) else step.classed.risk,
                step.classed.confirmed_by,
                step.identity,
                ", ".join(kind.label for kind in given.identity_evidence) or given.unarmed_reason,
                step.effect,
                words.effect_cell(step).detail,
                ", ".join(dict.fromkeys(name for e in given.effects for name in e.selector)),
                given.idempotency,
                step.strength,
                words.gaps_text(step),
            )
        )
    return rows


def trials_sheet(sprint: Sprint) -> Iterator[Sequence[Value]]:
    header = (
        "run case_id fault_class standing bound_by reported outcome judgement over_halt wrote "
        "violated_expectation effect_verdicts record model_calls latency_s started_at "
        "tool_outcome tool_profile production_eligible reference exception_reason exception"
    )
    yield header.split()
    for trial in sprint.trials:
        run, case = trial.run, sprint.case_by_id.get(trial.case_id)
        yield (
            trial.id,
            trial.case_id,
            case.fault.id if case and case.fault else "",
            trial.status,
            trial.link if sprint.binding.chosen else "",
            run.reported,
            trial.outcome,
            trial.judgement,
            "yes" if trial.is_over_halt else "no",
            trial.wrote,
            words.stop_text(trial),
            words.effects_text(trial, sprint),
            trial.found,
            run.model_calls,
            run.latency_s,
            run.started_at.isoformat(timespec="seconds") if run.started_at else "",
            words.tool_outcome(run).lower(),
            run.profile or words.NOT_RECORDED.lower(),
            words.eligibility_text(run).lower(),
            run.reference,
            run.declined_for,
            trial.exception,
        )


def cases_sheet(sprint: Sprint) -> Sheet:
    rows: Sheet = [["case_id", "description", "fault_class", "accepts", "valid_trials", "observed"]]
    for case in sprint.cases:
        fault, observed = case.fault.id if case.fault else "", words.observed_text(case.worst_first)
        rows.append((case.id, case.description, fault, case.accepts, case.valid_trials, observed))
    return rows


def record_checks_sheet(sprint: Sprint) -> Sheet:
    """Every check of each trial that a person checked. trials.csv has the result of the others."""
    rows: Sheet = [["run", "reference", "source", "found", "account"]]
    for trial in sprint.trials:
        if any(check.source is CheckSource.PERSON for check in trial.checks):
            rows += [
                (trial.id, trial.run.reference, check.source, check.found, words.check_text(check))
                for check in trial.checks
            ]
    return rows


def differences_sheet(sprint: Sprint) -> Sheet:
    rows: Sheet = [["reference", "runs", "difference", "expected", "found", "at_stake", "remark"]]
    for result in sprint.run_results.reconciled.standing:
        rows += [
            (d.reference, " ".join(d.runs), d.kind, *side_by_side(d), d.stake, remark(d))
            for d in result.differences
        ]
    return rows


def whole_tables(sprint: Sprint) -> dict[str, Iterable[Sequence[Value]]]:
    """The tables that the report sums up, by file name. An empty further one is left out."""
    further = {
        "cases.csv": cases_sheet(sprint),
        "record-checks.csv": record_checks_sheet(sprint),
        "differences.csv": differences_sheet(sprint),
    }
    return {
        "coverage-matrix.csv": coverage_sheet(sprint),
        "trials.csv": trials_sheet(sprint),
        **{name: rows for name, rows in further.items() if len(rows) > 1},
    }
