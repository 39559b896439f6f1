"""A page's heading, panels, tables, fields and buttons."""

from collections.abc import Iterator, Mapping, Sequence
from math import ceil

from workbench.samples.screens.canvas import Box, Canvas, text_width, wrapped
from workbench.samples.screens.frames import draw_logo
from workbench.samples.screens.model import Application, Field, Page, Panel, Screen, ScreenFault
from workbench.samples.screens.theme import GOOD, WARN, WHITE, Theme, mix

OPEN_LINK = "Open"

_GAP, _PADDING, _SIDE_WIDTH = 10, 14, 300
_TITLE, _FACT, _FIELD, _ROW, _BUTTON, _LINE = 26, 40, 56, 27, 30, 18


class PagePainter:
    def __init__(
        self, canvas: Canvas, theme: Theme, screen: Screen, records: Sequence[Mapping[str, str]]
    ) -> None:
        self._canvas = canvas
        self._theme = theme
        self._screen = screen
        self._records = records
        self.controls: dict[str, Box] = {}
        """Where each field, button and link was drawn, by its label."""

    def draw(self, app: Application, page: Page, room: Box) -> None:
        if page.sign_in:
            self._sign_in(app, page, room)
            return
        room = self._heading(page, room.inset(18, 8))
        columns = {False: room}
        if any(panel.side for panel in page.panels):
            main = room._replace(width=room.width - _SIDE_WIDTH - _GAP)
            columns = {False: main, True: room.beside(main.width + _GAP)}
        for panel in page.panels:
            column = columns[panel.side]
            columns[panel.side] = column.below(self._panel(panel, column) + _GAP)

    def _sign_in(self, app: Application, page: Page, room: Box) -> None:
        canvas, theme = self._canvas, self._theme
        column = room.centred(340, 350)
        draw_logo(canvas, Box(column.centre - 22, column.y, 44, 44), app, theme.accent, WHITE)
        canvas.text(column.centre, column.y + 68, page.title, theme.ink, 20, bold=True, align=0.5)
        canvas.text(column.centre, column.y + 94, app.organisation, theme.muted, align=0.5)
        self._panel(page.panels[0], column.below(120))

    def _heading(self, page: Page, room: Box) -> Box:
        canvas, theme, screen = self._canvas, self._theme, self._screen
        middle = room.y + 19
        end = canvas.text(room.x, middle, screen.filled(page.title), theme.ink, 19, bold=True)
        if status := screen.filled(page.status):
            pill = Box(end + 12, middle - 9, text_width(status, 11, True) + 18, 20)
            canvas.box(pill, theme.tint(theme.link, 0.16), radius=10 if theme.radius else 0)
            canvas.text(pill.centre, pill.middle, status, theme.link, 11, bold=True, align=0.5)
        room = room.below(44)
        warns = screen.fault in (ScreenFault.WARNING, ScreenFault.WITHDRAWN)
        if not (warns or screen.banner):
            return room
        colour, words = (WARN, screen.says) if warns else (GOOD, screen.banner)
        banner = room._replace(height=32)
        canvas.box(banner, theme.tint(colour), theme.tint(colour, 0.5), theme.radius)
        icon = Box(banner.x + 10, banner.middle - 8, 16, 16)
        canvas.box(icon, colour, radius=8)
        if warns:
            canvas.text(icon.centre, icon.middle, "!", WHITE, 12, bold=True, align=0.5)
        else:
            x, y = icon.centre, icon.middle
            canvas.stroke([(x - 4, y), (x - 1, y + 3), (x + 4, y - 3)], WHITE)
        canvas.text(icon.right + 8, banner.middle, screen.filled(words), theme.ink)
        return room.below(banner.height + _GAP)

    def _panel(self, panel: Panel, column: Box) -> int:
        """Draw a panel, and return its height."""
        theme = self._theme
        room = column.inset(_PADDING, _GAP)
        table_rows = len(self._records) if panel.each_record else len(panel.rows)
        parts = (
            (self._title, _TITLE if panel.title else 0),
            (self._facts, _FACT * ceil(len(panel.facts) / panel.across)),
            (self._messages, sum(box.height + _GAP for box, _, _ in self._bubbles(panel, room))),
            (self._fields, _FIELD * ceil(len(panel.fields) / panel.across)),
            (self._table, _ROW * (table_rows + 1) + 4 if panel.columns else 0),
            (self._buttons, _BUTTON + 12 if panel.buttons else 0),
        )
        height = sum(height for _, height in parts) + 2 * _GAP
        self._canvas.box(column._replace(height=height), theme.panel, theme.line, theme.radius)
        for draw, part_height in parts:
            if part_height:
                draw(panel, room)
                room = room.below(part_height)
        return height

    def _title(self, panel: Panel, room: Box) -> None:
        title = self._screen.filled(panel.title)
        self._canvas.text(room.x, room.y + 10, title, self._theme.ink, bold=True)

    def _facts(self, panel: Panel, room: Box) -> None:
        canvas, theme = self._canvas, self._theme
        for cell, (label, value) in zip(
            _cells(room, panel.across, _FACT), panel.facts.items(), strict=False
        ):
            canvas.text(cell.x, cell.y + 10, label, theme.muted, 11)
            canvas.text(cell.x, cell.y + 27, self._screen.filled(value), theme.ink)

    def _bubbles(self, panel: Panel, room: Box) -> Iterator[tuple[Box, str, list[str]]]:
        for author, words in panel.messages.items():
            if lines := wrapped(self._screen.filled(words), room.width - 2 * _PADDING):
                bubble = room._replace(height=34 + _LINE * len(lines))
                yield bubble, self._screen.filled(author), lines
                room = room.below(bubble.height + _GAP)

    def _messages(self, panel: Panel, room: Box) -> None:
        canvas, theme = self._canvas, self._theme
        for index, (bubble, author, lines) in enumerate(self._bubbles(panel, room)):
            canvas.box(bubble, theme.tint(theme.link) if index else theme.page, radius=theme.radius)
            canvas.text(bubble.x + _PADDING, bubble.y + 16, author, theme.muted, 11, bold=True)
            for number, line in enumerate(lines):
                canvas.text(bubble.x + _PADDING, bubble.y + 35 + _LINE * number, line, theme.ink)

    def _fields(self, panel: Panel, room: Box) -> None:
        for cell, field in zip(_cells(room, panel.across, _FIELD), panel.fields, strict=False):
            self._field(field, cell)

    def _field(self, field: Field, cell: Box) -> None:
        canvas, theme, screen = self._canvas, self._theme, self._screen
        canvas.text(cell.x, cell.y + 9, field.label, theme.muted, 11)
        box = Box(cell.x, cell.y + 19, cell.width, 29)
        focused = field.label == screen.focus
        edge = theme.link if focused else theme.edge
        canvas.box(box, theme.field, edge, min(theme.radius, 4), thickness=2 if focused else 1)
        text = dict(screen.typed).get(field.label) or screen.filled(field.value)
        end = canvas.text(box.x + 9, box.middle, text, theme.ink)
        if field.choice:
            x, y = box.right - 15, box.middle
            canvas.stroke([(x - 4, y - 2), (x, y + 2), (x + 4, y - 2)], theme.muted)
        elif focused:
            canvas.box(Box(end + 1, box.y + 7, 1, 15), theme.ink)
        self.controls[field.label] = cell._replace(height=box.bottom - cell.y)

    def _table(self, panel: Panel, room: Box) -> None:
        canvas, theme, screen = self._canvas, self._theme, self._screen
        row = room._replace(y=room.y + 2, height=_ROW)
        canvas.box(row, theme.page)
        self._row(panel, row, list(panel.columns), theme.muted, heading=True)
        rows = [[screen.filled(cell) for cell in cells] for cells in panel.rows]
        if panel.each_record:
            rows = [[cell.format_map(r) for cell in panel.each_record] for r in self._records]
        sought = {text for _, text in screen.typed} if panel.each_record else set()
        for cells in rows:
            row = row._replace(y=row.bottom)
            found = not sought.isdisjoint(cells)
            canvas.box(row, theme.tint(theme.link, 0.16) if found else theme.field)
            canvas.rule(row.x, row.bottom - 1, row.width, theme.line)
            self._row(panel, row, cells, theme.ink)
            if panel.each_record:
                canvas.text(row.right - 12, row.middle, OPEN_LINK, theme.link, 12, align=1)
            if found:
                self.controls[OPEN_LINK] = row.beside(row.width - 56).inset(6, 7)

    def _row(
        self, panel: Panel, row: Box, cells: list[str], ink: str, heading: bool = False
    ) -> None:
        room = row.width - 16 - (44 if panel.each_record else 0)
        x = row.x + 8
        for text, share in zip(cells, panel.columns.values(), strict=True):
            self._canvas.text(x, row.middle, text, ink, 11 if heading else 12, bold=heading)
            x += room * share // sum(panel.columns.values())

    def _buttons(self, panel: Panel, room: Box) -> None:
        screen, right = self._screen, room.right
        for label in reversed(panel.buttons):
            fault = screen.fault if label == screen.pointer else None
            for _ in range(2 if fault is ScreenFault.TWIN else 1):
                box = button_box(label, right, room.y + 8)
                is_default, enabled = label == panel.buttons[-1], fault is not ScreenFault.WITHDRAWN
                draw_button(self._canvas, self._theme, box, label, is_default, enabled)
                self.controls[label] = box
                right = box.x - 8


def button_box(label: str, right: int, top: int) -> Box:
    width = max(76, text_width(label, bold=True) + 28)
    return Box(right - width, top, width, _BUTTON)


def draw_button(
    canvas: Canvas, theme: Theme, box: Box, label: str, is_default: bool, enabled: bool = True
) -> None:
    fill, edge, ink = theme.field, theme.edge, theme.ink
    if not enabled:
        fill, edge, ink = theme.page, theme.line, theme.edge
    elif not theme.radius:
        fill, edge = mix(theme.page, theme.edge, 0.15), theme.link if is_default else theme.edge
    elif is_default:
        fill, edge, ink = theme.accent, theme.accent, WHITE
    canvas.box(box, fill, edge, min(theme.radius, 5))
    canvas.text(box.centre, box.middle, label, ink, bold=is_default, align=0.5)


def _cells(room: Box, across: int, height: int) -> Iterator[Box]:
    pitch = (room.width + _PADDING) // across
    for top in range(room.y, room.bottom, height):
        for column in range(across):
            yield Box(room.x + pitch * column, top, pitch - _PADDING, height)
