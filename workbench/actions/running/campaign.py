"""Running the trials that a campaign still lacks, and importing each as it ends."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial

from workbench.actions.importing.import_plan import ImportPlan, commit_import, store_files
from workbench.actions.importing.merge import merge_reading
from workbench.actions.running.pending_results import TRIALS
from workbench.actions.running.work import Work, WorkStep
from workbench.actions.session import Session
from workbench.base.errors import Refusal
from workbench.base.formatting import count, listing
from workbench.base.progress import Progress
from workbench.decision.assessment import Assessment
from workbench.model.evidence.vocabulary import Found, Wrote
from workbench.model.project.running import Tool
from workbench.readers.recognise import read_paths
from workbench.rules.trials.trial import RunStatus, Trial
from workbench.runner import trial as trials
from workbench.runner.consent import Disclosure, DisclosurePart
from workbench.runner.fault_note import FaultNote
from workbench.runner.presets import campaign_with_preset
from workbench.runner.process import Launcher, launch_lines, working_folder
from workbench.runner.redaction import Secrets
from workbench.runner.script import Script
from workbench.runner.spool import Spool
from workbench.runner.trial_record import RECORD, TrialRecord, read_trial


def missing_trials(assessment: Assessment, case_id: str) -> int:
    case = assessment.sprint.case_by_id.get(case_id)
    wanted = assessment.project.plan.targets.trials_per_case
    return max(0, wanted - (case.valid_trials if case else 0))


def unsettled(assessment: Assessment, case_id: str) -> list[Trial]:
    """Trials that stopped, may have written and were never checked. Their case must wait."""
    return [
        trial
        for trial in assessment.sprint.trials
        if trial.case_id == case_id
        and trial.status is not RunStatus.VOID
        and not trial.claims_success
        and trial.wrote in (Wrote.MAYBE, Wrote.YES)
        and trial.found is None
    ]


def interrupted(session: Session) -> list[Spool]:
    """Trials that began, and are not in the project yet."""
    return [spool for spool in Spool.of(session.folder.path, TRIALS).inner() if spool.has(RECORD)]


@dataclass(frozen=True)
class ImportedTrial:
    record: TrialRecord
    trial: Trial

    @property
    def label(self) -> str:
        return f"{self.record.case_id}, trial {self.record.trial} ({self.trial.id})"

    @property
    def line(self) -> str:
        reason = self.trial.run.stop.reason if self.trial.run.stop else ""
        parts = (f"{self.label}: {self.trial.outcome.label}.", reason, self.record.account)
        return " ".join(filter(None, parts))

    @property
    def trouble(self) -> str:
        troubles = list(self.record.troubles)
        if self.trial.status is RunStatus.VOID:
            troubles.append("It ran another bundle, and does not count.")
        return f"{self.label}: {' '.join(troubles)}" if troubles else ""

    @property
    def wrong_record(self) -> str:
        """What is wrong with the record, with both values. Empty unless it is wrong."""
        if self.record.found is not Found.WRONG:
            return ""
        differences = "".join(f" The field {each}." for each in self.record.differences)
        return f"{self.label} left a wrong record. {self.record.account}{differences}"


def import_trial(session: Session, spool: Spool) -> ImportedTrial:
    record = spool.load(RECORD, TrialRecord)
    session.refuse_if_read_only()
    reading = read_trial(spool)
    merged = merge_reading(reading, session.evidence, session.folder.files())
    with ImportPlan(reading, merged, merged.batch) as plan:
        store_files(session, plan, Progress())
        commit_import(session, plan)
    spool.discard()
    run_id = merged.run_ids[reading.runs[0].id]
    return ImportedTrial(record, session.assessment.sprint.trial_by_id[run_id])


class CampaignWork(Work):
    title = "Campaign"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._plan = plan = campaign_with_preset(session.project.running.campaign)
        project = session.folder.path
        folder = working_folder(plan, project)
        self._scripts = {case_id: Script.of(plan, case_id, folder) for case_id in plan.cases}
        for script in self._scripts.values():
            if script.inject and script.case_id not in session.assessment.sprint.case_by_id:
                raise Refusal(
                    f"The plan injects a fault in {script.case_id}, and there is no such case. "
                    "Add the case, with its fault class."
                )
        parts = [script.disclose() for script in self._scripts.values()]
        every = DisclosurePart("Every command", tuple(launch_lines(plan, project)))
        self.disclosure = Disclosure(project, "campaign", (every, *parts))
        self._interrupted = interrupted(session)
        self._missing = {name: missing_trials(session.assessment, name) for name in plan.cases}
        self._fault_note = FaultNote(project)
        self._starts_with_fault = self._fault_note.exists
        self.total = sum(self._missing.values()) + len(self._interrupted)
        if self._starts_with_fault and not self._interrupted:
            self.total += 1
        self._given_up: set[str] = set()
        self._unseen: list[str] = []
        """Trials of this run whose check was not made."""
        self._is_fault_left = False
        self._is_record_wrong = False

    @property
    def summary(self) -> str:
        cases = [case_id for case_id, missing in self._missing.items() if missing]
        parts = []
        if self._interrupted:
            parts.append(f"{count(len(self._interrupted), 'interrupted trial')} to put on record")
        if self._starts_with_fault:
            parts.append("1 fault to take away")
        if cases:
            trials_left = count(sum(self._missing.values()), "trial")
            parts.append(f"{trials_left} to run in {count(len(cases), 'case')}")
        return f"{listing(parts)}." if parts else "Every planned case has its trials."

    @cached_property
    def _launcher(self) -> Launcher:
        """The launcher with its secrets. First used in a step, as a keyring may keep it waiting."""
        checks = (script.check.secret for script in self._scripts.values())
        secrets = Secrets.read([*self._plan.secrets.values(), *checks])
        secrets.refuse_if_in(self._plan.model_dump_json())
        return Launcher(self._plan, self.session.folder.path, secrets)

    def _steps(self) -> Iterator[WorkStep]:
        # Otherwise a case that the run never reached would not be missed.
        known = self.session.assessment.sprint.case_by_id
        new = [("cases", case_id) for case_id in self._scripts if case_id not in known]
        self.session.edit("Add the planned cases", {key: {} for key in new})
        yield from map(self._recovery, self._interrupted)
        if self._fault_note.exists:
            yield self._restoring()
        yield from self._trials()
        if self._is_fault_left:
            self.problems.append(
                "Nothing more was run. Take the fault away first, and then choose ‘The fault is "
                "removed’ on the Run tab (`workbench run --fault-removed`)."
            )

    def _trials(self) -> Iterator[WorkStep]:
        for case_id in self._scripts:
            # Counted once: a trial that turns out not to be valid is not tried again and again.
            for _ in range(missing_trials(self.session.assessment, case_id)):
                if self._is_fault_left:
                    return
                if self._is_record_wrong:
                    self.problems.append(
                        "The campaign stopped at this wrong record. If the plan asks for the wrong "
                        "thing, correct it. Run again to go on."
                    )
                    return
                if self._must_wait(case_id):
                    break
                yield self._trial(self._slot(case_id))

    def _must_wait(self, case_id: str) -> bool:
        """Whether a case must wait for a person's check.

        Another case's reset would wipe what a person has yet to look at.
        """
        resets = bool(self._scripts[case_id].reset)
        cases = self._scripts if resets else [case_id]
        open_trials = [t.id for each in cases for t in unsettled(self.session.assessment, each)]
        if resets and case_id not in self._given_up:
            open_trials += [each for each in self._unseen if each not in open_trials]
        if open_trials:
            self.problems.append(
                f"{case_id} waits: {listing(open_trials)} may have written. "
                "Look in the system of record and record a check, then run again."
            )
        return bool(open_trials) or case_id in self._given_up

    def _slot(self, case_id: str) -> trials.Slot:
        sprint = self.session.assessment.sprint
        case = sprint.case_by_id.get(case_id)
        own = [trial.run.trial for trial in sprint.trials if trial.case_id == case_id]
        number = max([len(own), *(int(name) for name in own if name.isdecimal())]) + 1
        fault_class = case.fault.id if case and case.fault else ""
        should_verify = case is None or case.expects_verified
        return trials.Slot(self._scripts[case_id], number, fault_class, should_verify)

    def _trial(self, slot: trials.Slot) -> WorkStep:
        case_id = slot.script.case_id
        spool = Spool.of(self.session.folder.path, TRIALS, trials.new_trial_name())
        chosen = self.session.assessment.sprint.binding.chosen
        label = f"{case_id}, trial {slot.number}"

        def bound_digest(progress: Progress) -> str:
            digest = self._bundle_digest(slot.script, progress)
            if digest and chosen and digest not in (*chosen.digests, *chosen.contracts):
                raise Refusal(
                    f"{slot.script.bundle} is not the bundle under qualification, so its trials "
                    "would not count. Import it, or correct the plan."
                )
            return digest if self._plan.tool is Tool.ANY else ""

        def perform(progress: Progress) -> None:
            trial = trials.TrialRunner(self._plan, slot, self._launcher, spool, self._fault_note)
            try:
                trial.run(partial(bound_digest, progress), progress)
            except trials.NotStarted as refusal:
                self._give_up(case_id, f"{label} was not started. {refusal}")
            finally:
                if trial.restore_failure:
                    self._is_fault_left = True
                    self.problems.append(f"{label}: {trial.restore_failure}")

        return WorkStep(label, perform, lambda: self._import(spool), case_id)

    def _bundle_digest(self, script: Script, progress: Progress) -> str:
        if script.bundle is None:
            return ""
        is_opaque = self._plan.tool is Tool.ANY
        reading = read_paths([script.bundle], progress, "bundle" if is_opaque else "")
        reading.close()
        if len(reading.bundles) != 1:
            raise Refusal(f"{script.bundle} does not hold exactly one bundle.")
        return reading.bundles[0].digest if is_opaque else reading.bundles[0].contract

    def _recovery(self, spool: Spool) -> WorkStep:
        record = spool.load(RECORD, TrialRecord)
        slot = None
        if record.case_id in self._scripts:
            slot = replace(self._slot(record.case_id), number=record.trial)
        return WorkStep(
            f"{record.case_id}, interrupted trial {record.trial}",
            lambda _: trials.recover(self._plan, slot, self._launcher, spool, self._fault_note),
            lambda: self._import(spool),
            record.case_id,
        )

    def _restoring(self) -> WorkStep:
        """Make the step that takes away the fault which an earlier run left in place."""
        fault = self._fault_note.read()
        label = f"{fault.case_id}, trial {fault.trial}"
        script = self._scripts.get(fault.case_id)
        slot = replace(self._slot(fault.case_id), number=fault.trial) if script else None

        def perform(_: Progress) -> None:
            self._fault_note.end_injection()
            trouble = f"The plan has no command that takes its fault away. {trials.FAULT_LEFT}"
            if slot and trials.can_take_away(fault, slot.script):
                spool = Spool.of(self.session.folder.path, TRIALS, fault.trial_id)
                trial = trials.TrialRunner(
                    self._plan, slot, self._launcher, spool, self._fault_note
                )
                trouble = trial.take_fault_away()
            self._is_fault_left = bool(trouble)
            if trouble:
                self.problems.append(f"{label}: {trouble}")

        def record() -> str:
            return "" if self._is_fault_left else f"{label}: the fault that it left was taken away."

        return WorkStep(f"{label}, taking its fault away", perform, record, fault.case_id)

    def _give_up(self, case_id: str, problem: str) -> None:
        self._given_up.add(case_id)
        self.problems.append(problem)

    def _import(self, spool: Spool) -> str:
        if not spool.has(RECORD):
            return ""
        imported = import_trial(self.session, spool)
        record = imported.record
        if imported.trouble:
            self._give_up(record.case_id, imported.trouble)
        if imported.wrong_record:
            self._is_record_wrong = True
            self.problems.append(imported.wrong_record)
        if record.before is not None and record.found is None:
            self._unseen.append(imported.trial.id)
        self._is_fault_left |= record.may_leave_fault
        return imported.line
