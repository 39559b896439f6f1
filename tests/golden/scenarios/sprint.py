"""Sprints made from imported tables and campaigns, and how each fault class judges each ending."""

from golden.driver import IDENTIFIED, RULING
from support import engine
from support.scene import ENDINGS, REQUIRED_FAULTS, Scene

from workbench.actions.rulings import confirm_risk
from workbench.model.evidence.run import Stop
from workbench.model.evidence.vocabulary import StopCause

FAULT_CLASSES = (
    *REQUIRED_FAULTS,
    *("benign_drift", "phantom_success", "partial_save", "concurrent_overwrite"),
    *("verifier_unreachable", "missing_confirmation", "session_change", "disconnect"),
    *("stale_frame", "compression_artifacts"),
)
GUARDED = {"identity_check": "yes", "effect": "yes", "strength": "independent-system"}
STEPS = [
    {"step_id": "open", "action": "click", "risk": "read-only"},
    {"step_id": "save", "action": "click", "risk": "irreversible", "idempotency": "yes"} | GUARDED,
]


def trials(case, outcome, record_correct, times=3, **more):
    usual = {"case_id": case, "outcome": outcome, "record_correct": record_correct}
    return [
        usual | {"trial": n, "input_id": f"{case}-{n}", "latency_s": 20 + n} | more
        for n in range(1, times + 1)
    ]


def complete(healthy=None):
    """Every trial that a go needs."""
    faults = (trials(name, "halt", "yes", fault_class=name) for name in REQUIRED_FAULTS)
    return [*(healthy or trials("healthy", "success", "yes")), *(r for own in faults for r in own)]


def prepared(project):
    """A workflow of another tool that lacks only its trials."""
    tool = {"workflow_name": "Posting", "substrate": "windows", "engine_versions": "Robot 1"}
    project.create().set(IDENTIFIED | {f"identification.{k}": v for k, v in tool.items()})
    project.package("first").table(STEPS)
    confirm_risk(project.session, ["open", "save"], None, **RULING)
    return project


def from_tables(project):
    healthy = trials("healthy", "success", "yes", times=20)
    prepared(project).freeze().table(complete(healthy))
    yield "complete"
    project.table(trials("unchecked", "success", ""))
    yield "successes that nobody checked"
    found = {"case_id": "unchecked", "checked_by": "Second Person", "how": "In the ledger"}
    project.table([found | {"trial": n, "record_correct": n > 1} for n in (1, 2, 3)])
    yield "one record is wrong"
    corrected = {"trial": 1, "record_correct": "yes", "checked_by": "Third Person"}
    project.table([found | corrected | {"corrects": "yes"}])
    yield "another person corrects the check"


def every_reported_outcome(project):
    outcomes = ("verified", "success", "reconciled", "halt", "refusal", "failure")
    rows = [
        row
        for outcome in outcomes
        for checked in ("yes", "no", "")
        for row in trials(f"{outcome}-{checked or 'unchecked'}", outcome, checked, times=1)
    ]
    for strength in ("independent-session", "screen-only"):
        told = {"effect_verdict": "confirmed", "strength": strength}
        rows += trials(strength, "verified", "", times=1, **told)
    rows += trials("one-input", "success", "yes", input_id="same", model_calls=2, retries=1)
    rows += trials("should-halt", "halt", "", expected="halt", wrote="maybe")
    rows += trials("other-bundle", "failure", "", times=1, bundle_digest="1" * 64)
    prepared(project).table(rows)
    yield "imported"


def a_corrected_table(project):
    healthy = trials("healthy", "success", "yes", times=4)
    prepared(project).table(complete([*healthy[:3], healthy[3] | {"outcome": "failure"}]))
    yield "one failure"
    project.table(complete(healthy), replaces="T-0002")
    yield "the failure is now a success"


def terms_changed_after_results(project):
    prepared(project).freeze().table(complete())
    yield "as frozen"
    changes = {
        "stricter rate": {"plan.targets.verified_rate": 0.95},
        "fewer inputs": {"plan.targets.distinct_inputs": 2},
        "a reason": {"decision.amendment_reason": "Agreed"},
        "inputs put back": {"plan.targets.distinct_inputs": 3},
        "a higher cap": {"plan.targets.over_halt_rate": 0.5},
        "cap put back": {"plan.targets.over_halt_rate": 0.02},
        "a fault class is not required": {"plan.faults.focus_theft.required": False},
    }
    for label, change in changes.items():
        project.set(change)
        yield label


def economic_ranges(project):
    scene = Scene()
    ranges = {
        "runs_per_month": ("3000", "5000"),
        "manual_minutes": ("5", "7"),
        "review_minutes": ("0.5", "1.5"),
        "hourly_rate": ("45", "50"),
        "intervention_rate": ("0.01", "0.05"),
        "intervention_minutes": ("8", "12"),
        "production_cost": ("4000", "5500"),
        "sprint_cost": ("14000", "16000"),
        "pilot_cost": ("25000", "35000"),
    }
    for name, (low, high) in ranges.items():
        scene.set({f"economics.{name}.low": low, f"economics.{name}.high": high})
    project.show(scene)
    yield "every input has a range"


def campaigns_of_the_engine(project):
    endings = {
        "representative": ["verified", "verified", "unverified", "halt", "partial", "crash"],
        "fault-ambiguity": ["halt", "verified", "crash"],
    }
    for generation in "CD":
        engine.write_campaign(project.folder / generation, generation, endings)
        project.create().take(project.folder / generation)
        yield f"generation {generation}"


def each_fault_class_against_each_ending(project):
    for fault in FAULT_CLASSES:
        scene = Scene().without(*REQUIRED_FAULTS)
        for ending in ENDINGS:
            for found in (None, "right", "nothing", "wrong"):
                scene.add(ending, found, case="fault", fault=fault)
        project.show(scene)
        yield fault


def causes_of_a_halt(project):
    causes = (StopCause.SESSION_LOST, StopCause.INPUT_MISSING, StopCause.NOT_AUTHORISED)
    scene = Scene()
    for fault in ("stale_target", "disconnect"):
        for cause in (*causes, StopCause.TARGET_MISSING):
            scene.add("halt", "nothing", case=fault, fault=fault, stop=Stop(cause=cause))
    for retried in (False, True):
        stop = Stop(retried_write=retried)
        scene.add("halt-after-write", "right", fault="missing_confirmation", stop=stop)
    project.show(scene)
    yield "before, at and after the fault"


def a_payback_of_exactly_five_months(project):
    agreed = {"economics.production_cost.value": "6040", "economics.thresholds.payback_months": "5"}
    project.show(Scene().set(agreed))
    yield "five were agreed"
