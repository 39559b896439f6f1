"""Commands for requalifying: a new round, and what changed between two."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from workbench.base.errors import Refusal
from workbench.base.formatting import joined
from workbench.cli.console import complain, say, say_json, showing_progress, warn
from workbench.cli.importing import tell_taken
from workbench.cli.projects import AsJson, open_project
from workbench.document.tone import Tone

if TYPE_CHECKING:
    from workbench.document.blocks import Block, Table


def new_round(
    old: Annotated[Path, typer.Argument(help="The earlier round's project. It is only read.")],
    new: Annotated[Path, typer.Argument(help="A new folder for this round.")],
    evidence: Annotated[
        list[Path] | None, typer.Argument(help="The new bundle, or other evidence, to import.")
    ] = None,
    kind: Annotated[
        str, typer.Option("--as", metavar="KIND", help="How to take it, as for import.")
    ] = "",
    settings: Annotated[
        list[str] | None,
        typer.Option(
            "--set",
            metavar="KEY=VALUE",
            help="What changed, such as identification.application_version=7.2. Repeatable.",
        ),
    ] = None,
) -> None:
    """Requalify: keep the cases, plan and policy, and none of the evidence."""
    from workbench.actions.rounds.new_round import start_round
    from workbench.decision.comparison import since_earlier_round
    from workbench.decision.triggers import describe_all
    from workbench.model.keys import from_text, to_key
    from workbench.rules.finding import Topic

    changes = {}
    for setting in settings or ():
        name, has_value, text = setting.partition("=")
        if not (has_value and name.startswith("identification.")):
            raise Refusal(f"--set takes identification.FIELD=VALUE, not ‘{setting}’.")
        key, value = from_text(to_key(name), text)
        changes[key] = value
    if kind and not evidence:
        raise Refusal("--as says how to take the evidence, and none is given.")
    with open_project(old, write=False) as session, showing_progress() as progress:
        started = start_round(session, new, progress, changes, evidence or (), kind)

    comparison = since_earlier_round(started.assessment)
    assert comparison is not None
    say(f"Started round {comparison.new.number} in {new}. {old} was not changed.")
    if comparison.triggers:
        say(f"Triggers that fired: {describe_all(comparison.triggers)}.")
    warnings = list(started.warnings)
    if plan := started.imported:
        tell_taken(plan, say)
        warnings += [*plan.warnings, *(p.describe() for p in plan.merged.problems[:20])]
    warnings += [f.message for f in started.assessment.findings if f.topic is Topic.COMPARE]
    warn(*warnings)
    say(f"The recommendation is now: {started.assessment.recommendation.label.lower()}.")


def signed_copy(
    project: Annotated[Path, typer.Argument(help="The project. It is only read.")],
    copy: Annotated[Path, typer.Argument(help="A new folder for the signed round.")],
) -> None:
    """Copy a project as it was signed off, before an import voided that."""
    from workbench.actions.rounds.signed_copy import copy_as_signed

    with open_project(project, write=False) as session:
        signed = copy_as_signed(session, copy)
    say(
        f"{copy} holds the signed {signed.recommendation.label.lower()}. {project} was not changed."
    )
    warn("The copy holds raw evidence too. Close out or delete both when the time comes.")


def diff(
    old: Annotated[Path, typer.Argument(help="The earlier project or pack.")],
    new: Annotated[Path, typer.Argument(help="The later project or pack.")],
    as_json: AsJson = False,
) -> None:
    """Compare two projects or packs. A pack that does not verify is not compared."""
    from workbench.actions.rounds.compare import RAW_NOTICE, NotVerified, compare_sides, read_side
    from workbench.report.sections.changes import changes

    try:
        with showing_progress() as progress:
            compared = compare_sides(read_side(old, progress), read_side(new, progress))
    except NotVerified as failure:
        complain(str(failure))
        raise typer.Exit(1) from None
    if as_json:
        from workbench.decision.comparison_json import diff_json

        say_json(diff_json(compared.comparison, compared.cautions, raw=compared.raw))
        return
    if compared.raw:
        say((RAW_NOTICE, Tone.BAD))
    for caution in compared.cautions:
        say((caution, Tone.WARN))
    _print_blocks(changes(compared.comparison, "the output of --json"))


def _print_blocks(shown: Iterable["Block"]) -> None:
    from workbench.document import blocks

    for block in shown:
        match block:
            case blocks.Callout():
                say((block.title, block.tone))
                say(block.text)
                say()
            case blocks.Heading():
                say()
                say((block.text, Tone.PLAIN))
            case blocks.Paragraph():
                say(f"  {block.text}")
            case blocks.Table():
                _print_table(block)


def _print_table(table: "Table") -> None:
    """Print each row as one line, with an arrow from before to now, readable at any width."""
    from workbench.document.blocks import cell

    has_verdict = table.columns[-1].title == "Change"
    for row in table.rows:
        name, *values = map(cell, row)
        verdict = values.pop() if has_verdict else None
        moved = " → ".join(f"{v.text} [{v.detail}]" if v.detail else v.text for v in values)
        said = joined(verdict.text, verdict.detail.lower()) if verdict else ""
        gap = "  " if moved and said else ""
        line = f"  {name.text}: {moved}{gap}"
        say(line, (said, verdict.tone if verdict else Tone.PLAIN))
    if table.note:
        say((f"  {table.note}", Tone.MUTED))
