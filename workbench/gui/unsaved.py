"""What was typed and has not reached the project: a wrong value, or a save that failed."""

from PySide6.QtWidgets import QWidget


class Holder(QWidget):
    """A widget that is typed into."""

    @property
    def unsaved(self) -> str:
        """What was typed here and has not reached the project, and why; else empty."""
        return ""


def unsaved_in(parent: QWidget) -> list[Holder]:
    return [holder for holder in parent.findChildren(Holder) if holder.unsaved]
