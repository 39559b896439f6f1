"""From the paths that a user gives to a reading of everything in them."""

import os
import zipfile
from collections.abc import Sequence
from contextlib import closing, suppress
from pathlib import Path

from workbench.base.errors import Refusal, refusing_os_errors
from workbench.base.files import valid_text
from workbench.base.formatting import count
from workbench.base.limits import OverLimit
from workbench.base.progress import Progress
from workbench.jobs.bulk_files import FileWork
from workbench.model.evidence.batch import KEPT_ROLES, FileRole
from workbench.model.evidence.bundle import Bundle
from workbench.model.evidence.problem import ProblemKind
from workbench.readers.definitions.bundle import (
    read_definition_files,
    read_definition_folders,
    read_named_definition,
    read_stated_bundle,
)
from workbench.readers.file_types import DOCUMENTS, PACKAGES, is_package_of
from workbench.readers.flow.bundle import BUNDLE_ENTRIES
from workbench.readers.flow.kept_report import unread_report
from workbench.readers.flow.reader import read_flow
from workbench.readers.flow.run import RUN_ENTRIES
from workbench.readers.guessing.files import look_at_files
from workbench.readers.keeping import keep
from workbench.readers.reading import LooseFile, Reading
from workbench.readers.results.formats import FORMATS, RESULT_SUFFIXES
from workbench.readers.source import Source, is_key_file, name_of
from workbench.readers.tables.files import OTHER_WORKBOOKS, TABLE_SUFFIXES, WORKBOOKS
from workbench.readers.tables.kinds import table_kinds
from workbench.readers.tables.mapping import Mapping
from workbench.readers.tables.spelling import fold
from workbench.readers.tabular import read_named_results, read_named_table, read_tables_among
from workbench.storage.file_tree import FolderTree, Hashing, Tree, UnreadableFile, ZipTree

_BUNDLE = "bundle"
_ZIPS_BY_ANOTHER_NAME = (*WORKBOOKS, *OTHER_WORKBOOKS, *DOCUMENTS, *PACKAGES, ".eval")
_ENGINE_FILES = ("workflow.json", "manifest.json", "report.json", "REPORT.md")
_LOOKED_FOR = (
    "The workbench looks for a bundle (workflow.json), a run (report.json), a campaign, a "
    "public pack, a UiPath, Power Automate, BPMN or n8n workflow, a table (see `workbench "
    "template`), or the results of JUnit, Robot Framework, Inspect or promptfoo: alone, in a "
    "folder or in a ZIP. If this is the workflow itself, import it as the bundle (--as bundle). "
    "Otherwise leave it out."
)
_ENGINE_KEYS = {"results", "success", "steps", "program", "schema_version", "workflow_name"}


def import_kinds() -> list[str]:
    return [_BUNDLE, *(role.value for role in KEPT_ROLES), *table_kinds(), *FORMATS]


def _kind_named(name: str) -> str:
    kind = next((kind for kind in import_kinds() if fold(kind) == fold(name)), "")
    if name and not kind:
        raise Refusal(f"There is no kind ‘{name}’. The kinds are: {', '.join(import_kinds())}.")
    return kind


def read_paths(
    paths: Sequence[Path],
    progress: Progress,
    kind: str = "",
    mapping: Mapping | None = None,
    into: Path | None = None,
    hashing: Hashing = FileWork,
) -> Reading:
    """Read without changing anything. Each path must give something that a project can use."""
    mapping = mapping or Mapping()
    mapping = mapping.model_copy(update={"kind": _kind_named(kind or mapping.kind)})
    reading = Reading(into=into, hashing=hashing)
    try:
        for path in paths:
            progress.report(f"Looking through {path.name}")
            with refusing_os_errors(f"read {path}"):
                _read_path(Path(os.path.abspath(path)), reading, progress, mapping)  # noqa: PTH100
        reading.bundles.sort(key=distance_from_what_runs)
        if reading.unanswered:
            raise reading.unanswered[0].along_with(reading.unanswered[1:])
        if not reading.found:
            causes = "\n".join(problem.describe() for problem in reading.problems[:20])
            raise Refusal(f"Nothing could be imported.\n{causes}")
    except BaseException:
        reading.close()
        raise
    return reading


def gather_paths(
    paths: Sequence[Path], progress: Progress, into: Path | None
) -> tuple[Reading, dict[Path, Refusal]]:
    """Read the bundles and the engine's runs, and list every other file as loose.

    Also gives why any of several paths could not be opened.
    """
    reading, refused = Reading(into=into, reads_tables=False), {}
    try:
        for path in paths:
            progress.report(f"Looking through {path.name}")
            before = _progress_of(reading)
            try:
                with refusing_os_errors(f"read {path}"):
                    _read_path(Path(os.path.abspath(path)), reading, progress, Mapping())  # noqa: PTH100
            except Refusal as refusal:
                if len(paths) == 1 or _progress_of(reading) != before:
                    raise
                refused[path] = refusal
    except BaseException:
        reading.close()
        raise
    return reading, refused


