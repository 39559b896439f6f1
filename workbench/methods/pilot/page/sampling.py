"""Planning and drawing the pilot's sample, and the blinded sheets."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QLineEdit

from workbench.base.errors import Refusal
from workbench.base.formatting import count
from workbench.document.blocks import Column, Table
from workbench.gui.dialogs.files import FolderPicker, ask_paths
from workbench.gui.dialogs.form import FormDialog, tell
from workbench.gui.tasks import run_task
from workbench.gui.widgets.basic import Text, column, row, scrolling
from workbench.gui.widgets.blocks import BlockView
from workbench.gui.widgets.help import heading
from workbench.gui.widgets.inputs import TextBox
from workbench.methods.pilot.actions import blinded_sheets, sampling
from workbench.methods.pilot.annex.human_loop import planning_fields
from workbench.methods.pilot.annex.records import draw_blocks
from workbench.methods.pilot.page.tab import Tab, form_for
from workbench.methods.pilot.scorecard import PilotResult

_PLANNING = {
    "width": "Interval width wanted",
    "expected_rate": "Rate expected",
    "design_effect": "Design effect",
    "bound": "Error to rule out",
    "prevalence": "Items where it can occur",
}
_TABLES = "Tables (*.xlsx *.csv *.tsv *.json *.jsonl)"
_RAW = "They hold the customer's text, so keep them inside the customer's boundary."
_SEED = "Any whole number. The same one gives the same draw"


def _whole(editor: QLineEdit) -> int:
    try:
        return int(editor.text())
    except ValueError:
        raise Refusal(f"‘{editor.accessibleName()}’ needs a whole number.") from None


class SamplingTab(Tab):
    def build(self) -> None:
        context, action = self.context, self.action
        self._typed: list[str] = []
        """The last draw's form, kept in case that draw is refused."""
        self._sizes, self._draws, self._arms = (BlockView(context) for _ in range(3))
        parts = scrolling(
            heading("Sample and reference"),
            Text("Draw the items, then have them rated blind and run through the system.", "muted"),
            row(
                action("Draw a sample…", self._pick_population),
                action("Rating sheets…", self._rating_sheets),
                action("Items for the system…", self._items),
                action("Read filled sheets…", self._pick_sheets),
                None,
            ),
            self._draws,
            heading("Human-loop experiment"),
            Text("Each reviewer works in one arm, and sees only what that arm allows.", "muted"),
            row(
                action("Assign reviewers…", self._assign),
                action("Review sheets…", self._review_sheets),
                action("Adjudicator's sheet…", self._adjudicator_sheet),
                None,
            ),
            heading("How many items are needed"),
            self._sizes,
            form_for(context, ("planning",), _PLANNING),
            self._arms,
            gap=8,
        )
        self.setLayout(column(parts))

    def present(self, judged: PilotResult) -> None:
        stated, self._lanes = judged.results.settings, list(judged.verdicts)
        self._sizes.present([planning_fields(stated.planning, stated.assumptions)])
        self._draws.present(list(draw_blocks(judged.results))[1:])
        arms = stated.assignment.arms if stated.assignment else {}
        rows = [(reviewer, arm.label) for reviewer, arm in arms.items()]
        self._arms.present([Table([Column("Reviewer"), Column("Arm")], rows)] if rows else [])

    def _pick_population(self) -> None:
        title = "The population: item_id, and stratum, cluster and content"
        ask_paths(self, self.context.preferences, title, lambda p: self._draw(p[0]), kinds=_TABLES)

    def _draw(self, population: Path) -> None:
        intro = f"From {population.name}. The draw goes on record, and a lane is drawn only once."
        dialog = FormDialog(self, "Draw a sample", intro, "Draw")
        lane, size = dialog.line("Lane"), dialog.line("Items to draw")
        seed = dialog.line("Seed", hint=_SEED)
        development = dialog.line("Percent for development", "20")
        factors = dialog.text("Oversample", "One a line, such as high_value=4", needed=False)
        editors: tuple[QLineEdit | TextBox, ...] = (lane, size, seed, development, factors)
        for editor, text in zip(editors, self._typed, strict=False):
            editor.setText(text)

        def done(commit: Callable[[], object]) -> None:
            self.context.change(lambda _: commit()).then(self, lambda _: self._typed.clear())

        def draw() -> None:
            self._typed = [editor.text() for editor in editors]
            plan = sampling.SamplePlan(
                lane.text().strip(),
                _whole(size),
                _whole(seed),
                sampling.oversampling(factors.text().splitlines()),
                _whole(development) / 100,
            )
            work = partial(sampling.prepare_draw, self.context.session, population, plan)
            run_task(self, "Drawing the sample", work, done)

        dialog.ask(draw)

    def _assign(self) -> None:
        dialog = FormDialog(
            self, "Assign reviewers", "At random, to three arms of even size.", "Assign"
        )
        names, seed = dialog.text("Reviewers", "One a line"), dialog.line("Seed", hint=_SEED)
        dialog.ask(
            lambda: self.context.change(
                sampling.assign_reviewers, names.text().splitlines(), _whole(seed)
            )
        )

    def _write(self, dialog: FormDialog, job: Callable[[Path], Callable[[], list[Path]]]) -> None:
        """`job` reads the dialog, and gives the work that then runs off the window's thread."""
        folder = FolderPicker(self.context.preferences, "Folder")
        dialog.form.add_row("Folder", folder)

        def done(paths: list[Path]) -> None:
            tell(self, "Written", f"{count(len(paths), 'file')} in {paths[0].parent}. {_RAW}")

        def start() -> None:
            work = job(folder.path)
            run_task(self, "Writing the sheets", lambda _: work(), done)

        dialog.ask(start)

    def _rating_sheets(self) -> None:
        intro = (
            "Each shows the items in its own order, under codes, with no answer or other rating."
        )
        dialog, session = FormDialog(self, "Rating sheets", intro, "Write"), self.context.session
        raters = dialog.text("Raters", "One a line")
        lane = dialog.choice("Lane", [("Every lane", ""), *((name, name) for name in self._lanes)])
        self._write(
            dialog,
            lambda folder: partial(
                blinded_sheets.write_rating_sheets,
                session,
                raters.text().splitlines(),
                folder,
                lane.value,
            ),
        )

    def _items(self) -> None:
        intro = "Whoever runs the system fills in its answers. Then import the file."
        dialog, session = (
            FormDialog(self, "Items for the system", intro, "Write"),
            self.context.session,
        )
        self._write(
            dialog,
            lambda folder: partial(
                blinded_sheets.write_items, session, folder / "pilot-items-RAW.xlsx"
            ),
        )

    def _review_sheets(self) -> None:
        intro = "Each reviewer gets test items at random, with the help that their arm allows."
        dialog, session = FormDialog(self, "Review sheets", intro, "Write"), self.context.session
        lane = dialog.choice("Lane", [(name, name) for name in self._lanes])
        each = dialog.line("Items for each", "40")
        self._write(
            dialog,
            lambda folder: partial(
                blinded_sheets.write_review_sheets, session, lane.value or "", _whole(each), folder
            ),
        )

    def _adjudicator_sheet(self) -> None:
        intro = "Each reviewed item once, with no arm, reviewer, suggestion or decision."
        dialog, session = (
            FormDialog(self, "Adjudicator's sheet", intro, "Write"),
            self.context.session,
        )
        name = dialog.line("Adjudicator")
        self._write(
            dialog,
            lambda folder: partial(
                blinded_sheets.write_adjudicator_sheet, session, name.text(), folder
            ),
        )

    def _pick_sheets(self) -> None:
        def read(paths: list[Path]) -> None:
            run_task(
                self,
                "Reading the sheets",
                partial(blinded_sheets.prepare_sheets, self.context.session, paths),
                done,
            )

        def done(commit: Callable[[], blinded_sheets.ReadBack]) -> None:
            change = self.context.change(lambda _: commit())
            change.then(self, lambda read: tell(self, "Sheets read", read.describe()))

        ask_paths(self, self.context.preferences, "Filled sheets", read, kinds=_TABLES, many=True)
