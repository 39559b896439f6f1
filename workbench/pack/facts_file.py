"""A pack's facts.json. Its runs are handled one by one, so that the window is not held up."""

from contextlib import suppress
from typing import Any

from pydantic import ValidationError

from workbench.model.evidence.run import Run, slimmed
from workbench.model.facts import Facts

_NEVER_PACKED = {"scrub", "retention"}
_NO_RUNS = {"runs"}


def facts_to_json(facts: Facts) -> bytes:
    """One run a line."""
    left_out: dict[str, Any] = {"project": _NEVER_PACKED, "evidence": True}
    others = facts.model_dump_json(exclude_defaults=True, exclude=left_out)
    evidence = facts.evidence.model_dump_json(exclude_defaults=True, exclude=_NO_RUNS).encode()
    if runs := [run.model_dump_json(exclude_defaults=True).encode() for run in facts.evidence.runs]:
        evidence = _with_member(evidence, b"runs", b"[\n%b\n]" % b",\n".join(runs))
    return _with_member(others.encode(), b"evidence", evidence) + b"\n"


def _with_member(json_object: bytes, key: bytes, value: bytes) -> bytes:
    comma = b"" if json_object == b"{}" else b","
    return b'%b%b"%b":%b}' % (json_object[:-1], comma, key, value)


def facts_from(data: Any) -> Facts:
    """Uses `data` up."""
    # Whatever is wrong is left for the whole to report, with its place.
    with suppress(ValidationError, LookupError, TypeError):
        runs = data["evidence"]["runs"]
        for index, run in enumerate(runs if isinstance(runs, list) else ()):
            runs[index] = slimmed(Run.model_validate(run))
    return Facts.model_validate(data)
