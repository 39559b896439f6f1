"""Drawing, blinding and reading back."""

from collections import Counter

import openpyxl
import pytest
from support.packs import command_line

from workbench.actions.session import Session
from workbench.base.errors import Refusal
from workbench.methods.pilot.actions import blinded_sheets
from workbench.methods.pilot.actions.sampling import (
    SamplePlan,
    allocate,
    assign_reviewers,
    assignment_of,
    draw,
    draw_sample,
)

POPULATION = [
    {"item_id": f"{n:04}", "stratum": "rare" if n < 40 else "common", "content": f"={n}+1"}
    for n in range(400)
]
PLAN = SamplePlan("claims", 65, 7, {"rare": 4})
SIX = [f"Person {n}" for n in range(6)]


def cells(path):
    rows = list(openpyxl.load_workbook(path).active.iter_rows(min_row=4, values_only=True))
    return [dict(zip(rows[0], row, strict=True)) for row in rows[1:]]


def fill(path, answer):
    book = openpyxl.load_workbook(path)
    header, *rows = book.active.iter_rows(min_row=4)
    for row in rows:
        named = {name.value: cell for name, cell in zip(header, row, strict=True)}
        for name, value in answer({n: cell.value for n, cell in named.items()}).items():
            named[name].value = value
    book.save(path)
    return path


def test_a_draw_oversamples_and_weights_back_to_the_population():
    sample = draw(POPULATION, PLAN, {})
    assert Counter((i["stratum"], i["split"], i["weight"]) for i in sample) == {
        ("common", "test", 10): 36,
        ("common", "development", 40): 9,
        ("rare", "test", 2.5): 16,
        ("rare", "development", 10): 4,
    }
    assert sample == draw(POPULATION[::-1], PLAN, {})
    assert sample != draw(POPULATION, SamplePlan("claims", 65, 8, {"rare": 4}), {})


def test_a_stratum_that_runs_out_is_taken_whole():
    plan = SamplePlan("claims", 50, 1, {"rare": 100})
    assert allocate({"rare": 5, "one": 100, "two": 201}, plan) == {"rare": 5, "one": 15, "two": 30}


