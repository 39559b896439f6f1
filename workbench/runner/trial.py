"""Running one trial: reset, look, inject, run, restore, check."""

import re
import secrets
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from workbench.base import clock
from workbench.base.cross_platform import is_link, long_path, remove_file, retry_if_locked
from workbench.base.errors import Cancelled, Refusal, refusing_os_errors
from workbench.base.formatting import listing, sentence
from workbench.base.jsonio import digest_of
from workbench.base.progress import Progress
from workbench.model.evidence.vocabulary import Expected, Found
from workbench.model.project.running import Campaign, Command, Via
from workbench.runner.checks import Expectation, Indeterminate, Records, read_records
from workbench.runner.fault_note import FaultNote, InjectedFault
from workbench.runner.placeholders import fill, fill_command
from workbench.runner.process import CannotStart, Ending, Identity, Launcher, end_orphan
from workbench.runner.redaction import Secrets
from workbench.runner.script import Script
from workbench.runner.spool import Spool
from workbench.runner.trial_record import (
    OUTPUT,
    RECORD,
    RUN_FOLDER,
    TrialRecord,
    failure,
    said_by,
)
from workbench.runner.waiting import pause
from workbench.vault.secrets import names as secret_names

_TRIAL_NAME = re.compile(r"\d{8}-\d{6}-[0-9a-f]{8}")
_PROCESS_GONE = "The workbench stopped while this trial ran"
_CHECKED_LATE = " It looked after the workbench was restarted."
FAULT_LEFT = "The fault may still be in place."


class NotStarted(Refusal):
    """The workflow was not run, so there is no trial."""


@dataclass(frozen=True)
class Slot:
    """A trial that is to be run."""

    script: Script
    number: int
    fault_class: str
    should_verify: bool

    @property
    def expected(self) -> Expected | None:
        if self.fault_class:
            return None
        return Expected.VERIFIED if self.should_verify else Expected.HALT


def new_trial_name() -> str:
    return f"{clock.now():%Y%m%d-%H%M%S}-{secrets.token_hex(4)}"


def _digest(script: Script) -> str:
    return digest_of([script.disclose().lines, script.check.dump_non_defaults()])


def _injection(script: Script) -> str:
    return digest_of([script.inject, script.parameters, str(script.folder)])


def can_take_away(fault: InjectedFault, script: Script) -> bool:
    """Whether a plan has the command that takes away a fault which was left in place."""
    # The trial's id reaches a command line, and the project may be someone else's.
    is_own = _TRIAL_NAME.fullmatch(fault.trial_id) and fault.injection == _injection(script)
    return bool(is_own and (script.restore or (script.reset and not fault.needs_restore)))


