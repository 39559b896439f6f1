"""One real export, with its PDF: reviewing it, and closing its project out."""

import csv
import io
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from cryptography import x509
from pypdf import PdfReader
from support.scrubbing import PERSON, import_clinic, leaks, see_and_approve

from workbench.actions.exporting import close_out as closing_out
from workbench.actions.exporting.export import ExportOptions, export_pack
from workbench.actions.exporting.retention import retention_warnings
from workbench.actions.review.pack_review import Review
from workbench.actions.session import Session
from workbench.base.errors import Refusal
from workbench.base.progress import Progress
from workbench.cli.main import run
from workbench.pack.checking.signature_checks import detached_problem
from workbench.pack.verify import verify
from workbench.storage import closed_project, own_files
from workbench.vault.certificates import fingerprint

_EXPORT_AND_REVIEW = """
import os, sys
from pathlib import Path
from workbench.actions.review.pack_review import Review
from workbench.cli.main import run
from workbench.pack.verify import verify

project, pack, receipt = sys.argv[1:]
assert run(["export", project, "--out", pack, "--one-time-key"]) == 0
with Review(Path(pack), verify(Path(pack))) as review:
    review.save_receipt(Path(receipt))
if sys.platform == "linux":
    print(os.readlink("/proc/self/ns/net"))
"""


def without_network():
    for prefix in (["unshare", "-n"], ["unshare", "-rn"]) if shutil.which("unshare") else ():
        if subprocess.run([*prefix, "true"], capture_output=True).returncode == 0:
            return prefix
    return []


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    """Exported with no keyring and, where the system allows, with no network."""
    root = tmp_path_factory.mktemp("exported")
    with Session.create(root / "project") as session:
        import_clinic(session, root / "clinic")
        session.edit("Write", {"decision.boundary": f"Not for {PERSON}."})
        see_and_approve(session, [session.evidence.runs[0].steps[-1].before])
    shutil.rmtree(root / "clinic")
    alone = {"WORKBENCH_HOME": str(root), "PYTHON_KEYRING_BACKEND": "keyring.backends.fail.Keyring"}
    places = [str(root / name) for name in ("project", "pack", "receipt.json")]
    command = [*without_network(), sys.executable, "-c", _EXPORT_AND_REVIEW, *places]
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ | alone)
    assert done.returncode == 0, done.stderr
    (root / "printed").write_text(done.stdout)
    (root / "warned").write_text(done.stderr)
    return root


@pytest.fixture
def copy(exported, tmp_path):
    shutil.copytree(exported, tmp_path / "copy")
    return tmp_path / "copy"


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def text_in(folder):
    return " ".join(f"{path} {data.decode('latin-1')}" for path, data in contents(folder).items())


def test_export_and_review_need_no_network(exported):
    if not without_network():
        pytest.skip("only Linux has network namespaces, and it may not permit them")
    theirs = (exported / "printed").read_text().splitlines()[-1]
    assert theirs.startswith("net:") and theirs != Path("/proc/self/ns/net").readlink().name
    receipt = json.loads((exported / "receipt.json").read_text())
    assert [receipt[key] for key in ("intact", "signed", "reproduced", "raw")] == [
        *[True] * 3,
        False,
    ]


def test_no_file_name_or_page_holds_a_sensitive_value(exported):
    pages = " ".join(page.extract_text() for page in PdfReader(exported / "pack/report.pdf").pages)
    assert "Not for [name 1]." in pages
    assert leaks(pages + text_in(exported / "pack")) == []


@pytest.mark.parametrize("zipped", [False, True])
def test_a_review_shows_the_assessment_pictures_and_report(copy, zipped):
    pack = (
        Path(shutil.make_archive(copy / "pack", "zip", copy / "pack")) if zipped else copy / "pack"
    )
    before = contents(copy)
    with Review(pack, verify(pack)) as review:
        assert review.verification.passed and review.assessment.metrics["sprint.halts"].value == 1
        shown = review.assessment.facts.evidence.runs[0].steps[-1].before
        assert review.image(shown).startswith(b"\x89PNG")
        assert review.image("") is review.image("0" * 64) is review.image("../report.pdf") is None
        assert review.pdf() == (copy / "pack/report.pdf").read_bytes()
    assert contents(copy) == before


