"""An honest sprint from tables, which is a plain go, and short ways to add to it."""

from support.scene import REQUIRED_FAULTS
from support.status import STATEMENTS
from support.tables import give
from workbench.actions.importing.import_plan import import_paths
from workbench.actions.rulings import confirm_risk, freeze_plan

CONSULTANT = STATEMENTS["identification.consultant"]
RULING = {"by": CONSULTANT, "reason": "Agreed with the owner"}
STEPS = """step_id,action,description,risk,identity_check,effect,strength
open,click,Open the invoice,read-only,,,
post,click,Post the invoice,consequential,{identity},yes,independent-system"""
COLUMNS = ("case_id", "trial", "fault_class", "expected", "outcome", "record_correct")
_NAMED = (
    "workflow_version",
    "application",
    "application_version",
    "environment",
    "engine_versions",
)


def rows(case, outcome="success", correct="yes", times=3, first=1, **more):
    usual = {"case_id": case, "outcome": outcome, "record_correct": correct}
    return [usual | {"trial": first + number} | more for number in range(times)]


def passes(cases=3, **more):
    return [row for number in range(cases) for row in rows(f"invoice-{number + 1}", **more)]


def faults(classes=REQUIRED_FAULTS, **more):
    return [row for name in classes for row in rows(name, "halt", fault_class=name, **more)]


def as_csv(trials):
    columns = list(dict.fromkeys([*COLUMNS, *(name for row in trials for name in row)]))
    lines = [columns, *([str(row.get(name, "")) for name in columns] for row in trials)]
    return "\n".join(",".join(line) for line in lines)


def give_trials(session, trials, name="trials.csv", **options):
    return give(session, as_csv(trials), name, **options)


def give_package(session, version):
    """Import a package as a bundle, and give its contract digest."""
    path = session.folder.path.parent / f"robot.{version}.nupkg"
    path.write_text(f"A synthetic package, version {version}")
    import_paths(session, [path], kind="bundle")
    return session.evidence.bundles[-1].contract


def plan(session, *, identity="yes", freeze=True):
    """Everything but the trials."""
    named = {f"identification.{name}": "Test 1" for name in _NAMED}
    session.edit("State", STATEMENTS | named | {"identification.substrate": "windows"})
    give_package(session, 1)
    give(session, STEPS.format(identity=identity), "steps.csv")
    confirm_risk(session, ["open", "post"], None, CONSULTANT, "Agreed with the owner")
    if freeze:
        freeze_plan(session)
    return session


def run_ids(session, case):
    return [trial.id for trial in session.assessment.sprint.trials if trial.case_id == case]


def deciding(session):
    """The recommendation, and the code of each finding that is no note."""
    assessment = session.assessment
    return assessment.computed, {f.code for f in assessment.findings if f.severity != "note"}
