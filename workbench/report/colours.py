"""The colours of charts and of the printed report."""

from dataclasses import dataclass, replace

from workbench.document.tone import Tone


@dataclass(frozen=True)
class Colours:
    text: str = "#1b2430"
    muted: str = "#5b6675"
    line: str = "#d9dee6"
    fill: str = "#f3f5f8"
    accent: str = "#1f4e79"
    good: str = "#177245"
    warn: str = "#9a5b00"
    bad: str = "#b3261e"
    info: str = "#1d5fb8"

    def of(self, tone: Tone) -> str:
        return self.accent if tone is Tone.PLAIN else str(getattr(self, tone.value))


TINTS = {
    Tone.PLAIN: "#f3f5f8",
    Tone.MUTED: "#f3f5f8",
    Tone.GOOD: "#e6f4ec",
    Tone.WARN: "#fdf3df",
    Tone.BAD: "#fbe9e7",
    Tone.INFO: "#e8f0fb",
}


def print_colours(brand: str) -> Colours:
    """The firm's colour, darkened where it would be too pale to read on white."""
    channels = [int(brand[start : start + 2], 16) for start in (1, 3, 5)]
    brightness = (0.299 * channels[0] + 0.587 * channels[1] + 0.114 * channels[2]) / 255
    scale = min(1.0, 0.45 / brightness) if brightness else 1.0
    return replace(Colours(), accent="#" + "".join(f"{round(c * scale):02x}" for c in channels))
