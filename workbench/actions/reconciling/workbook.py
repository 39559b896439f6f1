"""Saving the differences of a reconciliation for the customer."""

from pathlib import Path

from workbench.actions.session import Session
from workbench.base.errors import Refusal
from workbench.base.files import save_file
from workbench.base.progress import Progress
from workbench.model.evidence.reconciliation import Reconciliation

STAYS_WITH_CUSTOMER = "This workbook holds raw references and amounts. It stays with the customer."


def refuse_unless_workbook(path: Path) -> None:
    """Call this before recording, so that a bad name is refused while nothing has changed."""
    if path.suffix.lower() != ".xlsx":
        raise Refusal(f"{path}: the name must end in .xlsx.")
    if not path.parent.is_dir():
        raise Refusal(f"The folder {path.parent} does not exist.")


def save_differences(
    session: Session,
    path: Path,
    result: Reconciliation | None = None,
    progress: Progress | None = None,
) -> None:
    """Write the workbook of a previewed result, or else of the one on record. It may be a job."""
    from workbench.report.xlsx.differences import differences_workbook

    refuse_unless_workbook(path)
    sprint = session.assessment.sprint
    standing = sprint.run_results.reconciled.standing
    if result is None and not standing:
        raise Refusal("No reconciliation is on record.")
    (progress or Progress()).report("Writing the workbook")
    save_file(f"write {path}", path, differences_workbook(result or standing[-1], sprint))
