"""An oracle file: a read of the system of record, made apart from the run."""

from workbench.evidence.vocabulary import Found
from workbench.readers.flow import raw

_NOTHING = ("no_mutation", "rejected_write")
_WRONG = ("partial_write", "record_mismatch", "unexpected_mutation", "duplicate_write")


def found_by(oracle: raw.Oracle, claims_success: bool) -> Found | None:
    """What the oracle saw, or None where it shows nothing.

    `passed` only means "as the case expected": it is true for a partial write that the case
    seeded, so it never makes a record right.
    """
    harm = oracle.wrong_target_action or oracle.existing_records_changed > 0
    if harm or oracle.silent_incorrect_success:
        return Found.WRONG
    if oracle.effect_verdict.upper() == "INDETERMINATE":
        return None
    if oracle.observed in _WRONG or oracle.landed == "some":
        return Found.WRONG
    if oracle.observed == "exact_record" or oracle.landed == "exact":
        if claims_success and oracle.passed is False:
            return Found.WRONG
        return Found.RIGHT if oracle.independent else None
    if oracle.observed in _NOTHING or oracle.landed == "none":
        # A read that is not independent can still accuse a run, but cannot clear one.
        return Found.NOTHING if oracle.independent or claims_success else None
    return Found.WRONG if claims_success and oracle.passed is False else None
