import pytest
from support import engine
from support.disk import copy_of, fingerprint, truncate, zip_of
from support.status import codes, figures, only_run, take

from workbench.actions.importing import import_plan
from workbench.actions.importing.import_json import import_json
from workbench.actions.importing.import_plan import (
    commit_import,
    import_paths,
    plan_import,
    store_files,
)
from workbench.base.errors import Cancelled, Refusal
from workbench.base.progress import Progress
from workbench.storage.file_tree import COPYING


@pytest.fixture
def inbox(tmp_path):
    inbox = tmp_path / "inbox"
    for name in ("one", "two", "cut"):
        engine.write_run(inbox / name, engine.report())
    truncate(inbox / "cut/report.json")
    truncate(zip_of(inbox / "one", inbox / "cut.zip"))
    engine.write(inbox / "photos/cat.png", b"no evidence")
    return inbox


@pytest.fixture
def unchanged(session, inbox):
    """Call it to assert that the project is as it was with its one run."""
    take(session, inbox / "one", case="usual")
    before = fingerprint(session.folder.path), session.assessment

    def check():
        assert (fingerprint(session.folder.path), session.assessment) == before

    return check


@pytest.mark.parametrize(
    ("names", "loose", "cause"),
    [
        (["absent"], {}, "absent does not exist"),
        (["photos"], {}, "photos: no evidence was recognised"),
        (["two", "photos/cat.png"], {}, "cat.png: no evidence was recognised"),
        (["cut"], {}, r"cut/report\.json’: it is cut short"),
        (["cut.zip"], {}, r"cut\.zip: it is cut short"),
        (["two"], {"fault": "gremlins"}, "no fault class ‘gremlins’"),
        (["two"], {"case": "usual", "fault": "stale_target"}, "already has trials"),
    ],
)
def test_a_refused_import_changes_nothing(session, inbox, unchanged, names, loose, cause):
    with pytest.raises(Refusal, match=cause):
        take(session, *(inbox / name for name in names), **loose)
    unchanged()


def test_a_cancelled_import_changes_nothing(session, inbox, unchanged):
    progress = Progress(lambda stage, done, _: (stage, done) == (COPYING, 1) and progress.cancel())
    with pytest.raises(Cancelled):
        import_paths(session, [inbox / "two"], progress)
    unchanged()


def test_a_file_that_changes_during_the_import(session, inbox, unchanged):
    with plan_import(session, [inbox / "two"], Progress()) as plan:
        truncate(inbox / "two/REPORT.md")
        with pytest.raises(Refusal, match=r"REPORT\.md: it changed during the import"):
            store_files(session, plan, Progress())
    unchanged()


@pytest.mark.parametrize(("limit", "what"), [("MAX_RUNS", "run folders"), ("MAX_TRIALS", "trials")])
def test_too_many_runs(limit, what, session, inbox, unchanged, monkeypatch):
    monkeypatch.setattr(import_plan, limit, 1)
    with pytest.raises(Refusal, match=f"two: a project holds at most 1 {what}"):
        take(session, inbox / "two")
    unchanged()


@pytest.mark.parametrize("generation", "CD")
def test_importing_twice_changes_nothing(session, tmp_path, inbox, generation):
    engine.write_campaign(inbox / "campaign", generation)
    engine.write(copy_of(inbox / "one", inbox / "copy") / "REPORT.md", b"With notes added")
    take(session, inbox, case="usual", record_correct=True)
    before = fingerprint(session.folder.path)
    plan = take(session, inbox, case="usual", record_correct=True)
    assert (import_json(plan)["runs"], import_json(plan)["new_runs"]) == (6, 0)
    assert fingerprint(session.folder.path) == before


def test_an_overtaken_plan_cannot_overwrite_a_run(session, inbox):
    with plan_import(session, [inbox / "two"], Progress()) as plan:
        store_files(session, plan, Progress())
        take(session, inbox / "one")
        with pytest.raises(Refusal, match="in the meantime"):
            commit_import(session, plan)
    assert only_run(session)["path"] == "one"


def test_a_plan_whose_files_were_not_stored_is_not_recorded(session, inbox, unchanged):
    with plan_import(session, [inbox / "two"], Progress()) as plan:
        with pytest.raises(Refusal, match="not stored"):
            commit_import(session, plan)
        unchanged()


def test_a_later_yes_does_not_overrule_a_no(session, inbox):
    for record_correct in (False, True):
        take(session, inbox / "one", record_correct=record_correct)
    assert codes(session, "blocker") == {"silent-incorrect-success"}


def test_moving_runs_between_cases_is_pointed_out(session, inbox):
    take(session, inbox / "one", case="small")
    plan = take(session, inbox / "one", inbox / "two", case="large")
    assert plan.warnings == ["Moved from another case to large: R-0001."]


def test_a_case_given_for_a_run_that_has_one_leaves_no_empty_case(session, tmp_path):
    engine.write_campaign(tmp_path / "pack", "C")
    take(session, tmp_path / "pack")
    run = (tmp_path / "pack/artifacts/cases/representative/trial-01/run").rename(tmp_path / "loose")
    plan = take(session, run, fault="stale_target")
    assert figures(session, "cases", "trials") == (2, 3)
    assert "not used" in plan.warnings[0]
