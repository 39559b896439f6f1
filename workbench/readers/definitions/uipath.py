"""UiPath projects and packages: the activities of the entry points, and of what those invoke."""

import posixpath
import re
from collections.abc import Iterator
from itertools import count
from urllib.parse import unquote
from xml.etree.ElementTree import Element

from workbench.base.errors import Refusal
from workbench.base.formatting import listing
from workbench.base.jsonio import parse_json
from workbench.readers.definitions import proposals, uipath_activities
from workbench.readers.definitions.model import (
    Activity,
    Definition,
    credentials_in,
    list_at,
    object_at,
    text_at,
)
from workbench.readers.definitions.order import reading_order
from workbench.readers.definitions.parts import open_part
from workbench.readers.flow.input_masking import may_be_secret
from workbench.readers.source import folder_of, name_of
from workbench.readers.xml_tree import parse_xml
from workbench.storage.file_tree import Tree

_TOOL = "UiPath"
_ID = "sap2010:WorkflowViewState.IdRef"
_NOT_READ = re.compile(
    r"CommentOut|Members|Null|DebugSymbol\..*|TextExpression\..*|VisualBasic\.Settings"
    r"|.*\.(Variables|OCREngine|VerifyOptions|HintSize|ViewState|ViewStateManager|IdRef)"
)
_LAYOUT_ATTRIBUTE = re.compile(r"sap\d*:|xmlns|x:Name|.*(Screenshot|Base64)")
# Whatever stands in one of these is an activity, even one with neither a name nor an id.
_HOLDS_ACTIVITIES = re.compile(
    r"Activity|ActivityAction|ActivityFunc|DoWhile|FlowStep|Parallel|PickBranch|Sequence|Switch"
    r"|While|\w+\.(Action|Default|Else|Entry|Exit|Finally|Handler|Then|Trigger|Try)"
)
_DIAGRAMS = ("Flowchart", "StateMachine")
_NODES = ("FlowStep", "FlowDecision", "FlowSwitch", "State")
_REFERENCE = re.compile(r"\{x:Reference (\w+)\}")
_TYPE_COUNT = re.compile(r"`\d")
_QUOTED = re.compile(r'"([^"]+)"')
_KEYS = re.compile(r"\[[kdu]\(\w+\)\]")


def project_roots(tree: Tree) -> list[str]:
    """Find the folders that hold a project, the outermost first."""
    roots = [folder_of(path) for path in tree.sizes if name_of(path) == "project.json"]
    return sorted((root for root in roots if _is_project(tree, root)), key=len)


def _is_project(tree: Tree, root: str) -> bool:
    project = _project(tree, root)
    return "studioVersion" in project or text_at(project, "main").lower().endswith(".xaml")


def _project(tree: Tree, root: str) -> dict[str, object]:
    try:
        return object_at(parse_json(tree.read(root + "project.json")))
    except Refusal:
        return {}


def read_package(tree: Tree, roots: list[str]) -> Definition:
    """Read a package. A compiled one has its project twice, and its sources beside one at most."""
    return read_project(tree, max(roots, key=lambda root: len(_workflow_files(tree, root))))


def read_project(tree: Tree, root: str) -> Definition:
    project, files = _project(tree, root), _workflow_files(tree, root)
    name = text_at(project, "name") or text_at(project, "id")
    definition = Definition(_TOOL, name, text_at(project, "projectVersion"))
    if studio := text_at(project, "studioVersion"):
        definition.engine = f"UiPath Studio {studio}"
    if not files:
        definition.warnings.append("there are no workflow files. Publish it with its sources")
        return definition
    entries = [
        text_at(project, "main"),
        *(text_at(entry, "filePath") for entry in list_at(project, "entryPoints")),
        text_at(project, "runtimeOptions", "exceptionHandlerWorkflow"),
    ]
    reader = _Reader(tree, files, definition)
    for entry in list(filter(None, entries)) or list(files.values()):
        reader.read(entry.removeprefix(root))
    if unused := [name_of(path) for key, path in files.items() if key not in reader.seen]:
        definition.warnings.append(f"no step is read from {listing(unused)}, which nothing invokes")
    return definition


def _workflow_files(tree: Tree, root: str) -> dict[str, str]:
    """Give each file's path, by the name under which an activity invokes it."""
    paths = (path for path in tree.sizes if path.startswith(root))
    return {
        _key(path.removeprefix(root)): path
        for path in paths
        if path.lower().endswith(".xaml") and not path.startswith(root + ".")
    }


def _key(name: str) -> str:
    """Windows minds neither case nor the kind of slash, and a package escapes its names."""
    return posixpath.normpath(unquote(name).replace("\\", "/")).casefold()


