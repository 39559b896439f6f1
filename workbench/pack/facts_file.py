"""A pack's facts.json. Runs and record checks from tables are written by column."""

from typing import Any

from workbench.model.evidence.run import CHECK_COLUMNS, RUN_COLUMNS
from workbench.model.facts import Facts

_NEVER_PACKED = {"scrub", "retention"}


def facts_to_json(facts: Facts) -> bytes:
    """Each run, check or block of them has a line."""
    left_out: dict[str, Any] = {"project": _NEVER_PACKED, "evidence": True}
    others = facts.model_dump_json(exclude_defaults=True, exclude=left_out)
    lists = {
        "runs": RUN_COLUMNS.to_json(facts.evidence.runs),
        "checks": CHECK_COLUMNS.to_json(facts.evidence.checks),
    }
    evidence = facts.evidence.model_dump_json(exclude_defaults=True, exclude=set(lists)).encode()
    for name, entries in lists.items():
        if lines := b",\n".join(entries):
            evidence = _with_member(evidence, name.encode(), b"[\n%b\n]" % lines)
    return _with_member(others.encode(), b"evidence", evidence) + b"\n"


def _with_member(json_object: bytes, key: bytes, value: bytes) -> bytes:
    comma = b"" if json_object == b"{}" else b","
    return b'%b%b"%b":%b}' % (json_object[:-1], comma, key, value)


def facts_from(data: Any) -> Facts:
    return Facts.model_validate(data)
