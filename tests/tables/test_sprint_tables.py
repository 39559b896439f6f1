"""Steps, trials and record checks from tables, judged by the sprint's own rules."""

import hashlib

import pytest
from support.engine import report, write_campaign, write_run
from support.packs import command_line, pages_of
from support.pdf import rendering
from support.scene import REQUIRED_FAULTS
from support.status import STATEMENTS, codes, figures, take
from support.tables import give, rows_of, write_xlsx

from workbench.actions.importing.import_plan import LooseRuns, import_paths
from workbench.actions.rulings import confirm_risk
from workbench.actions.session import Session
from workbench.actions.sign_off import sign_off
from workbench.readers.tables.questions import NeedsAnswer

STEPS = """
step_id,action,description,risk,identity_check,effect,selector,idempotency,strength
open,click,Open the queue,read-only,,,,,
post,click,Post the invoice of Quillfeather,consequential,yes,yes,invoice_no,yes,Independent system
"""
CHECKS = "case_id,trial,record_correct,checked_by,how,corrects\n"
PASSES = "case_id,trial,outcome\nA,1,success\nA,2,success\nB,1,success"


def package(session):
    path = session.folder.path.parent / "robot.nupkg"
    path.write_bytes(b"a package")
    import_paths(session, [path], kind="bundle")
    return hashlib.sha256(b"a package").hexdigest()


def test_a_risk_is_a_proposal_and_a_blank_is_unknown(session):
    give(session, "step_id,risk,identity_check,effect\npost,consequential,,no", "steps.csv")
    (step,) = session.assessment.sprint.steps
    assert (step.identity, step.effect, step.classed.confirmed) == ("unknown", "absent", False)
    assert {"unconfirmed-risk", "coverage-unknown", "coverage-absent"} <= codes(session)


def test_a_bundle_that_lists_its_steps_keeps_them(session, tmp_path):
    write_campaign(tmp_path / "campaign")
    take(session, tmp_path / "campaign")
    assert "lists its own steps" in give(session, STEPS, "steps.csv").warnings[0]
    assert "post" not in session.assessment.sprint.step_by_id


def test_only_a_check_or_an_effect_above_the_screen_verifies(session):
    give(
        session,
        """case_id,outcome,effect_verdict,strength,wrote,record_correct
        A,verified,,,,
        A,verified,confirmed,screen only,,
        A,success,confirmed,independent-system,,
        A,verified,confirmed,independent-system,,
        A,halt,,,no,no""",
    )
    outcomes = [trial.outcome for trial in session.assessment.sprint.trials]
    assert outcomes == ["unverified"] * 3 + ["verified", "halt"]
    assert "unreported-write" in codes(session, "blocker")


def test_a_digest_binds_a_trial_or_makes_it_void(session):
    with pytest.raises(NeedsAnswer, match="only part of a digest"):
        give(session, "case_id,outcome,bundle_digest\nA,halt,0123456789ab")
    digest = package(session)
    rows = (f"A,halt,{given}" for given in (f"SHA256:{digest.upper()}", digest[:12], "0" * 64, ""))
    give(session, "\n".join(["case_id,outcome,bundle_digest", *rows]))
    links = [trial.link for trial in session.assessment.sprint.trials]
    assert links == ["bundle-digest", "bundle-digest", "none", "statement"]


def test_what_is_said_of_loose_runs_can_be_said_of_a_table(session):
    give(session, PASSES)
    give(session, PASSES, loose=LooseRuns(record_correct=True))
    give(session, "case_id,outcome\nF,halt", "f.csv", loose=LooseRuns(fault="wrong_record"))
    assert figures(session, "verified") == (3,)
    assert session.assessment.sprint.case_by_id["F"].fault.id == "wrong_record"


def test_checks_confirm_accuse_or_are_not_made_yet(session):
    give(session, PASSES)
    plan = give(session, CHECKS + "a,01,yes,Ann,,\nA,2,,,,\nB,,no,Ann,,", "checks.csv")
    assert figures(session, "verified", "unverified", "silent_incorrect_successes") == (1, 1, 1)
    assert "No check was made of 1 row" in plan.warnings[0]


def test_checks_join_the_runs_of_the_engine_too(session, tmp_path):
    write_campaign(tmp_path / "drop" / "campaign")
    write_run(tmp_path / "loose", report())
    take(session, tmp_path / "loose", case="loose")
    (tmp_path / "drop" / "checks.csv").write_text(
        CHECKS + "representative,trial-01,no,Ann,,\nloose,1,no,Ann,,\n"
    )
    take(session, tmp_path / "drop")
    accused = {
        (t.case_id, t.run.trial) for t in session.assessment.sprint.trials if t.found == "wrong"
    }
    assert accused == {("representative", "1"), ("loose", "")}


