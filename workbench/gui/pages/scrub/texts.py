"""Reviewing the outgoing text, a page at a time."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from workbench.actions.review import scrub_review as review
from workbench.actions.review.review_texts import Group, ReviewText
from workbench.base.formatting import count
from workbench.gui import theme
from workbench.gui.context import Context
from workbench.gui.dialogs.form import attempt
from workbench.gui.pages.scrub.text_view import Row, TextView
from workbench.gui.tasks import ProgressLine
from workbench.gui.widgets.basic import Stretch, Text, button, column, named, row
from workbench.gui.widgets.inputs import Choice

TEXTS_A_PAGE = 50
LOADING = "Reading the text that would leave…"


class TextReview(QWidget):
    more_wanted = Signal()
    """The filter has changed, and may find texts that the survey did not list."""

    def __init__(self, context: Context) -> None:
        super().__init__()
        self.setObjectName("scrub.approved")
        self._context = context
        self._groups: Sequence[Group] | None = None
        self._listed: list[tuple[str, ReviewText]] = []
        """What the filters let through, each with its group's title."""
        self._unlisted = 0
        self.sought: list[str] = []
        """The filter's words when the last survey began."""
        self._page = 0
        self._approved: set[str] = set()
        self._kept_masked: set[str] = set()

        self.section = named(Choice([("All sections", "")]), "Section")
        self.section.setMinimumWidth(190)
        self.only_masked = named(QCheckBox("Only masked"), "Only masked")
        self.data_files = named(QCheckBox("Also the data files"), "Also the data files")
        self.data_files.setToolTip("Text that the report does not print, but the pack's files hold")
        self.search = QLineEdit(placeholderText="Filter", clearButtonEnabled=True)
        self.search.setAccessibleName("Filter the text")
        self.search.addAction(theme.icon("search"), QLineEdit.ActionPosition.LeadingPosition)
        self.search.setFixedWidth(150)
        self.section.activated.connect(self._filter)
        for changed in (self.only_masked.toggled, self.data_files.toggled, self.search.textChanged):
            changed.connect(self._filter)

        self.view = TextView(editable=not context.read_only)
        self._notice = Text(LOADING, "muted")
        self._notice.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.progress = ProgressLine()
        """Of the first survey. A later one leaves the text in view."""
        self.progress.setFixedWidth(320)
        waiting = column(None, self._notice, row(None, self.progress, None), None, margin=10)
        self.view.viewport().setLayout(waiting)
        self.view.approval_wanted.connect(lambda text: self._approve([text]))
        self.view.withdrawal_wanted.connect(self._keep_masked)
        self.view.release_wanted.connect(self._release)
        self.view.shown_changed.connect(self._count, Qt.ConnectionType.QueuedConnection)
        self.setFocusProxy(self.view)

        self.summary, self._place = Text(role="small"), Text(role="small", wrap=False)
        self._back = named(button("", lambda: self._turn(-1), icon="chevron-left"), "Page before")
        self._on = named(button("", lambda: self._turn(1), icon="chevron-right"), "Next page")
        self.approve = button("Approve", self._approve_shown, primary=True)
        self.approve.setHidden(bool(context.read_only))
        shortcut = QShortcut(QKeySequence("A"), self, self.approve.click)
        shortcut.setContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
        shortcut.setAutoRepeat(False)  # A key that is held down has read nothing.
        filters = row(self.section, self.only_masked, self.data_files, None, self.search, gap=12)
        footer = row(Stretch(self.summary), self._back, self._place, self._on, self.approve)
        self.setLayout(column(filters, Stretch(self.view), footer))
        self._count()

    @property
    def words(self) -> list[str]:
        return self.search.text().casefold().split()

    def present(self, groups: Sequence[Group], unlisted: int) -> None:
        self._groups, self._unlisted = groups, unlisted
        self.progress.hide()
        self._list()

    def show_failure(self) -> None:
        self._groups, self._listed = None, []
        self.progress.hide()
        self._draw()
        self._notice.show_text("The text could not be read.")

    def refresh(self) -> None:
        """Show the approvals at once. Anything else waits for the next survey."""
        self._approved = set(self._context.project.scrub.approved)
        self._draw()

    def _filter(self) -> None:
        self._page = 0
        self._list()
        if self._unlisted and self.data_files.isChecked() and self.words != self.sought:
            self.more_wanted.emit()

    def _list(self) -> None:
        if self._groups is None:
            return
        groups = [group for group in self._groups if group.printed or self.data_files.isChecked()]
        unprinted = sum(len(group.texts) for group in self._groups if not group.printed)
        self.data_files.setText(f"Also the data files ({unprinted + self._unlisted:,} more)")
        chosen = self.section.value
        self.section.set_options([("All sections", ""), *((g.title, g.title) for g in groups)])
        self.section.choose(chosen)
        words, only_masked = self.words, self.only_masked.isChecked()

        def matches(text: ReviewText) -> bool:
            if only_masked and not (text.is_replaced_whole or text.masks):
                return False
            searched = (
                f"{text.label} {text.original} {text.placeholder}".casefold() if words else ""
            )
            return all(word in searched for word in words)

        self._listed = [
            (group.title, text)
            for group in groups
            if self.section.value in ("", group.title)
            for text in group.texts
            if matches(text)
        ]
        empty = "No text matches." if groups else "The report prints no text of this project's."
        self._notice.show_text("" if self._listed else empty)
        self._draw()

    def _draw(self) -> None:
        self._page = min(self._page, max(0, len(self._listed) - 1) // TEXTS_A_PAGE)
        first = self._page * TEXTS_A_PAGE
        self.view.present(
            [
                Row(title, text, text.key in self._approved, text.key in self._kept_masked)
                for title, text in self._listed[first : first + TEXTS_A_PAGE]
            ]
        )
        self._count()

    def _turn(self, pages: int) -> None:
        self._page += pages
        self._draw()

    def _is_waiting(self, text: ReviewText) -> bool:
        is_decided = text.key in self._approved or text.key in self._kept_masked
        return text.is_approved_with_its_group and not is_decided

    def _shown_and_waiting(self) -> list[ReviewText]:
        texts = (row.text for row in self.view.rows)
        return [text for text in texts if text.key in self.view.shown and self._is_waiting(text)]

    def _count(self) -> None:
        total, first = len(self._listed), self._page * TEXTS_A_PAGE
        last = min(total, first + TEXTS_A_PAGE)
        self._place.setText(f"{first + 1:,} to {last:,} of {total:,}")
        self._back.setEnabled(first > 0)
        self._on.setEnabled(last < total)
        for part in (self._back, self._place, self._on):
            part.setHidden(total <= TEXTS_A_PAGE)
        waiting = sum(self._is_waiting(text) for _, text in self._listed)
        shown = len(self._shown_and_waiting())
        self.approve.setEnabled(waiting > 0 and not self._context.read_only)
        if self._groups is None:
            self.approve.setText("Approve")
        elif shown:
            self.approve.setText(f"Approve the {shown:,} shown (A)")
        else:
            self.approve.setText("Go to the next masked (A)" if waiting else "Nothing to approve")
        held = {m.found for _, text in self._listed for m in text.masks if m.stands(approved=True)}
        summary = f"{count(total, 'text')}, {f'{waiting:,}' if waiting else 'none'} to approve."
        if held:
            summary += f" {count(len(held), 'value stays', 'values stay')} masked, approved or not."
        summary = summary if total else ""
        if self._unlisted and self.data_files.isChecked():
            summary += f" The filter also searches {self._unlisted:,} more, which takes a while."
        self.summary.setText(summary.strip())

    def _approve(self, texts: Sequence[ReviewText]) -> None:
        """Approve those that were shown whole, or else show the rest of the first."""
        if unread := [text.key for text in texts if text.key not in self.view.shown]:
            self.view.scroll_to(unread)
            return
        self._kept_masked.difference_update(text.key for text in texts)
        attempt(self, lambda: self._context.change(review.approve_values, texts))

    def _approve_shown(self) -> None:
        """Approve what was shown of this page, and go on to the next text that is masked."""
        if shown := self._shown_and_waiting():
            self._approve(shown)
        done = {text.key for text in shown}
        places = [
            place
            for place, (_, text) in enumerate(self._listed)
            if self._is_waiting(text) and text.key not in done
        ]
        if places:
            place = next((p for p in places if p >= self._page * TEXTS_A_PAGE), places[0])
            self._turn(place // TEXTS_A_PAGE - self._page)
            self.view.scroll_to([self._listed[place][1].key])

    def _keep_masked(self, text: ReviewText) -> None:
        self._kept_masked.add(text.key)
        self._draw()
        attempt(self, lambda: self._context.change(review.revoke_values, [text]))

    def _release(self, found: str, wanted: bool) -> None:
        action = review.release if wanted else review.unrelease
        attempt(self, lambda: self._context.change(action, [found]))
