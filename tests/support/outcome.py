"""What must hold after any import: a value that a reader accepts can still crash a later step."""

import csv
import io
import json
import tempfile
from contextlib import contextmanager
from pathlib import Path

from hypothesis import event

from support.disk import fingerprint
from support.oversized import archive
from support.packs import report_of
from support.scrubbing import draft
from workbench.actions.importing.as_proposed import import_as_proposed
from workbench.actions.importing.import_json import import_json
from workbench.actions.importing.import_plan import LooseRuns, import_paths
from workbench.actions.session import Session
from workbench.base.errors import Refusal
from workbench.base.progress import Progress
from workbench.decision.assessment import assess
from workbench.decision.assessment_json import to_json
from workbench.document.text import all_text
from workbench.model.facts import Facts
from workbench.readers.tables.mapping import Mapping


@contextmanager
def scratch():
    """A fixture's folder would be shared by all of a property's examples."""
    with tempfile.TemporaryDirectory() as folder:
        yield Path(folder)


def csv_of(rows):
    """The cells as they are. The workbench's own writer would disarm formulas."""
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue().encode()


def zipped(members):
    with scratch() as root:
        return archive(root / "a.zip", members).read_bytes()


def strict_json(value):
    return json.dumps(value, allow_nan=False, ensure_ascii=False).encode()


def as_proposed(session, paths):
    """As the command line imports a folder, guessing what each file is."""
    return import_as_proposed(session, paths, Progress(), LooseRuns(), Mapping(), "")


def assert_imported_or_refused(files, stated=None, by=import_paths, **options):
    """`files` gives contents by path. One file is named by itself, and several by their folder."""
    with scratch() as root, Session.create(root / "project") as session:
        for name, content in files.items():
            (root / "sent" / name).parent.mkdir(parents=True, exist_ok=True)
            (root / "sent" / name).write_bytes(content)
        if stated:
            session.edit("Agree", stated)
        before = fingerprint(root / "project")
        try:
            sent = root / "sent" / (name if len(files) == 1 else "")
            plan = by(session, [sent], **options)
        except Refusal as refusal:
            event("refused")
            assert any(word in str(refusal) for word in ("sent", name)), refusal
            assert fingerprint(root / "project") == before
            return
        event("imported")
        strict_json([import_json(plan), plan.taken(), plan.skipped()])
        assert_usable(session)


def assert_usable(session):
    """It can be shown, opened again, reported, scrubbed, and computed again from a pack's facts."""
    status = strict_json(to_json(session.assessment))
    with Session.open(session.folder.path, write=False) as again:
        assert strict_json(to_json(again.assessment)) == status
    packed = Facts.model_validate_json(session.assessment.facts.model_dump_json())
    assert strict_json(to_json(assess(packed))) == status
    "".join(all_text(report_of(session.assessment))).encode()
    try:
        draft(session)
    except Refusal:
        event("scrubbing refused")
