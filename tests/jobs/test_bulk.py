"""The child processes that hash and copy, which only thousands of files would otherwise start."""

import errno
import hashlib

import psutil
import pytest
from support import engine
from support.disk import copy_of, fingerprint
from support.packs import flipped, go_specimen

from workbench.actions.exporting.export import write_export
from workbench.actions.importing.as_proposed import import_as_proposed
from workbench.actions.importing.import_plan import (
    LooseRuns,
    import_paths,
    plan_import,
    store_files,
)
from workbench.actions.session import Session
from workbench.base.errors import Cancelled, Refusal
from workbench.base.progress import Progress
from workbench.jobs import bulk_files, runner
from workbench.jobs.copier import FileJob
from workbench.pack.verify import verify
from workbench.readers.recognise import read_paths
from workbench.readers.tables.mapping import Mapping
from workbench.storage.crash_cleanup import IMPORTING
from workbench.storage.file_tree import FolderTree


@pytest.fixture
def children(monkeypatch):
    """Every child that is started. None may outlive its work."""
    started, start = [], runner._Child
    monkeypatch.setattr(bulk_files, "FEW_FILES", 0)
    monkeypatch.setattr(bulk_files, "_FILES_IN_A_SHARE", 3)

    def noted():
        child = start()
        started.append(child.process)
        return child

    monkeypatch.setattr(runner, "_Child", noted)
    yield started
    assert started
    assert not any(psutil.pid_exists(child.pid) for child in started)


def outcomes_of(jobs):
    with bulk_files.FileWork(jobs, Progress()) as work:
        return list(work.outcomes("Copying"))


def test_outcomes_keep_their_order_and_an_error_names_its_file(children, tmp_path):
    contents = [bytes([number]) * number * 70_000 for number in range(20)]
    for number, content in enumerate(contents):
        (tmp_path / str(number)).write_bytes(content)
    jobs = [FileJob(f"{tmp_path}/{n}", 0, f"{tmp_path}/out/{n}") for n in range(20)]
    jobs += [FileJob(f"{tmp_path}/absent"), FileJob(f"{tmp_path}/1", 0, f"{tmp_path}/2")]

    *hashes, absent, taken = outcomes_of(jobs)

    assert hashes == [hashlib.sha256(content).hexdigest() for content in contents]
    assert [(tmp_path / f"out/{n}").read_bytes() for n in range(20)] == contents
    assert (absent.errno, absent.filename) == (errno.ENOENT, f"{tmp_path}/absent")
    assert (taken.errno, taken.filename) == (errno.EEXIST, f"{tmp_path}/2")
    assert (tmp_path / "2").read_bytes() == contents[2]


def test_a_child_that_dies_gives_errors_and_no_hashes(children, monkeypatch, tmp_path):
    def dead(start=runner._Child):
        child = start()
        child.process.kill()
        return child

    monkeypatch.setattr(runner, "_Child", dead)
    (tmp_path / "file").write_bytes(b"content")
    outcomes = outcomes_of([FileJob(f"{tmp_path}/file")] * 7)
    assert [type(outcome) for outcome in outcomes] == [ChildProcessError] * 7


def test_an_import_stores_what_one_process_would(session, tmp_path, request):
    engine.write_campaign(tmp_path / "campaign")
    import_paths(session, [tmp_path / "campaign"])
    request.getfixturevalue("children")
    with Session.create(tmp_path / "other") as other:
        import_paths(other, [tmp_path / "campaign"])
        assert other.folder.files() == session.folder.files()
        assert other.evidence.runs == session.evidence.runs
        assert fingerprint(other.folder.store.root) == fingerprint(session.folder.store.root)


def test_a_file_that_changes_before_it_is_copied_stops_the_import(children, session, tmp_path):
    engine.write_campaign(tmp_path / "campaign")
    before, picture = fingerprint(session.folder.path), max(tmp_path.rglob("*.png"))
    with plan_import(session, [tmp_path / "campaign"], Progress()) as plan:
        for each in tmp_path.rglob(picture.name):
            each.write_bytes(flipped(each.read_bytes(), 3))
        with pytest.raises(Refusal, match=rf"{picture.name}.*changed"):
            store_files(session, plan, Progress())
    assert fingerprint(session.folder.path) == before


