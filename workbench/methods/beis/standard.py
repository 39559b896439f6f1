"""The eleven metrics of BEIS, how each is gamed, and what the standard leaves out."""

from dataclasses import dataclass

from workbench.methods.common.definitions import definition
from workbench.methods.common.targets import OPERATIONAL_FAILURES, Target, share_term, target
from workbench.rules.amendments import switch

TITLE = "BEIS 0.1, the Enterprise Intelligence Standard"


@dataclass(frozen=True)
class Measure:
    label: str
    targets: tuple[Target, ...]
    gamed: str


MEASURES = tuple(
    Measure(each["label"], tuple(target(**term) for term in each["targets"]), each["gamed"])
    for each in definition("beis")["measures"]
)
TARGETS = (*(term for measure in MEASURES for term in measure.targets), OPERATIONAL_FAILURES)
TERM_SHARE = share_term("term_share", "Share of terms in the cited text")
CAPABILITIES = (
    switch("system.generates_text", "The system generates text", "yes", "no"),
    switch("system.combines_sources", "The system combines sources", "yes", "no"),
    switch("system.acts", "The system takes actions", "yes", "no"),
    switch("system.controls_access", "The system controls access", "yes", "no"),
)
EXCLUSIONS: dict[str, str] = definition("beis")["exclusions"]
WIDEST_SET: int = definition("beis")["widest_citation_set"]
