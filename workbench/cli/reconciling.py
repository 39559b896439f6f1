"""The command that checks the trials against an export of the system of record."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from workbench.base.errors import Refusal
from workbench.base.formatting import count, joined
from workbench.base.process.memory import without_collecting
from workbench.cli.console import say, say_json, showing_progress, warn
from workbench.cli.projects import AsJson, Folder, open_project, warn_of_cost
from workbench.document.tone import Tone

if TYPE_CHECKING:
    from workbench.model.evidence.reconciliation import Difference, MatchingRules, Reconciliation

_EXAMPLES = 10
_FILTER, _VALUES = "Which records are the robot's", "How values are compared"
_ROWS, _FILES = "Several rows to a record", "How the files are read"
Texts = list[str] | None


def _option(metavar: str, text: str, panel: str | None = None, *names: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=text, rich_help_panel=panel)


@without_collecting()
def reconcile(
    folder: Folder,
    records: Annotated[Path, _option("FILE", "The export of the system of record.")],
    expected: Annotated[
        Path | None, _option("FILE", "The work list. Without it, the log's own columns serve.")
    ] = None,
    key: Annotated[
        Texts,
        _option("EXPECTED=RECORD", "A key column of each file. Without it, some are proposed."),
    ] = None,
    compare: Annotated[Texts, _option("EXPECTED=RECORD", "Two columns that should agree.")] = None,
    where: Annotated[
        Texts, _option("COLUMN=VALUE", "Only rows with this value, or with != without.", _FILTER)
    ] = None,
    since: Annotated[str, _option("COLUMN=TIME", "Only rows from then.", _FILTER, "--from")] = "",
    until: Annotated[str, _option("COLUMN=TIME", "Only rows until then.", _FILTER)] = "",
    tolerance: Annotated[
        Texts,
        _option("COLUMN=SIZE", "An amount, a percentage, days, or characters of text.", _VALUES),
    ] = None,
    padded: Annotated[Texts, _option("COLUMN", "Leading zeros mean nothing.", _VALUES)] = None,
    opposite_sign: Annotated[
        Texts, _option("COLUMN", "The export has this amount with the other sign.", _VALUES)
    ] = None,
    negative: Annotated[
        Texts, _option("COLUMN=VALUE", "Rows with this value have negative amounts.", _VALUES)
    ] = None,
    read_as: Annotated[
        Texts, _option("COLUMN=KIND", "Compare as text, amount or date.", _VALUES)
    ] = None,
    decline: Annotated[
        Texts, _option("COLUMN=VALUE", "Items that the robot should decline.", _VALUES)
    ] = None,
    lines: Annotated[
        bool, typer.Option("--lines", help="Add up rows that share a key.", rich_help_panel=_ROWS)
    ] = False,
    document: Annotated[
        str, _option("COLUMN", "Add up rows that share this document number.", _ROWS)
    ] = "",
    reversals: Annotated[
        bool,
        typer.Option("--reversals", help="An opposite amount cancels.", rich_help_panel=_ROWS),
    ] = False,
    reversal: Annotated[
        Texts, _option("COLUMN=VALUE", "Rows with this value are reversals.", _ROWS)
    ] = None,
    expected_sheet: Annotated[str, _option("NAME", "The work list's sheet.", _FILES)] = "",
    records_sheet: Annotated[str, _option("NAME", "The export's sheet.", _FILES)] = "",
    encoding: Annotated[str, _option("NAME", "Such as cp1250.", _FILES)] = "",
    decimal_mark: Annotated[
        str | None, _option("MARK", "point or comma, where a column leaves it open.", _FILES)
    ] = None,
    date_order: Annotated[
        Literal["dmy", "mdy", "ymd"] | None,
        typer.Option(help="Where a column leaves it open.", rich_help_panel=_FILES),
    ] = None,
    preview: Annotated[
        bool, typer.Option("--preview", help="Show the result, and record nothing.")
    ] = False,
    confirm: Annotated[
        bool, typer.Option("--confirm", help="Record it, though most records are wrong.")
    ] = False,
    out: Annotated[Path | None, _option("FILE", "Save the differences as a workbook.")] = None,
    as_json: AsJson = False,
) -> None:
    """Check the trials against an export of the system of record."""
    from workbench.actions.reconciling import options, workbook
    from workbench.actions.reconciling import reconcile as action
    from workbench.actions.reconciling.result_json import reconcile_json
    from workbench.decision.assessment import assess
    from workbench.decision.ruling_cost import may_have_cost

    form = options.file_form(
        expected_sheet=expected_sheet,
        records_sheet=records_sheet,
        encoding=encoding,
        decimal_mark=decimal_mark,
        date_order=date_order,
    )
    given = options.RuleOptions(
        key=key or (),
        compare=compare or (),
        where=where or (),
        since=since,
        until=until,
        tolerance=tolerance or (),
        padded=padded or (),
        opposite_sign=opposite_sign or (),
        read_as=read_as or (),
        negative=negative or (),
        lines=lines,
        document=document,
        reversals=reversals,
        reversal=reversal or (),
        decline=decline or (),
    )
    rules = options.rules_from(given, form)
    if out:
        workbook.refuse_unless_workbook(out)
        if out.exists():
            raise Refusal(f"{out} already exists. Choose another name.")
    with open_project(folder, write=not preview, assess_later=True) as session:
        if not key:
            described = action.describe_files(session, records, expected, form)
            warn(*described.notes)
            raise _no_key(described.proposed)
        if not preview:
            session.refuse_if_read_only()
        with showing_progress() as progress:
            previewed = action.preview(session, rules, records, expected, progress)
        warn(*previewed.notes)
        result, before = previewed.result, session.facts
        was_signed = before.project.sign_off and not session.assessment.is_draft
        is_held = previewed.needs_confirming and not confirm
        if not preview:
            is_new = action.record(session, previewed, confirmed=confirm)
            if is_new and may_have_cost(session.assessment):
                warn_of_cost(assess(before), session.assessment)
        if was_signed and session.assessment.is_draft:
            warn("This change voids the sign-off.")
        if as_json:
            say_json(reconcile_json(result, recorded=not (preview or is_held)))
        else:
            _say_result(result)
        if out:
            workbook.save_differences(session, out, result)
            warn(f"Wrote {out}. {workbook.STAYS_WITH_CUSTOMER}")
    if is_held:
        _hold_back(result, preview=preview)


def _no_key(proposed: "MatchingRules") -> Refusal:
    from workbench.actions.reconciling.options import proposal_as_options

    if not proposed.keys:
        return Refusal(
            "Give --key EXPECTED=RECORD. No two columns of the files share their values."
        )
    return Refusal(f"Give --key. The files suggest these options:\n{proposal_as_options(proposed)}")


def _say_result(result: "Reconciliation") -> None:
    from workbench.model.evidence.reconciliation import DifferenceKind
    from workbench.report import reconciliation_words as words

    for label, text in words.rule_lines(result):
        say((f"{label}: ", Tone.PLAIN), text)
    say("\n", words.summary(result))
    for kind in DifferenceKind:
        if not (listed := result.of_kind(kind)):
            continue
        stake = f", {result.stakes[kind]} at stake" if kind in result.stakes else ""
        say("\n", (f"{kind.label}: {len(listed):,}{stake}", words.kind_tone(kind)))
        for difference in listed[:_EXAMPLES]:
            say("  ", joined(difference.reference, _example(difference), by=": "))
        if len(listed) > _EXAMPLES:
            say(f"  {len(listed) - _EXAMPLES:,} more. --out saves them all as a workbook.")
    if unclear := result.of_kind(DifferenceKind.UNCLEAR):
        warn(
            f"{count(len(unclear), 'item')} can be read in two ways. --decimal-mark, "
            "--date-order or --read-as may settle that."
        )


def _example(difference: "Difference") -> str:
    from workbench.report.reconciliation_words import remark

    sides = (
        f"{each.column} is ‘{each.found}’, expected ‘{each.expected}’."
        for each in difference.values
        if each.differs
    )
    return joined(*sides, remark(difference), by=" ")


def _hold_back(result: "Reconciliation", *, preview: bool) -> None:
    from workbench.rules.sprint.reconciliation import describe_doubts

    examples = [joined(d.reference, _example(d), by=": ") for d in result.differences[:3]]
    doubt = f"{describe_doubts(result.doubts)} For example: {'; '.join(examples).rstrip('.')}."
    advice = "Check the columns and the filter. If they are right, add --confirm."
    if preview:
        warn(f"{doubt} {advice}")
    else:
        raise Refusal(f"{doubt} No check was recorded, which is a gap for now. {advice}")
