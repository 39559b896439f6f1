"""Reading a session's result as a script would, and filling in what only a person can say."""

from workbench.actions.importing.import_plan import LooseRuns, import_paths
from workbench.decision.assessment_json import to_json

_ECONOMICS = {
    "runs_per_month": "4000",
    "manual_minutes": "6",
    "review_minutes": "1",
    "hourly_rate": "48",
    "intervention_rate": "0.03",
    "intervention_minutes": "10",
    "production_cost": "5000",
    "sprint_cost": "15000",
    "pilot_cost": "30000",
}
STATEMENTS = {
    "identification.customer": "Example Ltd",
    "identification.consultant": "First Person",
    "deployment.data_class": "personal",
    "deployment.reach": "internal",
    "deployment.scheduling": "Nightly",
    "deployment.halt_routing": "To the ledger team",
    "deployment.report_review": "The team lead",
    "decision.boundary": "Domestic invoices only",
} | {
    f"economics.{name}": {"value": value, "source": "Time study", "date": "2026-01-05"}
    for name, value in _ECONOMICS.items()
}
"""With complete evidence, these give a go."""


def take(session, *paths, **loose):
    return import_paths(session, paths, loose=LooseRuns(**loose))


def status(session):
    return to_json(session.assessment)


def figures(session, *names):
    metrics = status(session)["metrics"]
    return tuple(metrics[f"sprint.{name}"]["value"] for name in names)


def codes(session, *severities):
    findings = status(session)["findings"]
    return {f["code"] for f in findings if not severities or f["severity"] in severities}


def message(session, code):
    return " ".join(f["message"] for f in status(session)["findings"] if f["code"] == code)


def only_run(session):
    (run,) = status(session)["runs"]
    return run
