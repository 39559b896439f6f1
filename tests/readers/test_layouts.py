"""The same campaign in the shapes in which people hand it over."""

import itertools
import shutil
import stat
import zipfile

import pytest
from support import engine
from support.disk import zip_of
from support.status import codes, figures, message, take

from workbench.base.errors import Refusal


@pytest.fixture(params="CD")
def root(request, tmp_path):
    engine.write_campaign(tmp_path / "campaign", request.param)
    return tmp_path / "campaign"


def home_of(root):
    return root / "artifacts" if (root / "artifacts").exists() else root


def assert_whole(session):
    names = ("cases", "trials", "verified", "halts", "unassigned_runs", "void_runs")
    assert figures(session, *names) == (2, 3, 2, 1, 0, 0)
    assert len(session.evidence.checks) == 3
    assert {problem.kind for problem in session.evidence.open_problems()} <= {"missing-side-file"}


@pytest.mark.parametrize(
    ("top", "separator"), [("", "/"), ("a/b/", "/"), ("", "\\"), ("top/", "\\"), ("./top//", "/")]
)
def test_zip(session, root, tmp_path, top, separator):
    take(session, zip_of(root, tmp_path / "sent.ZIP", top, separator))
    assert_whole(session)


def test_a_folder_and_its_zip_side_by_side_count_once(session, root, tmp_path):
    shutil.move(root, tmp_path / "mail/unpacked")
    zip_of(tmp_path / "mail/unpacked", tmp_path / "mail/sent.zip")
    take(session, tmp_path / "mail")
    assert_whole(session)


@pytest.mark.parametrize(
    "order",
    list(itertools.permutations(["bundle", "cases/representative", "cases/fault-ambiguity"])),
)
def test_sub_folders_in_any_order(session, root, order):
    for part in order:
        take(session, home_of(root) / part)
    assert_whole(session)
    take(session, root)
    assert_whole(session)


def test_bare_reports_and_then_their_campaign(session, root):
    for report in root.rglob("run/report.json"):
        take(session, report)
    take(session, root)
    assert_whole(session)


def test_a_renamed_case_folder_loses_nothing(session, root):
    cases = home_of(root) / "cases"
    (cases / "fault-ambiguity").rename(cases / "two buttons")
    take(session, root)
    assert_whole(session)
    assert session.assessment.sprint.case_by_id["fault-ambiguity"].fault.id == "ambiguous_target"


def test_two_campaigns_first_trials_count_twice(session, tmp_path):
    engine.write_campaign(tmp_path / "one/campaign", certified=False)
    engine.write_campaign(tmp_path / "two/campaign")
    take(session, tmp_path / "one/campaign", tmp_path / "two/campaign")
    assert figures(session, "cases", "trials") == (2, 6)


def test_a_case_folder_names_a_loose_runs_case(session, tmp_path):
    engine.write_run(tmp_path / "cases/large-order/first", engine.report("A"))
    take(session, tmp_path / "cases/large-order/first")
    assert list(session.assessment.sprint.case_by_id) == ["large-order"]


def test_no_campaign_record_displaces_another_file(session, tmp_path):
    engine.write_campaign(tmp_path / "in/pack", "C")
    for name in ("first", "second"):
        engine.write_campaign(tmp_path / "in" / name, certified=False)
    take(session, tmp_path / "in")
    in_force = {file.place: file.path for file in session.folder.files()}.values()
    assert {"in/pack/manifest.json", "in/pack/artifacts/bundle/manifest.json"} <= set(in_force)
    assert sum(path.endswith("result.json") for path in in_force) == 2


def test_key_files_are_never_stored(session, root):
    run = next(root.rglob("run"))
    key = engine.write(run / "checkpoints/.attended_capability.key", b"private")
    assert "a key is never imported" in " ".join(take(session, root).skipped())
    assert not session.folder.store.path(key).exists()


def test_links_are_not_followed(session, tmp_path):
    outside = engine.write_run(tmp_path / "outside", engine.report())
    engine.write_run(tmp_path / "in/real", engine.report())
    (tmp_path / "in/folder").symlink_to(tmp_path / "outside")
    (tmp_path / "in/real/oracle.json").symlink_to(tmp_path / "outside/report.json")
    (tmp_path / "in/other").mkdir()
    (tmp_path / "in/other/report.json").symlink_to(tmp_path / "outside/report.json")
    take(session, tmp_path / "in")
    assert len(session.evidence.runs) == 1
    assert not session.folder.store.path(outside).exists()
    assert "it is a link" in message(session, "unreadable-run")
    assert "it is a link" in message(session, "unreadable-file")


def test_archive_entries_that_point_outside_are_not_read(session, root, tmp_path):
    archive = zip_of(root, tmp_path / "sent.zip")
    engine.write_run(tmp_path / "outside", engine.report())
    content = (tmp_path / "outside/report.json").read_bytes()
    link = zipfile.ZipInfo("link/report.json")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    with zipfile.ZipFile(archive, "a") as opened:
        for name in ("../up/report.json", "/top/report.json", "C:\\c\\report.json", link):
            opened.writestr(name, content)
    plan = take(session, archive)
    assert len(session.evidence.runs) == 3
    assert sum("outside" in s.reason or "link" in s.reason for s in plan.reading.skipped) == 4
    assert not session.folder.store.path(engine.sha256(content)).exists()


def test_a_zip_of_no_use_does_not_stop_its_neighbours(session, root):
    engine.write(root / "cut.zip", b"PK\x03\x04")
    with zipfile.ZipFile(root / "odd.zip", "w") as opened:
        opened.writestr("../notes.txt", "outside")
    take(session, root)
    assert figures(session, "trials") == (3,)
    assert "cut.zip" in message(session, "unreadable-file")
    zip_of(home_of(root) / "bundle", root / "cut.zip")
    take(session, root)
    assert "unreadable-file" not in codes(session)


def test_an_exported_pack_is_never_evidence(session, root, tmp_path):
    pack = root / "exported"
    engine.write(pack / "bagit.txt", b"BagIt-Version: 1.0\n")
    engine.write(pack / "signature.p7s", b"signature")
    engine.write_run(pack / "data/runs/R-0001", engine.report())
    for path in (pack, zip_of(pack, root / "exported.zip", "exported/")):
        with pytest.raises(Refusal, match="signed evidence pack"):
            take(session, path)
    take(session, root)
    assert_whole(session)
