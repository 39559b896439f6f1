"""The command that draws a sample of records to check, and writes its work list."""

from pathlib import Path
from typing import Annotated

import typer

from workbench.base.formatting import count
from workbench.cli.console import say, warn
from workbench.cli.projects import Folder, open_project


def sample(
    folder: Folder,
    out: Annotated[Path, typer.Option(metavar="FILE", help="The work list: .xlsx or .csv.")],
    size: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="How many to draw, if not 59.")
    ] = None,
) -> None:
    """Draw a random sample of the unchecked successes, once, and write the checker's work list."""
    from workbench.actions import work_list
    from workbench.actions.check_sample import DEFAULT_SIZE, can_be_sampled, draw_sample

    work_list.refuse_unless_writable(out)
    with open_project(folder) as session:
        sprint, was_signed = session.assessment.sprint, not session.assessment.is_draft
        if any(can_be_sampled(sprint)) or not sprint.facts.history.samples:
            drawn = draw_sample(session, size or DEFAULT_SIZE)
            say(f"Drew {count(len(drawn.drawn) + len(drawn.added), 'run')} to check.")
        elif size:
            warn("The sample was drawn earlier, so --size was not used.")
        if was_signed and session.assessment.is_draft:
            warn("This change voids the sign-off.")
        work_list.write_work_list(session, out)
        say(f"Wrote {out}: {work_list.describe_progress(session.assessment.sprint)}.")
    say("Import it once it is filled in.")
    warn(work_list.STAYS_WITH_CUSTOMER)
