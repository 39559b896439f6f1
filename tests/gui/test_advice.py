"""The window names its own controls where a message names an option, and it has those controls."""

import ast
from pathlib import Path

import workbench
from workbench.base.advice import for_the_window, names_a_command, without_advice
from workbench.readers.tables.questions import Choice, Question
from workbench.readers.text import decode

# Only a command shows these, or they are about the command line on purpose.
FOR_COMMANDS = (
    "cli/",
    "gui/",
    "samples/",
    "actions/doctor.py",
    "actions/get_set.py",
    "actions/importing/other_files.py",
    "actions/reconciling/options.py",
    "actions/review/screenshot_files.py",
    "actions/review/scrub_review.py",
    "base/advice.py",
    "methods/pilot/commands.py",
    "runner/shells.py",
)
# The window has nothing to offer in their place.
ONLY_BY_COMMAND = ("`workbench doctor`", "secret delete NAME --name-only")
LOG = "case_id,trial,outcome\n{0},1,success\n{0},2,halt\n"


def sentences(node):
    """Each string of a module but its docstrings, with a table's id for whatever is filled in."""
    if isinstance(node, ast.JoinedStr):
        yield "".join(p.value if isinstance(p, ast.Constant) else "T-0001" for p in node.values)
    elif isinstance(node, ast.Constant) and isinstance(node.value, str):
        yield node.value
    elif not (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)):
        for child in ast.iter_child_nodes(node):
            yield from sentences(child)


def test_every_message_that_names_a_command_has_words_for_the_window():
    root = Path(workbench.__file__).parent
    naming = [
        text
        for path in root.rglob("*.py")
        if not path.relative_to(root).as_posix().startswith(FOR_COMMANDS)
        for text in sentences(ast.parse(path.read_text(encoding="utf-8")))
        if " " in text and names_a_command(text) and not any(c in text for c in ONLY_BY_COMMAND)
    ]
    assert len(naming) > 20
    assert [text for text in naming if names_a_command(for_the_window(text))] == []


def test_a_question_says_where_to_answer_it():
    asked = Question("date_order", "Which comes first?", (Choice("dmy", "the day"),))
    assert for_the_window(asked.describe()) == "Which comes first? Answer in ‘Columns…’."


def test_a_users_own_command_stays_as_it_is():
    own = "Run post.exe --encoding utf-8 --replaces none"
    assert for_the_window(own) == own


def test_the_report_keeps_the_fact_and_not_the_advice():
    _, (note,) = decode("Müller".encode("cp1252"))
    assert without_advice(note) == "It is not UTF-8, and was read as Windows-1252."


def test_the_encoding_can_be_chosen_where_the_note_says(fresh, tmp_path):
    (tmp_path / "log.csv").write_bytes(LOG.format("Łódź").encode("cp1250"))
    fresh.drop(tmp_path / "log.csv")
    assert "set its encoding in ‘Columns…’" in fresh.text() and "--" not in fresh.text()
    fresh.click("Details of log.csv")
    fresh.choose("Encoding", "Central European")
    fresh.wait_for(lambda: not fresh.dialog.looking.is_busy)
    fresh.click("Continue")
    fresh.click("Import")
    assert {run.case_id for run in fresh.assessment.facts.evidence.runs} == {"Łódź"}


def test_a_table_can_be_named_as_the_one_to_replace(fresh, tmp_path):
    log = tmp_path / "log.csv"
    log.write_text(LOG.format("first").replace("halt", "success"))
    fresh.drop(log)
    assert "Earlier tables" not in fresh.text()
    fresh.click("Import")
    log.write_text(LOG.format("second"))
    fresh.drop(log)
    assert "choose ‘Replace T-0001’ under ‘Earlier tables’" in fresh.text()
    fresh.choose("Earlier tables", "Replace T-0001")
    fresh.click("Import")
    assert [table.replaces for table in fresh.assessment.facts.evidence.tables] == ["", "T-0001"]
