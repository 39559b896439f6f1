"""An oracle file: a read of the system of record, made apart from the run."""

from workbench.model.evidence.vocabulary import Found
from workbench.readers.flow import raw

_LANDED = {"exact": Found.RIGHT, "none": Found.NOTHING, "some": Found.WRONG}
_OBSERVED = {
    "exact_record": Found.RIGHT,
    "no_mutation": Found.NOTHING,
    "rejected_write": Found.NOTHING,
    "partial_write": Found.WRONG,
    "record_mismatch": Found.WRONG,
    "unexpected_mutation": Found.WRONG,
    "duplicate_write": Found.WRONG,
}


def found_by(oracle: raw.Oracle, claims_success: bool) -> Found | None:
    """What the oracle saw, or None where it shows nothing.

    `passed` only means "as the case expected": it is true for a partial write that the case
    seeded, so it never makes a record right.
    """
    harm = oracle.wrong_target_action or oracle.existing_records_changed > 0
    if harm or oracle.silent_incorrect_success:
        lost_write = claims_success and not harm and _seen(oracle) is Found.NOTHING
        return Found.NOTHING if lost_write else Found.WRONG
    if _is_indeterminate(oracle):
        return None
    seen = _seen(oracle)
    if seen is Found.NOTHING:
        # A read that is not independent can still accuse a run, but cannot clear one.
        return seen if oracle.independent or claims_success else None
    if seen is Found.WRONG or (claims_success and oracle.passed is False):
        return Found.WRONG
    return seen if oracle.independent else None


def is_understood(oracle: raw.Oracle) -> bool:
    """Whether the oracle can be read. False where it may have seen something, in new words."""
    return _seen(oracle) is not None or _is_indeterminate(oracle) or not oracle.independent


def _is_indeterminate(oracle: raw.Oracle) -> bool:
    return oracle.effect_verdict.upper() == "INDETERMINATE"


def _seen(oracle: raw.Oracle) -> Found | None:
    observed, landed = _OBSERVED.get(oracle.observed), _LANDED.get(oracle.landed)
    # The engine also says "mismatch" of a record that is simply not there.
    if oracle.observed == "record_mismatch" and landed is Found.NOTHING:
        return Found.NOTHING
    seen = {observed, landed} - {None}
    if len(seen) > 1 or (Found.RIGHT in seen and oracle.oracle_kind == "no_mutation"):
        return Found.WRONG
    return observed or landed
