"""Saying how a table's columns and words are to be read, with the result in view."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QCheckBox, QGridLayout, QLineEdit, QWidget

from workbench.actions.importing import table_preview
from workbench.actions.importing.table_preview import Preview, TableInChild, is_settled_by_mapping
from workbench.base.advice import for_the_window
from workbench.base.errors import Refusal
from workbench.base.formatting import count, joined, listing, sentence, shorten
from workbench.base.progress import Progress
from workbench.document.tone import Tone
from workbench.gui.context import Context
from workbench.gui.dialogs.form import FormDialog, attempt
from workbench.gui.dialogs.mapping_log import QUESTIONS, LogQuestions
from workbench.gui.tasks import DebouncedTask, run_task
from workbench.gui.widgets import basic
from workbench.gui.widgets.basic import Banner, Text, button, column, named, row
from workbench.gui.widgets.form import Form
from workbench.gui.widgets.inputs import Choice
from workbench.gui.widgets.table.model import TableColumn
from workbench.gui.widgets.table.row_table import RowTable
from workbench.model.evidence.table import FieldType, TableField
from workbench.readers.tables.as_logged import DECLINED, LEFT_OUT, UNFINISHED
from workbench.readers.tables.kinds import table_kinds
from workbench.readers.tables.mapping import Mapping, load_mapping, mapping_files, save_mapping
from workbench.readers.tables.questions import RowError
from workbench.readers.tables.spelling import fold
from workbench.rules.sprint.table_kinds import TRIALS

_Row = tuple[int, list[str]]
_MOST_VALUES = 40
_MOST_COLUMNS = 30
_HAS_WORDS = (FieldType.CHOICE, FieldType.YES_NO)
_HOW_TO_BEGIN = "Say what this table holds, or choose a saved mapping."
_ENDINGS = {
    "success": ("succeeded", "succeeded"),
    "verified": ("verified by the tool", "verified by the tool"),
    "reconciled": ("reconciled by the tool", "reconciled by the tool"),
    DECLINED: ("business exception", "business exceptions"),
    "halt": ("stopped safely", "stopped safely"),
    "refusal": ("refused to start", "refused to start"),
    "failure": ("failed", "failed"),
    UNFINISHED: ("not finished", "not finished"),
    LEFT_OUT: ("left out", "left out"),
}
_LEAVE_OUT = "leave out"
_HEADER_ROWS = [(f"Row {number}", number) for number in range(1, 31)]
_DECIMAL_MARKS = [("1,234.5", "point"), ("1.234,5", "comma")]
_DATE_ORDERS = [("Day first", "dmy"), ("Month first", "mdy"), ("Year first", "ymd")]
ENCODINGS = [
    ("UTF-8", "utf-8"),
    ("Western European", "cp1252"),
    ("Central European", "cp1250"),
    ("Cyrillic", "cp1251"),
    ("Greek", "cp1253"),
    ("Turkish", "cp1254"),
    ("Hebrew", "cp1255"),
    ("Arabic", "cp1256"),
    ("Baltic", "cp1257"),
    ("Japanese", "cp932"),
    ("Simplified Chinese", "gb18030"),
    ("Traditional Chinese", "cp950"),
    ("Korean", "cp949"),
    ("DOS", "cp850"),
    ("Macintosh", "mac-roman"),
]


def open_mapping(
    parent: QWidget,
    context: Context,
    path: Path,
    member: str,
    first: Mapping,
    done: Callable[[Mapping], object],
) -> None:
    """Read a table, and ask how its columns and words are meant. `member` is its path in a ZIP."""

    def read(progress: Progress) -> TableInChild:
        file = TableInChild(path, member)
        try:
            file.look(first, progress)
        except BaseException:
            file.close()
            raise
        return file

    def ask(file: TableInChild) -> None:
        MappingDialog(parent, context, file, first).ask_mapping(done)

    run_task(parent, "Reading the table", read, ask)


class MappingDialog(FormDialog):
    def __init__(
        self, parent: QWidget, context: Context, file: TableInChild, mapping: Mapping
    ) -> None:
        room = (parent.window().parentWidget() or parent).window().size()
        title, width = f"Read {shorten(file.name, 70)}", min(1180, room.width() - 60)
        super().__init__(parent, title, confirm="Continue", width=width)
        self._file = file
        self.mapping = mapping
        self.preview: Preview | None = None
        self.looking = DebouncedTask(self)
        self.looking.succeeded.connect(self._show)
        self.looking.refused.connect(self.error.show_text)
        self._fields = QGridLayout()
        self._fields.setVerticalSpacing(4)
        self._all_fields = basic.holding(self._fields)
        self._fields.setContentsMargins(0, 0, 0, 0)
        self._asked = column()
        self._questions: LogQuestions | None = None
        self._split_by: str | None = None
        self._more = named(QCheckBox("Show the other fields"), "Show the other fields")
        self._more.toggled.connect(self._all_fields.setVisible)
        self._laid_out: tuple[object, ...] = ()
        self._result = Banner("strong")
        self._rows = RowTable[_Row](context, "First rows", [TableColumn("Row", str)], row_height=26)
        self._errors = RowTable[RowError](
            context,
            "Rows that cannot be taken",
            [
                TableColumn("Row", lambda error: str(error.row), 0.5, numeric=True),
                TableColumn("Column", lambda error: error.column, 1.2),
                TableColumn("Cause", RowError.what, 5),
            ],
            lambda error: f"{error.row} {error.column}",
            row_height=26,
            fit_rows=4,
        )
        self._rows.filter.hide()
        self._rows.view.narrowest = 96
        fields = basic.scrolling(self._asked, self._more, self._all_fields, gap=8)
        fields.setFixedWidth(570)
        fields.setMinimumHeight(min(520, room.height() - 300))
        self.include(self._choices())
        self.include(row(fields, column(self._result, self._errors, self._rows)), 1)
        self.add_button("Save this mapping…", self._save)
        self.finished.connect(self._stop_looking)
        self._look()

    def ask_mapping(self, done: Callable[[Mapping], object]) -> None:
        self.accepted.connect(lambda: done(self.preview.mapping if self.preview else self.mapping))
        self.ask(lambda: None)

    def _stop_looking(self) -> None:
        self.looking.stop()
        self._file.close()

    def _choices(self) -> QWidget:
        saved = [(table_preview.mapping_label(n), n) for n in sorted(mapping_files())]
        kinds = [("A run log" if kind == TRIALS.name else kind, kind) for kind in table_kinds()]
        line, as_found = row(), ("As found", None)

        def choice(label: str, *options: tuple[str, Any]) -> Choice:
            made = named(Choice(options), label)
            line.addWidget(Form(stacked=True).add_row(label, made))
            return made

        self._saved = choice("Saved mapping", ("None", ""), *saved)
        self._saved.activated.connect(lambda: attempt(self, self._load))
        self._options = {
            "kind": choice("This table holds", ("Choose", ""), *kinds),
            "sheet": choice("Sheet"),
            "header_row": choice("Column names are in", as_found, *_HEADER_ROWS),
            "decimal_mark": choice("Numbers", as_found, *_DECIMAL_MARKS),
            "date_order": choice("Dates", as_found, *_DATE_ORDERS),
            "encoding": choice("Encoding", ("As found", ""), *ENCODINGS),
        }
        for key, option in self._options.items():
            option.activated.connect(partial(self._option_chosen, key))
        return basic.holding(line)

    def _load(self) -> None:
        loaded = load_mapping(self._saved.value) if self._saved.value else Mapping()
        self.mapping = loaded.model_copy(update={"sheet": self.mapping.sheet or loaded.sheet})
        self._laid_out, self._split_by = (), None
        self._look()

    def _option_chosen(self, key: str, _place: int) -> None:
        changes = {key: self._options[key].value}
        is_another_table = key in ("kind", "sheet", "header_row")
        if key == "kind" or (is_another_table and self._questions and not self._saved.value):
            # Columns and words belong to one table.
            changes |= {"columns": {}, "values": {}, "constants": {}, "overrides": (), "skip": {}}
            changes["date_column"], self._split_by = "", None
        mapping = self.mapping.model_copy(update=changes)
        is_new_log = "columns" in changes and mapping.kind == TRIALS.name
        self._use(mapping, self._split_by, guess=is_new_log)

    def _change(self, **changes: Any) -> None:
        self.mapping = self.mapping.model_copy(update=changes)
        self._look()

    def _use(self, mapping: Mapping, split_by: str | None, *, guess: bool = False) -> None:
        self.mapping, self._split_by = mapping, split_by
        self._look(guess=guess)

    def _look(self, *, guess: bool = False) -> None:
        self.confirm.setEnabled(False)
        self.error.show_text("")
        self.looking.start(
            partial(self._file.look, self.mapping, split_by=self._split_by, guess=guess)
        )

    def _show(self, preview: Preview) -> None:
        self.preview = preview
        if preview.kind is TRIALS:
            self.mapping = preview.mapping
        self._options["sheet"].set_options(
            [(sheet, sheet) for sheet in preview.sheets] or [("The only one", "")]
        )
        for key, choice in self._options.items():
            choice.choose(getattr(preview.mapping, key))
        self._lay_out_fields(preview)
        if self._questions:
            self._questions.present(preview)

        def source_column(place: int, title: str) -> TableColumn[_Row]:
            return TableColumn(
                title, lambda item: item[1][place] if place < len(item[1]) else "", 2
            )

        shown = [source_column(*each) for each in enumerate(preview.header[:_MOST_COLUMNS])]
        self._rows.present(
            preview.rows, [TableColumn("Row", lambda item: str(item[0]), numeric=True), *shown]
        )
        errors = [e for e in preview.errors if not _is_unknown_word(e, preview)]
        self._errors.present(errors)
        self._errors.setHidden(not errors)
        self._result.present(*_result_of(preview))
        self.confirm.setEnabled(preview.is_ready)
        if self.cancel.hasFocus():  # It got the keyboard while Continue was disabled.
            self.confirm.setFocus()

    def _lay_out_fields(self, preview: Preview) -> None:
        """Make the fields anew only if the table changed, so that the keyboard keeps its place."""
        table = (preview.mapping.kind, preview.mapping.sheet, preview.header)
        if table == self._laid_out:
            return
        self._laid_out = table
        basic.clear(self._fields)
        basic.clear(self._asked)
        fields, self._questions = preview.kind.fields if preview.kind else (), None
        if preview.kind is TRIALS:
            self._questions = LogQuestions(preview.header, lambda: self.mapping, self._use)
            self._asked.addWidget(self._questions)
            fields = tuple(f for f in fields if f.name not in (*QUESTIONS, "outcome"))
        self._more.setHidden(not self._questions)
        self._all_fields.setHidden(bool(self._questions) and not self._more.isChecked())
        if preview.kind is None:
            self._fields.addWidget(Text(_HOW_TO_BEGIN, "muted"), 0, 0, 1, 4)
        for place, field in enumerate(fields):
            mark, role = (" *", "strong") if field.required else ("", "muted")
            name = Text(field.name + mark, role, wrap=False)
            name.setToolTip(basic.plain_tip(field.help))
            titles = [("No column", ""), *((title, title) for title in preview.header)]
            source = named(Choice(titles), f"Column for {field.name}")
            source.choose(preview.sources.get(field.name, ""))
            source.activated.connect(
                lambda _, n=field.name, c=source: self._put("columns", n, c.value)
            )
            constant = named(QLineEdit(placeholderText="If blank"), f"Fixed value of {field.name}")
            constant.setText(self.mapping.constants.get(field.name, ""))
            constant.setFixedWidth(84)
            constant.textEdited.connect(
                lambda text, n=field.name: self._put("constants", n, text.strip() or None)
            )
            self._fields.setRowMinimumHeight(place, source.sizeHint().height())
            for across, widget in enumerate((name, source, constant)):
                self._fields.addWidget(widget, place, across)
            if field.type in _HAS_WORDS:
                words = button("Words…", partial(self._map_words, field))
                self._fields.addWidget(named(words, f"Words of {field.name}"), place, 3)
        self._fields.setColumnStretch(1, 1)

    def _put(self, part: str, name: str, value: Any) -> None:
        entries = {**getattr(self.mapping, part), name: value}
        self._change(**{part: {key: entry for key, entry in entries.items() if entry is not None}})

    def _map_words(self, field: TableField) -> None:
        found = self.preview.mapping if self.preview else self.mapping
        source = found.columns.get(field.name)
        if not source:
            self.error.show_text(f"Choose the column for {field.name} first.")
            return
        work = partial(self._file.commonest, source, found, _MOST_VALUES)
        run_task(self, "Listing the words", work, partial(self._ask_meanings, field, source))

    def _ask_meanings(self, field: TableField, source: str, totals: list[tuple[str, int]]) -> None:
        dialog = FormDialog(self, f"What the words in ‘{source}’ mean", field.help, "Use these")
        meanings = [("As it is", ""), *((word, word) for word in field.choices or ("yes", "no"))]
        meanings.append(("No evidence: leave these rows out", _LEAVE_OUT))
        meant = self.mapping.values.get(field.name, {})
        meant = meant | dict.fromkeys(self.mapping.skip.get(source, ()), _LEAVE_OUT)
        as_in_file = {fold(word): word for word, _ in totals if word}
        meant = {as_in_file.get(fold(word), word): value for word, value in meant.items()}
        choices = {}
        for word, total in totals:
            if word:
                choices[word] = dialog.choice(f"{shorten(word, 40)} ({total:,})", meanings)
                choices[word].choose(meant.get(word, ""))

        def use() -> None:
            # A saved mapping also knows words that this file happens to lack.
            every = meant | {word: choice.value for word, choice in choices.items()}
            left_out = tuple(word for word, value in every.items() if value == _LEAVE_OUT)
            self._put("skip", source, left_out or None)
            words = {word: value for word, value in every.items() if value not in ("", _LEAVE_OUT)}
            self._put("values", field.name, words)

        dialog.ask(use)

    def _save(self) -> None:
        intro = "It is offered here from now on, and on the command line as --mapping NAME."
        dialog = FormDialog(self, "Save the mapping", intro, "Save")
        name = dialog.line("Name")

        def save() -> None:
            if self.preview is None:
                raise Refusal("The file has not been read yet.")
            save_mapping(self.preview.mapping, name.text().strip())

        dialog.ask(save)


def _is_unknown_word(error: RowError, preview: Preview) -> bool:
    """Whether the row only waits for its word to be explained, which the questions ask for."""
    return error.column == preview.sources.get("outcome") and (error.value, "") in preview.endings


def _result_of(preview: Preview) -> tuple[Tone, str, str]:
    """Say what the mapping gives so far, or what it still needs."""
    totals = ((preview.counts[ending], names) for ending, names in _ENDINGS.items())
    counts = sentence(", ".join(count(total, *names) for total, names in totals if total))
    if preview.kind is TRIALS and not preview.sources.get("outcome") and preview.questions:
        return Tone.INFO, "Choose the column that says how each item ended", ""
    if asked := [q.text for q in preview.questions if is_settled_by_mapping(q)]:
        return Tone.INFO, "", " ".join(asked)
    if unknown := [error for error in preview.errors if _is_unknown_word(error, preview)]:
        words = listing(dict.fromkeys(f"‘{e.value}’" if e.value else "a blank" for e in unknown))
        return Tone.INFO, f"Choose a meaning for {words}", f"So far: {counts}" if counts else ""
    if preview.errors:
        bad = count(len({error.row for error in preview.errors}), "row")
        return Tone.BAD, f"{bad} cannot be taken", "Choose another column, or mend the file."
    ready = f"{count(preview.total_rows, 'row')} can be read"
    tone = Tone.WARN if preview.mapping.untried else Tone.GOOD
    notes = " ".join(for_the_window(note, "the lists above") for note in preview.notes)
    return tone, ready, joined(counts, shorten(notes, 300), by="\n")
