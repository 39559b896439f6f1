"""Light and dark colours, the style sheet, fonts and icons."""

from dataclasses import asdict, dataclass
from functools import cache
from string import Template

from PySide6.QtCore import QByteArray, Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication, QWidget

from workbench.base.paths import shipped
from workbench.document.tone import Tone
from workbench.report.colours import Colours
from workbench.report.fonts import ALL_FONTS, font_path

TONE_ICONS = {
    Tone.GOOD: "circle-check",
    Tone.WARN: "triangle-alert",
    Tone.BAD: "circle-x",
    Tone.INFO: "circle-dashed",
    Tone.MUTED: "circle-minus",
    Tone.PLAIN: "info",
}
TEXT_PIXELS = 13
_ICON_PIXELS = 72


@dataclass(frozen=True)
class Theme(Colours):
    accent: str = "#1f5fae"
    surface: str = "#ffffff"
    panel: str = "#f6f7f9"
    input: str = "#ffffff"
    edge: str = "#c3cad5"
    faint: str = "#8993a1"
    selection: str = "#dfeafa"
    button: str = "#1f5fae"
    button_hover: str = "#184c8c"
    good_tint: str = "#e6f4ec"
    warn_tint: str = "#fdf3df"
    bad_tint: str = "#fbe9e7"
    info_tint: str = "#e8f0fb"

    def ink(self, tone: Tone) -> str:
        return self.text if tone is Tone.PLAIN else self.of(tone)

    def tint(self, tone: Tone) -> str | None:
        return getattr(self, f"{tone}_tint", None)


LIGHT = Theme()
DARK = Theme(
    text="#e6e9ee",
    muted="#a0a9b6",
    line="#323944",
    fill="#262c35",
    accent="#78b0f5",
    good="#62cf94",
    warn="#efb557",
    bad="#ff8f87",
    info="#82b6f7",
    surface="#1b1f26",
    panel="#15181e",
    input="#20252d",
    edge="#49525f",
    faint="#747e8c",
    selection="#25395a",
    button="#2c6bc0",
    button_hover="#245aa3",
    good_tint="#1a3327",
    warn_tint="#3a2e17",
    bad_tint="#40211f",
    info_tint="#1c2c45",
)

_current = LIGHT


def current() -> Theme:
    return _current


@cache
def load_fonts() -> None:
    for name in ALL_FONTS:
        QFontDatabase.addApplicationFont(str(font_path(name)))
    font = QFont(["Noto Sans", "Noto Sans JP"])
    font.setPixelSize(TEXT_PIXELS)
    QApplication.setStyle("Fusion")
    QApplication.setFont(font)
    # The icons are our own. Looking through the desktop's would freeze the first file dialog.
    QIcon.setThemeSearchPaths([":/icons"])
    QApplication.setWindowIcon(QIcon(str(shipped("resources", "icons", "workbench.svg"))))


def apply_theme(window: QWidget, choice: str) -> bool:
    """Apply the "light", "dark" or "system" theme, and return whether the colours changed.

    The style sheet is the window's. Were it the application's, Qt would style each widget anew
    for every layout that it is nested in, and a page would take three times as long to build.
    """
    global _current
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    system_is_dark = app.styleHints().colorScheme() is Qt.ColorScheme.Dark
    theme = DARK if choice == "dark" or (choice == "system" and system_is_dark) else LIGHT
    if theme is _current and window.styleSheet():
        return False
    _current = theme
    app.setPalette(_palette(theme))
    sheet = Template(shipped("resources", "window.qss").read_text(encoding="utf-8"))
    window.setStyleSheet(
        sheet.substitute(asdict(theme), icons=shipped("resources", "icons").as_posix())
    )
    return True


def _palette(theme: Theme) -> QPalette:
    palette = QPalette(QColor(theme.fill), QColor(theme.surface))
    role = QPalette.ColorRole
    for roles, colour in (
        ((role.WindowText, role.Text, role.ButtonText, role.ToolTipText), theme.text),
        ((role.HighlightedText,), theme.text),
        ((role.Base, role.ToolTipBase), theme.surface),
        ((role.AlternateBase, role.Dark), theme.fill),
        ((role.PlaceholderText,), theme.muted),
        ((role.Highlight,), theme.selection),
        ((role.Link, role.Accent), theme.accent),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    return palette


@cache
def _icon(name: str, colour: str) -> QIcon:
    drawing = shipped("resources", "icons", f"{name}.svg").read_text(encoding="utf-8")
    picture = QPixmap(_ICON_PIXELS, _ICON_PIXELS)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        QSvgRenderer(QByteArray(drawing.replace("currentColor", colour).encode())).render(painter)
    drawn = QIcon(picture)
    drawn.addPixmap(picture, QIcon.Mode.Selected)
    return drawn


def icon(name: str, colour: str = "") -> QIcon:
    return _icon(name, colour or _current.muted)


def tone_icon(tone: Tone) -> QIcon:
    """Return a tone's symbol. Each has its own shape, so that state is never colour alone."""
    return _icon(TONE_ICONS[tone], _current.of(tone))
