"""Work under way, kept in the project until it is imported, so that a crash loses none of it."""

from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from workbench.base.cross_platform import is_clutter, is_link, remove_tree, retry_if_locked
from workbench.base.errors import Refusal, refusing_os_errors
from workbench.base.files import partial_name, sync_folder, write_atomically
from workbench.base.records import describe_invalid
from workbench.base.staging import delete
from workbench.storage.own_files import is_own

M = TypeVar("M", bound=BaseModel)
FOLDER = "running"


class Spool:
    """A folder of results that are not yet imported."""

    def __init__(self, path: Path) -> None:
        self.path = path

    @classmethod
    def of(cls, project: Path, *names: str) -> "Spool":
        """Locate a spool folder. A link is refused, as a project may come from someone else."""
        path = project.absolute()
        for name in (FOLDER, *names):
            path /= name
            if is_link(path):
                raise Refusal(f"{path} is a link. Remove it: the workbench keeps its work there.")
        return cls(path)

    def inner(self) -> list["Spool"]:
        entries = sorted(self.path.glob("[!.]*"))
        return [Spool(entry) for entry in entries if entry.is_dir() and not is_link(entry)]

    def write(self, name: str, content: bytes) -> None:
        with refusing_os_errors(f"keep the work under way in {self.path}"):
            if not self.path.is_dir():
                self.path.mkdir(parents=True)
                sync_folder(self.path.parent)
            write_atomically(self.path / name, content)

    def save(self, name: str, record: BaseModel) -> None:
        self.write(name, record.model_dump_json(indent=2).encode() + b"\n")

    def names(self, pattern: str) -> list[str]:
        return sorted(path.name for path in self.path.glob(pattern) if not is_clutter(path.name))

    def has(self, name: str) -> bool:
        return (self.path / name).is_file()

    def load(self, name: str, model: type[M]) -> M:
        with refusing_os_errors("read the work under way"):
            try:
                return model.model_validate_json((self.path / name).read_bytes())
            except ValidationError as error:
                raise Refusal(
                    f"{self.path / name} is damaged ({describe_invalid(error)}). See what it "
                    "says of the system under test, then move its folder out of the project."
                ) from error

    def discard(self) -> None:
        """Delete the folder. It is renamed first, so that a crash leaves all of it or none.

        A trial's folder is imported whole. A collection's is not, so a user's file in it stays.
        """
        if not self.path.exists():
            return
        with refusing_os_errors(f"clear {self.path}"):
            if self.path.parent.name == FOLDER:
                entries, place = sorted(self.path.iterdir()), f"{FOLDER}/{self.path.name}/"
                own = [entry for entry in entries if is_own(place + entry.name, entry)]
                if own != entries:
                    for entry in own:
                        delete(entry)
                    return
            renamed = retry_if_locked(self.path.rename, partial_name(self.path))
            remove_tree(renamed, ignore_errors=True)