class TrialRunner:
    def __init__(
        self, campaign: Campaign, slot: Slot, launcher: Launcher, spool: Spool, note: FaultNote
    ) -> None:
        self._fault_note = note
        self._campaign = campaign
        self._slot = slot
        self._script = script = slot.script
        self._launcher = launcher
        self._spool = spool
        by_trial = {
            "trial": str(slot.number),
            "trial_id": spool.path.name,
            "run_dir": str(spool.path / RUN_FOLDER),
        }
        self._values: Mapping[str, str] = script.values(by_trial)
        fields = {name: fill(value, self._values) for name, value in script.check.fields.items()}
        self._expectation = Expectation(script.check.finds, fields, slot.should_verify)
        self._log: list[str] = []
        self.restore_failure = ""
        """Why the fault could not be taken away, where the trial was not started."""

    def run(self, bundle_digest: Callable[[], str], progress: Progress) -> None:
        """Run the trial. Once the workflow starts, it leaves a whole record, even on Cancel."""
        script = self._script
        digest = bundle_digest()
        self._prepare("reset", script.reset, progress)
        before = self._check_before_run(progress)
        try:
            self._inject(progress)
            if script.reset or script.inject:  # Either may have put another build in place.
                digest = bundle_digest()
            progress.check()
            record = self._start(digest, before, progress)
        except (Refusal, Cancelled):
            self.restore_failure = self.take_fault_away()
            raise
        self.finish(record)

    def _inject(self, progress: Progress) -> None:
        script = self._script
        fault = InjectedFault(
            case_id=script.case_id,
            trial=self._slot.number,
            trial_id=self._spool.path.name,
            injection=_injection(script),
            needs_restore=bool(script.restore),
        )

        def started(process: Identity) -> None:
            self._fault_note.write(fault.model_copy(update={"process": process}))

        if script.inject or script.restore:
            self._fault_note.write(fault)
        self._prepare("fault injection", script.inject, progress, started)

    def take_fault_away(self) -> str:
        """Remove a fault that no workflow has met, and return what went wrong, if anything."""
        script = self._script
        if script.restore or not script.inject:
            return self._restore("restore", script.restore)
        return self._restore("reset", script.reset) if script.reset else FAULT_LEFT

    def _restore(self, name: str, command: Command) -> str:
        """Run the command that removes the fault, and return what went wrong, if anything."""
        try:
            self._prepare(name, command, Progress())
        except NotStarted as error:
            return f"{error} {FAULT_LEFT}"
        if self._fault_note.exists and self._fault_note.read().trial_id == self._spool.path.name:
            self._fault_note.clear()
        return ""

    def _prepare(
        self,
        name: str,
        command: Command,
        progress: Progress,
        started: Callable[[Identity], None] = lambda _: None,
    ) -> None:
        if not command:
            return
        try:
            filled = fill_command(command, self._values)
            ended = self._launcher.run(filled, self._campaign.timeout_s, progress, started=started)
        except CannotStart as error:
            raise NotStarted(str(error)) from error
        self._note(name, ended.output, ended.errors)
        if ended.how is Ending.CANCELLED:
            raise Cancelled
        if not ended.succeeded:
            raise NotStarted(f"The {name} command {ended.describe()}.")

    def _note(self, name: str, output: str, errors: str) -> None:
        streams = {"output": output, "errors": errors}
        self._log += [f"--- {name}: {kind}\n{text}\n" for kind, text in streams.items() if text]

    def _check_before_run(self, progress: Progress) -> Records | None:
        """Read the system of record before the run, and refuse if the check is met already."""
        # A record that is there already would make a run that saves nothing look right.
        if self._script.check.via is Via.NONE:
            return None
        try:
            before = read_records(self._script.check, self._values, self._launcher, progress)
            is_met = self._expectation.judge(before) is Found.RIGHT
        except Indeterminate as error:
            raise NotStarted(f"Its check is indeterminate: {error}.") from error
        if is_met and not self._script.met_before:
            raise NotStarted(
                "Its check is met before the workflow has run, so it would prove nothing, and "
                "the run might write twice. Add a reset, or put {{trial_id}} in a parameter."
            )
        return before

    def _start(self, bundle_digest: str, before: Records | None, progress: Progress) -> TrialRecord:
        script, slot = self._script, self._slot
        record = TrialRecord(
            trial_id=self._spool.path.name,
            case_id=script.case_id,
            trial=slot.number,
            fault_class=slot.fault_class,
            expected=slot.expected,
            tool=self._campaign.tool,
            script=_digest(script),
            params={name: self._values[name] for name in script.parameters},
            # Taken before filling in: a serial number does not make an input a new one.
            input_digest=digest_of(script.parameters) if script.parameters else "",
            bundle_digest=bundle_digest,
            command=fill_command(script.command, self._values),
            started_at=clock.now(),
            secrets=self._launcher.secrets.names,
            may_leave_fault=bool(script.restore),
            before=before,
        )

        def started(process: Identity) -> None:
            record.process = process
            self._spool.save(RECORD, record)
            if not script.restore:  # The plan leaves this fault to the workflow or the next reset.
                self._fault_note.clear()

        self._spool.save(RECORD, record)
        try:
            limit = self._campaign.timeout_s
            ended = self._launcher.run(record.command, limit, progress, started=started)
        except CannotStart as error:
            self._spool.discard()
            raise NotStarted(str(error)) from error
        record.process, record.ending, record.seconds = None, ended.how, round(ended.seconds, 3)
        record.said = said_by(ended, self._campaign.halt_codes)
        self._spool.save(RECORD, record)
        self._note("run", ended.output, ended.errors)
        return record

    def finish(self, record: TrialRecord, late: str = "") -> None:
        """Remove the fault, check the system of record, and close the trial's record."""
        # Cancel does not reach this: what the run left must be seen before anything resets it.
        check, progress = self._script.check, Progress()
        if trouble := self._restore("restore", self._script.restore):
            record.troubles.append(trouble)
        record.may_leave_fault = bool(trouble)
        if check.via is not Via.NONE:
            pause(check.wait_s, progress)
            try:
                record.observed = read_records(check, self._values, self._launcher, progress)
                record.found = self._expectation.judge(record.observed, record.before)
            except Indeterminate as error:
                record.troubles.append(sentence(f"Its check is indeterminate: {error}"))
            else:
                differing = self._expectation.differing(record.observed)
                record.differing = [each.field for each in differing]
                record.differences = [each.words for each in differing]
                record.account = self._expectation.account(check.via, record.observed)
                if self._was_met(record):
                    record.account += " It was met before the run."
                record.account += late
                record.checked_at = clock.now()
        if self._log:
            self._spool.write(OUTPUT, "".join(self._log).encode())
        _close(record, self._spool, self._launcher.secrets)

    def _was_met(self, record: TrialRecord) -> bool:
        before = record.before
        with suppress(Indeterminate):
            return before is not None and self._expectation.judge(before) is Found.RIGHT
        return False


