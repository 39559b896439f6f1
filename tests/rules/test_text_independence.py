"""Scrubbing swaps text for consistent placeholders, and the result must not notice."""

from dataclasses import fields, is_dataclass, replace
from typing import Annotated, get_args, get_origin, get_type_hints

import pytest
from pydantic import BaseModel
from support.boundaries.qualifying import CONDITIONS, NOTES
from support.boundaries.stopping import BLOCKERS, GAPS
from support.scene import Scene

from workbench.base.records import Origin
from workbench.decision.assessment import assess
from workbench.rules.trials.fault_classes import BUILT_IN

KEPT = {Origin.GENERATED, Origin.BUNDLE_DIGEST}


def masked(value, kind, seen):
    if isinstance(value, BaseModel):
        hints = get_type_hints(type(value), include_extras=True)
        return value.model_copy(update={n: masked(v, hints[n], seen) for n, v in value})
    if is_dataclass(value):
        hints = get_type_hints(type(value), include_extras=True)
        names = [field.name for field in fields(value)]
        return replace(value, **{n: masked(getattr(value, n), hints[n], seen) for n in names})
    if isinstance(value, tuple):
        return tuple(masked(item, get_args(kind)[0], seen) for item in value)
    if isinstance(value, dict):
        key_kind, item_kind = get_args(kind)
        return {masked(k, key_kind, seen): masked(v, item_kind, seen) for k, v in value.items()}
    marks = get_args(kind)[1:] if get_origin(kind) is Annotated else ()
    origins = {mark for mark in marks if isinstance(mark, Origin)}
    if origins - KEPT and value.strip() and value not in BUILT_IN:
        # Counting down, so that the order of the texts changes too.
        return seen.setdefault(value, f"text-{9999 - len(seen)}")
    return value


def result(assessment):
    found = [(f.code, f.severity, len(f.evidence)) for f in assessment.findings]
    return assessment.computed, assessment.metrics, found


@pytest.mark.parametrize("rows", [BLOCKERS, GAPS, CONDITIONS, NOTES])
def test_placeholders_change_no_figure_and_no_finding(rows):
    for code, _, outside in rows:
        facts = outside(Scene()).facts
        scrubbed = masked(facts, None, {})
        assert "Ledger" not in scrubbed.model_dump_json()
        assert result(assess(scrubbed)) == result(assess(facts)), code
