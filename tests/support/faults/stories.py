"""Pieces of a consultant's work, as steps that must each happen whole or not at all."""

import hashlib
import io
import re
import zipfile
from collections import Counter
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout, suppress
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

from support import definitions, engine, exports
from support.customer_folder import customer_folder, write_picture
from support.disk import copy_of, files_in, zip_of
from support.formats.releases import RELEASES, Release
from support.packs import RAW, Specimen, go_specimen
from support.reconciling import RULES, planned_books
from support.scrubbing import see_and_approve
from workbench.actions.exporting.export import (
    ExportOptions,
    export_result,
    prepare_export,
    record_export,
    write_export,
)
from workbench.actions.session import Session
from workbench.actions.sign_off import withdraw_sign_off
from workbench.base.errors import Refusal
from workbench.base.progress import Progress
from workbench.cli.main import run
from workbench.pack.opened import looks_like_pack
from workbench.pack.verify import verify
from workbench.storage import closed_project
from workbench.storage.project_folder import is_project, refuse_if_occupied

NAMES = (
    "create",
    "save",
    "sign-off",
    "import-folder",
    "import-zip",
    "import-table",
    "import-loose-run",
    "export-folder",
    "export-zip",
    "export-with-key",
    "side-output",
    "new-round",
    "close-out",
    "reconcile",
    "attach",
    "import-queue",
    "import-definition",
    "import-customer-folder",
    "split",
    "migrate",
    "export-queue-raw",
    "export-queue-scrubbed",
)
_TRIALS = "case_id,trial,outcome,record_correct\nA,1,success,yes\nA,2,halt,yes\nB,1,success,no\n"
_RULING = {"by": "First Person", "reason": "Not in this workflow"}
_OF_THE_MOMENT = {"id", "at", "covers", "result", "as_of"}


def command(*arguments):
    """The command line in this process. Its refusals and interruptions are raised again."""
    said = io.StringIO()
    with redirect_stdout(said), redirect_stderr(said):
        code = run([str(argument) for argument in arguments])
    if code == 130:
        raise KeyboardInterrupt
    if code == 2:
        raise Refusal(said.getvalue())
    assert code == 0, said.getvalue()


def on_project(name, *arguments):
    return lambda home: command(name, home / "project", *arguments)


def in_session(act):
    def step(home):
        with Session.open(home / "project") as session:
            act(session, home)

    return step


@cache
def scrubbed_specimen(base):
    """The go's project with a scrubbed pack on record."""
    root = base / "scrubbed-specimen"
    with Session.open(copy_of(go_specimen(base).project, root / "project")) as session:
        prepared = prepare_export(session, ExportOptions(one_time_key=True), Progress())
        record_export(session, write_export(session.folder, prepared, root / "pack", Progress()))
    return Specimen(root / "project", prepared, root / "pack")


def _exporting(specimen, name):
    """An export but for laying out its PDF, which writes nothing and takes seconds."""

    def write(session, home):
        write_export(session.folder, specimen.prepared, home / name, Progress())

    def record(session, home):
        pack = zipfile.Path(home / name) if name.endswith(".zip") else home / name
        report = hashlib.sha256((pack / "report.pdf").read_bytes()).hexdigest()
        record_export(session, export_result(specimen.prepared, home / name, report))

    return [in_session(write), in_session(record)]


def _saving():
    both = {"plan.targets.verified_rate": 0.97, "waivers.focus_theft": _RULING}
    return [
        on_project("set", "identification.customer", "Żabka 商店"),
        on_project("set", "plan.targets.verified_rate", "0.95"),
        on_project("freeze"),
        in_session(lambda session, _: session.edit("Two journal entries at once", both)),
        on_project("set", "decision.summary", "Kept"),
    ]


def _blank(root):
    Session.create(root / "blank").close()
    return root / "blank"


def _importing(name, root):
    """The project holds a run already, which shares a picture with those to come."""
    engine.write_run(root / "earlier", engine.report())
    command("import", project := _blank(root), root / "earlier")
    if name == "import-loose-run":
        engine.write_run(root / "run", engine.report(ending="halt"))
        return project, [on_project("import", root / "run", "--fault", "wrong_record")]
    if name == "import-table":
        (source := root / "trials.csv").write_text(_TRIALS)
    else:
        engine.write_campaign(source := root / "campaign")
    if name == "import-zip":
        source = zip_of(source, root / "campaign.zip")
    return project, [on_project("import", source)]


