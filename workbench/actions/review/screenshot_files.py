"""Reviewing screenshots without the window: each is written to a file and approved by it."""

from collections.abc import Sequence
from pathlib import Path

from workbench.actions.exporting.raw_places import refuse_unless_apart
from workbench.actions.review import screenshot_review
from workbench.actions.review.screenshot_review import Screenshot
from workbench.actions.session import Session
from workbench.base.errors import Refusal, refusing_os_errors
from workbench.base.files import sha256_bytes
from workbench.base.progress import Progress
from workbench.base.staging import write_staged

ID_LENGTH = 12


def id_of(shot: Screenshot) -> str:
    return shot.sha256[:ID_LENGTH]


def find_screenshots(session: Session, ids: Sequence[str]) -> list[Screenshot]:
    by_id = {id_of(shot): shot for shot in screenshot_review.screenshots(session)}
    if unknown := [given for given in ids if given not in by_id]:
        raise Refusal(
            f"No screenshot has the id {unknown[0]}. See `workbench scrub screenshots list`."
        )
    return [by_id[given] for given in ids]


def write_frames(
    session: Session, shots: Sequence[Screenshot], folder: Path, progress: Progress
) -> tuple[list[Path], list[str]]:
    """Write each picture as it would leave. Returns the files, and why any is missing."""
    refuse_unless_apart(session, folder)
    written, problems = [], []
    for shot in progress.track("Writing screenshots", shots):
        try:
            png = screenshot_review.preview(session, shot.sha256)
        except Refusal as refusal:
            problems.append(f"{id_of(shot)} ({shot.first_use}): {refusal}")
            continue
        path = folder / f"{id_of(shot)}.png"
        with refusing_os_errors(f"write {path}"):
            folder.mkdir(parents=True, exist_ok=True)
            write_staged(path, png)
        written.append(path)
    return written, problems


def approve_frames(session: Session, files: Sequence[Path]) -> None:
    """Approve the pictures that `write_frames` wrote to these files, if they still look so."""
    shown = {}
    for path, shot in zip(files, find_screenshots(session, [f.stem for f in files]), strict=True):
        if not path.is_file():
            raise Refusal(
                f"{path} is not a file. Write the screenshot with `workbench scrub screenshots "
                "show`, look at it, and name that file."
            )
        with refusing_os_errors(f"read {path}"):
            shown[shot.sha256] = sha256_bytes(path.read_bytes())
    screenshot_review.approve_pictures(session, list(shown), shown)
