"""Changed, cut and missing files, and what a later copy does and does not put right."""

import json
import shutil

import pytest
from support import engine
from support.disk import copy_of, edit_json, files_in, truncate, zip_of
from support.status import codes, figures, message, only_run, status, take

from workbench.actions.session import Session

TRIAL = "cases/representative/trial-01/"
SOUND = {"missing-side-file"}


def change(path):
    if path.suffix == ".png":
        path.write_bytes(b"another picture")
    elif path.name == "manifest.json":
        edit_json(path, {"content_digest": "0" * 64})
    else:
        edit_json(path, {"name": "edited", "run_id_sha256": "edited", "model_calls": 7})


def delete(path):
    path.unlink()


def open_kinds(session):
    return {problem.kind for problem in session.evidence.open_problems()} - SOUND


def summary(session):
    found = status(session)
    deciding = codes(session, "blocker", "gap", "condition")
    return found["bundle_digest"], len(found["bundles"]), found["metrics"], deciding


def listed_files(generation):
    home = "artifacts/" if generation == "C" else ""
    names = ["bundle/workflow.json", "bundle/templates/save.png"]
    names += [TRIAL + "run/report.json", TRIAL + "oracle.json"]
    if generation == "C":
        return [*(home + name for name in (*names, TRIAL + "outcome.json")), "manifest.json"]
    return names


@pytest.mark.parametrize("damage", [change, truncate, delete])
@pytest.mark.parametrize(("generation", "name"), [(g, n) for g in "CD" for n in listed_files(g)])
def test_damage_is_named_and_only_a_good_copy_mends_it(session, tmp_path, generation, name, damage):
    good = tmp_path / "good"
    engine.write_campaign(good, generation)
    bad = copy_of(good, tmp_path / "bad")
    damage(bad / name)
    # With nothing else to list it, a campaign's unreadable bundle is simply no bundle.
    unlisted = (generation, name) == ("D", "bundle/workflow.json") and damage is not change
    expected = "missing-file" if damage is delete else "changed-hash"
    for source in (bad, bad, zip_of(bad, tmp_path / "again.zip")):
        take(session, source)
        assert f"bad/{name}" in message(session, "unreadable-bundle" if unlisted else expected)
        assert status(session)["recommendation"] == ("incomplete" if unlisted else "no-go")

    take(session, zip_of(good, tmp_path / "resent.zip", "other name/"))
    assert open_kinds(session) == set()
    assert "evidence-mended" in codes(session)
    with Session.create(tmp_path / "clean") as clean:
        take(clean, good)
        assert summary(session) == summary(clean)
        assert len(session.evidence.runs) == 3


@pytest.mark.parametrize("name", ["campaign-summary.json", "qualification/result.json"])
def test_a_cut_list_is_a_gap_until_it_comes_whole(session, tmp_path, name):
    engine.write_campaign(tmp_path / "good")
    truncate(copy_of(tmp_path / "good", tmp_path / "bad") / name)
    take(session, tmp_path / "bad")
    assert "cut short" in message(session, "unreadable-file")
    take(session, tmp_path / "good")
    assert open_kinds(session) == set()


def test_a_bad_copy_after_a_good_one_replaces_nothing(session, tmp_path):
    engine.write_campaign(tmp_path / "good")
    change(copy_of(tmp_path / "good", tmp_path / "bad") / TRIAL / "run/report.json")
    take(session, tmp_path / "good")
    take(session, tmp_path / "bad")
    assert figures(session, "trials", "model_calls") == (3, 0)
    assert codes(session, "blocker") == {"changed-hash"}


def test_swapped_reports_are_put_back(session, tmp_path):
    engine.write_campaign(tmp_path / "good")
    first, second = copy_of(tmp_path / "good", tmp_path / "bad").glob("cases/rep*/*/run/*.json")
    one, other = first.read_bytes(), second.read_bytes()
    first.write_bytes(other)
    second.write_bytes(one)
    take(session, tmp_path / "bad")
    assert codes(session, "blocker") == {"changed-hash"}
    take(session, tmp_path / "good")
    assert (figures(session, "trials"), codes(session, "blocker")) == ((3,), set())


def test_a_changed_bundle_is_not_left_under_qualification(session, tmp_path):
    sealed = engine.write_campaign(tmp_path / "good")
    bad = copy_of(tmp_path / "good", tmp_path / "bad")
    edit_json(bad / "bundle/workflow.json", lambda data: data["steps"][2].update(risk="reversible"))
    (bad / TRIAL / "oracle.json").unlink()
    take(session, bad)
    take(session, sealed.folder)
    assert status(session)["bundle_digest"] == sealed.digest
    assert codes(session, "blocker") == {"missing-file"}


def test_a_bad_signature_does_not_wear_off_with_repetition(session, tmp_path):
    folder = engine.write_campaign(tmp_path / "campaign").folder
    block = json.loads((folder / "workflow.json").read_bytes())["qualification"]
    block["cases"][0]["results"][0]["status"] = "passed"
    engine.write_bundle(folder, qualification=block)
    for source in (folder.parent, folder.parent, folder):
        take(session, source)
        assert "bad-signature" in codes(session, "blocker")


