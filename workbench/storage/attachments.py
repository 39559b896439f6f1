"""Documents that a project's statements name by hash. They are stored as evidence."""

from contextlib import suppress
from pathlib import Path

from workbench.base.cross_platform import is_link
from workbench.base.files import sha256_bytes
from workbench.model.evidence.batch import FileRole, StoredFile
from workbench.model.project.method_settings import MethodSettings
from workbench.model.project.project import Project
from workbench.storage.content_store import ContentStore

FORMAT_1_FOLDER = "registrations"
"""Where project format 1 kept them, each named by its hash and its own suffix."""


def attached_files(project: Project, store: ContentStore) -> list[StoredFile]:
    files = []
    sections = (section for _, section in project if isinstance(section, MethodSettings))
    for name, sha256 in (each for section in sections for each in section.attachments()):
        path = store.path(sha256)
        size = path.stat().st_size if path.is_file() else 0
        files.append(StoredFile(name, sha256, size, FileRole.ATTACHMENT, "attachment", name))
    return files


def move_format_1_documents(project: Path, store: ContentStore) -> None:
    """Move the documents of format 1 into the store. One that was rewritten stays where it is."""
    folder = project / FORMAT_1_FOLDER
    if is_link(folder) or not folder.is_dir():
        return
    for path in list(folder.iterdir()):
        if path.is_file() and not is_link(path):
            content = path.read_bytes()
            if path.stem == sha256_bytes(content):
                store.put(content)
                path.unlink()
    with suppress(OSError):  # It still holds something.
        folder.rmdir()