def import_unasked(session, folder, progress=None):
    import_as_proposed(session, [folder], progress or Progress(), LooseRuns(), Mapping(), "")


def test_copying_while_reading_stores_the_same_and_reads_no_picture_twice(
    session, tmp_path, request, monkeypatch
):
    engine.write_campaign(tmp_path / "campaign")
    # This one's picture is copied, and then turns out to belong to no run.
    report = min((tmp_path / "campaign").rglob("run/report.json"))
    report.write_text("{", "utf-8")
    (report.parent / "steps" / "odd.png").write_bytes(b"of no run")
    import_paths(session, [tmp_path / "campaign"])
    request.getfixturevalue("children")
    copied_later, copy_out = [], FolderTree.copy_out

    def noted(tree, copies, progress):
        copied_later.extend(path for path, _ in copies)
        return copy_out(tree, copies, progress)

    monkeypatch.setattr(FolderTree, "copy_out", noted)
    with Session.create(tmp_path / "other") as other:
        import_unasked(other, tmp_path / "campaign")
        assert other.folder.files() == session.folder.files()
        assert fingerprint(other.folder.store.root) == fingerprint(session.folder.store.root)
        assert not (other.folder.path / IMPORTING).exists()
    assert copied_later and not any("/steps/" in path for path in copied_later)


@pytest.mark.parametrize("stage", ["Reading runs", "Comparing with the project", "Saving"])
def test_early_copies_are_marked_and_go_with_a_cancelled_import(children, session, tmp_path, stage):
    engine.write_campaign(tmp_path / "campaign")
    before, store = fingerprint(session.folder.path), session.folder.store

    def cancel_at_the_stage(now, *_):
        if now == stage and store.hashes():
            assert (session.folder.path / IMPORTING).exists()
            raise Cancelled

    with pytest.raises(Cancelled):
        import_unasked(session, tmp_path / "campaign", Progress(cancel_at_the_stage))
    assert fingerprint(session.folder.path) == before


def test_no_early_copy_is_trusted_once_a_child_has_failed(children, session, tmp_path, monkeypatch):
    engine.write_campaign(tmp_path / "campaign")
    ask = bulk_files.FileWork._ask_a_child

    def cut_short(work, jobs):
        outcomes = ask(work, jobs)
        if jobs[0].store and jobs[0].source.endswith(".png"):
            session.folder.store.path(outcomes[0]).write_bytes(b"half")
            outcomes[0] = OSError(errno.ENOSPC, "No space left on device")
        return outcomes

    monkeypatch.setattr(bulk_files.FileWork, "_ask_a_child", cut_short)
    import_unasked(session, tmp_path / "campaign")
    sizes = {file.sha256: file.size for file in session.folder.files()}
    assert sizes and not session.folder.store.not_intact(sizes, Progress())


def test_a_pack_is_written_and_verified(children, tmp_path_factory, tmp_path):
    go, pack = go_specimen(tmp_path_factory.getbasetemp()), tmp_path / "pack"
    with Session.open(copy_of(go.project, tmp_path / "project")) as session:
        write_export(session.folder, go.prepared, pack, Progress())
    assert verify(pack).passed

    picture = max(pack.rglob("*.png"))
    picture.write_bytes(flipped(picture.read_bytes(), 3))
    (problem,) = verify(pack).problems
    assert picture.relative_to(pack).as_posix() in problem


def test_runs_are_read_before_the_last_screenshot_is_hashed(tmp_path, monkeypatch):
    engine.write_campaign(tmp_path / "campaign", "C")  # Its manifest lists the screenshots.
    picture = max(tmp_path.rglob("steps/*.png"))
    picture.write_bytes(flipped(picture.read_bytes(), 3))
    events, sha256 = [], FolderTree.sha256
    monkeypatch.setattr(FolderTree, "sha256", lambda *a: events.append(a[1]) or sha256(*a))

    reading = read_paths([tmp_path / "campaign"], Progress(lambda stage, *_: events.append(stage)))

    assert not any("/steps/" in event for event in events[: events.index("Reading runs")])
    changed = [problem.path for problem in reading.problems if "has changed" in problem.cause]
    assert changed == [picture.relative_to(tmp_path).as_posix()]
