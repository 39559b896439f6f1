"""How the state of a sign-off is put into words, for the window and the terminal alike."""

from workbench.base.formatting import day, moment
from workbench.decision.assessment import Assessment

RULES_DIFFER = "This is the result as it was signed. Assessed again today, it differs."


def sign_off_line(assessment: Assessment) -> str:
    if signed := assessment.sign_off:
        line = f"Signed off by {signed.name}, {moment(signed.at)}"
        if not signed.result and signed.rules_version < assessment.rules_version:
            return f"{line}. That release stored no figures, so these follow today's rules"
        return line
    if earlier := assessment.earlier_sign_off:
        return (
            f"Draft. The {earlier.recommendation.label.lower()} that {earlier.name} signed off on "
            f"{day(earlier.at)} cannot be confirmed: the rules or the project have changed since"
        )
    if assessment.sign_off_is_void:
        return "Draft, not signed off: a later change voided the sign-off"
    return "Draft, not signed off"