def test_a_changed_picture_is_not_shown_and_the_receipt_says_so(copy):
    (picture,) = (copy / "pack/data/images").iterdir()
    picture.write_bytes(picture.read_bytes() + b" ")
    with Review(copy / "pack", verify(copy / "pack")) as review:
        assert review.image(picture.stem) is None
        review.save_receipt(copy / "failed.json", "Second Person")
    receipt = json.loads((copy / "failed.json").read_text())
    assert (receipt["passed"], receipt["checked_by"]) == (False, "Second Person")


def test_comments_and_receipts_are_saved_only_outside_the_pack(copy):
    (copy / "link").symlink_to(copy / "pack/data")
    before = contents(copy / "pack")
    with Review(copy / "pack", verify(copy / "pack")) as review:
        review.add_comment("Why did it halt?", about="run:R-0002")
        for inside in ("pack/c.json", "pack/data/facts.json", "link/c.json", "project/../pack/c"):
            for save in (review.save_comments, review.save_receipt):
                with pytest.raises(Refusal, match="lies in the pack"):
                    save(copy / inside, overwrite=True)
        review.save_comments(copy / "comments.json")
        with pytest.raises(Refusal, match="already exists"):
            review.save_receipt(copy / "comments.json")
    with Review(copy / "pack", verify(copy / "pack")) as again:
        again.load_comments(copy / "comments.json")
        assert again.comments == review.comments
    assert contents(copy / "pack") == before


def test_a_signer_is_remembered_only_by_the_whole_fingerprint(exported):
    with Review(exported / "pack", verify(exported / "pack")) as review:
        digits = fingerprint(review.verification.certificate)
        with pytest.raises(Refusal, match="not the fingerprint"):
            review.remember_signer(digits[:32])
        assert verify(exported / "pack").trusted is None
        review.remember_signer("sha256 Fingerprint=" + bytes.fromhex(digits).hex(":").upper())
    assert verify(exported / "pack").trusted is True


def close_out(copy, *options):
    return run(["close-out", str(copy / "project"), "--pack", str(copy / "pack"), *options])


CONFIRMED = ("--delete-raw-evidence", "--one-time-key")


def assert_closed(copy):
    project = copy / "project"
    assert leaks(text_in(project)) == [] and "clinic" not in text_in(project)
    assert not (project / "evidence").exists() and verify(project / "close-out/pack").passed
    record = closing_out.record_path(project)
    signer = x509.load_pem_x509_certificates(record.with_name("signer.pem").read_bytes())
    assert not detached_problem(
        record.read_bytes(), record.with_suffix(".p7s").read_bytes(), signer
    )
    listed = (copy / "pack/data/files.csv").read_text()
    deleted = json.loads(record.read_text())["salted_sha256"]
    assert deleted and all(sha256 in listed for sha256 in deleted)
    with Session.open(project) as session:
        assert "closed out" in session.notice
        assert session.assessment.metrics["sprint.trials"].value == 2
        with pytest.raises(Refusal, match="closed out"):
            session.edit("Change", {"decision.summary": "Later"})
        with pytest.raises(Refusal, match="closed out"):
            export_pack(session, copy / "again", ExportOptions(one_time_key=True))


def test_close_out_deletes_all_raw_text_and_keeps_the_pack_and_a_signed_record(copy):
    for name in ("project.damaged-20260105-120000.json", ".x.0123abcd.partial"):
        (copy / "project" / name).write_text(PERSON)
    assert close_out(copy, *CONFIRMED) == 0
    assert_closed(copy)


def edit(copy):
    assert run(["set", str(copy / "project"), "decision.summary", "Later"]) == 0


def another_project(copy):
    shutil.rmtree(copy / "project")
    Session.create(copy / "project").close()


@pytest.mark.parametrize(
    ("spoil", "options", "said"),
    [
        (lambda _: None, CONFIRMED[1:], "Nothing was deleted"),
        (lambda _: None, CONFIRMED[:1], "no signing identity"),
        (edit, CONFIRMED, "has changed since"),
        (another_project, CONFIRMED, "records no export"),
        (lambda copy: (copy / "pack/data/trials.csv").unlink(), CONFIRMED, "does not verify"),
        (lambda copy: (copy / "project/notes.txt").touch(), CONFIRMED, "also holds notes.txt"),
        (lambda copy: (copy / "project/evidence/a.txt").touch(), CONFIRMED, "holds evidence/a.txt"),
    ],
)
def test_close_out_refuses_and_deletes_nothing(copy, capsys, spoil, options, said):
    spoil(copy)
    before = contents(copy / "project")
    assert close_out(copy, *options) == 2 and said in capsys.readouterr().err
    assert contents(copy / "project") == before


