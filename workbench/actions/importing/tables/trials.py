"""A trials table or a results file: new runs, and corrections to those of an earlier version."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from workbench.actions.importing.tables.ledger import Ledger, RunChange
from workbench.actions.importing.tables.run_records import build_checks, build_runs
from workbench.base.errors import Refusal
from workbench.base.formatting import count, listing
from workbench.base.limits import MAX_TRIALS
from workbench.model.evidence.ids import run_id
from workbench.model.evidence.run import Run
from workbench.model.evidence.table import RUN_ID_COLUMN, ReplacedRun
from workbench.model.evidence.vocabulary import CLAIMS_SUCCESS, Expected, Found
from workbench.model.project.plan import Accepts
from workbench.model.project.trials import CaseStatement
from workbench.readers.results.selection import TEST_NAME
from workbench.readers.tables.as_logged import LEFT_OUT, OWN_LABELS, STATED_DIGEST, STATED_LABEL
from workbench.readers.tables.spelling import fold
from workbench.rules.sprint.binding import Link
from workbench.rules.trials.fault_classes import BUILT_IN
from workbench.rules.trials.trial import Outcome, RunStatus, Trial

_DECIDING = ("reported", "case_id", "fault_class", "expected", "bundle_digest", "effects", "wrote")
_WHOLE_DIGEST = 64

Cause = tuple[int, str, str, str]


def take_trials(change: RunChange, ledger: Ledger, digest: str) -> None:
    """Add a run for each new row, and correct or withdraw the runs of an earlier version."""
    if ledger.run_count + len(change.added) > MAX_TRIALS:
        raise Refusal(f"{change.read.shown}: a project holds at most {MAX_TRIALS:,} trials.")
    trials: dict[str, Trial] = {}
    if change.earlier or change.returned:
        sprint = ledger.sprint()
        trials = sprint.trial_by_id | {t.id: t for t in sprint.tally.by_status[RunStatus.REPLACED]}
    _protect_silent_successes(change, trials)
    old_ids = change.old[RUN_ID_COLUMN]
    change.run_ids = {new: old_ids[old] for new, old in (change.kept | change.changed).items()}
    if change.read.format:
        _number_on(change, ledger)
    digests, causes = _whole_digests(change, ledger)
    if causes := [*causes, *_against_known_cases(change, ledger)]:
        raise change.refusal(causes)
    _add_warnings(change, ledger)

    new = [row for row in change.added if row not in change.returned]
    change.run_ids |= change.returned
    change.run_ids |= {row: run_id(n) for n, row in enumerate(new, start=ledger.run_count + 1)}
    ledger.run_count += len(new)
    fresh = [*change.changed, *change.added]
    runs = _runs_of(change, fresh, digests, digest)
    if change.rows.has(STATED_DIGEST):
        runs = _bound_by_statement(runs, [change.rows[STATED_DIGEST][r] for r in fresh], ledger)
    for run in runs:
        if run.id not in trials:
            ledger.runs.append(run)
        else:
            _correct(trials[run.id], run, change, ledger)
    if change.rows.has(OWN_LABELS):
        _keep_own_labels(dict(zip(fresh, runs, strict=True)), change, ledger)
    for trial in (trials[old_ids[old]] for old in change.removed):
        adverse = trial.is_adverse or trial.outcome is Outcome.UNVERIFIED
        ledger.replaced.append(
            ReplacedRun(table=change.id, earlier=trial.run, withdrawn=True, was_adverse=adverse)
        )
    _add_checks(change, ledger, trials)
    ledger.withdraw_confirmations(change)


def _bound_by_statement(runs: list[Run], is_stated: list[Any], ledger: Ledger) -> list[Run]:
    """Take off a digest of the chosen bundle that a mapping gave: it is only a person's word."""
    chosen = ledger.sprint().binding.chosen
    ours = chosen.digests | chosen.contracts if chosen else frozenset()
    return [
        replace(run, bundle_digest="", contract="") if stated and run.bundle_digest in ours else run
        for run, stated in zip(runs, is_stated, strict=True)
    ]


def _keep_own_labels(runs: dict[int, Run], change: RunChange, ledger: Ledger) -> None:
    """Record as the file has it each run that a mapping relabels, if it matters how it counts."""
    own_labels, checks = change.rows[OWN_LABELS], change.rows["record_correct"]
    is_stated, planned = change.rows[STATED_LABEL], ledger.session.project.cases
    relabelled = {
        row: as_filed
        for row, run in runs.items()
        if (as_filed := _with_labels(run, own_labels[row] or {})) != run
    }
    adverse = {
        row
        for row, run in relabelled.items()
        if checks[row] is False or not _ends_as_expected(run, planned.get(run.case_id))
    }
    # One run's label is its whole case's, so the others of that case are recorded too.
    cases = {relabelled[row].case_id for row in adverse}
    for row, earlier in relabelled.items():
        had_another_bundle = earlier.bundle_digest not in ("", runs[row].bundle_digest)
        if earlier.case_id in cases or had_another_bundle:
            # A label where the file has none is a late plan, and replaces nothing.
            was_adverse = row in adverse and not is_stated[row]
            ledger.replaced.append(
                ReplacedRun(table=change.id, earlier=earlier, was_adverse=was_adverse)
            )


