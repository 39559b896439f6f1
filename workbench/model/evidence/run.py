"""One execution of the workflow, and the independent checks of what it left."""

from collections.abc import Sequence
from datetime import datetime
from typing import Annotated

from workbench.base.formatting import Labelled
from workbench.base.records import (
    Authored,
    BundleDigest,
    CaseName,
    Descriptive,
    Digest,
    FaultName,
    Generated,
    Image,
    Name,
    Noun,
    Observed,
    StepName,
    light_record,
)
from workbench.model.evidence.columns import ByColumn
from workbench.model.evidence.vocabulary import (
    EngineOutcome,
    Expected,
    Found,
    IdentityVerdict,
    Profile,
    Reported,
    StopCause,
    Strength,
    Substrate,
    Verdict,
    Wrote,
)


@light_record
class EffectResult:
    step_id: StepName = ""
    index: int = 0
    """Its place among the step's declared effects."""
    verdict: Verdict
    strength: Strength | None = None
    conflicting: bool = False
    """A record exists, and differs from what was meant."""


@light_record
class StepResult:
    step_id: StepName
    ok: bool = True
    skipped: bool = False
    acted: bool = False
    """A click or key may have reached the application."""
    row: int | None = None
    """The worklist row, in a loop."""
    identity: IdentityVerdict | None = None
    screen_ok: bool | None = None
    healed: bool = False
    seconds: float | None = None
    effects: tuple[EffectResult, ...] = ()
    before: Image = ""
    after: Image = ""


@light_record
class Stop:
    """Where and why a run ended without success."""

    cause: StopCause = StopCause.OTHER
    step_id: StepName = ""
    reason: Descriptive = ""
    """The tool's own words, with typed text masked."""
    before_input: bool | None = None
    """The step that stopped had sent no click or key."""
    retried_write: bool | None = None
    before_fault: bool = False
    """A fault was planned for this run, and had not been injected yet."""


@light_record
class Run:
    id: Generated = ""
    """R-0001 and onwards, given at import."""
    key: Digest
    """Equal for two copies of the same run."""
    report_sha256: Digest = ""
    listed_sha256: Digest = ""
    """The hash that a seal, manifest or result gives for the report, if any does."""
    path: Observed = ""
    workflow_name: Annotated[Descriptive, Noun("workflow")] = ""
    bundle_digest: BundleDigest = ""
    contract: BundleDigest = ""
    environment_digest: Digest = ""
    substrate: Substrate | None = None
    case_id: CaseName = ""
    case_by_hand: bool = False
    """Its table names no case, and a person named one at import."""
    fault_class: FaultName = ""
    expected: Expected | None = None
    trial: Annotated[Name, Noun("trial")] = ""
    """The source's own name or number for the trial."""
    reference: Annotated[Observed, Noun("reference")] = ""
    """The customer's own id for the item, such as an invoice number."""
    started_at: datetime | None = None
    reported: Reported
    wrote: Wrote = Wrote.UNKNOWN
    denies_write: bool = False
    """The tool says that nothing was written, even if the write step acted."""
    stop: Stop | None = None
    effects: tuple[EffectResult, ...] = ()
    steps: tuple[StepResult, ...] = ()
    inputs: tuple[Digest, ...] = ()
    """One digest for each set of inputs that the run worked on; several in a loop."""
    model_calls: int | None = None
    cost: float | None = None
    latency_s: float | None = None
    heals: int = 0
    retries: int = 0
    """Failed attempts before this one. They are no trials."""
    unfinished: bool = False
    """It started, and the evidence does not say how it ended. `reported` is then a failure."""
    left_out: bool = False
    """A mapping skips its row. It is kept as a run because it did not end well."""
    as_logged: Reported | None = None
    """What its row said, where a mapping has reworded that as something better."""
    declined: bool = False
    """It is a business exception: a halt in which the tool declined the item by a rule."""
    declined_for: Descriptive = ""
    """Its `general_reason`, which is equal for the items that one rule declined."""
    may_be_copy: bool = False
    """Nothing but a person's answer tells it from an earlier run."""
    damaged: bool = False
    """The report differs from a hash or signature that its source gives for it."""
    engine_outcome: EngineOutcome | None = None
    """With `profile` and `production_eligible`, the engine's own word. None if not recorded."""
    profile: Profile | None = None
    production_eligible: bool | None = None

    @property
    def is_table_row(self) -> bool:
        """Whether it came from a table or a results file, and has no report or folder."""
        return not self.report_sha256


class CheckSource(Labelled):
    ORACLE = "oracle", "Oracle file"
    PERSON = "person", "Named person"
    TABLE = "table", "Imported table"
    RECONCILIATION = "reconciliation"


@light_record
class RecordCheck:
    """A look at the system of record from outside the run. Checks are added, never changed."""

    run_id: Generated = ""
    found: Found
    source: CheckSource
    checked_by: Authored = ""
    recorded_by: Authored = ""
    how: Authored = ""
    how_in_table: Observed = ""
    """As the customer wrote it, which may name the record."""
    table: Generated = ""
    """The table that gave it, if one did."""
    at: datetime | None = None
    corrects: bool = False
    """A second person says that the earlier checks of this run were mistaken."""


RUN_COLUMNS = ByColumn(Run, lambda run: run.is_table_row)
CHECK_COLUMNS = ByColumn(RecordCheck, lambda check: bool(check.table))
Runs = Annotated[tuple[Run, ...], RUN_COLUMNS]
RecordChecks = Annotated[tuple[RecordCheck, ...], CHECK_COLUMNS]


def standing_checks(checks: Sequence[RecordCheck]) -> Sequence[RecordCheck]:
    """One run's checks from its last correction on."""
    for position in range(len(checks) - 1, -1, -1):
        if checks[position].corrects:
            return checks[position:]
    return checks