def _progress_of(reading: Reading) -> tuple[int, ...]:
    """What grows whenever a path gives anything."""
    gathered = 0 if reading.reads_tables else len(reading.loose)
    return reading.found, len(reading.problems), gathered


def distance_from_what_runs(bundle: Bundle) -> int:
    """The first bundle is the one under qualification, and a diagram often only describes it."""
    return {"": 0, "BPMN": 2}.get(bundle.tool, 1)


def _read_path(path: Path, reading: Reading, progress: Progress, mapping: Mapping) -> None:
    if not path.exists():
        raise Refusal(f"{path} does not exist.")
    path = path.resolve() if path.is_symlink() else path  # The user named it, so it is meant.
    before = _progress_of(reading)
    reading.sources.append(valid_text(path.name))
    if mapping.kind == _BUNDLE:
        source = _one_file(path, reading) if path.is_file() else _folder(path, reading)
        reading.make_room(source.tree, valid_text(path.name))
        read_stated_bundle(source, valid_text(path.name), is_one_file=path.is_file())
        source.skip_the_rest()
        if path.is_file() and path.name.lower().endswith((*TABLE_SUFFIXES, *RESULT_SUFFIXES)):
            _note_log_as_bundle(source.loose(path.name), reading, progress)
        for report in (each for each in source.tree.sizes if name_of(each) == "report.json"):
            reading.unread += unread_report(source, report, FileRole.BUNDLE)
    elif mapping.kind in KEPT_ROLES:
        source = _one_file(path, reading) if path.is_file() else _folder(path, reading)
        _keep_all(source, FileRole(mapping.kind), mapping, progress, is_one_file=path.is_file())
    elif path.is_dir():
        _read_folder(path, reading, progress, mapping)
    elif not mapping.kind and _read_as_definition(path, reading):
        return
    elif _is_archive(path):
        source = _source(ZipTree(path), reading, path.name)
        _refuse_own_output(source)
        _refuse_if_closed(source)
        _read_archive(source, _one_file(path, reading).loose(path.name), progress, mapping)
    elif not reading.reads_tables:
        _gather_file(path, reading, progress)
    elif not _read_as_table(path, reading, progress, mapping):
        _read_file(path, reading, progress)
    if _progress_of(reading) == before:
        nearly = "".join(f"\n{warning}" for warning in reading.warnings[:20])
        raise Refusal(f"{path}: no evidence was recognised here. {_LOOKED_FOR}{nearly}")


def _note_log_as_bundle(file: LooseFile, reading: Reading, progress: Progress) -> None:
    for seen in look_at_files([file], Mapping(), (), progress):
        unread = seen.unread(FileRole.BUNDLE)
        reading.unread += [each for each in unread if each.may_be_adverse]


def _keep_all(
    source: Source, role: FileRole, mapping: Mapping, progress: Progress, *, is_one_file: bool
) -> None:
    files = [source.loose(p) for p in source.untaken() if is_one_file or not is_key_file(p)]
    as_written = Mapping(encoding=mapping.encoding)
    for seen in look_at_files(files, as_written, (), progress):
        keep(source, seen.file.path, role, as_written, is_table=seen.table is not None)
        source.reading.unread += seen.unread(role)
        if seen.file.path.lower().endswith(".zip") and isinstance(source.tree, FolderTree):
            _note_logs_in_archive(source, seen.file.path, role, progress)
    source.skip_the_rest()


def _note_logs_in_archive(source: Source, path: str, role: FileRole, progress: Progress) -> None:
    try:
        tree = ZipTree(source.tree.location / path)
    except Refusal:
        return  # It is kept as a document that cannot be looked into.
    with closing(tree):
        inside = Source(tree, Reading(), source.shown(path), ())
        files = [inside.loose(name) for name in inside.untaken()]
        for seen in look_at_files(files, Mapping(), (), progress):
            unread = (*seen.unread(role), *unread_report(inside, seen.file.path, role))
            source.reading.unread += [each for each in unread if each.may_be_adverse]


def _read_as_definition(path: Path, reading: Reading) -> bool:
    try:
        return read_named_definition(_one_file(path, reading), path.name)
    except Refusal:
        if reading.reads_tables:
            raise
        return False  # As a loose file, it can still be chosen as the bundle.


def _gather_file(path: Path, reading: Reading, progress: Progress) -> None:
    """Read a file that is the engine's, and list any other as loose."""
    before = _progress_of(reading)
    if path.name.removesuffix(".enc").lower().endswith((".json", "report.md")):
        with suppress(Refusal):  # It is looked at again as a loose file, and says what it needs.
            if not _read_as_table(path, Reading(), progress, Mapping()):
                _read_file(path, reading, progress)
    source = _one_file(path, reading)
    if _progress_of(reading) == before and path.name in source.tree and not is_key_file(path.name):
        reading.loose.append(source.loose(path.name, is_named=True))
    elif _progress_of(reading) == before:
        source.skip_the_rest()


