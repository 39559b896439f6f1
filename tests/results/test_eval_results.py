"""Inspect and promptfoo: unscored is no pass, and cached is no trial."""

import json
import warnings

import pytest
from support.status import codes, figures, take
from support.tables import give

from workbench.actions.importing.import_json import import_json
from workbench.base.errors import Refusal
from workbench.readers.results.inspect_archive import zipfile
from workbench.readers.tables.mapping import Mapping
from workbench.readers.tables.questions import NeedsAnswer

TOTALS = ("records", "passed", "failed", "errors", "skipped", "unscored")


def totals(plan):
    return tuple(import_json(plan)[name] for name in TOTALS)


def sample(name, epoch=1, **scores):
    return {"id": name, "epoch": epoch, "scores": {k: {"value": v} for k, v in scores.items()}}


def log(*samples, **changes):
    header = {"version": 2, "status": "success", "eval": {"task": "qa", "run_id": "r1"}}
    return header | {"results": {"total_samples": len(samples)}, "samples": samples} | changes


def write_eval(path, members, method=zipfile.ZIP_ZSTANDARD):
    with zipfile.ZipFile(path, "w", method) as archive, warnings.catch_warnings(action="ignore"):
        for name, content in members:
            archive.writestr(name, json.dumps(content))
    return path


SAMPLES = (
    sample("007", match=float("nan")),
    sample("007", 2, match="C") | {"error_retries": [{}], "events": [{"event": "model"}]},
    sample(2, match="P"),
    sample(3) | {"error": {"message": "boom"}},
    sample(4),
)


@pytest.mark.parametrize("method", [zipfile.ZIP_DEFLATED, zipfile.ZIP_ZSTANDARD])
def test_an_archive_and_its_json_twin_give_the_same_trials_once(session, tmp_path, method):
    members = [("header.json", log(*SAMPLES, samples=None))]
    members += [("samples/2_epoch_1.json", sample(2, match="C"))]  # Written again below.
    members += [(f"samples/{s['id']}_epoch_{s['epoch']}.json", s) for s in SAMPLES]
    assert totals(take(session, write_eval(tmp_path / "a.eval", members, method))) == (
        5,
        1,
        1,
        1,
        0,
        2,
    )
    passed = session.evidence.runs[-1]
    assert (passed.case_id, passed.trial, passed.retries, passed.model_calls) == (
        "qa/007",
        "2",
        1,
        1,
    )
    assert figures(session, "trials", "unverified", "failures") == (3, 1, 2)
    twin = give(session, json.dumps(log(*SAMPLES)), "a.json")
    assert (totals(twin), twin.adds_evidence) == ((5, 1, 1, 1, 0, 2), False)


def test_an_unfinished_log_is_read_from_its_journal_and_chunks(session, tmp_path):
    members = [
        ("_journal/start.json", {"version": 2, "eval": {"task": "qa"}}),
        ("_journal/summaries/1.json", [sample(1, match="I")]),
        ("samples/2_epoch_1/sample.json", sample(2, match=True)),
    ]
    plan = take(session, write_eval(tmp_path / "a.eval", members))
    assert totals(plan) == (2, 1, 1, 0, 0, 0)
    assert "did not finish" in plan.warnings[0]


def test_a_header_without_its_samples_gives_no_trial(session):
    plan = give(session, json.dumps(log(results={"total_samples": 3})), "a.json")
    assert (totals(plan), session.evidence.runs) == ((0,) * 6, ())
    assert "records 3 against 0" in plan.warnings[0]


def test_scorers_that_disagree_and_scores_that_are_numbers_are_asked_about(session):
    text = json.dumps(log(sample(1, exact="C", judge=0.7), sample(2, exact="I", judge=0.9)))
    with pytest.raises(NeedsAnswer, match="--scorer exact or --scorer judge"):
        give(session, text, "a.json")
    with pytest.raises(NeedsAnswer, match="--pass-mark"):
        give(session, text, "a.json", mapping=Mapping(scorer="judge"))
    give(session, text, "a.json", mapping=Mapping(scorer="judge", pass_mark=0.9))
    assert [run.reported for run in session.evidence.runs] == ["failure", "success"]


def test_a_score_edited_afterwards_is_a_correction_on_record(session):
    give(session, json.dumps(log(sample(1, match="I"))), "a.json")
    edited = sample(1) | {"scores": {"match": {"value": "C", "history": [{"value": "I"}]}}}
    plan = give(session, json.dumps(log(edited)), "b.json")
    assert "edited after the run" in plan.warnings[0]
    assert figures(session, "trials", "unverified") == (1, 1)
    assert "adverse-trial-replaced" in codes(session)


