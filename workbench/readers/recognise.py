"""From the paths that a user gives to a reading of everything in them."""

import os
import zipfile
from collections.abc import Sequence
from pathlib import Path

from workbench.base.errors import Refusal, refusing_os_errors
from workbench.base.progress import Progress
from workbench.base.tree import FolderTree, Tree, ZipTree
from workbench.base.wording import count
from workbench.evidence.problem import ProblemKind
from workbench.readers.flow.bundle import BUNDLE_ENTRIES
from workbench.readers.flow.reader import read_flow
from workbench.readers.flow.run import RUN_ENTRIES
from workbench.readers.opaque import read_opaque_bundle
from workbench.readers.reading import Reading
from workbench.readers.source import Source

KINDS = ("bundle",)
_LOOKED_FOR = (
    "The workbench looks for a bundle (workflow.json), a run (report.json), a campaign or a "
    "public pack, in a folder or a ZIP."
)


def read_paths(paths: Sequence[Path], progress: Progress, kind: str = "") -> Reading:
    """Read without changing anything. Each path must give something that a project can use."""
    if kind and kind not in KINDS:
        raise Refusal(f"There is no kind ‘{kind}’. The kinds are: {', '.join(KINDS)}.")
    reading = Reading()
    try:
        for path in paths:
            progress.report(f"Looking through {path.name}")
            with refusing_os_errors(f"read {path}"):
                _read_path(Path(os.path.abspath(path)), reading, progress, kind)  # noqa: PTH100
        if not reading.found:
            causes = "\n".join(problem.describe() for problem in reading.problems[:20])
            raise Refusal(f"Nothing could be imported.\n{causes}")
    except BaseException:
        reading.close()
        raise
    return reading


def _read_path(path: Path, reading: Reading, progress: Progress, kind: str) -> None:
    if not path.exists():
        raise Refusal(f"{path} does not exist.")
    path = path.resolve() if path.is_symlink() else path  # The user named it, so it is meant.
    found, problems = reading.found, len(reading.problems)
    reading.sources.append(_text(path.name))
    if kind == "bundle":
        source = _one_file(path, reading) if path.is_file() else _folder(path, reading)
        read_opaque_bundle(source, _text(path.name), is_one_file=path.is_file())
        source.skip_the_rest()
    elif path.is_dir():
        _read_folder(path, reading, progress)
    elif path.suffix.lower() == ".zip" or zipfile.is_zipfile(path):
        source = _source(ZipTree(path), reading, path.name)
        _refuse_own_output(source)
        _refuse_if_closed(source)
        _read_archive(source, progress)
    else:
        _read_file(path, reading, progress)
    if (reading.found, len(reading.problems)) == (found, problems):
        raise Refusal(f"{path}: no evidence was recognised here. {_LOOKED_FOR}")


def _text(name: str) -> str:
    return name.encode(errors="replace").decode()


def _source(tree: Tree, reading: Reading, label: str, above: tuple[str, ...] = ()) -> Source:
    reading.trees.append(tree)
    return Source(tree, reading, _text(label), tuple(map(_text, above)))


def _folder(path: Path, reading: Reading) -> Source:
    return _source(FolderTree(path), reading, path.name, path.parts)


def _one_file(path: Path, reading: Reading) -> Source:
    return _source(FolderTree(path.parent, only=path.name.__eq__), reading, "")


def _read_folder(path: Path, reading: Reading, progress: Progress) -> None:
    source = _folder(path, reading)
    _refuse_own_output(source)
    _skip_own_output(source)
    read_flow(source, progress)
    for inner in source.untaken():
        if inner.lower().endswith(".zip"):
            _read_inner_archive(source, inner, progress)
    source.skip_the_rest()
    _warn_of_oracle_beside(path, reading)


def _warn_of_oracle_beside(path: Path, reading: Reading) -> None:
    if path.name == "run" and (path.parent / "oracle.json").is_file():
        reading.warnings.append(
            f"An independent check (oracle.json) lies beside {path} and was not read. "
            f"Import {path.parent} to include it."
        )


def _read_inner_archive(source: Source, inner: str, progress: Progress) -> None:
    source.leave_out(inner)
    try:
        tree = ZipTree(source.tree.location / inner)
    except Refusal:
        source.problem(ProblemKind.UNREADABLE_FILE, inner, "it cannot be opened as a ZIP")
        return
    _read_archive(_source(tree, source.reading, source.shown(inner)), progress)


def _refuse_if_closed(source: Source) -> None:
    if not source.tree.sizes and source.tree.refused:
        name, reason = next(iter(source.tree.refused.items()))
        raise Refusal(f"{source.shown(name)}: {reason}.")


def _read_archive(source: Source, progress: Progress) -> None:
    _skip_own_output(source)
    read_flow(source, progress)
    nested = [path for path in source.untaken() if path.lower().endswith(".zip")]
    if nested:
        source.reading.warnings.append(
            f"{source.shown('')} holds {count(len(nested), 'further ZIP')}, not opened. "
            "Unpack it and import the folder to include them."
        )
    source.skip_the_rest()


def _read_file(path: Path, reading: Reading, progress: Progress) -> None:
    """A report or workflow file stands for itself and the files that belong beside it."""
    name = path.name.removesuffix(".enc")
    report_name = "report.json"
    if name in ("workflow.json", "manifest.json"):
        entries = {*BUNDLE_ENTRIES, "workflow.json.enc"}
    elif name in ("report.json", "REPORT.md"):
        entries = {*RUN_ENTRIES, "report.json.enc"}
    elif name.lower().endswith(".json"):
        entries, report_name = {path.name}, name
    else:
        return
    tree = FolderTree(path.parent, only=entries.__contains__)
    source = _source(tree, reading, path.parent.name, path.parent.parts)
    read_flow(source, progress, report_name)
    source.skip_the_rest()
    _warn_of_oracle_beside(path.parent, reading)


def _own_packs(source: Source) -> list[str]:
    return [f for f in source.folders_holding("bagit.txt") if f + "signature.p7s" in source.tree]


def _skip_own_output(source: Source) -> None:
    """A scrubbed pack's reports differ from the originals, and would count as further runs."""
    for folder in _own_packs(source):
        source.skip_folder(folder, "it is a signed evidence pack, not run evidence")


def _refuse_own_output(source: Source) -> None:
    if any(source.under(folder) == source.under("") for folder in _own_packs(source)):
        raise Refusal(
            f"{source.tree.location} is a signed evidence pack, not run evidence. "
            "Check it with Verify a pack, or `workbench verify`."
        )
