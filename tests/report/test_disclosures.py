"""The report says what was set aside and how sure it is, and nothing that nobody stated."""

import io
import re

import openpyxl
import pytest
from support.honest import faults, give_trials, passes, plan, rows
from support.packs import report_of, signed_off
from support.ruled import ruled_sprint, with_all_disclosures
from support.scene import RULING, Scene, effects
from support.tables import give

from workbench.document.blocks import Cell, Column, Figure, Table
from workbench.document.capping import capped_table
from workbench.document.text import all_text
from workbench.document.tone import Tone
from workbench.model.evidence.run import RecordCheck
from workbench.report import disclosures, figures, words
from workbench.report.csv_tables import coverage_sheet, trials_sheet
from workbench.report.xlsx.workbooks import coverage_workbook, economics_workbook


def text_of(part):
    return "\n".join(all_text(part))


def table_with(report, title):
    blocks = (block for section in report.sections for block in section.blocks)
    (table,) = (b for b in blocks if isinstance(b, Table) and b.columns[-1].title == title)
    return table


def last_of(sheet):
    header, *_, last = sheet
    return dict(zip(header, last, strict=True))


def cells_of(content):
    book = openpyxl.load_workbook(io.BytesIO(content), data_only=True)
    return {value for sheet in book for row in sheet.values for value in row}


def test_page_one_says_what_was_set_aside_and_the_result_without_the_rulings():
    cover = text_of(report_of(signed_off(with_all_disclosures())).cover.within(0.15))
    assert "Without the rulings, the result would be no-go" in cover
    assert (
        "6 of 42 runs were not counted "
        "(1 of another version, 3 excluded, 1 skipped when the log was read and 1 retried)."
    ) in cover
    assert "For 1 run, a person said afterwards what was tested." in cover
    assert "For 1 of the 15 results counted as right, the proof is a separate check" in cover


def test_the_body_has_the_account_each_ruling_and_the_sample(session):
    report = report_of(ruled_sprint(session).assessment)
    assert table_with(report, "Executions").rows == [
        ("Counted trials", "141"),
        ("Set aside: excluded", "20"),
        ("All executions in the evidence", "161"),
    ]
    ((seed, drawn, found, bound),) = table_with(report, "Bound").rows
    assert seed.text == str(session.assessment.facts.history.samples[0].seed)
    assert (drawn.text, found) == ("59 at random", "59 right")
    assert bound.text == "Fewer than 5% of records are wrong"
    assert (
        "before results were imported. Since then: verified rate relaxed from 90% to 88%; "
        "20 runs excluded (R-0142"
    ) in text_of(report.sections[1])
    covered = re.findall(
        r"(\d+) unverified: .*The random sample stands", text_of(report.sections[4])
    )
    assert sum(map(int, covered)) == 61


def test_a_freeze_that_held_says_so(session):
    give_trials(plan(session), passes() + faults())
    frozen = disclosures.frozen_cell(session.assessment).text
    assert frozen.endswith("Since then: no amendment and no ruling.")


@pytest.mark.parametrize(
    ("more", "low", "is_by_estimate"), [(0, "43.9%", True), (197, "98.1%", False)]
)
def test_a_target_inside_the_interval_is_met_by_the_estimate_only(more, low, is_by_estimate):
    sprint = Scene().add("verified", "right", times=more).assess().sprint
    line, tile = disclosures.certainty_line(sprint), figures.verified_tile(sprint)
    assert f"cover {3 + more} different items" in line
    assert f"as low as {low}" in line
    assert f"95% interval {low} to 100%" in tile.detail
    assert ("too few to be sure" in line) is is_by_estimate
    for text in (tile.detail, figures.over_halt_tile(sprint).detail):
        assert ("met by the estimate only" in text) is is_by_estimate


def test_a_target_that_only_the_pooled_rate_meets_is_not_shown_as_met(session):
    weak = rows("weak", times=1) + rows("weak", "halt", first=2, times=2)
    give_trials(plan(session), passes(times=30) + weak + faults())
    tile = figures.verified_tile(session.assessment.sprint)
    assert (tile.value, tile.tone) == ("97.8%", Tone.BAD)
    assert "met by" not in tile.detail


@pytest.mark.parametrize(("failures", "value"), [(0, "Not checked yet"), (3, "At most 75%")])
def test_unchecked_successes_never_read_as_a_rate_of_zero(session, failures, value):
    give_trials(plan(session), passes(correct="") + rows("other", "failure", "", times=failures))
    sprint = session.assessment.sprint
    assert figures.verified_tile(sprint).value == value
    assert "share done right" not in disclosures.certainty_line(sprint)


def test_a_go_says_which_stage_it_allows():
    pilot = text_of(report_of(signed_off(Scene())))
    assert "in a pilot (limited, supervised use). This does not allow production" in pilot
    assert "workflow in production" not in pilot
    production = text_of(report_of(signed_off(Scene().set({"decision.stage": "production"}))))
    assert "You may use this workflow in production (full live use)." in production
    assert "in a pilot" not in production


