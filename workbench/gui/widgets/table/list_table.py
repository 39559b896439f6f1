"""A table over one of the project's lists, such as open items or typed steps."""

from collections.abc import Callable, Sequence
from typing import Any

from workbench.gui.context import Context
from workbench.gui.edit_worker import Change
from workbench.gui.widgets import values
from workbench.gui.widgets.table.model import TableColumn
from workbench.gui.widgets.table.row_table import RowTable
from workbench.model.keys import Key, Remove, to_key, value_at

Entry = tuple[int, Any]


class ListTable(RowTable[Entry]):
    def __init__(
        self,
        context: Context,
        name: str,
        key: str,
        fields: Sequence[tuple[str, str, float]],
        *,
        add_label: str,
        empty: str,
        blank: Callable[[], dict[str, Any]] = dict,
        fit_rows: int = 8,
    ) -> None:
        """Each field is its name in the record, its column's title, and a relative width."""
        self.key = to_key(key)
        self._fields = fields
        self._blank = blank
        columns = [self._column(*field) for field in fields]
        super().__init__(context, name, columns, empty=empty, row_height=32, fit_rows=fit_rows)
        self.setObjectName(key)
        self.add_button(add_label, self._add)
        self.add_button("Paste rows", lambda: self.paste(append=True))
        self.add_action("Remove", self._remove)
        context.changed.connect(self._load)
        self._load()

    def _column(self, field: str, title: str, width: float) -> TableColumn[Entry]:
        return TableColumn(
            title,
            lambda entry: values.to_text(getattr(entry[1], field)),
            width,
            key=lambda entry: self._key(entry[0], field),
        )

    def _key(self, place: int, field: str) -> Key:
        return (*self.key, str(place), field)

    @property
    def _entries(self) -> tuple[Any, ...]:
        return tuple(value_at(self.context.project, self.key) or ())

    def _load(self) -> None:
        shown, entries = tuple(entry for _, entry in self.model.every), self._entries
        if len(shown) != len(entries) and shown != entries[: len(shown)]:
            self.forget_place()
        self.present(list(enumerate(entries)))

    def _add(self) -> None:
        """Waits for the new row, so that the very next key is typed into it."""
        self.context.flush()
        blank, place = self._blank(), str(len(self._entries))
        change = self.context.edit(self._name, {(*self.key, place): blank})
        change.then(self, lambda _: self._open_row(place, blank), self._show_refusal)
        self.context.flush()

    def _open_row(self, place: str, blank: dict[str, Any]) -> None:
        self.narrow_to(None)
        self.select([place])
        first_empty = next(n for n, field in enumerate(self._fields) if not blank.get(field[0]))
        index = self.view.currentIndex().siblingAtColumn(first_empty)
        self.view.setFocus()
        self.view.setCurrentIndex(index)
        self.view.edit(index)

    def _remove(self, chosen: list[Entry]) -> Change:
        self.view.clearSelection()
        self.drop_draft()
        last_first = sorted((place for place, _ in chosen), reverse=True)
        return self.context.edit(self._name, {(*self.key, str(n)): Remove for n in last_first})

    def paste(self, append: bool = False) -> None:
        """Rows that do not fit are added. A header row may name the columns, in any order."""
        grid, start = self.pasted(), self.view.currentIndex()
        if not grid:
            self.error.show_text("Copy rows from a spreadsheet first.")
            return
        known = {values.fold(name): n for n, field in enumerate(self._fields) for name in field[:2]}
        named = [known.get(values.fold(text)) for text in grid[0]]
        has_header = len(grid) > 1 and sum(n is not None for n in named) >= min(2, len(named))
        rows = len(self.pasted(blanks=True))
        fits = len(self.places_for(rows)) == rows
        # Added as rows, cells meant for a later column would land in the first.
        is_part = start.column() > 0 and len(grid[0]) != len(self._fields)
        if start.isValid() and (fits or is_part) and not (append or has_header):
            super().paste()
            return
        rows_given = grid[1:] if has_header else grid
        sections = named if has_header else list(range(len(self._fields)))
        cells = []
        for place, line in enumerate(rows_given, start=len(self._entries)):
            for section, text in zip(sections, line, strict=False):
                if section is not None:
                    cells.append((self._key(place, self._fields[section][0]), section, text))
        self.apply(cells)
