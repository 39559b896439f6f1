"""The command that splits a case by a column of its log."""

from typing import Annotated

import typer

from workbench.base.errors import Refusal
from workbench.base.formatting import count
from workbench.cli.console import say, warn
from workbench.cli.projects import Folder, open_project


def split(
    folder: Folder,
    case: Annotated[str, typer.Argument(metavar="CASE", help="The case, such as a queue.")],
    by: Annotated[
        str, typer.Option(metavar="COLUMN", help="Without it, the columns are listed.")
    ] = "",
    preview: Annotated[
        bool, typer.Option("--preview", help="Show the resulting cases, and change nothing.")
    ] = False,
    undo: Annotated[bool, typer.Option("--undo", help="Join the parts again.")] = False,
) -> None:
    """Split a case by a column of its log, into a case for each value."""
    from workbench.actions import splitting
    from workbench.report.words import observed_text

    if undo and (by or preview):
        raise Refusal("--undo takes neither --by nor --preview.")
    with open_project(folder, write=undo or bool(by and not preview)) as session:
        sprint, was_signed = session.assessment.sprint, not session.assessment.is_draft
        case = splitting.whole_case(sprint, case)
        if undo:
            splitting.join_case(session, case)
            say(f"{case} is one case again.")
        elif by:
            log = splitting.case_log(sprint, session.folder.store, case)
            planned = splitting.preview_split(sprint, log, case, by)
            if not preview:
                splitting.split_case(session, planned.split)
            verb = "would be" if preview else "is"
            cases = count(len(planned.parts), "case")
            say(f"{case} {verb} split by ‘{planned.split.column}’ into {cases}:")
            for part, trials in planned.parts.items():
                say(f"  {part} ({observed_text(trials)})")
            for caution in planned.cautions if preview else ():
                warn(caution)
        else:
            log = splitting.case_log(sprint, session.folder.store, case)
            for column, values in splitting.values_by_column(log).items():
                say(f"{column}: {count(values, 'value')}")
        if was_signed and session.assessment.is_draft:
            warn("This change voids the sign-off.")
