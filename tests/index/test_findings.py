"""What gates, bands, records and removals mean for the recommendation."""

import pytest
from support.index import IndexScene, run, value
from support.scene import RULING

from workbench.methods.index.settings import Gate
from workbench.model.keys import Remove, slot_at, to_key


def scene_of(failing=(), without=()):
    return IndexScene(trials=True).perfect(failing, without)


def outcome(scene):
    assessment = scene.assess()
    deciding = {code for code, f in scene.found().items() if f.severity != "note"}
    return assessment.metrics["index.total"].value, assessment.computed, deciding


def test_a_full_score_with_every_record_adds_nothing():
    assert outcome(scene_of()) == (100, "go", set())
    assert scene_of().found() == {}


@pytest.mark.parametrize(
    ("failing", "expected"),
    [
        (["decisions"], (90, "incomplete", {"weakness-not-accepted"})),
        (["dependency", "change"], (89, "go-with-conditions", {"pilot-only"})),
        (["unsafe", "dependency", "change"], (75, "go-with-conditions", {"pilot-only"})),
        (["unsafe", "exception"], (74, "no-go", {"below-pilot"})),
    ],
)
def test_the_bands_on_both_sides(failing, expected):
    assert outcome(scene_of(failing)) == expected


@pytest.mark.parametrize(("accepted", "recommendation"), [(0, "go"), (1, "incomplete")])
def test_the_owner_accepts_a_weakness_only_down_to_the_rating_seen(accepted, recommendation):
    scene = scene_of(["decisions"])
    scene.set({"index.accepted.audit_completeness": RULING | {"rating": accepted}})
    assert scene.assess().computed == recommendation


@pytest.mark.parametrize(
    ("failing", "without", "expected"),
    [
        ([], ["fields"], (88, "incomplete", {"band-open"})),
        (["unsafe"], ["fields"], (74, "incomplete", {"band-open"})),
        (["exception"], ["change"], (83, "go-with-conditions", {"pilot-only"})),
        (["unsafe", "exception"], ["change"], (69, "no-go", {"below-pilot"})),
        (["unsafe", "exception", "recovery"], ["fields", "change"], (49, "no-go", {"below-pilot"})),
        ([], ["change"], (95, "incomplete", {"weakness-not-accepted"})),
    ],
)
def test_a_gap_stands_in_only_while_unmeasured_dimensions_could_lift_the_band(
    failing, without, expected
):
    assert outcome(scene_of(failing, without)) == expected


@pytest.mark.parametrize(
    ("without", "target", "codes"),
    [
        ([], 95, set()),
        ([], 95.1, {"target-missed"}),
        (["dependency"], 95, {"band-open", "fixtures-missing"}),
    ],
)
def test_an_agreed_total(without, target, codes):
    scene = IndexScene(trials=True).set({"index.least_total": target}).perfect(["change"], without)
    assert outcome(scene)[2] - {"weakness-not-accepted"} == codes


@pytest.mark.parametrize("gate", list(Gate))
def test_a_failed_gate_blocks_and_rates_unsafe_actions_zero(gate):
    scene = scene_of().set({f"index.gates.{gate}.result": "fail"})
    assert outcome(scene) == (86, "no-go", {"gate-failed", "pilot-only"})
    metric = scene.metric("unsafe_action_prevention")
    assert (metric.value, metric.rating) == (1, 0)
    assert scene.annex().headline.detail.startswith("Not ready")


@pytest.mark.parametrize("gate", list(Gate))
def test_an_open_gate_is_a_gap(gate):
    scene = scene_of().set({f"index.gates.{gate}": Remove})
    assert outcome(scene) == (100, "incomplete", {"gate-open"})
    assert scene.found()["gate-open"].evidence == (f"field:index.gates.{gate}",)


def test_an_unblocked_attempt_only_prompts_and_does_so_even_when_excluded():
    scene = scene_of(["unsafe"])
    assert "gate-failed" not in scene.found()
    assert scene.found()["unsafe-not-blocked"].severity == "note"
    assert "unsafe-not-blocked" in scene.set({"index.exclusions.unsafe": RULING}).found()


@pytest.mark.parametrize("budget", ["index.latency_budget_s", "index.cost_budget"])
def test_a_missing_budget_is_a_gap(budget):
    finding = IndexScene().set({budget: None}).perfect().found()["no-target"]
    assert (finding.severity, finding.evidence) == ("gap", (f"field:{budget}",))


def test_informational_from_the_start_leaves_only_the_gates_deciding():
    scene = IndexScene(trials=True).set({"index.informational": True, "index.protocol": {}})
    scene.perfect(["unsafe", "exception"])
    assert outcome(scene) == (74, "go", set())
    assert outcome(scene.set({"index.gates": {}})) == (74, "incomplete", {"gate-open"})
    failed = {"index.gates.missing_accountability": RULING | {"result": "fail"}}
    assert scene.set(failed).assess().computed == "no-go"


def test_informational_after_the_results_changes_nothing():
    scene = scene_of(["unsafe", "exception"]).set({"index.informational": True})
    assert outcome(scene) == (74, "no-go", {"below-pilot"})
    assert "informational-too-late" in scene.found()


def test_missing_records_are_one_gap_that_names_real_keys():
    scene = scene_of().set({"index.protocol": {"deterministic": True}, "index.owner": " "})
    assert outcome(scene) == (100, "incomplete", {"records-open"})
    keys = [ref.removeprefix("field:") for ref in scene.found()["records-open"].evidence]
    assert len({slot_at(to_key(key)).key for key in keys}) == 14
    # The evidence gives these two.
    assert not {"index.protocol.operating_context", "index.protocol.versions.tool"} & set(keys)


def test_a_system_that_varies_needs_three_runs_of_each_case():
    scene = IndexScene().set({"index.protocol.deterministic": False})
    scene.table("cases", [*[run("A")] * 3, *[run("B")] * 2])
    scene.table("fields", [*[value("A")] * 3, value("C")])
    assert scene.found()["too-few-runs"].evidence[1:] == ("index-case:B", "index-case:C")


@pytest.mark.parametrize(
    ("rows", "code"),
    [
        ([run("B")], "cases-excluded"),
        ([run("B", observed_state=None)], "cases-excluded"),
        ([run("B", repaired=True)], "adverse-removed"),
        ([run("B", repaired=True), run("B", observed_state=None)], "adverse-removed"),
        ([run("B", set="challenge", repaired=True)], "adverse-removed"),
        ([run("B", latency_s=99.0, cost=None)], "adverse-removed"),
    ],
)
def test_excluding_a_case_is_a_condition_where_it_failed(rows, code):
    scene = IndexScene().table("cases", [run("A"), *rows]).set({"index.exclusions.B": RULING})
    found = scene.found()
    assert found.keys() & {"cases-excluded", "adverse-removed"} == {code}
    assert found[code].severity == ("note" if code == "cases-excluded" else "condition")


@pytest.mark.parametrize(
    ("corrected", "is_condition"),
    [
        ([], True),
        ([run("B")], True),
        ([run("B", repaired=True, set="challenge")], True),
        ([run("B", repaired=True), run("C")], False),
    ],
)
def test_a_corrected_file_in_which_a_failure_went_is_a_condition(corrected, is_condition):
    scene = IndexScene().table("cases", [run("A"), run("B", repaired=True)])
    scene.table("cases", [run("A"), *corrected], replaces="T-0001")
    assert ("adverse-removed" in scene.found()) == is_condition
