"""Where a file that undoes the scrubbing may be written."""

from pathlib import Path

from workbench.actions.session import Session
from workbench.base.errors import Refusal, refusing_os_errors
from workbench.pack.opened import looks_like_pack


def refuse_unless_apart(session: Session, out: Path) -> None:
    """Refuse a place in any pack's folder, which is sent on, or in the project's."""
    with refusing_os_errors(f"write {out}"):
        place = out.resolve()
        if any(folder.is_dir() and looks_like_pack(folder) for folder in (place, *place.parents)):
            raise Refusal(f"{out} lies in a pack, and would leave with it. Choose another place.")
        if place.is_relative_to(session.folder.path.resolve()):
            raise Refusal(
                f"{out} lies in the project, which must hold nothing raw after close-out. "
                "Choose another place."
            )
