"""Opening a pack for review: the same pages, read-only, with no project, keyring or network."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QWidget

from workbench.actions.review.pack_review import Review
from workbench.base.progress import Progress
from workbench.decision.assessment import Assessment
from workbench.gui.context import Context
from workbench.gui.dialogs.form import FormDialog
from workbench.gui.preferences import Preferences
from workbench.gui.tasks import run_task
from workbench.gui.widgets.blocks import BlockView
from workbench.gui.widgets.verification import verification_blocks
from workbench.pack.verification import Verification
from workbench.pack.verify import verify


class ReviewContext(Context):
    def __init__(self, review: Review, assessment: Assessment, preferences: Preferences) -> None:
        super().__init__(preferences)
        self.review = review
        self._assessment = assessment

    @property
    def assessment(self) -> Assessment:
        return self._assessment

    @property
    def status_override(self) -> tuple[str, str] | None:
        result = self.review.verification
        if not result.passed:
            return ("Not verified", "Rely on nothing in this pack")
        if self._assessment.is_draft:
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
        return verify(path) if alone else Review(path, (), progress)

    def done(result: Review | Verification) -> None:
        if isinstance(result, Review) and result.assessment:
            show(ReviewContext(result, result.assessment, preferences))
            return
        if isinstance(result, Review):
            result.close()
            result = result.verification
        # A report alone, or a pack whose facts cannot be read, has no pages to show.
        dialog = FormDialog(parent, path.name, confirm="Close", width=860)
        dialog.cancel.hide()
        blocks = verification_blocks(result, report_alone=alone)
        dialog.include(BlockView(Context(preferences)).present(blocks))
        dialog.ask(lambda: None)

    run_task(parent, "Checking the pack", check, done)