def _importing_a_queue(root):
    """The second export repeats the first one's items, and one of them has ended since."""
    first = [exports.item(1), exports.item(2, "Failed", exports.BUSINESS)]
    sent = (
        exports.write_export(root / "first.csv", [*first, exports.item(3, "In Progress")]),
        exports.write_export(root / "second.csv", [*first, exports.item(3), exports.item(4)]),
    )
    return _blank(root), [on_project("import", path) for path in sent]


def _importing_definitions(root):
    package = definitions.save(root / "robot.nupkg", definitions.NUPKG)
    folder = definitions.save(root / "solution", definitions.SOLUTION)
    return _blank(root), [on_project("import", path) for path in (package, folder)]


def _splitting(root):
    """The later items follow the split, which their import records too."""

    def export(name, numbers):
        items = [exports.item(n, Priority=("High", "Low")[n % 2]) for n in numbers]
        return exports.write_export(root / name, items)

    command("import", project := _blank(root), export("first.csv", range(1, 5)))
    return project, [
        on_project("split", "UiPath queue", "--by", "Priority"),
        on_project("import", export("later.csv", range(5, 9))),
        on_project("split", "UiPath queue", "--undo"),
    ]


@cache
def _books(base):
    """A project with a queue's log, and an export of the ledger that lacks one record."""
    with Session.create(base / "books" / "project") as session:
        books = planned_books(session).import_log()
    whole = books.files()[0].rename(books.root / "whole.csv")
    books.ledger.pop()
    return session.folder.path, *books.files(), whole


def _reconciling(base):
    project, ledger, work, whole = _books(base)
    rules = [word for name, values in RULES.items() for v in values for word in (f"--{name}", v)]
    steps = (("--records", records, "--expected", work, *rules) for records in (ledger, whole))
    return project, [on_project("reconcile", *options) for options in steps]


def _attaching(root, base):
    """A file and what is said of it are one step, though they are stored apart."""
    picture, note = write_picture(root / "screen.png"), root / "note.txt"
    note.write_text("A synthetic note")
    return _books(base)[0], [
        on_project("attach", picture, note, "--to", "run:INV-7009", "--caption", "No record"),
        on_project("attach", note, "--to", "step:post", "--caption", "How it posts"),
    ]


@cache
def _reconciled(base):
    """That project, reconciled, with an approved exhibit and a document."""
    root = base / "reconciled"
    project, (reconcile, _) = _reconciling(base)
    copy_of(project, root / "project")
    reconcile(root)
    _attaching(root, base)[1][0](root)
    with Session.open(root / "project") as session:
        see_and_approve(session, [file.sha256 for file in session.evidence.kept if file.is_picture])
    return root / "project"


def _exporting_a_queue(options, base):
    with Session.open(project := _reconciled(base)) as session:
        prepared = prepare_export(session, options, Progress())
    return project, _exporting(Specimen(project, prepared, None), "pack")


def _migrating(root):
    """The first save of a signed-off project of format 1, and then its first import."""
    return Release(RELEASES / "0.1.0").unpack("projects/workflow", root / "kept"), [
        on_project("set", "decision.summary", "Kept"),
        on_project("attach", write_picture(root / "screen.png")),
    ]


