"""Opening a pack for review: the same pages, read-only, with no project, keyring or network."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from workbench.actions.review.pack_review import Review, check_pack
from workbench.base.progress import Progress
from workbench.decision.assessment import Assessment
from workbench.gui.context import Context
from workbench.gui.dialogs.form import FormDialog
from workbench.gui.preferences import Preferences
from workbench.gui.tasks import run_task
from workbench.gui.widgets.blocks import BlockView
from workbench.gui.widgets.verification import verification_blocks
from workbench.jobs.runner import run_job
from workbench.pack.verification import Verification


class ReviewContext(Context):
    def __init__(self, review: Review, assessment: Assessment, preferences: Preferences) -> None:
        super().__init__(preferences)
        self.review = review
        self.assessment = assessment

    @property
    def status_override(self) -> tuple[str, str] | None:
        result = self.review.verification
        if not result.passed:
            return ("Not verified", "Rely on nothing in this pack")
        if self.assessment.is_draft:
            return ("Draft", "It recommends nothing")
        if result.differences:
            return ("Not reproduced", "Today's rules give another result")
        return ("Expired", "It no longer holds") if result.expired else None

    def image(self, sha256: str) -> bytes | None:
        return self.review.image(sha256)

    def close(self) -> None:
        self.review.close()


def review_pack(
    parent: QWidget, preferences: Preferences, path: Path, show: Callable[[Context], None]
) -> None:
    alone = path.suffix.lower() == ".pdf"

    def check(progress: Progress) -> Review | Verification:
        result = run_job(partial(check_pack, path), progress)
        return Review(path, result) if result.assessment else result

    def done(result: Review | Verification) -> None:
        if isinstance(result, Review):
            assert result.assessment
            show(ReviewContext(result, result.assessment, preferences))
            return
        # A report alone, or a pack whose facts cannot be read, has no pages to show.
        dialog = FormDialog(parent, path.name, confirm="Close", width=860)
        blocks = verification_blocks(result, report_alone=alone)
        dialog.include(BlockView(Context(preferences)).present(blocks))
        dialog.inform()

    run_task(parent, "Checking the pack", check, done)
