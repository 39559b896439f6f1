"""What the window hands to a child, and what comes back."""

import os
import shutil
import weakref
from concurrent import futures
from contextlib import closing
from functools import partial
from pathlib import Path
from unittest.mock import patch

import psutil
import pytest
from support import engine
from support.disk import fingerprint
from support.pdf import with_a_blank_page

from workbench.actions.exporting.export import ExportOptions, Order
from workbench.actions.exporting.export_jobs import export_previewed, preview_export
from workbench.actions.importing.import_plan import (
    commit_import,
    import_paths,
    plan_import,
    store_files,
)
from workbench.actions.review.pack_review import check_pack
from workbench.actions.rulings import exclude_runs
from workbench.actions.session import Session
from workbench.actions.snapshot import ProjectSnapshot, session_job
from workbench.base.errors import Cancelled, Refusal
from workbench.base.progress import Progress
from workbench.decision.assessment import assess
from workbench.decision.assessment_json import to_json
from workbench.jobs.runner import Worker
from workbench.pack import export as packing
from workbench.pack.verify import verify
from workbench.readers.tables.questions import NeedsAnswer
from workbench.report.pdf import Typesetter
from workbench.storage.project_folder import ProjectFolder

RAW = ExportOptions(raw=True, one_time_key=True)


@pytest.fixture
def run(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[1]), prepend=os.pathsep)
    with closing(Worker()) as worker:
        yield lambda job: worker.run(partial(with_a_blank_page, job), Progress())


def test_a_snapshot_stays_as_it_was_and_saves_nothing(session):
    session.edit("Name", {"identification.customer": "First"})
    snapshot = ProjectSnapshot.of(session)
    session.edit("Name", {"identification.customer": "Second"})
    before, opened = fingerprint(session.folder.path), snapshot.open(Progress())
    assert opened.project.identification.customer == "First"
    with pytest.raises(RuntimeError):
        opened.edit("Name", {"identification.customer": "Third"})
    assert fingerprint(session.folder.path) == before


def test_a_plan_from_a_child_imports_what_one_made_here_does(run, session, tmp_path):
    engine.write_campaign(tmp_path / "sent")
    (tmp_path / "sent/trials.csv").write_text("case_id,outcome\nfrom-table,halt\n")
    paths = [tmp_path / shutil.make_archive(tmp_path / "sent", "zip", tmp_path / "sent")]
    with Session.create(tmp_path / "other") as other:
        plans = {
            session: run(session_job(session, partial(plan_import, paths=paths))),
            other: plan_import(other, paths, Progress()),
        }
        for into, plan in plans.items():
            with plan:
                store_files(into, plan, Progress())
            commit_import(into, plan)
        assert plans[session].taken() == plans[other].taken()
        assert session.folder.files() == other.folder.files()
        assert session.assessment.metrics == other.assessment.metrics

    (tmp_path / "bad.csv").write_text("case_id,outcome\nA,perhaps\n")
    with pytest.raises(NeedsAnswer) as needs:
        run(session_job(session, partial(plan_import, paths=[tmp_path / "bad.csv"])))
    assert (needs.value.path.name, needs.value.errors[0].value) == ("bad.csv", "perhaps")


def test_the_previewed_pages_are_signed_until_the_project_changes(run, session, tmp_path):
    shown = run(partial(preview_export, ProjectSnapshot.of(session), RAW)).pdf

    def export(name):
        orders = [Order(RAW, tmp_path / name)]
        job = partial(export_previewed, ProjectSnapshot.of(session), orders, shown)
        return (run(job)[0].path / "report.pdf").read_bytes()

    assert export("same").startswith(shown)
    session.edit("Name", {"identification.customer": "Changed since"})
    assert not export("later").startswith(shown)
    with pytest.raises(Refusal, match="already exists"):
        export("same")

    checked, here = run(partial(check_pack, tmp_path / "later")), verify(tmp_path / "later")
    assert checked.passed and checked.to_json() == here.to_json()
    assert to_json(checked.assessment) == to_json(here.assessment)
    assert checked.assessment.project.identification.customer == "Changed since"


@pytest.mark.parametrize("raw", [True, False])
def test_a_preview_lets_go_of_the_runs_before_it_waits_for_its_pages(raw, session, tmp_path):
    engine.write_campaign(tmp_path / "sent")
    import_paths(session, [tmp_path / "sent"])
    read, alive, evidence, wait = [], [], ProjectFolder.evidence, packing.awaited

    def reading(folder):
        read.append(weakref.ref(result := evidence(folder)))
        return result

    def waiting(pages):
        alive.extend(each() is not None for each in read)
        return wait(pages)

    with (
        patch.object(ProjectFolder, "evidence", reading),
        patch.object(packing, "awaited", waiting),
    ):
        preview_export(ProjectSnapshot.of(session), ExportOptions(raw, True), Progress())
    assert alive == [False]


def test_a_ruling_keeps_one_copy_of_the_trials_that_it_leaves_alone(session, tmp_path):
    engine.write_campaign(tmp_path / "sent")
    import_paths(session, [tmp_path / "sent"])
    excluded, *others = session.assessment.sprint.trials
    exclude_runs(session, [excluded.id], "Ada", "The rig failed", True)
    ruled = session.assessment
    for sprint in (ruled.sprint, ruled.as_found.sprint):
        assert all(sprint.trial_by_id[trial.id] is trial for trial in others)
        assert all(sprint.trial_by_id[t.id] is t for case in sprint.cases for t in case.trials)
    assert (excluded.status, ruled.sprint.trials[0].status) == ("counted", "excluded")
    assert to_json(ruled) == to_json(assess(ruled.facts))


def test_a_held_typesetter_starts_no_child_and_can_be_closed():
    before = psutil.Process().children()
    with Typesetter() as typesetter:
        typesetter.hold()
        pages = typesetter.render(None, Progress())
        assert not futures.wait([pages], 0.2).done and psutil.Process().children() == before
    with pytest.raises(Cancelled):
        pages.result()
