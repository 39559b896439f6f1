"""The engine's evidence, and the archives that it comes in, over a limit."""

import json
import shutil
import zipfile

import pytest
from support import engine
from support.disk import files_in
from support.effort import LONG
from support.oversized import archive, deepened, too_large, understated

from workbench.readers.flow import reader

REPORT = json.dumps(engine.report()).encode()
GIB = 2**30
TOO_LARGE = "it is larger than 512 MiB"


def test_over_100_000_runs(refused, project, tmp_path, monkeypatch):
    if not LONG:
        monkeypatch.setattr(reader, "MAX_RUNS", 100)
    reports = {f"{number}/report.json": b"" for number in range(reader.MAX_RUNS + 1)}
    sent = archive(tmp_path / "sent.zip", reports, method=zipfile.ZIP_STORED)
    assert "sent.zip: it holds more than 100,000 runs" in refused("import", project, sent)


@pytest.fixture
def campaign(tmp_path):
    engine.write_campaign(tmp_path / "campaign")
    return tmp_path / "campaign"


@pytest.mark.parametrize("name", ["report.json", "workflow.json"])
def test_one_file_over_a_limit_stops_the_whole_import(name, campaign, refused, project):
    path = min(campaign.rglob(name))
    path.write_text(deepened(json.loads(path.read_bytes()), 201))
    assert f"{name}: it is nested more than 200 levels" in refused("import", project, campaign)
    too_large(path)
    assert f"{name}: {TOO_LARGE}" in refused("import", project, campaign, lowered=True)


def test_a_report_that_is_named(refused, capped, project, tmp_path):
    path = too_large(tmp_path / "run/report.json")
    assert f"report.json: {TOO_LARGE}" in refused("import", project, path, lowered=True)
    path.write_text(deepened(engine.report(), 201))
    assert "report.json: it is nested more than 200" in refused("import", project, path)
    path.write_text(deepened(engine.report(), 200))
    assert capped("import", project, path, "--json").json["new_runs"] == 1


@pytest.fixture
def set_free_disk(project, monkeypatch):
    """Claimed, so that a guard that fails cannot fill the real disk."""
    usage = shutil.disk_usage(project)
    return lambda free: monkeypatch.setattr(
        shutil, "disk_usage", lambda _: usage._replace(free=free)
    )


@pytest.mark.parametrize("in_a_folder", [False, True])
@pytest.mark.parametrize(
    ("stated", "free", "cause"),
    [
        ({"run/report.json": 2**29 + 1}, 99 * GIB, "report.json: it is larger than 512 MiB"),
        ({"run/steps/a.png": 50 * GIB}, 99 * GIB, "sent.zip: it unpacks to more than 50 GiB"),
        ({"run/steps/a.png": 9 * GIB}, 8 * GIB, "sent.zip: it needs 9,216 MiB, more than the disk"),
    ],
    ids=["entry", "whole", "disk"],
)
def test_what_a_zip_says_it_holds(
    stated, free, cause, in_a_folder, campaign, refused, project, set_free_disk
):
    set_free_disk(free)
    members = {"run/report.json": REPORT, "run/steps/a.png": b"picture"}
    sent = archive(campaign / "sent.zip", members, stated)
    assert cause in refused("import", project, campaign if in_a_folder else sent)


def test_a_bundle_larger_than_the_free_disk(refused, project, tmp_path, set_free_disk):
    set_free_disk(2**20)
    bundle = too_large(tmp_path / "robot.nupkg")
    assert "robot.nupkg: it needs" in refused("import", project, bundle, "--as", "bundle")


def test_a_zip_that_understates_an_entry(refused, project, tmp_path):
    sent = understated(tmp_path / "sent.zip", {"run/report.json": REPORT}, "run/report.json")
    message = refused("import", project, sent)
    assert "run/report.json" in message
    assert "damaged in the archive" in message


@pytest.mark.parametrize("method", [zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA])
def test_a_method_that_would_unpack_without_bound(method, refused, project, tmp_path):
    sent = archive(tmp_path / "sent.zip", {"run/report.json": REPORT}, method=method)
    assert "report.json: it is not packed by the usual method" in refused("import", project, sent)


@pytest.mark.parametrize("name", ["../report.json", "/run/report.json", "C:\\run\\report.json"])
def test_an_entry_that_points_outside(name, refused, project, tmp_path):
    sent = archive(tmp_path / "sent.zip", {name: REPORT})
    assert "report.json: it points outside the archive" in refused("import", project, sent)


@pytest.mark.parametrize("kind", [[], ["--as", "bundle"]], ids=["evidence", "bundle"])
def test_no_link_is_followed(kind, campaign, capped, project, tmp_path):
    private = b"case_id,outcome\nfrom-outside,success\n"
    (tmp_path / "outside").mkdir()
    (tmp_path / "outside/t.csv").write_bytes(private)
    steps = min(campaign.rglob("steps"))
    links = {steps / "a.png": "outside/t.csv", campaign / "t.csv": "outside/t.csv"}
    links |= {campaign / "folder": "outside", campaign / "loop": "campaign"}
    for link, target in links.items():
        link.symlink_to(tmp_path / target)
    skipped = capped("import", project, campaign, *kind, "--json").json["skipped_files"]
    assert sum("never followed" in each["reason"] for each in skipped) == len(links)
    assert not any(b"from-outside" in path.read_bytes() for path in files_in(project))