def _is_archive(path: Path) -> bool:
    suffix = path.suffix.lower()
    if suffix in (*_ZIPS_BY_ANOTHER_NAME, ".csv") or not path.is_file():
        return False
    return suffix == ".zip" or zipfile.is_zipfile(path)


def _read_as_table(path: Path, reading: Reading, progress: Progress, mapping: Mapping) -> bool:
    source = _one_file(path, reading)
    if path.name not in source.tree:
        return False
    if path.name.removesuffix(".enc") in _ENGINE_FILES and not mapping.kind:
        return read_named_results(source, path.name, mapping, progress)
    return read_named_table(source, path.name, mapping, progress)


def _source(tree: Tree, reading: Reading, label: str, above: tuple[str, ...] = ()) -> Source:
    reading.trees.append(tree)
    return Source(tree, reading, valid_text(label), tuple(map(valid_text, above)))


def _folder(path: Path, reading: Reading) -> Source:
    return _source(FolderTree(path), reading, path.name, path.parts)


def _one_file(path: Path, reading: Reading) -> Source:
    return _source(FolderTree(path.parent, only=path.name.__eq__), reading, "")


def _read_folder(path: Path, reading: Reading, progress: Progress, mapping: Mapping) -> None:
    source = _folder(path, reading)
    _refuse_own_output(source)
    _skip_own_output(source)
    _read_contents(source, progress, mapping)
    for inner in source.untaken():
        if inner.lower().endswith(".zip"):
            _read_inner_archive(source, inner, progress, mapping)
    source.skip_the_rest()
    _warn_of_oracle_beside(path, reading)


def _read_contents(source: Source, progress: Progress, mapping: Mapping) -> None:
    """The engine's reader goes first, so that none of its files passes for a table."""
    reading = source.reading
    if not mapping.kind:
        read_definition_folders(source)
        read_definition_files(source, only="workflow.json")  # Or the engine would claim it.
        read_flow(source, progress)
    rest, taken, skipped = source.untaken(), len(reading.files), len(reading.skipped)
    if not mapping.kind:
        read_definition_files(source)
    if reading.reads_tables:
        read_tables_among(source, mapping, progress)
    else:
        del reading.skipped[skipped:]  # Those files are loose, and the user will choose.
    stored = {file.location for file in reading.files[taken:]}
    for path in rest:
        if not (path in stored or is_key_file(path) or path.lower().endswith(".zip")):
            reading.loose.append(source.loose(path))
            if not reading.reads_tables:
                source.leave_out(path)


def _warn_of_oracle_beside(path: Path, reading: Reading) -> None:
    if path.name == "run" and (path.parent / "oracle.json").is_file():
        reading.warnings.append(
            f"An independent check (oracle.json) lies beside {path} and was not read. "
            f"Import {path.parent} to include it."
        )


def _read_inner_archive(source: Source, inner: str, progress: Progress, mapping: Mapping) -> None:
    source.leave_out(inner)
    try:
        tree = ZipTree(source.tree.location / inner)
    except OverLimit:
        raise
    except Refusal:
        source.problem(ProblemKind.UNREADABLE_FILE, inner, "it cannot be opened as a ZIP")
        return
    opened = _source(tree, source.reading, source.shown(inner))
    _read_archive(opened, source.loose(inner), progress, mapping)


def _refuse_if_closed(source: Source) -> None:
    if not source.tree.sizes and source.tree.refused:
        name, reason = next(iter(source.tree.refused.items()))
        raise Refusal(f"{source.shown(name)}: {reason}.")


def _read_archive(source: Source, itself: LooseFile, progress: Progress, mapping: Mapping) -> None:
    reading = source.reading
    reading.make_room(source.tree, source.shown(""))
    _skip_own_output(source)
    found, loose = reading.found, len(reading.loose)
    _read_contents(source, progress, mapping)
    if reading.found == found and is_package_of(source.tree.sizes):
        reading.loose[loose:] = [itself]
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
    if name != "manifest.json" and _is_foreign_json(source, path.name):
        return
    read_flow(source, progress, report_name)
    source.skip_the_rest()
    _warn_of_oracle_beside(path.parent, reading)


def _is_foreign_json(source: Source, path: str) -> bool:
    """Whether a file is sound JSON with none of the engine's keys. A damaged one may be its."""
    if not path.lower().endswith(".json") or path not in source.tree:
        return False
    try:
        document = source.json(path)
    except UnreadableFile:
        return False
    return isinstance(document, dict) and bool(document) and not document.keys() & _ENGINE_KEYS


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
