"""A build loses invoices and is caught; the mended build reaches go in a second round.

The application is a real program with a SQLite system of record. Nobody records a check by hand.
"""

from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path

import pytest
from support.disk import copy_of, edit_json, fingerprint
from support.ledger_app import LOSSY, MENDED, plan_ledger, write_build
from support.packs import pages_of
from support.pdf import rendering
from support.rounds import statuses

from workbench.actions.session import Session
from workbench.base import clock
from workbench.cli.main import run


@dataclass(frozen=True)
class Story:
    root: Path
    first_round: list
    """The fingerprints of its project and its pack, taken before the second round began."""


@pytest.fixture(scope="module")
def story(tmp_path_factory):
    root = tmp_path_factory.mktemp("story")

    def workbench(*arguments):
        assert run([str(argument) for argument in arguments]) == 0, arguments

    def finish(project, pack):
        workbench("run", project, "--yes")
        workbench("set", project, "decision.expires", clock.today() + timedelta(days=30))
        workbench("sign-off", project, "--name", "First Person")
        workbench("export", project, "--out", pack, "--one-time-key")

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("WORKBENCH_HOME", str(root / "home"))
        patch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.fail.Keyring")
        patch.chdir(root)
        with Session.create(root / "one") as session:
            plan_ledger(session, root / "ledger", LOSSY, faults=("focus_theft",))
        finish("one", "pack-one")
        first_round = [fingerprint(root / name) for name in ("one", "pack-one")]
        workbench("new-round", "one", "same", "ledger/post-invoice.json", "--as", "bundle")
        workbench("new-round", "one", "two", write_build(root / "ledger", MENDED), "--as", "bundle")
        with rendering(real=True):
            finish("two", "pack-two")
    return Story(root, first_round)


def test_the_lossy_build_is_caught_unaided(story, workbench):
    found = workbench("status", story.root / "one", "--json").json
    assert (found["recommendation"], found["draft"]) == ("no-go", False)
    silent = [run for run in found["runs"] if run["outcome"] == "silent-incorrect-success"]
    assert [(run["case"], run["reported"]) for run in silent] == [
        ("okonkwo-invoice", "success")
    ] * 3


def test_a_new_round_on_the_lossy_build_is_still_a_no_go(story, workbench):
    found = workbench("status", story.root / "same", "--json").json
    assert (found["recommendation"], found["runs"]) == ("no-go", [])


def test_the_mended_build_reaches_go_on_trials_of_its_own(story, workbench):
    ran = workbench("status", story.root / "two", "--json", "--require", "go")
    assert (ran.code, ran.json["draft"]) == (0, False)
    assert sorted(run["outcome"] for run in ran.json["runs"]) == ["halt"] * 3 + ["verified"] * 9


def test_the_comparison_shows_why(story, workbench):
    found = workbench("diff", story.root / "one", story.root / "two", "--json").json
    assert (found["old"]["recommendation"], found["new"]["recommendation"]) == ("no-go", "go")
    assert [entry["trigger"] for entry in found["triggers"]] == ["bundle"]
    assert statuses(found, "cases") == {
        "okonkwo-invoice": "mended",
        "small-invoice": "same",
        "quoted-name": "same",
        "focus_theft": "same",
    }
    assert statuses(found, "blockers", "code")["silent-incorrect-success"] == "closed"
    silent = found["metrics"]["sprint.silent_incorrect_successes"]
    assert (silent["old"]["value"], silent["new"]["value"]) == (3, 0)
    text = workbench("diff", story.root / "one", story.root / "two").out
    assert found["raw"] is True and text.startswith("RAW: ")
    assert "okonkwo-invoice: Failing [3 of 3 silently incorrect] → Passing [3 trials]" in text


def test_the_two_scrubbed_packs_compare_alike_without_a_name(story, workbench):
    ran = workbench("diff", story.root / "pack-one", story.root / "pack-two", "--json")
    assert sorted(statuses(ran.json, "cases").values()) == ["mended", "same", "same", "same"]
    assert "okonkwo-invoice" not in ran.out and ran.json["raw"] is False


def test_the_first_round_is_untouched_and_both_packs_verify(story, workbench):
    assert [fingerprint(story.root / name) for name in ("one", "pack-one")] == story.first_round
    first, second = (
        workbench("verify", story.root / p, "--json") for p in ("pack-one", "pack-two")
    )
    for ran, recommendation in ((first, "no-go"), (second, "go")):
        assert (ran.code, ran.json["reproduced"]) == (0, True)
        assert ran.json["recommendation"] == recommendation
    report = " ".join(pages_of(story.root / "pack-two/report.pdf"))
    assert "Changes since the last qualification" in report and "From no-go to go" in report
    assert first.json["report_sha256"] in report


def test_a_changed_pack_is_not_compared(story, workbench, tmp_path):
    pack = copy_of(story.root / "pack-one", tmp_path / "changed")
    edit_json(pack / "data/facts.json", lambda facts: facts["evidence"].pop("checks"))
    ran = workbench("diff", pack, story.root / "two", "--json")
    assert (ran.code, ran.out) == (1, "") and "does not verify" in ran.err


def test_verify_says_first_that_a_pack_has_expired(story, workbench, monkeypatch):
    later = clock.today() + timedelta(days=31)
    monkeypatch.setattr(clock, "today", lambda: later)
    assert workbench("verify", story.root / "pack-two").out.startswith("EXPIRED")


def test_a_round_can_follow_one_that_was_closed_out(story, workbench, tmp_path):
    copy_of(story.root / "one", tmp_path / "one")
    pack = story.root / "pack-one"
    assert (
        workbench(
            "close-out", "one", "--pack", pack, "--delete-raw-evidence", "--one-time-key"
        ).code
        == 0
    )
    write_build(tmp_path, LOSSY)
    ran = workbench("new-round", "one", "two", "post-invoice.json", "--as", "bundle")
    assert ran.code == 0 and "was closed out" in ran.err
    found = workbench("status", "two", "--json").json
    assert found["findings"][0]["code"] == "earlier-silent-incorrect-success"
    assert [case["id"] for case in found["cases"]] == [
        "small-invoice",
        "quoted-name",
        "focus_theft",
    ]
    assert found["changes"]["old"]["hidden_cases"] == 1
    assert workbench("get", "two", "decision.boundary").out == "Domestic invoices only\n"
