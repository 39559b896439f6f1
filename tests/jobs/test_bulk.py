"""The child processes that hash and copy, which only thousands of files would otherwise start."""

import errno
import hashlib

import psutil
import pytest
from support import engine
from support.disk import copy_of, fingerprint
from support.packs import flipped, go_specimen

from workbench.actions.exporting.export import write_export
from workbench.actions.importing.import_plan import import_paths, plan_import, store_files
from workbench.actions.session import Session
from workbench.base.errors import Refusal
from workbench.base.progress import Progress
from workbench.jobs import bulk_files, runner
from workbench.jobs.copier import FileJob
from workbench.pack.verify import verify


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


def test_a_pack_is_written_and_verified(children, tmp_path_factory, tmp_path):
    go, pack = go_specimen(tmp_path_factory.getbasetemp()), tmp_path / "pack"
    with Session.open(copy_of(go.project, tmp_path / "project")) as session:
        write_export(session, go.prepared, pack, Progress())
    assert verify(pack).passed

    picture = max(pack.rglob("*.png"))
    picture.write_bytes(flipped(picture.read_bytes(), 3))
    (problem,) = verify(pack).problems
    assert picture.relative_to(pack).as_posix() in problem