class _Reader:
    def __init__(self, tree: Tree, files: dict[str, str], definition: Definition) -> None:
        self._tree, self._files, self._definition = tree, files, definition
        self.seen: set[str] = set()

    def read(self, entry: str) -> None:
        """Add a file's activities, with each invoked file's in the place of its first call."""
        pending = [self._items(entry, in_loop=False)]
        while pending:
            item = next(pending[-1], None)
            if item is None:
                pending.pop()
            elif isinstance(item, Activity):
                self._definition.activities.append(item)
            else:
                pending.append(self._items(item[0], in_loop=item[1]))

    def _items(self, name: str, *, in_loop: bool) -> Iterator[Activity | tuple[str, bool]]:
        """Yield a file's activities, and each file that it invokes with whether that repeats."""
        key = _key(name)
        if key in self.seen:
            return
        self.seen.add(key)
        stem = name_of(unquote(self._files.get(key, name)).replace("\\", "/")).rpartition(".")[0]
        try:
            root = self._parse(key)
        except Refusal as error:
            self._definition.warnings.append(f"{name} counts as one step, because {error}")
            yield Activity(stem or name, "workflow", f"Run {name}", proposals.UNREAD, key)
            return
        numbers = count(1)
        for element, repeats in _walk(root, in_loop=in_loop):
            if invoked := _invoked_file(element):
                yield invoked, repeats
            elif proposal := uipath_activities.proposal_for(element):
                own_id = element.get(_ID) or f"{element.tag}_{next(numbers)}"
                step_id = f"{stem}/{_TYPE_COUNT.sub('', own_id)}"
                yield _activity(step_id, element, proposal, in_loop=repeats)

    def _parse(self, key: str) -> Element:
        if key not in self._files:
            raise Refusal("it is not among the project's XAML files")
        with open_part(self._tree, self._files[key]) as stream:
            return parse_xml(stream, lambda _parent, tag: not _NOT_READ.fullmatch(tag))


def _invoked_file(element: Element) -> str:
    """Empty also where an expression chooses the file, which leaves the call a step."""
    if element.tag != "InvokeWorkflowFile":
        return ""
    name = element.get("WorkflowFileName", "")
    if constant := re.fullmatch(r'\["([^"]+)"\]', name):
        return constant[1]
    return "" if name.startswith(("[", "{")) else name


def _walk(parent: Element, *, in_loop: bool) -> Iterator[tuple[Element, bool]]:
    """Yield the activities under an element in reading order, each with whether it repeats."""
    if parent.tag in _DIAGRAMS:
        children = _diagram_nodes(parent)
    else:
        children = [child for child in parent if child.tag not in _NODES]
    is_slot = _HOLDS_ACTIVITIES.fullmatch(parent.tag)
    for child in children:
        if "." not in child.tag and (is_slot or child.get("DisplayName") or child.get(_ID)):
            yield child, in_loop
        yield from _walk(child, in_loop=in_loop or uipath_activities.is_loop(child))


def _diagram_nodes(diagram: Element) -> list[Element]:
    """Order a flowchart or state machine. The file nests each node in the first to point at it."""
    links: dict[Element, list[Element | str]] = {}
    pending = [diagram]
    while pending:
        node = pending.pop()
        links[node] = list(_links(node))
        pending += [link for link in links[node] if not isinstance(link, str)]
    named = {node.get("x:Name"): node for node in links}
    following = {
        node: [
            named[link] if isinstance(link, str) else link
            for link in own
            if not isinstance(link, str) or link in named
        ]
        for node, own in links.items()
    }
    starts = following.pop(diagram)[:1]
    return reading_order(following, starts)


def _links(element: Element) -> Iterator[Element | str]:
    """Yield the nodes that an element leads to, or the names by which it refers to them."""
    for value in element.attrib.values():
        yield from _REFERENCE.findall(value)
    for child in element:
        if child.tag in _NODES:
            yield child
        elif child.tag == "Reference":
            yield (child.text or "").strip()
        elif child.tag not in _DIAGRAMS:
            yield from _links(child)


def _activity(
    step_id: str, element: Element, proposal: proposals.Proposal, *, in_loop: bool
) -> Activity:
    name, action = element.get("DisplayName", ""), uipath_activities.action_of(element)
    content = list(_settings(element))
    typed = _constants(element.get("Text", "")) if action in ("type", "set text") else []
    secrets = (text for value in credentials_in(element.attrib) for text in _constants(value))
    labels = [name, *(part.get("Selector", "") for part in element.iter())]
    return Activity(
        id=step_id,
        action=action,
        name=name or action.capitalize(),
        proposal=proposal,
        content=content,
        hidden=(*typed, *secrets),
        may_type_secret=any(may_be_secret(text, labels) for text in typed),
        in_loop=in_loop,
    )


def _settings(element: Element) -> Iterator[object]:
    """Yield an activity's own settings, without its layout or the activities inside it."""
    own = {name: v for name, v in element.items() if not _LAYOUT_ATTRIBUTE.match(name)}
    yield element.tag, own, (element.text or "").strip()
    for child in element:
        if not _HOLDS_ACTIVITIES.fullmatch(child.tag):
            yield from _settings(child)


def _constants(value: str) -> list[str]:
    """Find the fixed text in a setting: all of it, or the strings of a [bracketed] expression."""
    value = _KEYS.sub("", value)
    if value.startswith("[") and value.endswith("]"):
        # A string in parentheses is a key, as in Config("User"), and is not what is typed.
        return _QUOTED.findall(re.sub(r'\("[^"]*"\)', "", value))
    return [value] if value.strip() and value != "{x:Null}" else []
