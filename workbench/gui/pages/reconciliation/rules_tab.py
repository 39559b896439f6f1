"""Choosing the two files, and the rules by which they are compared."""

from datetime import datetime, time
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from workbench.actions.reconciling.options import file_form
from workbench.actions.reconciling.reconcile import FileDescription
from workbench.actions.reconciling.sources import Source
from workbench.actions.reconciling.typed_values import read_time
from workbench.base.advice import for_the_window
from workbench.base.errors import Refusal
from workbench.gui.context import Context
from workbench.gui.dialogs.files import ask_paths
from workbench.gui.dialogs.form import FormDialog
from workbench.gui.dialogs.mapping import ENCODINGS
from workbench.gui.pages.reconciliation.draft import Draft
from workbench.gui.pages.reconciliation.rule_rows import (
    FilterList,
    PairList,
    column_choice,
    order_tab_stops,
)
from workbench.gui.widgets.basic import (
    Holder,
    Stretch,
    Text,
    button,
    clear,
    column,
    holding,
    named,
    row,
)
from workbench.gui.widgets.form import Form
from workbench.gui.widgets.inputs import Choice, DateEdit
from workbench.model.evidence.batch import FileRole, KeptFile
from workbench.model.evidence.reconciliation import MatchingRules, Period, RowFilter

_LABEL_WIDTH = 125
_NAMES = {FileRole.EXPECTED: "Expected records", FileRole.RECORDS: "System of record"}
FILE_FORMAT = "‘File format…’"
_NO_FILE = {FileRole.EXPECTED: "The log's own columns", FileRole.RECORDS: "Choose its export"}
_NOT_RECORDED = "Reconciliation: record the changed rules, or discard them."
_TABLES = "A table (*.csv *.tsv *.txt *.xlsx *.xlsm *.json *.jsonl);;Any file (*)"


def browse(parent: QWidget, context: Context, draft: Draft, role: FileRole) -> None:
    def chosen(paths: list[Path]) -> None:
        draft.choose(role, paths[0])

    ask_paths(parent, context.preferences, _NAMES[role], chosen, kinds=_TABLES)


class RulesTab(Holder):
    def __init__(self, context: Context, draft: Draft) -> None:
        super().__init__()
        self._context, self._draft = context, draft
        self._files = {role: named(Choice(), name) for role, name in _NAMES.items()}
        files = row(*(Stretch(self._file_chooser(role)) for role in _NAMES), gap=16)
        self._more = QCheckBox("More rules: line items, reversals, signs, items to decline")
        self._propose = button("Use the proposal", draft.take_proposal)
        self._propose.setToolTip("Go back to the rules that the files' names and values suggest")
        self._rules = column()
        self._form: RulesForm | None = None
        last = row(self._more, None, self._propose, button("File format…", self._ask_form))
        self._notes = Text(role="small")
        self.setLayout(column(files, self._rules, last, self._notes, gap=12))
        self._more.toggled.connect(self._show_more)
        draft.described.connect(self._present)
        draft.changed.connect(context.unsaved_changed)
        self._present()

    @property
    def unsaved(self) -> str:
        return _NOT_RECORDED if self._draft.is_edited else ""

    def _file_chooser(self, role: FileRole) -> QWidget:
        choice, name = self._files[role], _NAMES[role]
        choice.activated.connect(lambda: self._draft.choose(role, choice.value))
        find = button("Browse…", lambda: browse(self, self._context, self._draft, role))
        named(find, f"Browse for the {name.lower()}")
        return holding(column(Text(name, "strong"), row(Stretch(choice), find), gap=4))

    def _present(self) -> None:
        draft = self._draft
        self._offer_files(FileRole.EXPECTED, draft.expected)
        self._offer_files(FileRole.RECORDS, draft.records)
        clear(self._rules)
        self._form = None
        if draft.description:
            self._form = RulesForm(draft, draft.description)
            self._rules.addWidget(self._form)
            order_tab_stops(self)
            self._more.setChecked(self._more.isChecked() or _has_more(draft.rules))
        notes = draft.description.notes if draft.description else ()
        self._notes.show_text(for_the_window("\n".join(notes), FILE_FORMAT))
        self._more.setEnabled(self._form is not None)
        self._propose.setEnabled(self._form is not None)
        self._show_more()

    def _offer_files(self, role: FileRole, chosen: Source | None) -> None:
        """Both kinds of kept file are offered, as an import may have taken one for the other."""
        kept = [file for file in self._context.sprint.facts.evidence.kept if file.role in _NAMES]
        kept.sort(key=lambda file: file.role is not role)
        sources: list[Source] = [*kept]
        if chosen and chosen not in sources:
            sources.append(chosen)
        labels = (f"{s.name}   ({s.id})" if isinstance(s, KeptFile) else s.name for s in sources)
        self._files[role].set_options([(_NO_FILE[role], None), *zip(labels, sources, strict=True)])
        self._files[role].choose(chosen)

    def _show_more(self) -> None:
        if self._form:
            self._form.more.setVisible(self._more.isChecked())

    def _ask_form(self) -> None:
        form, found = self._draft.form, "Found from the file"
        intro = "Needed only where the files leave something open."
        dialog = FormDialog(self, "How the files are read", intro, "Use these", 560)
        texts = {
            name: dialog.line(label, getattr(form, name), found, needed=False)
            for name, label in (
                ("expected_sheet", "Work list's sheet"),
                ("records_sheet", "Export's sheet"),
            )
        }
        is_listed = form.encoding in ("", *(name for _, name in ENCODINGS))
        own = [] if is_listed else [(form.encoding, form.encoding)]
        encoding = dialog.choice("Encoding", [(found, ""), *ENCODINGS, *own])
        encoding.choose(form.encoding)
        marks = [("Point: 1,234.50", "point"), ("Comma: 1.234,50", "comma")]
        mark = dialog.choice("Decimal mark", [(found, None), *marks])
        mark.choose(form.decimal_mark)
        orders = [("Day first", "dmy"), ("Month first", "mdy"), ("Year first", "ymd")]
        order = dialog.choice("Dates", [(found, None), *orders])
        order.choose(form.date_order)

        def take() -> None:
            typed = {name: line.text().strip() for name, line in texts.items()}
            typed["encoding"] = encoding.value
            self._draft.set_form(
                file_form(**typed, decimal_mark=mark.value, date_order=order.value)
            )

        dialog.ask(take)