def test_the_engines_own_outcome_and_profile_stand_beside_ours():
    own = {"engine_outcome": "completed-unverified", "profile": "demo"}
    assessment = Scene().add("unverified", "right", production_eligible=False, **own).assess()
    row = last_of(trials_sheet(assessment.sprint))
    names = ("outcome", "tool_outcome", "tool_profile", "production_eligible")
    assert [row[name] for name in names] == ["verified", "completed, unverified", "demo", "no"]
    text = text_of(report_of(assessment).sections[4])
    assert "1 verified: Record right; the tool said ‘completed, unverified’." in text
    assert "The engine ran 1 under its demo profile." in text


def test_a_run_that_was_stored_without_them_is_not_recorded():
    scene = Scene().add("verified", "right")
    row = last_of(trials_sheet(scene.assess().sprint))
    assert {row["tool_outcome"], row["tool_profile"], row["production_eligible"]} == {
        "not recorded"
    }
    assert words.tool_cell(scene.trial()).text == "Not recorded"


def test_an_adverse_trial_has_a_verdict_for_each_effect():
    declared = [{"kind": "record_written"}, {"kind": "field_equals", "field": "amount"}]
    scene = Scene().step("save", effects=declared)
    scene.add("halt-refuted", effects=effects("confirmed", "refuted"), steps=())
    verdicts = "save field_equals (amount): refuted; save record_written: confirmed"
    assert last_of(trials_sheet(scene.assess().sprint))["effect_verdicts"] == verdicts
    assert "amount refuted; record written confirmed" in text_of(report_of(scene.assess()))


def test_an_unstated_risk_is_printed_as_no_class_and_nothing_is_bound_to_no_bundle(session):
    give(session, "step_id,action,description\nopen,click,Open it", "steps.csv")
    give_trials(session, passes())
    sprint, text = session.assessment.sprint, text_of(report_of(session.assessment))
    for invented in ("read-only", "declares no effect", "no step lacks", "consultant's statement"):
        assert invented not in text.lower()
    assert "No risk class is stated for 1 step." in text
    assert last_of(coverage_sheet(sprint))["risk"] == ""
    assert last_of(trials_sheet(sprint))["bound_by"] == ""
    assert "Read-only" not in cells_of(coverage_workbook(sprint, []))


def test_no_figure_is_called_conservative_without_a_worse_end():
    scene = Scene()
    report = report_of(scene.assess())
    assert "Conservative" not in all_text(report)
    assert report.cover.tiles[-1].detail.startswith("As expected.")
    assert "Conservative" not in cells_of(economics_workbook(scene.assess().sprint, []))
    scene.set({"economics.manual_minutes.low": 5})
    report = report_of(scene.assess())
    assert "Conservative" in all_text(report)
    assert report.cover.tiles[-1].detail.startswith("A cautious forecast.")
    assert "Conservative" in cells_of(economics_workbook(scene.assess().sprint, []))


@pytest.mark.parametrize(("reach", "side"), [("public-web", "outside"), ("internal", "inside")])
def test_the_application_is_drawn_where_it_is(reach, side):
    sprint = Scene().set({"deployment.reach": reach}).assess().sprint
    assert "Application" in getattr(figures.flow_figure(sprint).chart, side)
    crossing = next(flow.crossing for flow in sprint.lane.flows if "Secrets" in flow.data)
    assert crossing == ("crosses" if side == "outside" else "stays")


def test_another_tool_has_only_the_data_flows_that_were_stated(session):
    give_trials(plan(session), passes() + faults())
    assert session.assessment.computed == "go"
    section = report_of(session.assessment).sections[6]
    assert not any(isinstance(block, Figure | Table) for block in section.blocks)
    flow = {"data": "Queue items", "crossing": "crosses", "route": "Go to the vendor's cloud"}
    session.edit("State", {"deployment.flows": [flow, {"data": "Logs"}]})
    assert session.assessment.computed == "go"
    printed = table_with(report_of(session.assessment), "Route").rows
    assert [list(map(str, row)) for row in printed] == [
        ["Queue items", "Crosses", "Go to the vendor's cloud"],
        ["Logs", "Not stated", "Not stated"],
    ]


def test_a_table_that_is_cut_keeps_its_gravest_rows_and_counts_the_adverse_rest():
    tones = [Tone.GOOD, Tone.INFO, Tone.WARN, Tone.WARN, Tone.BAD]
    given = [(str(place), Cell("", tone)) for place, tone in enumerate(tones)]
    columns = [Column("Place"), Column("Result")]
    assert capped_table(columns, given, 5, "all.csv") == Table(columns, given)
    cut = capped_table(columns, given, 2, "all.csv")
    assert [row[0] for row in cut.rows] == ["4", "2"]
    assert cut.note == "3 more rows are in all.csv, 1 of them adverse."


def test_no_right_row_hides_a_failed_check_or_an_excluded_failure():
    scene = Scene()
    for found in ["right"] * 120 + ["wrong"]:
        scene.add("unverified").checks.append(
            RecordCheck(run_id=scene.last, found=found, source="person", checked_by="A clerk")
        )
    wrong = scene.last
    for ending in ["verified"] * 120 + ["failure"]:
        scene.add(ending).say(exclusion=RULING)
    report = report_of(scene.assess())
    assert table_with(report, "How, and by whom").rows[0][2] == wrong
    assert table_with(report, "Why not").rows[0][1].text == scene.last