@pytest.mark.parametrize("failing", ["write_atomically", "delete", "sync_folder"])
def test_an_interrupted_close_out_says_so_and_can_be_finished(copy, monkeypatch, failing):
    def crash(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, Session.open(copy / "project") as session:
        patch.setattr(own_files if failing == "delete" else closed_project, failing, crash)
        plan = closing_out.plan_close_out(session, copy / "pack", Progress())
        with pytest.raises(KeyboardInterrupt):
            closing_out.close_out(session, plan, Progress(), one_time_key=True)
    assert not closing_out.record_path(copy / "project").exists()
    with Session.open(copy / "project") as session:
        assert "interrupted" in session.read_only
    assert run(["close-out", str(copy / "project")]) == 0
    assert_closed(copy)


@pytest.mark.parametrize(
    ("folder", "warned"),
    [("OneDrive - Example", True), ("Dropbox", True), ("marked", True), ("Dropboxes", False)],
)
def test_a_synced_folder_is_warned_of(tmp_path, folder, warned):
    (tmp_path / "marked/.stfolder").mkdir(parents=True)
    with Session.create(tmp_path / folder / "work/project") as session:
        assert any("synced" in warning for warning in retention_warnings(session)) is warned


def test_evidence_kept_elsewhere_or_too_long_is_warned_of(session, tmp_path, capsys):
    session.edit("Agree", {"retention": {"location": str(tmp_path), "until": "2999-01-01"}})
    assert retention_warnings(session) == []
    session.edit("Agree", {"retention": {"location": str(tmp_path / "x"), "until": "2020-01-01"}})
    assert run(["status", str(session.folder.path)]) == 0
    said = capsys.readouterr().err
    assert "may be kept only in" in said and "until 1 Jan 2020" in said


def test_export_says_that_page_one_has_placeholders(copy):
    hint = " ".join((copy / "warned").read_text().split()).partition("Page one has")[2]
    assert "[" in hint and "workbench scrub list" in hint and leaks(hint) == []


def key_in(path):
    with path.open(encoding="utf-8-sig", newline="") as stream:
        return {row["placeholder"]: row["original"] for row in csv.DictReader(stream)}


def save_key(copy, out, *options):
    return run(["scrub", "key", str(copy / "project"), "--out", str(out), *map(str, options)])


def test_the_key_fits_the_exported_pack_whatever_is_edited_later(copy):
    facts = (copy / "pack/data/facts.json").read_text()
    assert run(["set", str(copy / "project"), "decision.boundary", "Ask bo@example.org"]) == 0
    assert save_key(copy, copy / "key.csv", "--pack", copy / "pack") == 0
    key = key_in(copy / "key.csv")
    assert set(re.findall(r"\[[a-z]+ \d+\]", facts)) <= set(key)
    boundary = json.loads(facts)["project"]["decision"]["boundary"]
    assert re.sub(r"\[.*?\]", lambda found: key[found[0]], boundary) == f"Not for {PERSON}."
    assert "bo@example.org" not in key.values() and leaks(text_in(copy / "pack")) == []


@pytest.mark.parametrize(
    ("out", "said"),
    [
        ("pack/key.csv", "lies in a pack"),
        ("pack/data/new/key.xlsx", "lies in a pack"),
        ("project/key.csv", "lies in the project"),
        ("key.txt", "must end in .xlsx or .csv"),
    ],
)
def test_the_key_is_refused_a_place_from_which_it_could_leave(copy, capsys, out, said):
    assert save_key(copy, copy / out) == 2 and said in capsys.readouterr().err
    assert not (copy / out).exists()


def test_close_out_saves_the_key_first_or_deletes_nothing(copy):
    assert close_out(copy, *CONFIRMED, "--save-key", str(copy / "pack/key.csv")) == 2
    assert (copy / "project/evidence").exists()
    assert close_out(copy, *CONFIRMED, "--save-key", str(copy / "key.csv")) == 0
    assert_closed(copy)
    assert leaks(" ".join(key_in(copy / "key.csv").values()), PERSON.split()) == PERSON.split()
    assert save_key(copy, copy / "later.csv") == 2


def test_close_out_at_a_terminal_asks_where_to_save_the_key(copy, monkeypatch):
    answers = io.StringIO(f"{copy / 'key.csv'}\ndelete\n")
    answers.isatty = lambda: True
    monkeypatch.setattr("sys.stdin", answers)
    assert close_out(copy, "--one-time-key") == 0
    assert key_in(copy / "key.csv") and not (copy / "project/evidence").exists()
