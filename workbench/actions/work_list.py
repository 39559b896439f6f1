"""The work list of a random sample: which records to look up, as a record-checks table."""

import io
from collections.abc import Sequence
from pathlib import Path

import pydantic_core

from workbench.actions.session import Session
from workbench.base.csvio import to_csv
from workbench.base.errors import Refusal, refusing_os_errors
from workbench.base.files import write_atomically
from workbench.base.formatting import count, moment
from workbench.model.evidence.run import RecordCheck, standing_checks
from workbench.model.evidence.table import RUN_ID_COLUMN
from workbench.model.evidence.vocabulary import Found
from workbench.rules.rows import Rows
from workbench.rules.sprint.sprint import Sprint
from workbench.rules.sprint.table_kinds import RECORD_CHECKS, TRIALS, trial_name
from workbench.rules.trials.trial import Trial

STAYS_WITH_CUSTOMER = "This list holds raw names and references. It stays with the customer."
_TO_FILL_IN = ("record_correct", "checked_by", "how")
_WIDTHS = {
    "run_id": 10,
    "case_id": 24,
    "trial": 8,
    "look_up": 26,
    "run_started": 22,
    "record_correct": 16,
    "checked_by": 20,
    "how": 34,
    "progress": 18,
    "run_source": 34,
}
_ADVICE = (
    STAYS_WITH_CUSTOMER,
    "The runs were drawn at random. Check every one, and put no other in its place.",
    "Find each run's record in the system of record, by look_up, or else by its case and time.",
    "Under record_correct, write yes if the record is as it should be. Write no if it is wrong, "
    "missing or there twice.",
    "Give your name under checked_by, and say under how where you looked.",
    "Leave record_correct blank where you have not looked. A blank is no check.",
    "Leave the other columns as they are, and hand the file back to be imported.",
)


def sampled_trials(sprint: Sprint) -> list[Trial]:
    """List the runs of every sample that has been drawn."""
    ids = (run for sample in sprint.facts.history.samples for run in (*sample.drawn, *sample.added))
    return [sprint.trial_by_id[run] for run in sorted(ids) if run in sprint.trial_by_id]


def describe_progress(sprint: Sprint) -> str:
    trials = sampled_trials(sprint)
    checked = [trial for trial in trials if trial.found]
    wrong = sum(trial.found is not Found.RIGHT for trial in checked)
    line = f"{len(checked):,} of {count(len(trials), 'sampled run')} checked"
    return f"{line}, {wrong:,} wrong" if wrong else line


def refuse_unless_writable(path: Path) -> None:
    """Call this before drawing, since a draw cannot be taken back."""
    if path.suffix.lower() not in (".xlsx", ".csv"):
        raise Refusal(f"{path}: the name must end in .xlsx or .csv.")
    with refusing_os_errors(f"write {path}"):
        if path.exists():
            raise Refusal(f"{path} already exists. Choose another name.")
        if not path.parent.is_dir():
            raise Refusal(f"The folder {path.parent} does not exist.")


def write_work_list(session: Session, path: Path) -> None:
    """Write a workbook or a CSV file, by the path's ending."""
    refuse_unless_writable(path)
    trials = sampled_trials(session.assessment.sprint)
    if not trials:
        raise Refusal("No sample has been drawn.")
    input_ids = _input_ids(session)
    tables = {table.id for table in session.evidence.tables if table.kind == RECORD_CHECKS.name}
    rows = [_row(trial, input_ids.get(trial.id, ""), tables) for trial in trials]
    if path.suffix.lower() == ".xlsx":
        content = _workbook(rows, describe_progress(session.assessment.sprint))
    else:
        content = to_csv([[*_WIDTHS, "handling"], *([*row, STAYS_WITH_CUSTOMER] for row in rows)])
    with refusing_os_errors(f"write {path}"):
        write_atomically(path, content)


def _input_ids(session: Session) -> dict[str, str]:
    """Read each run's input id from the stored tables. A run keeps only a digest of it."""
    found = {}
    for table in session.evidence.tables:
        if table.kind == TRIALS.name and table.rows_sha256:
            rows = Rows(pydantic_core.from_json(session.folder.store.read(table.rows_sha256)))
            for run_id, input_id in rows.each(RUN_ID_COLUMN, "input_id"):
                found[run_id] = input_id or ""
    return found


def _row(trial: Trial, input_id: str, check_tables: set[str]) -> list[str]:
    run = trial.run
    progress = "To check"
    if trial.found:
        progress = "Checked: right" if trial.found is Found.RIGHT else "Checked: wrong"
    # An answer from an earlier list is repeated, or this one would withdraw it on its return.
    returned = [c for c in standing_checks(trial.checks) if c.table in check_tables]
    return [
        trial.id,
        trial.case_id,
        trial_name(run.trial),
        run.reference or input_id,
        moment(run.started_at) if run.started_at else "",
        *_answer(returned[-1] if returned else None),
        progress,
        run.path,
    ]


def _answer(check: RecordCheck | None) -> tuple[str, str, str]:
    if check is None or check.corrects:
        return "", "", ""
    return "yes" if check.found is Found.RIGHT else "no", check.checked_by, check.how_in_table


def _workbook(rows: Sequence[Sequence[str]], progress: str) -> bytes:
    import xlsxwriter

    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        sheet = book.add_worksheet(RECORD_CHECKS.name)
        sheet.freeze_panes(1, 0)
        sheet.set_header(f"&C{STAYS_WITH_CUSTOMER}")
        text = book.add_format({"num_format": "@"})
        given = book.add_format({"bold": True, "bottom": 1, "bg_color": "#E4EAF1"})
        asked = book.add_format({"bold": True, "bg_color": "#1F3A5F", "font_color": "#FFFFFF"})
        for place, (name, width) in enumerate(_WIDTHS.items()):
            sheet.set_column(place, place, width, text)
            sheet.write_string(0, place, name, asked if name in _TO_FILL_IN else given)
            for number, row in enumerate(rows, start=1):
                if row[place]:
                    sheet.write_string(number, place, row[place])
        answers = list(_WIDTHS).index("record_correct")
        yes_or_no = {"validate": "list", "source": ["yes", "no"]}
        sheet.data_validation(1, answers, len(rows), answers, yes_or_no)
        advice = book.add_worksheet("How to fill in")
        advice.set_column(0, 0, 110)
        advice.write_column(0, 0, [*_ADVICE, f"When this was saved: {progress}."])
        advice.activate()
    return content.getvalue()
