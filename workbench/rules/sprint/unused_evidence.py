"""Findings about evidence that the project has seen, and that no result rests on."""

from collections import Counter
from collections.abc import Iterator

from workbench.base.formatting import count, listing
from workbench.model.evidence.batch import Evidence, FileRole, UnreadEvidence, sheet_digest
from workbench.model.evidence.vocabulary import CLAIMS_SUCCESS
from workbench.rules.finding import SPRINT_RULES, Finding
from workbench.rules.sprint.reconciliation import Reconciled


def unused_evidence_findings(evidence: Evidence, reconciled: Reconciled) -> Iterator[Finding]:
    """The files' names stay out of the messages. The report lists them."""
    waiting, shelved = _unreconciled_exports(evidence)
    if waiting and not reconciled.held:
        yield SPRINT_RULES["export-not-reconciled"].found(
            f"The project keeps {count(len(waiting), 'export')} of the system of record that no "
            "recorded reconciliation has read."
        )
    parts = list(_describe_uncounted(evidence))
    unread = _never_read(evidence, waiting | shelved)
    if untried := sum(file.untried for file in unread):
        parts.append(
            f"A work list that was not reconciled has {count(untried, 'item')} with no trial."
        )
    if aside := sum(not file.untried for file in unread):
        exports = count(aside, "export")
        parts.append(f"Attached or left out, unreconciled: {exports} of the system of record.")
    if shelved:
        exports = count(len(shelved), "export")
        parts.append(f"Kept as an attachment, unreconciled: {exports} of the system of record.")
    if worse := _passed_over(evidence, reconciled):
        parts.append(
            f"The reconciliation passes over {count(len(worse), 'kept file')} that would give a "
            "worse result, or that its rules cannot read."
        )
    if parts:
        yield SPRINT_RULES["evidence-not-counted"].found(" ".join(parts))


def _describe_uncounted(evidence: Evidence) -> Iterator[str]:
    logs = _uncounted_logs(evidence)
    if unsuccessful := sum(log.unsuccessful for log in logs):
        runs = count(unsuccessful, "run")
        yield f"Evidence that was not counted shows {runs} with no reported success."
    if wrong := sum(log.wrong_records for log in logs):
        yield f"Evidence that was not counted shows {count(wrong, 'wrong record')}."
    if through := sum(log.went_through for log in logs):
        runs = count(through, "run")
        yield f"Evidence that was not counted shows {runs} that should have halted."
    if unguarded := sum(log.unguarded for log in logs):
        steps = count(unguarded, "consequential step")
        yield f"Evidence that was not counted shows {steps} with a guard missing."
    if errors := _errors_beyond_the_log(evidence):
        yield f"A list of errors has {count(errors, 'item')} with no such run in the log."
    if results := [each.results for each in evidence.uncounted_results() if each.results]:
        kinds = listing(dict.fromkeys(each.kind for each in results))
        rows = count(sum(each.rows for each in results), "row")
        yield f"Results that were not counted: {rows} of {kinds}."


def count_unused(evidence: Evidence, reconciled: Reconciled) -> int:
    """Count the files that may tell against the workflow, for a later round to remember."""
    waiting, shelved = _unreconciled_exports(evidence)
    files = waiting | shelved | _passed_over(evidence, reconciled)
    files |= {file.sha256 for file in evidence.unreconciled()}
    if reconciled.held:
        files.add(reconciled.held.records.sha256)
    logs = len(_uncounted_logs(evidence)) + bool(_errors_beyond_the_log(evidence))
    return len(files) + logs + len(evidence.uncounted_results())


def _errors_beyond_the_log(evidence: Evidence) -> int:
    """Count the listed errors that no halt, failure or retry accounts for."""
    lists = [each.errors for each in evidence.unread if each.errors]
    if not lists:
        return 0
    runs = evidence.runs
    has_references, cases = any(run.reference for run in runs), {run.case_id for run in runs}
    troubled = [run for run in runs if run.retries or run.reported not in CLAIMS_SUCCESS]
    named = {each.reference for errors in lists for each in errors if has_references} - {""}
    # Without references on both sides, only the numbers can be compared, by case where it is known.
    room = Counter(run.case_id for run in troubled) | Counter({"": len(troubled)})
    others = Counter[str]()
    for errors in lists:
        unnamed = (each.case_id for each in errors if each.reference not in named)
        others |= Counter(case if case in cases else "" for case in unnamed)
    return len(named - {run.reference for run in troubled}) + (others - room).total()


def _never_read(evidence: Evidence, reported: set[str]) -> list[UnreadEvidence]:
    return [file for file in evidence.unreconciled() if file.sha256 not in reported]


def _unreconciled_exports(evidence: Evidence) -> tuple[set[str], set[str]]:
    """Give those that wait, and those that a person has since kept as mere attachments."""
    exports = {file.sha256 for file in evidence.kept_as(FileRole.RECORDS)}
    exports -= evidence.hashes_answered()
    attached = {file.sha256 for file in evidence.kept_as(FileRole.ATTACHMENT)}
    return exports - attached, exports & attached


def _passed_over(evidence: Evidence, reconciled: Reconciled) -> set[str]:
    unused = {sha for each in reconciled.own for sha in each.worse} - evidence.hashes_reconciled()
    # The last result also answers for the files that it superseded, and for its other sheets.
    return unused.union(*(each.worse for each in reconciled.standing))


def _uncounted_logs(evidence: Evidence) -> list[UnreadEvidence]:
    logs = [
        log
        for log in evidence.unread
        if any((log.wrong_records, log.went_through, log.unguarded))
        or (log.unsuccessful and not log.is_repeat)
    ]
    if not logs:
        return []
    # A log that was taken for the bundle has not been read.
    read = {table.sha256 for table in evidence.tables} | evidence.hashes_reconciled()
    read |= {sheet_digest(table.sha256, table.sheet) for table in evidence.tables}
    read |= {run.report_sha256 for run in evidence.runs if run.report_sha256}
    return list({log.sha256: log for log in logs if log.sha256 not in read}.values())
