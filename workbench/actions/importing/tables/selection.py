"""Leaving out the rows of other models, and keeping only those left-out rows that are adverse."""

from workbench.actions.importing.tables.ledger import Ledger
from workbench.base.errors import Refusal
from workbench.base.formatting import listing
from workbench.model.evidence.table import RUN_ID_COLUMN, StoredTable
from workbench.model.evidence.vocabulary import CLAIMS_SUCCESS, NotCounted
from workbench.readers.reading import ReadTable
from workbench.readers.results.selection import MODEL, systems_named
from workbench.readers.tables.as_logged import AS_LOGGED, LEFT_OUT
from workbench.readers.tables.questions import Choice, NeedsAnswer, Question
from workbench.readers.tables.table import Table
from workbench.rules.trials.trial import RunStatus


def choose_model(tables: list[ReadTable], ledger: Ledger, replaced: StoredTable | None) -> None:
    """Keep the logs of several models from passing for trials of one. Asks which is under test."""
    logs = [read for read in tables if read.model]
    if not logs:
        return
    held = _counted_models(ledger, {read.sha256 for read in logs}, replaced)
    models = sorted({read.model for read in logs} | held)
    if len(models) == 1:
        return
    first = logs[0]
    choices = tuple(Choice(str(number), model) for number, model in enumerate(models, start=1))
    chosen = systems_named(first.system, choices) if first.system else []
    if len(chosen) != 1:
        text = f"The logs are of {len(models)} models. Which is under test?"
        question = Question("system", text, choices)
        raise NeedsAnswer(first.shown, questions=[question], path=first.file, member=first.member)
    if held and chosen[0] not in held:
        raise Refusal(
            f"{first.shown}: this bundle has trials of {listing(sorted(held))} already. To qualify "
            f"{chosen[0]}, import its configuration as another bundle and choose that, or import "
            "the logs of all the models together."
        )
    for read in logs:
        if read.model != chosen[0]:
            table = read.table
            table.columns[LEFT_OUT] = [True] * len(table.numbers)
            table.left_out += len(table.numbers)
            table.notes.append(f"It is left out: it is of {read.model}, not {chosen[0]}.")


def _counted_models(ledger: Ledger, files: set[str], replaced: StoredTable | None) -> set[str]:
    """The models of the counted trials, apart from those of files that are being read again."""
    trials, models = ledger.sprint().trial_by_id, set()
    for table in ledger.current_tables():
        if table.format and table.sha256 not in files and table is not replaced:
            for model, run_id in ledger.earlier(table).rows.each(MODEL, RUN_ID_COLUMN):
                if model and trials[run_id].status is RunStatus.COUNTED:
                    models.add(model)
    return models


def drop_harmless_rows(table: Table, ledger: Ledger) -> None:
    """Drop the left-out rows that succeeded as they should, unaided, and count them.

    An unchecked one that was picked by its own name stays, as it would if it had been excluded.
    """
    if not any(table.column(LEFT_OUT)):
        return
    others = {case.id for case in ledger.sprint().cases if case.fault or not case.expects_verified}
    names: tuple[str, ...] = (
        LEFT_OUT,
        "outcome",
        AS_LOGGED,
        "record_correct",
        "case_id",
        "fault_class",
        "expected",
    )
    names += ("retries", "model_calls")
    wanted = [
        not is_left_out
        or outcome not in CLAIMS_SUCCESS
        or bool(as_logged or is_correct is False or case in others or fault or any(costs))
        or expected not in (None, "verified")
        or (table.skips_single_rows and not is_correct)
        for is_left_out, outcome, as_logged, is_correct, case, fault, expected, *costs in zip(
            *map(table.column, names), strict=True
        )
    ]
    table.not_counted[NotCounted.LEFT_OUT] += wanted.count(False)
    table.keep(wanted)
