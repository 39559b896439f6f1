"""Telling which tool wrote a file, and reading it."""

import io
import re
from typing import IO, Any

from workbench.base.errors import Refusal
from workbench.base.jsonio import parse_json
from workbench.base.limits import MAX_DOCUMENT_BYTES, TOO_LARGE, OverLimit
from workbench.base.progress import Progress
from workbench.readers.results import junit, robot
from workbench.readers.results.dry_run import refuse_dry_xml
from workbench.readers.results.inspect_log import is_inspect, read_inspect
from workbench.readers.results.model import Results
from workbench.readers.results.promptfoo import is_promptfoo, read_promptfoo
from workbench.readers.tables.length import read_within_limits
from workbench.readers.tables.mapping import Mapping
from workbench.readers.text import decode
from workbench.readers.xml_tree import parse_xml
from workbench.storage.file_tree import Tree

FORMATS = {
    "junit": "JUnit XML",
    "robot": "Robot Framework output",
    "inspect": "Inspect log",
    "promptfoo": "promptfoo output",
}
RESULT_SUFFIXES = (".xml", ".eval", ".json")

_START = 1 << 16
_XML_ROOT = re.compile(r"<(?:!DOCTYPE\s+)?(?:[\w.-]+:)?([A-Za-z_][\w.-]*)")
_XML_COMMENT = re.compile(r"<!--.*?-->", re.DOTALL)
# XML forbids control codes, yet tools copy them from a terminal into their messages.
_CONTROL_CODES = re.compile(
    rb"(?:\x1b|&#0*27;|&#x0*1[bB];)\[[0-9;]*m|[\x01-\x08\x0b\x0c\x0e-\x1f]"
    rb"|&#0*(?:[0-8]|1[124-9]|2\d|3[01]);|&#x0*(?:[0-8bcefBCEF]|1[0-9a-fA-F]);"
)
_JSON_SIGNS = re.compile(r'"(?:eval|evalId|generator)"\s*:|"results"\s*:\s*\{')


def read_results(tree: Tree, path: str, mapping: Mapping, progress: Progress) -> Results | None:
    """Read a results file, or give None if it is in no known format. Refusals name no file."""
    with tree.open(path) as stream:
        start = stream.read(_START)
    text = decode(start, errors="replace")[0].lstrip()
    if path.lower().endswith(".eval") or (mapping.kind == "inspect" and start.startswith(b"PK")):
        return _read_eval(tree, path, mapping, progress)
    if text.startswith("<"):
        root = _XML_ROOT.search(_XML_COMMENT.sub("", text))
        return _read_xml(tree, path, root[1] if root else "")
    if text.startswith("{") and (mapping.kind or _JSON_SIGNS.search(text)):
        content, _ = decode(read_within_limits(tree, path, mapping), mapping.encoding)
        return _read_json(parse_json(content.encode(errors="replace")), mapping)
    return None


def _read_eval(tree: Tree, path: str, mapping: Mapping, progress: Progress) -> Results:
    from workbench.readers.results.inspect_archive import read_archive

    if tree.location.is_dir():
        with tree.open(path) as stream:
            return read_inspect(read_archive(stream, progress), mapping)
    # Within another archive, each step backwards would unpack it again from its start.
    content = read_within_limits(tree, path, mapping)
    return read_inspect(read_archive(io.BytesIO(content), progress), mapping)


def _read_xml(tree: Tree, path: str, root: str) -> Results | None:
    if root != robot.ROOT and root not in junit.ROOTS:
        return None
    if tree.sizes[path] > MAX_DOCUMENT_BYTES:
        raise OverLimit(TOO_LARGE)
    try:
        with tree.open(path) as stream:
            return _parse_results(stream, root)
    except OverLimit:
        raise
    except Refusal:
        content, removed = _CONTROL_CODES.subn(b"", tree.read(path))
        if not removed:
            raise
    return _parse_results(io.BytesIO(content), root)


def _parse_results(stream: IO[bytes], root: str) -> Results:
    if root == robot.ROOT:
        output = parse_xml(stream, robot.keeps, "test")
        stream.seek(0)
        refuse_dry_xml(stream)
        return robot.read_robot_xml(output)
    return junit.read_junit(parse_xml(stream, junit.keeps, "testcase"))


def _read_json(document: Any, mapping: Mapping) -> Results | None:
    if is_inspect(document):
        return read_inspect(document, mapping)
    if is_promptfoo(document):
        return read_promptfoo(document)
    return robot.read_robot_json(document) if robot.is_robot_json(document) else None
