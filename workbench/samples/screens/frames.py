"""What surrounds a page: a browser or a remote session, and the application's own menus."""

from workbench.samples.screens.canvas import SCREEN, WIDTH, Box, Canvas, text_width
from workbench.samples.screens.model import Application, Frame, Page
from workbench.samples.screens.theme import GOOD, WHITE, Theme, mix

BAR = 34
"""The height of the browser's or the remote client's own bar."""


def draw_frame(canvas: Canvas, theme: Theme, app: Application, page: Page, path: str) -> Box:
    """Draw what surrounds the page, and return the room that is left for it."""
    if app.frame is Frame.REMOTE:
        room = _window(canvas, theme, app, _remote_session(canvas, app))
        return room if page.sign_in else _navigation_tree(canvas, theme, app, room)
    room = _browser(canvas, f"{app.address}/{path}")
    canvas.box(room, theme.page)
    if page.sign_in:
        return room
    menus = _side_menu if app.frame is Frame.SIDE_MENU else _top_menu
    return menus(canvas, theme, app, room)


def draw_synthetic_mark(canvas: Canvas) -> None:
    mark = Box(WIDTH - 88, 7, 78, 20)
    canvas.box(mark, "#ffe9a8", "#d9a514", radius=10)
    canvas.text(mark.centre, mark.middle, "Synthetic", "#5f4400", 11, bold=True, align=0.5)


