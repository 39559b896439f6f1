"""Asking for files and folders."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QLineEdit, QWidget

from workbench.base.cross_platform import is_reserved
from workbench.base.errors import Refusal
from workbench.gui.dialogs.form import FormDialog
from workbench.gui.preferences import Preferences
from workbench.gui.widgets.basic import button, named, row


def ask_paths(
    parent: QWidget,
    preferences: Preferences,
    title: str,
    chosen: Callable[[list[Path]], object],
    *,
    kinds: str = "",
    many: bool = False,
) -> None:
    """Ask for a folder, or with `kinds` (a name filter) one file or several."""
    dialog = QFileDialog(parent.window(), title, str(preferences.folder()), kinds)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    mode = QFileDialog.FileMode
    dialog.setFileMode(
        (mode.ExistingFiles if many else mode.ExistingFile) if kinds else mode.Directory
    )

    def accepted() -> None:
        paths = [Path(name) for name in dialog.selectedFiles()]
        if paths:
            preferences.put("folder", str(paths[0].parent))
            chosen(paths)

    dialog.accepted.connect(accepted)
    dialog.open()


def unused(path: Path) -> Path:
    """Return the path, with a number added if it exists already."""
    candidate, copy = path, 1
    while candidate.exists():
        copy += 1
        candidate = path.with_name(f"{path.stem}-{copy}{path.suffix}")
    return candidate


def file_name(text: str) -> str:
    words = "".join(c if c.isalnum() else " " for c in text.lower()).split()
    name = "-".join(words)[:60] or "qualification"
    return f"{name}-1" if is_reserved(name) else name


class FolderPicker(QWidget):
    """A folder, typed or browsed for."""

    def __init__(self, preferences: Preferences, name: str, start: Path | None = None) -> None:
        super().__init__()
        self.edit = named(QLineEdit(str(start or preferences.folder(to_save=True))), name)

        def browse() -> None:
            ask_paths(self, preferences, name, lambda paths: self.edit.setText(str(paths[0])))

        self.setLayout(row(self.edit, button("Browse…", browse)))
        self.setFocusProxy(self.edit)

    @property
    def path(self) -> Path:
        return Path(self.edit.text().strip()).expanduser().absolute()


def ask_pack(
    parent: QWidget, preferences: Preferences, title: str, chosen: Callable[[Path], object]
) -> None:
    """Ask for a pack's ZIP, or the report in its folder, which stands for the folder."""

    def take(paths: list[Path]) -> None:
        from workbench.pack.opened import looks_like_pack

        in_folder = paths[0].suffix.lower() != ".zip" and looks_like_pack(paths[0].parent)
        chosen(paths[0].parent if in_folder else paths[0])

    ask_paths(parent, preferences, title, take, kinds="A pack's ZIP, or its report (*.zip *.pdf)")


def ask_new_file(
    dialog: FormDialog,
    preferences: Preferences,
    stem: str,
    suffix: Callable[[], str],
    start: Path | None = None,
) -> Callable[[], Path]:
    """Add a folder and a name to a form. The function returned refuses a place that is taken."""
    folder = FolderPicker(preferences, "Save in", start)
    dialog.form.add_row("Save in", folder)
    name = dialog.line("Name", unused(folder.path / (stem + suffix())).name.removesuffix(suffix()))

    def place() -> Path:
        path = folder.path / (name.text().strip().removesuffix(suffix()) + suffix())
        if path.exists():
            raise Refusal(f"{path} already exists. Choose a new name.")
        preferences.put("folder", str(path.parent))
        preferences.put("saving_folder", str(path.parent))
        return path

    return place
