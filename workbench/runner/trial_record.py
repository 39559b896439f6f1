"""What the workbench writes down of a trial that it runs, and how that becomes evidence."""

from dataclasses import replace
from datetime import datetime
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from workbench.base.errors import Refusal
from workbench.base.formatting import sentence, shorten
from workbench.base.jsonio import digest_of, parse_json
from workbench.base.progress import Progress
from workbench.base.records import describe_invalid
from workbench.model.evidence.batch import FileRole
from workbench.model.evidence.run import CheckSource, EffectResult, RecordCheck, Run, Stop
from workbench.model.evidence.vocabulary import (
    CLAIMS_SUCCESS,
    Expected,
    Found,
    Reported,
    StopCause,
    Strength,
    Verdict,
    Wrote,
)
from workbench.model.project.running import Tool
from workbench.readers.flow.reader import read_flow
from workbench.readers.reading import Reading
from workbench.readers.source import Source
from workbench.runner.process import Ending, Identity, ProcessResult, last_line
from workbench.runner.spool import Spool
from workbench.storage.file_tree import FolderTree

RECORD = "trial.json"
OUTPUT = "output.txt"
RUN_FOLDER = "run"


class ToolReport(BaseModel):
    """What a tool may say of its run, as JSON on the last line of its output."""

    model_config = ConfigDict(allow_inf_nan=False)

    outcome: Reported
    halt_reason: str = ""
    wrote: Wrote = Wrote.UNKNOWN
    effect_verdict: Verdict | None = None
    strength: Strength | None = None
    model_calls: int | None = Field(default=None, ge=0)
    cost: float | None = Field(default=None, ge=0)


def failure(reason: str) -> ToolReport:
    return ToolReport(outcome=Reported.FAILURE, halt_reason=sentence(reason), wrote=Wrote.MAYBE)


def said_by(ended: ProcessResult, halt_codes: tuple[int, ...]) -> ToolReport:
    """Read the tool's own report from the command's last line, or else from its exit code."""
    ending = f"The command {ended.describe()}"
    if ended.how is not Ending.EXITED:
        return failure(ending)
    try:
        line = parse_json(last_line(ended.output).encode())
    except Refusal:
        line = None
    if isinstance(line, dict) and "outcome" in line:
        try:
            said = ToolReport.model_validate(line)
        except ValidationError as error:
            return failure(f"Its last line is not understood ({describe_invalid(error)})")
        if said.outcome in CLAIMS_SUCCESS and ended.code:
            return failure(f"{ending}, yet printed a success")
        if said.outcome is Reported.FAILURE and said.wrote is Wrote.UNKNOWN:
            return said.model_copy(update={"wrote": Wrote.MAYBE})
        return said
    if ended.code in halt_codes:
        return ToolReport(outcome=Reported.HALT, halt_reason=sentence(ending))
    return failure(ending) if ended.code else ToolReport(outcome=Reported.SUCCESS)


class TrialRecord(BaseModel):
    """A trial's record, first saved before its command starts. No `said` means interrupted."""

    trial_id: str
    case_id: str
    trial: int
    fault_class: str
    expected: Expected | None
    tool: Tool
    script: str
    """A digest of the case's plan, to tell after a restart whether its check is still the same."""
    params: dict[str, str]
    input_digest: str
    bundle_digest: str
    command: tuple[str, ...]
    started_at: datetime
    secrets: tuple[str, ...] = ()
    """Their names, so that they are taken out of its files even if the plan changes."""
    may_leave_fault: bool = False
    """It has a command that takes its fault away, which has not succeeded."""
    before: list[dict[str, Any]] | None = None
    process: Identity | None = None
    ending: Ending | None = None
    said: ToolReport | None = None
    seconds: float | None = None
    is_finished: bool = False
    observed: list[dict[str, Any]] | None = None
    differing: list[str] = []
    differences: list[str] = []
    """Each differing field, with both values."""
    found: Found | None = None
    account: str = ""
    checked_at: datetime | None = None
    troubles: list[str] = []


def read_trial(spool: Spool) -> Reading:
    """Read a finished trial as evidence, as any reader would. Close the reading when done."""
    record = spool.load(RECORD, TrialRecord)
    reading = Reading(sources=[f"{record.case_id}, trial {record.trial}"])
    tree = FolderTree(spool.path)
    reading.trees.append(tree)
    source = Source(tree, reading, f"campaign/{spool.path.name}")
    if record.tool is Tool.FLOW and record.ending is Ending.EXITED:
        read_flow(source, Progress())
    placing: dict[str, Any] = {
        "case_id": record.case_id,
        "trial": str(record.trial),
        "fault_class": record.fault_class,
        "expected": record.expected,
    }
    if len(reading.runs) > 1:
        reading.runs.clear()  # One check cannot speak for several runs.
        reading.checks.clear()
        reading.files.clear()
    is_own = not reading.runs
    if is_own:
        reading.runs.append(_run(record, source))
    run = reading.runs[0] = replace(reading.runs[0], **placing)
    source.take(RECORD, FileRole.REPORT if is_own else FileRole.RUN_RECORD, run.id, RECORD)
    source.take(OUTPUT, FileRole.RUN_RECORD, run.id, OUTPUT)
    for path in source.untaken():
        source.take(path, FileRole.OTHER, run.id, path)
    if record.found:
        reading.checks.append(
            RecordCheck(
                run_id=run.id,
                found=record.found,
                source=CheckSource.ORACLE,
                how=record.account,
                at=record.checked_at,
            )
        )
    return reading


def _run(record: TrialRecord, source: Source) -> Run:
    said = record.said or failure("It was interrupted")
    if record.tool is Tool.FLOW and record.ending is Ending.EXITED:
        said = failure(f"The engine left no single report that can be read. {said.halt_reason}")
    stop = None
    if said.outcome not in CLAIMS_SUCCESS:
        crashed = said.outcome is Reported.FAILURE and record.ending is Ending.EXITED
        cause = StopCause.CRASH if crashed else StopCause.OTHER
        stop = Stop(cause=cause, reason=shorten(said.halt_reason, 1000))
    verdicts = filter(None, [said.effect_verdict])
    effects = tuple(EffectResult(verdict=verdict, strength=said.strength) for verdict in verdicts)
    return Run(
        id=source.reading.next_run_id(),
        key=digest_of(["trial", record.trial_id]),
        report_sha256=source.sha256(RECORD),
        path=source.shown(""),
        bundle_digest=record.bundle_digest,
        started_at=record.started_at,
        reported=said.outcome,
        wrote=said.wrote,
        stop=stop,
        effects=effects,
        inputs=(record.input_digest,) if record.input_digest else (),
        model_calls=said.model_calls,
        cost=said.cost,
        latency_s=record.seconds if record.ending is Ending.EXITED else None,
    )
