"""Whatever deletes in a project takes only what the workbench put there."""

import pytest

from workbench.runner.spool import Spool
from workbench.storage import crash_cleanup, own_files
from workbench.storage.content_store import ContentStore

HASH = "ab" + "0" * 62
TRIAL = "running/trials/20260105-120000-0123abcd"
STORED = [f"evidence/ab/{HASH}", f"evidence/ab/{HASH}.partial", "evidence/ab/.ab.0123abcd.partial"]
COLLECTED = [
    f"running/harness/{name}"
    for name in ("0000001-0123abcd.json", "exchanges.ndjson", "harness-decisions.jsonl")
]
OWN = [*STORED, *COLLECTED, f"{TRIAL}/output.txt", f"{TRIAL}/run/a.png", "evidence/.DS_Store"]
USERS = [
    ".notes.partial",
    "evidence/notes.txt",
    "evidence/video.partial",
    "evidence/ab/video.partial",
    f"evidence/cd/{HASH}",
    f"evidence/ab/{'ab' * 32}/notes.txt",
    "evidence/first week/report.json",
    "running/notes.txt",
    "running/harness/questions.jsonl",
    "running/mine/output.txt",
    f"{TRIAL}/notes.txt",
    "project.next.json/notes.txt",
]


@pytest.fixture
def project(tmp_path):
    for name in (*OWN, *USERS):
        (tmp_path / "project" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "project" / name).write_text(name)
    return tmp_path / "project"


def gone(project):
    return [name for name in (*OWN, *USERS) if not (project / name).exists()]


def test_close_out_names_and_leaves_a_users_files(project):
    named = own_files.other_files(project)
    assert len(named) == len(USERS)
    assert all(name.startswith(tuple(named)) for name in USERS)
    own_files.delete_own(project)
    assert gone(project) == OWN


def test_clearing_up_after_a_crash_leaves_them(project):
    crash_cleanup.clear_unrecorded(ContentStore(project / "evidence"), [], b"")
    assert gone(project) == STORED


def test_clearing_imported_replies_leaves_them(project):
    Spool.of(project, "harness").discard()
    assert gone(project) == COLLECTED
