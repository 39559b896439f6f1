"""Commands that bring evidence in: import, blank tables, and saved mappings."""

import sys
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from workbench.base.errors import Refusal
from workbench.base.formatting import joined, listing, lower_first
from workbench.base.limits import OverLimit
from workbench.base.process.memory import without_collecting
from workbench.cli.console import aside, say, say_json, showing_progress, warn
from workbench.cli.projects import AsJson, Folder, naming_rulings, naming_triggers, open_project
from workbench.document.tone import Tone

if TYPE_CHECKING:
    from workbench.actions.importing.import_plan import ImportPlan
    from workbench.readers.tables.mapping import Mapping

_TABLES = "For tables"
_RESULTS = "For results files and tools' exports"


def _option(metavar: str, help: str, panel: str = _TABLES) -> Any:
    return typer.Option(metavar=metavar, help=help, rich_help_panel=panel, show_default=False)


@without_collecting()
def import_evidence(
    folder: Folder,
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="Folders, ZIPs or files.")],
    kind: Annotated[
        str,
        typer.Option(
            "--as",
            metavar="KIND",
            help="bundle, run-log, expected, records, attachment, a kind of table, junit, robot, "
            "inspect or promptfoo.",
        ),
    ] = "",
    case: Annotated[str, typer.Option(metavar="ID", help="The case of loose runs.")] = "",
    fault: Annotated[str, typer.Option(metavar="CLASS", help="The fault seeded in them.")] = "",
    record_correct: Annotated[
        Literal["yes", "no"] | None,
        typer.Option(
            case_sensitive=False, help="Whether the system of record was as it should be."
        ),
    ] = None,
    replaces: Annotated[
        str, _option("TABLE", "The id or file that this corrects, or none for further rows.")
    ] = "",
    mapping: Annotated[str, _option("NAME|FILE", "A saved mapping, or a file with one.")] = "",
    column: Annotated[
        list[str] | None, _option("FIELD=COLUMN", "Read a field from this column. Repeatable.")
    ] = None,
    save_mapping: Annotated[str, _option("NAME|FILE", "Keep these options as a mapping.")] = "",
    sheet: Annotated[str | None, _option("NAME", "Only this sheet.")] = None,
    decimal_mark: Annotated[str | None, _option("point|comma", "Settles 1.234.")] = None,
    date_order: Annotated[str | None, _option("dmy|mdy|ymd", "Settles 01/02/2024.")] = None,
    time_zone: Annotated[str | None, _option("ZONE", "Of times that give none; else UTC.")] = None,
    encoding: Annotated[str | None, _option("NAME", "Of text that is not Unicode.")] = None,
    scorer: Annotated[str | None, _option("NAME", "The scorer that decides.", _RESULTS)] = None,
    pass_mark: Annotated[float | None, _option("SCORE", "The least that passes.", _RESULTS)] = None,
    system: Annotated[
        str | None,
        _option(
            "NUMBER|NAME",
            "The process, queue, model, or prompt and provider, under test.",
            _RESULTS,
        ),
    ] = None,
    repeats: Annotated[
        str | None,
        _option(
            "trials|cases|retries|copies",
            "What tests of one name, or rows that are alike, are.",
            _RESULTS,
        ),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Import evidence, and say what was taken and what was skipped."""
    from workbench.actions.importing.as_proposed import import_as_proposed, may_propose
    from workbench.actions.importing.import_plan import LooseRuns, import_paths
    from workbench.actions.importing.other_files import advice_on, describe_others, other_files
    from workbench.readers.tables import mapping as mappings

    saved = mappings.load_mapping(mapping) if mapping else mappings.Mapping()
    chosen = saved.with_answers(
        kind=kind or None,
        columns=saved.columns | _columns(column or []),
        sheet=sheet,
        decimal_mark=decimal_mark,
        date_order=date_order,
        time_zone=time_zone,
        encoding=encoding,
        scorer=scorer,
        pass_mark=pass_mark,
        system=system,
        repeats=repeats,
    )
    loose = LooseRuns(case, fault, None if record_correct is None else record_correct == "yes")
    if chosen.kind == "run-log":
        chosen = _guessed_log(paths[0], chosen.model_copy(update={"kind": ""}))
        if loose.case_id and "case_id" in chosen.constants:
            chosen = chosen.with_answers(constants=chosen.constants | {"case_id": loose.case_id})
            loose = replace(loose, case="")
    if save_mapping:
        mappings.mapping_path(save_mapping)  # A bad name is refused before anything changes.
    with (
        open_project(folder) as session,
        naming_triggers(session, paths, kind),
        naming_rulings(session),
        showing_progress() as progress,
    ):
        try:
            if may_propose(paths, chosen):
                plan = import_as_proposed(session, paths, progress, loose, chosen, replaces)
            else:
                plan = import_paths(
                    session, paths, progress, loose=loose, mapping=chosen, replaces=replaces
                )
        except OverLimit:
            raise  # Advice would read the same file again.
        except Refusal as refusal:
            advice = [] if chosen.kind else advice_on(session, paths, progress)
            raise Refusal("\n".join([str(refusal), *advice])) from refusal
        others = [] if chosen.kind else other_files(session, plan.reading.loose, progress)
    if save_mapping:
        try:
            aside(f"Saved the mapping as {mappings.save_mapping(chosen, save_mapping)}")
        except Refusal as refusal:
            plan.warnings.append(str(refusal))
    if as_json:
        from workbench.actions.importing.import_json import import_json

        say_json(import_json(plan, others))
    tell = aside if as_json else say
    tell_taken(plan, tell)
    for line in describe_others(folder, others):
        tell(line)
    _tell_result(plan, session.assessment.recommendation.label, tell)


def _guessed_log(path: Path, given: "Mapping") -> "Mapping":
    """Guess what the options leave open, and say what was guessed."""
    from workbench.actions.importing.table_preview import TableFile
    from workbench.readers.guessing.outcome_words import describe_mapping

    if path.is_dir():
        raise Refusal(f"{path} is a folder. With --as run-log, name the log itself.")
    file = TableFile(path)
    recognised = file.look(given)
    if recognised.mapping.recognise:
        return given
    guessed = file.guess(given)
    if not guessed.columns.get("outcome"):
        raise Refusal(
            f"{path}: no column seems to say how each item ended. Name it with "
            f"--column outcome=COLUMN. The columns are: {listing(recognised.header, 30)}."
        )
    aside(("Guessed: ", Tone.INFO), describe_mapping(guessed))
    return guessed


def _columns(pairs: list[str]) -> dict[str, str]:
    if bad := [pair for pair in pairs if "=" not in pair]:
        raise Refusal(f"--column takes FIELD=COLUMN, such as case_id=Reference, not ‘{bad[0]}’.")
    return {name.strip(): column for name, _, column in (pair.partition("=") for pair in pairs)}


def tell_taken(plan: "ImportPlan", tell: Callable[..., None]) -> None:
    for line in plan.taken():
        tell(("Took: ", Tone.GOOD), line)
    for line in plan.skipped():
        tell(("Skipped: ", Tone.MUTED), line)


def _tell_result(plan: "ImportPlan", recommendation: str, tell: Callable[..., None]) -> None:
    for problem in plan.merged.problems[:20]:
        tell(("Problem: ", Tone.WARN), problem.describe())
    if len(plan.merged.problems) > 20:
        tell(f"There are {len(plan.merged.problems):,} problems in all; --json lists each.")
    warn(*plan.warnings)
    if not plan.adds_evidence and not plan.statements:
        tell("The project held all of this already.")
    tell(f"The recommendation is now: {recommendation.lower()}.")


def attach(
    folder: Folder,
    files: Annotated[
        list[Path] | None,
        typer.Argument(metavar="FILE...", help="Without one, the attachments are listed."),
    ] = None,
    to: Annotated[
        str,
        typer.Option(metavar="TARGET", help="run:R-0007, step:ID, finding:CODE or project."),
    ] = "",
    caption: Annotated[str, typer.Option(metavar="TEXT", help="What it shows.")] = "",
) -> None:
    """Keep documents and pictures as evidence, for the project, a run, a step or a finding."""
    from workbench.actions.importing.import_plan import attach_paths
    from workbench.model.attachments import attachments_of, target_label

    if (to or caption) and not files:
        raise Refusal("Name the files to attach.")
    with open_project(folder, write=bool(files)) as session:
        was_signed, kept = not session.assessment.is_draft, session.evidence.kept
        if files:
            with showing_progress() as progress:
                kept = tuple(attach_paths(session, files, to, caption, progress))
    ids = {file.id for file in kept}
    for each in attachments_of(session.assessment.facts):
        if each.file.id in ids:
            where = f"{each.file.name}: attached to {lower_first(target_label(each.target))}"
            say((f"{each.file.id}  ", Tone.PLAIN), joined(where, each.caption, by=". "))
    unread = {item.sha256: item for item in session.evidence.unread if files}
    for item in (unread[file.sha256] for file in kept if file.sha256 in unread):
        warn(f"Not counted: {item.path}. {item.held}. The report will say so.")
    if was_signed and session.assessment.is_draft:
        warn("The sign-off does not cover this. Sign off again.")


def template(
    kinds: Annotated[
        list[str] | None, typer.Argument(metavar="KIND", help="Without one, the kinds are listed.")
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Write a file. An .xlsx has drop-down lists and help."),
    ] = None,
) -> None:
    """Print an empty table with its columns, or write a blank workbook."""
    from workbench.actions.importing.table_preview import write_blank_table
    from workbench.readers.tables.kinds import table_kind, table_kinds
    from workbench.readers.tables.template import csv_template

    if out and kinds:
        write_blank_table(out, kinds)
        say(f"Wrote {out}")
    elif out or (kinds and len(kinds) > 1):
        raise Refusal("Name one kind of table, or one or more with --out FILE.xlsx.")
    elif kinds:
        sys.stdout.write(csv_template(table_kind(kinds[0])))
    else:
        for kind in table_kinds().values():
            say((f"{kind.name:<20}", Tone.PLAIN), f"One row is {kind.row_is}.")


def mappings(
    name: Annotated[str, typer.Argument(help="Print this one as JSON, to copy and edit.")] = "",
) -> None:
    """List the saved mappings, or print one."""
    from workbench.readers.tables.mapping import load_mapping, mapping_files

    if name:
        say_json(load_mapping(name).dump_non_defaults())
        return
    for each in sorted(mapping_files()):
        try:
            mapping = load_mapping(each)
        except Refusal as refusal:
            warn(str(refusal))
            continue
        untried = " Untried on a real export." if mapping.untried else ""
        say((f"{each:<20}", Tone.PLAIN), f"{mapping.description}{untried}")
