"""An application's pages, and what its screen shows at one moment.

Text in a page may hold the open record's values in braces, such as {supplier}.
"""

from dataclasses import dataclass
from enum import Enum, auto

from workbench.base.records import Record


class Frame(Enum):
    SIDE_MENU = "web-side-menu"
    TOP_MENU = "web-top-menu"
    REMOTE = "remote-desktop"


class Field(Record):
    label: str
    value: str = ""
    """What it holds before anything is typed."""
    choice: bool = False


class Panel(Record):
    """A card or group box. Its parts are drawn in this order."""

    title: str = ""
    side: bool = False
    across: int = 3
    """Facts and fields in a row."""
    facts: dict[str, str] = {}
    messages: dict[str, str] = {}
    fields: tuple[Field, ...] = ()
    columns: dict[str, int] = {}
    """A table's headings, each with its share of the width."""
    rows: tuple[tuple[str, ...], ...] = ()
    each_record: tuple[str, ...] = ()
    """A row that is repeated for every record, and ends in a link to open it."""
    buttons: tuple[str, ...] = ()
    """The last is the default button."""


class Page(Record):
    title: str
    path: str = ""
    status: str = ""
    sign_in: bool = False
    panels: tuple[Panel, ...]


class Application(Record):
    name: str
    organisation: str
    frame: Frame
    address: str
    colour: str
    user: str
    menu: tuple[str, ...]
    section: str
    """The entry of the menu in which the work is done."""
    pages: dict[str, Page]
    """A run starts on the first."""


class ScreenFault(Enum):
    """How a fault shows on the screen."""

    TWIN = auto()
    WITHDRAWN = auto()
    WARNING = auto()
    REDESIGN = auto()
    DIALOG = auto()
    OTHER_WINDOW = auto()
    BUSY = auto()
    DISCONNECTED = auto()
    COMPRESSED = auto()


@dataclass(frozen=True)
class Screen:
    page: str
    values: tuple[tuple[str, str], ...]
    typed: tuple[tuple[str, str], ...] = ()
    focus: str = ""
    pointer: str = ""
    """The control that is about to be used."""
    banner: str = ""
    dark: bool = False
    fault: ScreenFault | None = None
    says: str = ""

    def filled(self, text: str) -> str:
        return text.format_map(dict(self.values))
