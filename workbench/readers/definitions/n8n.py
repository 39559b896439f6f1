"""n8n workflows, as the editor, the command line and the API export them."""

import re
from typing import Any

from workbench.base.formatting import joined
from workbench.model.evidence.vocabulary import Risk
from workbench.readers.definitions import proposals
from workbench.readers.definitions.model import (
    Activity,
    Definition,
    credentials_in,
    list_at,
    object_at,
    text_at,
)
from workbench.readers.definitions.order import reading_order
from workbench.readers.definitions.proposals import Proposal, word_set

_BUILT_IN = ("n8n-nodes-base", "@n8n/n8n-nodes-langchain")
_NO_STEP = word_set(
    "aggregate compareDatasets compression convertToFile cron crypto dateTime editImage "
    "emailReadImap executionData extractFromFile filter html htmlExtract if interval itemLists "
    "limit markdown merge moveBinaryData noOp removeDuplicates renameKeys set sort splitInBatches "
    "splitOut spreadsheetFile start stickyNote stopAndError summarize switch toolCalculator "
    "toolThink wait webhook xml"
)
_PART_OF_A_MODEL = re.compile(
    r"lm[A-Z]|embeddings|memory|outputParser|textSplitter|retriever|document\w*Loader"
)
_CODE = word_set("code function functionItem toolCode")
_CODE_REACHES_OUT = re.compile(r"helpers|require\b|import\b|fetch\b|axios|https?\.|open\(")
_ASKS_A_MODEL = word_set(
    "agent chainLlm chainRetrievalQa chainSummarization informationExtractor sentimentAnalysis "
    "textClassifier"
)
_ASKS = Proposal(Risk.READ_ONLY, "Asks a model. Any tool that it may use is a step of its own")
_ANSWERS = Proposal(Risk.READ_ONLY, "Answers whoever started the workflow")
# An export leaves out the operation where it is the node's default.
_DEFAULT_OPERATIONS = {
    **dict.fromkeys(("emailSend", "gmail", "microsoftOutlook", "telegram", "twilio"), "send"),
    **dict.fromkeys(("mySql", "postgres", "microsoftSql"), "insert"),
    **dict.fromkeys(("googleSheets", "readBinaryFile", "readWriteFile", "rssFeedRead"), "read"),
    "slack": "post",
    "writeBinaryFile": "write",
}


def read_n8n(document: Any) -> Definition | None:
    """Read one workflow, or a list of them. None where the JSON is something else."""
    listed = document if isinstance(document, list) else list_at(document, "data") or [document]
    if not (listed and all(map(_is_workflow, listed))):
        return None
    definition = Definition("n8n", text_at(listed[0], "name") if len(listed) == 1 else "")
    for workflow in listed:
        within = text_at(workflow, "name") if len(listed) > 1 else ""
        for node in _in_order(workflow):
            if not node.get("disabled") and (proposal := _proposal(node)):
                definition.activities.append(_activity(node, proposal, within))
    return definition


def _is_workflow(document: Any) -> bool:
    nodes = list_at(document, "nodes")
    has_own_nodes = any("n8n-nodes-" in text_at(node, "type") for node in nodes)
    return has_own_nodes and "connections" in document


def _in_order(workflow: dict[str, Any]) -> list[dict[str, Any]]:
    nodes = [node for node in workflow["nodes"] if isinstance(node, dict)]
    places = {text_at(node, "name"): place for place, node in enumerate(nodes)}
    following: dict[int, list[int]] = {place: [] for place in range(len(nodes))}
    for name, place in places.items():
        for kind in object_at(workflow, "connections", name):
            outputs = list_at(workflow, "connections", name, kind)
            links = (link for output in outputs if isinstance(output, list) for link in output)
            for target in (places[to] for link in links if (to := text_at(link, "node")) in places):
                if kind == "main":
                    following[place].append(target)
                else:  # A tool points at the agent that uses it, and is read after that.
                    following[target].insert(0, place)
    return [nodes[place] for place in reading_order(following)]


def _proposal(node: dict[str, Any]) -> Proposal | None:
    """None for notes, triggers, branching and the handling of data."""
    package, _, kind = text_at(node, "type").rpartition(".")
    settings = object_at(node, "parameters")
    if package not in _BUILT_IN:
        return proposals.MAY_WRITE
    if kind in _NO_STEP or kind.endswith("Trigger") or _PART_OF_A_MODEL.match(kind):
        return None
    if kind in _CODE:
        return proposals.MAY_WRITE if _CODE_REACHES_OUT.search(str(settings)) else None
    if kind in _ASKS_A_MODEL:
        return _ASKS
    if kind == "respondToWebhook":
        return _ANSWERS
    if kind in ("httpRequest", "httpRequestTool", "toolHttpRequest"):
        method = text_at(settings, "method") or text_at(settings, "requestMethod")
        return proposals.by_http_method(method or "GET")
    operation = text_at(settings, "operation") or text_at(settings, "mode")
    if operation == "executeQuery":
        return proposals.by_sql(text_at(settings, "query"))
    if operation.startswith("="):  # An expression chooses it as the workflow runs.
        return proposals.MAY_WRITE
    default = _DEFAULT_OPERATIONS.get(kind.removesuffix("Tool"), "")
    return proposals.by_operation(operation or default)


def _activity(node: dict[str, Any], proposal: Proposal, within: str) -> Activity:
    kind, settings = text_at(node, "type").rpartition(".")[2], object_at(node, "parameters")
    operation = text_at(settings, "operation")
    named = f"{kind} {operation}" if operation.isalpha() else kind
    name = text_at(node, "name")
    return Activity(
        id=joined(within, name or kind or "node", by="/"),
        action=" ".join(proposals.words_of(named)),
        name=name,
        proposal=proposal,
        content=[node.get("type"), settings],
        hidden=tuple(credentials_in(settings)),
    )
