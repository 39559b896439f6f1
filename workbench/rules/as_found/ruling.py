"""A ruling: anything that a person did, once a result was in, that changes how it counts."""

from dataclasses import dataclass


@dataclass(frozen=True)
class RulingSummary:
    """One kind of ruling that was made, in words."""

    text: str
    """It reads as an item of a list, such as "2 runs were excluded (R-0001 and R-0002)"."""
    evidence: tuple[str, ...] = ()
    """References, as a finding has them."""
    has_own_condition: bool = False
    """A condition of its own already reports it."""
    is_plan: bool = False
    """It would have been part of the plan, had the plan come before the results."""
