"""Holding a result against the kept exports and work lists that no recorded result has used.

Otherwise a file that shows a wrong record could be previewed, and then left for a trimmed copy.
"""

from workbench.actions.reconciling.sources import Inputs
from workbench.actions.session import Session
from workbench.base.errors import Refusal
from workbench.model.evidence.batch import FileRole, KeptFile
from workbench.model.evidence.reconciliation import DifferenceKind, MatchingRules, Reconciliation
from workbench.readers.reconciliation.matching import match
from workbench.readers.reconciliation.proposal import decline_rule
from workbench.readers.reconciliation.sheet import Sheet, read_sheet

# An export that was taken early lacks records, and an early work list lacks items.
_OF_AN_EARLY_FILE = {
    FileRole.RECORDS: (DifferenceKind.MISSING, DifferenceKind.UNCLEAR),
    FileRole.EXPECTED: (DifferenceKind.UNEXPECTED, DifferenceKind.UNCLEAR),
}


def with_other_files(session: Session, inputs: Inputs, result: Reconciliation) -> Reconciliation:
    """Say of each unused file whether it would give a worse result by the same rules."""
    evidence = session.evidence
    used = evidence.hashes_reconciled() | {file.kept.sha256 for file in inputs.files}
    roles = [FileRole.RECORDS] if inputs.trials.is_log else list(_OF_AN_EARLY_FILE)
    others = {f.sha256: f for role in roles for f in evidence.kept_as(role) if f.sha256 not in used}
    worse = {sha for sha, file in others.items() if _is_worse(session, file, inputs, result)}
    return result.model_copy(
        update={"agreeing": tuple(sorted(others.keys() - worse)), "worse": tuple(sorted(worse))}
    )


def _is_worse(session: Session, file: KeptFile, inputs: Inputs, result: Reconciliation) -> bool:
    rules, is_export = result.rules, file.role is FileRole.RECORDS
    try:
        sheet = _read(session, file, rules)
        if is_export:
            other = match(inputs.trials, inputs.expected, sheet, rules)
        else:
            if rules.decline and rules.decline.column not in sheet.columns:
                rules = rules.model_copy(update={"decline": decline_rule(sheet)})
            other = match(inputs.trials, sheet, inputs.records, rules)
    except Refusal:
        # An export that these rules cannot read may hold anything. A list may be of other items.
        return is_export
    known = {(each.kind, each.reference) for each in result.differences}
    further = {
        each.kind for each in other["differences"] if (each.kind, each.reference) not in known
    }
    further.difference_update(_OF_AN_EARLY_FILE[file.role])
    if is_export and not other["right"] and further == {DifferenceKind.UNEXPECTED}:
        return False  # It is of other items altogether.
    return bool(further or set(result.to_decline).difference(other.get("to_decline", ())))


def _read(session: Session, file: KeptFile, rules: MatchingRules) -> Sheet:
    form, pairs = rules.form, (*rules.keys, *rules.fields)
    is_export = file.role is FileRole.RECORDS
    wanted = [pair.record if is_export else pair.expected for pair in pairs]
    content = session.folder.store.read(file.sha256)
    try:
        title = form.records_sheet if is_export else form.expected_sheet
        return read_sheet(file.name, content, wanted, title, form.encoding)
    except Refusal:
        return read_sheet(file.name, content, wanted)  # It may have been saved in another form.
