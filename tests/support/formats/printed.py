"""Models of what `--json` prints. A key with a default is there only where it applies.

They exist to be published as schemas. The tests hold real output against them.
"""

from datetime import date, datetime

from pydantic import create_model

from workbench.base.records import Record
from workbench.decision.comparison import Status
from workbench.model.evidence.problem import ProblemKind
from workbench.model.evidence.vocabulary import (
    Found,
    Presence,
    Reported,
    Risk,
    StopCause,
    Strength,
    Verdict,
    Wrote,
)
from workbench.model.project.decision import Recommendation
from workbench.model.project.plan import Accepts
from workbench.model.project.project import Kind
from workbench.model.project.rounds import CaseOutline, Figure, FindingSummary, StepOutline
from workbench.model.project.subject import Trigger
from workbench.rules.finding import Severity, Topic
from workbench.rules.metric import State
from workbench.rules.sprint.binding import Link
from workbench.rules.trials.fault_matrix import FaultStatus
from workbench.rules.trials.trial import Judgement, Outcome, RunStatus
from workbench.scrub.hits import Concern
from workbench.scrub.text import ValueKind


def _printed(model, *left_out):
    """A stored model as it is printed: with every key, but for some."""
    fields = {n: f.annotation for n, f in model.model_fields.items() if n not in left_out}
    return create_model(model.__name__, __base__=Record, **fields)


class Fired(Record):
    """A requalification trigger."""

    trigger: Trigger
    old: str
    new: str


class Round(Record):
    round: int
    project: str
    as_of: date
    recommendation: Recommendation
    draft: bool
    signed_at: datetime | None
    expires: date | None
    bundle_digest: str | None
    report_sha256: str | None
    scrubbed: bool
    """What scrubbing hid is left out of the comparison, and counted here."""
    hidden_steps: int
    hidden_cases: int
    hidden_figures: int
    hidden_fields: list[Trigger]


class TermChange(Record):
    title: str
    old: str
    new: str
    relaxed: bool


_Step = _printed(StepOutline, "id", "fingerprint")
_Case = _printed(CaseOutline, "id")
_Figure = _printed(Figure, "name")


class StepChange(Record):
    id: str
    status: Status
    old: _Step | None
    new: _Step | None


class CaseChange(Record):
    id: str
    status: Status
    old: _Case | None
    new: _Case | None


class MetricChange(Record):
    status: Status
    old: _Figure | None
    new: _Figure | None
    intervals_overlap: bool | None
    """Null unless both sides have an interval."""


class MatterChange(_printed(FindingSummary)):
    """A blocker or a condition. `text` is for one that a person wrote."""

    status: Status


class Changes(Record):
    old: Round
    new: Round
    triggers: list[Fired]
    plan: list[TermChange]
    steps: list[StepChange]
    cases: list[CaseChange]
    metrics: dict[str, MetricChange]
    blockers: list[MatterChange]
    conditions: list[MatterChange]


class Diff(Changes):
    """What differs between two projects or packs."""

    cautions: list[str]


class Signed(Record):
    name: str
    role: str
    recommendation: Recommendation
    reason: str
    """Why it is stricter than the computed recommendation."""
    at: datetime


class Candidate(Record):
    name: str
    digest: str
    contract: str
    """A digest of the steps and their files alone."""
    under_qualification: bool


class Metric(Record):
    state: State
    value: float | None
    """Null unless it is measured. A rate is an unrounded fraction of 1."""
    numerator: float | None
    denominator: float | None
    low: float | None
    """With `high`, the 95% interval."""
    high: float | None
    rating: int = 0
    """For a dimension of the index."""
    note: str = ""


class Finding(Record):
    code: str
    severity: Severity
    title: str
    message: str
    action: str
    topic: Topic
    evidence: list[str]
    """References such as run:R-0007 or field:decision.boundary."""


class Condition(Record):
    key: str
    """Where `set` takes its owner and due date."""
    title: str
    action: str
    owner: str
    due: date | None


