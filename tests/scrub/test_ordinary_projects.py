"""Everyday projects: what a consultant quotes is masked, and an honest export goes through."""

import json
import zipfile

import pytest
import xlsxwriter
from support import engine
from support.scrubbing import PERSON, draft, leaks
from support.status import STATEMENTS

from workbench.actions.exporting.working_files import OutputKind, write_output
from workbench.actions.importing.import_plan import import_paths
from workbench.actions.rounds.new_round import start_round
from workbench.actions.session import Session
from workbench.base.errors import Refusal
from workbench.base.progress import Progress
from workbench.scrub import facts
from workbench.scrub.hits import release_key
from workbench.scrub.names import names_in, record_numbers_in
from workbench.scrub.passages import approval_key

POLICY = "PL-883421"
ROBOT = f"""<robot generator="Robot 7.0"><suite name="Claims Desk"><test name="Pay Claim">
    <kw name="Input Text"><arg>{PERSON}</arg><arg>{POLICY}</arg></kw>
    <status status="PASS"/></test><status status="PASS"/></suite></robot>"""
JUNIT = f"""<testsuite><testcase name="pay"><system-out>Opened {PERSON} on {POLICY}.</system-out>
    </testcase></testsuite>"""
TRIALS = [("case_id", "trial", "outcome", "Patient"), (POLICY, "1", "success", PERSON)]
ITEMS = "item_id,lane,split,stratum,reference,predicted\n" + "".join(
    f"i{n},Wexcombe,test,Eastfield,Malignant,{'Malignant' if n else 'Hamartoma'}\n"
    for n in range(6)
)
PILOT_WORDS = ["Wexcombe", "Eastfield", "Malignant", "Hamartoma"]


def write_input(path):
    if path.suffix == ".xml":
        path.write_text(ROBOT if path.stem == "robot" else JUNIT)
    elif path.suffix == ".csv":
        path.write_text("\n".join(map(",".join, TRIALS)), encoding="utf-16")
    elif path.suffix == ".xlsx":
        with xlsxwriter.Workbook(path) as book:
            sheet = book.add_worksheet()
            for number, row in enumerate(TRIALS):
                sheet.write_row(number, 0, row)
    elif path.suffix == ".eval":
        sample = {"id": 1, "epoch": 1, "input": f"Pay\n{PERSON}\n{POLICY}"}
        with zipfile.ZipFile(path, "w") as archive:
            header = {"version": 2, "status": "success", "eval": {"task": "pay"}}
            archive.writestr("header.json", json.dumps(header))
            scores = {"scores": {"match": {"value": "C"}}}
            archive.writestr("samples/1_epoch_1.json", json.dumps(sample | scores))
    else:
        engine.write_run(path, engine.report())
    return path


def boundary_as_packed(session, text):
    session.edit("Write", {"decision.boundary": text})
    return draft(session).assessment.project.decision.boundary


@pytest.mark.parametrize(
    "name", ["robot.xml", "junit.xml", "t.csv", "t.xlsx", "log.eval", f"{PERSON} {POLICY}"]
)
def test_a_name_that_no_reader_takes_stays_masked_in_approved_text(name, session, tmp_path):
    import_paths(session, [write_input(tmp_path / name)])
    text = f"Not for {PERSON.upper()} ({POLICY})."
    session.edit("Approve", {"scrub.approved": [approval_key(text)]})
    packed = boundary_as_packed(session, text)
    # A case that is called so has its placeholder already.
    assert packed in ("Not for [name 1] ([id 1]).", "Not for [name 1] ([case 1]).")


def test_the_names_of_tests_and_parties_are_not_taken_for_records(session, tmp_path):
    (tmp_path / "Harbour Mutual").mkdir()
    write_input(tmp_path / "Harbour Mutual" / "robot.xml")
    import_paths(session, [tmp_path / "Harbour Mutual"])
    parties = {"customer": "Harbour Mutual Ltd", "workflow_name": "Claims Desk"}
    session.edit("Name", {f"identification.{key}": name for key, name in parties.items()})
    text = "Claims Desk may pay claim after claim for Harbour Mutual."
    assert boundary_as_packed(session, text) == text
    assert draft(session).contents.warnings == []


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("runs/Émile_Roux_4471902.png", ["Émile", "Roux", "Émile Roux", "4471902"]),
        ("to Rose Hill on INV-2026-0042", ["Rose", "Hill", "Rose Hill", "INV-2026-0042"]),
        ("1,Okonkwo,Pay Claim,иван", ["Okonkwo", "иван"]),
        ("CLM-558201,1,4471902,2", ["CLM-558201", "4471902"]),
        ("The Ledger took 0.1234567 s and 150000 EUR on 20260105, case C0100", []),
    ],
)
def test_what_counts_as_a_name_or_record_number(text, found):
    assert [*names_in(text), *record_numbers_in(text)] == found


def test_a_record_number_outlasts_an_approval_and_leaves_once_released(session, tmp_path):
    import_paths(session, [write_input(tmp_path / "t.csv")])
    session.edit("Approve", {"scrub.approved": [approval_key(POLICY)]})
    assert boundary_as_packed(session, f"{POLICY}, {PERSON}") == "[case 1], [name 1]"
    session.edit("Release", {"scrub.released": [release_key(POLICY)]})
    assert boundary_as_packed(session, f"{POLICY}, {PERSON}") == f"{POLICY}, [name 1]"


@pytest.fixture
def pilot(session, tmp_path):
    (tmp_path / "items.csv").write_text(ITEMS)
    import_paths(session, [tmp_path / "items.csv"])
    return session


def test_a_pilot_leaves_unreviewed_with_its_figures_under_placeholders(pilot):
    packed = draft(pilot)
    assert leaks(packed.text, PILOT_WORDS) == []
    accuracy = [m for name, m in packed.assessment.metrics.items() if name.endswith("].accuracy")]
    assert [metric.value for metric in accuracy] == [pytest.approx(5 / 6)] * 2


def test_a_changed_figure_of_a_lane_is_still_refused(pilot, monkeypatch):
    def with_one_answer_lost(*given, scrub=facts.scrub_columns):
        columns = scrub(*given)
        return columns | {"predicted": [*columns["predicted"][:-1], columns["predicted"][0]]}

    monkeypatch.setattr(facts, "scrub_columns", with_one_answer_lost)
    with pytest.raises(Refusal, match=r"the figure pilot\.Wexcombe\.accuracy"):
        draft(pilot)


def test_an_earlier_rounds_figures_do_not_name_its_lanes(pilot, tmp_path):
    start_round(pilot, tmp_path / "second", Progress())
    with Session.open(tmp_path / "second") as second:
        import_paths(second, [tmp_path / "items.csv"])
        packed, raw = draft(second), second.assessment.facts.history.earlier.outline.figures
    assert leaks(packed.text, PILOT_WORDS) == []
    earlier = packed.assessment.facts.history.earlier.outline.figures
    assert len(earlier) == len(raw)
    assert all(packed.assessment.metrics[figure.name].value == figure.value for figure in earlier)


@pytest.mark.parametrize("kind", [OutputKind.DOCX, OutputKind.ECONOMICS_XLSX])
def test_an_office_programs_name_on_screen_stops_no_working_file(kind, session, tmp_path):
    halt = {"reason": "Lost focus", "observed_texts": ["Microsoft Excel", "Microsoft"]}
    engine.write_run(tmp_path / "run", engine.report(ending="halt", halt=halt))
    import_paths(session, [tmp_path / "run"])
    session.edit("State", STATEMENTS)
    assert write_output(session, kind, tmp_path / f"out{kind.suffix}").warnings == []
