"""The digests by which a sign-off names what it covers.

Stored sign-offs hold these values, so the same facts must give the same digest in every release.
"""

import hashlib
from collections.abc import Iterable
from typing import Any

from workbench.base.cache import cache_by_identity
from workbench.base.jsonio import canonical, digest_of
from workbench.model.evidence.batch import Evidence, FileRole, Recognised
from workbench.model.facts import Facts
from workbench.model.project.decision import Recommendation
from workbench.model.project.project import UNASSESSED
from workbench.rules.finding import Finding, Severity

_ENCODED_AT_ONCE = 5_000
_OF_THE_BOOKS = (Recognised.RECORDS, Recognised.EXPECTED)


def inputs_digest(facts: Facts) -> str:
    """Hash the statements and the evidence. No rule has a part in it."""
    return digest_of(_inputs(facts))


def format_1_digest(facts: Facts, findings: Iterable[Finding], computed: Recommendation) -> str:
    """Hash the inputs together with the decision, as sign-offs of project format 1 did.

    They stored no result, so they are confirmed only where the rules still decide the same.
    """
    codes = sorted(finding.code for finding in findings if finding.severity is not Severity.NOTE)
    return digest_of(_inputs(facts) | {"findings": codes, "computed": computed})


def _inputs(facts: Facts) -> dict[str, Any]:
    return {
        "stated": facts.project.model_dump(
            mode="json", exclude=set(UNASSESSED), exclude_defaults=True
        ),
        "history": facts.history.model_dump(
            mode="json", include={"frozen", "earlier"}, exclude_defaults=True
        ),
        "evidence": _evidence_digest(facts.evidence),
    }


@cache_by_identity
def _evidence_digest(evidence: Evidence) -> str:
    # Without any, the key is left out, so that earlier sign-offs keep their digest.
    reconciliations = [each.dump_non_defaults() for each in evidence.reconciliations]
    # Files that are only kept raise findings too, where they may tell against the workflow.
    aside = sum(each.may_be_adverse or each.what in _OF_THE_BOOKS for each in evidence.unread)
    aside += len(evidence.kept_as(FileRole.RECORDS))
    return _digest_in_pieces(
        {
            **({"aside": aside} if aside else {}),
            **({"reconciliations": reconciliations} if reconciliations else {}),
            "bundles": [bundle.digest for bundle in evidence.bundles],
            "runs": [(run.key, run.report_sha256, run.case_id) for run in evidence.runs],
            "checks": [(check.run_id, check.found) for check in evidence.checks],
            "tables": [table.sha256 for table in evidence.tables],
            "problems": [len(evidence.problems), len(evidence.settled)],
            **({"splits": len(evidence.splits)} if evidence.splits else {}),
        }
    )


def _digest_in_pieces(parts: dict[str, Any]) -> str:
    """As `digest_of`, but other threads get their turn. One long encoding would let none run."""

    def encode(value: Any) -> bytes:
        if not isinstance(value, list):
            return canonical(value)
        starts = range(0, len(value), _ENCODED_AT_ONCE)
        pieces = (canonical(value[at : at + _ENCODED_AT_ONCE])[1:-1] for at in starts)
        return b"[%b]" % b",".join(pieces)

    members = (b"%b:%b" % (canonical(name), encode(parts[name])) for name in sorted(parts))
    return hashlib.sha256(b"{%b}" % b",".join(members)).hexdigest()
