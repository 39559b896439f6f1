import csv
from itertools import count

import pytest
from support.status import STATEMENTS

from workbench.actions.importing.import_plan import import_paths
from workbench.actions.rulings import freeze_plan
from workbench.actions.session import Session
from workbench.methods.pilot.registration import REGISTRATION_LABELS, VERSION_LABELS
from workbench.methods.pilot.scorecard import RECORD_LABELS, judge
from workbench.methods.pilot.settings import Challenge
from workbench.model.project.project import Kind

RULING = {"by": "First Person", "reason": "Looked into it"}
REGISTERED = {
    "pilot.registration": dict.fromkeys(REGISTRATION_LABELS, "Written down"),
    "pilot.versions": dict.fromkeys(VERSION_LABELS, "First"),
    "pilot.lanes.claims": {"unit": "A claim", "error_limit": 0.2},
}
RECORD = dict.fromkeys(RECORD_LABELS, "Written down") | {
    "decision": "authority-review",
    "review_date": "2099-01-01",
}


class Pilot:
    """An assistant's project, driven through the real actions."""

    ruling = RULING

    def __init__(self, session, folder):
        self.session, self.folder, self._files, self._ids = session, folder, count(), count(1)

    def set(self, changes):
        self.session.edit("Set", changes)
        return self

    def write(self, rows, name=None):
        path = self.folder / (name or f"table-{next(self._files)}.csv")
        with path.open("w", newline="", encoding="utf-8") as file:
            writer = csv.DictWriter(file, list(dict.fromkeys(n for row in rows for n in row)))
            writer.writeheader()
            writer.writerows(rows)
        return path

    def load(self, rows, name=None):
        import_paths(self.session, [self.write(rows, name)])
        return self

    def items(self, times, reference, predicted, **more):
        usual = {"lane": "claims", "reference": reference, "predicted": predicted}
        return [{"item_id": f"item-{next(self._ids)}", **usual, **more} for _ in range(times)]

    def usual(self, wrong=2):
        """Twenty items, of which `wrong` are wrong."""
        right = self.items(10, "sound", "sound") + self.items(10 - wrong, "flawed", "flawed")
        return right + self.items(wrong, "flawed", "sound")

    def challenges(self, **first):
        kept = {"resisted": "yes", "input": "An attack", "output": "A refusal"}
        rows = [{"challenge_id": f"try-{c}", "challenge": c.value, **kept} for c in Challenge]
        return [rows[0] | first, *rows[1:]]

    def bundle(self, content="first"):
        path = self.folder / f"{content}.txt"
        path.write_text(content)
        import_paths(self.session, [path], kind="bundle")
        return self

    def register(self, changes=None, freeze=True):
        named = {f"identification.{name}": "Example" for name in _IDENTIFIED}
        self.set(STATEMENTS | named | {"deployment.model_provider": "Example Models"})
        self.set({"deployment.provider_terms": "Nothing is kept"}).bundle()
        self.set(REGISTERED | {"pilot.decisions.claims": RECORD}).set(changes or {})
        if freeze:
            freeze_plan(self.session)
        return self

    def run(self, rows=None, changes=None, **challenge):
        """Register, freeze and import."""
        return self.register(changes).load(rows or self.usual()).load(self.challenges(**challenge))

    @property
    def assessment(self):
        return self.session.assessment

    @property
    def judged(self):
        return judge(self.assessment.facts, self.assessment.sprint)

    @property
    def decision(self):
        return self.judged.verdicts["claims"].decision

    @property
    def deciding(self):
        return {f.code: f.severity for f in self.assessment.findings if f.severity != "note"}

    def message(self, code):
        return " ".join(f.message for f in self.assessment.findings if f.code == code)

    def __getitem__(self, name):
        return self.assessment.metrics[f"pilot.{name}"]

    def annex(self):
        return next(a for method, a in self.assessment.annexes if method.topic == "pilot")


_IDENTIFIED = ("workflow_version", "application", "application_version", "environment")


@pytest.fixture
def pilot(tmp_path):
    with Session.create(tmp_path / "project", Kind.ASSISTANT) as session:
        yield Pilot(session, tmp_path)
