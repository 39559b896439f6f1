"""Saying what the files that an import did not take seem to be, and how to take them."""

import shlex
from collections.abc import Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path

from workbench.actions.session import Session
from workbench.base.cross_platform import WINDOWS
from workbench.base.errors import Refusal
from workbench.base.formatting import joined, lower_first
from workbench.base.progress import Progress
from workbench.base.shell import own_arguments, own_command
from workbench.readers.guessing.files import look_at_files
from workbench.readers.guessing.guess import Guess, Use, grouped
from workbench.readers.reading import LooseFile
from workbench.readers.recognise import gather_paths
from workbench.readers.tables.mapping import Mapping


@dataclass(frozen=True)
class OtherFile:
    guess: Guess
    command: str
    """Empty where it seems of no use, or lies in a ZIP."""


def other_files(
    session: Session, files: Sequence[LooseFile], progress: Progress
) -> list[OtherFile]:
    """Guess what each file is. One that the project holds already is not listed."""
    references = {run.reference for run in session.evidence.runs} - {""}
    kept = {(file.name, file.size) for file in session.evidence.kept}
    new = [f for f in files if (f.path.rpartition("/")[2], f.tree.sizes[f.path]) not in kept]
    with ExitStack() as stack:
        for tree in {file.tree for file in new}:
            stack.callback(tree.close)
        every = look_at_files(new, Mapping(), references, progress)
    unread = (seen.guess for seen in every if not seen.read.tables)
    return [OtherFile(guess, _command(session.folder.path, [guess])) for guess in unread]


def advice_on(session: Session, paths: Sequence[Path], progress: Progress) -> list[str]:
    """Describe the other files among paths whose import was refused."""
    if session.read_only:
        return []
    try:
        reading, _ = gather_paths(paths, progress, None)
    except Refusal:
        return []  # The import's own refusal has said why.
    with closing(reading):
        others = other_files(session, reading.loose, progress)
    return describe_others(session.folder.path, others)


def describe_others(project: Path, others: Sequence[OtherFile]) -> list[str]:
    """Give a line for each file or group of like files, and under it the command."""
    lines = []
    for group in grouped(other.guess for other in others if other.guess.use is not Use.LEAVE_OUT):
        first = group[0]
        if first.needs:
            continue
        more = f", like {len(group) - 1:,} more," if len(group) > 1 else ""
        lines.append(f"{first.shown}{more} seems to be {lower_first(first.seems)}. {first.why}")
        how = _command(project, group) or "Unpack the ZIP, or drop it on the window."
        lines.append(f"  {how}")
    return lines


def _command(project: Path, group: Sequence[Guess]) -> str:
    use = group[0].use
    if use in (Use.LEAVE_OUT, Use.EVIDENCE) or any(guess.member for guess in group):
        return ""
    files = [guess.file for guess in group if guess.file]
    if use is Use.ATTACHMENT:
        command, option = "attach", ""
    else:
        command, option = "import", f"--as {use.value}"
    return joined(own_command(command, project), _named(files), option, by=" ")


def _named(files: Sequence[Path]) -> str:
    """Name many files by a pattern for each folder and ending, where the shell expands one."""
    if len(files) == 1 or WINDOWS:
        return own_arguments(files)
    patterns = (shlex.quote(f"{file.parent}/") + "*" + shlex.quote(file.suffix) for file in files)
    return " ".join(dict.fromkeys(patterns))
