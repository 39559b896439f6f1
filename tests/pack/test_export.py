"""A pack appears whole or not at all, and never over anything else."""

import hashlib
import json
from datetime import datetime, time, timedelta

import pytest
from support.disk import copy_of, files_in, fingerprint
from support.packs import RAW, flipped

from workbench.actions.exporting import export
from workbench.actions.exporting.export import export_pack, record_export, write_export
from workbench.actions.session import Session
from workbench.base import clock
from workbench.base.errors import Cancelled, Refusal
from workbench.base.progress import Progress
from workbench.report.build import build_report
from workbench.report.edition import Edition


def cancelling_at(stage):
    def listen(reached, done, total):
        if reached == stage and done >= total // 2:
            progress.cancel()

    progress = Progress(listen)
    return progress


def test_the_packed_assessment_is_what_status_prints(go, workbench):
    packed = json.loads((go.pack / "data/assessment.json").read_bytes())
    assert packed == workbench("status", go.project, "--json").json


def test_both_editions_are_whole_when_the_layout_starts_afresh(
    empty, workbench, tmp_path, monkeypatch
):
    monkeypatch.setattr(export, "_RUNS_THAT_NEED_THE_MEMORY", -1)
    project = copy_of(empty.project, tmp_path / "project")
    workbench("export", project, "--both", "--out", tmp_path / "both", "--one-time-key")
    packs = sorted((tmp_path / "both").iterdir())
    assert [workbench("verify", pack).code for pack in packs] == [0, 0]


def test_no_private_key_is_in_the_pack_or_the_project(go):
    files = files_in(go.pack) + files_in(go.project)
    assert not any(b"PRIVATE KEY" in path.read_bytes() for path in files)


@pytest.mark.parametrize("taken", ["pack", "pack/inside.txt", "pack.zip"])
def test_an_export_never_overwrites(taken, empty, workbench, tmp_path):
    (tmp_path / taken).parent.mkdir(exist_ok=True)
    (tmp_path / taken).write_text("earlier work")
    before = fingerprint(tmp_path), fingerprint(empty.project)
    out = tmp_path / taken.split("/")[0]
    ran = workbench("export", empty.project, "--out", out, "--raw", "--one-time-key")
    assert ran.code == 2
    assert f"{out} already exists" in ran.err
    assert (fingerprint(tmp_path), fingerprint(empty.project)) == before


def test_a_file_that_appears_during_the_export_is_kept(empty, tmp_path):
    out = tmp_path / "pack.zip"

    def appear(stage, *_):
        if stage == "Signing":
            out.write_text("earlier work")

    with pytest.raises(Refusal, match="never overwrites"):
        empty.write(out, progress=Progress(appear))
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier work"]


@pytest.mark.parametrize("damage", ["changed", "removed"])
def test_evidence_damaged_in_the_store_stops_the_signing(damage, go, tmp_path):
    report = next(file for file in go.prepared.originals if file.name == "report.json")
    with Session.open(copy_of(go.project, tmp_path / "project")) as session:
        stored = session.folder.store.path(report.sha256)
        content = stored.read_bytes()
        stored.unlink()
        if damage == "changed":
            stored.write_bytes(flipped(content, 10))
        with pytest.raises(Refusal, match="Nothing was signed") as refused:
            write_export(session.folder, go.prepared, tmp_path / "pack", Progress())
    assert report.path in str(refused.value)
    assert [path.name for path in tmp_path.iterdir()] == ["project"]


@pytest.mark.parametrize("stage", ["Writing the pack", "Signing"])
@pytest.mark.parametrize("name", ["pack", "pack.zip"])
def test_cancelling_while_writing_leaves_nothing(stage, name, go, tmp_path):
    with pytest.raises(Cancelled):
        go.write(tmp_path / name, progress=cancelling_at(stage))
    assert list(tmp_path.iterdir()) == []


def test_cancelling_the_layout_leaves_nothing(session, tmp_path):
    before = fingerprint(tmp_path)
    with pytest.raises(Cancelled):
        export_pack(session, tmp_path / "pack", RAW, cancelling_at("Laying out the report"))
    assert fingerprint(tmp_path) == before


def test_the_journal_records_the_report_and_the_sign_off_stands(go, tmp_path):
    with Session.open(copy_of(go.project, tmp_path / "project")) as session:
        record_export(
            session, write_export(session.folder, go.prepared, tmp_path / "pack", Progress())
        )
        recorded = session.folder.journal.entries[-1].get("report_sha256")
        assert not session.assessment.is_draft
    assert recorded == hashlib.sha256((tmp_path / "pack/report.pdf").read_bytes()).hexdigest()


@pytest.mark.parametrize(("days_late", "is_expired"), [(0, False), (1, True)])
def test_a_report_written_after_the_expiry_says_so(days_late, is_expired, go):
    with Session.open(go.project, write=False) as session:
        assessment = session.assessment
    day = assessment.project.decision.expires + timedelta(days=days_late)
    report = build_report(assessment, Edition(datetime.combine(day, time(12)).astimezone(), True))
    assert ("EXPIRED" in report.marks) == is_expired
    assert ("expired" in report.cover.verdict) == is_expired
    assert ("This decision expired on" in report.cover.verdict_detail) == is_expired


def test_an_export_after_the_expiry_says_so(go, workbench, tmp_path, monkeypatch):
    later = clock.now() + timedelta(days=400)
    monkeypatch.setattr(clock, "now", lambda: later)
    project = copy_of(go.project, tmp_path / "project")
    ran = workbench("export", project, "--out", tmp_path / "pack", "--raw", "--one-time-key")
    assert (ran.code, "(go, EXPIRED)" in ran.out) == (0, True)
    assert "This decision expired on" in ran.err
