"""A reviewer's first page: the four checks, the signer, the report, and their own comments."""

from collections.abc import Callable
from pathlib import Path

from workbench.actions.review.pack_review import Comment, Review
from workbench.base.errors import Refusal
from workbench.base.formatting import moment
from workbench.document.blocks import Bullets, Cell, Heading
from workbench.gui.dialogs.files import ask_new_file, ask_paths
from workbench.gui.dialogs.form import FormDialog, attempt
from workbench.gui.pages.page import Page
from workbench.gui.review import ReviewContext
from workbench.gui.widgets.basic import Text, button, scrolling
from workbench.gui.widgets.blocks import BlockView
from workbench.gui.widgets.pdf_view import PdfView
from workbench.gui.widgets.table.model import TableColumn
from workbench.gui.widgets.table.row_table import RowTable
from workbench.gui.widgets.verification import verification_blocks
from workbench.pack.verification import ATTESTED


class VerificationPage(Page):
    lead = "Checked here, offline. The other pages show figures computed from the pack's facts."

    @property
    def review(self) -> Review:
        assert isinstance(self.context, ReviewContext)
        return self.context.review

    def build(self) -> None:
        self._compare = button("Compare fingerprint…", self._ask_fingerprint)
        self.header.addWidget(self._compare)
        self.header.addWidget(button("Save receipt…", self._save_receipt))
        self._checks = BlockView(self.context)
        self.add_tab("Checks", scrolling(self._checks))
        self.report, pdf = PdfView(), self.review.pdf()
        if pdf:
            self.report.present(pdf)
        self.add_tab("Report", self.report if pdf else Text("The pack has no readable report."))

        self._comments_file: Path | None = None
        self.comments = RowTable[Comment](
            self.context,
            "Comments",
            [
                TableColumn("Comment", lambda comment: Cell(comment.text, detail=comment.about), 5),
                TableColumn("By", lambda comment: Cell(comment.by, detail=moment(comment.at)), 2),
            ],
            empty="Your comments are saved in a file of their own. The pack never changes.",
        )
        self.comments.add_button("Add a comment…", self._add_comment, edits=False)
        self.comments.add_button("Open comments…", self._open_comments, edits=False)
        self.add_tab("Comments", self.comments)

    def refresh(self) -> None:
        result = self.review.verification
        attested = Heading("Attested by the signer, and not recomputed")
        self._checks.present([*verification_blocks(result), attested, Bullets(ATTESTED)])
        self._compare.setEnabled(bool(result.signed and not result.trusted))
        self.comments.present(list(self.review.comments))

    def _ask_fingerprint(self) -> None:
        intro = (
            "Enter the fingerprint that the signer gave you by another way than this pack. If it "
            "matches, this machine remembers the signer as trusted."
        )
        dialog = FormDialog(self, "Compare the fingerprint", intro, "Compare and remember", 700)
        given = dialog.line("Fingerprint")
        dialog.accepted.connect(self.context.changed)
        dialog.ask(lambda: self.review.remember_signer(given.text()))

    def _ask_file(self, dialog: FormDialog, what: str) -> Callable[[], Path]:
        """Add to a form the place of a new JSON file, by default beside the pack."""
        pack, preferences = self.review.path, self.context.preferences
        name = f"{pack.stem}-{what}"
        return ask_new_file(dialog, preferences, name, lambda: ".json", pack.parent)

    def _save_receipt(self) -> None:
        preferences = self.context.preferences
        intro = "What was checked, when, and with what result. It is saved outside the pack."
        dialog = FormDialog(self, "Save a verification receipt", intro, "Save", 620)
        by = dialog.line("Checked by", preferences.text("consultant"), needed=False)
        place = self._ask_file(dialog, "receipt")
        dialog.ask(lambda: self.review.save_receipt(place(), by.text()))

    def _add_comment(self) -> None:
        """Each comment is on disk as soon as it is made; the first one chooses the file."""
        review, known = self.review, self._comments_file
        dialog = FormDialog(self, "Add a comment", confirm="Save", width=620)
        text = dialog.text("Comment")
        about = dialog.line("About", hint="Optional: a run, step or section", needed=False)
        by = dialog.line("By", review.comments[-1].by if review.comments else "", needed=False)
        place: Callable[[], Path] = (lambda: known) if known else self._ask_file(dialog, "comments")

        def save() -> None:
            out, before = place(), list(review.comments)
            review.add_comment(text.text(), by.text(), about.text().strip())
            try:
                review.save_comments(out, overwrite=known is not None)
            except Refusal:
                review.comments = before
                raise
            self._comments_file = out
            self.refresh()

        dialog.ask(save)

    def _open_comments(self) -> None:
        def load(path: Path) -> None:
            self.review.load_comments(path)
            self._comments_file = path
            self.refresh()

        def take(paths: list[Path]) -> None:
            attempt(self, lambda: load(paths[0]))

        ask_paths(self, self.context.preferences, "Open comments", take, kinds="Comments (*.json)")
