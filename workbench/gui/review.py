"""Opening a pack for review: the same pages, read-only, with no project, keyring or network."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from workbench.actions.acceptance import record_countersignature
from workbench.actions.review.pack_review import Review, check_pack
from workbench.base.progress import Progress
from workbench.decision.assessment import Assessment
from workbench.document.blocks import Block, Callout
from workbench.document.tone import Tone
from workbench.gui.context import Context
from workbench.gui.dialogs.form import FormDialog
from workbench.gui.preferences import Preferences
from workbench.gui.tasks import run_task
from workbench.gui.widgets.blocks import BlockView
from workbench.gui.widgets.verification import verification_blocks
from workbench.jobs.runner import run_job
from workbench.model.project.decision import Acceptance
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

    @property
    def path(self) -> Path:
        return self.review.path

    def image(self, sha256: str) -> bytes | None:
        return self.review.image(sha256)

    def close(self) -> None:
        self.review.close()


def review_pack(
    parent: QWidget, preferences: Preferences, path: Path, show: Callable[[Context], None]
) -> None:
    def check(progress: Progress) -> Review | Verification:
        result = run_job(partial(check_pack, path), progress)
        return Review(path, result) if result.assessment else result

    def done(result: Review | Verification) -> None:
        if isinstance(result, Review):
            assert result.assessment
            show(ReviewContext(result, result.assessment, preferences))
        else:  # Its facts cannot be read, so it has no pages to show.
            _inform(parent, preferences, path, verification_blocks(result))

    run_task(parent, "Checking the pack", check, done)


def check_report(
    parent: QWidget, preferences: Preferences, path: Path, context: Context | None
) -> None:
    """Check a report alone. If the customer countersigned it, the open project records that."""

    def done(result: Verification) -> None:
        def show(*outcome: Block) -> None:
            blocks = verification_blocks(result, report_alone=True)
            _inform(parent, preferences, path, [*outcome, *blocks])

        def show_recorded(accepted: Acceptance) -> None:
            advice = "A certificate can claim any name: compare their fingerprint. Keep this file."
            show(Callout(Tone.GOOD, f"Recorded: {accepted.name} accepted this report", advice))

        def show_unrecorded(why: object) -> None:
            show(Callout(Tone.WARN, "The acceptance is not recorded", str(why)))

        if not result.countersignature:
            show()
        elif context and not context.read_only:
            change = context.change(record_countersignature, result)
            change.then(parent, show_recorded, show_unrecorded)
        else:
            show_unrecorded("Open the project that it came from, and then this file again.")

    run_task(parent, "Checking the report", partial(run_job, partial(check_pack, path)), done)


def _inform(parent: QWidget, preferences: Preferences, path: Path, blocks: list[Block]) -> None:
    dialog = FormDialog(parent, path.name, confirm="Close", width=860)
    dialog.include(BlockView(Context(preferences)).present(blocks))
    dialog.inform()
