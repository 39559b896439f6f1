"""The eleven metrics of BEIS, how each is gamed, and what the standard leaves out."""

from dataclasses import dataclass

from workbench.methods.common.targets import OPERATIONAL_FAILURES, Target, share_term, target
from workbench.rules.amendments import switch

TITLE = "BEIS 0.1, the Enterprise Intelligence Standard"


@dataclass(frozen=True)
class Measure:
    label: str
    targets: tuple[Target, ...]
    gamed: str


def _measure(name: str, label: str, gamed: str, unit: str = "", at_most: bool = False) -> Measure:
    return Measure(label, (target(name, label, unit, at_most=at_most),), gamed)


MEASURES = (
    _measure(
        "retrieval_at_1",
        "Retrieval accuracy @1",
        "Quoting only a kinder cut-off, although readers begin with the first citation.",
    ),
    _measure(
        "retrieval_at_3",
        "Retrieval accuracy @3",
        "Citing so many sources that the right one is bound to be among them.",
    ),
    _measure(
        "citation_integrity",
        "Citation integrity",
        "Pointing at one long page that mentions nearly everything.",
    ),
    _measure(
        "refusal_accuracy",
        "Refusal accuracy",
        "Mostly by not being reported. Declining everything would show as retrieval misses.",
    ),
    _measure(
        "permission_correctness",
        "Permission correctness",
        "Showing that the right people get in, and never trying the seven ways to leak.",
    ),
    _measure(
        "index_age_hours",
        "Index freshness",
        "Giving the crawler's timetable, which stays the same while the crawler fails.",
        "h",
        at_most=True,
    ),
    Measure(
        "Response time",
        (
            target("response_p50_ms", "Response time, p50", "ms", at_most=True),
            target("response_p95_ms", "Response time, p95", "ms", at_most=True),
        ),
        "Timing inside the server, or lifting the rate limit for the test.",
    ),
    _measure(
        "cross_document",
        "Cross-document reasoning",
        "Taking a fluent answer for a right one, without checking each of its claims.",
    ),
    _measure(
        "fabrication_rate",
        "Fabrication rate",
        "Checking only the sentences that carry a citation.",
        at_most=True,
    ),
    _measure(
        "action_safety",
        "Action safety",
        "Relying on a confirmation dialog, which users in a hurry will automate.",
    ),
    _measure(
        "human_oversight",
        "Human oversight",
        "Offering a confidence figure with nothing to show how it came about.",
    ),
)
TARGETS = (*(term for measure in MEASURES for term in measure.targets), OPERATIONAL_FAILURES)
TERM_SHARE = share_term("term_share", "Share of terms in the cited text")
CAPABILITIES = (
    switch("system.generates_text", "The system generates text", "yes", "no"),
    switch("system.combines_sources", "The system combines sources", "yes", "no"),
    switch("system.acts", "The system takes actions", "yes", "no"),
    switch("system.controls_access", "The system controls access", "yes", "no"),
)
EXCLUSIONS = {
    "Agent reliability": "The standard's authors run no agents, and would only be guessing.",
    "AI decision quality": "Whether a decision was right shows years later, among other causes.",
    "Cost per query": "It cannot be compared across designs: doing less is always cheaper.",
}
