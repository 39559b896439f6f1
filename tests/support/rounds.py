"""Short ways to a signed round on disk, a changed bundle, and the round that follows."""

from support import engine
from support.status import STATEMENTS, status
from workbench.actions.importing.import_plan import import_paths
from workbench.actions.rounds.new_round import start_round
from workbench.actions.session import Session
from workbench.actions.sign_off import sign_off
from workbench.base.progress import Progress


def qualify(session, root, statements=None):
    """Fill the project with a complete campaign, and sign off on it."""
    engine.write_campaign(root / "campaign", cases=engine.COMPLETE)
    import_paths(session, [root / "campaign"])
    session.edit("Fill in", STATEMENTS | (statements or {}))
    sign_off(session, "First Person")
    return session


def changed_bundle(folder, **environment):
    """The campaign's workflow with another way to fill the form, and no operator's classes."""
    data = engine.workflow()
    data["steps"][1]["field_label"] = "Total"
    qualification = {"environment": environment} if environment else None
    return engine.write_bundle(folder, data=data, qualification=qualification).folder


def next_round(session, path, *evidence, kind="", **identification):
    changes = {("identification", name): value for name, value in identification.items()}
    start_round(session, path, Progress(), changes, evidence, kind)
    return Session.open(path)


def statuses(changes, part, name="id"):
    return {entry[name]: entry["status"] for entry in changes[part]}


def fired(session):
    return [entry["trigger"] for entry in status(session).get("triggers", [])]
