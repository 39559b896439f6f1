"""Warning where raw evidence is kept in another place, or for longer, than was agreed."""

import os
import re
from pathlib import Path

from workbench.actions.session import Session
from workbench.base import clock
from workbench.base.formatting import day
from workbench.storage import closed_project

_SYNCED_NAME = re.compile(
    r"(Dropbox|OneDrive|Google ?Drive|My Drive|iCloud ?Drive|Nextcloud|ownCloud|Box Sync|Seafile"
    r"|pCloudDrive|MEGAsync)( [-(].*|-.*)?|Mobile Documents|CloudStorage",
    re.IGNORECASE,
)
# Dropbox keeps a .dropbox folder of settings in the home folder, and a file in the synced one.
_MARKERS = (".dropbox.cache", ".stfolder", ".nextcloudsync.log", ".owncloudsync.log")
_SYNCED_ROOTS = ("OneDrive", "OneDriveCommercial", "OneDriveConsumer")


def synced_folder(path: Path) -> Path | None:
    """The folder around `path` that a sync client appears to copy elsewhere."""
    path = path.resolve()
    roots = {Path(os.environ[name]).resolve() for name in _SYNCED_ROOTS if os.environ.get(name)}
    for folder in (path, *path.parents):
        marked = any(os.path.lexists(folder / marker) for marker in _MARKERS)
        if marked or folder in roots or _SYNCED_NAME.fullmatch(folder.name):
            return folder
    return None


def retention_warnings(session: Session) -> list[str]:
    path, agreed = session.folder.path.resolve(), session.project.retention
    if closed_project.is_closed(path):
        return []
    warnings = []
    if synced := synced_folder(path):
        warnings.append(
            f"The project lies in {synced}, which looks like a synced folder. "
            "Its raw evidence may be copied outside the customer's boundary."
        )
    place = Path(agreed.location.strip())
    if place.is_absolute() and not path.is_relative_to(os.path.realpath(place)):
        warnings.append(f"The raw evidence may be kept only in {place}, and lies in {path}.")
    if agreed.until and agreed.until < clock.today():
        warnings.append(
            f"The raw evidence was to be kept until {day(agreed.until)}. Close the project out."
        )
    return warnings