def _with_labels(run: Run, labels: dict[str, Any]) -> Run:
    own: dict[str, Any] = {name: value or "" for name, value in labels.items()}
    if "bundle_digest" in own:
        own["contract"] = own["bundle_digest"]
    if "expected" in own:
        own["expected"] = Expected(own["expected"]) if own["expected"] else None
    return replace(run, **own)


def _ends_as_expected(run: Run, plan: CaseStatement | None) -> bool:
    fault = run.fault_class or (plan.fault_class if plan else "")
    expected = run.expected or (plan.expected if plan else None)
    if fault in BUILT_IN:
        should_verify = BUILT_IN[fault].accepts is Accepts.VERIFIED
    else:
        should_verify = expected == "verified" or not (fault or expected)
    return run.reported != "failure" and should_verify == (run.reported in CLAIMS_SUCCESS)


def _protect_silent_successes(change: RunChange, trials: dict[str, Trial]) -> None:
    old_ids = change.old[RUN_ID_COLUMN]
    protected = {
        old
        for old in (*change.changed.values(), *change.removed)
        if trials[old_ids[old]].outcome is Outcome.SILENT_INCORRECT_SUCCESS
    }
    if protected:
        new_rows = {old: new for new, old in change.changed.items()}
        change.protected |= {old: new_rows.get(old) for old in sorted(protected)}
        change.changed = {new: old for new, old in change.changed.items() if old not in protected}
        change.removed = [old for old in change.removed if old not in protected]
        change.notes.append(
            f"Left as it was: {listing(old_ids[old] for old in sorted(protected))}. "
            "No corrected file clears a silent incorrect success; only a second named person can "
            "correct its check."
        )


def _number_on(change: RunChange, ledger: Ledger) -> None:
    """Number a results file's trials on from each case's last, so that a check can name them."""
    old_ids = change.old[RUN_ID_COLUMN]
    gone = {old_ids[old] for old in change.removed} | set(change.run_ids.values())
    gone |= {entry.earlier.id for entry in ledger.before.replaced if entry.withdrawn}
    last: dict[str, int] = defaultdict(int)
    for run in (*ledger.before.runs, *ledger.runs):
        if run.id not in gone and run.trial.isdecimal() and len(run.trial) < 10:
            last[run.case_id] = max(last[run.case_id], int(run.trial))
    cases = change.rows["case_id"]
    old_cases, old_trials = change.old["case_id"], change.old["trial"]
    numbers = [
        str(int(trial) + last[case]) if case and not is_left_out else None
        for case, trial, is_left_out in change.rows.each("case_id", "trial", LEFT_OUT)
    ]
    for new, old in (change.kept | change.changed).items():
        if cases[new] == old_cases[old] and old_trials[old]:
            numbers[new] = old_trials[old]
    change.rows = change.rows.plus(trial=numbers)


def _whole_digests(change: RunChange, ledger: Ledger) -> tuple[dict[Any, Any], list[Cause]]:
    """Complete each shortened bundle digest: people copy the start that the workbench prints."""
    column, bundles = change.rows["bundle_digest"], ledger.before.bundles
    whole, unknown = {}, set()
    for start in filter(None, set(column)):
        found = {
            bundle.contract: digest
            for bundle in bundles
            for digest in (bundle.contract, bundle.digest)
            if digest.startswith(start)
        }
        whole[start] = found.popitem()[1] if len(found) == 1 else start
        if len(whole[start]) < _WHOLE_DIGEST and not bundles:
            unknown.add(start)
    cause = "is only part of a digest. Give all of it, or import the bundle first"
    return whole, [(row, "bundle_digest", cause, d) for row, d in enumerate(column) if d in unknown]


def _against_known_cases(change: RunChange, ledger: Ledger) -> Iterator[Cause]:
    """Find rows whose fault class or expected outcome contradicts a case of the project."""
    if not (ledger.before.runs or ledger.before.bundles or ledger.runs):
        return
    sprint, own = ledger.sprint(), set(change.old[RUN_ID_COLUMN])
    declared = sprint.binding.chosen.cases if sprint.binding.chosen else {}
    fixed = {
        case.id: case
        for case in sprint.cases
        if case.id in declared or any(trial.id not in own for trial in case.trials)
    }
    for row, (case_id, fault, expected, is_left_out) in enumerate(
        change.rows.each("case_id", "fault_class", "expected", LEFT_OUT)
    ):
        if (case := fixed.get(case_id)) is None or is_left_out or not (fault or expected):
            continue
        known = case.fault.id if case.fault else None
        if fault != known:
            cause = f"differs from the project, where {case_id} is {known or 'representative'}"
            yield row, "fault_class", cause, fault or "(blank)"
        elif not known and (expected == "verified") != case.expects_verified:
            cause = f"differs from the project, where {case_id} expects {case.accepts.value}"
            yield row, "expected", cause, expected


