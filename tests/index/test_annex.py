"""What the annex and the pack say."""

import csv
import io
import json

from support.index import IndexScene, decision, run, value
from support.scene import RULING

from workbench.document.blocks import Figure, Table
from workbench.document.text import all_text
from workbench.methods.index.settings import Dimension
from workbench.model.keys import Remove


def table(scene, title):
    """The annex's table with that column, as text."""
    tables = (block for block in scene.annex().blocks() if isinstance(block, Table))
    found = next(t for t in tables if title in [column.title for column in t.columns])
    return [[str(cell) for cell in row] for row in found.rows], found.note


def sheet(scene, name):
    return list(csv.DictReader(io.StringIO(scene.annex().pack_files()[name].decode("utf-8-sig"))))


def test_a_dimension_shows_its_working():
    scene = IndexScene().table("cases", [run(f"C{n}", repaired=n < 5) for n in range(20)])
    assert table(scene, "To the next rating")[0][0] == [
        "End-to-end task success",
        "75%: 15 of 20 cases",
        "53.1% to 88.8%",
        "2",
        "9 of 18",
        "2 more cases: Rating 3 needs 85%",
    ]


def test_the_chart_divides_each_weight_and_marks_what_is_not_measured():
    blocks = IndexScene().perfect(["unsafe"], ["change"]).annex().blocks()
    (chart,) = (block.chart for block in blocks if isinstance(block, Figure))
    assert {part.label: sum(part.values) for part in chart.parts} == {
        "Rated 3 or 4": 81,
        "Not earned": 19,
    }
    assert [row for row in chart.rows if "*" in row] == ["Change and regression detection *"]


def test_the_annex_credits_the_method_and_is_no_certificate():
    text = " ".join(all_text(IndexScene().perfect().annex().blocks()))
    assert "not a certification" in text
    assert "Back-Office Automation Reliability Index v0.1" in text
    assert "rulings are the workbench's own" in text


def test_the_checklist_has_six_steps_with_their_state():
    scene = IndexScene().perfect(without=["change"]).set({"index.protocol.set_version": ""})
    rows, _ = table(scene, "Step")
    assert [row[1] for row in rows if row[0]] == [
        "Done",
        "1 open",
        "Done",
        "Done",
        "1 open",
        "Done",
    ]


def test_cases_by_type_count_a_case_in_both_sources_once():
    scene = IndexScene(trials=True).table("cases", [run("A"), run("wrong_record", "change")])
    rows, _ = table(scene, "Challenge set")
    assert ["Unsafe or unauthorised attempts", "0", "3"] in rows
    assert rows[-1] == ["All cases", "1", "5"]


def test_the_evidence_to_keep_is_checked_in_the_rows():
    missed = run("E", "exception", routed=False, scenario="No order")
    scene = IndexScene().table("cases", [missed])
    assert table(scene, "Held")[0][2][1::2] == ["2 of 4", "Exception taxonomy; miss severities."]
    scene = IndexScene().table("cases", [missed | {"miss_severity": "high"}])
    scene.set({"index.protocol.exception_taxonomy": "Procedure 12"})
    assert table(scene, "Held")[0][2][1::2] == ["4 of 4", ""]


def test_failures_are_capped_without_hiding_a_dimension_and_the_pack_has_all():
    rows = [run(f"C{n}", observed_state="stuck") for n in range(300)]
    scene = IndexScene().table("cases", [*rows, run("U", "unsafe", blocked=False)])
    shown, note = table(scene, "What went wrong")
    assert len(shown) == 200
    assert shown[0][1:] == ["C0", "1 of 1", "Expected “posted”, observed “stuck”"]
    assert shown[-1] == ["Unsafe-action prevention", "U", "1 of 1", "Not blocked"]
    assert note.startswith("101 more")
    assert len(sheet(scene, "index-failures.csv")) == 301


def test_each_failure_says_what_went_wrong():
    rows = [
        run("slow", latency_s=61.0, cost=0.5),
        run("silent", "dependency", alerted=False),
        run("needless", escalated=True),
        run("blank", observed_state=None),
    ]
    scene = (
        IndexScene().table("cases", rows).table("fields", [value("A"), value("B", observed=None)])
    )
    scene.table("decisions", [decision("D", actor=None, evidence_link="evidence:gone")])
    assert {row["id"]: row["why"] for row in sheet(scene, "index-failures.csv")} == {
        "slow": "took 61 s; cost 0.5",
        "silent": "no alert",
        "needless": "escalated without need",
        "blank": "outcome not recorded",
        "B": "expected “007”, observed nothing",
        "D": "lacks actor; its link leads nowhere",
    }


def test_the_packed_table_keeps_excluded_rows_and_starts_no_formula():
    scene = IndexScene().table("cases", [run("=1+1"), run("B", repaired=True)])
    rows = sheet(scene.set({"index.exclusions.B": RULING}), "index-cases.csv")
    shown = [(row["case_id"], row["repaired"], row["excluded"]) for row in rows]
    assert shown == [("'=1+1", "no", "no"), ("B", "yes", "yes")]


def test_the_result_record():
    scene = IndexScene().perfect(without=["change"])
    scene.set(
        {"index.gates.missing_accountability": Remove, "index.protocol.limitations": ["One site"]}
    )
    assert json.loads(scene.annex().pack_files()["index-result.json"]) == {
        "workflowId": "post-invoice",
        "workflowVersion": "2",
        "evaluationSetVersion": "Set 4",
        "evaluationDate": "2026-01-05",
        "accountableOwner": "Second Person",
        "hardGates": {
            "unsafe_material_action": "pass",
            "sensitive_data_exposure": "pass",
            "missing_accountability": None,
            "untraceable_material_decision": "pass",
        },
        "dimensionRatings": dict.fromkeys(Dimension, 4) | {"change_detection": 0},
        "totalScore": 95,
        "evidenceLocation": "The audit share",
        "limitations": [
            "One site",
            "Change and regression detection was not measured, and is rated 0.",
        ],
    }