def test_a_changed_trial_taken_out_of_its_campaign_stays_changed(session, tmp_path):
    engine.write_campaign(tmp_path / "bad")
    change(tmp_path / "bad" / TRIAL / "oracle.json")
    take(session, tmp_path / "bad")
    take(session, tmp_path / "bad" / TRIAL)
    assert codes(session, "blocker") == {"changed-hash"}


@pytest.mark.parametrize("lost", ["run/report.json", "oracle.json", ""])
@pytest.mark.parametrize("lists", [["qualification/result.json"], []])
def test_a_rerun_in_the_same_folder_does_not_stand_in(session, tmp_path, lost, lists):
    root = tmp_path / "campaign"
    engine.write_campaign(root, certified=False)
    for name in lists:
        (root / name).unlink()
    (shutil.rmtree if not lost else delete)(root / TRIAL / lost)
    take(session, root)
    shutil.rmtree(root)
    engine.write_campaign(root)
    take(session, root)
    assert codes(session, "blocker") == {"missing-file"}


def test_a_lost_trial_can_be_sent_on_its_own(session, tmp_path):
    engine.write_campaign(tmp_path / "campaign", "C")
    shutil.move(tmp_path / "campaign/artifacts" / TRIAL, tmp_path / "late")
    take(session, tmp_path / "campaign")
    assert codes(session, "blocker") == {"missing-file"}
    take(session, tmp_path / "late")
    assert (figures(session, "trials"), open_kinds(session)) == ((3,), set())


def test_a_trial_with_only_its_oracle_left_still_shows(session, tmp_path):
    engine.write_campaign(tmp_path / "campaign")
    shutil.rmtree(tmp_path / "campaign" / TRIAL / "run")
    take(session, tmp_path / "campaign/cases")
    assert "trial-01/run/report.json" in message(session, "unreadable-run")


@pytest.mark.parametrize(
    ("folder", "left"),
    [
        ("killed", "checkpoints/step_0000_open.json"),
        ("killed", ".durable_run.claim"),
        ("trial-04/run", "steps/save.png"),
    ],
)
def test_a_run_that_was_killed_before_its_report_shows(session, tmp_path, folder, left):
    engine.write_run(tmp_path / "runs/whole", engine.report())
    (tmp_path / "runs" / folder / left).parent.mkdir(parents=True)
    (tmp_path / "runs" / folder / left).write_text("{}")
    take(session, tmp_path / "runs")
    assert f"runs/{folder}/report.json" in message(session, "unreadable-run")


def test_one_cut_loose_run_stops_no_other_and_is_mended_under_any_name(session, tmp_path):
    for name in ("one", "two"):
        engine.write_run(tmp_path / "runs" / name, engine.report())
    whole = copy_of(tmp_path / "runs/one", tmp_path / "sent again")
    truncate(tmp_path / "runs/one/report.json")
    take(session, tmp_path / "runs")
    assert only_run(session)["path"] == "runs/two"
    assert "‘runs/one/report.json’: it is cut short" in message(session, "unreadable-run")
    engine.write_run(tmp_path / "runs/one", engine.report())
    take(session, tmp_path / "runs")
    assert open_kinds(session) == {"unreadable-run"}
    take(session, whole)
    assert open_kinds(session) == set()


@pytest.mark.parametrize("generation", "AD")
@pytest.mark.parametrize(
    ("name", "code"), [("report.json", "changed-hash"), ("seal.json", "bad-signature")]
)
def test_a_sealed_run(session, tmp_path, generation, name, code):
    engine.write_run(tmp_path / "good", engine.report(generation), seal=True)
    change(copy_of(tmp_path / "good", tmp_path / "bad") / name)
    take(session, tmp_path / "bad")
    assert codes(session, "blocker") == {code}
    take(session, tmp_path / "good")
    assert codes(session, "blocker") == set()
    assert [run.model_calls for run in session.evidence.runs] == [0]


@pytest.fixture
def two_stories(tmp_path):
    """One run id, reported once as a halt and once as verified."""
    truth = engine.report(ending="halt")
    engine.write_run(tmp_path / "halted", truth)
    engine.write_run(tmp_path / "sealed", truth, seal=True)
    engine.write_run(tmp_path / "edited", engine.report(run_id_sha256=truth["run_id_sha256"]))
    return tmp_path


def test_two_reports_of_one_run_block_until_one_is_vouched_for(session, two_stories):
    take(session, two_stories / "edited")
    for name in ("halted", "edited", "halted"):
        take(session, two_stories / name)
        assert codes(session, "blocker") == {"changed-hash"}
    take(session, two_stories / "sealed")
    assert (only_run(session)["outcome"], codes(session, "blocker")) == ("halt", set())


@pytest.mark.parametrize("order", [("edited", "sealed"), ("sealed", "edited")])
def test_the_sealed_report_is_the_one_that_counts(session, two_stories, order):
    take(session, *(two_stories / name for name in order))
    assert only_run(session)["outcome"] == "halt"
    assert "evidence-mended" in codes(session)
    reports = [file.path for file in session.folder.files() if file.role == "report"]
    assert reports == ["sealed/report.json"]


def test_changed_line_endings_are_explained(session, tmp_path):
    engine.write_campaign(tmp_path / "campaign")
    for path in files_in(tmp_path / "campaign"):
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    take(session, tmp_path / "campaign")
    assert "only its line endings differ" in message(session, "changed-hash")
