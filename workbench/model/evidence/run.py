"""One execution of the workflow, and the independent checks of what it left."""

from collections.abc import Sequence
from datetime import datetime

from workbench.base.formatting import Labelled
from workbench.base.records import (
    Authored,
    BundleDigest,
    Digest,
    Generated,
    Image,
    Name,
    Observed,
    Record,
    slim,
)
from workbench.model.evidence.vocabulary import (
    Expected,
    Found,
    IdentityVerdict,
    Reported,
    StopCause,
    Strength,
    Substrate,
    Verdict,
    Wrote,
)


class EffectResult(Record):
    step_id: Name = ""
    index: int = 0
    """Its place among the step's declared effects."""
    verdict: Verdict
    strength: Strength | None = None
    conflicting: bool = False
    """A record exists, and differs from what was meant."""


class StepResult(Record):
    step_id: Name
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


class Stop(Record):
    """Where and why a run ended without success."""

    cause: StopCause = StopCause.OTHER
    step_id: Name = ""
    reason: Observed = ""
    """The tool's own words, with typed text masked."""
    before_input: bool | None = None
    """The step that stopped had sent no click or key."""
    retried_write: bool | None = None
    before_fault: bool = False
    """A fault was planned for this run, and had not been injected yet."""


class Run(Record):
    id: Generated = ""
    """R-0001 and onwards, given at import."""
    key: Digest
    """Equal for two copies of the same run."""
    report_sha256: Digest = ""
    listed_sha256: Digest = ""
    """The hash that a seal, manifest or result gives for the report, if any does."""
    path: Observed = ""
    workflow_name: Observed = ""
    bundle_digest: BundleDigest = ""
    contract: BundleDigest = ""
    environment_digest: Digest = ""
    substrate: Substrate | None = None
    case_id: Name = ""
    fault_class: Name = ""
    expected: Expected | None = None
    trial: Name = ""
    """The source's own name or number for the trial."""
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
    damaged: bool = False
    """The report differs from a hash or signature that its source gives for it."""


def slimmed(run: Run) -> Run:
    """For where thousands are kept."""
    slim([run, *run.effects, *run.steps, *(e for step in run.steps for e in step.effects)])
    return run


class CheckSource(Labelled):
    ORACLE = "oracle", "Oracle file"
    PERSON = "person", "Named person"
    TABLE = "table", "Imported table"


class RecordCheck(Record):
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


def standing_checks(checks: Sequence[RecordCheck]) -> Sequence[RecordCheck]:
    """One run's checks from its last correction on."""
    for position in range(len(checks) - 1, -1, -1):
        if checks[position].corrects:
            return checks[position:]
    return checks
