"""How to cause each fault class and what to record, from resources/fault_guide.toml."""

import tomllib
from collections.abc import Iterator
from functools import cache
from typing import Any

from workbench.base.paths import shipped
from workbench.rules.trials.fault_classes import FaultClass


@cache
def _guide() -> dict[str, Any]:
    return tomllib.loads(shipped("resources", "fault_guide.toml").read_text(encoding="utf-8"))


def general_advice() -> list[tuple[str, str]]:
    return list(_guide()["general"].items())


def required_response(fault: FaultClass) -> str:
    """Say in plain words what the workflow must do when it meets the fault."""
    return str(_guide()["accepts"][fault.accepts.value])


def instructions(fault: FaultClass) -> Iterator[tuple[str, str]]:
    """Yield each label and its text: the cause in any tool, in particular tools, and the record."""
    entry = _guide()["faults"].get(fault.id, _guide()["own"])
    yield "How to cause it", entry["cause"]
    for tool, text in entry.get("tools", {}).items():
        yield f"In {tool}", text
    yield "What to record", f"{entry['record']} Log the fault as {fault.id}."
