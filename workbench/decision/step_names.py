"""Findings name a step by its id, as scripts need. A person knows it by its description."""

import re
from collections.abc import Iterable

from workbench.base.formatting import shorten
from workbench.rules.sprint.sprint import Sprint

_LONGEST = 50


def with_step_names(message: str, refs: Iterable[str], sprint: Sprint) -> str:
    """A step keeps its id unless its description tells it from the others referred to."""
    about = {ref.removeprefix("step:") for ref in refs if ref.startswith("step:")}
    by_name: dict[str, list[str]] = {}
    for step in sprint.steps if about else ():
        if step.id in about and step.classed.step.description:
            by_name.setdefault(shorten(step.classed.step.description, _LONGEST), []).append(step.id)
    # An id that is a plain word or number could also be one of the message's own.
    names = {ids[0]: name for name, ids in by_name.items() if len(ids) == 1 and "_" in ids[0]}
    if shown := sorted((each for each in names if each in message), key=len, reverse=True):
        ids = rf"(?<![\w/‘])(?:{'|'.join(map(re.escape, shown))})(?![\w/’])"
        message = re.sub(ids, lambda found: f"‘{names[found[0]]}’", message)
    return message