def test_no_cluster_is_cut_and_an_item_keeps_its_split_across_lanes():
    population = [item | {"cluster": str(int(item["item_id"]) // 20)} for item in POPULATION]
    sample = draw(population, SamplePlan("claims", 200, 1), {})
    assert len({(i["cluster"], i["split"]) for i in sample}) == len({i["cluster"] for i in sample})
    used = {item["item_id"]: item["split"] for item in sample}
    again = draw(POPULATION, SamplePlan("tone", 200, 2), used)
    assert all(used.get(item["item_id"], item["split"]) == item["split"] for item in again)


@pytest.mark.parametrize(
    ("rows", "plan", "cause"),
    [
        (POPULATION, SamplePlan("claims", 401, 1), "cannot be drawn"),
        (POPULATION, SamplePlan("claims", 8, 1), "too few items of rare"),
        (POPULATION, SamplePlan("claims", 50, 1, {"scarce": 2}), "no stratum"),
        (POPULATION, SamplePlan("claims", 50, 1, {"rare": float("nan")}), "above 0"),
        (POPULATION * 2, PLAN, "row 402: its item is in row 2 too"),
        ([{"id": "1"}], PLAN, "needs the columns item_id"),
    ],
)
def test_a_bad_draw_is_refused_and_changes_nothing(pilot, rows, plan, cause):
    with pytest.raises(Refusal, match=cause):
        draw_sample(pilot.session, pilot.write(rows), plan)
    assert not pilot.session.evidence.tables


def test_arms_are_even_and_follow_the_seed():
    names = [f"Person {n}" for n in range(13)]
    arms = assignment_of(names, 3).arms
    assert sorted(Counter(arms.values()).values()) == [4, 4, 5]
    assert arms == assignment_of(names[::-1], 3).arms != assignment_of(names, 4).arms
    with pytest.raises(Refusal, match="at least six"):
        assignment_of(names[:5], 3)


@pytest.mark.parametrize("replaces", ["T-0001", "none"])
def test_from_population_to_weighted_results(pilot, capsys, tmp_path, replaces):
    workbench, project = command_line(capsys), pilot.register().session.folder.path
    pilot.session.close()

    def ok(*arguments):
        ran = workbench(*arguments)
        assert ran.code == 0, ran.err
        return ran

    drawing = ["pilot", "sample", project, pilot.write(POPULATION), "--lane", "claims"]
    drawing += ["--size", 65, "--seed", 7, "--oversample", "rare=4"]
    assert "rare: 16 for the test and 4 for development, of 40" in ok(*drawing).out
    assert workbench(*drawing).code == 2

    ok("pilot", "rating-sheets", project, "First", "Second", "--out", tmp_path / "sheets")
    sheets = sorted((tmp_path / "sheets").iterdir())

    def truth(row):
        return "007" if int(row["content"][1:-2]) < 40 else "7"

    for sheet in sheets:
        fill(sheet, lambda row: {"outcome": truth(row), "ambiguous": "no", "reason": "Plain"})
    assert ok("pilot", "read-sheets", project, *sheets).out.strip() == "Read 130 ratings."

    ok("pilot", "items", project, "--out", tmp_path / "items.xlsx")
    ok(
        "import",
        project,
        fill(tmp_path / "items.xlsx", lambda row: {"predicted": "7"}),
        "--replaces",
        replaces,
    )
    metrics = ok("status", project, "--json").json["metrics"]
    assert metrics["pilot.claims.agreement_alpha"]["value"] == 1
    assert metrics["pilot.claims.007.prevalence"]["value"] == pytest.approx(0.1)
    assert metrics["pilot.claims.accuracy"]["denominator"] == 400
    assert "Withheld" in ok("pilot", "plan", project).out
    with Session.open(project) as session:
        assert "pilot-authority-review" in {f.code for f in session.assessment.findings}


def test_results_that_drop_the_draws_weights_or_items_are_raised(pilot):
    draw_sample(pilot.session, pilot.write(POPULATION), PLAN)
    assert "pilot-weights-lost" not in pilot.deciding
    pilot.load(pilot.items(1, "sound", "sound"))
    assert pilot.deciding["pilot-weights-lost"] == "gap"
    assert "the draw gave 52 test items, not 53" in pilot.message("pilot-adverse-replaced")


def answered(pilot):
    given = {"stratum": "secret-stratum", "retrieved": "Article", "rationale": "Because"}
    rows = pilot.items(12, "secret-truth", "secret-answer", **given)
    return pilot.load([row | {"content": f"=Text {n}"} for n, row in enumerate(rows)])


def test_rating_sheets_are_blind_marked_raw_and_keep_text_as_text(pilot, tmp_path):
    session = answered(pilot).session
    first, second = blinded_sheets.write_rating_sheets(session, ["First", "Second"], tmp_path)
    sheet = openpyxl.load_workbook(first).active
    written = [cell for row in sheet.iter_rows() for cell in row if cell.value]
    assert sheet["A1"].value.startswith("RAW")
    assert {cell.data_type for cell in written} == {"s"}
    assert not [c for c in written if any(w in c.value for w in ("secret", "item-", "Because"))]
    orders = [[row["content"] for row in cells(path)] for path in (first, second)]
    assert orders[0] != orders[1] and sorted(orders[0]) == sorted(orders[1])
    with pytest.raises(Refusal, match="already exists"):
        blinded_sheets.write_rating_sheets(session, ["First"], tmp_path)
    with pytest.raises(Refusal, match="No row"):
        blinded_sheets.read_sheets(session, [first])
    with pytest.raises(Refusal, match="row 5: its code"):
        blinded_sheets.read_sheets(session, [fill(first, lambda _: {"rater": "Second"})])


def test_each_arm_sees_its_own_help_and_the_adjudicator_none(pilot, tmp_path):
    session = answered(pilot).session
    arms = assign_reviewers(session, SIX, 1).arms
    sheets = blinded_sheets.write_review_sheets(session, "claims", 5, tmp_path / "reviews")
    for arm, sheet in zip(arms.values(), sheets, strict=True):
        text = str(cells(sheet))
        assert ("Article" in text) == (arm != "human_only")
        assert ("secret" in text) == ("Because" in text) == (arm == "evidence_and_verdict")
        fill(sheet, lambda row: {"decision": row.get("suggestion") or "secret-truth"})
    assert blinded_sheets.read_sheets(session, sheets).reviews == 30
    assert pilot["arms.evidence_and_verdict.reliance_when_wrong"].numerator == 10
    assert pilot["arms.human_only.accuracy"].value == 1
    with pytest.raises(Refusal, match="too late"):
        assign_reviewers(session, SIX, 2)

    (sheet,) = blinded_sheets.write_adjudicator_sheet(session, "Judge", tmp_path)
    assert list(cells(sheet)[0]) == ["code", "adjudicator", "content", "outcome", "reason"]
    blinded_sheets.read_sheets(session, [fill(sheet, lambda _: {"outcome": "secret-answer"})])
    assert pilot["arms.human_only.accuracy"].value == 0
    assert "changed the reference of 30 reviews" in pilot.message("pilot-doubtful-data")
