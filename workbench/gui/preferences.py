"""What the window remembers between runs: recent projects, layout and theme."""

import json
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QSettings, QStandardPaths

from workbench.base.paths import user_data

if TYPE_CHECKING:
    from workbench.decision.assessment import Assessment

_MOST_RECENT = 8


@dataclass(frozen=True)
class Recent:
    path: str
    name: str
    recommendation: str
    page: str = ""
    expires: str = ""
    draft: bool = False


class Preferences:
    def __init__(self) -> None:
        self._settings = QSettings(str(user_data() / "window.ini"), QSettings.Format.IniFormat)

    def text(self, name: str, default: str = "") -> str:
        return str(self._settings.value(name, default))

    def state(self, name: str) -> QByteArray:
        value = self._settings.value(name)
        return value if isinstance(value, QByteArray) else QByteArray()

    def put(self, name: str, value: str | QByteArray) -> None:
        if self._settings.value(name) != value:  # Saving waits for the disk.
            self._settings.setValue(name, value)
            self._settings.sync()

    def folder(self, *, to_save: bool = False) -> Path:
        """Where a file dialog should start. Nothing is saved where evidence was last taken from."""
        last = self.text("saving_folder" if to_save else "folder")
        documents = QStandardPaths.writableLocation(
            QStandardPaths.StandardLocation.DocumentsLocation
        )
        places = (Path(place) for place in (last, documents) if place)
        return next((place for place in places if place.is_dir()), Path.home())

    def recent(self) -> list[Recent]:
        try:
            # A later release may have written more about each.
            return [
                Recent(**{f.name: entry[f.name] for f in fields(Recent) if f.name in entry})
                for entry in json.loads(self.text("recent", "[]"))
            ]
        except (ValueError, TypeError):
            return []

    def remember(self, path: Path, assessment: "Assessment", page: str) -> None:
        from workbench.decision.outline import round_number

        expires = assessment.project.decision.expires
        name = assessment.sprint.identified["workflow_name"] or path.name
        if assessment.facts.history.earlier:
            name = f"{name}, round {round_number(assessment)}"
        until = expires.isoformat() if expires else ""
        entry = Recent(str(path), name, assessment.recommendation, page, until, assessment.is_draft)
        self._keep([entry, *(other for other in self.recent() if other.path != entry.path)])

    def forget(self, path: Path) -> None:
        self._keep([entry for entry in self.recent() if entry.path != str(path)])

    def _keep(self, entries: list[Recent]) -> None:
        self.put("recent", json.dumps([asdict(entry) for entry in entries[:_MOST_RECENT]]))