class Step(Record):
    id: str
    risk: Risk
    risk_confirmed: bool
    identity: Presence
    effect: Presence
    strengths: list[Strength | None]
    """One for each effect."""
    idempotency: Presence


class Case(Record):
    id: str
    fault_class: str | None
    """Null for a representative case."""
    accepts: Accepts
    trials: int
    valid_trials: int


class FaultClass(Record):
    id: str
    required: bool
    status: FaultStatus


class Run(Record):
    id: str
    path: str
    case: str | None
    standing: RunStatus
    link: Link
    """What ties it to the bundle under qualification."""
    reported: Reported
    """What the tool said. `outcome` is what the evidence shows."""
    outcome: Outcome
    judgement: Judgement | None
    over_halt: bool
    wrote: Wrote
    stop_cause: StopCause | None
    effects: list[Verdict]
    record: Found | None
    """What an independent check found."""
    heals: int


class Assessment(Record):
    """The recommendation, and all that it rests on."""

    recommendation: Recommendation
    """The signed one, else the computed one."""
    computed_recommendation: Recommendation
    draft: bool
    """No sign-off holds."""
    sign_off: Signed | None
    expires: date | None
    as_of: date
    rules_version: int
    kind: Kind
    synthetic: bool
    workflow: str
    bundle_digest: str | None
    bundles: list[Candidate]
    metrics: dict[str, Metric]
    findings: list[Finding]
    """The gravest first."""
    conditions: list[Condition]
    steps: list[Step]
    cases: list[Case]
    fault_classes: list[FaultClass]
    runs: list[Run]
    triggers: list[Fired] = []
    """Those that have fired since the last sign-off."""
    changes: Changes = None
    """Since the earlier round."""
    expired: bool = True
    """Only from `status`, once the qualification has expired."""
    unfinished: dict[str, int] = {}
    """Only from `status`, while results wait to be recorded: how many, by their place."""


class Holder(Record):
    name: str
    fingerprint: str


class Verification(Record):
    """Each of the four answers is null where it was not checked."""

    intact: bool | None
    signed: bool | None
    trusted: bool | None
    reproduced: bool | None
    problems: list[str]
    cautions: list[str]
    recommendation: Recommendation | None
    """Null for a draft, and for a pack that failed."""
    draft: bool | None
    expired: bool | None
    raw: bool | None
    signer: Holder | None
    signed_at: datetime | None
    timestamped_by: str | None
    report_sha256: str | None
    manifest_sha256: str | None
    attested: list[str]
    """What is taken on the signer's word."""


class Totals(Record):
    records: int = 0
    """With the five that add up to it: for results files, before any selection."""
    passed: int = 0
    failed: int = 0
    errors: int = 0
    skipped: int = 0
    unscored: int = 0


class TakenBundle(Record):
    digest: str
    path: str


class TakenTable(Totals):
    id: str | None
    """Null where the project held all of it already."""
    path: str
    sheet: str
    kind: str
    format: str | None
    rows: int
    left_out: int
    added: int
    changed: int
    removed: int
    replaces: str | None


class Problem(Record):
    kind: ProblemKind
    path: str
    message: str


class Skipped(Record):
    path: str
    reason: str


class Imported(Totals):
    """What an import took and skipped."""

    bundles: list[TakenBundle]
    runs: int
    new_runs: int
    run_ids: list[str]
    tables: list[TakenTable]
    checks: int
    files: int
    problems: list[Problem]
    skipped_files: list[Skipped]
    warnings: list[str]


class ScrubValue(Record):
    key: str
    """For `scrub approve`."""
    kind: ValueKind
    original: str
    placeholder: str
    count: int
    where: list[str]
    approved: bool
    obstacle: str
    """Why it cannot be approved."""
    caution: str


class ScrubHit(Record):
    key: str
    """The dotted key of the field."""
    concern: Concern
    released: bool
    found: str | None


class ScrubList(Record):
    """The values of the evidence, and what is masked in the consultant's own text."""

    values: list[ScrubValue]
    hits: list[ScrubHit]


class Signer(Holder):
    """The signing identity."""

    issuer: str
    expires: date
    certificate: str
    """The path of its PEM file."""
