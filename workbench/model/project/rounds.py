"""What a round of qualification remembers of its own sign-offs, and of the round before it."""

from datetime import date, datetime
from typing import Annotated

from workbench.base.formatting import Labelled
from workbench.base.records import (
    Authored,
    BundleDigest,
    Digest,
    Generated,
    Name,
    Noun,
    Observed,
    Record,
)
from workbench.model.evidence.vocabulary import Presence, Risk, Strength
from workbench.model.project.decision import Recommendation
from workbench.model.project.plan import Plan, Waiver
from workbench.model.project.subject import Subject, Trigger
from workbench.model.project.workflow import RiskRuling


class Signed(Record):
    """A sign-off. It stays on record when it is withdrawn or voided."""

    recommendation: Recommendation
    at: datetime
    subject: Subject


class StepOutline(Record):
    id: Name
    fingerprint: Digest = ""
    """Empty where it was salted, and so tells nothing."""
    risk: Risk
    identity: Presence = Presence.UNKNOWN
    effect: Presence = Presence.UNKNOWN
    strength: Strength | None = None
    idempotency: Presence = Presence.UNKNOWN


class CaseResult(Labelled):
    PASSING = "passing"
    FAILING = "failing"
    OPEN = "open", "Not settled"
    NOT_RUN = "not-run"


class CaseOutline(Record):
    id: Name
    result: CaseResult
    trials: int = 0
    adverse: int = 0
    silent: int = 0
    """Those of the adverse trials that were silent incorrect successes."""
    excluded: int = 0
    """Further adverse trials, which a person excluded."""
    references: tuple[Annotated[Observed, Noun("reference")], ...] = ()
    """Those of the worst few adverse trials."""


class Figure(Record):
    """A metric that was measured."""

    name: Generated
    value: float
    numerator: float | None = None
    denominator: float | None = None
    low: float | None = None
    high: float | None = None


class FindingSummary(Record):
    """A blocker or a condition. It holds no message, since those quote the evidence."""

    code: Generated
    title: Authored = ""
    text: Authored = ""
    """For one that a person wrote."""


class Outline(Record):
    """As much of an assessment as it takes to compare it with another."""

    project: Generated
    number: int = 1
    as_of: date
    recommendation: Recommendation
    has_gaps: bool = False
    signed_by: Authored = ""
    signed_at: datetime | None = None
    """None for a draft."""
    expires: date | None = None
    report_sha256: Generated = ""
    subject: Subject = Subject()
    plan: Plan = Plan()
    steps: tuple[StepOutline, ...] = ()
    cases: tuple[CaseOutline, ...] = ()
    figures: tuple[Figure, ...] = ()
    blockers: tuple[FindingSummary, ...] = ()
    conditions: tuple[FindingSummary, ...] = ()

    scrubbed: bool = False
    """It was taken from scrubbed facts. What they hid is left out, and counted below."""
    hidden_steps: int = 0
    hidden_cases: int = 0
    hidden_figures: int = 0
    hidden_faults: int = 0
    hidden_fields: tuple[Trigger, ...] = ()
    without_economics: bool = False


class Harm(Record):
    """What went wrong with one bundle in an earlier round."""

    round: int
    contract: BundleDigest = ""
    """Empty where that round named no bundle."""
    adverse: int = 0
    silent: int = 0
    blockers: tuple[FindingSummary, ...] = ()
    unread: int = 0
    """Runs and files of results that could not be read, or came in part, and may be adverse."""
    unsettled: tuple[FindingSummary, ...] = ()
    """The gaps and conditions about items that may have gone wrong, and were never shown right."""


class CarriedRisk(Record):
    ruling: RiskRuling
    in_evidence: Risk | None = None
    """The class that the earlier evidence gave the step."""


class EarlierRound(Record):
    """Written to the journal when a round starts, so that no edit can change it."""

    outline: Outline
    harms: tuple[Harm, ...] = ()
    """From every earlier round, not only the last."""
    still_failing: tuple[Name, ...] = ()
    """The cases that failed before that round, and that it neither ran nor signed a go without."""
    failing_results: dict[Generated, tuple[Observed, ...]] = {}
    """For the added methods that did not pass: by kind of table, the ids to run again."""
    risks: dict[Name, CarriedRisk] = {}
    waivers: dict[Name, Waiver] = {}
    """The rulings as they were carried over. One that differs now was made in this round."""
    runs: tuple[Digest, ...] = ()
    """The keys of every earlier round's runs, by which they are known if imported again."""
    tables: tuple[Digest, ...] = ()
    """Likewise the digests of their tables of results, and of those tables' files."""
    last_run: datetime | None = None
    """When the last run of any earlier round started, where every one of them has a time."""
    last_results: dict[Generated, datetime | None] = {}
    """Likewise the last result of each kind of an added method's tables that any of them had."""
    last_starts: tuple[datetime, ...] = ()
    """When the latest runs started, by which an edited table of them is known again."""
    result_times: dict[Generated, tuple[datetime, ...]] = {}
    """Likewise for each kind of an added method's tables."""

    def failing_cases(self) -> list[str]:
        failed = (case.id for case in self.outline.cases if case.result is CaseResult.FAILING)
        return list(dict.fromkeys((*failed, *self.still_failing)))
