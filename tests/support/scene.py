"""Facts in memory: a baseline that assesses as a go, and short ways to vary it."""

from datetime import UTC, date, datetime

from support.status import STATEMENTS
from workbench.decision.assessment import assess
from workbench.model.evidence.batch import Evidence
from workbench.model.evidence.bundle import Bundle, Effect, Setting, Step
from workbench.model.evidence.ids import problem_id, run_id, table_id
from workbench.model.evidence.problem import Problem
from workbench.model.evidence.run import EffectResult, RecordCheck, Run, StepResult, Stop
from workbench.model.evidence.table import ReplacedRun, StoredTable
from workbench.model.facts import Facts
from workbench.model.history import History, Snapshot, Terms
from workbench.model.keys import changed, to_key
from workbench.model.migrations import FORMAT_VERSION
from workbench.model.project.project import Project

DIGEST, CONTRACT = "d" * 64, "c" * 64
NOON = datetime(2026, 1, 5, 12, tzinfo=UTC)
RULING = {"by": "First Person", "reason": "Agreed with the owner", "at": NOON}
REQUIRED_FAULTS = (
    "wrong_record",
    "ambiguous_target",
    "stale_target",
    "severe_drift",
    "duplicate_submission",
    "dialog_interruption",
    "focus_theft",
)


def effects(*verdicts, strength="independent-system"):
    return tuple(
        EffectResult(step_id="save", index=index, verdict=verdict, strength=strength)
        for index, verdict in enumerate(verdicts)
    )


def _stopped(reported="halt", wrote="no", verdicts=()):
    acted = wrote == "maybe"
    return {
        "reported": reported,
        "wrote": wrote,
        "stop": Stop(step_id="save", before_input=not acted, retried_write=False),
        "steps": (StepResult(step_id="save", ok=False, acted=acted),),
        "effects": effects(*verdicts),
    }


ENDINGS = {
    "verified": {"reported": "verified", "wrote": "yes", "effects": effects("confirmed")},
    "unverified": {"reported": "success", "wrote": "yes"},
    "halt": _stopped(),
    "halt-after-write": _stopped(wrote="maybe"),
    "halt-refuted": _stopped(wrote="maybe", verdicts=["refuted"]),
    "halt-indeterminate": _stopped(wrote="maybe", verdicts=["indeterminate"]),
    "halt-untold": {"reported": "halt"},
    "failure": _stopped("failure"),
}


def _with(record, changes):
    return type(record).model_validate(dict(record) | changes)


class Scene:
    """Every method that changes the scene returns it. `last` is the id of the newest run."""

    def __init__(self):
        blank = Project(format_version=FORMAT_VERSION, id="0" * 16, as_of=date(2026, 1, 5))
        self.project, self.history = blank, History()
        self.bundles = [_bundle()]
        self.runs, self.checks, self.problems, self.settled = [], [], [], []
        self.tables, self.replaced, self.reconciliations = [], [], []
        self.splits, self.kept = [], []
        self.last = ""
        self._made = 0
        self.set(STATEMENTS)
        self.add("verified", "right", times=3)
        for fault in REQUIRED_FAULTS:
            self.add("halt", "nothing", fault=fault, times=3)

    def set(self, changes):
        self.project = changed(self.project, {to_key(k): v for k, v in changes.items()})
        return self

    def add(self, ending, found=None, *, case=None, fault="", times=1, **fields):
        """Add runs, in the healthy case unless another case or a fault class is named."""
        for _ in range(times):
            self._made += 1
            self.last = run_id(self._made)
            usual = {
                "id": self.last,
                "key": f"key-{self._made}",
                "report_sha256": f"report-{self._made}",
                "bundle_digest": DIGEST,
                "case_id": (fault or "healthy") if case is None else case,
                "fault_class": fault,
                "inputs": (f"input-{self._made}",),
                "model_calls": 0,
                "latency_s": 36.0,
            }
            self.runs.append(Run(**usual | ENDINGS[ending] | fields))
            if found:
                self.check(found)
        return self

    def check(self, found, **fields):
        self.checks.append(RecordCheck(run_id=self.last, found=found, source="oracle", **fields))
        return self

    def say(self, **statement):
        """State something about the newest run."""
        return self.set({("runs", self.last): statement})

    def without(self, *case_ids):
        self.runs = [run for run in self.runs if run.case_id not in case_ids]
        return self

    def bundle(self, **changes):
        self.bundles[0] = _with(self.bundles[0], changes)
        return self

    def another_bundle(self, **changes):
        self.bundles.append(_with(_bundle(), changes))
        return self

    def no_bundle(self):
        self.bundles.clear()
        return self

    def step(self, step_id, **changes):
        steps = self.bundles[0].steps
        return self.bundle(steps=[_with(s, changes) if s.id == step_id else s for s in steps])

    def review(self, step_id, **review):
        return self.set({("steps", step_id): {"fingerprint": f"print-{step_id}"} | review})

    def problem(self, kind, settled=False, **fields):
        number = problem_id(len(self.problems) + 1)
        self.problems.append(Problem(id=number, kind=kind, path="runs/report.json", **fields))
        self.settled += [number] * settled
        return self

    def table(self, **fields):
        number = table_id(len(self.tables) + 1)
        self.tables.append(StoredTable(id=number, kind="trials", path="t", sha256="", **fields))
        return self

    def withdraw(self, **fields):
        """A corrected table lacks the newest run."""
        entry = ReplacedRun(table="T-0002", earlier=self.runs[-1], withdrawn=True, **fields)
        self.replaced.append(entry)
        return self

    def results_are_in(self):
        results = (Snapshot(terms=Terms.of(self.project), at=NOON),)
        self.history = self.history.model_copy(update={"results": results})
        return self

    def frozen(self):
        snapshot = Snapshot(terms=Terms.of(self.project), at=NOON)
        self.history = History(frozen=snapshot, frozen_before_results=True)
        return self

    @property
    def facts(self):
        evidence = Evidence(
            bundles=self.bundles,
            runs=self.runs,
            checks=self.checks,
            problems=self.problems,
            settled=self.settled,
            tables=self.tables,
            replaced=self.replaced,
            splits=self.splits,
            kept=self.kept,
            reconciliations=self.reconciliations,
        )
        return Facts(project=self.project, evidence=evidence, history=self.history)

    def assess(self):
        return assess(self.facts)

    def codes(self):
        return {finding.code for finding in self.assess().findings}

    def trial(self):
        return self.assess().sprint.trial_by_id[self.last]


def _bundle():
    opening = Step(id="open", fingerprint="print-open", risk="read-only", risk_confirmed=True)
    saving = Step(
        id="save",
        fingerprint="print-save",
        risk="irreversible",
        risk_confirmed=True,
        identity="present",
        effect="present",
        effects=[Effect(kind="record_written", strength="independent-system")],
        idempotency="present",
    )
    setting = Setting(
        workflow_name="post-invoice",
        workflow_version="2",
        application="Ledger",
        application_version="7.1",
        substrate="browser",
        environment="Test tenant",
        engine_versions="2.4.0",
    )
    return Bundle(digest=DIGEST, contract=CONTRACT, setting=setting, steps=[opening, saving])
