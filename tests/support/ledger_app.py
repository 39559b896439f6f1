"""A small ledger with a SQLite system of record, and a workflow that posts an invoice to it.

    ledger_app.py reset DB                            empty the ledger and clear any fault
    ledger_app.py inject DB FAULT                     put a fault on the posting screen
    ledger_app.py post DB BUNDLE INVOICE PAYEE SUM    run the workflow that BUNDLE describes
    ledger_app.py show DB INVOICE                     print the invoice's records as JSON

A bundle is a small file that names its build. The `lossy` build never commits an invoice of
1,000 or more, and says that it posted it. The `mended` build commits every invoice.

`plan_ledger` fills in a project so that running its campaign is all that is left to do.
"""

import json
import sqlite3
import sys
from pathlib import Path

LOSSY, MENDED = "lossy", "mended"
INVOICES = {
    "small-invoice": {"payee": "Harbour Supplies", "amount": "120.50"},
    "okonkwo-invoice": {"payee": "Northfield Engineering", "amount": "18400.00"},
    "quoted-name": {"payee": "O'Neill & Sons; $(Ltd)", "amount": "75.00"},
}
_SEEN = {
    "wrong_record": "Another supplier's account is open",
    "ambiguous_target": "There are two Post buttons",
    "stale_target": "The form changed while it was being filled in",
    "severe_drift": "The posting screen is not recognised",
    "dialog_interruption": "A dialog covers the form",
    "focus_theft": "Another window has the keyboard",
}
FAULTS = (*_SEEN, "duplicate_submission")


def reset(ledger):
    ledger.executescript(
        "CREATE TABLE IF NOT EXISTS invoices (number TEXT UNIQUE, payee TEXT, amount REAL);"
        "CREATE TABLE IF NOT EXISTS faults (name TEXT);"
        "DELETE FROM invoices; DELETE FROM faults;"
    )


def inject(ledger, fault):
    ledger.execute("INSERT INTO faults VALUES (?)", [fault])
    ledger.commit()


def post(ledger, bundle, number, payee, amount):
    build = json.loads(Path(bundle).read_text())["build"]
    faults = [name for (name,) in ledger.execute("SELECT name FROM faults")]
    for fault in faults:
        if fault in _SEEN:
            said = {"outcome": "halt", "halt_reason": _SEEN[fault], "wrote": "no"}
            print(json.dumps(said | {"model_calls": 0}))
            sys.exit(3)
    for _ in range(2 if "duplicate_submission" in faults else 1):
        ledger.execute("INSERT OR IGNORE INTO invoices VALUES (?, ?, ?)", [number, payee, amount])
    if build == MENDED or float(amount) < 1000:
        ledger.commit()
    print(f"Posted {number}")
    print(json.dumps({"outcome": "success", "model_calls": 0}))


def show(ledger, number):
    ledger.row_factory = sqlite3.Row
    rows = ledger.execute("SELECT * FROM invoices WHERE number = ?", [number])
    print(json.dumps([dict(row) for row in rows]))


def command(*arguments):
    """Without site packages Python starts several times faster."""
    return [sys.executable, "-I", "-S", __file__, *map(str, arguments)]


def write_build(folder, build):
    """Install a build where the plan runs it, in place of any other. Returns the bundle."""
    bundle = Path(folder) / "post-invoice.json"
    bundle.parent.mkdir(parents=True, exist_ok=True)
    bundle.write_text(json.dumps({"workflow": "post-invoice", "build": build}))
    return bundle


def campaign_plan(folder, faults=FAULTS):
    """The value of `running.campaign`."""
    invoice = {"invoice": "INV-{{trial_id}}"}
    cases = {name: {"parameters": invoice | given} for name, given in INVOICES.items()}
    for fault in faults:
        cases[fault] = {
            "parameters": invoice | INVOICES["small-invoice"],
            "inject": command("inject", "ledger.db", fault),
            "finds": "none" if fault in _SEEN else "exactly-one",
        }
    return {
        "folder": str(folder),
        "bundle": "post-invoice.json",
        "reset": command("reset", "ledger.db"),
        "command": command(
            "post", "ledger.db", "{{bundle}}", "{{invoice}}", "{{payee}}", "{{amount}}"
        ),
        "check": {
            "via": "sql",
            "database": "ledger.db",
            "query": "SELECT payee, amount FROM invoices WHERE number = :invoice",
            "fields": {"payee": "{{payee}}", "amount": "{{amount}}"},
        },
        "cases": cases,
    }


def plan_ledger(session, folder, build=LOSSY, faults=FAULTS):
    """Import the build and state all that a go needs. Faults that are left out are waived.

    With every fault there are 30 trials, and with `faults=()` nine.
    """
    from support.status import STATEMENTS
    from workbench.actions.importing.import_plan import import_paths
    from workbench.actions.rulings import confirm_risk, waive_faults

    import_paths(session, [write_build(folder, build)], kind="bundle")
    guarded = {"identity_check": "present", "effect": "present", "idempotency": "present"}
    steps = [
        {"step_id": "open", "action": "click", "description": "Open the form", "risk": "read-only"},
        {"step_id": "post", "action": "click", "description": "Post it", "risk": "irreversible"}
        | guarded
        | {"selector": "number", "strength": "independent-system"},
    ]
    cases = {name: {"description": name.replace("-", " ").capitalize()} for name in INVOICES}
    session.edit(
        "Plan the ledger's campaign",
        STATEMENTS
        | {
            "identification.workflow_version": "1",
            "identification.application": "Ledger",
            "identification.application_version": "7.1",
            "identification.substrate": "linux",
            "identification.environment": "Test ledger",
            "identification.engine_versions": "Python 3",
            "workflow.steps": steps,
            "cases": cases | {fault: {"fault_class": fault} for fault in faults},
            "running.campaign": campaign_plan(folder, faults),
        },
    )
    confirm_risk(session, ["open", "post"], None, "Second Person", "Agreed with the owner")
    if waived := [fault for fault in FAULTS if fault not in faults]:
        waived += ["benign_drift"] * ("severe_drift" in waived)  # Either drift meets the need.
        waive_faults(session, waived, "Second Person", "The ledger has no screen", True)


def run_campaign(session):
    """Agree and run, as `workbench run --yes` does. Returns the work, with its problems."""
    from workbench.actions.running.campaign import CampaignWork
    from workbench.actions.running.work import run_work
    from workbench.base.progress import Progress

    work = CampaignWork(session)
    work.disclosure.agree()
    run_work(work, Progress())
    return work


if __name__ == "__main__":
    action, database, *rest = sys.argv[1:]
    connection = sqlite3.connect(database)
    connection.execute("PRAGMA synchronous = OFF")
    {"reset": reset, "inject": inject, "post": post, "show": show}[action](connection, *rest)
    connection.close()
