"""Telling which tool's definition a file or a folder is, and reading it."""

import io
import re
from pathlib import Path

from workbench.base.errors import Refusal
from workbench.base.formatting import listing
from workbench.base.jsonio import parse_json
from workbench.base.limits import OverLimit
from workbench.readers.definitions import power_automate, uipath
from workbench.readers.definitions.bpmn import read_bpmn
from workbench.readers.definitions.model import Definition
from workbench.readers.definitions.n8n import read_n8n
from workbench.readers.definitions.parts import open_part
from workbench.readers.source import folder_of, is_left_by_a_desktop
from workbench.storage.file_tree import Tree, UnreadableFile, ZipTree

SUFFIXES = (".nupkg", ".zip", ".bpmn", ".bpmn2", ".xml", ".json")

_LARGEST_TEXT = 32 * 2**20
"""Larger JSON or XML is a log, which should not be parsed twice."""
_BPMN_START = re.compile(rb"<(\w+:)?definitions\s[^>]*/spec/BPMN/")


def folder_roots(tree: Tree) -> list[str]:
    """Find the folders that are a project or an unpacked package, but none inside another."""
    roots: list[str] = []
    for root in sorted({*uipath.project_roots(tree), *power_automate.package_roots(tree)}):
        if not root.startswith(tuple(roots)):
            roots.append(root)
    return roots


def is_loose_table(path: str, root: str) -> bool:
    """Whether a file lies at the top of a project and may be a run log that was put there."""
    return folder_of(path) == root and path.lower().endswith((".csv", ".tsv", ".xlsx", ".jsonl"))


def read_folder(tree: Tree, root: str) -> Definition:
    if root in uipath.project_roots(tree):
        return uipath.read_project(tree, root)
    return power_automate.read_package(tree, root)


def read_file(tree: Tree, path: str) -> Definition | None:
    """Read a file. None where it is no definition; a refusal gives the cause, without the name."""
    name = path.lower()
    try:
        if name.endswith((".nupkg", ".zip")):
            return _read_archive(tree, path)
        if name.endswith((".bpmn", ".bpmn2")) or _is_bpmn_xml(tree, path):
            with open_part(tree, path) as stream:
                return read_bpmn(stream)
    except UnreadableFile as error:
        raise Refusal(error.cause) from error
    if name.endswith(".json") and tree.sizes[path] <= _LARGEST_TEXT:
        return _read_json(tree, path)
    return None


def _is_bpmn_xml(tree: Tree, path: str) -> bool:
    if not path.lower().endswith(".xml"):
        return False
    with tree.open(path) as stream:
        return bool(_BPMN_START.search(stream.read(8192).replace(b"\0", b"")))


def _read_json(tree: Tree, path: str) -> Definition | None:
    try:
        document = parse_json(tree.read(path))
    except Refusal:
        return None  # Nothing says that it is a definition. The other readers name the damage.
    return read_n8n(document) or power_automate.read_flow_definition(document)


def _read_archive(tree: Tree, path: str) -> Definition | None:
    is_package = path.lower().endswith(".nupkg")
    try:
        archive = _opened(tree, path)
    except Refusal as error:
        if not is_package:
            return None
        if isinstance(error, OverLimit):
            raise OverLimit(str(error).rpartition(": ")[2].removesuffix(".")) from error
        raise Refusal("it is cut short, or is not a package") from error
    try:
        if is_package or any(p.endswith(".nuspec") and "/" not in p for p in archive.sizes):
            if not (projects := uipath.project_roots(archive)):
                raise Refusal("it holds no UiPath project")
            definition = uipath.read_package(archive, projects)
        elif (root := sole_root(archive)) is not None:
            definition = read_folder(archive, root)
            if loose := [inner for inner in archive.sizes if is_loose_table(inner, root)]:
                definition.warnings.append(f"no trials were looked for in {listing(loose)}")
        else:
            return None
        for cause in dict.fromkeys(archive.refused.values()):
            entries = listing(name for name, why in archive.refused.items() if why == cause)
            definition.warnings.append(f"nothing was read from {entries}, because {cause}")
        return definition
    finally:
        archive.close()


def _opened(tree: Tree, path: str) -> ZipTree:
    if isinstance(tree, ZipTree):
        return ZipTree(Path(path), io.BytesIO(tree.read(path)))
    return ZipTree(tree.location / path)


def sole_root(tree: Tree) -> str | None:
    """Give the folder of a definition that is all that the tree holds."""
    roots = folder_roots(tree)
    paths = (path for path in tree.sizes if not is_left_by_a_desktop(path))
    return roots[0] if roots and all(path.startswith(roots[0]) for path in paths) else None
