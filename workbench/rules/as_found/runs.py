"""The runs and their checks as they were found: none excluded, replaced, reworded or corrected."""

from collections.abc import Iterator
from dataclasses import dataclass, fields, replace

from workbench.base.formatting import count, listing
from workbench.model.evidence.batch import Evidence
from workbench.model.evidence.run import Run
from workbench.model.project.trials import RunStatement
from workbench.rules.as_found.labels import restore_labels
from workbench.rules.as_found.ruling import RulingSummary
from workbench.rules.finding import refs
from workbench.rules.sprint.sprint import Sprint
from workbench.rules.trials.trial import RunStatus, without_status

_DEFAULTS = {field.name: field.default for field in fields(Run)}
_NO_RESULT = ("key", "path", "left_out", "unfinished")
_UNRULED = {"exclusion": None, "before_fault": None}
_LABELS = ("fault_class", "expected", "declined", "declined_for")
_KNOWN_UNFINISHED = ("case_id", "fault_class", "expected")


@dataclass(frozen=True)
class RunsAsFound:
    evidence: Evidence
    statements: dict[str, RunStatement]
    rulings: list[RulingSummary]


def runs_as_found(sprint: Sprint) -> RunsAsFound:
    facts, evidence = sprint.facts, sprint.facts.evidence
    versions: dict[str, list[Run]] = {}
    for entry in evidence.replaced:
        if not entry.withdrawn:
            versions.setdefault(entry.earlier.id, []).append(entry.earlier)
    runs = [_as_logged(_unreplaced(run, versions.get(run.id))) for run in evidence.runs]
    changed = [pair for pair in zip(evidence.runs, runs, strict=True) if pair[0] is not pair[1]]
    runs, relabellings = restore_labels(runs, facts, sprint)
    # Excluding an earlier round's runs is what this round demands, and so is no ruling.
    old_keys = set(facts.history.earlier.runs if facts.history.earlier else ())
    old = {run.id for run in evidence.runs if run.key in old_keys} if old_keys else set()
    rulings = [*_rulings(sprint, changed, old), *relabellings]
    if not rulings:
        return RunsAsFound(evidence, facts.project.runs, [])
    checks = tuple(replace(c, corrects=False) if c.corrects else c for c in evidence.checks)
    return RunsAsFound(
        evidence.model_copy(update={"runs": tuple(runs), "checks": checks, "replaced": ()}),
        {
            run_id: statement if run_id in old else statement.model_copy(update=_UNRULED)
            for run_id, statement in facts.project.runs.items()
        },
        rulings,
    )


def _unreplaced(run: Run, versions: list[Run] | None) -> Run:
    """Put back each value that a corrected file changed. One that it only supplied may stay."""
    if not versions:
        return run
    restored: dict[str, object] = {}
    for earlier in versions:
        # A run that had not finished had no result yet, only its case and what that expects.
        for name in _KNOWN_UNFINISHED if earlier.unfinished else _DEFAULTS:
            value = getattr(earlier, name)
            # A blank label says "should verify" or "no business exception", once there is a case.
            was_given = value != _DEFAULTS[name] or (name in _LABELS and earlier.case_id)
            if was_given and value != getattr(run, name) and name not in _NO_RESULT:
                restored.setdefault(name, value)
        if run.unfinished and not earlier.unfinished:
            restored["unfinished"] = False
    return replace(run, **restored) if restored else run  # type: ignore[arg-type]


def _as_logged(run: Run) -> Run:
    if run.as_logged:
        run = replace(run, reported=run.as_logged, as_logged=None, declined=False)
    return replace(run, left_out=False) if run.left_out else run


def _was_only_labelled(now: Run, then: Run) -> bool:
    return then == replace(now, fault_class="", expected=None)


def _rulings(
    sprint: Sprint, changed: list[tuple[Run, Run]], old: set[str]
) -> Iterator[RulingSummary]:
    """`changed` has each run that differs as found: as it is now, and as it was."""

    def about(
        what: str, ids: list[str], has_own_condition: bool, is_plan: bool = False
    ) -> Iterator[RulingSummary]:
        if ids:
            text = f"{count(len(ids), 'run')} {what} ({listing(ids, 4)})"
            shown = (run_id for run_id in ids if run_id in sprint.trial_by_id)
            yield RulingSummary(text, refs("run", shown), has_own_condition, is_plan)

    ours = without_status(sprint.trials, RunStatus.VOID)
    excluded = [t for t in sprint.tally.by_status[RunStatus.EXCLUDED] if t.id not in old]
    yield from about("excluded", [t.id for t in excluded], all(t.may_be_adverse for t in excluded))
    flagged = [trial for trial in ours if trial.statement.before_fault]
    yield from about(
        "said to have halted before the fault",
        [trial.id for trial in flagged],
        all(trial.is_replaced for trial in flagged),
    )
    mapped = [trial.id for trial in ours if trial.run.left_out or trial.run.as_logged]
    yield from about("left out or reworded by a mapping", mapped, True)
    entries = sprint.facts.evidence.replaced
    withdrawn = (entry.earlier.id for entry in entries if entry.withdrawn)
    reported = {entry.earlier.id for entry in entries if entry.was_adverse}
    labelled = {now.id for now, then in changed if _was_only_labelled(now, then)} - reported
    yield from about("labelled by a mapping or a later file", sorted(labelled), False, is_plan=True)
    others = {now.id for now, _ in changed} - labelled
    replaced = {*others, *withdrawn} & {entry.earlier.id for entry in entries}
    yield from about(
        "changed or withdrawn by a corrected file", sorted(replaced), replaced <= reported
    )
    corrected = [trial.id for trial in ours if trial.check_was_corrected]
    yield from about("with a corrected check", corrected, True)
