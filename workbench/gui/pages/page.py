"""What the pages have in common: a title, the result first, then tabs of detail."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, ClassVar

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QPushButton, QScrollArea, QStackedWidget, QTabWidget, QWidget

from workbench.gui.context import Context
from workbench.gui.widgets.basic import Item, Stretch, Text, button, column, holding, row
from workbench.gui.widgets.table.row_table import RowTable


class Page(QWidget):
    lead: ClassVar[str] = ""

    def __init__(self, context: Context, title: str) -> None:
        super().__init__()
        self.context = context
        self.tabs = QTabWidget()
        self.tabs.tabBar().setDrawBase(False)
        self.tabs.tabBar().setAccessibleName(f"Parts of {title}")
        self.tables: dict[str, RowTable[Any]] = {}
        """The table that shows each kind of reference."""
        self._stale = True
        self._tab_refreshers: dict[QWidget, Callable[[], object]] = {}
        self.subtitle = Text(self.lead, "muted")
        self.header = row(Stretch(column(Text(title, "title"), self.subtitle, gap=0)))
        self.body = column(self.header, margin=(22, 14, 22, 10), gap=12)
        self.setLayout(self.body)

    def assemble(self) -> Iterator[None]:
        """Make the page's widgets. The window may handle events at each step."""
        yield from self.build() or ()
        self.arrange()
        self.context.changed.connect(self.mark_stale)
        self.tabs.currentChanged.connect(self._refresh_tab)

    def build(self) -> Iterator[None] | None:
        """A page of very many widgets yields between its parts, so as not to freeze the window."""
        raise NotImplementedError

    def arrange(self) -> None:
        self.body.addWidget(self.tabs, 1)

    def refresh(self) -> None:
        raise NotImplementedError

    def refresh_in_view(self, tab: QWidget, refresh: Callable[[], object]) -> None:
        """Fill a costly tab only while it is in view, so that an edit on another stays quick."""
        self._tab_refreshers[tab] = refresh

    def mark_stale(self) -> None:
        """A hidden page catches up when it is next shown."""
        self._stale = True
        if self.isVisible():
            self.catch_up()

    def catch_up(self) -> None:
        if self._stale:
            self._stale = False
            self.refresh()
            self._refresh_tab()

    def _refresh_tab(self) -> None:
        if refresh := self._tab_refreshers.get(self.tabs.currentWidget()):
            refresh()

    def showEvent(self, event: QShowEvent) -> None:
        self.catch_up()

    def add_tab(self, title: str, *items: Item) -> QWidget:
        tab = holding(column(*items, margin=(0, 10, 0, 0), gap=10))
        self.tabs.addTab(tab, title)
        return tab

    def show_tab(self, tab: QWidget, visible: bool) -> None:
        self.tabs.setTabVisible(self.tabs.indexOf(tab), visible)

    def action(
        self, label: str, act: Callable[[], object], *, primary: bool = False, icon: str = ""
    ) -> QPushButton:
        """A button that changes the project, and so is absent where nothing can be changed."""
        made = button(label, act, primary=primary, icon=icon)
        if self.context.read_only:
            made.setEnabled(False)
            made.hide()
        return made

    def can_reveal(self, refs: Sequence[str]) -> bool:
        table = self.tables.get(refs[0].partition(":")[0])
        known = set(table.model.ids) if table else set()
        return all(ref.partition(":")[2] in known for ref in refs)

    def show_key(self, key: Sequence[str]) -> None:
        """Bring into view the field for that key, or the table of the list that holds it."""
        for length in range(len(key), 1, -1):
            if widget := self.findChild(QWidget, ".".join(key[:length])):
                bring_into_view(widget)
                return

    def reveal(self, refs: Sequence[str]) -> None:
        """Bring the first reference's kind into view: its field, or its rows."""
        kind, _, first = refs[0].partition(":")
        if kind == "field":
            names = {widget.objectName(): widget for widget in self.findChildren(QWidget)}
            within = [name for name in names if f"{name}.".startswith(f"{first}.")]
            if within:  # Of an input with a low and a high, its expected value.
                bring_into_view(names.get(f"{first}.value") or names[within[0]])
            else:
                self.show_key(first.split("."))
        elif kind in self.tables:
            ids = [ref.partition(":")[2] for ref in refs if ref.startswith(f"{kind}:")]
            table = self.tables[kind]
            table.narrow_to(ids if kind == "run" else None)
            bring_into_view(table)
            table.select(ids)


def bring_into_view(widget: QWidget) -> None:
    child, parent = widget, widget.parentWidget()
    areas = []
    while parent is not None:
        tabs = parent.parentWidget()
        if isinstance(parent, QStackedWidget) and isinstance(tabs, QTabWidget):
            tabs.setCurrentWidget(child)
        if isinstance(parent, QScrollArea):
            areas.append(parent)
        child, parent = parent, tabs
    for area in areas:
        area.ensureWidgetVisible(widget)
    widget.setFocus()