def draw_logo(canvas: Canvas, box: Box, app: Application, fill: str, ink: str) -> None:
    canvas.box(box, fill, radius=box.width // 4)
    initial = app.name.split()[-1][0]
    canvas.text(box.centre, box.middle, initial, ink, box.width * 3 // 5, bold=True, align=0.5)


def draw_title_bar(canvas: Canvas, window: Box, title: str, colour: str) -> Box:
    """Draw a window's title bar, and return the rest of the window."""
    bar = window._replace(height=28)
    canvas.box(bar, colour)
    canvas.text(bar.x + 10, bar.middle, title, WHITE, 12)
    x, y = bar.right - 20, bar.middle
    canvas.stroke([(x - 4, y - 4), (x + 4, y + 4)], WHITE)
    canvas.stroke([(x - 4, y + 4), (x + 4, y - 4)], WHITE)
    canvas.box(Box(x - 38, y - 4, 9, 9), colour, WHITE)
    canvas.rule(x - 72, y, 10, WHITE)
    return window.below(bar.height)


def _browser(canvas: Canvas, address: str) -> Box:
    grey = "#5f6672"
    canvas.box(SCREEN._replace(height=BAR), "#e3e6eb")
    canvas.stroke([(22, 12), (17, 17), (22, 22)], grey)
    canvas.stroke([(43, 12), (48, 17), (43, 22)], "#a6acb6")
    canvas.box(Box(70, 5, WIDTH - 170, 24), WHITE, radius=12)
    canvas.box(Box(85, 11, 7, 10), WHITE, grey, radius=3)
    canvas.box(Box(84, 16, 9, 7), grey, radius=1)
    canvas.text(102, 17, address, "#3c4350", 12)
    return SCREEN.below(BAR)


def _side_menu(canvas: Canvas, theme: Theme, app: Application, room: Box) -> Box:
    head = room._replace(height=44)
    canvas.box(head, mix(theme.accent, "#000000", 0.35))
    draw_logo(canvas, Box(14, head.y + 10, 24, 24), app, WHITE, theme.accent)
    end = canvas.text(46, head.middle, app.name, WHITE, 15, bold=True)
    canvas.text(end + 16, head.middle + 1, app.organisation, mix(theme.accent, WHITE, 0.75), 12)
    _user(canvas, theme, app, head, WHITE)

    room = room.below(head.height)
    menu = room._replace(width=156)
    canvas.box(menu._replace(width=menu.width + 1), theme.line)
    canvas.box(menu, theme.panel)
    for index, entry in enumerate(app.menu):
        row = Box(8, menu.y + 12 + 34 * index, menu.width - 16, 30)
        current = entry == app.section
        colour = theme.link if current else theme.muted
        fill = theme.tint(theme.link) if current else theme.panel
        canvas.box(row, fill, radius=theme.radius)
        canvas.box(Box(row.x + 10, row.middle - 6, 11, 13), fill, colour, radius=2)
        for line in (-2, 2):
            canvas.rule(row.x + 13, row.middle + line, 5, colour)
        canvas.text(row.x + 30, row.middle, entry, colour if current else theme.ink, bold=current)
    return room.beside(menu.width)


def _top_menu(canvas: Canvas, theme: Theme, app: Application, room: Box) -> Box:
    head = room._replace(height=46)
    canvas.box(head, theme.panel)
    canvas.rule(0, head.bottom, WIDTH, theme.line)
    draw_logo(canvas, Box(18, head.y + 10, 26, 26), app, theme.accent, WHITE)
    x = canvas.text(52, head.middle, app.name, theme.ink, 15, bold=True) + 32
    for entry in app.menu:
        current = entry == app.section
        colour = theme.link if current else theme.muted
        end = canvas.text(x, head.middle, entry, colour, bold=current)
        if current:
            canvas.box(Box(x - 6, head.bottom - 2, end - x + 12, 3), theme.link)
        x = end + 24
    _user(canvas, theme, app, head, theme.muted)
    return room.below(head.height)


def _user(canvas: Canvas, theme: Theme, app: Application, head: Box, ink: str) -> None:
    badge = Box(head.right - 42, head.middle - 13, 26, 26)
    canvas.box(badge, mix(theme.accent, WHITE, 0.8), radius=13)
    initial = app.user[0].upper()
    canvas.text(badge.centre, badge.middle, initial, theme.accent, 12, bold=True, align=0.5)
    canvas.text(badge.x - 8, head.middle, app.user, ink, 12, align=1)


def _remote_session(canvas: Canvas, app: Application) -> Box:
    canvas.box(SCREEN, "#2f5d73")
    canvas.box(SCREEN._replace(height=BAR), "#22262c")
    canvas.box(Box(14, 13, 8, 8), mix(GOOD, WHITE, 0.25), radius=4)
    end = canvas.text(30, 17, "Remote session", WHITE, 12, bold=True)
    canvas.text(end + 12, 17, app.address, "#aab2bd", 12)
    x = WIDTH - 108
    for entry in ("Disconnect", "Preferences", "Full screen", "Ctrl+Alt+Del"):
        canvas.text(x, 17, entry, "#d5dae1", 12, align=1)
        x -= text_width(entry, 12) + 20
    return SCREEN.below(BAR).inset(10, 8)


def _window(canvas: Canvas, theme: Theme, app: Application, window: Box) -> Box:
    canvas.box(window.inset(-1, -1), theme.page, "#16303d")
    room = draw_title_bar(canvas, window, f"{app.name} – {app.organisation}", theme.accent)
    menus = room._replace(height=24)
    canvas.box(menus, theme.panel)
    canvas.rule(menus.x, menus.bottom, menus.width, theme.line)
    x = menus.x + 10
    for entry in ("File", "Edit", "View", "Record", "Tools", "Window", "Help"):
        x = canvas.text(x, menus.middle, entry, theme.ink, 12) + 16

    status = room.below(room.height - 22)
    canvas.rule(status.x, status.y, status.width, theme.line)
    canvas.text(status.x + 10, status.middle, "Ready", theme.muted, 11)
    canvas.text(status.right - 10, status.middle, f"{app.user}  |  TEST", theme.muted, 11, align=1)
    return room._replace(height=room.height - status.height).below(menus.height)


def _navigation_tree(canvas: Canvas, theme: Theme, app: Application, room: Box) -> Box:
    tree = room._replace(width=156).inset(6, 7)
    canvas.box(tree, theme.field, theme.edge)
    for index, entry in enumerate(app.menu):
        row = Box(tree.x + 2, tree.y + 6 + 24 * index, tree.width - 4, 22)
        if entry == app.section:
            canvas.box(row, theme.tint(theme.link, 0.2))
        canvas.box(Box(row.x + 8, row.middle - 6, 7, 3), "#c9962b")
        canvas.box(Box(row.x + 8, row.middle - 4, 14, 10), "#f3cd6b", "#c9962b")
        canvas.text(row.x + 29, row.middle, entry, theme.ink, 12)
    return room.beside(tree.width)
