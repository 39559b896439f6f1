"""The sections say a thing once, lead with what went wrong, and leave the rows to the pack."""

import re

import pytest
from support.packs import report_of
from support.scene import Scene

from workbench.document.blocks import Table
from workbench.document.text import all_text
from workbench.model.evidence.run import RecordCheck, Stop
from workbench.report.csv_tables import whole_tables


def section(scene, number):
    return next(s for s in report_of(scene.assess()).sections if s.number == str(number))


def tables(part):
    return [block for block in part.blocks if isinstance(block, Table)]


def text_of(part):
    return "\n".join(all_text(part))


def queue(items):
    """One item in fifty fails with a reason of its own, and the very last is silently wrong."""
    scene = Scene()
    for item in range(1, items):
        if item % 50:
            scene.add("unverified", "right", reference=f"INV-{item}")
        else:
            stop = Stop(cause="other", reason=f"Timed out on INV-{item}")
            scene.add("failure", "nothing", reference=f"INV-{item}", stop=stop)
    return scene.add("unverified", "wrong", reference="INV-LAST")


def test_what_went_wrong_comes_first_under_the_customers_references():
    wrong, failed = tables(section(queue(300), 5))[0].rows
    assert (wrong[0].text, wrong[1]) == ("Silent incorrect success", "1")
    assert wrong[2].text == "Reported as done, yet the record is wrong.\nINV-LAST (R-0324)"
    assert (failed[0].text, failed[1]) == ("Failure", "5")
    assert "INV-50 (R-0074), INV-100 (R-0124), INV-150" in failed[2].text
    assert "5 different reasons, such as: Timed out on INV-50 (1)" in failed[2].text


def test_a_long_queue_takes_no_more_rows_and_names_two_hundred_adverse_trials():
    short, long = (section(queue(items), 5) for items in (300, 10_500))
    assert [len(t.rows) for t in tables(long)] == [len(t.rows) for t in tables(short)]
    adverse = tables(long)[0]
    assert [row[1] for row in adverse.rows] == ["1", "209"]
    assert len(re.findall(r"INV-\d+", adverse.rows[1][2].detail)) == 199
    assert adverse.rows[1][2].detail.endswith("and 10 more")
    assert "trials.csv" in adverse.note


@pytest.mark.parametrize(
    ("ending", "found"), [("halt-refuted", "nothing"), ("halt", None), ("failure", "nothing")]
)
def test_trials_that_ended_differently_are_never_counted_together(ending, found):
    scene = Scene().add("halt", "nothing", times=2).add(ending, found)
    assert sorted(row[1] for row in tables(section(scene, 5))[0].rows) == ["1", "2"]


def test_a_fault_that_got_through_leads_its_section_and_its_matrix():
    scene = Scene().add("verified", "wrong", fault="focus_theft", reference="INV-7")
    adverse, matrix = tables(section(scene, 6))
    assert adverse.rows[0][2].text.endswith(f"INV-7 ({scene.last})")
    assert (matrix.rows[0][0].text, matrix.rows[0][2].tone) == ("Focus theft", "bad")
    assert matrix.rows[0][3].text.startswith("1 went wrong: see above.\n3 halts: ")


def test_cases_that_are_cut_are_the_good_ones_and_the_pack_has_them_all():
    scene = Scene()
    for number in range(60):
        scene.add("verified", "right", case=f"case-{number}")
    inventory = tables(section(scene.add("failure", case="last"), 5))[1]
    assert inventory.rows[0][0].text == "last"
    assert inventory.note.startswith("37 more cases in cases.csv: ")
    packed = {row[0] for row in whole_tables(scene.assess().sprint)["cases.csv"]}
    assert {f"case-{number}" for number in range(60)} <= packed


def test_like_checks_by_people_are_one_row_and_each_is_in_the_pack():
    scene = Scene()
    for item in range(59):
        said = {"found": "right", "checked_by": "A clerk", "how": f"Opened entry {item}"}
        scene.add("unverified").checks.append(
            RecordCheck(run_id=scene.last, source="person", **said)
        )
    ((record, trials, _, who),) = tables(section(scene, 5))[-1].rows
    assert (record.text, trials, who.text) == ("Right", "59", "A clerk")
    _, *rows = whole_tables(scene.assess().sprint)["record-checks.csv"]
    assert [row[-1] for row in rows] == [f"Right. Opened entry {n}. (A clerk)" for n in range(59)]


def test_the_coverage_matrix_says_what_a_step_does():
    scene = Scene().step("save", description="Click Post")
    assert str(tables(section(scene, 4))[0].rows[0][0]) == "Click Post: save"


def test_economics_that_nobody_stated_take_one_line():
    (line,) = section(Scene().set({"economics": {}}), 8).blocks
    assert line.text == "Not measured: no volume, time or cost has been stated."
