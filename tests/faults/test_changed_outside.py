"""Another program damages or replaces the project's files."""

import shutil

import pytest
from support import engine
from support.disk import copy_of, truncate
from support.faults.stories import scrubbed_specimen
from support.packs import flipped

from workbench.actions.exporting.export import write_export
from workbench.actions.importing.import_plan import commit_import, plan_import, store_files
from workbench.actions.journal_events import events_for
from workbench.actions.session import Session
from workbench.actions.sign_off import sign_off, withdraw_sign_off
from workbench.base.errors import Refusal
from workbench.base.progress import Progress
from workbench.model.keys import Remove

CUSTOMER, SUMMARY, RATE = (
    "identification.customer",
    "decision.summary",
    "plan.targets.verified_rate",
)
DAMAGES = {
    "half-written": truncate,
    "empty": lambda path: path.write_bytes(b""),
    "zeros": lambda path: path.write_bytes(bytes(path.stat().st_size)),
    "missing": lambda path: path.unlink(),
}


def sync(source, target, *names):
    for name in names:
        shutil.copyfile(source / name, target / name)


def kept_aside(project):
    return b"".join(path.read_bytes() for path in project.glob("project.set-aside-*.json"))


@pytest.mark.parametrize("damage", DAMAGES)
def test_commands_open_the_last_good_copy_and_say_so_until_it_is_saved(damage, project, workbench):
    DAMAGES[damage](project / "project.json")
    ran = workbench("status", project, "--json", "--require", "go")
    assert ran.code == 0 and ran.json["recommendation"] == "go"
    assert "project.json" in ran.err and "The last good copy was opened instead" in ran.err
    assert workbench("set", project, "branding.firm", "Firm").code == 0
    assert workbench("status", project, "--require", "go").err == ""


def test_the_window_opens_the_last_good_copy_and_says_so(project, user):
    truncate(project / "project.json")
    user.open(project)
    assert "cut short" in user.text() and "The last good copy was opened instead" in user.text()
    user.click("Close")
    assert not user.assessment.is_draft


def test_an_older_project_file_does_not_undo_later_edits(session, tmp_path, workbench):
    project = session.folder.path
    session.edit("Edit", {SUMMARY: "Earlier"})
    older = copy_of(project, tmp_path / "older")
    session.edit("Edit", {SUMMARY: "Later"})
    session.close()
    sync(older, project, "project.json")
    ran = workbench("get", project, SUMMARY)
    assert ran.out == "Later\n" and "replaced by an older version" in ran.err
    workbench("set", project, CUSTOMER, "Example Ltd")
    assert b"Earlier" in kept_aside(project)


def test_older_copies_do_not_bring_a_withdrawn_sign_off_back(go, project):
    with Session.open(project) as session:
        withdraw_sign_off(session)
    sync(go.project, project, "project.json", "project.last-good.json")
    with Session.open(project) as session:
        assert "older than the journal" in session.notice and "sign-off" in session.notice
        assert session.assessment.is_draft


@pytest.mark.parametrize(
    ("edit", "arrived"),
    [
        ({SUMMARY: "Theirs"}, ["project.json"]),
        ({SUMMARY: "Theirs", RATE: 0.75}, ["project.json", "journal.jsonl"]),
        ({SUMMARY: "Theirs", RATE: 0.75}, ["journal.jsonl"]),
    ],
)
def test_a_version_from_another_laptop_is_not_overwritten(edit, arrived, session, tmp_path):
    project = session.folder.path
    with Session.open(copy_of(project, tmp_path / "theirs")) as theirs:
        theirs.edit("Edit", edit)
    session.edit("Edit", {CUSTOMER: "Ours"})
    sync(theirs.folder.path, project, *arrived)
    for _ in range(2):
        with pytest.raises(Refusal, match=r"Another program.*open it again"):
            session.edit("Edit", {RATE: 0.25})
    session.close()
    assert kept_aside(project).count(b"Ours") == 1
    sync(theirs.folder.path, project, *{"project.json", "journal.jsonl"} - {*arrived})
    with Session.open(project) as again:
        assert (again.project, again.notice) == (theirs.project, "")


def test_older_files_that_arrive_while_it_is_open_cost_nothing(session, tmp_path):
    project = session.folder.path
    older = copy_of(project, tmp_path / "older")
    session.edit("Edit", {RATE: 0.75})
    sync(older, project, "project.json", "journal.jsonl")
    session.edit("Edit", {CUSTOMER: "Ours"})
    with Session.open(project, write=False) as again:
        assert again.project == session.project
        assert again.folder.journal.entries == session.folder.journal.entries


