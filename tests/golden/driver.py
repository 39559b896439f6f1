"""Builds a scenario's project as a user would, by edits and imports, under a fixed clock."""

import csv
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime, timedelta
from itertools import count
from unittest.mock import patch

from support import engine
from support.rounds import next_round
from support.status import STATEMENTS, status

from workbench.actions.importing.import_plan import import_paths
from workbench.actions.rulings import freeze_plan
from workbench.actions.session import Session
from workbench.base import clock
from workbench.decision.assessment_json import to_json
from workbench.model.project.project import Kind

RULING = {"by": "Second Person", "reason": "Looked into it"}
IDENTIFIED = {
    f"identification.{name}": "Example"
    for name in ("workflow_version", "application", "application_version", "environment")
}


class Driver:
    """Every method that changes the project takes one minute, and returns the driver."""

    def __init__(self, folder, stack):
        self.folder, self._stack, self._numbers = folder, stack, count(1)
        self._now = datetime(2026, 4, 1, 9, tzinfo=UTC)
        self._session = self._scene = None

    def now(self):
        return self._now

    @property
    def session(self):
        self._now += timedelta(minutes=1)
        return self._session

    def create(self, kind=Kind.WORKFLOW):
        created = Session.create(self.folder / f"project-{next(self._numbers)}", kind)
        self._session = self._stack.enter_context(created)
        return self.set(STATEMENTS)

    def assistant(self):
        """An assistant's project that lacks only a method's results."""
        provider = {"deployment.model_provider": "Example", "deployment.provider_terms": "None"}
        return self.create(Kind.ASSISTANT).set(IDENTIFIED | provider).package("first")

    def set(self, changes):
        self.session.edit("Set", changes)
        return self

    def freeze(self):
        freeze_plan(self.session)
        return self

    def take(self, path, **options):
        import_paths(self.session, [path], **options)
        return self

    def package(self, content):
        """Import a file as the bundle."""
        path = self.folder / f"{content}.pkg"
        path.write_bytes(content.encode())
        return self.take(path, kind="bundle")

    def table(self, rows, replaces="none"):
        """Import the rows as a CSV file."""
        path = self.folder / f"table-{next(self._numbers)}.csv"
        with path.open("w", newline="", encoding="utf-8") as file:
            writer = csv.DictWriter(file, list(dict.fromkeys(n for row in rows for n in row)))
            writer.writeheader()
            writer.writerows(rows)
        return self.take(path, replaces=replaces)

    def new_round(self, *evidence, **identification):
        path = self.folder / f"project-{next(self._numbers)}"
        started = next_round(self.session, path, *evidence, **identification)
        self._session = self._stack.enter_context(started)
        return self

    def show(self, scene):
        """Keep the results of facts made in memory, in place of a project's."""
        self._scene = scene
        return self

    def status(self):
        return to_json(self._scene.assess()) if self._scene else status(self._session)


@contextmanager
def driving(folder):
    with ExitStack() as stack:
        driver = Driver(folder, stack)
        stack.enter_context(patch.object(clock, "now", driver.now))
        stack.enter_context(patch.object(clock, "today", lambda: driver.now().date()))
        stack.enter_context(patch.object(engine, "_serial", count(1)))
        yield driver