@pytest.mark.parametrize("samples", [[sample(None)], [sample(1, True)], [5], {"id": 1}])
def test_samples_that_cannot_be_told_apart_are_refused(session, samples):
    with pytest.raises(Refusal, match=r"a\.json: .*samples"):
        give(session, json.dumps(log(samples=samples)), "a.json")


def test_a_damaged_or_vast_archive_is_refused(session, tmp_path):
    path = write_eval(tmp_path / "a.eval", [("header.json", log())])
    path.write_bytes(path.read_bytes()[:-30])
    with pytest.raises(Refusal, match=r"a\.eval: it is cut short"):
        take(session, path)
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("header.json", "{}")
        archive.filelist[0].file_size = 2**30
    with pytest.raises(Refusal, match="larger than 512 MiB"):
        take(session, path)


def row(topic, success, provider="one", **more):
    return {"vars": {"topic": topic}, "success": success, "provider": {"id": provider}} | more


def output(*rows, **stats):
    return json.dumps({"evalId": "e1", "results": {"version": 3, "results": rows, "stats": stats}})


def test_promptfoo_tells_a_failed_assertion_from_an_error(session):
    text = output(
        row("a", True, latencyMs=1500, testCase={"description": "greets"}),
        row("a", False, failureReason=1, error="Expected x", testCase={"description": "greets"}),
        row("b", False, failureReason=2, error="Timed out"),
        row("c", True, response={"cached": True}),
        row("d", None),
        successes=2,
        failures=2,
    )
    plan = give(session, text, "report.json")
    assert totals(plan) == (5, 2, 1, 1, 0, 1)
    assert not any("disagree" in warning for warning in plan.warnings)
    first, second, _, unscored = session.evidence.runs
    assert unscored.unfinished
    assert (first.case_id, first.latency_s, second.case_id, second.trial) == (
        "greets",
        1.5,
        "greets",
        "2",
    )
    assert figures(session, "trials", "unverified") == (3, 1)


def test_only_the_chosen_provider_is_under_test(session):
    text = output(row("a", True), row("a", False, "two"))
    assert totals(give(session, text, "o.json"))[:3] == (2, 1, 1)
    assert figures(session, "trials", "unassigned_runs") == (0, 2)
    give(session, text, "o.json", mapping=Mapping(system="two"))
    assert figures(session, "trials", "failures", "unassigned_runs") == (1, 1, 0)
    with pytest.raises(NeedsAnswer, match="names no one pair"):
        give(session, text, "o.json", mapping=Mapping(system="3"))


@pytest.mark.parametrize(
    ("first", "second", "trials"),
    [
        ({"id": "r1", "latencyMs": 3}, {"id": "r1"}, 1),
        ({"response": {"raw": {"id": "c1"}}}, {"response": {"raw": {"id": "c1"}}, "cost": 1}, 1),
        ({"latencyMs": 3}, {"latencyMs": 3}, 1),
        ({"id": "r1", "latencyMs": 3}, {"id": "r2", "latencyMs": 3}, 2),
        ({"latencyMs": 3}, {"latencyMs": 4}, 2),
    ],
)
def test_a_new_eval_id_does_not_make_a_second_run(session, first, second, trials):
    give(session, output(row("a", True, **first)), "1.json")
    give(session, output(row("a", True, **second)).replace('"e1"', '"e2"'), "2.json")
    assert figures(session, "trials") == (trials,)


@pytest.mark.parametrize("failures", [0, 6])
def test_failures_that_only_promptfoos_totals_have_are_a_gap(session, failures):
    give(session, output(row("a", True), successes=1, failures=failures), "a.json")
    assert ("partial-export" in codes(session, "gap")) is bool(failures)


@pytest.mark.parametrize("was", ["I", "C"])
def test_a_failure_that_was_edited_to_a_pass_before_the_import_is_a_condition(session, was):
    edited = sample(1) | {"scores": {"match": {"value": "C", "history": [{"value": was}]}}}
    give(session, json.dumps(log(edited)), "a.json")
    assert ("adverse-trial-mapped-away" in codes(session)) is (was == "I")


@pytest.mark.parametrize("asserted", [False, True])
def test_so_is_one_that_a_person_passed_in_promptfoo(session, asserted):
    grades = [{"pass": asserted}, {"pass": True, "assertion": {"type": "human"}}]
    give(session, output(row("a", True, gradingResult={"componentResults": grades})), "a.json")
    assert ("adverse-trial-mapped-away" in codes(session)) is not asserted


@pytest.mark.parametrize(("inputs", "distinct"), [("aaa", 1), ("abc", 3)])
def test_samples_with_one_input_are_one_input(session, inputs, distinct):
    samples = (sample(n, match="C") | {"input": text} for n, text in enumerate(inputs))
    give(session, json.dumps(log(*samples)), "a.json")
    assert figures(session, "distinct_inputs") == (distinct,)
