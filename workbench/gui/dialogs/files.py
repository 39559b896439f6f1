"""Asking for files and folders."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QLineEdit, QWidget

from workbench.base.errors import Refusal
from workbench.base.file_names import InFolder, unused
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
    return lambda: _free_place(preferences, folder.path, name.text(), suffix())


def ask_place(
    dialog: FormDialog, preferences: Preferences, suffix: Callable[[], str]
) -> Callable[[], Path | InFolder]:
    """Like `ask_new_file`, for an export that names itself unless a name is typed."""
    folder = FolderPicker(preferences, "Save in")
    dialog.form.add_row("Save in", folder)
    hint = "Optional. Otherwise: customer, workflow, edition and date"
    name = dialog.line("Name", hint=hint, needed=False)

    def place() -> Path | InFolder:
        if name.text().strip():
            return _free_place(preferences, folder.path, name.text(), suffix())
        _remember(preferences, folder.path)
        return InFolder(folder.path, suffix())

    return place


def _free_place(preferences: Preferences, folder: Path, name: str, suffix: str) -> Path:
    path = folder / (name.strip().removesuffix(suffix) + suffix)
    if path.exists():
        raise Refusal(f"{path} already exists. Choose a new name.")
    _remember(preferences, path.parent)
    return path


def _remember(preferences: Preferences, folder: Path) -> None:
    preferences.put("folder", str(folder))
    preferences.put("saving_folder", str(folder))
