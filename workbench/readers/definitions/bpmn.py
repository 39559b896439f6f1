"""BPMN 2.0 diagrams: each task, called process and sent message is a step."""

from collections.abc import Iterator
from typing import IO
from xml.etree.ElementTree import Element

from workbench.base.errors import Refusal
from workbench.readers.definitions import proposals
from workbench.readers.definitions.model import Activity, Definition
from workbench.readers.definitions.order import reading_order
from workbench.readers.xml_tree import parse_xml

_LAYOUT = ("BPMNDiagram", "documentation", "textAnnotation")
_SUBPROCESSES = ("subProcess", "adHocSubProcess", "transaction")
_THROWS = ("intermediateThrowEvent", "endEvent")
_LOOPS = ("multiInstanceLoopCharacteristics", "standardLoopCharacteristics")
_BY_KIND = {"sendTask": proposals.WRITES, "receiveTask": proposals.READS}


def read_bpmn(stream: IO[bytes]) -> Definition:
    root = parse_xml(stream, lambda _parent, tag: tag not in _LAYOUT)
    processes = root.findall("process")
    if root.tag != "definitions" or not processes:
        raise Refusal("it holds no BPMN process")
    names = (element.get("name", "").strip() for element in (*processes, root))
    activities = [found for process in processes for found in _activities(process, in_loop=False)]
    return Definition("BPMN", next(filter(None, names), ""), activities=activities)


def _activities(process: Element, *, in_loop: bool) -> Iterator[Activity]:
    for node in _in_order(process):
        repeats = in_loop or any(child.tag in _LOOPS for child in node)
        if node.tag in _SUBPROCESSES and (inner := list(_activities(node, in_loop=repeats))):
            yield from inner
        elif proposal := _proposal(node):
            name = node.get("name", "")
            yield Activity(
                id=node.get("id") or name or node.tag,
                action=" ".join(proposals.words_of(node.tag)),
                name=name,
                proposal=proposal,
                content=[
                    (part.tag, part.attrib, (part.text or "").strip()) for part in node.iter()
                ],
                in_loop=repeats,
            )


def _proposal(node: Element) -> proposals.Proposal | None:
    """None for what only steers the process: gateways, flows, lanes, data and most events."""
    if node.tag in _THROWS:
        return None if node.find("messageEventDefinition") is None else proposals.WRITES
    if node.tag in (*_SUBPROCESSES, "callActivity"):
        return proposals.UNREAD
    if node.tag.lower().endswith("task"):
        return _BY_KIND.get(node.tag) or proposals.by_label(node.get("name", ""))
    return None


def _in_order(process: Element) -> list[Element]:
    by_id = {node.get("id"): node for node in process if node.get("id")}
    following: dict[Element, list[Element]] = {node: [] for node in process}
    links = [(f.get("sourceRef"), f.get("targetRef")) for f in process.findall("sequenceFlow")]
    links += [(e.get("attachedToRef"), e.get("id")) for e in process.findall("boundaryEvent")]
    for source, target in links:
        if source in by_id and target in by_id:
            following[by_id[source]].append(by_id[target])
    return reading_order(following, process.findall("startEvent"))
