"""A pack's assessment.json. Its runs are written a few at a time, to spare memory."""

from collections.abc import Iterator

import pydantic_core
from pydantic import TypeAdapter

from workbench.decision.assessment import Assessment
from workbench.decision.assessment_json import RunJson, run_json, to_json

_RUNS_AT_ONCE = 1000
_RUNS = TypeAdapter(dict[str, list[RunJson]])
"""Knowing the types makes it four times as fast."""
_BEFORE_RUNS, _AFTER_RUNS = b'\n  "runs": [', b"\n  ]"


def assessment_file(assessment: Assessment) -> Iterator[bytes]:
    trials = assessment.sprint.trials
    if assessment.rule_changes or not trials:  # A signed result of earlier rules has its own runs.
        yield _indented(to_json(assessment)) + b"\n"
        return
    start, _, end = _indented(to_json(assessment, with_runs=False)).partition(_BEFORE_RUNS + b"]")
    yield start + _BEFORE_RUNS
    for first in range(0, len(trials), _RUNS_AT_ONCE):
        runs = list(map(run_json, trials[first : first + _RUNS_AT_ONCE]))
        some = _RUNS.dump_json({"runs": runs}, indent=2)
        yield b"," if first else b""
        yield some.removeprefix(b"{" + _BEFORE_RUNS).removesuffix(_AFTER_RUNS + b"\n}")
    yield _AFTER_RUNS + end + b"\n"


def _indented(data: object) -> bytes:
    return pydantic_core.to_json(data, indent=2)
