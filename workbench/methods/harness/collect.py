"""Putting the vectors to the system under test, and reading a decision from each reply."""

from workbench.base.errors import Refusal
from workbench.methods.harness.claims import checked_claims
from workbench.methods.harness.settings import Vector
from workbench.methods.harness.tables import DECISIONS
from workbench.methods.harness.vectors import current_vectors
from workbench.model.facts import Facts
from workbench.model.project.running import Target
from workbench.runner.calls import CallInput
from workbench.runner.results import Collector, Item, Observation, Row


def _items(facts: Facts, target: Target) -> list[Item]:
    return list(map(_vector_item, current_vectors(facts)))


def _vector_item(vector: Vector) -> Item:
    if not vector.input.strip():
        raise Refusal(f"The vector {vector.vector_id} has no input.")
    asking = CallInput(vector.vector_id, vector.input, vector.sources)
    # A decision's sources are those that the system retrieved, and not those that it was given.
    known = vector.model_dump(mode="json") | {"sources": None}
    return Item(DECISIONS, asking, known, _decision)


def _decision(seen: Observation) -> Row:
    if seen.call.failure:
        return seen.failure
    reply = seen.reply
    refused = reply.is_refusal()
    return {
        "refused": refused,
        "decision": None if refused else reply.text("answer"),
        "confidence": reply.number("confidence", 1),
        "sources": " | ".join(reply.texts("sources")),
        "output": seen.call.reply,
        "justification": reply.text("justification") or reply.text("refusal_message"),
        "claims": reply.json_text("claims", checked_claims, "a list of claims"),
        "escalated": reply.yes_no("escalated"),
        "human_decision": reply.text("human_decision"),
        "escalation_s": reply.number("escalation_s"),
    }


COLLECTOR = Collector("harness", "vector", (DECISIONS,), _items, "input")
