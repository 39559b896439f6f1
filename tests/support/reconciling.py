"""A small queue robot's three files, which agree until a test plants an error."""

import csv
import io

from support import honest
from workbench.actions.reconciling import reconcile as action
from workbench.actions.reconciling.options import RuleOptions, rules_from
from workbench.model.evidence.reconciliation import FileForm

SUPPLIERS = ("Thistlewood Paper", "Brückner Metall", "Société Varenne")
RULES = {
    "key": ["Invoice=Ref"],
    "compare": ["Supplier=Name", "Amount=Booked", "Date=Day"],
    "where": ["User=ROBOT"],
}


def as_text(rows, delimiter=","):
    text = io.StringIO()
    writer = csv.DictWriter(text, list({k: 0 for row in rows for k in row}), delimiter=delimiter)
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


class Books:
    """The log, the work list and the ledger. The items are INV-7001 and onwards."""

    def __init__(self, session, items=9):
        self.session, self.root = session, session.folder.path.parent
        self.log, self.work, self.ledger = [], [], []
        self._imports = 0
        for _ in range(items):
            self.add()

    def add(self, outcome="success", *, posted=None, **logged):
        """Add an item, and give its reference. With no outcome it has no trial."""
        number = len(self.work) + 1
        reference = f"INV-{7000 + number}"
        row = {
            "Invoice": reference,
            "Supplier": SUPPLIERS[number % 3],
            "Amount": f"{1000 + 37 * number}.{number % 89 + 10}",
            "Date": f"2026-10-{number % 27 + 1:02}",
        }
        self.work.append(row)
        if outcome:
            self.attempt(reference, outcome, **logged)
        if outcome == "success" if posted is None else posted:
            self.post(reference)
        return reference

    def attempt(self, reference, outcome, **logged):
        row = {"case_id": "queue", "trial": len(self.log) + 1, "outcome": outcome}
        self.log.append(row | {"reference": reference, "input_id": reference} | logged)

    def item(self, reference):
        return next(row for row in self.work if row["Invoice"] == reference)

    def record(self, reference):
        return next(row for row in self.ledger if row["Ref"] == reference)

    def post(self, reference, **changes):
        row = dict(
            zip(("Ref", "Name", "Booked", "Day"), self.item(reference).values(), strict=False)
        )
        self.ledger.append({"Doc": 5000 + len(self.ledger)} | row | {"User": "ROBOT"} | changes)

    def import_log(self):
        """Import the trials that are new."""
        if new := self.log[self._imports :]:
            honest.give_trials(self.session, new, f"log-{self._imports}.csv")
            self._imports = len(self.log)
        return self

    def files(self):
        """Write the ledger and the work list."""
        paths = self.root / "ledger.csv", self.root / "work.csv"
        for path, rows in zip(paths, (self.ledger, self.work), strict=True):
            path.write_text(as_text(rows), "utf-8", newline="")
        return paths

    def preview(self, form=None, files=None, **options):
        self.import_log()
        rules = rules_from(RuleOptions(**RULES | options), form or FileForm())
        return action.preview(self.session, rules, *(files or self.files()))

    def reconcile(self, confirmed=False, **options):
        previewed = self.preview(**options)
        action.record(self.session, previewed, confirmed=confirmed)
        return previewed.result

    def outcomes(self, reference):
        trials = self.session.assessment.sprint.trials
        return [(t.outcome, t.found) for t in trials if t.run.reference == reference]


def planned_books(session, items=9):
    """Books in a sprint that is a plain go once they reconcile."""
    honest.plan(session)
    honest.give_trials(session, honest.faults(), "faults.csv")
    return Books(session, items)


def lists(result):
    found = {}
    for difference in result.differences:
        found.setdefault(difference.kind.value, []).append(difference.reference)
    return found
