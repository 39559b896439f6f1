"""Rows of drop-down lists: pairs of columns, and filters on a column's values."""

from collections.abc import Iterator, Sequence
from typing import Any, Generic, TypeVar

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QLayout, QLineEdit, QStyleOptionComboBox, QWidget

from workbench.actions.reconciling.typed_values import read_tolerance
from workbench.base.formatting import count, shorten
from workbench.gui.dialogs.form import FormDialog
from workbench.gui.widgets.basic import Stretch, Text, button, column, discard, named, row
from workbench.gui.widgets.inputs import Choice
from workbench.model.evidence.reconciliation import ColumnPair, RowFilter, ValueKind
from workbench.readers.reconciliation.proposal import ColumnSummary

Columns = Sequence[ColumnSummary]
_ARROW_AND_PADDING = 44
_NO_COLUMN = "Choose a column"
_TOLERANCE = "Such as 0.01 or 0.5%; days for a date; characters for text"


class _ColumnChoice(Choice):
    def initStyleOption(self, option: QStyleOptionComboBox) -> None:
        """End the examples with an ellipsis, where Qt would cut them through a letter."""
        super().initStyleOption(option)
        room, elided = self.width() - _ARROW_AND_PADDING, self.fontMetrics().elidedText
        option.currentText = elided(option.currentText, Qt.TextElideMode.ElideRight, room)


def column_choice(name: str, columns: Columns, chosen: str, none: str = _NO_COLUMN) -> Choice:
    """Offer the columns, each with some of its values."""
    options = [(none, "")]
    for each in columns:
        examples = shorten(", ".join(each.examples), 60) or "empty"
        options.append((f"{each.name}   ({examples})", each.name))
    if chosen and all(each.name != chosen for each in columns):
        options.append((chosen, chosen))
    choice = named(_ColumnChoice(options), name)
    choice.choose(chosen)
    return choice


def order_tab_stops(parent: QWidget) -> None:
    """Have Tab follow the layout. Left to Qt, what is added later comes last in the window."""
    stops = list(_tab_stops(parent.layout()))
    # The last stop was there from the start, so it says where the others belong.
    for stop in stops[:-1]:
        QWidget.setTabOrder(stops[-1], stop)
        QWidget.setTabOrder(stop, stops[-1])


def _tab_stops(layout: QLayout | None) -> Iterator[QWidget]:
    for place in range(layout.count() if layout else 0):
        item = layout.itemAt(place) if layout else None
        if item and (widget := item.widget()):
            if widget.focusPolicy() is not Qt.FocusPolicy.NoFocus:
                yield widget
            yield from _tab_stops(widget.layout())
        elif item:
            yield from _tab_stops(item.layout())


class _Row(QWidget):
    changed = Signal()


R = TypeVar("R", bound=_Row)


class _RowList(QWidget, Generic[R]):
    """Rows that are added and removed. One that is not filled in yet says nothing."""

    changed = Signal()

    def __init__(self, name: str, add: str) -> None:
        super().__init__()
        self._name = name
        self._made = 0
        self.rows: list[R] = []
        self._lines = column(gap=4)
        self._add = button(add, self._add_by_hand, icon="plus")
        self.setLayout(column(self._lines, row(self._add, None), gap=4))

    def _add_blank(self) -> R:
        raise NotImplementedError

    def _next_name(self) -> str:
        self._made += 1
        return f"{self._name} {self._made}"

    def _append(self, made: R) -> R:
        remove = button("", lambda: self._remove(made), icon="trash-2")
        remove.setAccessibleName(f"Remove {made.accessibleName().lower()}")
        remove.setToolTip("Remove this row")
        layout = made.layout()
        assert layout is not None
        layout.addWidget(remove)
        made.changed.connect(self.changed)
        self.rows.append(made)
        self._lines.addWidget(made)
        return made

    def _add_by_hand(self) -> None:
        made = self._add_blank()
        order_tab_stops(self)
        made.setFocus()

    def _remove(self, made: R) -> None:
        self.rows.remove(made)
        self._add.setFocus()
        discard(made)
        self.changed.emit()


