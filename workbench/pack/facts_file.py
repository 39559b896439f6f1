"""A pack's facts.json. Runs and record checks from tables are written by column."""

from collections.abc import Iterator
from typing import Any

from workbench.model.evidence.run import CHECK_COLUMNS, RUN_COLUMNS
from workbench.model.facts import Facts

_NEVER_PACKED = {"scrub", "retention"}


def facts_to_json(facts: Facts) -> Iterator[bytes]:
    """Serialise the facts, with a line for each run, check or block of them."""
    left_out: dict[str, Any] = {"project": _NEVER_PACKED, "evidence": True}
    others = facts.model_dump_json(exclude_defaults=True, exclude=left_out)
    lists = {
        "runs": RUN_COLUMNS.to_json(facts.evidence.runs),
        "checks": CHECK_COLUMNS.to_json(facts.evidence.checks),
    }
    rest = facts.evidence.model_dump_json(exclude_defaults=True, exclude=set(lists)).encode()
    yield b'%b,"evidence":%b' % (others.encode()[:-1], rest[:-1])
    comma = b"," if rest != b"{}" else b""
    for name, entries in lists.items():
        if getattr(facts.evidence, name):
            yield b'%b"%b":[\n%b' % (comma, name.encode(), next(entries))
            yield from (b",\n" + entry for entry in entries)
            yield b"\n]"
            comma = b","
    yield b"}}\n"