def recover(
    campaign: Campaign, slot: Slot | None, launcher: Launcher, spool: Spool, note: FaultNote
) -> None:
    """Finish the record of a trial that a crash interrupted. The workflow is not run again."""
    record = spool.load(RECORD, TrialRecord)
    # The folder's name reaches a command line, and the project may be someone else's.
    is_own = _TRIAL_NAME.fullmatch(spool.path.name)
    if not (slot and is_own and _digest(slot.script) == record.script):
        close_unchecked(spool, "Its plan has changed since, so its record was not checked.")
    elif not record.is_finished:
        _end(record)
        TrialRunner(campaign, slot, launcher, spool, note).finish(record, _CHECKED_LATE)


def close_unchecked(spool: Spool, cause: str) -> None:
    """Finish the record of an interrupted trial, and start no command."""
    record = spool.load(RECORD, TrialRecord)
    if not record.is_finished:
        _end(record)
        record.troubles.append(cause)
        if record.may_leave_fault:
            record.troubles.append(FAULT_LEFT)
        _close(record, spool, Secrets({}))


def _end(record: TrialRecord) -> None:
    survived = record.process is not None and end_orphan(record.process)
    record.process = None
    if record.said is None:
        later = ", and its command was ended later" if survived else ""
        record.said = failure(_PROCESS_GONE + later)


def _close(record: TrialRecord, spool: Spool, known: Secrets) -> None:
    """Redact the tool's run folder, which is imported too, and mark the record finished."""
    folder = spool.path / RUN_FOLDER
    if record.secrets and folder.is_dir() and not is_link(folder):
        if not set(record.secrets) <= set(known.names):
            known = _secrets_of(record, folder)
        if cleaned := _clean_files(folder, known):
            record.troubles.append(f"The tool wrote a secret into {cleaned[0]}. It was taken out.")
    record.is_finished = True
    spool.save(RECORD, record)


def _secrets_of(record: TrialRecord, folder: Path) -> Secrets:
    if absent := sorted(set(record.secrets) - set(secret_names())):
        raise Refusal(
            f"The files of an interrupted trial may hold the secret {listing(absent)}, which this "
            f"computer does not have. Add it, or move {folder} out of the project."
        )
    return Secrets.read(record.secrets)


def _inside(folder: Path) -> Iterator[Path]:
    """Walk a folder, its files before itself. Unlike `rglob`, it follows no junction."""
    for path in sorted(folder.iterdir(), reverse=True):
        if path.is_dir() and not is_link(path):
            yield from _inside(path)
        yield path


def _clean_files(folder: Path, known: Secrets) -> list[str]:
    cleaned = []
    with refusing_os_errors(f"take secrets out of {folder}"):
        for path in _inside(Path(long_path(folder, always=True))):
            name = known.clean_text(path.name)
            if path.is_file() and not is_link(path):
                content = path.read_bytes()
                if (clean := known.clean(content)) != content:
                    remove_file(path)  # It may be read-only, or a hard link to the tool's own file.
                    path.write_bytes(clean)
                    cleaned.append(name)
            if name != path.name.encode(errors="replace").decode():
                retry_if_locked(path.rename, path.with_name(name.replace("/", "-")))
                cleaned.append(name)
    return cleaned
