"""The catalogue, repeatable evidence, and what a refused or stopped build leaves."""

import errno
import os
import subprocess
import sys
import tempfile

import pytest

from workbench.actions.session import Session
from workbench.base.errors import Cancelled, Refusal
from workbench.base.files import sha256_bytes
from workbench.base.paths import shipped
from workbench.base.progress import Progress
from workbench.samples import build, story
from workbench.samples.build import create_sample
from workbench.samples.catalog import samples, story_data

WRITE_EVIDENCE = """
import datetime, pathlib, sys
from workbench.base.progress import Progress
from workbench.samples.simulation import write_evidence
from workbench.samples.story import load_story
day = datetime.date(2030, 5, 17)
campaign = load_story("claims-citrix", day).campaign
write_evidence(campaign, pathlib.Path(sys.argv[1]), day, Progress())
"""


def python(code, *arguments, **variables):
    command = [sys.executable, "-c", code, *arguments]
    return subprocess.check_output(command, env=os.environ | variables, text=True)


@pytest.fixture
def short_story(monkeypatch):
    """invoice-posting with one case, which is quick to make. A test may change it further."""
    data = story_data("invoice-posting")
    data["campaign"]["cases"] = data["campaign"]["cases"][:1]
    monkeypatch.setattr(story, "story_data", lambda name: data)
    return data


def test_the_catalogue_lists_every_story_in_order():
    names = [sample.name for sample in samples()]
    assert names == [
        "invoice-posting",
        "claims-citrix",
        "refund-desk",
        "supplier-invoices",
        "support-assistant",
    ]
    assert set(names) == {path.stem for path in shipped("sample_projects").glob("*.toml")}
    assert all(sample.title and 0 < len(sample.summary) < 100 for sample in samples())


def test_the_catalogue_loads_nothing_heavy():
    code = "import sys, workbench.samples.catalog as c; c.samples(); print(*sys.modules)"
    loaded = set(python(code).split())
    assert "tomllib" in loaded
    assert loaded.isdisjoint({"PIL", "pydantic", "cryptography"})


def test_two_processes_write_the_same_evidence(tmp_path):
    def written(seed):
        folder = tmp_path / seed
        python(WRITE_EVIDENCE, str(folder), PYTHONHASHSEED=seed)
        return {
            path.relative_to(folder): sha256_bytes(path.read_bytes())
            for path in folder.rglob("*.*")
        }

    first = written("1")
    assert len(first) > 500
    assert first == written("2")


def test_the_recommendation_follows_the_evidence_and_not_the_name(tmp_path, short_story):
    short_story["campaign"]["strength"] = "screen-only"
    short_story["campaign"]["cases"][0]["incident"] = {"scenario": "partial_save", "at": "step_009"}
    create_sample("invoice-posting", tmp_path / "sample")
    with Session.open(tmp_path / "sample") as session:
        assert not session.read_only
        assert session.assessment.sign_off.recommendation == "no-go"
        assert session.assessment.metrics["sprint.silent_incorrect_successes"].value == 3


@pytest.mark.parametrize("name", ["payroll", "", "../sample_projects/refund-desk"])
def test_an_unknown_name_is_refused_with_the_known_ones(tmp_path, name):
    with pytest.raises(Refusal, match=r"There is no sample .* invoice-posting, claims-citrix"):
        create_sample(name, tmp_path / "sample")
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("place", "cause"),
    [(".", "already exists"), ("notes.txt", "already exists"), ("notes.txt/sample", "Could not")],
)
def test_an_occupied_path_is_refused_and_left_alone(tmp_path, place, cause):
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(Refusal, match=cause):
        create_sample("invoice-posting", tmp_path / place)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("notes.txt", "mine")]


@pytest.mark.parametrize("stage", ["Making trials", "Reading runs", "Copying evidence", "Saving"])
def test_a_cancel_leaves_nothing(tmp_path, monkeypatch, short_story, stage):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    progress = Progress(lambda now, *_: progress.cancel() if now == stage else None)
    with pytest.raises(Cancelled):
        create_sample("invoice-posting", tmp_path / "new" / "sample", progress)
    assert not any(tmp_path.iterdir())


def test_a_full_disk_is_refused_and_the_chosen_empty_folder_stays(tmp_path, monkeypatch):
    def full_disk(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(build, "write_evidence", full_disk)
    with pytest.raises(Refusal, match="No space left on device"):
        create_sample("invoice-posting", tmp_path)
    assert list(tmp_path.iterdir()) == []


def test_a_sample_that_cannot_be_signed_off_is_not_left_behind(tmp_path, short_story):
    with pytest.raises(Refusal, match="incomplete"):
        create_sample("invoice-posting", tmp_path / "sample")
    assert not any(tmp_path.iterdir())