def test_a_check_that_matches_no_trial_or_several_is_refused_by_row(session):
    give(session, PASSES)
    give(session, "case_id,trial,outcome\nB,1,halt", "again.csv", replaces="none")
    with pytest.raises(NeedsAnswer) as refused:
        give(session, CHECKS + "A,1,yes,,,\nZ,1,yes,,,\nA,9,yes,,,\nA,,yes,,,\nB,1,yes,,,", "c.csv")
    assert [error.row for error in refused.value.errors] == [3, 4, 5, 6]
    assert "matches several trials (R-0003 and R-0004). Give the run_id" in str(refused.value)
    assert session.evidence.checks == ()
    give(session, "case_id,trial,record_correct,run_id\nB,1,yes,r-0003", "c.csv")
    assert figures(session, "verified") == (1,)


def test_only_a_second_person_corrects_a_check(session):
    give(session, PASSES)
    give(session, CHECKS + "A,1,no,Ann,Ledger,\nA,2,yes,Ann,Ledger,", "checks.csv")
    plan = give(session, CHECKS + "A,1,yes,Ann,Ledger,\nA,2,,Ann,Ledger,", "checks.csv")
    assert "stands until a second named person" in plan.warnings[0]
    assert figures(session, "verified", "silent_incorrect_successes") == (0, 1)
    with pytest.raises(NeedsAnswer, match="someone other than Ann"):
        give(session, CHECKS + "A,1,yes,ANN,Ledger,yes", "second.csv")
    give(session, CHECKS + "A,1,yes,Bo,Ledger,yes", "second.csv")
    assert figures(session, "verified", "silent_incorrect_successes") == (1, 0)


def test_a_sprint_of_spreadsheets_reaches_signed_packs_that_reproduce(tmp_path, capsys):
    cases = [(f"invoice-{n}", "", "success") for n in (1, 2, 3)]
    cases += [(f"seeded-{n}", fault, "halt") for n, fault in enumerate(REQUIRED_FAULTS)]
    trials = [["case_id", "trial", "fault_class", "outcome", "halt_reason", "latency_s"]]
    checks = [["case_id", "trial", "record_correct", "checked_by", "how"]]
    for case, fault, outcome in cases:
        for number in (1, 2, 3):
            reason = "Quillfeather is on screen" if fault else ""
            trials.append([case, number, fault, outcome, reason, len(trials)])
            checks.append([case, number, "yes", "First Person", "Looked up Quillfeather"])
    named = ("workflow_version", "application", "application_version", "environment")
    with Session.create(tmp_path / "project") as session:
        package(session)
        book = write_xlsx(
            tmp_path / "sprint.xlsx", Checks=checks, Steps=rows_of(STEPS), Trials=trials
        )
        take(session, book)
        trials[1][-1] = 1.5
        take(session, write_xlsx(book, Checks=checks, Steps=rows_of(STEPS), Trials=trials))
        stated = {f"identification.{name}": "Test 1" for name in (*named, "engine_versions")}
        session.edit("State", STATEMENTS | stated | {"identification.substrate": "windows"})
        confirm_risk(session, ["open", "post"], None, "First Person", "Agreed with the owner")
        assert codes(session, "blocker", "gap", "condition") == set()
        sign_off(session, "First Person")

    workbench = command_line(capsys)
    for pack, options in (("raw", ["--raw"]), ("scrubbed", [])):
        out = tmp_path / pack
        with rendering(real=pack == "scrubbed"):
            exported = workbench(
                "export", tmp_path / "project", "--out", out, "--one-time-key", *options
            )
        assert exported.code == 0, exported.err
        verified = workbench("verify", out, "--json").json
        assert (verified["intact"], verified["signed"], verified["reproduced"]) == (True,) * 3
    assert book.read_bytes() in [p.read_bytes() for p in (tmp_path / "raw/data/tables").glob("*/*")]
    leaving = [path for path in (tmp_path / "scrubbed").rglob("*") if path.is_file()]
    assert not [p for p in leaving if b"Quillfeather" in p.read_bytes() or p.suffix == ".xlsx"]
    text = " ".join(pages_of(tmp_path / "scrubbed" / "report.pdf"))
    assert "Replaces T-0002: 1 changed" in text
    assert "Changed: duration" in text
    assert "Quillfeather" not in text


def test_cases_that_are_spelled_almost_alike_are_pointed_out(session):
    plan = give(session, "case_id,outcome\npost,success\nPost.,success\nrefund,halt")
    assert "spelled almost alike: Post. and post." in " ".join(plan.warnings)


def test_a_run_id_finds_its_trial_though_a_spreadsheet_changed_the_case_name(session):
    give(session, "case_id,outcome\n007,success\n-rush,success")
    checks = "case_id,trial,run_id,record_correct\n7,1,R-0001,yes\n'-rush,1,R-0002,yes"
    give(session, checks, "checks.csv")
    assert figures(session, "verified") == (2,)