@pytest.mark.parametrize("damage", ["changed", "removed"])
def test_a_scrubbed_pack_is_not_signed_over_damaged_evidence(damage, base, project, tmp_path):
    """Even a picture that the pack leaves out, and even after its pages were laid out."""
    prepared = scrubbed_specimen(base).prepared
    picture = next(file for file in prepared.originals if file.name.endswith(".png"))
    with Session.open(project) as session:
        stored = session.folder.store.path(picture.sha256)
        content = stored.read_bytes()
        stored.unlink()
        if damage == "changed":
            stored.write_bytes(flipped(content, 3))
        with pytest.raises(Refusal, match="Nothing was signed"):
            write_export(session.folder, prepared, tmp_path / "pack", Progress())
    assert [path.name for path in tmp_path.iterdir()] == ["project"]


def test_nobody_signs_off_over_a_changed_file(project, workbench, user):
    with Session.open(project) as session:
        withdraw_sign_off(session)
        file = session.folder.files()[-1]
        stored = session.folder.store.path(file.sha256)
    content = stored.read_bytes()
    stored.unlink()
    stored.write_bytes(flipped(content, 3))

    refused = workbench("sign-off", project, "--name", "Second Person")
    assert refused.code == 2 and f"copy of {file.path}" in " ".join(refused.err.split())
    user.open(project)
    user.step("Decision")
    user.click("Sign off")
    assert f"copy of {file.path}" in user.text()
    user.click("Close")
    assert user.assessment.is_draft

    stored.write_bytes(content)
    user.click("Sign off")
    user.click("Sign off")
    assert not user.assessment.is_draft


def test_older_copies_do_not_loosen_the_plan_again(go, project, workbench):
    workbench("set", project, "plan.targets.trials_per_case", "50")
    sync(go.project, project, "project.json", "project.last-good.json")
    assert workbench("status", project, "--require", "go").code == 1
    assert workbench("set", project, "branding.firm", "Firm").code == 0
    assert workbench("get", project, "plan.targets.trials_per_case").out == "50\n"
    assert workbench("sign-off", project, "--name", "Second Person").code == 2


@pytest.mark.parametrize("sample", ["claims-citrix", "support-assistant"])
def test_all_that_the_journal_records_comes_back(sample, tmp_path, copy_sample):
    project = copy_sample(sample, tmp_path / "project")
    with Session.open(project) as session:
        whole = session.project
        ruled = [(s, key) for s in ("steps", "runs", "waivers") for key in getattr(whole, s)]
        terms = [("plan",), ("index",), ("pilot",), ("harness",), ("beis",)]
        session.edit("Take away", dict.fromkeys([*ruled, *terms], Remove))
        bare = copy_of(project, tmp_path / "bare")
        assert "ruling" in dict(events_for(whole, session.project, ""))
        session.undo()
    sync(bare, project, "project.json", "project.last-good.json")
    with Session.open(project) as session:
        assert list(dict(events_for(whole, session.project, ""))) == ["sign-off"]


def test_another_laptops_version_with_fewer_saves_is_kept_too(session, tmp_path):
    project = session.folder.path
    with Session.open(copy_of(project, tmp_path / "theirs")) as theirs:
        theirs.edit("Edit", {SUMMARY: "Theirs"})
    session.edit("Edit", {RATE: 0.75})
    session.edit("Edit", {CUSTOMER: "Ours"})
    sync(theirs.folder.path, project, "project.json", "project.last-good.json", "journal.jsonl")
    with pytest.raises(Refusal, match="yours is back in its place"):
        session.edit("Edit", {RATE: 0.25})
    assert b"Theirs" in kept_aside(project)
    with Session.open(project, write=False) as again:
        assert (again.project, again.notice) == (session.project, "")
    session.edit("Edit", {RATE: 0.25})


def test_an_import_that_is_still_being_synced_is_not_cleared_away(session, tmp_path):
    engine.write_campaign(tmp_path / "campaign")
    with plan_import(session, [tmp_path / "campaign"], Progress()) as plan:
        store_files(session, plan, Progress())
        Session.open(there := copy_of(session.folder.path, tmp_path / "there")).close()
        commit_import(session, plan)
    sync(session.folder.path, there, "project.json", "project.last-good.json", "journal.jsonl")
    with Session.open(there) as arrived:
        arrived.folder.store.refuse_if_changed(arrived.folder.files(), Progress())
        assert len(arrived.evidence.runs) == 3


def test_nothing_is_signed_over_changed_records(go, project, tmp_path):
    with Session.open(project) as session:
        name = next(filter(None, (e.get("records") for e in session.folder.journal.entries)))
        session.folder.store.path(name).unlink()
        with pytest.raises(Refusal, match=name):
            write_export(session.folder, go.prepared, tmp_path / "pack", Progress())
        with pytest.raises(Refusal, match=name):
            sign_off(session, "Second Person")
