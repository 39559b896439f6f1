"""The parts of a document. All text in them is plain: no renderer may read markup into it."""

from collections.abc import Sequence
from dataclasses import dataclass

from workbench.document.charts import Chart
from workbench.document.prose import Prose
from workbench.document.tone import Tone

_MM_A_PIXEL = 25.4 / 96


@dataclass(frozen=True)
class Cell:
    text: str
    tone: Tone = Tone.PLAIN
    detail: str = ""
    """A second, smaller line."""
    mono: bool = False

    def __str__(self) -> str:
        return f"{self.text}: {self.detail}" if self.detail else self.text


def cell(value: "Cell | str") -> Cell:
    return value if isinstance(value, Cell) else Cell(value)


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Paragraph:
    text: str
    small: bool = False


@dataclass(frozen=True)
class Bullets:
    items: Sequence[str]


@dataclass(frozen=True)
class Callout:
    """A boxed, coloured message."""

    tone: Tone
    title: str
    text: str = ""


@dataclass(frozen=True)
class Fields:
    """A list of labels with their values."""

    rows: Sequence[tuple[str, Cell | str]]


@dataclass(frozen=True)
class Column:
    title: str
    width: float = 1
    """Relative to the table's other columns."""
    numeric: bool = False


@dataclass(frozen=True)
class Table:
    columns: Sequence[Column]
    rows: Sequence[Sequence[Cell | str]]
    note: str = ""

    def shares(self) -> list[float]:
        total = sum(column.width for column in self.columns)
        return [column.width / total for column in self.columns]


@dataclass(frozen=True)
class Tile:
    """One headline figure."""

    label: str
    value: str
    detail: str = ""
    tone: Tone = Tone.PLAIN
    refs: tuple[str, ...] = ()
    """The steps or faults behind the figure."""
    term: str = ""
    """The glossary entry that explains it."""
    runs: tuple[str, ...] = ()
    """The ids of the runs behind it. A queue has too many to make a reference of each."""


@dataclass(frozen=True, kw_only=True)
class Headline(Tile):
    """A method's chief figure, in the method's own terms."""

    plain: Tile
    """The same figure as page one words it, for the customer."""
    is_minor: bool = False
    """Where it is in order, other figures tell the customer more."""


@dataclass(frozen=True)
class Tiles:
    tiles: Sequence[Tile]


@dataclass(frozen=True)
class Figure:
    chart: Chart
    caption: str
    """Also what a screen reader says for the picture."""


@dataclass(frozen=True)
class Picture:
    content: bytes
    """A PNG or a JPEG in sRGB, with no metadata."""
    size: tuple[int, int]
    label: str = ""

    @property
    def suffix(self) -> str:
        return "png" if self.content.startswith(b"\x89PNG") else "jpeg"

    def width_within(self, width: float, height: float) -> float:
        """Its printed width in a room of so many millimetres. A small one is not blown up."""
        across, down = self.size
        return min(width, height * across / down, across * _MM_A_PIXEL)


@dataclass(frozen=True)
class Exhibit:
    """A numbered picture, or a run's screen before and after."""

    number: int
    caption: str
    source: str
    """What it belongs to, and where it came from."""
    pictures: Sequence[Picture]
    refs: tuple[str, ...] = ()
    """The run, step or finding that it shows."""

    @property
    def name(self) -> str:
        return f"Exhibit {self.number}"


Block = Heading | Paragraph | Prose | Bullets | Callout | Fields | Table | Tiles | Figure | Exhibit


@dataclass(frozen=True)
class Section:
    number: str
    title: str
    blocks: Sequence[Block]