def _start_and_steps(name, root, base):
    of_their_own = {
        "reconcile": lambda: _reconciling(base),
        "attach": lambda: _attaching(root, base),
        "import-queue": lambda: _importing_a_queue(root),
        "import-definition": lambda: _importing_definitions(root),
        "import-customer-folder": lambda: (
            _blank(root),
            [on_project("import", customer_folder(root / "sent"))],
        ),
        "split": lambda: _splitting(root),
        "migrate": lambda: _migrating(root),
        "export-queue-raw": lambda: _exporting_a_queue(RAW, base),
        "export-queue-scrubbed": lambda: _exporting_a_queue(ExportOptions(one_time_key=True), base),
    }
    if name in of_their_own:
        return of_their_own[name]()
    if name == "create":
        return None, [on_project("new")]
    if name == "save":
        return _blank(root), _saving()
    if name.startswith("import"):
        return _importing(name, root)
    if name == "close-out":
        scrubbed = scrubbed_specimen(base)
        confirmed = ("--delete-raw-evidence", "--one-time-key")
        return scrubbed.project, [on_project("close-out", "--pack", scrubbed.pack, *confirmed)]
    go = go_specimen(base)
    if name == "export-with-key":
        return go.project, _exporting(scrubbed_specimen(base), "pack")
    write = ("coverage-csv", "--raw", "--out")
    return go.project, {
        "sign-off": [
            in_session(lambda session, _: withdraw_sign_off(session)),
            on_project("sign-off", "--name", "Second Person"),
        ],
        "export-folder": _exporting(go, "pack"),
        "export-zip": _exporting(go, "pack.zip"),
        "side-output": [lambda home: on_project("write", *write, home / "coverage.csv")(home)],
        "new-round": [lambda home: on_project("new-round", home / "second")(home)],
    }[name]


@dataclass(frozen=True)
class Story:
    start: Path | None
    steps: list[Callable[[Path], None]]
    states: list[dict]
    """Before the first step, and after each, when nothing goes wrong."""
    listings: list[Counter]

    def begin(self, home):
        """Returns the steps, to be done in this new folder."""
        home.mkdir()
        if self.start:
            copy_of(self.start, home / "project")
        return [partial(step, home) for step in self.steps]


@cache
def story(name, base):
    """`base` is pytest's own temporary folder."""
    (root := base / f"story-{name}").mkdir()
    told, home = Story(*_start_and_steps(name, root, base), [], []), root / "undisturbed"
    for step in [lambda: None, *told.begin(home)]:
        step()
        state = state_of(home)
        assert state not in told.states, "a step that changes nothing"
        told.states.append(state)
        told.listings.append(listing_of(home))
    return told


def state_of(home):
    """All that a user finds in the folder. It only reads."""
    found = {path.name: _describe(path) for path in home.iterdir() if path.name[0] != "."}
    return {name: state for name, state in found.items() if state is not None}


def _describe(path):
    if is_project(path):
        return _project_state(path)
    if looks_like_pack(path):
        return {"verifies": verify(path).passed}
    if path.is_file():
        return path.read_bytes()
    with suppress(Refusal):
        refuse_if_occupied(path)
        return None  # As good as empty: a project can be made here.
    return "neither a project nor a pack"


def _project_state(path):
    with Session.open(path, write=False) as session:
        folder, assessment = session.folder, session.assessment
        sizes = {file.sha256: file.size for file in folder.files()}
        return {
            "notice": "closed" if closed_project.is_closed(path) else session.notice,
            "stated": _timeless(session.project.dump_non_defaults()),
            "journal": [entry.event.value for entry in folder.journal.entries],
            "files": [file.path for file in folder.files()],
            "damaged": folder.store.not_intact(sizes, Progress()),
            "runs": len(session.evidence.runs),
            "cases": {case.id: len(case.trials) for case in assessment.sprint.cases},
            "findings": sorted(finding.code for finding in assessment.findings),
            "result": (assessment.recommendation, assessment.is_draft),
        }


def _timeless(value):
    if not isinstance(value, dict):
        return value
    return {key: _timeless(inner) for key, inner in value.items() if key not in _OF_THE_MOMENT}


def listing_of(home):
    """Every file, hidden ones too, counted by its name without the hashes."""
    names = (path.relative_to(home).as_posix() for path in files_in(home) if path.name != ".lock")
    return Counter(re.sub(r"[0-9a-f]{2}/[0-9a-f]{64}$", "#", name) for name in names)


def come_back(home):
    """Open each project to work on it, as the user does next."""
    for path in filter(is_project, list(home.glob("[!.]*"))):
        if closed_project.is_unfinished(path):
            command("close-out", path)
        with Session.open(path) as session:
            assert not session.read_only or closed_project.is_closed(path)