class PairRow(_Row):
    def __init__(
        self, name: str, sides: tuple[Columns, Columns], pair: ColumnPair, is_key: bool
    ) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self._pair, self._is_key = pair, is_key
        self._expected = column_choice(f"{name}, expected", sides[0], pair.expected)
        self._record = column_choice(f"{name}, in the system of record", sides[1], pair.record)
        self._options = named(button("", self._ask_options), f"Options of {name.lower()}")
        self._options.setFixedWidth(112)
        equals = Text("=", "muted", wrap=False)
        self.setLayout(row(Stretch(self._expected), equals, Stretch(self._record), self._options))
        self.setFocusProxy(self._expected)
        self._expected.activated.connect(self._columns_chosen)
        self._record.activated.connect(self._columns_chosen)
        self._show_options()

    @property
    def pair(self) -> ColumnPair | None:
        return self._pair if self._pair.expected and self._pair.record else None

    def _columns_chosen(self) -> None:
        """The options were for other values, so they go."""
        chosen = self._expected.value, self._record.value
        if chosen != (self._pair.expected, self._pair.record):
            self._take(ColumnPair(expected=chosen[0], record=chosen[1]))

    def _take(self, pair: ColumnPair) -> None:
        self._pair = pair
        self._show_options()
        self.changed.emit()

    def _size(self) -> str:
        pair = self._pair
        return f"{pair.tolerance:f}{'%' if pair.is_percent else ''}" if pair.tolerance else ""

    def _show_options(self) -> None:
        label = "Other sign" if self._pair.opposite_sign else "Options"
        self._options.setText(f"Within {self._size()}…" if self._size() else f"{label}…")
        self._options.setEnabled(self.pair is not None)

    def _ask_options(self) -> None:
        pair = self._pair
        intro = "Case, spacing and the way a number or a date is written never make a difference."
        dialog = FormDialog(self, f"{pair.expected} = {pair.record}", intro, "Use these", 580)
        decide = ("As the values suggest", None)
        kind = dialog.choice("Compare as", [decide, *((each.label, each) for each in ValueKind)])
        kind.choose(pair.kind)
        zeros = [decide, ("Mean nothing: 0042 is 42", True), ("Count", False)]
        padded = dialog.choice("Leading zeros", zeros)
        padded.choose(pair.padded)
        size = dialog.line("Tolerance", self._size(), _TOLERANCE, needed=False)
        sign = dialog.check("The system of record has the other sign", pair.opposite_sign)
        for only_for_fields in (size, sign):
            dialog.form.show_row(only_for_fields, not self._is_key)

        def take() -> None:
            typed = size.text().strip()
            options: dict[str, Any] = read_tolerance("Tolerance", typed) if typed else {}
            options |= {"kind": kind.value, "padded": padded.value}
            options["opposite_sign"] = sign.isChecked()
            self._take(ColumnPair(expected=pair.expected, record=pair.record, **options))

        dialog.ask(take)


class PairList(_RowList[PairRow]):
    def __init__(
        self, sides: tuple[Columns, Columns], pairs: Sequence[ColumnPair], *, is_key: bool
    ) -> None:
        super().__init__(*(("Key", "Add a key column") if is_key else ("Field", "Add a field")))
        self._sides, self._is_key = sides, is_key
        for pair in pairs:
            self._append(PairRow(self._next_name(), sides, pair, is_key))
        if not pairs:
            self._add_blank()

    def _add_blank(self) -> PairRow:
        blank = ColumnPair(expected="", record="")
        return self._append(PairRow(self._next_name(), self._sides, blank, self._is_key))

    @property
    def pairs(self) -> tuple[ColumnPair, ...]:
        return tuple(line.pair for line in self.rows if line.pair)


class FilterRow(_Row):
    """A value is chosen from a list, or typed where its column has too many."""

    def __init__(
        self, name: str, columns: Columns, chosen: str, excludes: bool, value: str | None
    ) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self._choices = {each.name: each.choices for each in columns}
        self.column = column_choice(f"{name}, column", columns, chosen)
        self.excludes = named(Choice([("is", False), ("is not", True)]), f"{name}, test")
        self.excludes.choose(excludes)
        self._listed = named(Choice(), f"{name}, value")
        self._typed = named(QLineEdit(placeholderText="Type a value"), f"{name}, value")
        values = Stretch(self._listed), Stretch(self._typed)
        self.setLayout(row(Stretch(self.column), self.excludes, *values))
        self.setFocusProxy(self.column)
        self._offer_values(value)
        self.column.activated.connect(lambda: self._offer_values(None))
        for choice in (self.column, self.excludes, self._listed):
            choice.activated.connect(self.changed)
        self._typed.editingFinished.connect(self.changed)

    def _offer_values(self, value: str | None) -> None:
        choices = self._choices.get(self.column.value, ())
        options = [(f"{text or 'blank'}   ({count(rows, 'row')})", text) for text, rows in choices]
        if value is not None and value not in dict(choices):
            options.append((value or "blank", value))
        self._listed.set_options([("Choose a value", None), *options])
        self._listed.choose(value)
        self._typed.setText(value or "")
        is_typed = bool(self.column.value) and not choices and value != ""
        self._typed.setHidden(not is_typed)
        self._listed.setHidden(is_typed)

    @property
    def value(self) -> str | None:
        if self._listed.isHidden():
            return self._typed.text().strip() or None
        chosen: str | None = self._listed.value
        return chosen


class FilterList(_RowList[FilterRow]):
    def __init__(self, name: str, add: str, columns: Columns, filters: Sequence[RowFilter]) -> None:
        super().__init__(name, add)
        self._columns = columns
        for rule in filters:
            for value in rule.values:
                self._append(
                    FilterRow(self._next_name(), columns, rule.column, rule.excludes, value)
                )

    def _add_blank(self) -> FilterRow:
        return self._append(FilterRow(self._next_name(), self._columns, "", False, None))

    @property
    def filters(self) -> tuple[RowFilter, ...]:
        """Several values for one column are alternatives."""
        values: dict[tuple[str, bool], list[str]] = {}
        for line in self.rows:
            if line.column.value and line.value is not None:
                values.setdefault((line.column.value, line.excludes.value), []).append(line.value)
        return tuple(
            RowFilter(column=name, values=tuple(own), excludes=excludes)
            for (name, excludes), own in values.items()
        )
