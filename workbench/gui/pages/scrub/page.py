"""What may leave the customer: the outgoing text and the screenshots. And what stays behind."""

from functools import partial

from PySide6.QtGui import QHideEvent

from workbench.actions.review import scrub_review as review
from workbench.actions.review.scrub_review import ScrubListing
from workbench.actions.snapshot import session_job
from workbench.document.tone import Tone
from workbench.gui.pages.page import Page
from workbench.gui.pages.scrub.retention import RetentionForm
from workbench.gui.pages.scrub.screenshots import PictureReview
from workbench.gui.pages.scrub.texts import TextReview
from workbench.gui.tasks import DebouncedTask, worker_of
from workbench.gui.widgets.basic import Banner, Text, scrolling
from workbench.gui.widgets.fields import TypedField

_SETTLE_MS = 150


class ScrubPage(Page):
    lead = (
        "What is not highlighted leaves as it is, and may still tell who is meant. "
        "Approve only what a reviewer needs."
    )

    def build(self) -> None:
        context = self.context
        self.banner = Banner("strong")
        self.banner.hide()
        self.body.addWidget(self.banner)
        self._worker = worker_of(self)
        self._surveyed_for: object = None
        self.surveying = DebouncedTask(self, _SETTLE_MS)
        self.surveying.succeeded.connect(self._surveyed)
        self.surveying.refused.connect(self._refused)

        self.texts = TextReview(context)
        self.surveying.progressed.connect(self.texts.progress.show_progress)
        self.texts.more_wanted.connect(self._survey)
        self.add_tab("Text", self.texts)
        self.pictures = PictureReview(context, self._worker)
        self.add_tab("Screenshots", self.pictures)
        advice = Text(
            "Names, codes and other words that must not leave, wherever they stand. One a line.",
            "muted",
        )
        self.add_tab(
            "Word list", scrolling(advice, TypedField(context, "scrub.words", "Word list", lines=8))
        )
        self.add_tab("Key and retention", scrolling(RetentionForm(context)))

    def refresh(self) -> None:
        self.texts.refresh()
        self.pictures.refresh()
        if self._surveyed_for != self._inputs():
            self.pictures.find_exhibits()
            self._survey()

    def _inputs(self) -> object:
        """What the text and the exhibits depend on, which is all but the review of pictures."""
        project, journal = self.context.project, self.context.session.folder.journal
        scrub = project.scrub.model_copy(update={"pictures": {}})
        without_pictures = project.model_copy(update={"scrub": scrub})
        return without_pictures, journal.entries[-1].hash

    def _survey(self) -> None:
        self.texts.sought, self._surveyed_for = self.texts.words, self._inputs()
        listing = partial(review.list_for_review, words=self.texts.sought)
        job = session_job(self.context.session, listing)
        self.surveying.start(partial(self._worker.run, job))

    def hideEvent(self, event: QHideEvent) -> None:
        if self.surveying.is_busy:
            self.surveying.stop()
            self._surveyed_for = None
            self.mark_stale()
        if not event.spontaneous():  # As it is when the window is only minimised.
            self._worker.close_in_background()

    def _surveyed(self, survey: ScrubListing) -> None:
        self.texts.present(survey.groups, survey.unlisted)
        self.banner.present(Tone.WARN, "", " ".join(survey.warnings))
        self.banner.setVisible(bool(survey.warnings))

    def _refused(self, why: str) -> None:
        self._surveyed_for = None
        self.texts.show_failure()
        self.banner.present(Tone.BAD, "Nothing can be scrubbed", why).show()
