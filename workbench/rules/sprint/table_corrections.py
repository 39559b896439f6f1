"""Findings about tables that a corrected version has replaced."""

from collections.abc import Iterator

from workbench.base.formatting import count, listing
from workbench.model.evidence.batch import Evidence
from workbench.rules.finding import SPRINT_RULES, Finding, refs
from workbench.rules.sprint.binding import Binding


def correction_findings(evidence: Evidence, binding: Binding) -> Iterator[Finding]:
    adverse = [
        entry
        for entry in evidence.replaced
        if entry.was_adverse and not binding.is_of_another(entry.earlier)
    ]
    if adverse:
        ids = list(dict.fromkeys(entry.earlier.id for entry in adverse))
        withdrawn = {entry.earlier.id for entry in evidence.replaced if entry.withdrawn}
        yield SPRINT_RULES["adverse-trial-replaced"].found(
            "Changed or withdrawn by a corrected file or a mapping after an adverse or "
            f"unverified result: {count(len(ids), 'run')} ({listing(ids, limit=4)}).",
            refs("run", (run_id for run_id in ids if run_id not in withdrawn)),
        )
    corrections = [
        f"{t.id} replaces {t.replaces} ({t.changed:,} changed, {t.removed:,} removed)"
        for t in evidence.tables
        if t.replaces
    ]
    if corrections:
        yield SPRINT_RULES["table-replaced"].found(
            f"{listing(corrections)}. Each version stays on record."
        )
