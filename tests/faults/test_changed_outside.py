"""Another program damages or replaces the project's files."""

import shutil

import pytest
from support.disk import copy_of, truncate
from support.faults.stories import scrubbed_specimen
from support.packs import flipped

from workbench.actions.exporting import write_export
from workbench.actions.session import Session
from workbench.actions.signing_off import withdraw_sign_off
from workbench.base.errors import Refusal
from workbench.base.progress import Progress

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
            write_export(session, prepared, tmp_path / "pack", Progress())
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
