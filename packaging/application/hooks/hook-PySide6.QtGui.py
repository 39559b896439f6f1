"""Only the plug-ins that the window uses. Others bring GTK, or Qt's GPL-only virtual keyboard."""

import re

from PyInstaller.utils.hooks.qt import add_qt6_dependencies

_USED = re.compile(
    r"q(xcb|wayland|windows|cocoa|offscreen|svg|svgicon|jpeg|xdgdesktopportal)\.\w+$"
    r"|(compose|ibus)platforminputcontext|xdg-shell|bradient"
)

hiddenimports, binaries, datas = add_qt6_dependencies(__file__)
binaries = [entry for entry in binaries if "plugins" not in entry[1] or _USED.search(entry[0])]