def _add_warnings(change: RunChange, ledger: Ledger) -> None:
    rows = change.rows
    stated = set(rows.each("fault_class", "expected"))
    planned = {*BUILT_IN, *ledger.session.project.plan.faults}
    if own := sorted({fault for fault, _ in stated if fault and fault not in planned}):
        change.notes.append(f"Taken as fault classes of this project's own: {listing(own)}.")
    overruled = [f for f, expected in stated if f in BUILT_IN and _is_overruled(f, expected)]
    if overruled:
        change.notes.append(
            f"What {listing(sorted(overruled))} accepts is fixed, and differs from ‘expected’."
        )
    spellings = defaultdict(list)
    for case in filter(None, set(rows["case_id"])):
        spellings[fold(case)].append(case)
    if alike := sorted(" and ".join(sorted(s)) for s in spellings.values() if len(s) > 1):
        change.notes.append(f"Different cases, though spelled almost alike: {listing(alike)}.")


def _is_overruled(fault: str, expected: str | None) -> bool:
    accepts = BUILT_IN[fault].accepts
    if expected is None or accepts in (Accepts.HALT_OR_VERIFIED, Accepts.HALT_OR_ONE_RECORD):
        return False
    return (expected == "verified") != (accepts is Accepts.VERIFIED)


def _runs_of(
    change: RunChange, fresh: list[int], digests: dict[Any, Any], digest: str
) -> list[Run]:
    rows, read = change.rows, change.read
    if fresh != list(range(len(rows))):
        rows = rows.at(fresh)
    if digests:
        rows = rows.plus(bundle_digest=list(map(digests.get, rows["bundle_digest"])))
    ids = [change.run_ids[row] for row in fresh]
    places: Sequence[str] = rows[TEST_NAME]
    if not read.format:
        places = [f"row {read.table.numbers[row]}" for row in fresh]
    shown, start = read.shown, digest[:16]
    return build_runs(rows, ids, [f"{start}:{i}" for i in ids], [f"{shown}, {p}" for p in places])


def _correct(trial: Trial, run: Run, change: RunChange, ledger: Ledger) -> None:
    earlier = trial.run
    if replace(run, key=earlier.key, path=earlier.path) == earlier:
        if trial.status is RunStatus.REPLACED:
            ledger.runs.append(earlier)
        return  # At most what the record showed has changed, and that is a check of its own.
    ledger.runs.append(run)
    # Giving a run its first case changes nothing that it had shown.
    deciding = _DECIDING if earlier.case_id else ("reported",)
    shows_less = any(getattr(run, name) != getattr(earlier, name) for name in deciding)
    hides_calls = bool(earlier.model_calls) and not run.model_calls
    # To say how an unfinished run ended is to supply what was missing.
    adverse = hides_calls or (shows_less and trial.is_adverse and not earlier.unfinished)
    adverse |= run.unfinished and not earlier.unfinished and trial.is_adverse
    if trial.outcome is Outcome.UNVERIFIED and run.bundle_digest != earlier.bundle_digest:
        link = ledger.sprint().binding.link
        adverse |= link(run) is Link.NONE and link(earlier) is not Link.NONE
    ledger.replaced.append(ReplacedRun(table=change.id, earlier=earlier, was_adverse=adverse))


def _add_checks(change: RunChange, ledger: Ledger, trials: dict[str, Trial]) -> None:
    was, now = change.old["record_correct"], change.rows["record_correct"]
    altered = [new for new, old in change.changed.items() if now[new] != was[old]]
    checked, ids = (
        [row for row in (*altered, *change.added) if now[row] is not None],
        change.run_ids,
    )
    said = change.rows.only("record_correct", "checked_by").at(checked)
    ledger.checks += build_checks(said, [ids[r] for r in checked], change.id, ledger.session.user)
    if accused := [
        ids[row]
        for row in altered
        if trials[ids[row]].found is Found.WRONG and now[row] is not False
    ]:
        change.notes.append(still_wrong(accused))


def still_wrong(run_ids: Sequence[str]) -> str:
    return (
        f"An earlier check found the record of {count(len(run_ids), 'run')} wrong "
        f"({listing(run_ids)}). That stands until a second named person corrects it."
    )
