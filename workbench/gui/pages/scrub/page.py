"""What may leave the customer: evidence text, screenshots, and the consultant's own text."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtGui import QHideEvent

from workbench.actions.review import scrub_review as review
from workbench.actions.review.scrub_review import ScrubListing, TextHit, ValueGroup
from workbench.actions.snapshot import session_job
from workbench.base.formatting import count, listing, sentence
from workbench.document.blocks import Cell
from workbench.document.tone import Tone
from workbench.gui.pages.page import Page
from workbench.gui.pages.scrub.retention import RetentionForm
from workbench.gui.pages.scrub.screenshots import PictureReview
from workbench.gui.tasks import DebouncedTask, worker_of
from workbench.gui.widgets.basic import Banner, Text, scrolling
from workbench.gui.widgets.fields import TypedField
from workbench.gui.widgets.table.model import TableColumn
from workbench.gui.widgets.table.row_table import RowTable

_SETTLE_MS = 150


def _original(group: ValueGroup) -> Cell:
    uses = f"{count(group.count, 'use')}: {listing(group.where, 3)}"
    return Cell(group.original, detail=uses)


def _found_cell(hit: TextHit) -> Cell:
    return Cell(hit.found, detail=sentence(hit.concern.label))


def _released_cell(hit: TextHit) -> Cell:
    return Cell("Released", Tone.GOOD) if hit.released else Cell("Masked", Tone.WARN)


def _found(hits: list[TextHit]) -> list[str]:
    return [hit.found for hit in hits]


class ScrubPage(Page):
    lead = "With no review at all, a pack is safe. Approve only what a reviewer needs to read."

    def build(self) -> None:
        context = self.context
        self.survey: ScrubListing | None = None
        self._to_reveal: Sequence[str] = ()
        self._approved: set[str] = set()
        self.banner = Banner("strong").present(Tone.PLAIN, "Reading the evidence")
        self._worker = worker_of(self)
        self.surveying = DebouncedTask(self, _SETTLE_MS)
        self.surveying.succeeded.connect(self._surveyed)
        self.surveying.refused.connect(
            lambda why: self.banner.present(Tone.BAD, "Nothing can be scrubbed", why)
        )
        self.body.addWidget(self.banner)

        self.values = self.tables["value"] = RowTable[ValueGroup](
            context,
            "Values",
            [
                TableColumn("Original", _original, 4),
                TableColumn("As it would leave", self._leaves_as, 3.4, filled=True),
                TableColumn("Kind", lambda group: group.kind.label, 0.9),
            ],
            lambda group: group.key,
            empty="The evidence holds no text that needs a placeholder.",
        )
        self.values.add_action(
            "Approve",
            lambda rows: self.context.change(
                review.approve_values, [g for g in rows if g.can_be_approved]
            ),
            lambda rows: any(group.can_be_approved for group in rows),
            key="A",
        )
        self.values.add_action(
            "Withdraw",
            lambda rows: self.context.change(review.revoke_values, rows),
            lambda rows: any(group.key in self._approved for group in rows),
            key="W",
        )
        self.add_tab("Text from the evidence", self.values)
        self.pictures = PictureReview(context, self._worker)
        self.pictures.listed.connect(self._summarise)
        self.add_tab("Screenshots", self.pictures)
        self._build_own_text()
        advice = Text(
            "Names, codes and other words that must not leave, wherever they stand. One a line.",
            "muted",
        )
        self.add_tab(
            "Word list", scrolling(advice, TypedField(context, "scrub.words", "Word list", lines=8))
        )
        self.add_tab("Retention", scrolling(RetentionForm(context)))

    def _build_own_text(self) -> None:
        self.hits = RowTable[TextHit](
            self.context,
            "Found in your text",
            [
                TableColumn("Your text", lambda hit: Cell(hit.text, detail=hit.key), 4),
                TableColumn("Found in it", _found_cell, 3),
                TableColumn("In the pack", _released_cell, 1.3),
            ],
            lambda hit: f"{hit.key} {hit.found}",
            empty="Nothing sensitive was found in what you wrote.",
        )
        self.hits.add_action(
            "Release",
            lambda rows: self.context.change(review.release, _found(rows)),
            lambda rows: bool(rows) and all(hit.can_be_released for hit in rows),
            key="A",
        )
        self.hits.add_action(
            "Mask again",
            lambda rows: self.context.change(review.unrelease, _found(rows)),
            lambda rows: any(hit.released for hit in rows),
            key="W",
        )
        self.hits.activated.connect(
            lambda hit: self.context.go_to.emit(None, (f"field:{hit.key}",))
        )
        self.add_tab("Your own text", self.hits)

    def _leaves_as(self, group: ValueGroup) -> Cell:
        if group.key in self._approved and group.can_be_approved:
            tone = Tone.WARN if group.caution else Tone.GOOD
            return Cell(group.original, tone, f"Approved. {group.caution}")
        note = f"Cannot be approved. {group.obstacle}" if group.obstacle else group.caution
        return Cell(group.placeholder, Tone.MUTED, note)

    def reveal(self, refs: Sequence[str]) -> None:
        self._to_reveal = refs if self.surveying.is_busy else ()
        super().reveal(refs)

    def refresh(self) -> None:
        self._approved = set(self.context.project.scrub.approved)
        self.pictures.refresh()
        self.values.present(self.values.model.every)
        job = session_job(self.context.session, review.list_for_review)
        self.surveying.start(partial(self._worker.run, job))

    def hideEvent(self, event: QHideEvent) -> None:
        if self.surveying.is_busy:
            self.surveying.stop()
            self.mark_stale()
        if not event.spontaneous():  # As it is when the window is only minimised.
            self._worker.close()

    def _surveyed(self, survey: ScrubListing) -> None:
        self.survey = survey
        self.values.present(survey.values)
        self.hits.present(survey.hits)
        if self._to_reveal:
            self.reveal(self._to_reveal)
        self._summarise()

    def _summarise(self) -> None:
        survey = self.survey
        if survey is None or self.surveying.is_busy or self.pictures.listing.is_busy:
            return
        masked = sum(not hit.released for hit in survey.hits)
        values = f"{sum(group.approved for group in survey.values):,} of {len(survey.values):,}"
        pictures = self.pictures.how_many_approved()
        summary = f"Approved to leave: {values} values, {pictures} screenshots."
        if masked:
            summary += f" {count(masked, 'passage')} of your text will be masked."
        tone = Tone.WARN if masked or survey.warnings else Tone.PLAIN
        self.banner.present(tone, summary, " ".join(survey.warnings))