class RulesForm(QWidget):
    """The rules for one pair of files. Each change goes to the draft at once."""

    def __init__(self, draft: Draft, files: FileDescription) -> None:
        super().__init__()
        self._draft = draft
        rules, sides = draft.rules, (files.expected, files.records)
        self._keys = PairList(sides, rules.keys, is_key=True)
        self._fields = PairList(sides, rules.fields, is_key=False)
        self._where = FilterList("Filter", "Add a filter", files.records, rules.where)
        usual = Form(_LABEL_WIDTH)
        usual.add_row("Match items by", self._keys)
        usual.add_row("Compare", self._fields)
        usual.add_row("The robot's records are those where", self._where)
        usual.add_row(
            "Written in the period", self._period_row(rules.period or Period(column=""), files)
        )
        self.more = Form(_LABEL_WIDTH)
        self._add_rows_of_a_record(rules, files)
        declined = [rules.decline] if rules.decline else []
        self._decline = FilterList("To decline", "Add a value", files.expected, declined)
        self.more.add_row("The robot should decline where", self._decline)
        self.more.show_row(self._decline, draft.expected is not None)
        self.setLayout(column(usual, self.more))
        filters = self._where, self._marks, self._negative, self._decline
        for part in (self._keys, self._fields, *filters):
            part.changed.connect(self._changed)

    def _period_row(self, period: Period, files: FileDescription) -> QWidget:
        self._when = column_choice("Period, column", files.records, period.column, "Any time")
        self._when.activated.connect(self._changed)
        self._start, self._end = named(DateEdit(), "From"), named(DateEdit(), "Until")
        for edit, at in ((self._start, period.start), (self._end, period.end)):
            edit.setText(_time_text(at, time.max if edit is self._end else time.min))
            edit.setToolTip("A day, or a day and a time such as 2026-03-31 14:05")
            edit.editingFinished.connect(self._changed)
        ends = Text("from", wrap=False), self._start, Text("until", wrap=False), self._end
        return holding(row(Stretch(self._when), *ends))

    def _add_rows_of_a_record(self, rules: MatchingRules, files: FileDescription) -> None:
        options = [
            ("Are duplicates", (False, "")),
            ("Are the lines of one record, and add up", (True, "")),
            *((f"Add up if they have the same {c.name}", (True, c.name)) for c in files.records),
        ]
        self._lines = named(Choice(options), "Rows with one key")
        self._lines.choose((rules.sums_lines, rules.document))
        self._lines.activated.connect(self._changed)
        self.more.add_row("Rows with one key", self._lines)
        self._reversals = QCheckBox("A record with the opposite amount cancels one")
        self._reversals.setChecked(rules.reversals)
        self._reversals.toggled.connect(self._changed)
        self.more.add_row("Reversals", self._reversals)
        marks = [rules.reversal_mark] if rules.reversal_mark else []
        self._marks = FilterList("Reversal", "Add a mark of a reversal", files.records, marks)
        self.more.add_row("", self._marks)
        negative = [rules.negative_mark] if rules.negative_mark else []
        self._negative = FilterList("Negative", "Add a value", files.records, negative)
        self.more.add_row("Amounts are negative where", self._negative)

    def _changed(self) -> None:
        if self.isHidden():  # A form that is being replaced still hears that it lost the focus.
            return
        sums_lines, document = self._lines.value
        try:
            rules = MatchingRules(
                keys=self._keys.pairs,
                fields=self._fields.pairs,
                where=self._where.filters,
                period=self._period(),
                negative_mark=_only(self._negative, "a negative amount"),
                sums_lines=sums_lines,
                document=document,
                reversals=self._reversals.isChecked(),
                reversal_mark=_only(self._marks, "a reversal"),
                decline=_only(self._decline, "an item to decline"),
                form=self._draft.form,
            )
        except Refusal as refusal:
            self._draft.refuse(str(refusal))
        else:
            self._draft.set_rules(rules)

    def _period(self) -> Period | None:
        def read(edit: QLineEdit) -> datetime | None:
            text = edit.text().strip()
            label = f"{edit.accessibleName()} ‘{text}’"
            return read_time(label, text, is_end=edit is self._end) if text else None

        start, end = read(self._start), read(self._end)
        if not (self._when.value and (start or end)):
            return None
        return Period(column=self._when.value, start=start, end=end)


def _only(rows: FilterList, what: str) -> RowFilter | None:
    if len(rows.filters) > 1:
        raise Refusal(f"Only one column can mark {what}. Remove the other.")
    return next(iter(rows.filters), None)


def _time_text(at: datetime | None, whole_day: time) -> str:
    if at is None:
        return ""
    return at.date().isoformat() if at.time() == whole_day else at.isoformat(" ")


def _has_more(rules: MatchingRules) -> bool:
    marks = rules.reversal_mark, rules.negative_mark, rules.decline
    return any((rules.sums_lines, rules.reversals, *marks))
