"""Power Automate cloud flows: a definition alone, a legacy export, or a solution."""

import re
from collections.abc import Iterator
from typing import Any

from workbench.base.errors import Refusal
from workbench.base.files import sha256_bytes
from workbench.base.formatting import joined
from workbench.base.jsonio import parse_json
from workbench.model.evidence.vocabulary import Risk
from workbench.readers.definitions import proposals
from workbench.readers.definitions.model import (
    Activity,
    Definition,
    credentials_in,
    object_at,
    text_at,
)
from workbench.readers.definitions.order import reading_order
from workbench.readers.definitions.parts import open_part
from workbench.readers.definitions.proposals import Proposal, word_set
from workbench.storage.file_tree import Tree

_TOOL = "Power Automate"
_FLOW_FILE = re.compile(
    r"Microsoft\.Flow/flows/[^/]+/definition\.json|Workflows/[^/]+\.(json|xaml)", re.IGNORECASE
)
_MARKER = re.compile(
    r"(.*/)??(Microsoft\.Flow/flows/[^/]+/definition\.json|(Other/)?solution\.xml)", re.IGNORECASE
)
_ID_IN_NAME = re.compile(r"(-[0-9A-Fa-f-]{36})?\.\w+$")
_NO_STEP = word_set(
    "appendtoarrayvariable appendtostringvariable compose decrementvariable expression "
    "incrementvariable initializevariable join parsejson query select setvariable table "
    "terminate wait"
)
_LOOPS = word_set("foreach until")
_CONTAINERS = _LOOPS | word_set("if scope switch")
_ANSWERS = Proposal(Risk.READ_ONLY, "Answers whoever started the flow")


def package_roots(tree: Tree) -> list[str]:
    """Find the folders that hold an export or a solution with a flow in it."""
    candidates = (p for p in tree.sizes if p.lower().endswith(("definition.json", "solution.xml")))
    roots = dict.fromkeys(found[1] or "" for p in candidates if (found := _MARKER.fullmatch(p)))
    return [root for root in roots if _flow_files(tree, root)]


def _flow_files(tree: Tree, root: str) -> list[str]:
    """Include those that cannot be opened, or their steps would be missing without a trace."""
    paths = sorted({*tree.sizes, *tree.refused})
    return [p for p in paths if p.startswith(root) and _FLOW_FILE.fullmatch(p, len(root))]


def read_package(tree: Tree, root: str) -> Definition:
    paths, package = _flow_files(tree, root), Definition(_TOOL)
    for path in paths:
        content, document, cause = b"", None, "it is no cloud flow that can be read"
        try:
            with open_part(tree, path) as stream:
                content = stream.read(tree.sizes[path] + 1)
            if path.lower().endswith(".json"):
                document = parse_json(content)
        except Refusal as error:
            cause = str(error)
        stem = _ID_IN_NAME.sub("", path.rpartition("/")[2])
        name = text_at(document, "properties", "displayName") or stem
        if len(paths) == 1:
            package.name = name
        if flow := _flow_of(document):
            package.activities += _activities(flow, name if len(paths) > 1 else "", in_loop=False)
        else:  # Such as a desktop flow, whose actions a solution holds in a form of its own.
            package.warnings.append(f"{path} counts as one step, because {cause}")
            unread = Activity(name, "flow", name, proposals.UNREAD, sha256_bytes(content))
            package.activities.append(unread)
    return package


def read_flow_definition(document: Any) -> Definition | None:
    """Read a bare definition. None where the JSON is something else."""
    if not (flow := _flow_of(document)):
        return None
    name = text_at(document, "properties", "displayName")
    return Definition(_TOOL, name, activities=list(_activities(flow, "", in_loop=False)))


def _flow_of(document: Any) -> dict[str, Any]:
    for keys in (("properties", "definition"), ("definition",), ()):
        flow = object_at(document, *keys)
        is_marked = "triggers" in flow or "workflowdefinition" in text_at(flow, "$schema").lower()
        if is_marked and isinstance(flow.get("actions"), dict):
            return flow
    return {}


def _activities(block: Any, within: str, *, in_loop: bool) -> Iterator[Activity]:
    actions = object_at(block, "actions")
    following: dict[str, list[str]] = {name: [] for name in actions}
    for name in actions:
        for earlier in object_at(actions, name, "runAfter"):
            following.get(earlier, []).append(name)
    for name in reading_order(following):
        action = object_at(actions, name)
        kind = text_at(action, "type").lower()
        if kind not in _NO_STEP | _CONTAINERS:
            yield _activity(name, action, within, in_loop=in_loop)
        cases = object_at(action, "cases").values()
        for branch in (action, *cases, action.get("else"), action.get("default")):
            yield from _activities(branch, within, in_loop=in_loop or kind in _LOOPS)


def _activity(name: str, action: dict[str, Any], within: str, *, in_loop: bool) -> Activity:
    operation = text_at(action, "inputs", "host", "operationId") or text_at(
        action, "metadata", "flowSystemMetadata", "swaggerOperationId"
    )
    hidden = tuple(credentials_in(action.get("inputs")))
    return Activity(
        id=joined(within, name, by="/"),
        action=" ".join(proposals.words_of(operation or text_at(action, "type"))),
        name=name.replace("_", " "),
        proposal=_proposal(action, operation),
        content=[action.get("type"), action.get("inputs")],
        hidden=(*hidden, *(text.replace("_", " ") for text in hidden)),
        in_loop=in_loop,
    )


def _proposal(action: dict[str, Any], operation: str) -> Proposal:
    if text_at(action, "type").lower() == "response":
        return _ANSWERS
    if "httprequest" in operation.lower() or operation == "InvokeHttp":
        # The connector relays a request, whose own method is among its parameters.
        given = object_at(action, "inputs", "parameters") or object_at(action, "inputs", "body")
        methods = (text_at(given, key) for key in given if key.lower().endswith("method"))
        return proposals.by_http_method(next(methods, ""))
    if operation:
        return proposals.by_operation(operation)
    return proposals.by_http_method(text_at(action, "inputs", "method"))
