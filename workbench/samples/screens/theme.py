"""The colours and corners of each kind of application."""

from dataclasses import dataclass, replace

from PIL import ImageColor

from workbench.samples.screens.model import Application, Frame

WHITE = "#ffffff"
GOOD = "#1a7f4b"
WARN = "#b26a00"


@dataclass(frozen=True)
class Theme:
    accent: str
    link: str
    page: str = "#f3f5f8"
    panel: str = WHITE
    field: str = WHITE
    line: str = "#dde2e9"
    edge: str = "#b9c1cc"
    ink: str = "#1d2633"
    muted: str = "#667085"
    radius: int = 6

    def tint(self, colour: str, share: float = 0.12) -> str:
        return mix(self.field, colour, share)


def theme_of(application: Application, dark: bool) -> Theme:
    theme = Theme(accent=application.colour, link=application.colour)
    if application.frame is Frame.REMOTE:
        theme = replace(
            theme, page="#ececec", panel="#f6f6f6", line="#c6c6c6", edge="#8e8e8e", radius=0
        )
    if dark:
        theme = replace(
            theme,
            link=mix(theme.accent, WHITE, 0.55),
            page="#151a22",
            panel="#202733",
            field="#181e28",
            line="#343e4e",
            edge="#566176",
            ink="#e8ecf2",
            muted="#9aa5b6",
        )
    return theme


def mix(first: str, second: str, share: float) -> str:
    """Blend two colours, with this share of the second."""
    pairs = zip(ImageColor.getrgb(first), ImageColor.getrgb(second), strict=True)
    return "#" + "".join(f"{round(a + (b - a) * share):02x}" for a, b in pairs)
